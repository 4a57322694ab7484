// Trains one stream as published: in each epoch, first the CVAE, and then attention and classifier.
import { createProgress, reportProgress, type Random } from '@fewlabel/core';
import {
  adamStateSchema,
  Checkpoint,
  namedValuesSchema,
  Parameters,
  tf,
  Trainer,
  zeros,
  type Feed,
  type NamedValues,
  type Objective,
} from '@fewlabel/nn-runtime';
import * as z from 'zod';
import {
  readSequences,
  resampleSequence,
  countSnippets,
  type Sequence,
  type Span,
} from '../features/sequences.js';
import { messages } from '../messages.js';
import {
  flattenBags,
  computeStandardizedAttention,
  declareLossInputs,
  initAttentionWeights,
  computeDiscriminativeLoss,
  padBags,
  declarePaddedInputs,
  poolWeightedMean,
  createSmoothingMatrix,
  type AttentionFunction,
} from '../network/attention-network.js';
import {
  computeCvaeLoss,
  initCvaeWeights,
  PAPER_CVAE,
  LatentNoise,
  computeReconstructionLoss,
} from '../network/cvae.js';
import { sampleSequences, type Bag } from '../training/bags.js';
import type { ModelSpec, FitSettings } from './recipe.js';

/** Each step samples this many evenly spaced snippets of a longer bag. */
const SAMPLED_SNIPPETS = { cvae: 16, attention: 48 };
/** Up to this many feature values stay in memory between steps. */
const MAX_CACHED_VALUES = 2 ** 27;
const [BATCH_SIZE, LEARNING_RATE, DROPOUT] = [32, 1e-3, 0.1];
/** The factor of the initial weights. Pose features are larger, so random weights would otherwise dominate λ. */
const INITIAL_SCALES = { pose: 0.1, other: 1 };
const RECONSTRUCTION_WEIGHTS = { rgb: 0.5, flow: 0.3 };
const [MIN_EPOCHS, MIN_STEPS] = [10, 250];

/** The stored state of a checkpoint. */
const streamStateSchema = z.object({
  done: z.int().min(0),
  /** The indices of the bags that remain in this pass. */
  order: z.array(z.int().min(0)),
  weights: namedValuesSchema,
  adams: z.array(adamStateSchema),
  random: z.tuple([z.number(), z.number(), z.number(), z.number()]).readonly(),
});

export function getStreamColumns({ scaler, streams }: ModelSpec, stream: number): Span {
  const width = scaler.mean.length / streams.length;
  return [stream * width, (stream + 1) * width];
}

type SpanReader = (bag: Bag, span: Span) => readonly Sequence[];

export function createSpanReader({ scaler: { mean } }: ModelSpec): SpanReader {
  const cache = new Map<Span, Sequence[]>();
  let valueCount = 0;
  return ({ track }, span) => {
    const cached = cache.get(span);
    if (cached) return cached;
    // The paper has no mirror augmentation, so only the first view is used.
    const sequences = readSequences(track, span, mean.length).map((sequence) => ({
      ...sequence,
      views: [sequence.views[0]],
    }));
    valueCount += countSnippets(sequences) * mean.length;
    if (valueCount <= MAX_CACHED_VALUES) cache.set(span, sequences);
    return sequences;
  };
}

function createFeed(
  bags: readonly Bag[],
  readSpan: SpanReader,
  spec: ModelSpec,
  stream: number,
  snippetCount: number,
  random: Random,
  last?: Feed,
): Feed {
  const sampled = bags.map((bag) => {
    const sequences = sampleSequences(bag, random, (span) => readSpan(bag, span));
    const ratio = snippetCount / countSnippets(sequences);
    return ratio >= 1
      ? sequences
      : sequences.map((sequence) =>
          resampleSequence(sequence, Math.ceil(sequence.length * ratio), random.uniform(0, 1)),
        );
  });
  const classes = spec.labels.length + 1;
  const targets = zeros(bags.length, classes);
  bags.forEach(({ labels }, i) => {
    for (const label of labels.length > 0 ? labels : [classes - 1])
      targets.data[i * classes + label] = 1;
  });
  const padded = padBags(
    sampled,
    spec.scaler,
    getStreamColumns(spec, stream),
    last?.features.data.buffer,
  );
  return { ...padded, targets, smoothing: createSmoothingMatrix(padded.mask.shape[1]) };
}

/**
 * Returns the CVAE objective (if `generative`) and the discriminative one. Each takes the other's
 * weights as constant inputs.
 */
