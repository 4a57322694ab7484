import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { slowTest } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';
import { HTML, openPages } from './browser.js';
import { extractFixture, PROJECTS } from './format-1.js';
import {
  addDetectedRecording,
  transcodeRecording,
  VIDEO_PATH as path,
  writeRecording,
} from './video.js';

async function openStoredProject() {
  const pages = await openPages({}, 'en-GB', extractFixture);
  const { page, server } = pages;
  return {
    ...pages,
    async openView(view) {
      await page.goto(`${server.url}/#${path}/${view}`);
      await page.reload();
    },
    waitForVerdict: (text) =>
      page
        .getByRole('status', { name: 'Verdict' })
        .getByText(text, { exact: true })
        .first()
        .waitFor(),
    waitForVideo: () =>
      expect
        .poll(() => page.locator('video').evaluate(({ readyState }) => readyState))
        .toBeGreaterThanOrEqual(2),
  };
}

it('corrects a false detection, sees the verdict change, retrains, and exports the day’s report', async () => {
  const { server, page, click, waitForText, upload, download, openView, waitForVerdict } =
    await openStoredProject();
  // The figure only squats. The reach is written into the detection, since no model errs reliably.
  const bytes = readFileSync(await writeRecording(['squat']));
  const actions = [
    ['reach', 0, 1.5],
    ['squat', 2, 5],
  ];
  await addDetectedRecording(server, 'yard_20270104_080000.mp4', actions, { bytes, duration: 7 });
  await openView('checklist');
  await upload({ 'checklist.csv': 'Action,Minimum seconds,Forbidden\nsquat,2,\nreach,,yes\n' });
  await waitForText('Saved');
  await click('tab', 'Rounds');
  await waitForText('reach: forbidden, but seen');
  await click('link', '08:00:00 yard');
  await waitForVerdict('Incomplete');
  await page.getByRole('button', { name: /^reach 0:00–0:01/ }).click();
  await click('button', 'Reject');
  await waitForVerdict('Complete');

  await click('tab', 'Recordings');
  await waitForText('the MP4 file has no index'); // stored as text by version 1
  await page.getByLabel('Tags of 1.mp4').first().fill(HTML);
  await page.keyboard.press('Enter');
  await page.keyboard.press('Escape');
  await click('button', 'Train again');
  await waitForText('Model 2 was trained on');
  expect(await server.call('GET', path)).toMatchObject({ unlearnedEdits: 0, model: { videos: 6 } });
  await click('tab', 'Rounds');
  await waitForText('0:07 · model 1');
  await click('button', 'Check 1 recording again with model 2');
  await waitForText('0:07 · model 2');
  await waitForVerdict('Complete');

  await click('button', 'Override');
  await page.getByRole('radio', { name: 'Incomplete' }).check();
  await page.getByLabel('Note').fill(`No helmet ${HTML}`);
  await click('button', 'Save');
  await waitForVerdict('Overridden');
  await click('button', '0 Complete');
  await waitForText('No round matches');
  const table = await download('Day’s report', 'CSV (.csv)');
  expect(table.name).toBe('Synthetic rounds-rounds-2027-01-04.csv');
  expect(String(table.bytes)).toMatch(/2027-01-04 08:00:00,yard,fail,.*No helmet/);
  const report = String((await download('Day’s report', 'HTML (.html)')).bytes);
  expect([
    report.includes('data:image/jpeg'),
    report.includes('No helmet'),
    report.includes(HTML),
  ]).toEqual([true, true, false]);
  expect(String((await download('Export', 'CSV (.csv)')).bytes)).toContain(
    'yard_20270104_080000,squat,',
  );

  // Model 1 is deleted once no recording has its detection.
  await click('tab', 'Recordings');
  await page.getByRole('listitem', { name: 'broken.mp4' }).getByLabel('Delete').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await waitForText('5 of 6 recordings tagged');
  await server.stop();
  await server.start();
  const { jobs } = await server.call('GET', `/projects/${PROJECTS.video}`);
  expect(readdirSync(join(server.data, 'projects', PROJECTS.video, 'jobs')).sort()).toEqual(
    [jobs[1].id, jobs[2].id].sort(),
  );

  // An update learns a rejection: the same frames under another name no longer show the squat.
  const { id } = (await server.call('GET', `/projects/${PROJECTS.video}`)).uploads.findLast(
    ({ role }) => role === 'recording',
  );
  const corrections = [{ labels: ['squat'], start: 0, end: 7, absent: true }];
  await server.call('POST', `${path}/recordings/${id}/edits`, { corrections });
  const copy = await server.upload(PROJECTS.video, 'copy.mp4', bytes, 'recording');
  await openView(id);
  await click('button', 'Learn from 1 correction');
  await page.getByRole('button', { name: 'Check 1 recording again with model 3' }).waitFor();
  expect((await server.call('GET', path)).recordings.at(-1)).toMatchObject({
    upload: copy,
    modelVersion: 3,
    found: expect.not.arrayContaining(['squat']),
  });
});

