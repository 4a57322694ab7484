// The pooling of sentence-transformers: from token vectors to one vector per text.
import type { ModelRepository } from '@fewlabel/nn-runtime';
import * as z from 'zod';
import { readModelJson } from './model-files.js';

/** The boolean key of each mode in a pooling config, in the order in which results are concatenated. */
const MODE_KEYS = {
  cls: 'pooling_mode_cls_token',
  max: 'pooling_mode_max_tokens',
  mean: 'pooling_mode_mean_tokens',
  mean_sqrt_len_tokens: 'pooling_mode_mean_sqrt_len_tokens',
  weightedmean: 'pooling_mode_weightedmean_tokens',
  lasttoken: 'pooling_mode_lasttoken',
} as const;

/** A pooling mode, named as in sentence-transformers. */
export type PoolingMode = keyof typeof MODE_KEYS;

const MODES = Object.keys(MODE_KEYS) as PoolingMode[];
const modulesSchema = z.array(z.object({ path: z.string(), type: z.string() }));
const poolingSchema = z.looseObject({
  pooling_mode: z.union([z.enum(MODES), z.array(z.enum(MODES))]).nullish(),
});

/** Reads the modes of the model's Pooling module. A model without one uses the mean. */
export async function readPoolingModes(repository: ModelRepository): Promise<PoolingMode[]> {
  const modulesFile = await repository.findFile(['modules.json'], { optional: true });
  const modules = modulesFile === undefined ? [] : await readModelJson(modulesFile, modulesSchema);
  const directory = modules.find(({ type }) => type.endsWith('.Pooling'))?.path || '1_Pooling';
  const file = await repository.findFile([`${directory}/config.json`], { optional: true });
  if (file === undefined) return ['mean'];
  const config = await readModelJson(file, poolingSchema, { pooling_mode: MODES });
  const modes = [
    config.pooling_mode ?? MODES.filter((mode) => config[MODE_KEYS[mode]] === true),
  ].flat();
  return modes.length > 0 ? modes : ['mean'];
}

/** The token vectors of one passage, as rows `start` to `start + length` of a matrix. */
export interface TokenRange {
  readonly start: number;
  readonly length: number;
}

function getTokenWeight(mode: PoolingMode, position: number, length: number): number {
  if (mode === 'cls') return Number(position === 0);
  if (mode === 'lasttoken') return Number(position === length - 1);
  return mode === 'weightedmean' ? position + 1 : 1;
}

function poolByMode(
  mode: PoolingMode,
  vectors: Float32Array,
  width: number,
  ranges: readonly TokenRange[],
): Float32Array {
  const pooled = new Float32Array(width).fill(mode === 'max' ? -Infinity : 0);
  let totalWeight = 0;
  for (const { start, length } of ranges) {
    for (let position = 0, offset = start * width; position < length; position++, offset += width) {
      const weight = getTokenWeight(mode, position, length);
      totalWeight += weight;
      if (mode === 'max')
        for (let j = 0; j < width; j++) pooled[j] = Math.max(pooled[j], vectors[offset + j]);
      else if (weight > 0)
        for (let j = 0; j < width; j++) pooled[j] += weight * vectors[offset + j];
    }
  }
  if (mode === 'max') return pooled;
  const divisor = mode === 'mean_sqrt_len_tokens' ? Math.sqrt(totalWeight) : totalWeight;
  for (let j = 0; j < width; j++) pooled[j] /= divisor;
  return pooled;
}

/** Pools the passages of one text by each mode, concatenates the results, and normalizes to length 1. */
export function poolTokens(
  modes: readonly PoolingMode[],
  vectors: Float32Array,
  width: number,
  ranges: readonly TokenRange[],
): Float32Array {
  const pooled = new Float32Array(modes.length * width);
  modes.forEach((mode, index) =>
    pooled.set(poolByMode(mode, vectors, width, ranges), index * width),
  );
  const norm = Math.hypot(...pooled);
  return pooled.map((value) => value / norm);
}
