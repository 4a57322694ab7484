// Runs the system's ffmpeg and ffprobe.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { FewlabelError, hasErrorCode } from '@fewlabel/core';
import { messages } from '../messages.js';

/** ffmpeg's exit status after a signal that it catches. */
const INTERRUPTED_STATUS = 255;
const CRASH_SIGNALS = ['SIGSEGV', 'SIGABRT', 'SIGFPE'];
/** ffmpeg 5 logs these errors and may still exit with status 0. */
const WRITE_FAILURE =
  /^(av_interleaved_write_frame|Could not write header|Error (writing trailer|closing file|submitting a packet to the muxer))/;
const LOG_LINE = /^((?:\[[^\]]+ @ [^\]]+\] )*)\[([a-z]+)\] (.*)/;

interface LogLine {
  /** The ffmpeg component that logged the line, such as a filter or a muxer. */
  readonly source: string;
  readonly isError: boolean;
  readonly text: string;
}

interface ProgramOptions {
  readonly onLog?: (line: LogLine) => void;
  readonly signal?: AbortSignal;
  readonly cwd?: string;
  /** The input file, which the error for a crash names. */
  readonly file?: string;
}

interface RunningProgram extends Disposable {
  readonly output: Readable;
  /** Resolves to whether the exit status is 0. Rejects after a kill, a crash or a failed write. */
  readonly finished: Promise<boolean>;
  /** Kills the process, as disposal does. */
  stop(): void;
}

export async function startProgram(
  program: 'ffmpeg' | 'ffprobe',
  args: readonly string[],
  { onLog, signal, cwd, file }: ProgramOptions = {},
): Promise<RunningProgram> {
  signal?.throwIfAborted();
  const child = spawn(program, ['-hide_banner', '-loglevel', 'repeat+level+info', ...args], {
    stdio: ['ignore', 'pipe', 'pipe'],
    env: { ...process.env, AV_LOG_FORCE_NOCOLOR: '1' },
    cwd,
  });
  await once(child, 'spawn').catch((cause: unknown) => {
    if (!hasErrorCode(cause, 'ENOENT')) throw cause;
    throw new FewlabelError('MISSING_PROGRAM', messages.programNotFound({ program }), { cause });
  });
  let isOutdated = false;
  let writeFailure: string | undefined;
  createInterface({ input: child.stderr }).on('line', (line) => {
    const [, source, level, text] = LOG_LINE.exec(line) ?? [];
    if (!level) return;
    isOutdated ||= text.startsWith('Unrecognized option');
    if (WRITE_FAILURE.test(text)) writeFailure ??= text.split(': ').at(-1);
    onLog?.({ source, text, isError: level === 'error' || level === 'fatal' });
  });
  let isStopped = false;
  const stop = (): void => {
    isStopped = true;
    child.kill('SIGKILL');
  };
  signal?.addEventListener('abort', stop);
  if (signal?.aborted) stop();
  const finished = once(child, 'close').then(([status, exitSignal]) => {
    signal?.removeEventListener('abort', stop);
    signal?.throwIfAborted();
    if (isOutdated)
      throw new FewlabelError('MISSING_PROGRAM', messages.programOutdated({ program }));
    if (CRASH_SIGNALS.includes(exitSignal)) {
      const detail = messages.programCrashed({ program, signal: exitSignal });
      throw new FewlabelError('UNREADABLE_FILE', detail, { file });
    }
    // Another process killed it. The input is not the cause, so this is not UNREADABLE_FILE.
    if (!isStopped && (exitSignal || status === INTERRUPTED_STATUS))
      throw new Error(`${program} was ended by ${exitSignal ?? 'a signal'}`);
    if (writeFailure && !isStopped) {
      const code = writeFailure === 'No space left on device' ? 'ENOSPC' : 'EIO';
      throw Object.assign(new Error(`ffmpeg cannot write: ${writeFailure}`), { code });
    }
    return status === 0;
  });
  finished.catch(() => undefined); // a caller that stops early never awaits it
  return { output: child.stdout, finished, stop, [Symbol.dispose]: stop };
}

/**
 * Checks that ffmpeg and ffprobe, version 5.1 or later, are on `PATH`.
 *
 * @returns A promise that resolves if both run.
 * @throws `MISSING_PROGRAM` if either is missing or too old.
 * @example
 * await checkFfmpegInstalled();
 */
export async function checkFfmpegInstalled(): Promise<void> {
  for (const program of ['ffprobe', 'ffmpeg'] as const) {
    const args = program === 'ffmpeg' ? '-f lavfi -i nullsrc=d=0.1 -fps_mode vfr -f null -' : '-L';
    const { output, finished } = await startProgram(program, args.split(' '));
    output.resume();
    await finished;
  }
}