slowTest(
  'edits the timeline by mouse and keyboard, merges concurrent changes, and fits a phone',
  async () => {
    const { server, page, click, waitForText, openView, waitForVerdict, waitForVideo } =
      await openStoredProject();
    const bytes = readFileSync(await writeRecording(['squat', 'reach']));
    const id = await addDetectedRecording(
      server,
      `${HTML}_20270104_080000.mp4`,
      [['squat', 2, 5]],
      {
        bytes,
        duration: 12,
        candidates: [{ label: 'reach', score: 0.3, segment: [7, 10] }],
      },
    );
    await openView(id);
    await waitForVideo();
    await page.getByRole('img', { name: 'Attention' }).locator('path').waitFor();
    let editCount = 0;
    const expectTimeline = async (...expected) => {
      await expect.poll(() => page.getByRole('button', { name: 'Undo' }).count()).toBe(++editCount);
      const { timeline } = await server.call('GET', `${path}/recordings/${id}`);
      expect(
        timeline.map(
          ({ label, segment }) => `${label} ${segment.map((time) => +time.toFixed(1)).join('-')}`,
        ),
      ).toEqual(expected);
    };
    const pressKeys = async (keys) => {
      for (const key of keys.split(' ')) await page.keyboard.press(key);
    };
    await pressKeys('n n c');
    await expectTimeline('squat 2-5', 'reach 7-10');
    await pressKeys('ArrowRight i');
    await expectTimeline('squat 2-5', 'reach 8-10');
    await pressKeys('p 1');
    await expectTimeline('reach 2-5', 'reach 8-10');
    await waitForVerdict('Incomplete');
    await pressKeys('x');
    await expectTimeline('reach 8-10');
    await pressKeys('Escape i ArrowRight ArrowRight 2');
    await expectTimeline('squat 2-4', 'reach 8-10');
    await waitForVerdict('Complete');
    await pressKeys('z');
    editCount -= 2;
    await expectTimeline('reach 8-10');

    const lane = page.getByRole('group', { name: 'Lane of squat' });
    const getPoint = async (seconds) => {
      await lane.scrollIntoViewIfNeeded();
      const { x, y, width, height } = await lane.boundingBox();
      return [x + (width * seconds) / 12, y + height / 2];
    };
    const dragBetween = async (from, to) => {
      await page.mouse.move(...(await getPoint(from)));
      await page.mouse.down();
      await page.mouse.move(...(await getPoint(to)), { steps: 2 });
      await page.mouse.up();
    };
    await dragBetween(1, 3);
    await expectTimeline('squat 1-3', 'reach 8-10');
    await dragBetween(2, 3);
    await expectTimeline('squat 2-4', 'reach 8-10');
    await dragBetween(3.95, 5);
    await expectTimeline('squat 2-5', 'reach 8-10');
    await page.mouse.dblclick(...(await getPoint(11)));
    await expectTimeline('squat 2-5', 'reach 8-10', 'squat 10.5-11.5');

    await click('tab', 'Recordings');
    const getUpload = async () =>
      (await server.call('GET', `/projects/${PROJECTS.video}`)).uploads[0];
    await server.call('PUT', `${path}/recordings/${(await getUpload()).id}/tags`, {
      tags: ['squat', 'wave'],
    });
    await page
      .getByRole('listitem', { name: '0.mp4', exact: true })
      .getByLabel('Tags of')
      .first()
      .fill('bend');
    await pressKeys('Enter Escape');
    await expect.poll(async () => (await getUpload()).tags).toEqual(['squat', 'wave', 'bend']);

    await click('tab', 'Checklist');
    await page.getByLabel('Minimum seconds').fill('1234.5');
    await click('tab', 'Schedule');
    await click('button', 'Add a daily round');
    await page.getByText('Sun').click();
    await click('button', 'Save');
    await page.getByText('Saved', { exact: true }).waitFor();
    await click('tab', 'Checklist');
    expect(await page.getByLabel('Minimum seconds').inputValue()).toBe('1234.5');
    await server.call('PUT', `${path}/checklist`, { checklist: [{ action: 'reach' }] });
    await click('button', 'Save');
    await waitForText('another person has changed the checklist');
    await click('button', 'Save');
    await page.getByText('Saved', { exact: true }).waitFor();
    const { checklist, schedule } = await server.call('GET', path);
    expect({ checklist, schedule }).toEqual({
      checklist: [{ action: 'squat', seconds: 1234.5 }],
      schedule: [{ start: 28_800, end: 30_600, daily: true, weekdays: [1, 2, 3, 4, 5, 6] }],
    });

    await page.setViewportSize({ width: 360, height: 640 });
    for (const [view, selector] of [
      ['checklist', '.form-row'],
      ['recordings', '.recording-row'],
      ['board', '.round-row'],
      [id, '.action'],
    ]) {
      await page.goto(`${server.url}/#${path}/${view}`);
      await page.locator(selector).first().waitFor();
      const clipped = await page.$$eval(
        'html, input[type=text], .mantine-Badge-label',
        (elements) =>
          elements
            .filter(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth + 1)
            .map(({ outerHTML }) => outerHTML.slice(0, 200)),
      );
      expect([view, clipped]).toEqual([view, []]);
    }
    await page.evaluate(() => scrollTo(0, 0));
    expect((await page.getByRole('status', { name: 'Verdict' }).boundingBox()).y).toBeLessThan(600);
  },
);

