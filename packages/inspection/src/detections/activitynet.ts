// Reads and writes detections and truth as ActivityNet JSON.
import { text } from 'node:stream/consumers';
import {
  describeError,
  FewlabelError,
  hasErrorCode,
  parseStoredState,
  type Message,
} from '@fewlabel/core';
import { parseJsonAt, readText, sizeOfFile } from '@fewlabel/table-io';
import type * as z from 'zod';
import { checkLimit, INSPECTION_LIMITS } from '../limits.js';
import { messages } from '../messages.js';
import type { LayoutOptions } from '../tables/read-records.js';
import { videoIds, type Detection } from './detection.js';
import { FORMAT_VERSION, resultsFileSchema, truthFileSchema } from './schemas.js';

/** The content of an ActivityNet results file, by video id. */
export interface Results {
  /** Each video's ranked proposals. */
  readonly proposals: ReadonlyMap<string, Detection['proposals']>;
  /** Each video's full detection, if fewlabel wrote the file. */
  readonly detections?: ReadonlyMap<string, Detection>;
}

/** For each video id, its `subset` and its true intervals as `annotations`. */
export type Truth = z.output<typeof truthFileSchema>['database'];

async function readJsonFile<Schema extends z.ZodType>(
  file: string,
  schema: Schema,
  format: Message,
  encoding?: string,
): Promise<z.output<Schema>> {
  checkLimit('jsonBytes', await sizeOfFile(file), file);
  const value = parseJsonAt(await text(readText(file, encoding)), format, { file });
  try {
    return parseStoredState(schema, value);
  } catch (cause) {
    const { path, issue } = describeError(cause).params as { path: string; issue: Message };
    throw new FewlabelError('INVALID_DATA', messages.invalidJsonFile({ format, path, issue }), {
      file,
    });
  }
}

/**
 * Reads true intervals from an ActivityNet ground-truth file.
 *
 * @param file - A JSON file with the key `database`.
 * @param options - The file's `encoding`. The default is UTF-8.
 * @returns The truth, by video id.
 * @throws `INVALID_DATA`, `UNREADABLE_FILE` and `LIMIT_EXCEEDED`.
 * @example
 * const evaluation = evaluateDetections(toResults(detections), await readTruth('truth.json'));
 */
export async function readTruth(
  file: string,
  options: Pick<LayoutOptions, 'encoding'> = {},
): Promise<Truth> {
  const format = messages.truthFormat();
  return (await readJsonFile(file, truthFileSchema, format, options.encoding)).database;
}

/**
 * Reads an ActivityNet results file from fewlabel or from another program.
 *
 * @param file - A UTF-8 JSON file with the key `results`.
 * @returns The proposals and, if fewlabel wrote the file, the detections.
 * @throws `INVALID_DATA`, `UNREADABLE_FILE` and `LIMIT_EXCEEDED`.
 * @example
 * const evaluation = evaluateDetections(await readResults('rounds.json'), truth);
 */
export async function readResults(file: string): Promise<Results> {
  const format = messages.detectionsFormat();
  const { results, fewlabel } = await readJsonFile(file, resultsFileSchema, format).catch(
    (error) => {
      if (!hasErrorCode(error.cause, 'ERR_ENCODING_INVALID_ENCODED_DATA')) throw error;
      throw new FewlabelError('UNREADABLE_FILE', messages.detectionsNotUtf8(), { file });
    },
  );
  const detections = [...(fewlabel?.recordings ?? [])].map(([id, stored]): [string, Detection] => [
    id,
    { ...stored, proposals: results.get(id) ?? [] },
  ]);
  return { proposals: results, detections: fewlabel && new Map(detections) };
}

/**
 * Reads the detections in a `.json` file that `writeDetections` wrote.
 *
 * @param file - The JSON file.
 * @returns One detection for each recording.
 * @throws `INVALID_DATA`, also for another program's results; `UNREADABLE_FILE` and `LIMIT_EXCEEDED`.
 * @example
 * const rounds = checkRounds(await readDetections('rounds.json'), { checklist });
 */
export async function readDetections(file: string): Promise<Detection[]> {
  const { detections } = await readResults(file);
  if (detections) return [...detections.values()];
  throw new FewlabelError('INVALID_DATA', messages.missingTimelines(), { file });
}

/**
 * Indexes detections by video id, for `evaluateDetections`.
 *
 * @param detections - One detection for each recording.
 * @returns The results.
 * @throws `INVALID_OPTION` if two detections have the same path.
 * @example
 * const evaluation = evaluateDetections(toResults(detections), truth);
 */
export function toResults(detections: readonly Detection[]): Required<Results> {
  const ids = videoIds(detections.map(({ file }) => file));
  return {
    proposals: new Map(ids.map((id, i) => [id, detections[i].proposals])),
    detections: new Map(ids.map((id, i) => [id, detections[i]])),
  };
}

/** Throws if `file` would be too large to read back. */
export function formatActivityNet(allDetections: readonly Detection[], file: string): string {
  const limit = INSPECTION_LIMITS.jsonBytes;
  const value = allDetections.reduce(
    (sum, detection) => sum + Buffer.byteLength(JSON.stringify(detection)),
    0,
  );
  if (value > limit)
    throw new FewlabelError('LIMIT_EXCEEDED', messages.detectionsTooLarge({ value, limit }), {
      file,
    });
  const { proposals, detections } = toResults(allDetections);
  const recordings = [...detections].map(([id, detection]) => [
    id,
    { ...detection, proposals: undefined },
  ]);
  return JSON.stringify({
    version: 'VERSION 1.3',
    results: Object.fromEntries(proposals),
    external_data: { used: true, details: 'pretrained features' },
    fewlabel: { version: FORMAT_VERSION, recordings: Object.fromEntries(recordings) },
  });
}
