// Runs the networks of a default model on one sequence.
import {
  mapRecord,
  tf,
  type Engine,
  type Graph,
  type NamedValues,
  type Scope,
} from '@fewlabel/nn-runtime';
import { getViewCount } from '../../features/sequences.js';
import { StreamEncoder, type EncodedSequence } from '../../features/stream-encoder.js';
import {
  computeOutputs,
  declareSequenceInputs,
  NO_DROPOUT,
  packSequences,
  type Architecture,
} from '../../network/temporal-network.js';
import type { TrainedModel } from '../recipe.js';

export interface Ensemble extends AsyncDisposable {
  readonly encoder: StreamEncoder;
  /** Returns the outputs of each of `networks`. Default: all of the model's. */
  run(
    sequence: EncodedSequence,
    networks?: readonly NamedValues[],
  ): Promise<Record<string, Float32Array>[]>;
}

/** `scores` is the weighted mean of the sigmoid head, and of the softmax head times λ. */
export function computeScores(scope: Scope, architecture: Architecture): Record<string, tf.Tensor> {
  const { logits, exclusiveLogits, attention, extents } = computeOutputs(
    scope,
    architecture,
    NO_DROPOUT,
  );
  const [exclusive] = tf.split(tf.softmax(exclusiveLogits), [logits.shape[1] as number, 1], 1);
  return {
    scores: tf.add(
      tf.mul(tf.sigmoid(logits), 1 - architecture.exclusiveWeight),
      tf.mul(tf.mul(exclusive, attention), architecture.exclusiveWeight),
    ),
    extents,
  };
}

export function averageOutputs(outputs: readonly Float32Array[]): Float32Array {
  return outputs[0].map(
    (_, i) => outputs.reduce((sum, output) => sum + output[i], 0) / outputs.length,
  );
}

export async function compileEnsemble(
  model: TrainedModel,
  architecture: Architecture,
  engine: Engine,
  build: Graph['build'],
): Promise<Ensemble> {
  const encoder = new StreamEncoder(architecture.streams, model.scaler, engine);
  const program = await engine.compile({
    inputs: {
      ...declareSequenceInputs(architecture, getViewCount(model.features)),
      ...mapRecord(model.networks[0], ({ shape }) => ({ shape })),
    },
    build,
  });
  return {
    encoder,
    async run(sequence, networks = model.networks) {
      const rows = Array.from({ length: sequence.length }, (_, row) => row);
      const feed = packSequences([{ sequence, rows }], architecture);
      const results: Record<string, Float32Array>[] = [];
      for (const weights of networks)
        results.push(mapRecord(await program.run({ ...feed, ...weights }), ({ data }) => data));
      return results;
    },
    async [Symbol.asyncDispose]() {
      await Promise.all([program.dispose(), encoder[Symbol.asyncDispose]()]);
    },
  };
}