slowTest(
  'plays recordings in sync with their timeline, draws the skeleton, and checks a drawn zone',
  async () => {
    const { server, page, click, waitForText, upload, openView, waitForVerdict, waitForVideo } =
      await openStoredProject();
    const original = await writeRecording(['squat']);
    await openView('recordings');
    await upload({
      'late video.mp4': transcodeRecording(
        original,
        'mp4',
        '-itsoffset 4 -i INPUT -f lavfi -t 11 -i anullsrc -c:v copy',
      ),
      'late timestamps.mkv': transcodeRecording(
        original,
        'mkv',
        '-i INPUT -c copy -output_ts_offset 4',
      ),
      // No browser plays MPEG-4 Part 2 in AVI.
      'yard_20270104_080000.avi': transcodeRecording(original, 'avi', '-i INPUT -c:v mpeg4 -q:v 2'),
    });
    await click('button', 'Check 3 new recordings');
    await page
      .getByRole('listitem', { name: '.avi' })
      .getByText('Complete', { exact: true })
      .waitFor();

    const video = page.locator('video');
    // The topmost row of the figure, found as the first row that differs from its left edge.
    const findFigureTop = (time) =>
      video.evaluate(async (element, seconds) => {
        element.currentTime = seconds;
        await new Promise((resolve) => element.addEventListener('seeked', resolve, { once: true }));
        const { videoWidth: width, videoHeight: height } = element;
        const context = new OffscreenCanvas(width, height).getContext('2d');
        context.drawImage(element, 0, 0);
        const { data } = context.getImageData(0, 0, width, height);
        const index = data.findIndex(
          (value, i) => i % 4 === 2 && Math.abs(value - data[i - (i % (4 * width)) + 2]) > 60,
        );
        return index / 4 / width;
      }, time);
    for (const { id } of (await server.call('GET', `/projects/${PROJECTS.video}`)).uploads.slice(
      -3,
    )) {
      const { timeline } = await server.call('GET', `${path}/recordings/${id}`);
      const [start, end] = timeline.find(({ label }) => label === 'squat').segment;
      await page.goto(`${server.url}/#${path}/${id}`);
      await page.locator(`video[src*="${id}"][src$=converted]`).waitFor();
      await waitForVideo();
      const standingTop = await findFigureTop(start - 1);
      // On a busy machine, the previous frame can still be displayed when `seeked` fires.
      await expect.poll(() => findFigureTop((start + end) / 2)).toBeGreaterThan(standingTop + 15);
      await expect.poll(() => findFigureTop(end + 0.7)).toBeLessThan(standingTop + 5);
    }

    // The figure stands in the middle, with its feet at 92% of the height.
    await page.keyboard.press('s');
    const skeleton = page.getByRole('img', { name: 'Skeleton' });
    await skeleton.waitFor();
    await click('button', 'Draw a zone');
    const canvas = page.getByRole('img', { name: 'The frame to draw on' });
    const [frame, figure] = [await canvas.boundingBox(), await skeleton.boundingBox()];
    expect((figure.x + figure.width / 2 - frame.x) / frame.width).toBeCloseTo(0.5, 1);
    expect((figure.y + figure.height - frame.y) / frame.height).toBeCloseTo(0.9, 1);
    const corners = [
      [0.25, 0.75],
      [0.75, 0.75],
      [0.75, 0.98],
      [0.25, 0.98],
    ];
    for (const [x, y] of corners)
      await canvas.click({ position: { x: x * frame.width, y: y * frame.height } });
    await page.getByLabel('Zone name').fill(HTML);
    await click('button', 'Save');
    await page.getByRole('group', { name: HTML }).waitFor();
    expect((await server.call('GET', path)).zones).toMatchObject([
      {
        camera: 'yard',
        polygon: corners.map((corner) => corner.map((value) => expect.closeTo(value, 1))),
      },
    ]);
    await click('tab', 'Checklist');
    await page.getByLabel('Zone', { exact: true }).selectOption(HTML);
    await click('button', 'Save');
    await click('button', 'Check the zones in 1 recording');
    await page.goBack();
    await waitForText(`Person present at ${HTML}`);
    await waitForVerdict('Complete');
  },
);
