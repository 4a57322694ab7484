// Fills the root's dist/ with every published package, since a git URL can install only the root.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { extractSync } from 'tar';
import { listEntryPoints, packWorkspaces, ROOT } from './workspaces.js';

const dist = join(ROOT, 'dist');
rmSync(dist, { recursive: true, force: true });
packWorkspaces((workspace, tarball) => {
  const directory = join(dist, 'node_modules', workspace.name);
  mkdirSync(directory, { recursive: true });
  extractSync({ file: tarball, cwd: directory, strip: 1 });

  // `exports` may not point into node_modules, so `fewlabel/x` is a file that exports `@fewlabel/x`.
  for (const entryPoint of listEntryPoints(workspace)) {
    const file = entryPoint.replace('@fewlabel', () => dist);
    mkdirSync(dirname(file), { recursive: true });
    for (const extension of ['.js', '.d.ts'])
      writeFileSync(file + extension, `export * from '${entryPoint}';\n`);
  }
});
