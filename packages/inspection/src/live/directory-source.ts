// Follows a recorder's directory, and passes on each file once it has stopped growing.
import { sep } from 'node:path';
import { addLocation, FewlabelError, type Message } from '@fewlabel/core';
import { getSegmentLength } from '@fewlabel/video-io';
import { INSPECTION_LIMITS } from '../limits.js';
import { messages } from '../messages.js';
import { classifyFrigatePath, readFileNames, type NameOptions } from '../recordings/file-names.js';
import { DirectoryScanner, getChangeTime, readStats } from './directory-scanner.js';
import { createWarningEvent, type WatchEvent } from './options.js';
import type { RoundStore } from './round-store.js';
import type { SegmentStore } from './segment-store.js';
import { getCurrentTime, waitSeconds, type FootageSource } from './source.js';

const POLL_SECONDS = 1;
/** A file is read after this long without growing. The time doubles whenever one of the camera's files grows after that. */
const SETTLE_SECONDS = { initial: 2, max: 120 };
/** A file that is not its camera's newest is checked for growth for this long. */
const REGROWTH_SECONDS = 30;
const DEFAULT_DELAY_SECONDS = 60;
/** A file may start this long before `since`, or after the present by this machine's clock. */
const START_TOLERANCE_SECONDS = { past: 4 * 3600, future: 600 };
/** A restart also examines the files that changed this long before the last scan. */
const RESCAN_SECONDS = 300;
const WARNING_INTERVAL_SECONDS = 3600;
/** The names of the stored positions. Each camera's is when its newest file last changed. */
const POSITIONS = { scan: 'scan:', camera: 'camera:' };

export interface DirectorySettings extends NameOptions {
  /** An absolute path. */
  readonly directory: string;
  /** Seconds since 1970. */
  readonly since?: number;
  readonly maxDelaySeconds?: number;
  /** Until when a camera's rounds have been reported. */
  getClosedTime(camera: string): number;
  onEvent(event: WatchEvent): void;
}

interface CameraState {
  changedAt: number;
  newestStart: number;
  maxFileSeconds: number;
  settleSeconds: number;
  isOnline?: boolean;
}

interface TrackedFile {
  readonly camera: string;
  readonly start: number;
  bytes: number;
  modifiedAt: number;
  observedAt: number;
  isSettled: boolean;
}

export class DirectorySource implements FootageSource {
  readonly #startTime = getCurrentTime();
  readonly #scanner: DirectoryScanner;
  readonly #isFirstStart: boolean;
  readonly #minCutoff: number;
  readonly #cameras = new Map<string, CameraState>();
  readonly #files = new Map<string, TrackedFile>();
  readonly #warningTimes = new Map<string, number>();
  /** The time until which every file that appeared has been examined. */
  #scannedAt?: number;
  #isFrigateProven = false;

