// The root package, installed from a git URL by the README's commands.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { createTempDirectory, slowTest } from '@fewlabel/test-kit';
import { listEntryPoints, PUBLISHED, ROOT } from '../src/workspaces.js';
import {
  expectExamples,
  expectHazardCommands,
  expectImports,
  expectServedPages,
} from './checks.js';
import { readCodeBlocks, findCommands } from './readme.js';
import { Shell } from './shell.js';

const removeScope = (text: string): string => text.replaceAll('@fewlabel/', 'fewlabel/');

/** A new repository that holds the working tree, so that uncommitted changes are tested too. */
async function createCheckoutSnapshot(): Promise<string> {
  const repository = createTempDirectory();
  const shell = new Shell(ROOT);
  Object.assign(shell.env, {
    GIT_DIR: repository,
    GIT_WORK_TREE: ROOT,
    GIT_CONFIG_GLOBAL: '/dev/null',
  });
  await shell.run(`git init -q
    git add -A
    git -c user.name=test -c user.email= commit -q -m Snapshot`);
  return repository;
}

/** Lets the build in npm's clone reuse the checkout's results, where the sources are the same. */
function copyBuildCache(): NodeJS.ProcessEnv {
  const copy = createTempDirectory();
  cpSync(join(ROOT, '.nx'), copy, { recursive: true });
  return {
    NX_CACHE_DIRECTORY: join(copy, 'cache'),
    NX_WORKSPACE_DATA_DIRECTORY: join(copy, 'workspace-data'),
  };
}

slowTest('a git URL gives the command and every library', async () => {
  const shell = await Shell.createInNewProject();
  Object.assign(shell.env, { FEWLABEL: await createCheckoutSnapshot() }, copyBuildCache());
  await shell.run(findCommands('git+file://'));
  await expectHazardCommands(shell);
  await expectServedPages(shell);
  await expectImports(shell, PUBLISHED.flatMap(listEntryPoints).map(removeScope));
  await expectExamples(shell, readCodeBlocks('packages/hazard-id', 'js').map(removeScope));
});
