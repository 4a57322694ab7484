// Records one RTSP camera as short MP4 files, without decoding it, and reconnects whenever it fails.
import { spawn } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Message } from '@fewlabel/core';
import { messages } from '../messages.js';
import type { Camera } from './cameras.js';
import { createDiskFullError } from './database.js';
import type { WatchEvent } from './options.js';
import { RtspRelay } from './rtsp-relay.js';
import type { SegmentStore } from './segment-store.js';
import { getCurrentTime, waitSeconds, type FootageSource } from './source.js';

/** The directory in the state for the files that ffmpeg is writing. */
export const INCOMING_DIRECTORY = 'incoming';
/** A file ends at the first key frame after each multiple of this. */
const SEGMENT_SECONDS = 4;
/** The longest time without data, without a complete file, and for ffmpeg to exit after its input ends. */
const TIMEOUT_SECONDS = { data: 10, segment: 60, exit: 5 };
/** Cameras lock an account after a few wrong passwords, so those are retried slowly. */
const RETRY_SECONDS = { min: 1, max: 10, wrongCredentials: 60 };
/** A server may start with frames that are this old. */
const MAX_BUFFERED_SECONDS = 2;
/** Each file moves this far toward the system's clock, unless it is off by more than `step`. */
const CLOCK_SECONDS = { slew: 0.05, step: 30 };
/** The address is on standard input, since other users can read a command line. */
const FFMPEG_ARGUMENTS = [
  '-v error -nostdin -protocol_whitelist pipe,tcp -f concat -safe 0 -auto_convert 0 -i pipe:0',
  '-map 0:v:0 -c copy -map_metadata -1 -avoid_negative_ts make_zero -f segment -reset_timestamps 1',
  `-segment_time ${SEGMENT_SECONDS} -segment_list pipe:1 -segment_list_type csv`,
].flatMap((line) => line.split(' '));

function formatConcatScript(url: string): string {
  return [
    `file '${url.replaceAll("'", String.raw`'\''`)}'`,
    'option rtsp_transport tcp',
    'option allowed_media_types video',
    '',
  ].join('\n');
}

/** Such as `footage/yard-1a2b3c4d/yard_20270104T080000.000Z.mp4`. The hash separates names that differ in other characters. */
function formatFootagePath(camera: string, start: number): string {
  const name = camera
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .slice(0, 40)
    .toWellFormed();
  const hash = createHash('sha256').update(camera).digest('hex').slice(0, 8);
  const time = new Date(1000 * start).toISOString().replace(/[-:]/g, '');
  return join('footage', `${name}-${hash}`, `${name}_${time}.mp4`);
}

export class RtspSource implements FootageSource {
  readonly #name: string;
  readonly #url: URL;
  #relay?: RtspRelay;
  /** The end of this connection's latest file, in the stream's time and since 1970. */
  #latest?: { readonly streamEnd: number; readonly end: number };
  #reportedState?: string;

