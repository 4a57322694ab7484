// Validates examples, from a file or from memory.
import { parseOptions, type ErrorLocation } from '@fewlabel/core';
import * as z from 'zod';
import { createDataError, getTypeName, RowWarnings, truncateValue } from '../input/errors.js';
import { isObject, parseScalar } from '../input/fields.js';
import { checkLimit } from '../input/limits.js';
import { messages } from '../messages/index.js';
import type { ExampleInput, RawExample, RelationExample } from './example.js';
import { findCanonicalLabels } from './labels.js';
import { locateEntities } from './locate-entities.js';

/** The options of `checkExamples`. */
export interface CheckOptions {
  /** Whether a row without a relation is an error. Default: false. */
  readonly labelled?: boolean;
}

export const checkOptions = z.strictObject({ labelled: z.boolean().default(false) });

export function checkExample(
  raw: RawExample,
  requiresLabel: boolean,
  location: ErrorLocation,
  warnings: RowWarnings,
): RelationExample {
  const { text, line, extra } = raw;
  if (typeof text !== 'string' || !text.trim())
    throw createDataError(messages.missingField({ field: 'text' }), location);
  checkLimit('textLength', text.length, location);
  const entities = locateEntities(text, raw, location, warnings);
  const relation = parseScalar(raw.relation, 'relation', location)?.trim();
  if (relation === undefined && requiresLabel)
    throw createDataError(messages.missingLabel(), location);
  const id = parseScalar(raw.id, 'id', location);
  return {
    text,
    ...entities,
    ...(relation !== undefined && { relation }),
    ...(id !== undefined && { id }),
    ...(line !== undefined && { line }),
    ...(isObject(extra) && Object.keys(extra).length > 0 && { extra }),
  };
}

export function listLabels(examples: readonly RelationExample[]): string[] {
  return examples.flatMap(({ relation }) => relation ?? []);
}

/** Replaces each label by its canonical form, and adds a warning for each replacement. */
export function canonicalizeLabels(
  examples: readonly RelationExample[],
  canonicalLabels: ReadonlyMap<string, string>,
  warnings: RowWarnings,
): RelationExample[] {
  return examples.map((example) => {
    const { relation: label = '', line: row } = example;
    const relation = canonicalLabels.get(label) ?? label;
    if (relation === label) return example;
    const params = { label: truncateValue(label), canonicalLabel: truncateValue(relation) };
    warnings.add(messages.labelNormalized(params), { row });
    return { ...example, relation };
  });
}

/**
 * Validates examples as `readExamples` does, and locates the entities that have no `pos`.
 *
 * @param examples - The examples to validate. They are not modified.
 * @param options - Whether a label is required.
 * @returns New examples, in which every entity has a `pos` and every label its most frequent form.
 * @throws `INVALID_DATA` or `LIMIT_EXCEEDED`, with the first invalid row; `INVALID_OPTION`.
 * @example
 * checkExamples([{ text: 'Acme owns Bolt', h: { name: 'Acme' }, t: { name: 'Bolt' } }])[0].t.pos; // [10, 14]
 */
export function checkExamples(
  examples: readonly ExampleInput[],
  options?: CheckOptions,
): RelationExample[] {
  const { labelled } = parseOptions(checkOptions, options);
  if (!Array.isArray(examples)) throw createDataError(messages.expectedArray({ name: 'examples' }));
  const warnings = new RowWarnings();
  const checked = Array.from(examples, (example: unknown, index) => {
    const location = { row: index + 1 };
    if (!isObject(example))
      throw createDataError(messages.expectedExample({ type: getTypeName(example) }), location);
    return checkExample(example, labelled, location, warnings);
  });
  return canonicalizeLabels(checked, findCanonicalLabels(listLabels(checked)), warnings);
}
