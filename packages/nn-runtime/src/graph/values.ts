// Engine-independent tensors.
import { tensorSchemas } from '@fewlabel/core';
import * as z from 'zod';

/** A tensor as plain data. */
export interface Values<Data extends Float32Array | Int32Array = Float32Array> {
  /** The elements, in row-major order. */
  readonly data: Data;
  /** The size of each axis. */
  readonly shape: readonly number[];
}

/** Float32 tensors by name. */
export type NamedValues = Readonly<Record<string, Values>>;
/** The inputs of one run of a graph, by name. */
export type Feed = Readonly<Record<string, Values<Float32Array | Int32Array>>>;

export function countElements(shape: readonly number[]): number {
  return shape.reduce((size, length) => size * length, 1);
}

/** Validates a stored float32 tensor, including that `data` fills `shape`. */
export const valuesSchema: z.ZodType<Values> = z
  .object({ data: tensorSchemas.float32, shape: z.array(z.int().min(0)) })
  .refine(({ data, shape }) => data.length === countElements(shape));

/** Validates stored float32 tensors by name. */
export const namedValuesSchema: z.ZodType<NamedValues> = z.record(z.string(), valuesSchema);

/**
 * Creates a float32 tensor of zeros.
 *
 * @param shape - The size of each axis.
 * @returns The tensor.
 * @example
 * zeros(2, 3).data.length; // 6
 */
export function zeros(...shape: number[]): Values {
  return { data: new Float32Array(countElements(shape)), shape };
}

/**
 * Maps the values of a record.
 *
 * @param record - The input record.
 * @param transform - Called with each value and its key.
 * @returns A record with the same keys.
 * @example
 * mapRecord({ bias: zeros(3) }, ({ shape }) => shape); // { bias: [3] }
 */
export function mapRecord<From, To>(
  record: Readonly<Record<string, From>>,
  transform: (value: From, name: string) => To,
): Record<string, To> {
  return Object.fromEntries(
    Object.entries(record).map(([name, value]) => [name, transform(value, name)]),
  );
}
