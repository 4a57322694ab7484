// Assigns a camera and a start time to each detection.
import { posix, resolve, sep } from 'node:path';
import { FewlabelError, parseOptions } from '@fewlabel/core';
import { dateOrderOf, normalizeLabel, normalizeName } from '@fewlabel/table-io';
import * as z from 'zod';
import { videoIds, type Detection } from '../detections/detection.js';
import { messages } from '../messages.js';
import { parseClockTime } from '../schedules/clock.js';
import { COLUMN_NAMES, readRecords, type LayoutOptions } from '../tables/read-records.js';
import { readFileNames, type FileNameInfo } from './file-names.js';
import type { Recording } from './merge-recordings.js';
import { resolveRepeatedHour } from './repeated-hour.js';

/** Validates a `Placement`. */
export const placementSchema = z.strictObject({
  /** The file's path, the end of its path, or its id. */
  video: z.string(),
  /** The camera's name. */
  camera: z.string(),
  /** The start time, in seconds since 1970. */
  start: z.number(),
  /** The other possible start, if the time is in the hour that repeats when daylight saving time ends. */
  repeatedStart: z.number().optional(),
});

/** The camera and start time of one recording. It takes precedence over the file's name. */
export type Placement = Readonly<z.output<typeof placementSchema>>;

/**
 * Reads a table with the columns `video` and `start` and, for several cameras, `camera`.
 *
 * @param file - A CSV, TSV, XLSX or JSONL file.
 * @param layout - The sheet, delimiter, header row and encoding, where they are not detected.
 * @returns One placement for each row.
 * @throws `UNKNOWN_COLUMN`, `INVALID_DATA` for an invalid start, and `UNREADABLE_FILE`.
 * @example
 * checkRounds(detections, { checklist, placements: await readPlacements('recordings.csv') });
 */
export async function readPlacements(file: string, layout?: LayoutOptions): Promise<Placement[]> {
  const { video, start, camera } = COLUMN_NAMES;
  const records = await readRecords(
    file,
    { names: { video, start, camera }, required: ['video', 'start'] },
    layout,
  );
  const order = dateOrderOf(records.map(({ cells }) => cells.start));
  return records.map(({ cells, createError }) => {
    const clockTime = parseClockTime(cells.start, order);
    if (!clockTime) throw createError('start', messages.invalidDateTime({ value: cells.start }));
    return {
      video: cells.video.replaceAll('\\', '/'),
      camera: cells.camera || 'camera',
      start: clockTime.time,
      repeatedStart: clockTime.repeatedTime,
    };
  });
}

/** Removes the leading directories that all cameras have in common. */
function shortenCameraNames(cameras: readonly string[]): string[] {
  const paths = cameras.map((camera) => camera.split('/'));
  let commonCount = 0;
  const isCommon = (path: string[]): boolean =>
    commonCount + 1 < path.length && path[commonCount] === paths[0][commonCount];
  while (paths.length > 0 && paths.every(isCommon)) commonCount++;
  return paths.map((path) => path.slice(commonCount).join('/'));
}

/** Returns a function that gives the index of the file with a path, end of path or id. It throws if several match. */
export function createVideoMatcher(
  files: readonly string[],
  ids: readonly string[],
): (video: string) => number | undefined {
  const paths = files.map((file) => normalizeName(`/${resolve(file).split(sep).join('/')}`));
  const indicesByName = Map.groupBy(paths.keys(), (i) => posix.basename(paths[i]));
  const indicesById = Map.groupBy(ids.keys(), (i) => normalizeName(ids[i]));
  const indexByFile = new Map(files.map((file, i) => [file, i]));
  return (video) => {
    if (indexByFile.has(video)) return indexByFile.get(video);
    const name = normalizeName(video.replaceAll('\\', '/')).replace(/^(\.{0,2}\/)+/, '');
    const indices = new Set([
      ...(indicesById.get(name) ?? []),
      ...(indicesByName.get(posix.basename(name)) ?? []).filter((i) =>
        paths[i].endsWith(`/${name}`),
      ),
    ]);
    if (indices.size <= 1) return [...indices].at(0);
    const detail = messages.ambiguousPlacement({ count: indices.size });
    throw new FewlabelError('INVALID_DATA', detail, { file: video });
  };
}

