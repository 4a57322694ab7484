// Connects the sources, the model and the stores of one watch.
import type { DatabaseSync } from 'node:sqlite';
import { FewlabelError } from '@fewlabel/core';
import { messages } from '../messages.js';
import { DAY_SECONDS } from '../schedules/clock.js';
import { resolveZones, selectCameraZones } from '../zones/assign-zones.js';
import type { Zone } from '../zones/zone.js';
import { CameraAnalyzer } from './camera-analyzer.js';
import type { LiveModel } from './live-model.js';
import type { WatchEvent, WatchSettings } from './options.js';
import { RoundCloser } from './round-closer.js';
import { RoundStore } from './round-store.js';
import { SegmentStore } from './segment-store.js';
import { getCurrentTime, type FootageSource } from './source.js';

const RETENTION_INTERVAL_SECONDS = 30;

/** `state` and `directory` are absolute, and `since` is in seconds since 1970. */
export type WatcherSettings = Omit<WatchSettings, 'since' | 'onEvent'> & {
  readonly since?: number;
  onEvent(event: WatchEvent): void;
};

export class Watcher {
  readonly segments: SegmentStore;
  readonly rounds: RoundStore;
  readonly closer: RoundCloser;
  /** The first source that has a camera gives its settled time. */
  readonly sources: FootageSource[] = [];
  readonly #zones: readonly Zone[];
  readonly #analyzers = new Map<string, CameraAnalyzer>();
  #retentionTime = -Infinity;

  constructor(
    private readonly model: LiveModel,
    private readonly settings: WatcherSettings,
    database: DatabaseSync,
  ) {
    const { checklist, zones } = resolveZones(settings.checklist, settings.zones);
    const { schedule, idleSeconds, since, webhook } = settings;
    this.#zones = zones;
    this.segments = new SegmentStore(database, settings.state);
    this.rounds = new RoundStore(database);
    this.closer = new RoundCloser(
      {
        ...{ checklist, zones, schedule, idleSeconds, since },
        rtspCameras: settings.cameras.map(({ name }) => name),
        getWatermark: (camera) => this.#getWatermark(camera),
        onRound: (key, result) => {
          const round = this.rounds.addRound(key, result, webhook !== undefined);
          if (round) settings.onEvent({ type: 'round', round });
        },
      },
      this.segments,
      this.rounds,
    );
  }

  #getWatermark(camera: string): number {
    const settledTime = this.sources
      .values()
      .map((source) => source.getSettledTime(camera))
      .find((time) => time !== undefined);
    return Math.min(
      settledTime ?? -Infinity,
      this.segments.listPending(camera, 1)[0]?.start ?? Infinity,
    );
  }

  /** Returns an analyzer for each camera that is new since the last call. */
  addNewCameras(): CameraAnalyzer[] {
    const { model, settings, segments } = this;
    const cameras = [...new Set(this.sources.flatMap((source) => source.listCameras()))];
    const name = this.closer.planRoutes(cameras).find((camera) => !cameras.includes(camera));
    if (name !== undefined && settings.directory === undefined)
      throw new FewlabelError('INVALID_DATA', messages.unwatchedCamera({ name, cameras }));
    return cameras
      .filter((camera) => !this.#analyzers.has(camera))
      .map((camera) => {
        const zones = selectCameraZones(camera, this.#zones);
        const analyzer = new CameraAnalyzer(camera, model, zones, segments, settings.onEvent);
        return this.#analyzers.getOrInsert(camera, analyzer);
      });
  }

  /** Reports the rounds that are over, and deletes what is past its retention. */
  closeRounds(): void {
    this.closer.closeRounds();
    const now = getCurrentTime();
    if (Math.abs(now - this.#retentionTime) < RETENTION_INTERVAL_SECONDS) return;
    this.#retentionTime = now;
    const { retentionDays, maxGigabytes } = this.settings;
    this.segments.applyRetention(
      retentionDays * DAY_SECONDS,
      1e9 * maxGigabytes,
      this.closer.getMinClosedTime(),
    );
    this.rounds.applyRetention(retentionDays * DAY_SECONDS);
  }
}
