// Overhead and scaling of `video detect --queue`, with single-threaded workers.
import { execFile, execFileSync } from 'node:child_process';
import { appendFileSync, copyFileSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { TestRedis, WorkerProcess } from '@fewlabel/test-kit/video';
import { getBusyVideo, getQuietVideo, getVideoModel, runFfmpeg } from '../data/video.js';
import { argv } from '../harness/arguments.js';
import { createOutputPath, createTempDirectory } from '../harness/files.js';
import { CLI_PATH } from '../harness/processes.js';
import { settings } from '../harness/settings.js';
import { computeSum, timeCall } from '../harness/timing.js';
import { roundToDigits, toRatio, toSeconds, type Rows } from '../reporting/values.js';

const CAMERA_COUNT = 50;
/** A file of five minutes takes three jobs: plan, extract and detect. */
const [FILE_SECONDS, JOBS_PER_FILE] = [300, 3];
const SINGLE_FRAME_FILE_COUNT = 30;
const [BUSY_SECONDS, QUIET_SECONDS, WARM_UP_SECONDS] = [600, 150, 20];
const ROUND_COUNT = 3;
const CLOCK_TICKS_PER_SECOND = 100;

const sharedDirectory = createTempDirectory();

interface QueueRun {
  readonly seconds: number;
  /** CPU time of the workers and their ffmpeg processes. */
  readonly cpuSeconds: number;
  readonly jobCount: number;
  readonly output: string;
}

type Round = Record<'oneWorker' | 'twoWorkers', QueueRun>;

/** The sum of utime, stime, cutime and cstime in /proc/PID/stat. */
function readCpuSeconds({ process: { pid } }: WorkerProcess): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return computeSum(fields.slice(11, 15).map(Number)) / CLOCK_TICKS_PER_SECOND;
}

/** Each copy ends with a different MP4 `free` box, so that no copy is a cache hit. Returns `name`. */
function copyToSharedDirectory(name: string, video: string, copyCount = 1): string {
  mkdirSync(join(sharedDirectory, name));
  for (let i = 0; i < copyCount; i++) {
    const copy = join(sharedDirectory, name, `${i}.mp4`);
    copyFileSync(video, copy);
    appendFileSync(copy, `\0\0\0\x0cfree${`${i}`.padStart(4)}`);
  }
  return name;
}

/** Runs `video detect` with an empty cache. */
async function runDetect(
  input: string,
  queueUrl: string,
  workers: readonly WorkerProcess[],
): Promise<QueueRun> {
  const cacheDirectory = join(sharedDirectory, 'cache');
  rmSync(cacheDirectory, { recursive: true, force: true });
  const args = argv`${CLI_PATH} video detect ${input} --model ${await getVideoModel()} --json --cache ${cacheDirectory} --queue ${queueUrl}`;
  const sumCpuSeconds = (): number => computeSum(workers.map(readCpuSeconds));
  const countJobs = (): number =>
    workers.flatMap(({ events }) => events).filter(({ state }) => state === 'done').length;
  const [cpuSecondsBefore, jobCountBefore] = [sumCpuSeconds(), countJobs()];
  const { seconds, result } = await timeCall(() =>
    promisify(execFile)(process.execPath, args, { cwd: sharedDirectory }),
  );
  return {
    seconds,
    cpuSeconds: sumCpuSeconds() - cpuSecondsBefore,
    jobCount: countJobs() - jobCountBefore,
    output: result.stdout,
  };
}

/** Reports the times of the round with the median speed-up. */
function* summarizeRuns(singleFrames: QueueRun, quiet: QueueRun, rounds: readonly Round[]): Rows {
  const getSpeedUp = ({ oneWorker, twoWorkers }: Round): number =>
    oneWorker.seconds / twoWorkers.seconds;
  const sorted = rounds.toSorted((a, b) => getSpeedUp(a) - getSpeedUp(b));
  const speedUps = sorted.map((round) => roundToDigits(getSpeedUp(round)));
  const median = sorted[sorted.length >> 1];
  const overheadSeconds = singleFrames.seconds / singleFrames.jobCount;
  yield {
    table: 'scaling',
    labels: { Workers: settings.unpinned ? 'unpinned' : 'pinned' },
    values: {
      'Overhead per job': toSeconds(overheadSeconds),
      'One worker': toSeconds(median.oneWorker.seconds),
      'Two workers': toSeconds(median.twoWorkers.seconds),
      'Speed-up': {
        ...toRatio(getSpeedUp(median)),
        min: Math.min(...speedUps),
        max: Math.max(...speedUps),
      },
    },
  };
  if (settings.unpinned) return;
  const loads = {
    '480×290, a person in view': median.twoWorkers.cpuSeconds / BUSY_SECONDS,
    '1080p, mostly empty': quiet.cpuSeconds / QUIET_SECONDS,
  };
  for (const [name, load] of Object.entries(loads)) {
    const coreCount = CAMERA_COUNT * (load + (JOBS_PER_FILE * overheadSeconds) / FILE_SECONDS);
    yield {
      table: 'cores',
      labels: { Video: name },
      values: {
        'Core-seconds per second': roundToDigits(load),
        [`Cores for ${CAMERA_COUNT} cameras`]: Number(coreCount.toFixed(1)),
      },
    };
  }
}

export async function* measureQueue(): Rows {
  const frameFile = createOutputPath('frame.mp4');
  runFfmpeg(argv`-f lavfi -i color=gray:s=64x64 -frames:v 1 ${frameFile}`);
  const singleFrameInput = copyToSharedDirectory('frames', frameFile, SINGLE_FRAME_FILE_COUNT);
  const warmUpInput = copyToSharedDirectory('warm-up', await getBusyVideo(WARM_UP_SECONDS), 2);
  const busyInput = copyToSharedDirectory('busy', await getBusyVideo(BUSY_SECONDS));
  const quietInput = copyToSharedDirectory('quiet', await getQuietVideo(1080, QUIET_SECONDS));
  const redis = await TestRedis.start(createTempDirectory(), '--appendonly', 'yes');
  const workers: WorkerProcess[] = [];
  const detectInput = (input: string): Promise<QueueRun> => runDetect(input, redis.url, workers);
  const addWorker = async (): Promise<void> => {
    const worker = new WorkerProcess(CLI_PATH, ['--queue', redis.url, '--shared', sharedDirectory]);
    workers.push(worker);
    await worker.waitUntil(({ state }) => state === 'ready');
    // Pinning simulates a single-core machine: otherwise the worker's ffmpeg decodes on another core.
    if (!settings.unpinned)
      execFileSync('taskset', ['-acp', `${workers.length - 1}`, `${worker.process.pid}`]);
    await detectInput(warmUpInput);
  };
  try {
    await addWorker();
    const [singleFrames, quiet] = [
      await detectInput(singleFrameInput),
      await detectInput(quietInput),
    ];
    const rounds: Round[] = [];
    while (rounds.length < ROUND_COUNT) {
      const oneWorker = await detectInput(busyInput);
      await addWorker();
      const twoWorkers = await detectInput(busyInput);
      await workers.pop()?.stop('SIGTERM');
      if (oneWorker.output !== twoWorkers.output)
        throw new Error('the detections of one worker and of two workers differ');
      rounds.push({ oneWorker, twoWorkers });
    }
    yield* summarizeRuns(singleFrames, quiet, rounds);
  } finally {
    await Promise.all([...workers.map((worker) => worker.stop()), redis.kill()]);
  }
}
