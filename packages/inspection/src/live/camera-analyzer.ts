// Gives one camera's pending files to the model, in order, and stores their detections.
import type { Message } from '@fewlabel/core';
import type { Detection } from '../detections/detection.js';
import { messages } from '../messages.js';
import type { Zone } from '../zones/zone.js';
import type { DetectionStream, LiveModel } from './live-model.js';
import { createWarningEvent, type WatchEvent } from './options.js';
import type { SegmentStore, StoredSegment } from './segment-store.js';

/** A file continues the previous one if it starts this near its end. A recorder's names have whole seconds. */
export const CONTINUATION_SECONDS = { recorded: 0.5, named: 1.5 };
/** With more pending footage than this, an RTSP camera skips to its newest file, which bounds the disk and the delay. */
const MAX_PENDING_SECONDS = 600;
const MAX_SKIPPED_FILES = 10_000;

interface AnalyzedSegment {
  readonly segment: StoredSegment;
  readonly end: number;
  readonly isContinuation: boolean;
}

export class CameraAnalyzer {
  readonly #stream: DetectionStream;
  /** The files that the stream may still revise. */
  #recent: AnalyzedSegment[] = [];

  constructor(
    private readonly camera: string,
    private readonly model: LiveModel,
    zones: readonly Zone[],
    private readonly store: SegmentStore,
    private readonly onEvent: (event: WatchEvent) => void,
  ) {
    this.#stream = model.openStream(zones);
  }

  /** Returns `false` if no file is pending. */
  async analyzeNext(signal?: AbortSignal): Promise<boolean> {
    const [segment] = this.store.listPending(this.camera, 1);
    if (!segment) return false;
    if (segment.isOwned && this.#skipBacklog(segment)) return true;
    const previousEnd = this.#recent.at(-1)?.end ?? -Infinity;
    const tolerance = CONTINUATION_SECONDS[segment.isOwned ? 'recorded' : 'named'];
    const isContinuation = Math.abs(segment.start - previousEnd) <= tolerance;
    if (!isContinuation) this.#stream.reset();
    const detections = await this.#stream.addSegment(this.store.getPath(segment.file), { signal });
    const { duration, problemDetail } = detections[detections.length - 1];
    if (duration === 0 && segment.isOwned) {
      this.#saveUnread(segment, problemDetail);
      return true;
    }
    const end = duration === 0 ? -Infinity : segment.start + duration;
    this.#recent = [...this.#recent, { segment, end, isContinuation }].slice(-detections.length);
    for (const [i, recent] of this.#recent.entries())
      this.store.saveDetection(recent.segment, detections[i], recent.isContinuation);
    return true;
  }

  #skipBacklog(oldest: StoredSegment): boolean {
    const [latestStart = oldest.start] = this.store.getLatestSpan(this.camera) ?? [];
    if (latestStart - oldest.start <= MAX_PENDING_SECONDS) return false;
    // After a restart, a few old files are pending with a gap between them and the new ones.
    const skipped = this.store.listPending(this.camera, MAX_SKIPPED_FILES).slice(0, -1);
    if (skipped.reduce((sum, { start, end }) => sum + end - start, 0) <= MAX_PENDING_SECONDS)
      return false;
    const problem = messages.analysisBehind({ camera: this.camera });
    for (const segment of skipped) this.#saveUnread(segment, problem);
    this.onEvent(createWarningEvent(problem));
    return true;
  }

  #saveUnread(segment: StoredSegment, problemDetail?: Message): void {
    const duration = segment.end - segment.start;
    const detection: Detection = {
      ...{
        file: segment.file,
        duration,
        unread: [[0, duration]],
        problem: problemDetail?.text,
        problemDetail,
      },
      ...{ labels: this.model.labels, snippetSeconds: duration, inView: [] },
      ...{ timeline: [], candidates: [], proposals: [], activity: [] },
    };
    this.store.saveDetection(segment, detection, false);
    this.#recent = [];
  }
}
