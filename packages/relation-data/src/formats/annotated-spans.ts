// Resolves the entity ids in an annotation tool's relations to spans.
import type { ErrorLocation, FewlabelError } from '@fewlabel/core';
import { createDataError, formatValue, truncateValue, type RowWarnings } from '../input/errors.js';
import { isEmptyValue, parseScalar } from '../input/fields.js';
import { checkLimit } from '../input/limits.js';
import { messages } from '../messages/index.js';
import { CodePoints, type Span } from '../text/code-points.js';

export interface AnnotatedSpan {
  readonly id: unknown;
  readonly pos: readonly unknown[];
  readonly name?: unknown;
  readonly type?: unknown;
}

/** The number of span boundaries that are word boundaries, or -1 if any span is invalid. */
function countWordBoundaries(points: CodePoints, spans: readonly Span[]): number {
  if (!spans.every((span) => points.isValidSpan(span))) return -1;
  const segments = new Intl.Segmenter('zh', { granularity: 'word' }).segment(points.text);
  const isWordStart = (offset: number): boolean => {
    const segment = segments.containing(offset);
    return segment?.index === offset && segment.segment.trim() !== '';
  };
  const isWordEnd = (offset: number): boolean => {
    const { index = 0, segment = '' } = segments.containing(offset - 1) ?? {};
    return index + segment.length === offset && segment.trim() !== '';
  };
  return spans.reduce((sum, [start, end]) => sum + +isWordStart(start) + +isWordEnd(end), 0);
}

/**
 * Browsers count UTF-16 units and Python counts code points. Spans without names cannot be verified,
 * so where the two differ, this chooses the convention that matches more word boundaries.
 */
function convertToCodePoints(
  text: string,
  entities: readonly AnnotatedSpan[],
  location: ErrorLocation,
  warnings: RowWarnings,
): readonly AnnotatedSpan[] {
  if (!entities.every(({ name, pos }) => isEmptyValue(name) && pos.every(Number.isInteger)))
    return entities;
  const points = new CodePoints(text);
  const inputSpans = entities.map(({ pos }) => pos as Span);
  const convertedSpans = inputSpans.map(([start, end]): Span => [
    points.toUnit(start),
    points.toUnit(end),
  ]);
  if (inputSpans.every(([, end], index) => end === convertedSpans[index][1])) return entities;
  const utf16Margin =
    countWordBoundaries(points, inputSpans) - countWordBoundaries(points, convertedSpans);
  if (utf16Margin === 0) warnings.add(messages.ambiguousOffsets(), location);
  if (utf16Margin <= 0) return entities;
  warnings.add(messages.offsetConvention({ convention: 'utf16' }), location);
  return entities.map((entity, index) => ({ ...entity, pos: points.toPos(inputSpans[index]) }));
}

export interface EntityLookup {
  /** With offsets in code points, unless they have names to check them against. */
  readonly entities: readonly AnnotatedSpan[];
  /** Returns an error for an unknown id, so that only its relation is skipped. */
  getEntity(id: unknown): AnnotatedSpan | FewlabelError;
}

export function createEntityLookup(
  text: string,
  inputEntities: readonly AnnotatedSpan[],
  location: ErrorLocation,
  warnings: RowWarnings,
): EntityLookup {
  checkLimit('textLength', text.length, location);
  const parseId = (id: unknown): string => parseScalar(id, 'entityId', location) ?? '';
  const entities = convertToCodePoints(text, inputEntities, location, warnings);
  const entitiesById = new Map(entities.map((entity) => [parseId(entity.id), entity]));
  return {
    entities,
    getEntity: (id) =>
      (isEmptyValue(id) ? undefined : entitiesById.get(parseId(id))) ??
      createDataError(messages.unknownEntityId({ id: truncateValue(parseId(id)) }), location),
  };
}

/** The item at `index`, or an error as `getEntity` returns it. */
export function getIndexedEntity<Item>(
  entities: readonly Item[],
  index: unknown,
  location: ErrorLocation,
): Item | FewlabelError {
  if (typeof index === 'number' && index in entities) return entities[index];
  return createDataError(messages.unknownEntityId({ id: formatValue(index) }), location);
}
