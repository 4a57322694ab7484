// Chooses the network's inputs, and holds the encoded bags in memory.
import { reportProgress, type Random, type RunControls } from '@fewlabel/core';
import { zeros, type Engine } from '@fewlabel/nn-runtime';
import { BODY_WIDTH } from '../../features/pose/descriptor.js';
import { fitProjection } from '../../features/projection.js';
import { scaleInto } from '../../features/scaler.js';
import { getViewCount, readSequences, resampleSequence } from '../../features/sequences.js';
import {
  applySignedRoot,
  getStreamWidth,
  type EncodedSequence,
  type StreamEncoder,
  type StreamLayout,
} from '../../features/stream-encoder.js';
import { messages } from '../../messages.js';
import { type Architecture } from '../../network/temporal-network.js';
import { type Bag } from '../../training/bags.js';
import type { ModelSpec } from '../recipe.js';

export const MAX_UNPROJECTED_WIDTH = 256;
const PROJECTED_WIDTH = 256;
const EMBEDDING_SIZES = { unprojected: 48, projected: 64 };
/** The projection is fitted on this many rows, from at most this many bags. */
const PROJECTION_SAMPLE = { rows: 6000, bags: 200 };
/** The encoded bags take about 1 GB at most. Beyond that, each long bag is represented by a sample. */
const MAX_ENCODED_VALUES = 2 ** 28;
/** A second convolution is added if one covers much less than this many seconds on each side. */
const CONTEXT_SECONDS = 0.8;

/** An interval in the rows of a sequence, with fractional ends. */
export interface PseudoInterval {
  readonly label: number;
  readonly span: readonly [number, number];
  /** Whether it only covers a clicked instant, and so gives no extent target. */
  readonly isClick?: boolean;
}

export interface EncodedBag {
  readonly bag: Bag;
  readonly sequences: readonly EncodedSequence[];
  /** For each sequence, where the bag's labels are taken to occur. In the first phase, only clicks give any. */
  readonly intervals?: readonly (readonly PseudoInterval[])[];
}

/** The streams of a pose are the body, and the arms with the posture. */
function splitColumns({ features, scaler, streams }: ModelSpec): StreamLayout[] {
  const width = scaler.mean.length;
  const ends =
    features.name === 'pose'
      ? [BODY_WIDTH, width]
      : streams.map((_, i) => ((i + 1) * width) / streams.length);
  return ends.map((end, i) => ({ first: ends[i - 1] ?? 0, end }));
}

/**
 * The fraction of the labelled bags that are recordings with exactly one label. Where that is high, a label is
 * confounded with its scene, which only the softmax head's background class separates from it.
 */
function computeExclusiveWeight(bags: readonly Bag[]): number {
  const labelled = bags.filter(({ labels }) => labels.length > 0);
  return (
    labelled.filter(({ labels, kind }) => labels.length === 1 && kind === 'recording').length /
    labelled.length
  );
}

export async function createArchitecture(
  bags: readonly Bag[],
  spec: ModelSpec,
  engine: Engine,
  random: Random,
): Promise<Architecture> {
  const { scaler } = spec;
  const streams = splitColumns(spec);
  const dilations = spec.features.snippetSeconds < CONTEXT_SECONDS / 2 ? [1, 3] : [1];
  const shape = {
    dilations,
    exclusiveWeight: computeExclusiveWeight(bags),
  };
  if (getStreamWidth(streams[0]) <= MAX_UNPROJECTED_WIDTH)
    return { ...shape, streams, embeddingSize: EMBEDDING_SIZES.unprojected };
  const sampledBags = random.permutation(bags.length).slice(0, PROJECTION_SAMPLE.bags);
  const rowsPerBag = Math.ceil(PROJECTION_SAMPLE.rows / sampledBags.length);
  const samples = Array.from(sampledBags, (index) => {
    const { track, spans } = bags[index];
    return resampleSequence(
      readSequences(track, spans[random.integer(spans.length)])[0],
      rowsPerBag,
    );
  });
  for (const [i, { first, end }] of streams.entries()) {
    const sample = zeros(samples.length * rowsPerBag, end - first);
    samples.forEach(({ views: [rows] }, bag) =>
      scaleInto(scaler, rows, sample.data.subarray(bag * rowsPerBag * (end - first)), first, end),
    );
    applySignedRoot(sample.data);
    streams[i] = {
      first,
      end,
      projection: await fitProjection(sample, PROJECTED_WIDTH, engine, random),
    };
  }
  return { ...shape, streams, embeddingSize: EMBEDDING_SIZES.projected };
}

/** The largest length to which the bags can be cut so that their total is within `budget`. */
function findLengthLimit(bags: readonly Bag[], budget: number): number {
  const lengths = bags
    .map(({ spans }) => spans.reduce((sum, [first, end]) => sum + end - first, 0))
    .sort((a, b) => a - b);
  let remaining = budget;
  for (const [i, length] of lengths.entries()) {
    if (length * (lengths.length - i) > remaining) return remaining / (lengths.length - i);
    remaining -= length;
  }
  return Infinity;
}

export async function encodeBags(
  bags: readonly Bag[],
  { features, scaler }: ModelSpec,
  { streams }: Architecture,
  encoder: StreamEncoder,
  random: Random,
  controls: RunControls,
): Promise<EncodedBag[]> {
  const valuesPerSnippet =
    getViewCount(features) * streams.reduce((sum, layout) => sum + getStreamWidth(layout), 0);
  const limit = findLengthLimit(bags, MAX_ENCODED_VALUES / valuesPerSnippet);
  const [encoded, stage] = [[] as EncodedBag[], messages.encodingFeatures()];
  for (const bag of bags) {
    await reportProgress(controls, { stage, done: encoded.length, total: bags.length });
    const sequences: EncodedSequence[] = [];
    for (const span of random.permutation(bag.spans.length)) {
      if (sequences.reduce((sum, { length }) => sum + length, 0) >= limit) break;
      for (const sequence of readSequences(bag.track, bag.spans[span], scaler.mean.length))
        sequences.push(await encoder.encodeSequence(sequence));
    }
    encoded.push({ bag, sequences });
  }
  return encoded;
}
