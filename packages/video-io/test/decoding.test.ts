import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createSuiteDirectory, expectClose, runFfmpeg, wrapFfmpeg } from '@fewlabel/test-kit';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { getColorFilters } from '../src/ffmpeg/arguments.js';
import {
  captureStills,
  computeCoverage,
  needsTranscoding,
  probeVideo,
  transcodeVideo,
  visitFrames,
} from '../src/index.js';

const path = createSuiteDirectory();
/** A video whose brightness encodes the time. */
const encodeClockVideo = (
  name,
  { filter = 'null', encoding = '-crf 10 -g 10', seconds = 10 } = {},
) =>
  runFfmpeg(
    `-f lavfi -i color=s=64x48:r=25:d=${seconds},geq=lum=16+20*T:cb=128:cr=128,${filter} -fps_mode vfr ${encoding}`,
    path(name),
  );

async function readVideo(file) {
  const times = [];
  const metadata = await probeVideo(file);
  const result = await visitFrames(
    file,
    metadata,
    { rate: 5, width: 8, height: 8 },
    async (frame) => {
      times.push(frame === 'same' ? times.at(-1) : frame && (frame.pixels[100] * 219) / 255 / 20);
    },
  );
  return { times, ...computeCoverage(metadata, result) };
}
const listStepTimes = (count) => Array.from({ length: count }, (_, i) => i / 5);