export function createObjectives(
  main: Parameters,
  generative: Parameters | undefined,
  labels: number,
  dropout = DROPOUT,
  computeAttention: AttentionFunction = computeStandardizedAttention,
): Objective[] {
  const shared = {
    ...declarePaddedInputs(main.values.value.shape[0]),
    ...(generative && { noise: { shape: ['bags', 'time', PAPER_CVAE.latent] } }),
  };
  const computeBagLoss = (
    loss: typeof computeCvaeLoss,
    inputs: Record<string, tf.Tensor>,
    attention: tf.Tensor,
  ): tf.Tensor => {
    const perRow = loss(
      inputs,
      flattenBags(inputs.features),
      flattenBags(attention),
      flattenBags(inputs.noise),
    );
    return tf.sum(poolWeightedMean(tf.reshape(perRow, inputs.mask.shape), inputs.mask));
  };
  const discriminative: Objective = {
    parameters: main,
    inputs: {
      ...shared,
      ...declareLossInputs(labels),
      ...generative?.inputs,
      gamma: { shape: [] },
    },
    loss(scope) {
      const attention = computeAttention(scope, dropout);
      const loss = tf.sum(computeDiscriminativeLoss(scope, attention));
      return generative
        ? tf.add(
            loss,
            tf.mul(
              computeBagLoss(computeReconstructionLoss, scope.inputs, attention),
              scope.inputs.gamma,
            ),
          )
        : loss;
    },
  };
  if (!generative) return [discriminative];
  const inputs = { ...shared, ...main.inputs };
  return [
    {
      parameters: generative,
      inputs,
      loss: (scope) => computeBagLoss(computeCvaeLoss, scope.inputs, computeAttention(scope, 0)),
    },
    discriminative,
  ];
}

export async function fitStream(
  bags: readonly Bag[],
  readSpan: SpanReader,
  spec: ModelSpec,
  stream: number,
  settings: FitSettings,
  random: Random,
): Promise<NamedValues> {
  const { engine, cvae = true, initializeWeights } = settings;
  const [width, name] = [getStreamColumns(spec, 0)[1], spec.streams[stream]];
  const main = new Parameters(
    initializeWeights(
      initAttentionWeights(
        width,
        spec.labels.length,
        random,
        INITIAL_SCALES[spec.features.name === 'pose' ? 'pose' : 'other'],
      ),
      stream,
    ),
  );
  const generative = cvae
    ? new Parameters(initializeWeights(initCvaeWeights(width, random), stream))
    : undefined;
  const weights = { ...main.values, ...generative?.values };
  const batches = Math.ceil(bags.length / BATCH_SIZE);
  const epochs = settings.epochs ?? Math.max(MIN_EPOCHS, Math.ceil(MIN_STEPS / batches));
  const [trainers, noise] = [[] as Trainer[], new LatentNoise()];
  const location = settings.getCheckpointLocation(stream);
  const checkpoint = location && new Checkpoint(location, streamStateSchema);
  const saved = await checkpoint?.load();
  let { done, order } = saved ?? { done: 0, order: [] };
  const saveCheckpoint = async (): Promise<void> =>
    checkpoint?.save({
      done,
      order,
      weights,
      adams: trainers.flatMap(({ adam }) => adam ?? []),
      random: random.state,
    });
  let feed: Feed | undefined;
  try {
    for (const objective of createObjectives(main, generative, spec.labels.length))
      trainers.push(await Trainer.create(engine, objective));
    const [stage, total] = [
      messages.trainingStream({ index: stream + 1, count: spec.streams.length }),
      epochs * trainers.length * batches,
    ];
    if (saved) {
      for (const [key, { data }] of Object.entries(saved.weights)) weights[key].data.set(data);
      saved.adams.forEach((adam, i) => (trainers[i].adam = adam));
      random.state = saved.random;
      settings.onProgress?.(createProgress({ stage, done, total, resumed: true }));
    }
    for (; done < total; done++) {
      try {
        await reportProgress(settings, { stage, done, total });
      } finally {
        if (checkpoint?.isDue || settings.signal?.aborted) await saveCheckpoint();
      }
      const pass = Math.floor(done / batches);
      const epoch = Math.floor(pass / trainers.length);
      // γ₁ increases linearly from 0 over the first half of the epochs.
      const gamma = {
        data: Float32Array.of(RECONSTRUCTION_WEIGHTS[name] * Math.min(1, (2 * epoch) / epochs)),
        shape: [],
      };
      if (order.length === 0) order = random.permutation(bags.length);
      feed = createFeed(
        order.splice(0, BATCH_SIZE).map((item) => bags[item]),
        readSpan,
        spec,
        stream,
        SAMPLED_SNIPPETS[generative && pass % 2 === 0 ? 'cvae' : 'attention'],
        random,
        feed,
      );
      const [count, time] = feed.mask.shape;
      const sampled = generative && {
        noise: { ...noise.draw(count * time, random), shape: [count, time, PAPER_CVAE.latent] },
      };
      const trainer = trainers[pass % trainers.length];
      await trainer.step({ ...feed, ...weights, ...sampled, gamma }, count, LEARNING_RATE, random);
    }
    await saveCheckpoint();
  } finally {
    await Promise.all(trainers.map((trainer) => trainer.dispose()));
  }
  return weights;
}
