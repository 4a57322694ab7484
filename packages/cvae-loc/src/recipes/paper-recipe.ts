// The published method: one network per stream, with the detections of all streams merged.
import { Random } from '@fewlabel/core';
import { mapRecord, tf, type Engine, type NamedValues } from '@fewlabel/nn-runtime';
import {
  computeMeanScore,
  findSpansAbove,
  applySoftNms,
  smoothGaussian,
  type Curve,
} from '../detection/curves.js';
import { BODY_WIDTH } from '../features/pose/descriptor.js';
import {
  computeClassLogits,
  computePlainAttention,
  computeStandardizedAttention,
  padBags,
  declarePaddedInputs,
  poolWeightedMean,
  type AttentionFunction,
} from '../network/attention-network.js';
import { createSpanReader, getStreamColumns, fitStream } from './paper-training.js';
import type {
  LocatedActions,
  Localizer,
  ModelSpec,
  Recipe,
  Scorer,
  TrainedModel,
} from './recipe.js';

const MIN_CLASS_PROBABILITY = 0.1;
const THRESHOLDS = { rgb: 0.03, flow: 0.08 };
const MAX_OVERLAP = 0.5;
/** Self-attention is quadratic in the length of a window. */
const WINDOW = { length: 400, margin: 50 };
/** The σ with which the paper smooths class activations, and that for the shorter snippets of poses. */
const [SMOOTHING_SNIPPETS, POSE_SMOOTHING_SNIPPETS] = [1, 5];
/** That of I3D features, for which the learning rate and the loss weights were published. */
const FEATURE_ROOT_MEAN_SQUARE = 0.33;
/**
 * A linear classifier of pooled features needs them to be 0 in the background, as I3D's mostly are. So a pose feature
 * counts only beyond one standard deviation, which is scaled to this value to suit the published learning rate.
 */
const POSE_SCALE = 8;

/**
 * Scores are λ · sigmoid(W x) for classes whose window-level probability exceeds 0.1, and 0 for
 * the others.
 */
async function createScorer(
  model: TrainedModel,
  engine: Engine,
  computeAttention: AttentionFunction,
): Promise<Scorer> {
  const { networks, labels, scaler } = model;
  const program = await engine.compile({
    inputs: {
      ...declarePaddedInputs(getStreamColumns(model, 0)[1]),
      ...mapRecord(networks[0], ({ shape }) => ({ shape })),
    },
    build(scope) {
      const [attention, logits] = [computeAttention(scope, 0), computeClassLogits(scope)];
      const isLikely = tf.step(
        tf.sub(tf.softmax(poolWeightedMean(logits, attention)), MIN_CLASS_PROBABILITY),
      );
      const scores = tf.mul(tf.mul(attention, tf.sigmoid(logits)), tf.expandDims(isLikely, 1));
      return { scores: tf.split(scores, [labels.length, 1], 2)[0] };
    },
  });
  return {
    async score(sequence) {
      const streams: Float32Array[] = [];
      for (const [stream, weights] of networks.entries()) {
        const feed = padBags([[sequence]], scaler, getStreamColumns(model, stream));
        streams.push((await program.run({ ...feed, ...weights })).scores.data);
      }
      return { streams };
    },
    dispose: () => program.dispose(),
  };
}

function locateRuns(curves: readonly Curve[], streams: ModelSpec['streams']): LocatedActions {
  const runs = curves.flatMap((curve, stream) =>
    findSpansAbove(curve, THRESHOLDS[streams[stream]]).map((span) => ({
      span,
      score: computeMeanScore(curve, span),
    })),
  );
  const proposals = applySoftNms(runs, (overlap) => Number(overlap <= MAX_OVERLAP));
  return { proposals, occurrences: applySoftNms(proposals, () => 0) };
}

export const paperRecipe: Recipe = {
  window: WINDOW,
  minScore: 0,
  createScaler(moments, { name }) {
    if (name !== 'pose') return moments.createUniformScaler(FEATURE_ROOT_MEAN_SQUARE);
    // With no regularization, the classifier memorizes the joint columns, so it gets only the arms and the posture.
    const { mean, gain, clipLimit } = moments.createStandardScaler();
    return {
      mean,
      gain: gain.map((value, column) => (column < BODY_WIDTH ? 0 : POSE_SCALE * value)),
      clipLimit: POSE_SCALE * clipLimit,
      deadZone: POSE_SCALE,
    };
  },

  async fit(allBags, spec, settings) {
    // A softmax cannot express that only some labels are absent.
    const bags = allBags.filter(({ labels, weights }) => labels.length > 0 || !weights.includes(0));
    const [random, readSpan] = [new Random(settings.seed), createSpanReader(spec)];
    const networks: NamedValues[] = [];
    for (const stream of spec.streams.keys())
      networks.push(await fitStream(bags, readSpan, spec, stream, settings, random));
    return { networks };
  },

  createScorer: (model, engine) => createScorer(model, engine, computeStandardizedAttention),
  locateActions({ streams: curves }, _, { features, streams }) {
    const isPose = features.name === 'pose';
    const sigma = isPose ? POSE_SMOOTHING_SNIPPETS : SMOOTHING_SNIPPETS;
    return locateRuns(
      curves.map((curve) => smoothGaussian(curve, sigma)),
      isPose ? ['flow'] : streams,
    );
  },
};

/** Detects with the `paper` models of format version 1, exactly as that version did. */
export const version1PaperLocalizer: Localizer = {
  window: WINDOW,
  minScore: 0,
  createScorer: (model, engine) => createScorer(model, engine, computePlainAttention),
  locateActions: ({ streams }, _, model) => locateRuns(streams, model.streams),
};
