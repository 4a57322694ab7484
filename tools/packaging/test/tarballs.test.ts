// Each package, installed alone from its tarballs by the commands of its README.
import { globSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { createSuiteDirectory, RUNS_SLOW_TESTS } from '@fewlabel/test-kit';
import { publint } from 'publint';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import {
  listEntryPoints,
  PUBLISHED,
  ROOT,
  getShortName,
  getTarballName,
} from '../src/workspaces.js';
import {
  expectExamples,
  expectHazardCommands,
  expectImports,
  expectServedPages,
} from './checks.js';
import { EXAMPLE_INPUTS } from './example-inputs.js';
import { readCodeBlocks, findCommands } from './readme.js';
import { Shell } from './shell.js';

const NEURAL_PACKAGES = [
  'nn-runtime',
  'text-encoder',
  'relext-nt',
  'cvae-loc',
  'video-queue',
  'demo-server',
];
const NEURAL_RUNTIME = /onnxruntime|tensorflow|mediapipe/;

const namedWorkspaces = PUBLISHED.map((workspace) => [getShortName(workspace), workspace] as const);

// Neural packages first, so that their runtimes are unpacked once. Their examples are slow tests.
const libraries = namedWorkspaces
  .filter(([name, { exports }]) => exports && (RUNS_SLOW_TESTS || !NEURAL_PACKAGES.includes(name)))
  .toSorted(([a], [b]) => +NEURAL_PACKAGES.includes(b) - +NEURAL_PACKAGES.includes(a));

const sharedModules = createSuiteDirectory()('node_modules');

/**
 * Starts the project with the previous test's `node_modules`. npm then removes the packages that
 * this project does not need, and does not unpack the others again.
 */
function reuseModules({ cwd }: Shell): void {
  const modules = join(cwd, 'node_modules');
  renameSync(sharedModules, modules);
  onTestFinished(() => renameSync(modules, sharedModules));
}

beforeAll(async () => {
  mkdirSync(sharedModules);
  await new Shell(ROOT).run(findCommands('npm run pack'));
});

test.for(namedWorkspaces)('%s passes publint', async ([name, workspace]) => {
  const bytes = readFileSync(join(ROOT, 'tarballs', name, getTarballName(workspace)));
  const { messages } = await publint({
    pack: { tarball: new Uint8Array(bytes).buffer },
    level: 'warning',
  });
  expect(messages).toEqual([]);
});

test.for(libraries)(
  '%s imports with its types, and runs its examples',
  async ([name, workspace]) => {
    const shell = await Shell.createInNewProject();
    reuseModules(shell);
    await shell.run(findCommands('npm install', workspace.location));
    const installed = globSync('node_modules/{*,@*/*}/package.json', { cwd: shell.cwd });
    expect(installed.some((each) => NEURAL_RUNTIME.test(each))).toBe(
      NEURAL_PACKAGES.includes(name),
    );

    await expectImports(shell, listEntryPoints(workspace));
    await EXAMPLE_INPUTS[name]?.(shell);
    await expectExamples(shell, readCodeBlocks(workspace.location, 'js'));
  },
);

test('the command trains, predicts and serves', async () => {
  const commands = findCommands('tarballs/cli');
  expect(commands).toContain(findCommands('npm install', 'apps/cli'));
  const shell = await Shell.createInNewProject();
  await shell.run(commands);
  await expectHazardCommands(shell);
  await shell.run(findCommands('hazard train', 'apps/cli'));
  await expectServedPages(shell);
});
