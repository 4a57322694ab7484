// Groups each camera's consecutive files into runs, and finds where a run may be incomplete.
import { dirname } from 'node:path';
import type { Message } from '@fewlabel/core';
import type { Segment } from '@fewlabel/video-io';
import { messages } from '../messages.js';
import {
  createOverlapError,
  FILE_BOUNDARY_SECONDS,
  getTimeSpan,
  groupByCamera,
  MAX_RUN_GAP_SECONDS,
  overlapInTime,
  type Recording,
} from '../recordings/merge-recordings.js';
import { describeAmbiguousStarts } from '../recordings/repeated-hour.js';

/** On a camera that records continuously, a gap of up to this many files is taken for lost files. */
const MAX_MISSING_FILES = 3;

export interface Run {
  readonly recordings: Recording[];
  /** Reasons why the round may continue outside these files. With any, it cannot fail. */
  readonly ambiguities: Message[];
}

export function getRunSpan({ recordings }: Run): Segment {
  const end = recordings.reduce((max, file) => Math.max(max, getTimeSpan(file)[1]), -Infinity);
  return [getTimeSpan(recordings[0])[0], end];
}

function getGapSeconds(earlier: Recording, later: Recording): number {
  return getTimeSpan(later)[0] - getTimeSpan(earlier)[1];
}

function isConsecutive(earlier: Recording, later: Recording): boolean {
  const isFromMetadata = earlier.isStartFromMetadata || later.isStartFromMetadata;
  const maxGap = isFromMetadata ? FILE_BOUNDARY_SECONDS : MAX_RUN_GAP_SECONDS;
  if (!overlapInTime(earlier, later)) return getGapSeconds(earlier, later) <= maxGap;
  if (isFromMetadata) return false;
  throw createOverlapError(earlier, later);
}

/** `recordings` are one camera's, sorted by start. */
function splitIntoRuns(recordings: readonly Recording[]): Run[] {
  const runs: Run[] = [];
  recordings.forEach((recording, i) => {
    if (i > 0 && isConsecutive(recordings[i - 1], recording))
      runs[runs.length - 1].recordings.push(recording);
    else runs.push({ recordings: [recording], ambiguities: [] });
  });
  const fileSeconds = recordings.reduce(
    (max, { detection }) => Math.max(max, detection.duration),
    0,
  );
  const isContinuous = runs.length < recordings.length;
  const maxLostSeconds = (isContinuous ? MAX_MISSING_FILES : 1) * fileSeconds + MAX_RUN_GAP_SECONDS;
  runs.slice(1).forEach((run, i) => {
    const [earlier, later] = [runs[i].recordings.at(-1) as Recording, run.recordings[0]];
    const gap = getGapSeconds(earlier, later);
    const mayBeLost =
      isContinuous || earlier.detection.duration === 0
        ? gap > 0 && gap <= maxLostSeconds
        : Math.abs(gap - fileSeconds) <= FILE_BOUNDARY_SECONDS;
    if (!mayBeLost) return;
    for (const { ambiguities } of [runs[i], run])
      ambiguities.push(messages.missingFiles({ earlier: earlier.id, later: later.id }));
  });
  return runs;
}

/** Flags the runs that a file in the repeated hour could join or leave at its other possible start. */
function flagRepeatedHour(runs: readonly Run[]): void {
  const ambiguous = runs
    .flatMap(({ recordings }) => recordings)
    .filter(({ alternativeStart }) => alternativeStart !== undefined);
  for (const recording of ambiguous) {
    const affected = runs.flatMap((run) => {
      const [start, end] = getRunSpan(run);
      const window: Segment = [start - MAX_RUN_GAP_SECONDS, end + MAX_RUN_GAP_SECONDS];
      return describeAmbiguousStarts([recording], window).map((detail) => ({ run, detail }));
    });
    if (affected.length > 1) for (const { run, detail } of affected) run.ambiguities.push(detail);
  }
}

/**
 * Flags the runs that would be different if a number after the time were a counter. Files that
 * overlap in time prove that it is a channel.
 */
function flagPossibleCounters(runByRecording: ReadonlyMap<Recording, Run>): void {
  const regrouped = [...runByRecording].flatMap(([recording, run]) =>
    (recording.cameraGroups ?? []).map((camera) => [{ ...recording, camera }, run] as const),
  );
  const actualRuns = new Map<Recording, Run>(regrouped);
  for (const group of groupByCamera([...actualRuns.keys()]).values()) {
    const runCount = new Set(group.map((recording) => actualRuns.get(recording))).size;
    if (runCount === 1 || group.slice(1).some((later, i) => overlapInTime(group[i], later)))
      continue;
    for (const { recordings, ambiguities } of splitIntoRuns(group)) {
      recordings.forEach((recording, i) => {
        const run = actualRuns.get(recording);
        const neighbors = [recordings[i - 1], recordings[i + 1]].filter(
          (neighbor) => neighbor && actualRuns.get(neighbor) !== run,
        );
        run?.ambiguities.push(
          ...ambiguities,
          ...neighbors.map(({ id }) => messages.possibleSameCamera({ id })),
        );
      });
    }
  }
}

/** Flags files that are adjacent in name order and may be one round, although their names do not show it. */
function flagAdjacentNames(
  runByRecording: ReadonlyMap<Recording, Run>,
  isOnlyFileOfCamera: (recording: Recording) => boolean,
): void {
  const compareNames = new Intl.Collator('en', { numeric: true }).compare;
  const files = [...runByRecording].sort(([a], [b]) =>
    compareNames(a.detection.file, b.detection.file),
  );
  files.forEach(([recording, { ambiguities }], i) => {
    if (recording.start === undefined) return;
    for (const other of [files[i - 1]?.[0], files[i + 1]?.[0]]) {
      if (!other || dirname(recording.detection.file) !== dirname(other.detection.file)) continue;
      const gaps = [getGapSeconds(recording, other), getGapSeconds(other, recording)];
      const isAdjacent = gaps.some((gap) => Math.abs(gap) <= FILE_BOUNDARY_SECONDS);
      if (other.start === undefined) {
        if (other.detection.duration === 0 && other.camera === recording.camera)
          ambiguities.push(messages.unreadableNeighbor({ id: other.id }));
      } else if (isAdjacent && isOnlyFileOfCamera(recording) && isOnlyFileOfCamera(other))
        ambiguities.push(messages.possibleSameCamera({ id: other.id }));
    }
  });
}

/** A recording without a start is a run by itself. */
export function findRuns(recordings: readonly Recording[]): Run[] {
  const cameras = groupByCamera(recordings);
  const cameraRuns = [...cameras.values()].map(splitIntoRuns);
  cameraRuns.forEach(flagRepeatedHour);
  const runs = [
    ...recordings
      .filter(({ start }) => start === undefined)
      .map((recording): Run => ({ recordings: [recording], ambiguities: [] })),
    ...cameraRuns.flat(),
  ];
  const runByRecording = new Map(
    runs.flatMap((run) => run.recordings.map((recording) => [recording, run] as const)),
  );
  flagPossibleCounters(runByRecording);
  flagAdjacentNames(
    runByRecording,
    ({ camera, hasPlacement }) => !hasPlacement && cameras.get(camera)?.length === 1,
  );
  return runs;
}
