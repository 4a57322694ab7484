// OpenNRE: JSON records whose positions index either the characters of `text` or the items of `token`.
import type { ErrorLocation } from '@fewlabel/core';
import type { RawExample } from '../examples/example.js';
import { isSameText } from '../examples/labels.js';
import { createDataError, formatValue, truncateValue, type RowWarnings } from '../input/errors.js';
import { isEmptyValue, isObject, omitKeys, parseScalar, type Fields } from '../input/fields.js';
import { messages } from '../messages/index.js';
import type { EntityRole } from '../messages/terms.js';
import type { FormatDefinition } from './format.js';
import { JoinedTokens, restoreBrackets } from './tokens.js';

/** An entity's fields other than name, pos and type, under keys such as `h.id`. */
function getExtraEntityFields(entity: unknown, prefix: string): Fields {
  const fields = isObject(entity) ? omitKeys(entity, ['name', 'pos', 'type']) : {};
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [`${prefix}.${name}`, value]),
  );
}

function convertTokenRange(
  tokens: JoinedTokens,
  entity: unknown,
  role: EntityRole,
  location: ErrorLocation,
  warnings: RowWarnings,
): unknown {
  if (!isObject(entity)) return entity;
  const escapedName = parseScalar(entity.name, `${role}Name`, location);
  const name = escapedName === undefined ? undefined : restoreBrackets(escapedName);
  const { pos, type } = entity;
  if (isEmptyValue(pos)) return { name, type };
  const [start, end] = Array.isArray(pos) && pos.length === 2 ? pos : [];
  const [halfOpen, inclusive] = [tokens.getEntity(start, end - 1), tokens.getEntity(start, end)];
  if (halfOpen && (name === undefined || isSameText(halfOpen.name, name)))
    return { ...halfOpen, type };
  if (inclusive && name !== undefined && isSameText(inclusive.name, name)) {
    warnings.add(messages.offsetConvention({ convention: 'inclusive' }), location);
    return { ...inclusive, type };
  }
  const params = { role, name: truncateValue(name ?? ''), range: formatValue(pos) };
  const message = halfOpen
    ? messages.tokenMismatch({ ...params, actual: truncateValue(halfOpen.name) })
    : messages.invalidTokenRange({ ...params, tokenCount: tokens.tokenCount });
  throw createDataError(message, location);
}

function parseRecord(record: Fields, location: ErrorLocation, warnings: RowWarnings): RawExample {
  const { h, t, relation, id } = record;
  // OpenNRE prefers `text` when both keys exist, and `token` then goes to `extra`.
  const textKey =
    ['text', 'token', 'tokens', 'sentence'].find((key) => !isEmptyValue(record[key])) ?? 'text';
  const extra = {
    ...omitKeys(record, [textKey, 'text', 'h', 't', 'relation', 'id']),
    ...getExtraEntityFields(h, 'h'),
    ...getExtraEntityFields(t, 't'),
  };
  if (!textKey.startsWith('token')) return { text: record[textKey], h, t, relation, id, extra };
  const tokens = new JoinedTokens(record[textKey], location);
  return {
    text: tokens.text,
    h: convertTokenRange(tokens, h, 'head', location, warnings),
    t: convertTokenRange(tokens, t, 'tail', location, warnings),
    relation,
    id,
    extra,
  };
}

export const openNre: FormatDefinition = {
  json: {
    matchesRecord: (record) => 'h' in record || 't' in record,
    createParser: () => parseRecord,
  },
};
