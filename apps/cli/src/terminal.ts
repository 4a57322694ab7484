// Writes results to standard output, and progress, warnings and errors to standard error.
import { once } from 'node:events';
import type { FewlabelError, Progress, RunControls } from '@fewlabel/core';
import { formatMessage, type Message } from '@fewlabel/core/messages';
import { getFlagName, tablePrefixes } from './flag-names.js';

const BAR_WIDTH = 24;
const REDRAW_MS = 80;
/** A stage's remaining time is estimated only after it has run this long. */
const MIN_ESTIMATE_MS = 2000;

export const INTERRUPTED_STATUS = 130;
export const interruption = new AbortController();
let lastDrawTime = 0;
let hasReportedResume = false;
let stageStart: { stage: string; done: number; time: number } | undefined;

/** Replaces control and bidirectional override characters, which could alter the terminal's display. */
export function sanitizeText(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' ');
}

/** Such as "40 sec", "12 min" or "3 hr, 5 min". Above 90 seconds, it rounds to minutes. */
export function formatDuration(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  return new Intl.DurationFormat('en').format(
    seconds < 90
      ? { seconds: Math.max(1, Math.ceil(seconds)) }
      : { hours: Math.floor(minutes / 60), minutes: minutes % 60 },
  );
}

/** Renders a message in English, with flags in place of library option names. */
export function formatWithFlags(message: Message, tablePrefix?: string): string {
  return formatMessage(message, { formatOption: (option) => getFlagName(option, tablePrefix) });
}

export function clearProgress(): void {
  if (lastDrawTime > 0) process.stderr.write('\r\x1b[K');
  lastDrawTime = 0;
}

/** Extrapolates the stage's remaining time from its mean rate so far. */
function formatRemainingTime({ stage, done, total }: Progress): string {
  const now = Date.now();
  if (stage !== stageStart?.stage || done < stageStart.done)
    stageStart = { stage, done, time: now };
  const [elapsedMs, finishedCount] = [now - stageStart.time, done - stageStart.done];
  if (!total || finishedCount === 0 || elapsedMs < MIN_ESTIMATE_MS) return '';
  return ` ${formatDuration((elapsedMs * (total - done)) / finishedCount / 1000)} left`;
}

function drawProgress(progress: Progress): void {
  const { stage, done, total } = progress;
  const remainingTime = formatRemainingTime(progress);
  if (Date.now() - lastDrawTime < REDRAW_MS) return;
  lastDrawTime = Date.now();
  const barLength = total ? Math.round(BAR_WIDTH * Math.min(1, done / total)) : 0;
  const amount = total ? '█'.repeat(barLength).padEnd(BAR_WIDTH, '░') : done.toLocaleString('en');
  process.stderr.write(`\r\x1b[K${sanitizeText(stage)} ${amount}${remainingTime}`);
}

function showProgress(progress: Progress): void {
  if (progress.resumed && !hasReportedResume) {
    hasReportedResume = true;
    clearProgress();
    process.stderr.write('Resuming an interrupted run from its checkpoints.\n');
  }
  if (process.stderr.isTTY) drawProgress(progress);
}

function handleInterrupt(): void {
  if (interruption.signal.aborted) process.exit(INTERRUPTED_STATUS);
  interruption.abort();
}

/** The first Ctrl-C aborts the signal, so that temporary files are removed. A second exits the process. */
export function createRunControls(): RunControls {
  // The listener is never removed: without one, proper-lockfile's handler would exit immediately.
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    if (!process.listeners(name).includes(handleInterrupt)) process.on(name, handleInterrupt);
  // That handler would also exit on SIGXFSZ, where the write should fail with EFBIG instead.
  if (process.listenerCount('SIGXFSZ') === 0) process.on('SIGXFSZ', () => undefined);
  return { signal: interruption.signal, onProgress: showProgress };
}

export async function writeOutput(text: string): Promise<void> {
  clearProgress();
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

/** Prints `result` as JSON, or the paragraphs that describe it. */
export function printResult(
  json: boolean | undefined,
  result: object,
  paragraphs: readonly string[],
): Promise<void> {
  const text = json
    ? JSON.stringify(result, null, 2)
    : sanitizeText(paragraphs.filter(Boolean).join('\n\n'));
  return writeOutput(`${text}\n`);
}

export function printWarning(message: Message): void {
  process.stderr.write(`warning: ${sanitizeText(formatWithFlags(message))}\n`);
}

/** Prints a `FewlabelError` with flag names, a system error's message, or any other error's stack. */
export function printError(error: unknown): void {
  const { detail, code, message, stack } = Object(error) as Partial<FewlabelError>;
  const text = detail
    ? formatWithFlags(detail, tablePrefixes.get(error as object))
    : ((code === undefined ? stack : message) ?? String(error));
  process.stderr.write(`error: ${sanitizeText(text)}\n`);
}