  constructor(
    { name, url }: Camera,
    password: string | undefined,
    private readonly store: SegmentStore,
    private readonly onEvent: (event: WatchEvent) => void,
  ) {
    [this.#name, this.#url] = [name, new URL(url)];
    if (password && this.#url.username && !this.#url.password)
      this.#url.password = encodeURIComponent(password);
  }

  listCameras(): string[] {
    return [this.#name];
  }

  getSettledTime(camera: string): number | undefined {
    if (camera !== this.#name) return undefined;
    return (
      this.#latest?.end ?? (this.#relay?.firstMediaTime ?? getCurrentTime()) - MAX_BUFFERED_SECONDS
    );
  }

  async run(signal: AbortSignal): Promise<void> {
    for (let retrySeconds = RETRY_SECONDS.min; !signal.aborted;) {
      const reason = await this.#recordConnection(signal);
      if (this.#latest) retrySeconds = RETRY_SECONDS.min;
      [this.#relay, this.#latest] = [undefined, undefined];
      if (signal.aborted) return;
      this.#reportState(reason);
      const isRejected = reason.code === messages.wrongCredentials().code;
      await waitSeconds(isRejected ? RETRY_SECONDS.wrongCredentials : retrySeconds, signal);
      retrySeconds = Math.min(RETRY_SECONDS.max, 2 * retrySeconds);
    }
  }

  /** Without `reasonDetail` the camera is online. Only a change is reported. */
  #reportState(reasonDetail?: Message): void {
    const [camera, reason] = [this.#name, reasonDetail?.text];
    if (this.#reportedState === (reason ?? 'online')) return;
    this.#reportedState = reason ?? 'online';
    this.onEvent({
      type: 'camera',
      camera,
      state: reason ? 'offline' : 'online',
      reason,
      reasonDetail,
    });
  }

  /** Returns why the connection ended. ffmpeg's log quotes the address, and is never passed on. */
  async #recordConnection(signal: AbortSignal): Promise<Message> {
    using cleanup = new DisposableStack();
    const relay = (this.#relay = cleanup.use(await RtspRelay.open(this.#url)));
    const cwd = this.store.getPath(join(INCOMING_DIRECTORY, randomUUID()));
    mkdirSync(cwd, { recursive: true });
    cleanup.defer(() => rmSync(cwd, { recursive: true, force: true, maxRetries: 3 }));
    const ffmpeg = spawn('ffmpeg', [...FFMPEG_ARGUMENTS, '%d.mp4'], { cwd });
    cleanup.defer(() => void ffmpeg.kill('SIGKILL'));
    await once(ffmpeg, 'spawn');
    const closed = once(ffmpeg, 'close');
    ffmpeg.stdin.on('error', () => undefined).end(formatConcatScript(relay.localUrl));
    let isDiskFull = false;
    ffmpeg.stderr.on(
      'data',
      (log) => (isDiskFull ||= `${log}`.includes('No space left on device')),
    );

    let lastSegmentTime = getCurrentTime();
    let stopTime: number | undefined;
    const checkTimeouts = (): void => {
      const now = getCurrentTime();
      const seconds =
        (now - relay.lastDataTime > TIMEOUT_SECONDS.data && TIMEOUT_SECONDS.data) ||
        (now - lastSegmentTime > TIMEOUT_SECONDS.segment && TIMEOUT_SECONDS.segment);
      if (seconds) relay.failure ??= messages.connectionTimeout({ seconds });
      if (seconds || signal.aborted) stopTime ??= now;
      if (stopTime === undefined) return;
      relay[Symbol.dispose]();
      if (now - stopTime > TIMEOUT_SECONDS.exit) ffmpeg.kill('SIGKILL');
    };
    cleanup.use(setInterval(checkTimeouts, 250));
    for await (const line of createInterface({ input: ffmpeg.stdout })) {
      const [name, streamStart, streamEnd] = line.split(',');
      lastSegmentTime = getCurrentTime();
      this.#addFile(join(cwd, basename(name)), Number(streamStart), Number(streamEnd), relay);
    }
    await closed;
    if (isDiskFull) throw createDiskFullError(this.store.directory);
    return relay.failure ?? (this.#latest ? messages.streamEnded() : messages.noVideoStream());
  }

  #addFile(incomingFile: string, streamStart: number, streamEnd: number, relay: RtspRelay): void {
    const duration = streamEnd - streamStart;
    const bytes = statSync(incomingFile, { throwIfNoEntry: false })?.size;
    if (!(duration > 0) || !bytes) return;
    // The stream's timestamps are smooth but drift. The arrival time jitters but does not.
    let start = relay.lastDataTime - duration;
    if (this.#latest) {
      const expected = this.#latest.end + streamStart - this.#latest.streamEnd;
      const error = start - expected;
      if (Math.abs(error) <= CLOCK_SECONDS.step)
        start = expected + Math.sign(error) * Math.min(Math.abs(error), CLOCK_SECONDS.slew);
    }
    const [camera, end] = [this.#name, start + duration];
    const file = formatFootagePath(camera, start);
    const path = this.store.getPath(file);
    mkdirSync(dirname(path), { recursive: true });
    // In this order, a crash leaves a row without a file, and never a file that is not deleted.
    this.store.addSegment({ file, camera, start, end, isOwned: true, bytes });
    renameSync(incomingFile, path);
    this.#latest = { streamEnd, end };
    this.#reportState();
  }
}
