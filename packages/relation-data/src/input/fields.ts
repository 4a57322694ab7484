// Reads the fields of unvalidated records.
import type { ErrorLocation } from '@fewlabel/core';
import { messages } from '../messages/index.js';
import type { FieldName } from '../messages/terms.js';
import { createDataError, getTypeName } from './errors.js';

export type Fields = Record<string, unknown>;

const SCALAR_TYPES = ['string', 'number', 'boolean', 'bigint'];

export function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Whether a field is undefined, null or only white space. */
export function isEmptyValue(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && !value.trim());
}

/** A scalar field as a string, or `undefined` when it is empty. */
export function parseScalar(
  value: unknown,
  field: FieldName,
  location: ErrorLocation,
): string | undefined {
  if (isEmptyValue(value) || Number.isNaN(value)) return undefined;
  if (SCALAR_TYPES.includes(typeof value)) return String(value);
  throw createDataError(messages.nonScalarField({ field, type: getTypeName(value) }), location);
}

/** A field that is an array of objects. An empty field gives an empty array. */
export function parseObjectArray(value: unknown, key: string, location: ErrorLocation): Fields[] {
  if (isEmptyValue(value)) return [];
  if (Array.isArray(value) && value.every(isObject)) return value;
  throw createDataError(messages.invalidObjectArray({ key }), location);
}

export function omitKeys(record: object, keys: readonly string[]): Fields {
  return Object.fromEntries(Object.entries(record).filter(([key]) => !keys.includes(key)));
}
