// The losses of the default network: multiple-instance, pseudo-label and generative.
import { mapRecord, tf, type Graph, type Scope } from '@fewlabel/nn-runtime';
import { computeCvaeLoss, computeReconstructionLoss, type CvaeSizes } from './cvae.js';
import { computeMaximum } from './layers.js';
import type { NetworkOutputs } from './temporal-network.js';

const LOSS_WEIGHTS = {
  /** Mean λ. */
  sparsity: 0.8,
  /** |λ − (1 − p(background))|. */
  guide: 0.8,
  /** The squared difference between the streams' λ. */
  agreement: 1,
  /** The multiple-instance loss of the sigmoid head. */
  independent: 0.6,
  reconstruction: 0.3,
  pseudoLabel: 2,
  pseudoAttention: 1,
  extent: 3,
};
export const EMBEDDING_CVAE: CvaeSizes = { latent: 16, hidden: 32 };
/** Bisection finds the top k among logits of up to this size, to within 1 / 16. */
const [LOGIT_RANGE, BISECTIONS] = [32, 10];
const MIN_INDEPENDENT_WEIGHT = 0.02;
const EPSILON = 1e-5;

/** For each bag and label, the mean of the `counts` largest logits. `members` is [bags, snippets], of 0 and 1. */
export function poolTopK(
  scope: Scope,
  logits: tf.Tensor,
  members: tf.Tensor,
  counts: tf.Tensor,
): tf.Tensor {
  const selected = scope.fixed(() => {
    const maskAbove = (threshold: tf.Tensor): tf.Tensor =>
      tf.step(tf.sub(logits, tf.matMul(members, threshold, true)));
    let threshold = tf.sub(tf.zerosLike(tf.matMul(members, logits)), LOGIT_RANGE);
    for (let i = 0, increment = LOGIT_RANGE; i < BISECTIONS; i++, increment /= 2) {
      const surplus = tf.sub(tf.matMul(members, maskAbove(tf.add(threshold, increment))), counts);
      threshold = tf.add(threshold, tf.mul(tf.step(tf.add(surplus, 0.5)), increment));
    }
    return maskAbove(threshold);
  });
  return tf.div(
    tf.matMul(members, tf.mul(selected, logits)),
    tf.add(tf.matMul(members, selected), EPSILON),
  );
}

export function declareLossInputs(labelCount: number, cvae: boolean): Graph['inputs'] {
  return {
    members: { shape: ['bags', 'snippets'] },
    counts: { shape: ['bags', 1] },
    targets: { shape: ['bags', labelCount] },
    weights: { shape: ['bags', labelCount] },
    // Distributions over the labels and the background, times the bag's weight.
    plainTargets: { shape: ['bags', labelCount + 1] },
    attendedTargets: { shape: ['bags', labelCount + 1] },
    // The pseudo-labels, with a last column for any action. Their weights are 0 in the first phase.
    snippetTargets: { shape: ['snippets', labelCount + 1] },
    snippetWeights: { shape: ['snippets', labelCount + 1] },
    extentTargets: { shape: ['snippets', 2] },
    extentWeights: { shape: ['snippets', 1] },
    // The weight of the losses that only express a prior on λ.
    priorWeights: { shape: ['snippets', 1] },
    ...(cvae && { noise: { shape: ['snippets', EMBEDDING_CVAE.latent] } }),
  };
}

function sumWeighted(terms: readonly (readonly [number, tf.Tensor])[]): tf.Tensor {
  return terms
    .map(([weight, term]) => tf.mul(term, weight))
    .reduce((sum, term) => tf.add(sum, term));
}

function computeBinaryLoss(logits: tf.Tensor, targets: tf.Tensor, weights: tf.Tensor): tf.Tensor {
  return tf.sum(tf.mul(tf.sub(tf.softplus(logits), tf.mul(logits, targets)), weights), 1, true);
}

/**
 * The softmax head's top k must show the labels and the background and, once multiplied by λ, the
 * labels alone. So λ learns to suppress the background (Lee et al. 2020).
 */
