// A user's shell in one directory: nothing of the checkout in its environment, and no network beyond npm.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter } from 'node:path';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { createTempDirectory } from '@fewlabel/test-kit';
import { onTestFinished } from 'vitest';
import { ROOT } from '../src/workspaces.js';

const SET_BY_TEST_RUN =
  /^(npm_(?!config_)|npm_config_local_prefix$|NX_|VITEST|NODE_(ENV|PATH)$|FORCE_COLOR$|ONNXRUNTIME_)/;

const USER_ENVIRONMENT = {
  ...Object.fromEntries(Object.entries(process.env).filter(([key]) => !SET_BY_TEST_RUN.test(key))),
  PATH: process.env
    .PATH!.split(delimiter)
    .filter((directory) => !directory.startsWith(ROOT))
    .join(delimiter),
  NODE_OPTIONS: `--import=${new URL('offline.mjs', import.meta.url)}`,
  FEWLABEL: ROOT,
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  // So that `npx` never fetches a command that the install failed to provide.
  npm_config_yes: 'false',
};

export class Shell {
  readonly env: NodeJS.ProcessEnv = { ...USER_ENVIRONMENT };

  constructor(readonly cwd: string) {}

  /** In an empty project outside the checkout, which is removed when the test ends. */
  static async createInNewProject(): Promise<Shell> {
    const shell = new Shell(createTempDirectory());
    shell.env.FEWLABEL_CACHE = `${shell.cwd}/cache`;
    await shell.run('npm init -y');
    return shell;
  }

  /** Returns the standard output, and rejects at the first command that fails. */
  async run(script: string): Promise<string> {
    const options = { cwd: this.cwd, env: this.env };
    return (await promisify(execFile)('bash', ['-ec', script], options)).stdout;
  }

  /** Runs a command, with whatever it starts, until the test ends. Returns its standard output. */
  start(command: string): Readable {
    const child = spawn('bash', ['-c', command], {
      cwd: this.cwd,
      env: this.env,
      detached: true,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    onTestFinished(async () => {
      if (child.exitCode !== null || child.signalCode !== null) return;
      process.kill(-child.pid!, 'SIGKILL');
      await once(child, 'exit');
    });
    return child.stdout;
  }
}
