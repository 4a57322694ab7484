// Chromium on a server's pages. A test fails if a page executes a user's HTML, throws, or requests another origin.
import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { TestServer } from './server.js';

export const HTML = '<img src=x onerror=alert(1)>';

/** One browser for all test files of a worker, which it exits with. Each page has a context of its own. */
let sharedBrowser;

function launchBrowser() {
  return chromium.launch({
    executablePath:
      process.env.CHROMIUM ?? execSync('command -v chromium', { encoding: 'utf8' }).trim(),
    args: ['--disable-gpu', '--disable-quic'],
  });
}

export async function openPages(options = {}, locale = 'en-GB', prepareServer?) {
  const server = new TestServer(options);
  prepareServer?.(server);
  await server.start();
  // Without a GPU, animations take CPU time from the server while a test waits for a job.
  const page = await (
    await (sharedBrowser ??= launchBrowser())
  ).newPage({ locale, reducedMotion: 'reduce' });
  page.setDefaultTimeout(120_000);
  const errors = [];
  const origins = [server.url];
  page.on('pageerror', ({ message }) => errors.push(message));
  page.on('dialog', (dialog) => errors.push(dialog.message()));
  page.on(
    'console',
    (message) => /Content Security Policy/.test(message.text()) && errors.push(message.text()),
  );
  page.on('request', (request) => {
    const url = request.url().replace(/^blob:/, '');
    const isAllowed = [...origins, server.url, 'data:'].some((origin) => url.startsWith(origin));
    if (!isAllowed || url.endsWith('/x')) errors.push(url);
  });
  onTestFinished(async () => {
    await page.close();
    await server.remove();
    expect([errors, server.log]).toEqual([[], '']);
  });
  await page.goto(server.url);
  const click = (role, name) => page.getByRole(role, { name, exact: true }).click();
  return {
    server,
    page,
    click,
    allowOrigin: (origin) => origins.push(origin),
    waitForText: (text) => page.getByText(text).first().waitFor(),
    upload: (files) =>
      page
        .locator('input[type=file]:enabled')
        .first()
        .setInputFiles(
          Object.entries(files).map(([name, content]) => ({
            name,
            mimeType: 'application/octet-stream',
            buffer: Buffer.from(content),
          })),
        ),
    async download(menu, format) {
      await click('button', menu);
      const [file] = await Promise.all([page.waitForEvent('download'), click('menuitem', format)]);
      return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
    },
  };
}
