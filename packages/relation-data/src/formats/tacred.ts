// TACRED: JSON records whose token ranges include their end.
import type { ErrorLocation } from '@fewlabel/core';
import type { RawExample } from '../examples/example.js';
import { createDataError, formatValue } from '../input/errors.js';
import { omitKeys, type Fields } from '../input/fields.js';
import { messages } from '../messages/index.js';
import type { FormatDefinition } from './format.js';
import { JoinedTokens } from './tokens.js';

const ENTITY_PREFIXES = ['subj', 'obj'];
const PARSED_KEYS = [
  ...['id', 'relation', 'token', 'tokens'],
  ...ENTITY_PREFIXES.flatMap((prefix) => [`${prefix}_start`, `${prefix}_end`, `${prefix}_type`]),
];

function parseRecord(record: Fields, location: ErrorLocation): RawExample {
  const tokens = new JoinedTokens(record.token ?? record.tokens, location);
  const [h, t] = ENTITY_PREFIXES.map((prefix) => {
    const [start, end] = [record[`${prefix}_start`], record[`${prefix}_end`]];
    const entity = tokens.getEntity(start, end);
    if (entity) return { ...entity, type: record[`${prefix}_type`] };
    const params = { prefix, range: formatValue([start, end]), tokenCount: tokens.tokenCount };
    throw createDataError(messages.invalidTacredRange(params), location);
  });
  const { relation, id } = record;
  return { text: tokens.text, h, t, relation, id, extra: omitKeys(record, PARSED_KEYS) };
}

export const tacred: FormatDefinition = {
  json: {
    matchesRecord: (record) => 'subj_start' in record || 'obj_start' in record,
    createParser: () => parseRecord,
  },
};
