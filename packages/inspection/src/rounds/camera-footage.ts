// Puts what one camera shows during a round, in the full frame or in one zone, on the round's time axis.
import type { Message } from '@fewlabel/core';
import { normalizeLabel } from '@fewlabel/table-io';
import {
  getSegmentLength,
  mergeSegments,
  roundToMillisecond,
  subtractSegments,
  type Segment,
} from '@fewlabel/video-io';
import type { Evidence } from '../checklists/evaluate-checklist.js';
import { PRESENCE_LABEL } from '../checklists/rules.js';
import type { Action, Detection } from '../detections/detection.js';
import {
  FILE_BOUNDARY_SECONDS,
  mergeRecordings,
  type Recording,
} from '../recordings/merge-recordings.js';

/** The tracker may lose a person who is in view for this long. */
const MAX_PRESENCE_GAP_SECONDS = 1;

/** One camera's recordings in a round. */
export interface CameraInput {
  readonly camera: string;
  /** The camera's recordings in the round's window, sorted by start. */
  readonly recordings: readonly Recording[];
  /** Reasons why these may not be all its recordings. With any, a missing action does not fail the round. */
  readonly ambiguities: readonly Message[];
  /** Times without footage, in seconds since 1970, which are unread however short they are. */
  readonly outages?: readonly Segment[];
}

export interface CameraFootage {
  /** The recordings, with the timeline and coverage of the zone if there is one. */
  readonly recordings: readonly Recording[];
  readonly actions: readonly Evidence[];
  /** Absent unless every readable recording has calibrated scores. */
  readonly candidates?: readonly Evidence[];
  readonly unread: readonly Segment[];
}

/** Clips `segment` to `window`, and counts from its start. The length is not positive if they are disjoint. */
export function toRoundTime([from, to]: Segment, [start, end]: Segment): Segment {
  return [
    roundToMillisecond(Math.max(from, start) - start),
    roundToMillisecond(Math.min(to, end) - start),
  ];
}

/** When a person is in the full frame or in any zone, on the time axis of the recordings' starts. */
export function listPresence(recordings: readonly Recording[]): Segment[] {
  const segments = recordings.flatMap(({ start = 0, detection }) =>
    [detection, ...(detection.zones ?? [])]
      .flatMap(({ inView }) => inView ?? [])
      .map(([from, to]): Segment => [start + from, start + to]),
  );
  return mergeSegments(segments, MAX_PRESENCE_GAP_SECONDS);
}

/** Substitutes the zone's results, and adds each presence as an action unless the model has such a label. */
function selectView(detection: Detection, zone: string | undefined): Detection {
  const zoneDetection = detection.zones?.find(({ name }) => name === zone);
  const {
    timeline,
    candidates,
    inView = [],
    unread,
    problem,
    problemDetail,
  } = zoneDetection ?? detection;
  const presence = detection.labels.some((label) => normalizeLabel(label) === PRESENCE_LABEL)
    ? []
    : mergeSegments(inView, MAX_PRESENCE_GAP_SECONDS).map((segment): Action => ({
        label: PRESENCE_LABEL,
        score: 1,
        segment,
      }));
  return {
    ...{ ...detection, candidates, unread, problem, problemDetail },
    // Of a presence and an action with the same start, the presence is first in order.
    timeline: [...presence, ...timeline],
  };
}

/** Finds the middle of the longest usable segment of an action. `segment` is on the time axis of the recordings' starts. */
function findSource(
  recordings: readonly Recording[],
  label: string,
  segment: Segment,
  zone: string | undefined,
): Evidence['source'] {
  let source: Evidence['source'];
  let maxSeconds = 0;
  for (const { start = 0, detection } of recordings) {
    const [from, to] = [segment[0] - start, segment[1] - start];
    if (to <= 0 || from >= detection.duration) continue;
    for (const action of detection.timeline) {
      const overlap: Segment = [Math.max(from, action.segment[0]), Math.min(to, action.segment[1])];
      if (action.label !== label || getSegmentLength(overlap) <= maxSeconds) continue;
      for (const usable of subtractSegments(overlap, action.corrected ? [] : detection.unread)) {
        if (getSegmentLength(usable) <= maxSeconds) continue;
        maxSeconds = getSegmentLength(usable);
        const polygon = detection.zones?.find(({ name }) => name === zone)?.polygon;
        const time = roundToMillisecond((usable[0] + usable[1]) / 2);
        source = { file: detection.file, time, ...(polygon && { polygon }) };
      }
    }
  }
  return source;
}

/**
 * `labels` are normalized, and select the actions. With `allowsLateStart`, a few seconds without
 * footage at either end of `window` are not unread.
 */
export function readCameraFootage(
  input: CameraInput,
  { zone, labels }: { readonly zone?: string; readonly labels: ReadonlySet<string> },
  window: Segment,
  allowsLateStart: boolean,
): CameraFootage {
  const [start, end] = window;
  const recordings = input.recordings.map((recording) => ({
    ...recording,
    detection: selectView(recording.detection, zone),
  }));
  const mergeTimelines = (
    kind: 'timeline' | 'candidates',
  ): { evidence: Evidence[]; covered: readonly Segment[] } => {
    const selected = recordings.map(({ detection, ...recording }) => {
      const timeline = (detection[kind] ?? []).filter(({ label }) =>
        labels.has(normalizeLabel(label)),
      );
      return { ...recording, detection: { ...detection, timeline } };
    });
    const { actions, covered } = mergeRecordings(selected);
    const evidence = actions
      .filter(({ segment }) => getSegmentLength(toRoundTime(segment, window)) > 0)
      .map((action): Evidence => {
        const [from, to] = action.segment;
        const clipped: Segment = [Math.max(from, start), Math.min(to, end)];
        return {
          ...action,
          segment: toRoundTime(action.segment, window),
          ...(zone !== undefined && { zone }),
          source: findSource(selected, action.label, clipped, zone),
        };
      })
      // A person in a frozen image stays in view, so a presence needs usable footage in `window`.
      .filter(({ label, source }) => label !== PRESENCE_LABEL || source !== undefined);
    return { evidence, covered };
  };
  const { evidence: actions, covered } = mergeTimelines('timeline');
  // A recorder that starts a file at the scheduled time may be a few seconds late.
  const isFileBoundary = (gap: Segment): boolean =>
    allowsLateStart &&
    covered.length > 0 &&
    (gap[0] === start || gap[1] === end) &&
    getSegmentLength(gap) <= Math.min(FILE_BOUNDARY_SECONDS, (end - start) / 100);
  const gaps = subtractSegments(window, covered).filter((gap) => !isFileBoundary(gap));
  const isCalibrated = recordings.every(
    ({ detection }) => detection.candidates || detection.duration === 0,
  );
  return {
    recordings,
    actions,
    candidates: isCalibrated ? mergeTimelines('candidates').evidence : undefined,
    unread: mergeSegments([...gaps, ...(input.outages ?? [])])
      .map((gap) => toRoundTime(gap, window))
      .filter((gap) => getSegmentLength(gap) > 0),
  };
}
