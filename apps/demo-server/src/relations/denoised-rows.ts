// The rows that a denoising job stored, and the reviews of their labels.
import { join } from 'node:path';
import type { JudgedExample } from '@fewlabel/relext-nt';
import * as z from 'zod';
import { readJson, writeJson } from '../storage/json-files.js';
import type { StoredReview } from '../storage/review-store.js';
import type { LabelDecision } from './schemas.js';

/** A denoising job's directory, and the decisions on its rows. A review without labels drops its row. */
export interface DenoisingInput {
  readonly directory: string;
  readonly reviews: readonly StoredReview[];
  readonly negativeLabel?: string;
}

interface DenoisedRows {
  readonly rows: readonly JudgedExample[];
  /** The sampling weight of every row by its index, in review order. */
  readonly queue: ReadonlyMap<number, number>;
}

const ROWS_FILE = 'judged.json';

let cache: { directory: string; value: DenoisedRows } | undefined;

export async function readDenoisedRows({
  directory,
  negativeLabel,
}: DenoisingInput): Promise<DenoisedRows> {
  if (cache?.directory === directory) return cache.value;
  // The server's own process imports this file, and must not load the neural runtime.
  const { judgedExampleSchema, queueVerdicts } = await import('@fewlabel/relext-nt');
  const rows = await readJson(join(directory, ROWS_FILE), z.array(judgedExampleSchema));
  const entries = queueVerdicts(rows, { negativeLabel });
  const queue = new Map(entries.map(({ index, samplingWeight }) => [index, samplingWeight]));
  cache = { directory, value: { rows, queue } };
  return cache.value;
}

export function writeDenoisedRows(directory: string, rows: JudgedExample[]): Promise<void> {
  return writeJson(join(directory, ROWS_FILE), rows);
}

/** The reviewed labels by row index, oldest review first. */
export function indexReviews({ reviews }: DenoisingInput): Map<number, readonly string[]> {
  return new Map(reviews.map(({ key, labels }) => [Number(key), labels]));
}

export function toLabelDecision(labels: readonly string[]): LabelDecision {
  return {
    relation: labels.at(0) ?? null,
    ...(labels.length > 1 && { otherRelations: labels.slice(1) }),
  };
}