/** Maps the index of each file that has a placement to that placement. */
function matchPlacements(
  files: readonly string[],
  ids: readonly string[],
  placements: readonly Placement[],
): Map<number, Placement> {
  const matched = new Map<number, Placement>();
  if (placements.length === 0) return matched;
  const findVideoIndex = createVideoMatcher(files, ids);
  const canonicalCameras = new Map<string, string>();
  for (const placement of placements) {
    const camera = canonicalCameras.getOrInsert(normalizeLabel(placement.camera), placement.camera);
    const index = findVideoIndex(placement.video);
    if (index !== undefined) matched.set(index, { ...placement, camera });
  }
  return matched;
}

export const recordingOptionsSchema = z.strictObject({
  /** Cameras and start times, as from `readPlacements`. By default they come from the file names. */
  placements: z.array(placementSchema).readonly().optional(),
  /** The order in a file name's date such as 04-01-2027. By default other file names determine it. */
  dateOrder: z.enum(['dmy', 'mdy']).optional(),
  /** The layout of the paths, such as `{camera}_%Y%m%d_%H%M%S`. By default the built-in layouts are tried. */
  namePattern: z.string().optional(),
});

/** The options that determine each recording's camera and start. */
export type RecordingOptions = z.input<typeof recordingOptionsSchema>;

/** Reads what the placements and the paths say about each file. It opens no file. */
export function identifyFiles(
  files: readonly string[],
  { placements = [], ...nameOptions }: RecordingOptions,
): { ids: string[]; matched: Map<number, Placement>; names: FileNameInfo[] } {
  const ids = videoIds(files);
  const matched = matchPlacements(files, ids, placements);
  const names = readFileNames(files, (i) => !matched.has(i), nameOptions);
  const unlisted = files.find((_, i) => !matched.has(i) && names[i].start === undefined);
  if (placements.length > 0 && unlisted)
    throw new FewlabelError('INVALID_DATA', messages.missingPlacement(), { file: unlisted });
  return { ids, matched, names };
}

/**
 * Reads each file's camera and start from the placements and the paths, as `checkRounds` does. It opens no file.
 *
 * @param files - The recordings' paths.
 * @param options - `placements`, `dateOrder` and `namePattern`.
 * @returns For each file its id, its camera and, if it is known, its start in seconds since 1970.
 * @throws `INVALID_OPTION`, and `INVALID_DATA` for a name that is ambiguous or does not match `namePattern`.
 * @example
 * identifyRecordings(['yard_20270104_080000.mp4'])[0].camera; // 'yard'
 */
export function identifyRecordings(
  files: readonly string[],
  options?: RecordingOptions,
): { id: string; camera: string; start?: number }[] {
  const { ids, matched, names } = identifyFiles(
    files,
    parseOptions(recordingOptionsSchema, options),
  );
  const cameras = shortenCameraNames(names.map(({ camera }) => camera));
  return ids.map((id, i) => ({
    id,
    camera: matched.get(i)?.camera ?? cameras[i],
    start: (matched.get(i) ?? names[i]).start,
  }));
}

/** A recording's start is from its placement, or else its name, or else its creation time. */
export function createRecordings(
  detections: readonly Detection[],
  options: RecordingOptions,
): Recording[] {
  const { ids, matched, names } = identifyFiles(
    detections.map(({ file }) => file),
    options,
  );
  const cameras = shortenCameraNames(names.map(({ camera }) => camera));
  const recordings = detections.map((detection, i): Recording => {
    const placement = matched.get(i);
    const { start, repeatedStart } = placement ?? names[i];
    const creationTime = Date.parse(detection.createdAt ?? '') / 1000;
    return {
      id: ids[i],
      detection,
      camera: placement?.camera ?? cameras[i],
      cameraGroups: placement ? undefined : names[i].cameraGroups,
      start: start ?? (creationTime > 0 ? creationTime : undefined),
      alternativeStart: repeatedStart,
      isStartFromMetadata: start === undefined,
      hasPlacement: placement !== undefined,
    };
  });
  return resolveRepeatedHour(recordings);
}
