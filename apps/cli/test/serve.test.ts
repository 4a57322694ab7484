import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { createTempDirectory } from '@fewlabel/test-kit';
import { expect, it, onTestFinished } from 'vitest';

const SERVE = [
  fileURLToPath(new URL('../bin/fewlabel.js', import.meta.url)),
  'serve',
  '--port',
  '0',
];

it('prints its address, keeps a second server out of its data directory, and stops on Ctrl-C', async () => {
  const cwd = createTempDirectory();
  const server = spawn(process.execPath, [...SERVE, '--json'], { cwd });
  onTestFinished(() => void server.kill('SIGKILL'));
  const { url } = JSON.parse(String((await once(server.stdout, 'data'))[0]));
  expect(await (await fetch(url)).text()).toContain('<title>fewlabel');
  expect(spawnSync(process.execPath, SERVE, { cwd, encoding: 'utf8' }).stderr).toContain(
    'another server is using this data directory',
  );
  server.kill('SIGINT');
  expect(await once(server, 'close')).toEqual([0, null]);
});
