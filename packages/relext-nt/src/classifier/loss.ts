// Cross-entropy and negative training in one loss.
import type { Random } from '@fewlabel/core';
import { tf, zeros, type Feed, type Graph, type Scope } from '@fewlabel/nn-runtime';

const FLOOR = 1e-6;

export type Target =
  | {
      readonly label: number;
      /** With n > 0, the target is n random complementary labels instead of `label`. */
      readonly negatives: number;
    }
  | { readonly probabilities: ArrayLike<number> };

export function declareTargetInputs(shape: Graph['inputs'][string]['shape']): Graph['inputs'] {
  return { positives: { shape }, negatives: { shape } };
}

/** −Σ positives · log p − Σ negatives · log(1 − p). */
export function computeTargetLoss({ inputs }: Scope, logits: tf.Tensor): tf.Tensor {
  const logP = tf.logSoftmax(logits);
  const logNotP = tf.log(tf.sub(1 + FLOOR, tf.exp(logP)));
  return tf.neg(tf.sum(tf.add(tf.mul(inputs.positives, logP), tf.mul(inputs.negatives, logNotP))));
}

/** A row without a target adds no loss. `leading` is the shape of `targets`, without the class axis. */
export function createTargetFeed(
  targets: readonly (Target | undefined)[],
  classes: number,
  random: Random,
  leading = [targets.length],
): Feed {
  const [positives, negatives] = [zeros(...leading, classes), zeros(...leading, classes)];
  targets.forEach((target, row) => {
    if (!target) return;
    if ('probabilities' in target) return positives.data.set(target.probabilities, row * classes);
    if (target.negatives === 0) positives.data[row * classes + target.label] = 1;
    for (let drawn = 0; drawn < target.negatives; drawn++) {
      negatives.data[
        row * classes + ((target.label + 1 + random.integer(classes - 1)) % classes)
      ] += 1;
    }
  });
  return { positives, negatives };
}