  constructor(
    private readonly settings: DirectorySettings,
    private readonly segments: SegmentStore,
    private readonly positions: RoundStore,
  ) {
    const { directory, since = this.#startTime } = settings;
    const cutoff = positions.readPositions(POSITIONS.scan).get(directory);
    this.#isFirstStart = cutoff === undefined;
    this.#scanner = new DirectoryScanner(directory, segments.directory, cutoff ?? since);
    for (const [camera, changedAt] of positions.readPositions(`${POSITIONS.camera}${directory}\n`))
      this.#getCamera(camera).changedAt = changedAt;
    this.#minCutoff = cutoff ?? since;
    positions.savePosition(POSITIONS.scan + directory, this.#minCutoff);
  }

  listCameras(): string[] {
    return [...this.#cameras.keys()];
  }

  /** Once the next file is overdue, this advances from the end of the latest one, whatever the recorder's clock says. */
  getSettledTime(camera: string): number {
    if (this.#scannedAt === undefined) return -Infinity;
    const overdueSeconds = this.#getOverdueSeconds(camera, this.#scannedAt);
    const latestEnd = this.segments.getLatestSpan(camera)?.[1];
    let time = overdueSeconds > 0 ? this.#startTime + overdueSeconds : -Infinity;
    if (latestEnd !== undefined) time = latestEnd + Math.max(0, overdueSeconds);
    for (const file of this.#files.values())
      if (file.camera === camera && !file.isSettled) time = Math.min(time, file.start);
    return time;
  }

  #getOverdueSeconds(camera: string, now: number): number {
    const state = this.#cameras.get(camera);
    const latest = this.segments.getLatestSpan(camera);
    if (state && latest)
      state.maxFileSeconds = Math.max(state.maxFileSeconds, getSegmentLength(latest));
    const { maxDelaySeconds = Math.max(DEFAULT_DELAY_SECONDS, 2 * (state?.maxFileSeconds ?? 0)) } =
      this.settings;
    // After a restart, a recorder on the same machine needs as long for its first file.
    if (now - this.#startTime < maxDelaySeconds) return 0;
    return now - (state && latest ? state.changedAt : this.#startTime) - maxDelaySeconds;
  }

  #getCamera(camera: string): CameraState {
    return this.#cameras.getOrInsertComputed(camera, () => ({
      ...{ changedAt: this.#startTime, newestStart: -Infinity, maxFileSeconds: 0 },
      settleSeconds: SETTLE_SECONDS.initial,
    }));
  }

  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await this.pollDirectory();
      await waitSeconds(POLL_SECONDS, signal);
    }
  }

  async pollDirectory(): Promise<void> {
    const now = getCurrentTime();
    const { added, old } = await this.#scanner.scanTree();
    this.#isFrigateProven ||= [...added, ...old].some(
      (file) => classifyFrigatePath(file) === 'proven',
    );
    // A camera that has stopped recording still has rounds due.
    if (this.#isFirstStart && old.length > 0) {
      this.#warn(messages.skippedOldFiles({ count: old.length }));
      for (const file of old) this.#identifyFile(file, now);
    }
    for (const file of added) await this.#trackFile(file);
    for (const [file, tracked] of this.#files) await this.#checkGrowth(file, tracked);
    this.#scannedAt = now;
    const cutoff = Math.max(this.#minCutoff, now - RESCAN_SECONDS);
    // A file that is not stored yet must be found again after a restart.
    if (this.#files.values().every((file) => file.isSettled || file.modifiedAt >= cutoff))
      this.positions.savePosition(POSITIONS.scan + this.settings.directory, cutoff);
    for (const camera of this.#cameras.keys())
      // The length of the files, which sets the delay, is not known while they are pending.
      if (
        this.#getOverdueSeconds(camera, now) > 0 &&
        this.segments.listPending(camera, 1).length === 0
      )
        this.#reportState(camera, messages.noNewFile());
  }

  #reportState(camera: string, reasonDetail?: Message): void {
    const [state, reason] = [this.#getCamera(camera), reasonDetail?.text];
    if (state.isOnline === !reason) return;
    state.isOnline = !reason;
    this.settings.onEvent({
      type: 'camera',
      camera,
      state: reason ? 'offline' : 'online',
      reason,
      reasonDetail,
    });
  }

  /** Reports each kind of warning at most once an hour. */
  #warn(warning: Message, kind = warning.code): void {
    const now = getCurrentTime();
    if (now - (this.#warningTimes.get(kind) ?? -Infinity) < WARNING_INTERVAL_SECONDS) return;
    this.#warningTimes.set(kind, now);
    this.settings.onEvent(createWarningEvent(warning));
  }

  #skipFile(file: string, cause: Message): undefined {
    this.#warn(messages.skippedFile({ cause: addLocation(cause, { file }) }), cause.code);
  }

  /** Each path is read by itself, so that a camera's name does not depend on which other files exist. */
  #identifyFile(file: string, modifiedAt: number): { camera: string; start: number } | undefined {
    const isAmbiguous = !this.#isFrigateProven && classifyFrigatePath(file) === 'possible';
    if (isAmbiguous && this.settings.namePattern === undefined)
      return this.#skipFile(file, messages.ambiguousFileTime());
    let name;
    try {
      [name] = readFileNames([file], () => true, this.settings);
    } catch (error) {
      if (!(error instanceof FewlabelError)) throw error;
      return this.#skipFile(file, { ...error.detail, location: undefined });
    }
    const { start, repeatedStart = Infinity } = name;
    if (start === undefined) return this.#skipFile(file, messages.noTimeInName());
    const [path, root] = [
      name.camera.split('/'),
      this.settings.directory.split(sep).filter(Boolean),
    ];
    const commonCount = path.findIndex((part, i) => part !== root[i] || i === path.length - 1);
    const camera = path.slice(commonCount).join('/');
    const limit = INSPECTION_LIMITS.cameras;
    if (!this.#cameras.has(camera) && this.#cameras.size >= limit)
      return this.#skipFile(file, messages.tooManyCameras({ limit }));
    this.#getCamera(camera);
    // In the hour that repeats, a file cannot have been written before it starts.
    return {
      camera,
      start: repeatedStart <= modifiedAt + DEFAULT_DELAY_SECONDS ? repeatedStart : start,
    };
  }

  async #trackFile(file: string): Promise<void> {
    const stats = this.#files.has(file) ? undefined : await readStats(file);
    const identity = stats && this.#identifyFile(file, stats.mtimeMs / 1000);
    if (!identity) return;
    const { camera, start } = identity;
    const { since = -Infinity, getClosedTime } = this.settings;
    const now = getCurrentTime();
    if (start < since - START_TOLERANCE_SECONDS.past) return;
    if (start > now + START_TOLERANCE_SECONDS.future)
      return this.#skipFile(file, messages.futureFile());
    if (
      start < getClosedTime(camera) - START_TOLERANCE_SECONDS.past &&
      !this.segments.hasFile(file)
    )
      return this.#skipFile(file, messages.lateFile());
    const state = this.#getCamera(camera);
    state.newestStart = Math.max(state.newestStart, start);
    const modifiedAt = getChangeTime(stats);
    this.#files.set(file, {
      camera,
      start,
      bytes: stats.size,
      modifiedAt,
      observedAt: now,
      isSettled: false,
    });
  }

  async #checkGrowth(file: string, tracked: TrackedFile): Promise<void> {
    const { camera, start } = tracked;
    const [state, stats, now] = [this.#getCamera(camera), await readStats(file), getCurrentTime()];
    const idleSeconds = now - tracked.observedAt;
    if (!stats) {
      if (idleSeconds > REGROWTH_SECONDS) this.#files.delete(file);
    } else if (stats.size !== tracked.bytes || getChangeTime(stats) !== tracked.modifiedAt) {
      if (tracked.isSettled && stats.size !== tracked.bytes)
        state.settleSeconds = Math.min(SETTLE_SECONDS.max, 2 * state.settleSeconds);
      Object.assign(tracked, {
        bytes: stats.size,
        modifiedAt: getChangeTime(stats),
        observedAt: now,
        isSettled: false,
      });
      state.changedAt = now;
    } else if (!tracked.isSettled) {
      // A newer file shows that the recorder has moved on.
      if (idleSeconds < (start < state.newestStart ? SETTLE_SECONDS.initial : state.settleSeconds))
        return;
      tracked.isSettled = true;
      const isKnown = this.segments.hasFile(file);
      this.segments.addSegment({
        file,
        camera,
        start,
        end: start,
        isOwned: false,
        bytes: stats.size,
      });
      if (start < state.newestStart || (isKnown && tracked.modifiedAt < this.#startTime)) return;
      state.changedAt = tracked.modifiedAt < this.#startTime ? tracked.modifiedAt : now;
      this.positions.savePosition(
        `${POSITIONS.camera}${this.settings.directory}\n${camera}`,
        state.changedAt,
      );
      this.#reportState(camera);
    } else if (start < state.newestStart && idleSeconds > REGROWTH_SECONDS)
      this.#files.delete(file);
  }
}
