// Writes detections in the format that the output's extension selects.
import { extname } from 'node:path';
import {
  FewlabelError,
  parseOptions,
  writeOutputFile,
  type OverwriteOptions,
} from '@fewlabel/core';
import { checkDestination, TABLE_EXTENSIONS, writeTable, type OutputRow } from '@fewlabel/table-io';
import * as z from 'zod';
import { formatActivityNet, toResults } from '../detections/activitynet.js';
import { videoIds, type Detection } from '../detections/detection.js';
import { messages } from '../messages.js';
import { formatWebVtt } from './subtitles.js';
import { formatTimelineSvg } from './timeline-svg.js';

type Formatter = (detections: readonly Detection[], file: string) => string;

/** The formats other than tables, by extension. */
const FORMATTERS: Partial<Record<string, Formatter>> = {
  '.json': formatActivityNet,
  '.vtt': ([detection]) => formatWebVtt(detection),
  '.svg': (detections) => formatTimelineSvg(toResults(detections).detections),
};
const EXTENSIONS = [...Object.keys(FORMATTERS), ...TABLE_EXTENSIONS];
const COLUMNS = ['video', 'label', 'start', 'end', 'confidence', 'problem'];
/** In an output path, it selects one file for each video. */
const ID_PLACEHOLDER = '{id}';

const writeOptionsSchema = z.strictObject({ overwrite: z.boolean().optional() });

/** One row for each action and each unread segment. A video with neither has one row with its id. */
function toRows(id: string, { timeline, unread, problem = '' }: Detection): OutputRow[] {
  const rows = [
    ...timeline.map(({ label, segment, score }) => [id, label, ...segment, score, '']),
    ...unread.map((segment) => [id, '', ...segment, '', problem]),
  ];
  return rows.length === 0 || (problem && unread.length === 0)
    ? [...rows, [id, '', '', '', '', problem]]
    : rows;
}

function expandOutputPath(outputPath: string, videos: readonly string[]): string[] {
  const ids = videoIds(videos);
  return outputPath.includes(ID_PLACEHOLDER)
    ? ids.map((id) => outputPath.replaceAll(ID_PLACEHOLDER, () => id.replace(/[\\/]/g, '_')))
    : [outputPath];
}

/**
 * Checks every file that `writeDetections` would write, so that a long detection is not wasted.
 *
 * @param outputPath - The output file. With `{id}` in it, there is one file for each video.
 * @param videos - The recordings' paths.
 * @param options - `overwrite` allows replacing a file that fewlabel did not write, or that has changed.
 * @returns A promise that resolves if all the files may be written.
 * @throws `UNSAFE_OUTPUT`, and `INVALID_OPTION` for an unknown extension or one `.vtt` for several videos.
 * @example
 * await checkDetectionsDestination('{id}.vtt', await findVideos(['monday']));
 */
export async function checkDetectionsDestination(
  outputPath: string,
  videos: readonly string[],
  options?: OverwriteOptions,
): Promise<void> {
  const { overwrite } = parseOptions(writeOptionsSchema, options);
  const files = expandOutputPath(outputPath, videos);
  if (extname(outputPath).toLowerCase() === '.vtt' && files.length !== videos.length) {
    const detail = messages.subtitlesNeedId({ count: videos.length });
    throw new FewlabelError('INVALID_OPTION', detail, { file: outputPath });
  }
  // On a case-insensitive file system, names that differ only in case are one file.
  const collision = Map.groupBy(files, (file) => file.toLowerCase())
    .values()
    .find((group) => group.length > 1);
  if (collision)
    throw new FewlabelError('UNSAFE_OUTPUT', messages.outputCollision(), { file: collision[0] });
  for (const [i, file] of files.entries()) {
    const inputs = files.length > 1 ? [videos[i]] : videos;
    await checkDestination(file, { extensions: EXTENSIONS, inputs, overwrite });
  }
}

/**
 * Writes detections. `.json` holds everything. `.csv`, `.tsv`, `.xlsx`, `.jsonl`, `.vtt` and `.svg`
 * hold the timeline. Nothing is written unless every file may be.
 *
 * @param outputPath - The output file. With `{id}` in it, there is one file for each video.
 * @param detections - One detection for each recording.
 * @param options - `overwrite` allows replacing a file that fewlabel did not write, or that has changed.
 * @returns The paths of the written files.
 * @throws The errors of `checkDetectionsDestination`, `LIMIT_EXCEEDED` and `DISK_FULL`.
 * @example
 * await writeDetections('rounds.json', detections);
 */
export async function writeDetections(
  outputPath: string,
  detections: readonly Detection[],
  options?: OverwriteOptions,
): Promise<string[]> {
  const videos = detections.map(({ file }) => file);
  await checkDetectionsDestination(outputPath, videos, options);
  const files = expandOutputPath(outputPath, videos);
  for (const [i, file] of files.entries()) {
    const content = outputPath.includes(ID_PLACEHOLDER) ? [detections[i]] : detections;
    const format = FORMATTERS[extname(file).toLowerCase()];
    if (format) {
      await writeOutputFile(file, (output) => output.writeFile(format(content, file)), options);
    } else {
      const batches = [...toResults(content).detections].map((entry) => toRows(...entry));
      await writeTable(file, COLUMNS, batches, options);
    }
  }
  return files;
}
