// The root's `prepare` script. It builds and bundles the packages when npm fetches a git URL.
import { execSync } from 'node:child_process';
import { sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../../..', import.meta.url));

// npm also runs `prepare` after every install that starts within the checkout, which needs no bundle.
if (!`${process.env.INIT_CWD}${sep}`.startsWith(root)) {
  const build = 'nx run-many -t build -p tag:type:package tag:type:app @fewlabel/packaging';
  execSync(build, { cwd: root, stdio: 'inherit' });
  await import('../dist/bundle.js');
}
