import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { saveModel } from '@fewlabel/core';
import { createSuiteDirectory, expectClose, runFfmpeg, wrapFfmpeg } from '@fewlabel/test-kit';
import { describe, expect, it } from 'vitest';
import {
  checkRounds,
  detectionSchema,
  findDetection,
  evaluateDetections,
  readDetections,
  readTruth,
  renderVideo,
  toResults,
  videoIds,
  writeDetections,
} from '../src/index.js';
import { createDetection } from './helpers.js';

const path = createSuiteDirectory();
const ODD = '=<b>{\\an5}&-->\n下蹲';
const odd = createDetection(path('__proto__.mp4'), 60, [[ODD, 1.2, 30]], {
  labels: [ODD],
  unread: [[50, 60]],
  problem: 'cut',
});
const writeAndRead = async (name, detections) => (
  await writeDetections(path(name), detections),
  readFileSync(path(name), 'utf8')
);

describe('detections', () => {
  it('have ids that distinguish equal names', () => {
    expect(
      videoIds(['x/cam1/0800.mp4', 'x/cam2/0800.mp4', 'x/a.b.mp4', 'x/c.mp4', 'x/c.avi']),
    ).toEqual(['cam1/0800', 'cam2/0800', 'a.b', 'c.mp4', 'c.avi']);
  });

  it('are ActivityNet JSON that reads back unchanged', async () => {
    const { results } = JSON.parse(await writeAndRead('d.json', [odd]));
    expect(Object.entries(results)).toEqual([
      ['__proto__', [{ label: ODD, score: 0.9, segment: [1.2, 30] }]],
    ]);
    expect(await readDetections(path('d.json'))).toEqual([odd]);
  });

  it('keep labels as text in CSV, WebVTT and SVG', async () => {
    expect(
      (await writeAndRead('d.csv', [odd, createDetection('quiet.mp4', 9)])).split('\r\n').slice(1),
    ).toEqual([`__proto__,"'${ODD}",1.2,30,0.9,`, '__proto__,,50,60,,cut', 'quiet,,,,,', '']);
    const escaped = '=&lt;b&gt;{\\an5}&amp;--&gt; 下蹲';
    expect(await writeAndRead('d.vtt', [odd])).toBe(
      `WEBVTT\n\n00:00:01.200 --> 00:00:30.000\n${escaped} 0.90\n\n00:00:50.000 --> 00:01:00.000\n(no footage)\n`,
    );
    expect(await writeAndRead('d.svg', [odd])).toContain(`>${escaped}</text>`);
  });

  it('never replace a file in a model directory', async () => {
    await saveModel(path('model'), { name: 'any', version: 1 }, {});
    for (const name of [path('model/model.json'), path('model/notes.csv', 'old')])
      await expect(writeDetections(name, [odd])).rejects.toMatchObject({ code: 'UNSAFE_OUTPUT' });
  });

  it.each(['json', 'csv', 'xlsx', 'vtt', 'svg'])(
    'replace an unchanged .%s output, and an edited one only with overwrite',
    async (extension) => {
      const file = path(`rerun.${extension}`);
      await writeDetections(file, [odd]);
      await writeDetections(file, [odd]);
      path(`rerun.${extension}`, 'edited');
      await expect(writeDetections(file, [odd])).rejects.toMatchObject({ code: 'UNSAFE_OUTPUT' });
      expect(readFileSync(file, 'utf8')).toBe('edited');
      await writeDetections(file, [odd], { overwrite: true });
      expect(readFileSync(file, 'utf8')).not.toBe('edited');
    },
  );

  it("write no per-video file if one would replace a user's file", async () => {
    const userFile = path('side-b.vtt', 'my subtitles');
    await expect(
      writeDetections(path('side-{id}.vtt'), [
        createDetection('a.mp4', 9),
        createDetection('b.mp4', 9),
      ]),
    ).rejects.toMatchObject({ code: 'UNSAFE_OUTPUT', location: { file: userFile } });
    expect(existsSync(path('side-a.vtt'))).toBe(false);
  });

  it('are read in full from a file of format version 1', async () => {
    const file = fileURLToPath(new URL('fixtures/detections-format-1.json', import.meta.url));
    const { results, fewlabel } = JSON.parse(readFileSync(file, 'utf8'));
    const detections = await readDetections(file);
    expect(detections).toEqual(
      Object.keys(results).map((id) => ({ ...fewlabel.recordings[id], proposals: results[id] })),
    );
    const rounds = checkRounds(detections, {
      checklist: [{ action: 'squat' }, { action: 'reach' }],
    });
    expect(rounds.map(({ verdict, problems }) => [verdict, ...problems])).toEqual([
      ['pass'],
      ['pass', 'cam1_20270104_090000: a blank picture in 00:00:12–00:00:17'],
      ['unknown', 'cam1_20270104_100000: the file is empty'],
    ]);
    expect(detectionSchema.parse(detections[2]).problemDetail.text).toBe('the file is empty');
  });

  it.each([
    ['"duration"', '"length"', /At fewlabel.recordings.a.duration: /],
    ['"version":1', '"version":2', /At fewlabel.version: .*Upgrade fewlabel/],
    ['[1,2]', '[2,1]', /At results.a.0.segment: .*must not end before it starts/],
  ])('are rejected if %s becomes %s', async (original, replacement, message) => {
    const text = await writeAndRead('valid.json', [createDetection('a.mp4', 9, [['walk', 1, 2]])]);
    const file = path('invalid.json', text.replace(original, replacement));
    await expect(readDetections(file)).rejects.toThrow(message);
  });

  it('are not scored on videos that the model was trained on', () => {
    const annotations = ['walk', 'jump'].map((label) => ({ label, segment: [1, 3] }));
    const truth = new Map(['a', 'b', 'c'].map((id) => [id, { annotations }]));
    const trained = createDetection('a.mp4', 9, [['walk', 1, 3]], { inTrainingSet: true });
    const others = [
      createDetection('b.mp4', 9, [], { inTrainingSet: false }),
      createDetection('c.mp4', 9),
    ];
    expect(evaluateDetections(toResults([trained, ...others]), truth)).toMatchObject({
      videos: 2,
      excluded: 1,
      unverified: 1,
      unscored: 0,
      unknownLabels: ['jump'],
      meanMAP: 0,
    });
    expect(() => evaluateDetections(toResults([trained]), truth)).toThrow(/was trained on every/);
  });

  it('go to one subtitle file for each video', async () => {
    const padTwoDigits = [createDetection('a.mp4', 9), createDetection('b.mp4', 9)];
    await expect(writeDetections(path('two.vtt'), padTwoDigits)).rejects.toThrow(/\{id\}/);
    await writeDetections(path('each-{id}.vtt'), padTwoDigits);
    expect(readdirSync(path()).filter((name) => name.startsWith('each'))).toEqual([
      'each-a.vtt',
      'each-b.vtt',
    ]);
  });

  it("are scored against the truth's own subset, with undetected videos missed", async () => {
    const createEntry = (subset) => ({
      subset,
      annotations: [{ label: 'Walk', segment: ['1', '3'] }],
    });
    const truth = await readTruth(
      path(
        'truth.json',
        JSON.stringify({
          database: { a: createEntry('test'), b: createEntry('test'), c: createEntry('train') },
        }),
      ),
    );
    const found = toResults([
      createDetection('a.mp4', 4, [['walk', 1, 2.5]], { activity: [0.1, 0.9, 0.3, 0.5] }),
      createDetection('z.mp4', 4),
    ]);
    expect(evaluateDetections(found, truth)).toMatchObject({
      videos: 2,
      undetected: 1,
      unscored: 1,
      mAP: { 0.7: 0.5, 0.8: 0 },
      frameAuc: 0.75,
      labels: [{ detectionRate: 0.5, falseAlarms: 0 }],
    });
    expect(() => evaluateDetections(found, truth, { subset: 'train' })).toThrow(
      /no video in common/,
    );
  });
});