function computeBagLoss(
  scope: Scope,
  { logits, exclusiveLogits, attention }: NetworkOutputs,
  exclusiveWeight: number,
): tf.Tensor {
  const { members, counts, targets, weights, plainTargets, attendedTargets } = scope.inputs;
  const heads = [logits, exclusiveLogits, tf.mul(exclusiveLogits, attention)];
  const pooled = poolTopK(scope, tf.concat(heads, 1), members, counts);
  const [independent, plain, attended] = tf.split(
    pooled,
    heads.map(({ shape }) => shape[1] as number),
    1,
  );
  return sumWeighted([
    [
      LOSS_WEIGHTS.independent * (1 - exclusiveWeight) + MIN_INDEPENDENT_WEIGHT,
      tf.sum(computeBinaryLoss(independent, targets, weights)),
    ],
    [-1, tf.sum(tf.mul(tf.logSoftmax(plain), plainTargets))],
    [-1, tf.sum(tf.mul(tf.logSoftmax(attended), attendedTargets))],
  ]);
}

function computeAttentionLoss(
  scope: Scope,
  { attentions, attention, exclusiveLogits }: NetworkOutputs,
): tf.Tensor {
  const classCount = exclusiveLogits.shape[1] as number;
  const isBackground = scope.constant({
    data: new Float32Array(classCount).fill(1, -1),
    shape: [classCount],
  });
  const background = tf.sum(tf.mul(tf.softmax(exclusiveLogits), isBackground), 1, true);
  return sumWeighted([
    [LOSS_WEIGHTS.sparsity, attention],
    ...attentions.map(
      (value) =>
        [
          LOSS_WEIGHTS.guide / attentions.length,
          tf.abs(tf.sub(tf.add(value, background), 1)),
        ] as const,
    ),
    ...attentions
      .slice(1)
      .map((value) => [LOSS_WEIGHTS.agreement, tf.square(tf.sub(value, attentions[0]))] as const),
  ]);
}

function computePseudoLabelLoss(
  { inputs }: Scope,
  { logits, attention, extents }: NetworkOutputs,
): tf.Tensor {
  const [[targets, anyTarget], [weights, anyWeight]] = [
    inputs.snippetTargets,
    inputs.snippetWeights,
  ].map((values) => tf.split(values, [logits.shape[1] as number, 1], 1));
  const attentionLikelihood = tf.add(
    tf.mul(anyTarget, tf.log(tf.add(attention, EPSILON))),
    tf.mul(tf.sub(1, anyTarget), tf.log(tf.sub(1 + EPSILON, attention))),
  );
  const union = tf.sum(computeMaximum(extents, inputs.extentTargets), 1, true);
  const intersection = tf.sub(tf.sum(tf.add(extents, inputs.extentTargets), 1, true), union);
  return sumWeighted([
    [LOSS_WEIGHTS.pseudoLabel, computeBinaryLoss(logits, targets, weights)],
    [-LOSS_WEIGHTS.pseudoAttention, tf.mul(attentionLikelihood, anyWeight)],
    [LOSS_WEIGHTS.extent, tf.mul(tf.sub(1, tf.div(intersection, union)), inputs.extentWeights)],
  ]);
}

/**
 * The CVAE models the last stream's embedding given λ. It trains on detached attention, and the
 * attention on a detached CVAE.
 */
function computeGenerativeLoss(scope: Scope, { embeddings, attention }: NetworkOutputs): tf.Tensor {
  const { inputs } = scope;
  const detach = (tensor: tf.Tensor): tf.Tensor => scope.fixed(() => tf.clone(tensor));
  const embedding = embeddings[embeddings.length - 1];
  const x = scope.fixed(() =>
    tf.div(embedding, tf.sqrt(tf.add(tf.mean(tf.square(embedding), 1, true), EPSILON))),
  );
  return sumWeighted([
    [1, computeCvaeLoss(inputs, x, detach(attention), inputs.noise)],
    [
      LOSS_WEIGHTS.reconstruction,
      computeReconstructionLoss(mapRecord(inputs, detach), x, attention, inputs.noise),
    ],
  ]);
}

/** The loss summed over the bags. Snippet losses are averaged within each bag. */
export function computeLoss(
  scope: Scope,
  outputs: NetworkOutputs,
  exclusiveWeight: number,
  cvae: boolean,
): tf.Tensor {
  const { members } = scope.inputs;
  let bySnippet = tf.add(
    tf.mul(computeAttentionLoss(scope, outputs), scope.inputs.priorWeights),
    computePseudoLabelLoss(scope, outputs),
  );
  if (cvae) bySnippet = tf.add(bySnippet, computeGenerativeLoss(scope, outputs));
  const byBag = tf.div(tf.matMul(members, bySnippet), tf.sum(members, 1, true));
  return tf.add(computeBagLoss(scope, outputs, exclusiveWeight), tf.sum(byBag));
}
