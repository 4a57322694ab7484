// Decides when each route's rounds are over, and evaluates them. Times are in seconds since 1970.
import { getSegmentLength, mergeSegments, type Segment } from '@fewlabel/video-io';
import type { Requirement } from '../checklists/rules.js';
import { messages } from '../messages.js';
import { FILE_BOUNDARY_SECONDS } from '../recordings/merge-recordings.js';
import { listPresence, type CameraInput } from '../rounds/camera-footage.js';
import { evaluateRound } from '../rounds/evaluate-round.js';
import type { Round } from '../rounds/round.js';
import { planRoutes, type Route } from '../rounds/routes.js';
import { checkDueWindows, selectRoutes } from '../rounds/scheduled-rounds.js';
import { MAX_TRANSIT_SECONDS } from '../rounds/unscheduled-rounds.js';
import { DAY_SECONDS } from '../schedules/clock.js';
import { listDueWindows, type ScheduledRound } from '../schedules/schedule.js';
import type { Zone } from '../zones/zone.js';
import { createCameraInput, findOutages } from './round-inputs.js';
import type { RoundStore } from './round-store.js';
import type { SegmentStore } from './segment-store.js';
import { getCurrentTime } from './source.js';

const DEFAULT_IDLE_SECONDS = 60;
/** A longer visit is reported in parts. */
const MAX_VISIT_SECONDS = 4 * 3600;
/** After a longer stop, the rounds before this period are not reported. */
const MAX_BACKLOG_SECONDS = 31 * DAY_SECONDS;
/** A scheduled route's cursor is stored at least this often. */
const MAX_CHECK_INTERVAL_SECONDS = 3600;
const CURSOR_PREFIX = 'route:';
/** The key of the route through the cameras that the checklist names. Any other route's key is its camera. */
const NAMED_ROUTE_KEY = '';

export interface CloserSettings {
  /** After `resolveZones`. */
  readonly checklist: readonly Requirement[];
  readonly zones: readonly Zone[];
  readonly schedule?: readonly ScheduledRound[];
  readonly idleSeconds?: number;
  readonly since?: number;
  readonly rtspCameras: readonly string[];
  /** All the camera's footage before this time is detected, or lost. */
  getWatermark(camera: string): number;
  /** `key` identifies the round, also after a restart. */
  onRound(key: string, round: Round): void;
}

interface RouteState {
  readonly route: Route;
  readonly schedule: ScheduledRound[];
  /** When the route was first planned. */
  readonly plannedAt: number;
  /** No round can close before the watermark reaches this. */
  nextCheck: number;
}

export class RoundCloser {
  /** By route, the time until which its rounds are reported. */
  readonly #cursors: Map<string, number>;
  /** A route that a changed checklist adds starts no earlier than the previous run ended. */
  readonly #minCursor: number;
  #routes = new Map<string, RouteState>();
  #cameraCount = -1;

  constructor(
    private readonly settings: CloserSettings,
    private readonly segments: SegmentStore,
    private readonly rounds: RoundStore,
  ) {
    this.#cursors = rounds.readPositions(CURSOR_PREFIX);
    this.#minCursor = Math.max(...this.#cursors.values());
  }

