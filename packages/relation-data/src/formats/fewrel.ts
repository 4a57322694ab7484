// FewRel: an object from each relation to its sentences. An entity is [name, id, mentions], and a
// mention is a list of token indices.
import type { ErrorLocation } from '@fewlabel/core';
import type { RawExample } from '../examples/example.js';
import { createDataError, formatValue } from '../input/errors.js';
import { isObject, omitKeys, type Fields } from '../input/fields.js';
import { checkLimit } from '../input/limits.js';
import { messages } from '../messages/index.js';
import type { EntityRole } from '../messages/terms.js';
import type { FormatDefinition } from './format.js';
import { chooseClosestPair, JoinedTokens, type TokenEntity } from './tokens.js';

/** The Hugging Face copy has `{ text, type, indices }`, where `type` is the id. */
function getEntityFields(entity: unknown): unknown[] {
  if (isObject(entity)) return [entity.text, entity.type, entity.indices];
  return Array.isArray(entity) ? entity : [];
}

function parseMentions(
  tokens: JoinedTokens,
  [name, , mentions]: readonly unknown[],
  role: EntityRole,
  location: ErrorLocation,
): TokenEntity[] {
  const indexLists: unknown[] = Array.isArray(mentions) ? mentions : [];
  checkLimit('occurrences', indexLists.length, location);
  const entities = indexLists.flatMap((indices) =>
    Array.isArray(indices) ? (tokens.getEntity(indices[0], indices.at(-1)) ?? []) : [],
  );
  if (entities.length > 0) return entities;
  const params = { role, name: typeof name === 'string' ? name : '', range: formatValue(mentions) };
  const detail = messages.invalidTokenRange({ ...params, tokenCount: tokens.tokenCount });
  throw createDataError(detail, location);
}

function parseRecord(record: Fields, location: ErrorLocation): RawExample {
  const tokens = new JoinedTokens(record.tokens, location);
  const [head, tail] = [record.h ?? record.head, record.t ?? record.tail].map(getEntityFields);
  const [h, t] = chooseClosestPair(
    parseMentions(tokens, head, 'head', location),
    parseMentions(tokens, tail, 'tail', location),
  );
  const extra = {
    ...omitKeys(record, ['tokens', 'h', 't', 'head', 'tail', 'relation', 'id']),
    'h.id': head[1],
    't.id': tail[1],
  };
  return { text: tokens.text, h, t, relation: record.relation, id: record.id, extra };
}

function listRecords(value: unknown): unknown[] | undefined {
  if (!isObject(value) || !Object.values(value).every(Array.isArray)) return undefined;
  return Object.entries(value).flatMap(([relation, records]) =>
    (records as unknown[]).map((record) => (isObject(record) ? { ...record, relation } : record)),
  );
}

export const fewRel: FormatDefinition = {
  json: {
    matchesRecord: (record) =>
      Array.isArray(record.tokens) && Array.isArray(getEntityFields(record.h ?? record.head)[2]),
    createParser: () => parseRecord,
    container: {
      prefix: /^\{\s*"(?!spo_list")[^"]*"\s*:\s*\[\s*\{\s*"(?:tokens|h|t)"\s*:\s*\[/,
      listRecords,
    },
  },
};
