// The interfaces between a model and an engine.
import { FewlabelError, type Random } from '@fewlabel/core';
import { messages } from '../messages.js';
import type { Scope } from './scope.js';
import type { tf } from './tf.js';
import { countElements, type Feed, type NamedValues } from './values.js';

/** The declared type of one input of a graph. */
export interface InputType {
  /** The size of each axis. A string names a dynamic size, which may change between runs. */
  readonly shape: readonly (number | string)[];
  /** The element type. Default: `float32`. */
  readonly dtype?: 'float32' | 'int32';
}

/** A computation in TensorFlow.js ops. It may read shapes, but never values. */
export interface Graph {
  /** The inputs, by name. */
  readonly inputs: Readonly<Record<string, InputType>>;
  /** Computes the named outputs from `scope.inputs`. */
  build(scope: Scope): Record<string, tf.Tensor>;
}

/** Options of `Program.run`. */
export interface RunOptions {
  /** The source of dropout masks. Required if the graph has dropout. */
  readonly random?: Random;
  /** Preallocated tensors that receive the outputs with these names. */
  readonly into?: NamedValues;
}

/** A compiled graph. */
export interface Program {
  /** Computes the outputs. Rejects with `SHAPE_MISMATCH` if `feed` does not match the inputs. */
  run(feed: Feed, options?: RunOptions): Promise<NamedValues>;
  /** Releases the native resources. */
  dispose(): Promise<void>;
}

/** A float32 tensor in a device's memory. */
export interface DeviceTensor {
  /** Frees the memory. */
  dispose(): void;
}

/** Tensors in a device's memory, by name. */
export type DeviceTensors = Readonly<Record<string, DeviceTensor>>;

/** A compiled graph, some of whose inputs and outputs stay in the device's memory. */
export interface DeviceProgram {
  /** Computes the outputs. The caller disposes those in `resident`. */
  run(
    feed: Feed,
    resident: DeviceTensors,
    options?: RunOptions,
  ): Promise<{ outputs: NamedValues; resident: DeviceTensors }>;
  /** Releases the native resources. */
  dispose(): Promise<void>;
}

/** A backend that runs graphs. */
export interface Engine {
  /** Compiles `graph` once, for all values of its dynamic sizes. */
  compile(graph: Graph): Promise<Program>;
  /** Like `compile`, but the outputs named in `residentOutputs` stay on the device. Only WebGPU has it. */
  compileResident?(graph: Graph, residentOutputs: readonly string[]): Promise<DeviceProgram>;
}

/** Copies a vector to the device if `output` is resident, and from it if `input` is. */
export const COPY_GRAPH: Graph = {
  inputs: { input: { shape: ['length'] } },
  build: ({ inputs }) => ({ output: inputs.input }),
};

/** Validates `feed` against the graph's inputs, and returns the value of each named size. */
export function resolveSizes({ inputs }: Pick<Graph, 'inputs'>, feed: Feed): Map<string, number> {
  const sizes = new Map<string, number>();
  for (const [name, { shape }] of Object.entries(inputs)) {
    const actual = feed[name];
    if (!actual)
      throw new FewlabelError(
        'SHAPE_MISMATCH',
        messages.inputMissing({ name, expected: shape.join() }),
      );
    const matchesAxis = (size: number | string, axis: number): boolean => {
      if (typeof size === 'string' && !sizes.has(size)) sizes.set(size, actual.shape[axis]);
      return actual.shape[axis] === (typeof size === 'string' ? sizes.get(size) : size);
    };
    if (
      actual.shape.length !== shape.length ||
      !shape.every(matchesAxis) ||
      actual.data.length !== countElements(actual.shape)
    ) {
      throw new FewlabelError(
        'SHAPE_MISMATCH',
        messages.inputShapeMismatch({
          name,
          expected: shape.join(),
          valueCount: actual.data.length,
          actual: actual.shape.join(),
        }),
      );
    }
  }
  return sizes;
}
