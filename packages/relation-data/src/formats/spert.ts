// SpERT: tokens, entities as half-open token ranges, and relations between indices of `entities`.
import type { ErrorLocation } from '@fewlabel/core';
import { omitKeys, parseObjectArray, type Fields } from '../input/fields.js';
import type { AnnotatedDocument } from './annotated-document.js';
import { getIndexedEntity } from './annotated-spans.js';
import type { FormatDefinition } from './format.js';
import { JoinedTokens } from './tokens.js';

function parseSentence(record: Fields, location: ErrorLocation): AnnotatedDocument {
  const tokens = new JoinedTokens(record.tokens, location);
  const entities = parseObjectArray(record.entities, 'entities', location).map(
    ({ start, end, type }) => tokens.parseRange([start, end], type, location),
  );
  return {
    text: tokens.text,
    id: record.id ?? record.orig_id,
    extra: omitKeys(record, ['tokens', 'entities', 'relations', 'id', 'orig_id']),
    entities,
    relations: parseObjectArray(record.relations, 'relations', location).map((relation) => ({
      h: getIndexedEntity(entities, relation.head, location),
      t: getIndexedEntity(entities, relation.tail, location),
      relation: relation.type,
    })),
    isSingleSentence: true,
  };
}

export const spErt: FormatDefinition = {
  json: {
    matchesRecord: ({ tokens, entities, text }) =>
      Array.isArray(tokens) &&
      Array.isArray(entities) &&
      (text === undefined || entities.some((entity) => entity?.start !== undefined)),
    createParser: () => parseSentence,
  },
};
