// Prepares a camera's stored segments for the evaluation of a round.
import { existsSync } from 'node:fs';
import { mergeSegments, subtractSegments, type Segment } from '@fewlabel/video-io';
import type { Action, Detection, ZoneDetection } from '../detections/detection.js';
import { messages } from '../messages.js';
import { getTimeSpan, overlapInTime, type Recording } from '../recordings/merge-recordings.js';
import type { CameraInput } from '../rounds/camera-footage.js';
import { listMissingZones } from '../zones/assign-zones.js';
import type { Zone } from '../zones/zone.js';
import { CONTINUATION_SECONDS } from './camera-analyzer.js';

type View = Pick<Detection, 'timeline' | 'candidates' | 'inView' | 'unread'>;

/** Moves the end of each segment that reaches `duration` to `newDuration`. */
function extendView<Item extends View>(view: Item, duration: number, newDuration: number): Item {
  const extendSegment = ([start, end]: Segment): Segment => [
    start,
    end >= duration ? newDuration : end,
  ];
  const extendAction = (action: Action): Action => ({
    ...action,
    segment: extendSegment(action.segment),
  });
  return {
    ...view,
    timeline: view.timeline.map(extendAction),
    candidates: view.candidates?.map(extendAction),
    inView: view.inView?.map(extendSegment),
    unread: view.unread.map(extendSegment),
  };
}

/** Closes the gap that clock corrections and rounded names leave before a continuation. */
function extendToNext(recording: Recording, next?: Recording): Recording {
  const { detection } = recording;
  const { duration } = detection;
  const gap = next?.isContinuation ? getTimeSpan(next)[0] - getTimeSpan(recording)[1] : 0;
  if (gap <= 0 || gap > CONTINUATION_SECONDS.named) return recording;
  const newDuration = Math.ceil(1000 * (duration + gap)) / 1000;
  const zones = detection.zones?.map((zone) => extendView(zone, duration, newDuration));
  return {
    ...recording,
    detection: { ...extendView(detection, duration, newDuration), duration: newDuration, zones },
  };
}

/** Footage from before a zone was added or changed is unread in it. */
function addUnreadZones(recording: Recording, zones: readonly Zone[]): Recording {
  const { detection, camera } = recording;
  const added = listMissingZones(detection, camera, zones).map(
    ({ name, polygon }): ZoneDetection => ({
      ...{ name, polygon, timeline: [], candidates: [], inView: [] },
      unread: [[0, detection.duration]],
    }),
  );
  if (added.length === 0) return recording;
  const retained = detection.zones?.filter(({ name }) => added.every((zone) => zone.name !== name));
  return { ...recording, detection: { ...detection, zones: [...(retained ?? []), ...added] } };
}

/** Files that overlap may be from two cameras whose names were not told apart, so they prove nothing. A renamed file overlaps itself. */
function rejectOverlaps(stored: readonly Recording[]): Recording[] {
  const findOverlapping = (recordings: readonly Recording[], i: number): Recording | undefined => {
    if (i > 0 && overlapInTime(recordings[i - 1], recordings[i])) return recordings[i - 1];
    return recordings[i + 1] && overlapInTime(recordings[i], recordings[i + 1])
      ? recordings[i + 1]
      : undefined;
  };
  const recordings = stored.filter(
    ({ detection }, i) => !findOverlapping(stored, i) || existsSync(detection.file),
  );
  return recordings.map((recording, i) => {
    const { camera, detection } = recording;
    if (!findOverlapping(recordings, i)) return recording;
    const problemDetail = messages.overlappingLiveFiles({ camera });
    const unusable = {
      timeline: [],
      candidates: [],
      unread: [[0, detection.duration] as const],
      zones: [],
    };
    return {
      ...recording,
      detection: { ...detection, ...unusable, problem: problemDetail.text, problemDetail },
    };
  });
}

/** A frozen camera has the same problem in thousands of files, and only the first keeps it. */
function removeRepeatedProblems(recordings: readonly Recording[]): Recording[] {
  const seen = new Set<string>();
  const removeRepeated = <Item extends Pick<Detection, 'problem' | 'problemDetail'>>(
    view: Item,
    zone = '',
  ): Item => {
    const key = JSON.stringify([zone, view.problem]);
    const isRepeated = view.problem !== undefined && seen.has(key);
    seen.add(key);
    return isRepeated ? { ...view, problem: undefined, problemDetail: undefined } : view;
  };
  return recordings.map(({ detection, ...recording }) => {
    const zones = detection.zones?.map((zone) => removeRepeated(zone, zone.name));
    return { ...recording, detection: { ...removeRepeated(detection), zones } };
  });
}

/** The parts of `window` in which no file was recorded, apart from gaps of up to `maxGapSeconds` between files. */
export function findOutages(
  recordings: readonly Recording[],
  window: Segment,
  maxGapSeconds: number,
): Segment[] {
  return subtractSegments(window, mergeSegments(recordings.map(getTimeSpan), maxGapSeconds));
}

/** An RTSP camera loses nothing between files, so with `isRtsp` every gap is an outage. */
export function createCameraInput(
  camera: string,
  stored: readonly Recording[],
  window: Segment,
  { zones, isRtsp }: { readonly zones: readonly Zone[]; readonly isRtsp: boolean },
): CameraInput {
  const recordings = removeRepeatedProblems(
    (isRtsp ? stored : rejectOverlaps(stored)).map((recording, i, all) =>
      addUnreadZones(extendToNext(recording, all.at(i + 1)), zones),
    ),
  ).filter((recording) => {
    const [start, end] = getTimeSpan(recording);
    return start < window[1] && (end > window[0] || start >= window[0]);
  });
  const outages = isRtsp ? findOutages(stored, window, CONTINUATION_SECONDS.recorded) : [];
  return { camera, recordings, ambiguities: [], outages };
}
