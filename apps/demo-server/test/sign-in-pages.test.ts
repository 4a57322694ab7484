import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { dirname, join } from 'node:path';
import { createTempDirectory } from '@fewlabel/test-kit';
import { expect, it, onTestFinished } from 'vitest';
import { openPages } from './browser.js';

/** A reverse proxy on loopback that rewrites Host, as nginx does by default. */
async function startProxy(server) {
  const proxy = createServer((incoming, response) => {
    const headers = {
      ...incoming.headers,
      host: new URL(server.url).host,
      'x-forwarded-host': incoming.headers.host,
      'x-forwarded-for': incoming.socket.remoteAddress,
    };
    const { method, url: path } = incoming;
    const outgoing = request(server.url, { method, path, headers }, (upstream) =>
      upstream.pipe(response.writeHead(upstream.statusCode, upstream.headers)),
    );
    incoming.pipe(outgoing.on('error', () => response.destroy()));
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}`;
}

it('signs in behind a proxy, uploads despite a bad file, asks for a changed token, and signs out', async () => {
  const [token, changedToken] = ['the-first-test-token', 'the-second-test-token'];
  const { server, page, click, waitForText, upload, allowOrigin } = await openPages({ token });
  const proxyUrl = await startProxy(server);
  allowOrigin(proxyUrl);
  const signIn = async (text) => {
    await page.getByLabel('Access token').fill(text);
    await click('button', 'Sign in');
  };
  await page.goto(`${proxyUrl}/#/video`);
  await signIn('a-wrong-token');
  await waitForText('the access token is missing or wrong');
  await signIn(token);

  await upload({ 'a.mp4': 'first', 'b.mp4': '', 'c.mp4': 'third' });
  await waitForText('2 of 3 files were uploaded');
  await waitForText('b.mp4: the file is empty');
  await waitForText('0 of 2 recordings tagged');
  // The retry repeats a.mp4. Its c.mp4 has the same size but other bytes, so it is another recording.
  await upload({ 'a.mp4': 'first', 'b.mp4': 'second', 'c.mp4': 'THIRD' });
  await waitForText('0 of 4 recordings tagged');
  expect(await page.getByText('files were uploaded').count()).toBe(0);

  const directory = join(createTempDirectory(), 'rec');
  for (const name of ['yard/0800.mp4', 'yard/0800.idx', 'yard/._0800.mp4', '@eaDir/0800.mp4']) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), 'unused');
  }
  await page.getByLabel('choose a recorder’s directory').setInputFiles(directory);
  await waitForText('rec/yard/0800.mp4');
  await waitForText('0 of 5 recordings tagged');

  await server.stop();
  server.options.token = changedToken;
  await server.start();
  await page.getByLabel('No action').first().click();
  await signIn(changedToken);
  await page.getByLabel('No action').first().click();
  await waitForText('1 of 5 recordings tagged');

  await click('button', 'Sign out');
  await page.getByLabel('Access token').waitFor();
  expect(await page.context().cookies()).toEqual([]);
});