describe('truth', () => {
  const annotations = [{ label: 'walk', segment: [1, 3] }];

  it('gives one score in any order of its videos, and however an accent is stored', async () => {
    const found = toResults([
      createDetection('e\u0301.mp4', 9, [['walk', 1, 3]]),
      createDetection('z.mp4', 9, [['walk', 5, 7]]),
    ]);
    for (const ids of [
      ['\u00e9', 'z'],
      ['z', '\u00e9'],
    ]) {
      const truth = new Map(ids.map((id) => [id, { annotations }]));
      expect(evaluateDetections(found, truth)).toMatchObject({ undetected: 0, mAP: { 0.5: 0.25 } });
    }
  });

  it('is rejected when it is nested too deeply', async () => {
    await expect(readTruth(path('deep.json', '['.repeat(1000)))).rejects.toMatchObject({
      code: 'LIMIT_EXCEEDED',
    });
  });

  it('is read in a named encoding', async () => {
    const text = JSON.stringify({ database: { café: { annotations } } });
    const file = path('latin.json', Buffer.from(text, 'latin1'));
    await expect(readTruth(file)).rejects.toThrow(/option encoding/);
    expect([...(await readTruth(file, { encoding: 'windows-1252' })).keys()]).toEqual(['café']);
  });
});

describe('rendering', () => {
  const video = runFfmpeg(
    '-f lavfi -i color=black:s=641x360:d=3,format=yuv444p',
    path('in:put.mkv'),
  );
  /** The right and lower edge of what is drawn. */
  function getDrawnExtent(file, time) {
    const grey = execFileSync(
      'ffmpeg',
      `-v error -ss ${time} -i ${file} -frames:v 1 -pix_fmt gray -f rawvideo -`.split(' '),
    );
    const lit = [...grey.keys()].filter((i) => grey[i] > 128);
    return [Math.max(...lit.map((i) => i % 642)), Math.floor(lit.at(-1) / 642)];
  }

  it('draws the time, and the label while it lasts, at top left', async () => {
    await renderVideo(video, createDetection(video, 3, [[ODD, 1, 2]]), path('out.mp4'));
    const [before, during, after] = [0.5, 1.5, 2.5].map((time) =>
      getDrawnExtent(path('out.mp4'), time),
    );
    expect([before, after].map(([right, bottom]) => right < 120 && bottom < 35)).toEqual([
      true,
      true,
    ]);
    expect(during[0]).toBeGreaterThan(200);
    expect(Math.round(during[1] / 25)).toBe(2);
  });

  it('takes the detections of a moved video, but not of another with its name', () => {
    const moved = createDetection('/gone/in:put.mkv', 3);
    expect(findDetection(video, [moved])).toBe(moved);
    expect(() => findDetection(video, [createDetection(path('in:put.mp4', 'other'), 3)])).toThrow(
      /no entry for this video/,
    );
  });

  it.each(['mp4', 'mkv'])(
    'keeps the old %s file if the new one does not fit',
    async (extension) => {
      wrapFfmpeg("trap '' XFSZ; ulimit -f 2");
      const out = path(`full.${extension}`, 'old');
      await expect(
        renderVideo(video, createDetection(video, 3), out, { overwrite: true }),
      ).rejects.toThrow(/cannot write/);
      expect(readFileSync(out, 'utf8')).toBe('old');
    },
  );

  it("replaces a user's file only with overwrite", async () => {
    const file = path('holiday.mp4', 'another video');
    await expect(renderVideo(video, undefined, file)).rejects.toMatchObject({
      code: 'UNSAFE_OUTPUT',
    });
    await renderVideo(video, undefined, file, { overwrite: true });
    expect(readFileSync(file).includes('avc1')).toBe(true);
  });

  it('never replaces its input, and leaves nothing when cancelled', async () => {
    await expect(renderVideo(video, createDetection(video, 3), video)).rejects.toMatchObject({
      code: 'UNSAFE_OUTPUT',
    });
    const controller = new AbortController();
    await expect(
      renderVideo(video, createDetection(video, 3), path('stop.mp4'), {
        signal: controller.signal,
        onProgress: () => controller.abort(),
      }),
    ).rejects.toThrow(/abort/);
    expect(readdirSync(path()).filter((name) => name.startsWith('stop'))).toEqual([]);
  });
});