describe('decoding', () => {
  it.each([
    ['h264.mp4', '-c:v libx264 -crf 10'],
    ['h265.mkv', '-c:v libx265 -crf 10'],
    ['mpeg4.avi', '-c:v mpeg4 -q:v 1'],
    ['b-frames.avi', '-c:v libx264 -crf 10'],
    ['late start.ts', '-c:v libx264 -crf 10'],
    ['-一号: room.mp4', '-c:v libx264 -crf 10'],
  ])('gives the frames of %s their true times', async (name, encoding) => {
    const { times, ...coverage } = await readVideo(encodeClockVideo(name, { encoding }));
    expectClose(times, listStepTimes(50), 0.15);
    expect(coverage).toEqual({ duration: 10, unread: [] });
  });

  it('follows a variable frame rate', async () => {
    const { times, problem } = await readVideo(
      encodeClockVideo('variable.mp4', { filter: "select='gte(t,4)+not(mod(n,25))'" }),
    );
    expectClose(
      times,
      listStepTimes(50).map((time) => (time < 4 ? Math.floor(time) : time)),
      0.15,
    );
    expect(problem).toBeUndefined();
  });

  it('reports a long gap as unread, and keeps later times true', async () => {
    const { times, unread, problem } = await readVideo(
      encodeClockVideo('gap.mkv', { filter: "select='lt(t,2)+gte(t,7)'" }),
    );
    expectClose(
      times,
      listStepTimes(50).map((time) => (time < 2 || time >= 7 ? time : undefined)),
      0.15,
    );
    expect([unread, problem]).toEqual([[[2, 7]], 'no footage in 00:00:02–00:00:07']);
  });

  it.each([
    ['mp4', '-crf 0 -g 10 -movflags faststart'],
    ['mkv', '-crf 0 -g 10'],
    ['avi', '-c:v mpeg4 -q:v 1'],
  ])('reads what it can of a truncated %s file', async (extension, encoding) => {
    const complete = readFileSync(
      encodeClockVideo(`complete.${extension}`, { encoding, filter: 'noise=c1s=20:c1f=t' }),
    );
    const { times, duration, unread, problem } = await readVideo(
      path(`cut.${extension}`, complete.subarray(0, complete.length / 2)),
    );
    expectClose([times.length / 5, duration, unread], [5, 10, [[5, 10]]], 1);
    expect(problem).toMatch(/^reading stopped at 00:00:0[45].\d of 00:00:10.0/);
  });

  it.each([
    ['ts', '-crf 0 -g 10'],
    ['m2ts', '-crf 0 -g 10'],
    ['mpg', '-c:v mpeg2video -q:v 1'],
  ])('detects a truncated %s stream, and accepts a complete one', async (extension, encoding) => {
    const file = encodeClockVideo(`complete.${extension}`, {
      encoding,
      filter: 'noise=c1s=20:c1f=t',
    });
    const complete = readFileSync(file);
    const padded = path(`padded.${extension}`, Buffer.concat([complete, Buffer.alloc(5000)]));
    for (const intact of [file, padded]) expect((await probeVideo(intact)).isTruncated).toBe(false);
    const { unread, problem } = await readVideo(
      path(`cut.${extension}`, complete.subarray(0, (complete.length >> 1) | 63)),
    );
    expectClose(unread, [[5, 5.5]], 1);
    expect(problem).toMatch(/^the file is truncated at 00:00:0[45].\d$/);
  });

  it.each(['ts', 'mkv'])('follows a change of size midway, in %s', async (extension) => {
    const chunks = [
      encodeClockVideo('small.ts', { seconds: 4 }),
      encodeClockVideo('large.ts', {
        filter: 'trim=4,scale=128:72',
        encoding: '-crf 10 -muxdelay 0.7',
      }),
    ];
    const joined = path('sizes.ts', Buffer.concat(chunks.map((chunk) => readFileSync(chunk))));
    const { times, unread } = await readVideo(
      runFfmpeg(`-i ${joined} -c copy`, path(`resized.${extension}`)),
    );
    expectClose([times.slice(0, 49), unread], [listStepTimes(49), []], 0.25);
  });

  it('opens no URL that a playlist or a name gives', async () => {
    const requests = [];
    const server = createServer((request, response) =>
      response.end(`${requests.push(request.url)}`),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const url = `http://127.0.0.1:${server.address().port}/a.ts`;
    const lists = {
      'hls.m3u8': `#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\n${url}\n#EXT-X-ENDLIST\n`,
      'concat.txt': `ffconcat version 1.0\nfile '${url}'\n`,
      'dash.mpd': `<MPD profiles="urn:mpeg:dash:profile:isoff-on-demand:2011"><Period><AdaptationSet contentType="video"><Representation><BaseURL>${url}</BaseURL></Representation></AdaptationSet></Period></MPD>`,
    };
    for (const [name, list] of Object.entries(lists))
      for (const file of [path(name, list), path(`${name}.mp4`, list)])
        await expect(readVideo(file)).rejects.toThrow(/not a video|no index/);
    await expect(readVideo(url)).rejects.toThrow(/no such file/);
    expect(requests).toEqual([]);
  });

  it('rejects a duration or a frame size over the limits', async () => {
    const endless = encodeClockVideo('endless.mkv', {
      seconds: 1,
      filter: "setpts='PTS+gte(T,0.5)*1e6/TB'",
      encoding: '-dts_error_threshold 1e9',
    });
    await expect(readVideo(endless)).rejects.toThrow(/over the limit of 240 hours/);
    const bytes = readFileSync(
      encodeClockVideo('huge.avi', { seconds: 0.04, encoding: '-c:v msvideo1' }),
    );
    for (const offset of [12, 16]) bytes.writeInt32LE(16_000, bytes.indexOf('strf') + offset);
    await expect(readVideo(path('huge.avi', bytes))).rejects.toThrow(/over the limit .* pixels/);
  });

  it.each([
    ['KILL', /^ffmpeg was ended by SIGKILL/],
    ['SEGV', /killed.mp4: ffmpeg crashed/],
  ])('names the file only for a crash: %s', async (signal, message) => {
    const file = encodeClockVideo('killed.mp4', { seconds: 1 });
    wrapFfmpeg(`ulimit -c 0; kill -${signal} $$`);
    await expect(readVideo(file)).rejects.toThrow(message);
  });

  it.each([
    ['back by 100 s', [3600, 3505]],
    ['back past 0, where it wraps', [10, 95_348]],
    ['across the 33-bit overflow', [95_437, 95_442]],
    ['forward and then back by the same amount', [100, 7305, 110]],
    ['back and then forward by the same amount', [7200, 105, 7210]],
  ])('continues where an MPEG timestamp jumps %s', async (_, offsets) => {
    const streams = offsets.map((offset) =>
      readFileSync(
        encodeClockVideo('stream.ts', {
          seconds: 5,
          encoding: `-c:v libx264 -crf 10 -output_ts_offset ${offset}`,
        }),
      ),
    );
    const { times, ...coverage } = await readVideo(path('jumps.ts', Buffer.concat(streams)));
    expect(coverage).toEqual({ duration: 5 * offsets.length, unread: [] });
    expectClose(
      times,
      offsets.flatMap(() => listStepTimes(25)),
      0.15,
    );
  });

  // ffmpeg 9 rejects these tags unless they are replaced. ffmpeg 5.1 ignores them.
  it.each([
    ['transfer_characteristics=10', 'color_trc=unknown'],
    ['matrix_coefficients=8', 'colorspace=unknown'],
    ['matrix_coefficients=10', 'colorspace=bt2020nc'],
  ])('decodes and transcodes video tagged %s', async (tag, replacement) => {
    const file = encodeClockVideo('tagged.mp4', {
      seconds: 2,
      encoding: `-crf 10 -bsf:v h264_metadata=${tag}`,
    });
    expect(getColorFilters(await probeVideo(file))).toEqual([`setparams=${replacement}`]);
    expectClose((await readVideo(file)).times, listStepTimes(10), 0.15);
    await transcodeVideo(file, path('copy.mp4'), { container: 'mp4' });
    expectClose((await readVideo(path('copy.mp4'))).times, listStepTimes(10), 0.15);
  });

  it('keeps a gap of minutes in a transport stream', async () => {
    const { unread, duration } = await readVideo(
      encodeClockVideo('jump.ts', { filter: "setpts='PTS+gte(T,4)*300/TB'" }),
    );
    expectClose([unread, duration], [[[4, 304]], 310], 0.1);
  });

  it('reports a black screen as unread', async () => {
    const filter = "drawbox=c=black:t=fill:enable='between(t,3,7.99)'";
    expect(await readVideo(encodeClockVideo('black.mp4', { filter }))).toMatchObject({
      unread: [[3, 8]],
      problem: 'no camera signal in 00:00:03–00:00:08',
    });
  });

  it('reports every corrupt segment', async () => {
    const bytes = readFileSync(
      encodeClockVideo('intact.mp4', {
        encoding: '-crf 0 -g 5 -threads 1',
        filter: 'noise=c1s=20:c1f=t',
      }),
    );
    for (const fraction of [0.2, 0.7])
      bytes.fill(
        0,
        Math.floor(fraction * bytes.length),
        Math.floor((fraction + 0.03) * bytes.length),
      );
    expectClose(
      (await readVideo(path('corrupt.mp4', bytes))).unread,
      [
        [2, 4],
        [7, 9],
      ],
      0.8,
    );
  });

  it('does not report missing video where the audio is longer', async () => {
    const file = runFfmpeg(
      `-i ${encodeClockVideo('short.mp4', { seconds: 2 })} -f lavfi -i sine=d=6 -c:v copy`,
      path('sound.mkv'),
    );
    expect((await readVideo(file)).unread).toEqual([]);
  });

  it('shows a rotated or anamorphic video as a player does', async () => {
    const plain = runFfmpeg(
      '-f lavfi -i color=black:s=64x48:d=1,drawbox=w=32:h=48:c=white:t=fill',
      path('plain.mp4'),
    );
    // The matrix of the track's header, for a quarter turn clockwise.
    const bytes = readFileSync(plain);
    [0, 1, 0, -1, 0].forEach((entry, i) =>
      bytes.writeInt32BE(entry << 16, bytes.indexOf('tkhd') + 44 + 4 * i),
    );
    const turned = path('turned.mp4', bytes);
    const metadata = await probeVideo(turned);
    let corners;
    await visitFrames(turned, metadata, { rate: 1, width: 8, height: 8 }, async ({ pixels }) => {
      corners = [0, 7, 56, 63].map((pixel) => pixels[3 * pixel] > 128);
    });
    expect([metadata.width, metadata.height, corners]).toEqual([
      48,
      64,
      [true, true, false, false],
    ]);
    expect(
      await probeVideo(runFfmpeg(`-i ${plain} -vf setsar=2`, path('squeezed.mp4'))),
    ).toMatchObject({ width: 128, height: 48 });
  });

  it('reads a single frame, and footage whose timestamps restart', async () => {
    expect((await readVideo(encodeClockVideo('one.mp4', { seconds: 0.04 }))).times).toHaveLength(1);
    const chunk = readFileSync(encodeClockVideo('chunk.ts', { seconds: 4 }));
    expectClose(
      (await readVideo(path('twice.ts', Buffer.concat([chunk, chunk])))).times,
      [...listStepTimes(20), ...listStepTimes(20)],
      0.15,
    );
  });

  it.each([
    ['empty.mp4', () => '', /the file is empty/],
    ['notes.mp4', () => 'hello', /not a video|no index/],
    [
      'unclosed.mp4',
      () => readFileSync(encodeClockVideo('closed.mp4')).subarray(0, 2000),
      /no index/,
    ],
    [
      'sound.mp4',
      () => readFileSync(runFfmpeg('-f lavfi -i sine=d=1', path('a.mp4'))),
      /no video stream/,
    ],
    [
      'list.mp4',
      () => `ffconcat version 1.0\nfile ${encodeClockVideo('listed.mp4').split('/').at(-1)}\n`,
      /not a video/,
    ],
  ])('names the cause for %s', async (name, content, message) => {
    await expect(readVideo(path(name, content()))).rejects.toThrow(message);
  });

  it.each([
    ['the file starts at 0', 'mp4', 0, 0, false],
    ['the file starts at 7 s', 'mp4', 0, 7, true],
    ['the file starts at 7 s', 'mkv', 0, 7, true],
    ['the video starts 2 s after the audio', 'mp4', 2, 0, true],
    ['the video starts 2 s after the audio', 'mkv', 2, 0, true],
    ['the video starts 2 s after the audio', 'ts', 2, 0, true],
  ])(
    'transcodes to the same times when %s, in %s',
    async (_, extension, delay, offset, expected) => {
      const video = encodeClockVideo('source.mp4', { seconds: 4, encoding: '-crf 10 -bf 0' });
      const file = runFfmpeg(
        `-itsoffset ${delay} -i ${video} -f lavfi -i sine=d=6 -c:v copy -c:a aac -output_ts_offset ${offset}`,
        path(`late.${extension}`),
      );
      const copy = path('aligned.mp4');
      await transcodeVideo(file, copy, { container: 'mp4' });
      expect([await needsTranscoding(file), await needsTranscoding(copy)]).toEqual([
        expected,
        false,
      ]);
      const [original, transcoded] = [await readVideo(file), await readVideo(copy)];
      expectClose(transcoded.times.slice(11, 19), original.times.slice(11, 19), 0.1);
      expectClose(transcoded.duration, original.duration, 0.1);
    },
  );

  it('says how to install ffmpeg', async () => {
    const file = encodeClockVideo('any.mp4');
    vi.stubEnv('PATH', path());
    await expect(readVideo(file).finally(vi.unstubAllEnvs)).rejects.toThrow(
      /^ffprobe was not found on PATH. Install ffmpeg[^\n]*$/,
    );
  });
});

describe('a raw stream', () => {
  it.each([
    ['stream.h264', '-c:v libx264 -crf 10'],
    ['stream.hevc', '-c:v libx265 -crf 10 -preset ultrafast'],
  ])('is read at the frame rate that %s states', async (name, encoding) => {
    const file = encodeClockVideo(name, { seconds: 3, filter: 'fps=10', encoding });
    const { times, ...coverage } = await readVideo(file);
    expectClose(times, listStepTimes(15), 0.15);
    expect(coverage).toEqual({ duration: 3, unread: [] });
  });

  it('needs a frame rate if it states only a time base, and is copied at that rate', async () => {
    const encoding = '-c:v libx264 -crf 10 -bsf:v h264_metadata=tick_rate=90000';
    const file = encodeClockVideo('untimed.264', { seconds: 2, filter: 'fps=10', encoding });
    await expect(probeVideo(file)).rejects.toThrow(/states no frame rate.*frameRate/);
    await transcodeVideo(file, path('slow.mp4'), { container: 'mp4', frameRate: 5 });
    const { times, duration } = await readVideo(path('slow.mp4'));
    expectClose([times, duration], [listStepTimes(20).map((time) => time / 2), 4], 0.15);
    await expect(probeVideo(path('slow.mp4'), undefined, 5)).rejects.toThrow(/only to raw/);
    await expect(probeVideo(file, undefined, 0)).rejects.toThrow(/from 0.1 to 240, not 0/);
  });
});

describe('stills', () => {
  const readStillTimes = async (file, times) =>
    (await captureStills(file, times)).map((input) => {
      const args = '-v error -f jpeg_pipe -i pipe:0 -s 1x1 -pix_fmt gray -f rawvideo pipe:1';
      return input && (execFileSync('ffmpeg', args.split(' '), { input })[0] * 219) / 255 / 20;
    });

  it.each(['still.mp4', 'still.ts', 'still.avi', 'still.h264'])(
    'show the requested times of %s',
    async (name) => {
      const file = encodeClockVideo(name, { seconds: 7, encoding: '-c:v libx264 -crf 10 -g 10' });
      const [late, early, afterEnd] = await readStillTimes(file, [6.1, 0.5, 60]);
      expectClose([late, early], [6.1, 0.5], 0.15);
      expect(afterEnd).toBeUndefined();
    },
  );

  it('continue across a timestamp jump', async () => {
    const chunk = readFileSync(encodeClockVideo('chunk.ts', { seconds: 3 }));
    const file = path('repeated.ts', Buffer.concat([chunk, chunk]));
    expectClose(await readStillTimes(file, [2.5, 4]), [2.5, 1], 0.2);
  });
});
