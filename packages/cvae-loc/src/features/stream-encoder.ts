// Converts rows of features into the input of the default network: scaled, split into streams and,
// if they are wide, projected.
import { tf, zeros, type Engine, type Program, type Values } from '@fewlabel/nn-runtime';
import { scaleInto, type Scaler } from './scaler.js';
import type { Sequence } from './sequences.js';

/** The columns of one stream. */
export interface StreamLayout {
  readonly first: number;
  readonly end: number;
  /** A [components, end − first] matrix, applied to the signed square roots. Absent if the columns are used as they are. */
  readonly projection?: Values;
}

export interface EncodedSequence {
  readonly first: number;
  readonly length: number;
  /** For each stream, the rows of each view. */
  readonly streams: readonly (readonly Float32Array[])[];
}

export function getStreamWidth({ first, end, projection }: StreamLayout): number {
  return projection?.shape[0] ?? end - first;
}

/** In place. A network's activations have a long tail, which would otherwise dominate their projection. */
export function applySignedRoot(values: Float32Array): void {
  for (let i = 0; i < values.length; i++)
    values[i] = values[i] < 0 ? -Math.sqrt(-values[i]) : Math.sqrt(values[i]);
}

export class StreamEncoder {
  #program?: Program;

  constructor(
    private readonly layouts: readonly StreamLayout[],
    private readonly scaler: Scaler,
    private readonly engine: Engine,
  ) {}

  async #projectRows(rows: Values, projection: Values): Promise<Float32Array> {
    // All projected streams have one width, so they share a program.
    this.#program ??= await this.engine.compile({
      inputs: {
        rows: { shape: ['snippets', rows.shape[1]] },
        projection: { shape: projection.shape },
      },
      build: ({ inputs }) => ({
        projected: tf.matMul(inputs.rows, inputs.projection, false, true),
      }),
    });
    applySignedRoot(rows.data);
    return (await this.#program.run({ rows, projection })).projected.data;
  }

  async encodeSequence({ first, length, views }: Sequence): Promise<EncodedSequence> {
    const streams: Float32Array[][] = [];
    for (const layout of this.layouts) {
      const encodedViews: Float32Array[] = [];
      for (const rows of views) {
        const scaled = zeros(length, layout.end - layout.first);
        scaleInto(this.scaler, rows, scaled.data, layout.first, layout.end);
        encodedViews.push(
          layout.projection ? await this.#projectRows(scaled, layout.projection) : scaled.data,
        );
      }
      streams.push(encodedViews);
    }
    return { first, length, streams };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#program?.dispose();
  }
}
