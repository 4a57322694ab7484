// Converts the two entities of a row, with or without offsets, to validated spans of its text.
import { FewlabelError, type ErrorLocation } from '@fewlabel/core';
import type { Message } from '@fewlabel/core/messages';
import { isMissing, parseNumber } from '@fewlabel/table-io';
import { createDataError, formatValue, RowWarnings, truncateValue } from '../input/errors.js';
import { isEmptyValue, isObject, parseScalar, type Fields } from '../input/fields.js';
import { messages } from '../messages/index.js';
import type { EntityRole } from '../messages/terms.js';
import { CodePoints, type Span } from '../text/code-points.js';
import type { Entity, RawExample } from './example.js';
import { choosePair, findOccurrences, type Occurrence } from './find-names.js';
import { parseSpan } from './parse-span.js';

interface RowContext {
  readonly points: CodePoints;
  readonly location: ErrorLocation;
  readonly warnings: RowWarnings;
}

interface ParsedEntity {
  readonly type?: string;
  readonly hasOffsets: boolean;
  readonly occurrences: readonly Occurrence[];
}

const FIELDS_BY_ROLE = {
  head: { name: 'headName', type: 'headType' },
  tail: { name: 'tailName', type: 'tailType' },
} as const;

/** A non-negative integer, from a number or a string. */
function parseOffset(value: unknown): number | undefined {
  const number = typeof value === 'string' ? parseNumber(value) : value;
  return typeof number === 'number' && Number.isInteger(number) && number >= 0 ? number : undefined;
}

/** Returns `[start, end]`, `[start]`, or `undefined` for an entity without offsets. */
function parseOffsets(
  { pos, start }: Fields,
  role: EntityRole,
  location: ErrorLocation,
): number[] | undefined {
  if (!isEmptyValue(pos)) {
    const offsets = Array.isArray(pos) && pos.length === 2 ? pos.map(parseOffset) : [undefined];
    if (offsets.every((offset) => offset !== undefined)) return offsets;
    throw createDataError(messages.invalidPosition({ role, value: formatValue(pos) }), location);
  }
  if (isEmptyValue(start) || (typeof start === 'string' && isMissing(start))) return undefined;
  const offset = parseOffset(start);
  if (offset !== undefined) return [offset];
  throw createDataError(
    messages.invalidOffset({ role, value: truncateValue(String(start)) }),
    location,
  );
}

function describeMismatch(
  points: CodePoints,
  role: EntityRole,
  name: string | undefined,
  offsets: readonly number[],
): Message {
  if (name === undefined) return messages.emptySpan({ role, offsets });
  const start = points.toUnit(offsets[0]);
  const end = offsets.length > 1 ? points.toUnit(offsets[1]) : start + name.length;
  const actual = truncateValue(points.text.slice(start, end));
  return messages.spanMismatch({ role, name: truncateValue(name), offsets, actual });
}

function parseEntity(
  entity: unknown,
  role: EntityRole,
  { points, location, warnings }: RowContext,
): ParsedEntity {
  const fields = isObject(entity) ? entity : { name: entity };
  const name = parseScalar(fields.name, FIELDS_BY_ROLE[role].name, location);
  const type = parseScalar(fields.type, FIELDS_BY_ROLE[role].type, location)?.trim();
  const offsets = parseOffsets(fields, role, location);
  if (offsets && (name !== undefined || offsets.length === 2)) {
    const match = parseSpan(points, { name, start: offsets[0], end: offsets.at(1) });
    if (!match) throw createDataError(describeMismatch(points, role, name, offsets), location);
    if (match.convention)
      warnings.add(messages.offsetConvention({ convention: match.convention }), location);
    return { type, hasOffsets: true, occurrences: [{ span: match.span, penalty: 0 }] };
  }
  if (name === undefined) throw createDataError(messages.missingEntity({ role }), location);
  const occurrences = findOccurrences(points, name.trim(), location);
  if (occurrences.length > 0) return { type, hasOffsets: false, occurrences };
  const params = { role, name: truncateValue(name), text: truncateValue(points.text) };
  throw createDataError(messages.nameNotInText(params), location);
}

function createEntity(points: CodePoints, span: Span, { type }: ParsedEntity): Entity {
  return {
    name: points.text.slice(...span),
    pos: points.toPos(span),
    ...(type !== undefined && { type }),
  };
}

/** One entity at its offsets or at its first occurrence, or `undefined` if it is invalid. */
export function locateEntity(points: CodePoints, entity: unknown): Entity | undefined {
  try {
    const parsed = parseEntity(entity, 'head', {
      points,
      location: {},
      warnings: new RowWarnings(),
    });
    return createEntity(points, parsed.occurrences[0].span, parsed);
  } catch (error) {
    if (error instanceof FewlabelError) return undefined;
    throw error;
  }
}

export function locateEntities(
  text: string,
  { h, t }: RawExample,
  location: ErrorLocation,
  warnings: RowWarnings,
): { h: Entity; t: Entity } {
  const points = new CodePoints(text);
  const context = { points, location, warnings };
  const [head, tail] = [parseEntity(h, 'head', context), parseEntity(t, 'tail', context)];
  const spans =
    head.hasOffsets && tail.hasOffsets
      ? [head.occurrences[0].span, tail.occurrences[0].span]
      : choosePair(head.occurrences, tail.occurrences);
  if (!spans) {
    const name = truncateValue(text.slice(...head.occurrences[0].span));
    throw createDataError(messages.identicalEntities({ name }), location);
  }
  return { h: createEntity(points, spans[0], head), t: createEntity(points, spans[1], tail) };
}