describe('a copy', () => {
  const encodeVideo = (name, filter) =>
    runFfmpeg(
      `-f lavfi -i color=black:s=64x48:r=5:d=8,${filter} -fps_mode vfr -c:v libx264`,
      path(name),
    );
  async function getCopyFrameTimes(video, found?) {
    await renderVideo(video, found, path('plain.mp4'));
    const args = '-v error -of json -select_streams v -show_entries frame=pts_time'.split(' ');
    const { frames } = JSON.parse(
      execFileSync('ffprobe', [...args, path('plain.mp4')], { encoding: 'utf8' }),
    );
    return frames.map((frame) => Number(frame.pts_time));
  }
  const listStepTimes = (count, from = 0) => Array.from({ length: count }, (_, i) => from + i / 5);

  it('has every frame and, without a detection, no captions', async () => {
    expectClose(
      await getCopyFrameTimes(encodeVideo('complete.avi', 'null')),
      listStepTimes(40),
      0.5,
    );
    const args = `-v error -i ${path('plain.mp4')} -pix_fmt gray -f rawvideo -`.split(' ');
    expect(execFileSync('ffmpeg', args).every((grey) => grey < 20)).toBe(true);
  });

  it('keeps the times after a gap', async () => {
    const video = encodeVideo('gap.ts', "setpts='PTS+gte(T,4)*100/TB'");
    expectClose(
      await getCopyFrameTimes(video),
      [...listStepTimes(20), ...listStepTimes(20, 104)],
      0.01,
    );
  });

  it('continues where the timestamps jump back', async () => {
    const chunk = readFileSync(encodeVideo('chunk.ts', 'null'));
    const video = path('twice.ts', Buffer.concat([chunk, chunk]));
    expectClose(await getCopyFrameTimes(video), listStepTimes(80), 0.01);
  });

  it.each([[[3600, 3500]], [[0, 95_348]], [[100, 7308, 116]]])(
    'is continuous for MPEG streams that start at %j',
    async (offsets) => {
      const source = '-f lavfi -i color=s=64x48:r=5:d=8 -c:v libx264 -output_ts_offset';
      const streams = offsets.map((offset) =>
        readFileSync(runFfmpeg(`${source} ${offset}`, path('stream.ts'))),
      );
      const video = path('jumps.ts', Buffer.concat(streams));
      expectClose(await getCopyFrameTimes(video), listStepTimes(40 * offsets.length), 0.01);
    },
  );

  it.each([false, true])(
    'keeps a gap, and the frames after a jump back to another size (captions: %s)',
    async (hasCaptions) => {
      const args = [
        encodeVideo('gapped.ts', "setpts='PTS+gte(T,4)*100/TB'"),
        encodeVideo('larger.ts', 'scale=128:72'),
      ];
      const video = path('both.ts', Buffer.concat(args.map((chunk) => readFileSync(chunk))));
      const found = hasCaptions
        ? createDetection(video, 116, [], { unread: [[4, 104]] })
        : undefined;
      expectClose(
        await getCopyFrameTimes(video, found),
        [...listStepTimes(20), ...listStepTimes(60, 104)],
        0.01,
      );
    },
  );

  it('keeps the audio after a jump back', async () => {
    const sources = '-f lavfi -i color=s=64x48:r=5:d=4 -f lavfi -i sine=d=4 -c:v libx264';
    const chunk = readFileSync(runFfmpeg(sources, path('loud.ts')));
    await renderVideo(
      path('louder.ts', Buffer.concat([chunk, chunk])),
      undefined,
      path('loud.mp4'),
    );
    const args = '-v error -of csv=p=0 -show_entries stream=duration'.split(' ');
    const durations = execFileSync('ffprobe', [...args, path('loud.mp4')], { encoding: 'utf8' });
    expectClose(durations.trim().split('\n').map(parseFloat), [8, 8], 0.3);
  });

  it('leaves no ffmpeg running when its process is killed', async () => {
    const [video, ended] = [encodeVideo('endless.mp4', 'null'), path('ended')];
    // The input repeats for ten minutes, in real time.
    const slowly = 'ffmpeg -re -stream_loop 75 "$@"';
    wrapFfmpeg(`PATH='${process.env.PATH}' ${slowly}; touch '${ended}'; exit`);
    const script = `import { renderVideo } from '@fewlabel/inspection';
      await renderVideo(process.argv[1], undefined, process.argv[2], {
        onProgress: () => process.kill(process.pid, 'SIGKILL'),
      });`;
    const child = spawn(
      process.execPath,
      ['--input-type=module', '-e', script, video, path('killed.mp4')],
      { cwd: new URL('..', import.meta.url) },
    );
    expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);
    await expect.poll(() => existsSync(ended), { timeout: 30_000 }).toBe(true);
  });
});
