// The types of triples and entity records, and their validation.
import { withMessage, type ErrorLocation } from '@fewlabel/core';
import * as z from 'zod';
import { createDataError, getTypeName } from '../input/errors.js';
import { isObject, parseScalar, type Fields } from '../input/fields.js';
import { checkLimit, LIMITS } from '../input/limits.js';
import { messages } from '../messages/index.js';
import type { FieldName } from '../messages/terms.js';

/** A known relation between two entities. */
export interface Triple {
  /** The subject: a name, an alias or an id. */
  readonly head: string;
  /** The relation's label. */
  readonly relation: string;
  /** The object: a name, an alias or an id. */
  readonly tail: string;
  /** The head's entity type. */
  readonly headType?: string;
  /** The tail's entity type. */
  readonly tailType?: string;
}

/** An entity in a list of known entities. */
export interface EntityRecord {
  /** The main name. */
  readonly name: string;
  /** Other names of the same entity. */
  readonly aliases?: readonly string[];
  /** The entity type, such as `city`. */
  readonly type?: string;
  /** Default: `entityId(name)`. */
  readonly id?: string;
}

/** The entity types that a relation may join. An absent type matches any. */
export type RelationTypes = Pick<Triple, 'relation' | 'headType' | 'tailType'>;

const VISIBLE_CHARACTER = /[^\s\p{Default_Ignorable_Code_Point}]/u;

export function isValidName(text: string): boolean {
  return VISIBLE_CHARACTER.test(text) && text.length <= LIMITS.nameLength;
}

function parseOptional(
  value: unknown,
  field: FieldName,
  location: ErrorLocation,
): string | undefined {
  if (typeof value === 'string') return value.trim() || undefined;
  return parseScalar(value, field, location);
}

function parseRequired(value: unknown, field: FieldName, location: ErrorLocation): string {
  const text = parseOptional(value, field, location);
  if (text === undefined || !VISIBLE_CHARACTER.test(text))
    throw createDataError(messages.missingField({ field }), location);
  checkLimit('nameLength', text.length, location);
  return text;
}

export function checkRelationTypes(fields: Fields, location: ErrorLocation): RelationTypes {
  return {
    relation: parseRequired(fields.relation, 'relation', location),
    headType: parseOptional(fields.headType, 'headType', location),
    tailType: parseOptional(fields.tailType, 'tailType', location),
  };
}

/** A phrase that states a relation. */
export interface RelationDescription {
  /** The relation's label. */
  readonly relation: string;
  /** Such as `{tail}, the founder of {head}`. */
  readonly description: string;
}

export function checkDescription(fields: Fields, location: ErrorLocation): RelationDescription {
  return {
    relation: parseRequired(fields.relation, 'relation', location),
    description: parseRequired(fields.description, 'description', location),
  };
}

export function checkTriple(fields: Fields, location: ErrorLocation): Triple {
  const { relation, headType, tailType } = checkRelationTypes(fields, location);
  const head = parseRequired(fields.head, 'head', location);
  return { head, relation, tail: parseRequired(fields.tail, 'tail', location), headType, tailType };
}

export function checkEntity(fields: Fields, location: ErrorLocation): EntityRecord {
  const { aliases = [] } = fields;
  if (!Array.isArray(aliases))
    throw createDataError(messages.invalidStringArray({ key: 'aliases' }), location);
  return {
    name: parseRequired(fields.name, 'entityName', location),
    aliases: aliases.map((alias) => parseRequired(alias, 'alias', location)),
    type: parseOptional(fields.type, 'entityType', location),
    id: parseOptional(fields.id, 'id', location),
  };
}

/** Validates each item of an array. An error's `row` is the item's index plus 1. */
export function checkList<Item>(
  list: readonly unknown[],
  checkItem: (fields: Fields, location: ErrorLocation) => Item,
): Item[] {
  return Array.from(list, (item, index) => {
    const location = { row: index + 1 };
    if (!isObject(item))
      throw createDataError(messages.expectedObject({ type: getTypeName(item) }), location);
    return checkItem(item, location);
  });
}

/**
 * Creates the zod schema of an array option whose items are validated later, with row numbers.
 *
 * @param name - The name of the items, for the error message.
 * @returns A schema that accepts any array, without copying it.
 * @example
 * z.strictObject({ triples: listOption<Triple>('triples') });
 */
export function listOption<Item>(name: string): z.ZodType<readonly Item[], readonly Item[]> {
  return z.custom<readonly Item[]>(Array.isArray, withMessage(messages.expectedArray({ name })));
}
