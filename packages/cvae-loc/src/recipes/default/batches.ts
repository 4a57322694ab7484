// Assembles the inputs and the targets of a training step from encoded bags.
import type { Random } from '@fewlabel/core';
import { zeros, type Feed } from '@fewlabel/nn-runtime';
import type { EncodedSequence } from '../../features/stream-encoder.js';
import { packSequences, type Architecture } from '../../network/temporal-network.js';
import { MAX_BAG_SNIPPETS, type Bag } from '../../training/bags.js';
import type { EncodedBag, PseudoInterval } from './training-data.js';

/** Sequences are sped up or slowed down by up to this factor, as augmentation. */
const MAX_SPEED_FACTOR = 1.3;
/** The loss weight of a snippet inside a pseudo-interval, relative to one outside. */
const POSITIVE_WEIGHT = 2;
/** The same within a segment, which is short, and whose approximate ends may include background. */
const SEGMENT_POSITIVE_WEIGHT = 0.3;
/** Top-k pooling covers factor · √snippets of a bag, up to max and up to half of it. */
const TOP_K = { factor: 2, max: 50 };
/**
 * Factors of the losses in a bag whose actions are all clicked. Its intervals are reliable, so they outweigh its tags
 * and replace the priors on λ.
 */
const CLICK_FACTORS = { tags: 0.2, snippets: 2, extents: 2, priors: 0 };
/** The loss weight of clicked snippets, which offsets the target of 0 at the action's other snippets. */
const CLICK_POSITIVE_WEIGHT = 7;

interface Sample {
  readonly sequence: EncodedSequence;
  readonly rows: readonly number[];
  readonly intervals?: readonly PseudoInterval[];
}

/** Draws up to about `MAX_BAG_SNIPPETS` of a bag, at a random speed. */
function sampleBag({ sequences, intervals }: EncodedBag, random: Random): Sample[] {
  const factor = MAX_SPEED_FACTOR ** random.uniform(-1, 1);
  const samples: Sample[] = [];
  let total = 0;
  for (const index of random.permutation(sequences.length)) {
    if (total >= MAX_BAG_SNIPPETS) break;
    const sequence = sequences[index];
    const length = Math.ceil(sequence.length * factor);
    const rows = Array.from({ length }, (_, i) =>
      Math.floor(((i + 0.5) * sequence.length) / length),
    );
    samples.push({ sequence, rows, intervals: intervals?.[index] });
    total += sequence.length;
  }
  return samples;
}

function countRows(samples: readonly Sample[]): number {
  return samples.reduce((sum, { rows }) => sum + rows.length, 0);
}

export function isFullyClicked({ fullyPointed, labels }: Bag): boolean {
  return labels.length > 0 && fullyPointed.length === labels.length;
}

function getLossFactors({ bag, intervals }: EncodedBag): typeof CLICK_FACTORS {
  return intervals && isFullyClicked(bag)
    ? CLICK_FACTORS
    : { tags: 1, snippets: 1, extents: 1, priors: 1 };
}

function createBagTargets(bags: readonly EncodedBag[], lengths: readonly number[]): Feed {
  const [total, labelCount] = [
    lengths.reduce((sum, length) => sum + length),
    bags[0].bag.weights.length,
  ];
  const [members, counts] = [zeros(bags.length, total), zeros(bags.length, 1)];
  const [targets, weights] = [0, 1].map(() => zeros(bags.length, labelCount));
  const [plainTargets, attendedTargets] = [0, 1].map(() => zeros(bags.length, labelCount + 1));
  let start = 0;
  bags.forEach((item, i) => {
    const { labels, weights: bagWeights } = item.bag;
    const factor = getLossFactors(item).tags;
    const labelWeights = bagWeights.map((weight) => factor * weight);
    members.data.fill(1, i * total + start, i * total + (start += lengths[i]));
    counts.data[i] = Math.ceil(
      Math.min(TOP_K.max, lengths[i] / 2, TOP_K.factor * Math.sqrt(lengths[i])),
    );
    weights.data.set(labelWeights, i * labelCount);
    for (const label of labels) targets.data[i * labelCount + label] = 1;
    // Without a label, the target is the background, which is known only if every label is absent.
    const weight = labels.length > 0 ? factor : Math.min(...labelWeights);
    const setClasses = ({ data }: typeof targets, classes: readonly number[]): void =>
      classes.forEach((column) => (data[i * (labelCount + 1) + column] = weight / classes.length));
    setClasses(plainTargets, [...labels, labelCount]);
    setClasses(attendedTargets, labels.length > 0 ? labels : [labelCount]);
  });
  return { members, counts, targets, weights, plainTargets, attendedTargets };
}