  /** `cameras` only grows. Returns the cameras of the routes, which include those that are named but not known. */
  planRoutes(cameras: readonly string[]): string[] {
    if (cameras.length !== this.#cameraCount) {
      const { checklist, schedule } = this.settings;
      const routes = planRoutes(checklist, cameras);
      const planned = new Map<string, RouteState>();
      const addRoute = (route: Route): RouteState => {
        // The spelling of a named camera may change once its first file arrives.
        const key = route.checklist.some(({ camera }) => camera)
          ? NAMED_ROUTE_KEY
          : route.cameras[0];
        const plannedAt = this.#routes.get(key)?.plannedAt ?? getCurrentTime();
        return planned.getOrInsert(key, { route, schedule: [], plannedAt, nextCheck: -Infinity });
      };
      for (const row of schedule ?? [])
        for (const route of selectRoutes(row.camera, routes, checklist))
          addRoute(route).schedule.push(row);
      if (!schedule) routes.forEach(addRoute);
      [this.#routes, this.#cameraCount] = [planned, cameras.length];
    }
    return [...this.#routes.values()].flatMap(({ route }) => route.cameras);
  }

  getClosedTime(camera: string): number {
    const [key] =
      this.#routes.entries().find(([, { route }]) => route.cameras.includes(camera)) ?? [];
    return (key === undefined ? undefined : this.#cursors.get(key)) ?? -Infinity;
  }

  /** The earliest cursor of the planned routes, limited to `MAX_BACKLOG_SECONDS` ago. `Infinity` if they have none. */
  getMinClosedTime(): number {
    const cursors = [...this.#routes.keys()].flatMap((key) => this.#cursors.get(key) ?? []);
    return Math.max(Math.min(...cursors), getCurrentTime() - MAX_BACKLOG_SECONDS);
  }

  /** Also advances the unplanned routes that share its cameras, since a later checklist may restore them. */
  #saveCursor(key: string, { cameras }: Route, time: number): void {
    const replacedKeys = (key === NAMED_ROUTE_KEY ? cameras : [NAMED_ROUTE_KEY]).filter(
      (other) => !this.#routes.has(other) && (this.#cursors.get(other) ?? Infinity) < time,
    );
    for (const name of [key, ...replacedKeys]) {
      this.#cursors.set(name, time);
      this.rounds.savePosition(CURSOR_PREFIX + name, time);
    }
  }

  closeRounds(): void {
    for (const [key, state] of this.#routes) {
      const watermark = Math.min(...state.route.cameras.map(this.settings.getWatermark));
      if (watermark < state.nextCheck) continue;
      const cursor = this.#cursors.get(key) ?? this.#findFirstCursor(state);
      if (watermark <= cursor) continue;
      const period: Segment = [Math.max(cursor, watermark - MAX_BACKLOG_SECONDS), watermark];
      const saveCursor = (time: number): void => this.#saveCursor(key, state.route, time);
      // Without a stored cursor, a restart during the first visit would start at another route's.
      if (!this.#cursors.has(key)) saveCursor(cursor);
      state.nextCheck = this.settings.schedule
        ? this.#closeScheduled(state, period, saveCursor)
        : this.#closeVisits(state.route, period, saveCursor);
    }
  }

  #findFirstCursor({ route, plannedAt }: RouteState): number {
    const firstStart = Math.min(
      ...route.cameras.map((camera) => this.segments.getFirstStart(camera)),
    );
    return Math.max(this.#minCursor, this.settings.since ?? Math.min(firstStart, plannedAt));
  }

  #loadInput(camera: string, window: Segment): CameraInput {
    const { zones, rtspCameras } = this.settings;
    const stored = this.segments.loadRecordings(camera, [
      window[0] - FILE_BOUNDARY_SECONDS,
      window[1] + FILE_BOUNDARY_SECONDS,
    ]);
    return createCameraInput(camera, stored, window, {
      zones,
      isRtsp: rtspCameras.includes(camera),
    });
  }

  /** Closes the rounds that end in `period`, and returns when to check again. */
  #closeScheduled(
    { route, schedule }: RouteState,
    [from, to]: Segment,
    saveCursor: (time: number) => void,
  ): number {
    const dueRounds = schedule
      .flatMap((row) => listDueWindows(row, [from - DAY_SECONDS, to + DAY_SECONDS]))
      .map((windows) => ({ windows, end: windows[windows.length - 1][1] }))
      .filter(({ end }) => end > from)
      .sort((a, b) => a.end - b.end);
    for (const { windows, end } of dueRounds) {
      if (end > to) break;
      const round = checkDueWindows(windows, route, (camera, window) =>
        this.#loadInput(camera, window),
      );
      this.settings.onRound(JSON.stringify([route.cameras, windows]), round);
    }
    saveCursor(to);
    return Math.min(
      dueRounds.find(({ end }) => end > to)?.end ?? Infinity,
      to + MAX_CHECK_INTERVAL_SECONDS,
    );
  }

  /** Closes the visits in `period` after which nobody came for the idle time, and returns when to check again. */
  #closeVisits(route: Route, [from, to]: Segment, saveCursor: (time: number) => void): number {
    const { idleSeconds = route.cameras.length > 1 ? MAX_TRANSIT_SECONDS : DEFAULT_IDLE_SECONDS } =
      this.settings;
    const recordings = route.cameras.flatMap((camera) =>
      this.segments.loadRecordings(camera, [from, to], { withPerson: true }),
    );
    const presence = listPresence(recordings)
      .map(([start, end]): Segment => [Math.max(start, from), Math.min(end, to)])
      .filter((segment) => getSegmentLength(segment) > 0);
    for (const visit of mergeSegments(presence, idleSeconds)) {
      for (let start = visit[0]; start < visit[1]; start += MAX_VISIT_SECONDS) {
        const end = Math.min(visit[1], start + MAX_VISIT_SECONDS);
        if (end === visit[1] && to - end < idleSeconds) return end + idleSeconds;
        const round = this.#evaluateVisit(
          route,
          [start, end],
          idleSeconds,
          start === from || start > visit[0] || end < visit[1],
        );
        this.settings.onRound(JSON.stringify([route.cameras, start]), round);
        saveCursor(end);
      }
    }
    saveCursor(
      Math.max(
        from,
        presence.reduce((max, [, end]) => Math.max(max, end), to - idleSeconds),
      ),
    );
    return to + Math.min(idleSeconds, FILE_BOUNDARY_SECONDS) / 2;
  }

  /** A visit that is partial, or near an outage, may have had more steps, and so cannot fail for a missing one. */
  #evaluateVisit(route: Route, window: Segment, idleSeconds: number, isPartial: boolean): Round {
    const surroundings: Segment = [window[0] - idleSeconds, window[1] + idleSeconds];
    const cameras = route.cameras.map((camera): CameraInput => {
      const stored = this.segments.loadRecordings(camera, surroundings);
      const mayContinue =
        isPartial || findOutages(stored, surroundings, FILE_BOUNDARY_SECONDS).length > 0;
      const ambiguities = mayContinue
        ? [messages.visitMayContinue({ camera, seconds: idleSeconds })]
        : [];
      return { ...this.#loadInput(camera, window), ambiguities };
    });
    return evaluateRound(
      { cameras, window, isScheduled: false, isStartKnown: true },
      route.checklist,
    );
  }
}
