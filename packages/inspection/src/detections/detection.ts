// The actions that were detected in one recording, and the ids of recordings.
import { statSync } from 'node:fs';
import { parse, resolve, sep } from 'node:path';
import { FewlabelError } from '@fewlabel/core';
import type { Coverage, Segment } from '@fewlabel/video-io';
import { messages } from '../messages.js';

/** One occurrence of an action. */
export interface Action {
  /** The action's label. */
  readonly label: string;
  /** The confidence, from 0 to 1. */
  readonly score: number;
  /** The start and end, in seconds from the start of the recording. */
  readonly segment: Segment;
  /** Present if a correction confirmed or added it. Its `score` is then 1. */
  readonly corrected?: true;
}

/** What was detected among the people who stand in one zone, from a crop of the frame. */
export interface ZoneDetection extends Omit<Coverage, 'duration'> {
  /** The zone's name. */
  readonly name: string;
  /** The polygon that it was detected with. */
  readonly polygon: readonly (readonly [x: number, y: number])[];
  /** The detected actions, as in `Detection.timeline`. */
  readonly timeline: readonly Action[];
  /** The actions below the threshold, as in `Detection.candidates`. */
  readonly candidates?: readonly Action[];
  /** When a person was in the zone, in order. */
  readonly inView: readonly Segment[];
}

/** What was detected in one recording. An unreadable recording has a `duration` of 0 and a `problem`. */
export interface Detection extends Coverage {
  /** The recording's path. */
  readonly file: string;
  /** The container's creation time, in ISO 8601. */
  readonly createdAt?: string;
  /** Whether the model was trained on this recording. Absent if the model has no such record. */
  readonly inTrainingSet?: boolean;
  /** The model's labels. */
  readonly labels: readonly string[];
  /** The detected actions, sorted by start. Actions with the same label never overlap. */
  readonly timeline: readonly Action[];
  /** Actions below their label's threshold, sorted by start. Present if the scores are calibrated. */
  readonly candidates?: readonly Action[];
  /** Overlapping candidates in descending order of score, for computing mAP. */
  readonly proposals: readonly Action[];
  /** For each snippet, the highest score of any action. */
  readonly activity: readonly number[];
  /** The duration of a snippet, in seconds. */
  readonly snippetSeconds: number;
  /** The result in each zone, from `model.detectZones`. */
  readonly zones?: readonly ZoneDetection[];
  /** When a person was in view, in order. Absent unless the features are poses. */
  readonly inView?: readonly Segment[];
}

/**
 * Gives each file an id: its name without the extension, after as many directories as make it unique.
 *
 * @param files - The paths of the recordings.
 * @returns One id for each file.
 * @throws `INVALID_OPTION` if a path occurs twice.
 * @example
 * videoIds(['cam1/0800.mp4', 'cam2/0800.mp4', 'yard.mp4']); // ['cam1/0800', 'cam2/0800', 'yard']
 */
export function videoIds(files: readonly string[]): string[] {
  const candidatesByFile = files.map((file) => {
    const { dir, name, base } = parse(resolve(file));
    const directories = dir.split(sep);
    const qualifiedNames = directories.map((_, i) =>
      [...directories.slice(-1 - i), name].join('/'),
    );
    return [name, ...qualifiedNames, base, resolve(file)];
  });
  const counts = new Map<string, number>();
  for (const id of candidatesByFile.flatMap((candidates) => [...new Set(candidates)]))
    counts.set(id, (counts.get(id) ?? 0) + 1);
  return candidatesByFile.map((candidates, index) => {
    const id = candidates.find((candidate) => counts.get(candidate) === 1);
    if (id !== undefined) return id;
    const file = files[index];
    const indices = [...files.keys()].filter((i) => resolve(files[i]) === resolve(file));
    throw new FewlabelError('INVALID_OPTION', messages.duplicateVideo({ indices }), { file });
  });
}

/**
 * Finds a video's detection by its name or, if several have that name, by its path.
 *
 * @param video - The video file, which may have been moved or copied since detection.
 * @param detections - The detections to search.
 * @returns The video's detection.
 * @throws `INVALID_DATA` if there is none, or if the detected file exists and has another size.
 * @example
 * const detection = findDetection('monday.mp4', await readDetections('rounds.json'));
 */
export function findDetection(video: string, detections: readonly Detection[]): Detection {
  const sameName = detections.filter(({ file }) => parse(file).name === parse(video).name);
  const matches =
    sameName.length > 1
      ? sameName.filter(({ file }) => resolve(file) === resolve(video))
      : sameName;
  const getSize = (file: string): number | undefined =>
    statSync(file, { throwIfNoEntry: false })?.size;
  if (matches.length === 1 && [undefined, getSize(video)].includes(getSize(matches[0].file)))
    return matches[0];
  throw new FewlabelError('INVALID_DATA', messages.noDetectionForVideo(), { file: video });
}
