// doccano's relation export: a document with its entities and the relations between them.
import type { ErrorLocation } from '@fewlabel/core';
import { createDataError, type RowWarnings } from '../input/errors.js';
import { omitKeys, parseObjectArray, type Fields } from '../input/fields.js';
import { messages } from '../messages/index.js';
import type { AnnotatedDocument } from './annotated-document.js';
import { createEntityLookup } from './annotated-spans.js';
import type { FormatDefinition } from './format.js';

function parseDocument(
  record: Fields,
  location: ErrorLocation,
  warnings: RowWarnings,
): AnnotatedDocument {
  const { text } = record;
  if (typeof text !== 'string')
    throw createDataError(messages.missingField({ field: 'text' }), location);
  const relations = parseObjectArray(record.relations, 'relations', location);
  const spans = parseObjectArray(record.entities, 'entities', location).map((entity) => ({
    id: entity.id,
    pos: [entity.start_offset, entity.end_offset],
    type: entity.label,
  }));
  const { entities, getEntity } = createEntityLookup(text, spans, location, warnings);
  return {
    text,
    id: record.id,
    extra: omitKeys(record, ['id', 'text', 'entities', 'relations']),
    entities,
    relations: relations.map((relation) => ({
      h: getEntity(relation.from_id),
      t: getEntity(relation.to_id),
      relation: relation.type ?? relation.label,
    })),
  };
}

export const doccano: FormatDefinition = {
  json: {
    matchesRecord: (record) => 'relations' in record || 'entities' in record,
    createParser: () => parseDocument,
  },
};
