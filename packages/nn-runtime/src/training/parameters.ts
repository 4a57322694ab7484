// A model's trainable weights, contiguous in one array.
import type { InputType } from '../graph/graph.js';
import { mapRecord, type NamedValues, type Values } from '../graph/values.js';

/** A trainable tensor. */
export interface Parameter extends Values {
  /** Multiplies the learning rate for these weights. Default: 1. */
  readonly rateFactor?: number;
}

/** The trainable tensors of a model, in one buffer that the optimizer updates in place. */
export class Parameters {
  /** All weights, in the order of `values`. */
  readonly data: Float32Array;
  /** Views of `data`, by name. */
  readonly values: Readonly<Record<string, Parameter>>;

  /**
   * Copies the initial weights into one buffer.
   *
   * @param initial - The tensors, by name.
   * @example
   * const parameters = new Parameters({ weight: zeros(3, 2), bias: zeros(2) });
   */
  constructor(initial: Readonly<Record<string, Parameter>>) {
    this.data = new Float32Array(
      Object.values(initial).reduce((size, { data }) => size + data.length, 0),
    );
    let end = 0;
    this.values = mapRecord(initial, (parameter) => {
      const data = this.data.subarray(end, (end += parameter.data.length));
      data.set(parameter.data);
      return { ...parameter, data };
    });
  }

  /** To spread into the inputs of a graph that is fed `values`. */
  get inputs(): Record<string, InputType> {
    return mapRecord(this.values, ({ shape }) => ({ shape }));
  }

  /**
   * Partitions another buffer in the same way as `data`.
   *
   * @param other - An array with the length of `data`.
   * @returns A view of `other` for each parameter.
   * @example
   * const gradients = parameters.createViews(new Float32Array(parameters.data.length));
   */
  createViews(other: Float32Array): NamedValues {
    return mapRecord(this.values, ({ data, shape }) => {
      const start = data.byteOffset / data.BYTES_PER_ELEMENT;
      return { data: other.subarray(start, start + data.length), shape };
    });
  }
}
