// Lets a label that names a posture take its score mainly from pose geometry, which transfers to
// new people better than a network that was trained on a few.
import { rocAuc } from '@fewlabel/metrics';
import { normalizeLabel } from '@fewlabel/table-io';
import { DESCRIPTOR_WIDTH } from '../../features/pose/descriptor.js';
import { POSTURE_LABELS } from '../../features/pose/postures.js';
import type { Sequence } from '../../features/sequences.js';
import type { ModelSpec } from '../recipe.js';
import type { EncodedBag } from './training-data.js';

/** The names of the postures. Squatting is absent, because its geometry has not been checked on real footage. */
const POSTURE_NAMES: Readonly<Record<string, RegExp>> = {
  sitting: /^(sit|sitting|坐|坐下|坐着)$/,
  standing: /^(stand|standing|站|站立)$/,
  walking: /^(walk|walking|走|走动|行走|来回走动)$/,
};
/** Geometry is used only if its mean over a bag ranks the bags with the label at least this well. */
const MIN_AUC = 0.65;
/** It must also exceed 0.5 somewhere in this fraction of those bags. */
const MIN_RECALL = 0.75;

/** For each label, its index in `POSTURE_LABELS`, or −1 if it has none or the examples disagree with it. */
export function matchPostures(
  bags: readonly EncodedBag[],
  { features, labels, scaler }: ModelSpec,
): number[] {
  const hasPostures = features.name === 'pose' && scaler.mean.length === DESCRIPTOR_WIDTH;
  return labels.map((name, label) => {
    const posture = POSTURE_LABELS.findIndex((key) =>
      POSTURE_NAMES[key]?.test(normalizeLabel(name)),
    );
    if (!hasPostures || posture < 0) return -1;
    const column = DESCRIPTOR_WIDTH - POSTURE_LABELS.length + posture;
    const threshold = (0.5 - scaler.mean[column]) * scaler.gain[column];
    const samples = bags
      .filter(({ bag }) => bag.weights[label] > 0)
      .map(({ bag, sequences }) => {
        // The scaled posture scores are the last columns of the last stream.
        const scores = sequences.flatMap(({ length, streams }) => {
          const [rows] = streams[streams.length - 1];
          return Array.from(
            { length },
            (_, i) => rows[((i + 1) * rows.length) / length - DESCRIPTOR_WIDTH + column],
          );
        });
        const positive = Number(bag.labels.includes(label));
        const score = scores.reduce((sum, value) => sum + value) / scores.length;
        return {
          score,
          positive,
          negative: 1 - positive,
          isFound: scores.some((value) => value > threshold),
        };
      });
    const positives = samples.filter(({ positive }) => positive);
    const recall = positives.filter(({ isFound }) => isFound).length / positives.length;
    return recall >= MIN_RECALL && rocAuc(samples) >= MIN_AUC ? posture : -1;
  });
}

/** In place, changes the score of each matched label to posture · (1 + score) / 2. */
export function applyPostures(
  scores: Float32Array,
  { length, views: [rows] }: Sequence,
  postures: readonly number[],
): void {
  postures.forEach((posture, label) => {
    for (let i = 0; posture >= 0 && i < length; i++) {
      const index = i * postures.length + label;
      scores[index] =
        (rows[(i + 1) * DESCRIPTOR_WIDTH - POSTURE_LABELS.length + posture] * (1 + scores[index])) /
        2;
    }
  });
}
