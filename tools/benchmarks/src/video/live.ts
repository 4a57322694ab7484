// CPU use and verdict delay of `video watch` on eight mostly empty 1080p RTSP cameras, in real time.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import type { WatchEvent } from '@fewlabel/inspection';
import { TestRtspServer } from '@fewlabel/test-kit/video';
import { getQuietVideo, getVideoModel, runFfmpeg } from '../data/video.js';
import { argv } from '../harness/arguments.js';
import { createOutputPath, createTempDirectory } from '../harness/files.js';
import { CLI_PATH } from '../harness/processes.js';
import { computeSum } from '../harness/timing.js';
import { roundToDigits, toSeconds, type Rows } from '../reporting/values.js';

const CAMERA_COUNT = 8;
const [LOOP_SECONDS, WARM_UP_SECONDS, MEASURED_SECONDS] = [150, 20, 55];
/** It shares no factor with the 4 s of a file, so that rounds end at every phase of one. */
const ROUND_SECONDS = 5;
const CLOCK_TICKS_PER_SECOND = 100;
const PASSWORD = 'benchmark';

const getTime = (): number => Date.now() / 1000;

/** The CPU time of a process, its children that have ended, and those that still run. */
function readTreeCpuSeconds(pid: string): number {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
    const seconds = computeSum(fields.slice(11, 15).map(Number)) / CLOCK_TICKS_PER_SECOND;
    return seconds + computeSum(children.map(readTreeCpuSeconds));
  } catch {
    return 0; // The process ended while it was read.
  }
}

function writeTextFile(name: string, lines: readonly string[]): string {
  const file = createOutputPath(name);
  writeFileSync(file, lines.join('\n'));
  return file;
}

export async function* measureLiveCameras(): Rows {
  const [model, loop] = [await getVideoModel(), await getQuietVideo(1080, LOOP_SECONDS)];
  // Each camera starts at another point of the loop, so that the person's visits are spread evenly.
  const files = Array.from({ length: CAMERA_COUNT }, (_, i) => {
    const file = createOutputPath('camera.mp4');
    const start = 5 * Math.round((i * LOOP_SECONDS) / CAMERA_COUNT / 5);
    runFfmpeg(argv`-stream_loop 1 -i ${loop} -ss ${start} -t ${LOOP_SECONDS} -c copy ${file}`);
    return file;
  });
  await using server = await TestRtspServer.start(createTempDirectory(), PASSWORD);
  files.forEach((file, i) => server.publish(`camera${i}`, file));
  const firstStart = Math.ceil(getTime()) + WARM_UP_SECONDS;
  const formatStart = (i: number): string =>
    new Date(1000 * (firstStart + i * ROUND_SECONDS)).toISOString();
  const roundCount = MEASURED_SECONDS / ROUND_SECONDS;
  const schedule = writeTextFile('schedule.csv', [
    'start,end',
    ...Array.from({ length: roundCount }, (_, i) => `${formatStart(i)},${formatStart(i + 1)}`),
  ]);
  const checklist = writeTextFile('checklist.csv', ['action', 'present']);
  const cameras = files.map((_, i) => `camera${i}=${server.getUrl(`camera${i}`, PASSWORD)}`);
  const args = argv`${CLI_PATH} video watch --json --model ${model} --checklist ${checklist} --schedule ${schedule} --state ${createTempDirectory()}`;
  const watch = spawn(process.execPath, [...args, ...cameras], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  using cleanup = new DisposableStack();
  cleanup.defer(() => void watch.kill());
  const readUsage = (): [time: number, cpuSeconds: number] => [
    getTime(),
    readTreeCpuSeconds(`${watch.pid}`),
  ];
  const initialUsage = setTimeout(1000 * WARM_UP_SECONDS).then(readUsage);

  const delays: number[] = [];
  const verdicts: string[] = [];
  for await (const line of createInterface({ input: watch.stdout })) {
    const event = JSON.parse(line) as WatchEvent;
    if (event.type !== 'round') continue;
    const { startTime = 0, duration, verdict } = event.round;
    verdicts.push(verdict);
    if (delays.push(getTime() - startTime - duration) === CAMERA_COUNT * roundCount) break;
  }
  if (delays.length < CAMERA_COUNT * roundCount) throw new Error('video watch ended early');
  const [[startTime, startCpuSeconds], [endTime, endCpuSeconds]] = [
    await initialUsage,
    readUsage(),
  ];
  const peakKilobytes = /VmHWM:\s*(\d+)/.exec(
    readFileSync(`/proc/${watch.pid}/status`, 'utf8'),
  )?.[1];
  watch.kill();
  await once(watch, 'exit');
  delays.sort((a, b) => a - b);
  const countVerdicts = (name: string): number =>
    verdicts.filter((verdict) => verdict === name).length;
  yield {
    labels: { Cameras: CAMERA_COUNT },
    values: {
      Rounds: delays.length,
      'With a person': countVerdicts('pass'),
      Unknown: countVerdicts('unknown'),
      'Median delay': toSeconds(delays[delays.length >> 1]),
      'Longest delay': toSeconds(delays[delays.length - 1]),
      'Cores used': roundToDigits((endCpuSeconds - startCpuSeconds) / (endTime - startTime), 2),
      'Peak memory (MB)': Math.round(Number(peakKilobytes) / 1024),
    },
  };
}
