// Puts one camera's recordings on a common time axis.
import { FewlabelError } from '@fewlabel/core';
import {
  getSegmentLength,
  mergeSegments,
  subtractSegments,
  type Segment,
} from '@fewlabel/video-io';
import type { Action, Detection } from '../detections/detection.js';
import { messages } from '../messages.js';
import type { Correction } from '../reviews/corrections.js';

/** A recorder may lose or repeat this many seconds when it starts a new file. */
export const FILE_BOUNDARY_SECONDS = 5;
/** Files of one camera that are at most this far apart belong to one run. */
export const MAX_RUN_GAP_SECONDS = 60;
/** Two files that overlap by more than this cannot be from one camera. */
const MAX_OVERLAP_SECONDS = 60;
/** An action that is interrupted by a gap may end this long before it, and resume this long after it. */
const ACTION_MARGIN_SECONDS = 1.5;

/** Times that differ by less than this are equal, after rounding to milliseconds. */
const TIME_TOLERANCE_SECONDS = 0.002;

export interface Recording {
  readonly id: string;
  readonly detection: Detection;
  readonly camera: string;
  /** Recordings with a group in common are from one camera if a number in their names is a counter. */
  readonly cameraGroups?: readonly string[];
  /** Seconds since 1970. */
  readonly start?: number;
  /** The other possible start, if the time is in the hour that repeats when daylight saving time ends. */
  readonly alternativeStart?: number;
  /** `start` is the container's creation time, which may only say when the file was exported. */
  readonly isStartFromMetadata: boolean;
  readonly hasPlacement: boolean;
  /** The corrections that were applied to `detection`. */
  readonly corrections?: readonly Correction[];
  /** The model saw it together with the previous recording, so their boundary interrupts no action. */
  readonly isContinuation?: boolean;
}

interface MergedRecordings {
  readonly actions: readonly Action[];
  /** The segments with usable footage. */
  readonly covered: readonly Segment[];
}

function shiftSegment([start, end]: Segment, offset: number): Segment {
  return [start + offset, end + offset];
}

export function getTimeSpan({ start = 0, detection }: Recording): Segment {
  return [start, start + detection.duration];
}

function listUsableSegments(recordings: readonly Recording[]): Segment[] {
  const usable: Segment[] = [];
  for (const { start = 0, detection, isContinuation } of recordings) {
    for (const segment of subtractSegments([0, detection.duration], detection.unread)) {
      const [from, to] = shiftSegment(segment, start);
      const last = usable.at(-1);
      if (isContinuation && last && from - last[1] <= TIME_TOLERANCE_SECONDS)
        usable[usable.length - 1] = [last[0], to];
      else usable.push([from, to]);
    }
  }
  return usable;
}

/** `recordings` are sorted by start. An action that a file boundary or a gap interrupts becomes one action. */
export function mergeRecordings(recordings: readonly Recording[]): MergedRecordings {
  const usable = listUsableSegments(recordings);
  const shiftedActions = recordings.flatMap(({ start = 0, detection }) =>
    detection.timeline.map((action) => ({
      ...action,
      segment: shiftSegment(action.segment, start),
    })),
  );
  const isInterruption = (end: number, start: number): boolean =>
    start <= end + TIME_TOLERANCE_SECONDS ||
    (usable.some(([, to]) => Math.abs(to - end) <= ACTION_MARGIN_SECONDS && to <= start) &&
      usable.every(
        ([from, to]) => Math.min(to, start) - Math.max(from, end) <= ACTION_MARGIN_SECONDS,
      ));
  const actions: Action[] = [];
  for (const action of shiftedActions.sort((a, b) => a.segment[0] - b.segment[0])) {
    const index = actions.findLastIndex(({ label }) => label === action.label);
    const previous = actions[index];
    if (previous && isInterruption(previous.segment[1], action.segment[0])) {
      const end = Math.max(previous.segment[1], action.segment[1]);
      const score = Math.max(action.score, previous.score);
      actions[index] = { ...previous, ...action, segment: [previous.segment[0], end], score };
    } else actions.push(action);
  }
  const boundaryGaps = recordings
    .slice(1)
    .map((next, i): Segment => [getTimeSpan(recordings[i])[1], getTimeSpan(next)[0]])
    .filter((gap) => getSegmentLength(gap) > 0 && getSegmentLength(gap) <= FILE_BOUNDARY_SECONDS);
  return { actions, covered: mergeSegments([...usable, ...boundaryGaps]) };
}

/** Each camera's recordings, sorted by start. Recordings without a start are excluded. */
export function groupByCamera(recordings: readonly Recording[]): Map<string, Recording[]> {
  const timed = recordings.filter(({ start }) => start !== undefined);
  return Map.groupBy(
    timed.sort((a, b) => getTimeSpan(a)[0] - getTimeSpan(b)[0]),
    ({ camera }) => camera,
  );
}

export function overlapInTime(earlier: Recording, later: Recording): boolean {
  const overlap = getTimeSpan(earlier)[1] - getTimeSpan(later)[0];
  return overlap > Math.min(MAX_OVERLAP_SECONDS, earlier.detection.duration / 2);
}

export function createOverlapError(earlier: Recording, later: Recording): FewlabelError {
  const detail = messages.overlappingRecordings({ other: earlier.id, camera: later.camera });
  return new FewlabelError('INVALID_DATA', detail, { file: later.detection.file });
}
