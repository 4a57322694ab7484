// Resolves start times in the hour that occurs twice when daylight saving time ends.
import type { Message } from '@fewlabel/core';
import type { Segment } from '@fewlabel/video-io';
import { messages } from '../messages.js';
import {
  getTimeSpan,
  groupByCamera,
  MAX_RUN_GAP_SECONDS,
  overlapInTime,
  type Recording,
} from './merge-recordings.js';

/** A creation time within this many seconds of a candidate's start or end selects that candidate. */
const CREATION_TOLERANCE_SECONDS = 120;
/** The two instants of one wall-clock time are at most this far apart in any time zone. */
const MAX_CLOCK_CHANGE_SECONDS = 7200;

function listCandidateStarts({ start = 0, alternativeStart }: Recording): number[] {
  return alternativeStart === undefined ? [start] : [start, alternativeStart];
}

function setStart(recording: Recording, start: number, isCertain: boolean): Recording {
  const other = listCandidateStarts(recording).find((candidate) => candidate !== start);
  return { ...recording, start, alternativeStart: isCertain ? undefined : other };
}

function resolveByCreationTime(recording: Recording): Recording {
  const { createdAt = '', duration } = recording.detection;
  const creationTime = Date.parse(createdAt) / 1000;
  const findStart = (offset: number): number | undefined =>
    listCandidateStarts(recording).find(
      (start) => Math.abs(start + offset - creationTime) <= CREATION_TOLERANCE_SECONDS,
    );
  const start = findStart(0) ?? findStart(duration);
  return start === undefined ? recording : setStart(recording, start, true);
}

/** From each of `anchors`, follows the ambiguous files that adjoin, forward (1) or backward (-1) in time. */
function followAdjacentFiles(
  anchors: readonly Recording[],
  ambiguous: readonly Recording[],
  direction: 1 | -1,
): Map<Recording, number> {
  const starts = new Map<Recording, number>();
  for (const anchor of anchors) {
    let edge = getTimeSpan(anchor)[direction === 1 ? 1 : 0];
    for (;;) {
      const candidates = ambiguous
        .filter((recording) => !starts.has(recording))
        .flatMap((recording) =>
          listCandidateStarts(recording).map((start) => {
            const end = start + recording.detection.duration;
            const [near, far] = direction === 1 ? [start, end] : [end, start];
            return { recording, start, far, distance: Math.abs(near - edge) };
          }),
        )
        .filter(({ distance }) => distance <= MAX_RUN_GAP_SECONDS);
      const [nearest] = candidates.sort((a, b) => a.distance - b.distance);
      if (!nearest) break;
      starts.set(nearest.recording, nearest.start);
      edge = nearest.far;
    }
  }
  return starts;
}

/** `recordings` are one camera's, sorted by their first candidate start. */
function resolveCamera(recordings: readonly Recording[]): Map<Recording, Recording> {
  const ambiguous = recordings.filter(({ alternativeStart }) => alternativeStart !== undefined);
  const anchors = recordings.filter(
    (recording) =>
      recording.alternativeStart === undefined &&
      ambiguous.some(({ start = 0 }) =>
        getTimeSpan(recording).some(
          (time) => Math.abs(time - start) <= 2 * MAX_CLOCK_CHANGE_SECONDS,
        ),
      ),
  );
  const forward = followAdjacentFiles(anchors, ambiguous, 1);
  const backward = followAdjacentFiles(anchors, ambiguous, -1);
  const resolved = new Map<Recording, Recording>();
  for (const recording of ambiguous) {
    const starts = new Set([forward.get(recording), backward.get(recording)]);
    const [start, ...otherStarts] = [...starts].filter((time) => time !== undefined);
    const overlapsEarlierFile = [...anchors, ...resolved.values()].some(
      (other) =>
        getTimeSpan(other)[0] <= getTimeSpan(recording)[0] && overlapInTime(other, recording),
    );
    const fallback = listCandidateStarts(recording)[overlapsEarlierFile ? 1 : 0];
    const isCertain = start !== undefined && otherStarts.length === 0;
    resolved.set(recording, setStart(recording, start ?? fallback, isCertain));
  }
  return resolved;
}

/**
 * Chooses one of the two instants by the file's creation time, or else by the files that it adjoins.
 * A recording that remains ambiguous keeps its `alternativeStart`.
 */
export function resolveRepeatedHour(recordings: readonly Recording[]): Recording[] {
  const dated = recordings.map((recording) =>
    recording.alternativeStart === undefined ? recording : resolveByCreationTime(recording),
  );
  const cameras = [...groupByCamera(dated).values()];
  const resolved = new Map(cameras.flatMap((camera) => [...resolveCamera(camera)]));
  return dated.map((recording) => resolved.get(recording) ?? recording);
}

/** One message for each recording whose start is ambiguous and that may overlap `window`. */
export function describeAmbiguousStarts(
  recordings: readonly Recording[],
  [from, to]: Segment,
): Message[] {
  return recordings
    .filter(
      (recording) =>
        recording.alternativeStart !== undefined &&
        listCandidateStarts(recording).some(
          (start) => start < to && start + recording.detection.duration > from,
        ),
    )
    .map(({ id }) => messages.repeatedHour({ id }));
}
