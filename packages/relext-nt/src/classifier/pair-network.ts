// What training and prediction need from a network that classifies entity pairs, whatever its representation.
import { reportProgress, type Message, type Random, type RunControls } from '@fewlabel/core';
import type {
  Feed,
  Graph,
  Objective,
  Parameter,
  Program,
  TrainingData,
} from '@fewlabel/nn-runtime';
import type { Encoder, PackedPassages, Passage } from '@fewlabel/text-encoder';
import type { Target } from './loss.js';

/** `packPassages`, or a variant that renumbers the tokens or adds cached vectors. */
export type PassagePacker = (passages: Iterable<Passage>) => PackedPassages;

export interface TrainingSample {
  readonly example: number;
  readonly target: Target;
}

export interface Dropout {
  readonly encoder: number;
  readonly features: number;
}

/** One run's inputs. Row i of its outputs belongs to `examples[indices[i]]`. */
export interface InferenceBatch {
  readonly indices: readonly number[];
  readonly feed: Feed;
}

/** A network with a fixed list of encoded examples, which are referred to by index. */
export interface PairNetwork {
  /** The inputs of each example, as JSON values, for the fingerprint of a checkpoint. */
  readonly encodings: Iterable<unknown>;
  listPassages(examples: readonly number[]): Passage[];
  /** Includes the linear softmax layer `head.weight` and `head.bias`. */
  initializeHeads(
    width: number,
    classPriors: readonly number[],
    random: Random,
  ): Record<string, Parameter>;
  createObjective(encoder: Encoder, dropout: Dropout): Omit<Objective, 'parameters'>;
  /** The items of a batch are sentences, each with all the pairs that share its encoding. */
  createTrainingData(samples: readonly TrainingSample[], pack: PassagePacker): TrainingData;
  /** Its outputs are `features` and `probabilities`. */
  createInferenceGraph(encoder: Encoder, trainable?: Graph['inputs']): Graph;
  createBatches(examples: readonly number[], pack: PassagePacker): Iterable<InferenceBatch>;
}

/** Runs an inference graph, and returns `output` as one row for each of `rowCount` examples. */
export async function infer(
  program: Program,
  batches: Iterable<InferenceBatch>,
  output: 'features' | 'probabilities',
  {
    stage,
    rowCount,
    trainable,
    ...controls
  }: RunControls & { stage: Message; rowCount: number; trainable?: Feed },
): Promise<Float32Array[]> {
  const rows = new Array<Float32Array>(rowCount);
  let done = 0;
  for (const { indices, feed } of batches) {
    await reportProgress(controls, { stage, done, total: rowCount });
    const { data, shape } = (await program.run({ ...feed, ...trainable }))[output];
    const width = shape[1];
    indices.forEach((index, row) => (rows[index] = data.subarray(row * width, (row + 1) * width)));
    done += indices.length;
  }
  return rows;
}
