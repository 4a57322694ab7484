import { globSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeSyntheticVideo } from '@fewlabel/example-data';
import { createTempDirectory, slowTest } from '@fewlabel/test-kit';
import { TestRtspServer } from '@fewlabel/test-kit/video';
import { expect } from 'vitest';
import { openPages } from './browser.js';
import { extractFixture, PROJECTS } from './format-1.js';
import { transcodeRecording, VIDEO_PATH as path } from './video.js';

const PASSWORD = 'a-camera-password';

slowTest(
  'watches the operator’s RTSP camera, and copies a round’s footage with its override',
  async () => {
    const directory = createTempDirectory();
    const [video, cameras] = [join(directory, 'round.mp4'), join(directory, 'cameras.csv')];
    const script = [
      ['empty', 3],
      ['stand', 1.5],
      ['squat', 3],
      ['stand', 1],
      ['empty', 20],
    ];
    await writeSyntheticVideo(video, [{ script }]);
    transcodeRecording(video, 'mkv', '-i INPUT -c:v libx264 -preset ultrafast -g 10');
    await using camera = await TestRtspServer.start(directory, PASSWORD);
    writeFileSync(cameras, `camera,url\nyard,${camera.getUrl('yard', PASSWORD)}\n`);
    const { server, page, click, waitForText } = await openPages(
      { cameras, idleSeconds: 1 },
      'en-GB',
      extractFixture,
    );
    const request = { isWatching: true, cameras: [{ name: 'other', url: camera.getUrl('other') }] };
    expect((await server.send('PUT', `${path}/live`, request)).status).toBe(400);

    await page.goto(`${server.url}/#${path}/live`);
    await click('button', 'Start watching');
    await waitForText('Offline');
    camera.publish('yard', `${video}.mkv`);
    await click('tab', 'Rounds');
    const row = page
      .getByRole('listitem')
      .filter({ hasText: 'Live' })
      .filter({ has: page.getByText('Complete', { exact: true }) })
      .first();
    await row.getByRole('link').click();
    await expect
      .poll(() => page.locator('video').evaluate(({ readyState }) => readyState))
      .toBeGreaterThanOrEqual(2);
    const live = await server.call('GET', `${path}/live`);
    expect(live.cameras).toMatchObject([{ name: 'yard', state: 'online' }]);
    await server.call('PUT', `${path}/live`, { isWatching: false });

    await click('button', 'Override');
    await page.getByLabel('Note').fill('Confirmed on site');
    await click('button', 'Save');
    await waitForText('Overridden');
    await click('button', 'Copy to recordings');
    await page.getByRole('button', { name: /^squat 0:0/ }).waitFor();
    const { rounds } = await server.call('GET', `${path}/rounds`);
    expect(rounds.filter(({ override }) => override)).toMatchObject([
      {
        isLive: false,
        camera: 'yard',
        override: { originalVerdict: 'pass', note: 'Confirmed on site' },
      },
    ]);

    const files = globSync('**', { cwd: server.data })
      .map((name) => join(server.data, name))
      .filter((file) => statSync(file).isFile());
    expect(files.filter((file) => readFileSync(file).includes(PASSWORD))).toEqual([]);
    expect(JSON.stringify([live, rounds])).not.toMatch(
      new RegExp(`${PASSWORD}|rtsp:|${server.data}`),
    );
    await server.call('PUT', `${path}/live`, { isWatching: true });
    await server.call('DELETE', `/projects/${PROJECTS.video}`);
    expect(globSync(`projects/${PROJECTS.video}`, { cwd: server.data })).toEqual([]);
  },
);
