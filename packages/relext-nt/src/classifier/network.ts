// The classifier of marked pairs: a linear layer on the encoder's vectors for the sentence, the head and the tail.
import type { Random } from '@fewlabel/core';
import { tf, type Graph, type Objective, type Scope } from '@fewlabel/nn-runtime';
import type { Parameter, TrainingData } from '@fewlabel/nn-runtime';
import { declareEncoderInputs, EncoderPass } from '@fewlabel/text-encoder';
import type { Encoder, Passage } from '@fewlabel/text-encoder';
import { initializeSoftmaxHead } from '../training/tuning.js';
import { computeTargetLoss, createTargetFeed, declareTargetInputs } from './loss.js';
import type { EncodedPair } from './pair-encoder.js';
import type {
  Dropout,
  InferenceBatch,
  PairNetwork,
  PassagePacker,
  TrainingSample,
} from './pair-network.js';
import { batchPairs, groupBySentence, packPairs, POOLING_INPUT, SPANS } from './pair-packing.js';

/** The relation from `h` to `t` in one example. */
export interface RelationPrediction {
  /** The most probable label. */
  readonly relation: string;
  /** Its probability. */
  readonly confidence: number;
  /** `relation`, followed by any other relation that the pair is predicted to have as well. */
  readonly relations: readonly string[];
  /** Every label, in order of decreasing probability. */
  readonly ranking: {
    /** The relation. */
    readonly label: string;
    /** Its probability. */
    readonly probability: number;
  }[];
}

function buildClassifier(
  scope: Scope,
  encoder: Encoder,
  dropout?: Dropout,
): { features: tf.Tensor; logits: tf.Tensor } {
  const pass = new EncoderPass(scope, encoder, dropout?.encoder);
  const pairs = scope.inputs.pooling.shape[0];
  const vectors = pass.run(tf.reshape(scope.inputs.pooling, [pairs * SPANS, -1]));
  const features = scope.dropout(tf.reshape(vectors, [pairs, -1]), dropout?.features ?? 0);
  return {
    features,
    logits: tf.add(
      tf.matMul(features, pass.getWeight('head.weight'), false, true),
      pass.getWeight('head.bias'),
    ),
  };
}

export class MarkedPairNetwork implements PairNetwork {
  constructor(
    readonly encodings: readonly EncodedPair[],
    private readonly classCount: number,
  ) {}

  listPassages(examples: readonly number[]): Passage[] {
    return examples.flatMap((example) => this.encodings[example].map(({ passage }) => passage));
  }

  initializeHeads(
    width: number,
    classPriors: readonly number[],
    random: Random,
  ): Record<string, Parameter> {
    return initializeSoftmaxHead(SPANS * width, classPriors, random);
  }

  createObjective(encoder: Encoder, dropout: Dropout): Omit<Objective, 'parameters'> {
    return {
      inputs: {
        ...declareEncoderInputs(encoder),
        ...POOLING_INPUT,
        ...declareTargetInputs(['pairs', this.classCount]),
      },
      loss: (scope) => computeTargetLoss(scope, buildClassifier(scope, encoder, dropout).logits),
    };
  }

  createTrainingData(samples: readonly TrainingSample[], pack: PassagePacker): TrainingData {
    const { encodings, classCount } = this;
    const getPair = ({ example }: TrainingSample): EncodedPair => encodings[example];
    const sentences = groupBySentence(samples.map(getPair));
    return {
      items: sentences.length,
      *feeds(items, random) {
        const chosen = items.flatMap((item) => sentences[item].map((index) => samples[index]));
        for (const indices of batchPairs(chosen.map(getPair))) {
          const batch = indices.map((index) => chosen[index]);
          const targets = batch.map(({ target }) => target);
          yield {
            ...packPairs(batch.map(getPair), pack),
            ...createTargetFeed(targets, classCount, random),
          };
        }
      },
    };
  }

  createInferenceGraph(encoder: Encoder, trainable: Graph['inputs'] = {}): Graph {
    return {
      inputs: { ...declareEncoderInputs(encoder), ...POOLING_INPUT, ...trainable },
      build(scope) {
        const { features, logits } = buildClassifier(scope, encoder);
        return { features, probabilities: tf.softmax(logits) };
      },
    };
  }

  *createBatches(examples: readonly number[], pack: PassagePacker): Generator<InferenceBatch> {
    const pairs = examples.map((example) => this.encodings[example]);
    for (const indices of batchPairs(pairs)) {
      const batch = indices.map((index) => pairs[index]);
      yield { indices, feed: packPairs(batch, pack) };
    }
  }
}
