// Converts an annotated document to an example for each relation, and one for each unlinked pair.
import { FewlabelError, mixBits, type ErrorLocation } from '@fewlabel/core';
import { normalizeName } from '@fewlabel/table-io';
import type { Entity } from '../examples/example.js';
import { locateEntity } from '../examples/locate-entities.js';
import { createDataError } from '../input/errors.js';
import { parseScalar, type Fields } from '../input/fields.js';
import { checkLimit } from '../input/limits.js';
import { messages } from '../messages/index.js';
import { CodePoints } from '../text/code-points.js';
import { splitSentences } from '../text/sentences.js';
import type { ExampleSource } from './example-source.js';

/** Each end is an entity as in `RawExample`, or the `FewlabelError` from looking it up. */
export interface AnnotatedRelation {
  readonly h: unknown;
  readonly t: unknown;
  readonly relation: unknown;
  /** Default: the document's line. */
  readonly line?: number;
}

export interface AnnotatedDocument {
  readonly text: unknown;
  /** Example n has the id `<id>:<n>`. */
  readonly id?: unknown;
  readonly extra?: Fields;
  /** The annotated entities, linked or not. The ends of `relations` need not be listed. */
  readonly entities: readonly unknown[];
  readonly relations: readonly AnnotatedRelation[];
  /** Whether any two entities may be paired. Default: only those in the same sentence. */
  readonly isSingleSentence?: boolean;
  /** Whether two of `entities` are linked by an annotation that `relations` omits. */
  isLinked?(first: unknown, second: unknown): boolean;
}

interface Mention {
  readonly entity: Entity;
  readonly nameKey: string;
  /** The item of `entities`, if it is one. */
  readonly raw?: unknown;
}

/** An entity is paired with this many following ones, so the number of examples is linear. */
const MAX_PAIR_DISTANCE = 20;

function getPairKey(first: string, second: string): string {
  return first < second ? `${first}\0${second}` : `${second}\0${first}`;
}

/** Each distinct span once, in text order, grouped by sentence. */
function groupBySentence(
  mentions: readonly Mention[],
  sentenceOffsets: readonly number[],
): Mention[][] {
  const bySpan = new Map<string, Mention>();
  for (const mention of mentions) bySpan.getOrInsert(mention.entity.pos.join(), mention);
  const sorted = [...bySpan.values()].sort((a, b) => a.entity.pos[0] - b.entity.pos[0]);
  let sentenceIndex = 0;
  const groups = Map.groupBy(sorted, ({ entity }) => {
    while (sentenceOffsets[sentenceIndex + 1] <= entity.pos[0]) sentenceIndex++;
    return sentenceIndex;
  });
  return [...groups.values()];
}

/** Each pair of names once, at its closest mentions. */
function* listUnlinkedPairs(
  mentions: readonly Mention[],
  isLinked: (first: Mention, second: Mention) => boolean,
): Generator<[Entity, Entity]> {
  const usedKeys = new Set<string>();
  for (let distance = 1; distance <= Math.min(MAX_PAIR_DISTANCE, mentions.length); distance++) {
    for (let index = distance; index < mentions.length; index++) {
      const [first, second] = [mentions[index - distance], mentions[index]];
      const key = getPairKey(first.nameKey, second.nameKey);
      const overlaps = first.entity.pos[1] > second.entity.pos[0];
      if (overlaps || first.nameKey === second.nameKey || usedKeys.has(key)) continue;
      if (isLinked(first, second)) continue;
      usedKeys.add(key);
      // A fixed direction would let a model infer "no relation" from the order of the entities.
      const isReversed = mixBits(first.entity.pos[1] * 31 + second.entity.pos[1]) % 2 !== 0;
      yield isReversed ? [second.entity, first.entity] : [first.entity, second.entity];
    }
  }
}

export function addDocument(
  source: ExampleSource,
  document: AnnotatedDocument,
  line: number,
): void {
  const { text, extra, relations } = document;
  const location: ErrorLocation = { file: source.file, row: line };
  if (typeof text !== 'string')
    throw createDataError(messages.missingField({ field: 'text' }), location);
  if (relations.length + document.entities.length === 0) return;
  checkLimit('textLength', text.length, location);
  const documentId = parseScalar(document.id, 'id', location);
  let exampleCount = 0;
  const createId = (): string | undefined => documentId && `${documentId}:${++exampleCount}`;
  const points = new CodePoints(text);
  const toMention = (entity: Entity, raw?: unknown): Mention => ({
    entity,
    nameKey: normalizeName(entity.name),
    raw,
  });
  const locateMention = (raw: unknown): Mention[] => {
    const entity = raw instanceof FewlabelError ? undefined : locateEntity(points, raw);
    return entity ? [toMention(entity, raw)] : [];
  };

  const mentions = document.entities.flatMap(locateMention);
  // A pair of names that is linked anywhere in the document is never "no relation".
  const linkedKeys = new Set<string>();
  // The other end of an invalid relation is unknown, so no pair with these names is "no relation".
  const excludedNames = new Set<string>();
  for (const { h, t, relation, line: relationLine = line } of relations) {
    const error = [h, t].find((end) => end instanceof FewlabelError);
    if (error) source.skipRow(error);
    const example = error
      ? undefined
      : source.addExample({ text, h, t, relation, id: createId(), extra }, relationLine);
    const ends = example
      ? [toMention(example.h), toMention(example.t)]
      : [h, t].flatMap(locateMention);
    if (ends.length === 2) linkedKeys.add(getPairKey(ends[0].nameKey, ends[1].nameKey));
    else if (ends.length === 1) excludedNames.add(ends[0].nameKey);
    if (example) mentions.push(...ends);
  }
  if (!source.settings.unlinkedPairs || mentions.length < 2) return;

  const isLinked = (first: Mention, second: Mention): boolean =>
    linkedKeys.has(getPairKey(first.nameKey, second.nameKey)) ||
    excludedNames.has(first.nameKey) ||
    excludedNames.has(second.nameKey) ||
    (document.isLinked?.(first.raw, second.raw) ?? false);
  const offsets = document.isSingleSentence ? [] : splitSentences(text).map(({ offset }) => offset);
  const hasExtra = extra !== undefined && Object.keys(extra).length > 0;
  for (const group of groupBySentence(mentions, offsets)) {
    for (const [h, t] of listUnlinkedPairs(group, isLinked)) {
      const id = createId();
      source.addUnlinkedExample({
        text,
        h,
        t,
        ...(id && { id }),
        line,
        ...(hasExtra && { extra }),
      });
    }
  }
}
