// `fewlabel doctor`.
import { execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { promisify } from 'node:util';
import { describeError } from '@fewlabel/core';
import type { RuntimeCheck } from '@fewlabel/nn-runtime';
import { checkFfmpegInstalled } from '@fewlabel/video-io';
import { alignColumns } from '../format.js';
import { formatWithFlags, printResult } from '../terminal.js';
import type { DoctorCheck, JsonResults } from './json-results.js';

const DEVICES = ['cpu', 'webgpu', 'cuda', 'tensorrt', 'dml', 'coreml'];
const TIMEOUT_MS = 120_000;
const INSTALL_COMMANDS: Readonly<Record<string, Partial<Record<NodeJS.Platform, string>>>> = {
  ffmpeg: {
    linux: 'apt install ffmpeg',
    darwin: 'brew install ffmpeg',
    win32: 'winget install ffmpeg',
  },
  'redis-server': { linux: 'apt install redis-server', darwin: 'brew install redis' },
  'chinese-font': { linux: 'apt install fontconfig fonts-wqy-microhei' },
};
const FFMPEG_REASONS: Readonly<Record<string, string>> = {
  'videoIo.programNotFound': 'ffmpeg or ffprobe is not on PATH',
  'videoIo.programOutdated': 'older than 5.1',
};

type CheckResult = Omit<DoctorCheck, 'kind' | 'name'>;

/** A driver can crash or print warnings, so the tests run in a child process, which restarts after a crash. */
async function checkRuntimes(names: readonly string[]): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  while (results.length < names.length) {
    const child = fork(
      new URL('./runtime-process.js', import.meta.url),
      names.slice(results.length),
      {
        stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
        timeout: TIMEOUT_MS,
        killSignal: 'SIGKILL',
      },
    );
    child.on('message', ({ works, reason, command }: RuntimeCheck) =>
      results.push({ works, reason: reason && formatWithFlags(reason), command }),
    );
    const [status, signal] = await once(child, 'close');
    if (results.length < names.length)
      results.push({
        works: false,
        reason: `its test process ended with ${signal ?? `status ${status}`}`,
      });
  }
  return results;
}

function createProgramCheck(name: string, reason?: string): DoctorCheck {
  const command = reason && INSTALL_COMMANDS[name][process.platform];
  return { kind: 'program', name, works: reason === undefined, reason, command };
}

function readOutput(program: string, argument: string): Promise<string> {
  return promisify(execFile)(program, [argument], { timeout: TIMEOUT_MS }).then(
    ({ stdout }) => stdout,
    () => '',
  );
}

async function checkPrograms(): Promise<DoctorCheck[]> {
  const ffmpegReason = await checkFfmpegInstalled().then(
    () => undefined,
    (error: unknown) =>
      `${FFMPEG_REASONS[describeError(error).code] ?? describeError(error).text}; the video commands need it`,
  );
  const hasRedis = await readOutput('redis-server', '--version');
  const checks = [
    createProgramCheck('ffmpeg', ffmpegReason),
    createProgramCheck(
      'redis-server',
      hasRedis ? undefined : 'not on PATH; only the host of a video queue needs it',
    ),
  ];
  // macOS and Windows include Chinese fonts.
  if (process.platform !== 'linux') return checks;
  const hasFont = await readOutput('fc-list', ':lang=zh');
  return [
    ...checks,
    createProgramCheck(
      'chinese-font',
      hasFont ? undefined : 'none found; video render needs one for Chinese labels',
    ),
  ];
}

export async function runDoctor({ json }: { json?: boolean }): Promise<void> {
  const [runtimes, programs] = await Promise.all([
    checkRuntimes([...DEVICES, 'tensorflow']),
    checkPrograms(),
  ]);
  const checks: DoctorCheck[] = [
    ...DEVICES.map((name, i) => ({ kind: 'device' as const, name, ...runtimes[i] })),
    { kind: 'engine', name: 'onnx', ...runtimes[0] },
    { kind: 'engine', name: 'tensorflow', ...runtimes[DEVICES.length] },
    ...programs,
  ];
  const result: JsonResults['doctor'] = {
    platform: `${process.platform}-${process.arch}`,
    node: process.versions.node,
    cores: availableParallelism(),
    checks,
  };
  const commands = checks.flatMap(({ name, command }) => (command ? [[`${name}:`, command]] : []));
  await printResult(json, result, [
    `Node.js ${result.node} on ${result.platform}. Cores: ${result.cores}.`,
    alignColumns(
      checks.map(({ kind, name, works, reason }) => [
        kind,
        name,
        works ? 'works' : `no: ${reason}`,
      ]),
    ),
    commands.length > 0 ? `To enable:\n${alignColumns(commands)}` : '',
  ]);
}