/** Converts the pseudo-intervals into a target and a weight for each sampled snippet and label. */
function createSnippetTargets(
  bags: readonly EncodedBag[],
  samplesByBag: readonly Sample[][],
): Feed {
  const [total, labelCount] = [countRows(samplesByBag.flat()), bags[0].bag.weights.length];
  const [snippetTargets, snippetWeights] = [0, 1].map(() => zeros(total, labelCount + 1));
  const [extentTargets, extentWeights, priorWeights] = [2, 1, 1].map((width) =>
    zeros(total, width),
  );
  let index = 0;
  bags.forEach((item, i) => {
    const [{ bag }, first] = [item, index];
    // Outside the intervals of a segment's own labels, its approximate times leave them unknown.
    const labelWeights = bag.weights.map((weight, label) =>
      bag.kind === 'segment' && bag.labels.includes(label) ? 0 : weight,
    );
    const backgroundWeights = [...labelWeights, Math.min(...labelWeights)];
    for (const { sequence, rows, intervals } of samplesByBag[i]) {
      for (const row of intervals ? rows : []) {
        const offset = index * (labelCount + 1);
        snippetWeights.data.set(backgroundWeights, offset);
        for (const {
          label,
          span: [start, end],
          isClick,
        } of intervals ?? []) {
          if (row + 0.5 < start || row + 0.5 > end) continue;
          for (const column of [label, labelCount]) snippetTargets.data[offset + column] = 1;
          if (isClick) {
            for (const column of [label, labelCount])
              snippetWeights.data[offset + column] = CLICK_POSITIVE_WEIGHT;
            continue;
          }
          snippetWeights.data[offset + label] =
            bag.kind === 'segment' ? SEGMENT_POSITIVE_WEIGHT : POSITIVE_WEIGHT;
          snippetWeights.data[offset + labelCount] = extentWeights.data[index] = 1;
          const factor = rows.length / sequence.length;
          extentTargets.data.set(
            [factor * (row + 0.5 - start), factor * (end - row - 0.5)],
            2 * index,
          );
        }
        index++;
      }
      if (!intervals) index += rows.length;
    }
    const factors = getLossFactors(item);
    priorWeights.data.fill(factors.priors, first, index);
    const weights = snippetWeights.data.subarray(
      first * (labelCount + 1),
      index * (labelCount + 1),
    );
    weights.set(weights.map((weight) => factors.snippets * weight));
    // The extent loss is the mean over the bag's action snippets, however few they are.
    const isAction = extentWeights.data.subarray(first, index);
    const count = isAction.reduce((sum, value) => sum + value, 0);
    isAction.set(isAction.map((value) => value && (factors.extents * isAction.length) / count));
  });
  return { snippetTargets, snippetWeights, extentTargets, extentWeights, priorWeights };
}

export function createFeed(
  batch: readonly EncodedBag[],
  architecture: Architecture,
  random: Random,
): Feed {
  const samplesByBag = batch.map((item) => sampleBag(item, random));
  return {
    ...packSequences(samplesByBag.flat(), architecture),
    ...createBagTargets(batch, samplesByBag.map(countRows)),
    ...createSnippetTargets(batch, samplesByBag),
  };
}
