// Converts examples to JSON lines or table rows.
import type { OutputRow } from '@fewlabel/table-io';
import type { Entity, RelationExample } from '../examples/example.js';
import type { Fields } from '../input/fields.js';

const BATCH_ROWS = 1000;
const JSON_KEYS = ['id', 'text', 'h', 't', 'relation'];
const EXAMPLE_KEYS = new Set([...JSON_KEYS, 'line', 'extra']);
const ENTITY_FIELD = /^[ht]\.(?!(?:name|pos|type)$)/;

const COLUMNS: Readonly<Record<string, (example: RelationExample) => unknown>> = {
  id: ({ id }) => id,
  sentence: ({ text }) => text,
  relation: ({ relation }) => relation,
  head: ({ h }) => h.name,
  head_offset: ({ h }) => h.pos[0],
  tail: ({ t }) => t.name,
  tail_offset: ({ t }) => t.pos[0],
  head_type: ({ h }) => h.type,
  tail_type: ({ t }) => t.type,
};
const COLUMN_NAMES = Object.keys(COLUMNS);
const OPTIONAL_COLUMNS = ['id', 'head_type', 'tail_type'];

function* mapInBatches<Row>(
  examples: readonly RelationExample[],
  toRow: (example: RelationExample) => Row,
): Generator<Row[]> {
  for (let start = 0; start < examples.length; start += BATCH_ROWS) {
    yield examples.slice(start, start + BATCH_ROWS).map(toRow);
  }
}

/** `extra` and any additional fields. One with a `reserved` name gets the prefix `source_`. */
export function getExtraFields(
  example: RelationExample,
  reserved: readonly string[],
): Map<string, unknown> {
  const fields = new Map<string, unknown>();
  const add = (key: string, value: unknown): unknown =>
    fields.set(reserved.includes(key) ? `source_${key}` : key, value);
  const { extra = {} } = example;
  for (const key of Object.keys(extra)) add(key, extra[key]);
  for (const key of Object.keys(example))
    if (!EXAMPLE_KEYS.has(key)) add(key, example[key as keyof RelationExample]);
  return fields;
}

/** Sets a field whose name is the user's, and so may be `__proto__`. */
function setField(record: Fields, key: string, value: unknown): void {
  if (key === '__proto__') Object.defineProperty(record, key, { value, enumerable: true });
  else record[key] = value;
}

/** A field such as `h.id` is nested in its entity. */
function toJsonLine(example: RelationExample): string {
  const { id, text, relation } = example;
  const toFields = ({ name, pos, type }: Entity): Fields => ({ name, pos, type });
  const row = { id, text, h: toFields(example.h), t: toFields(example.t), relation };
  for (const [key, value] of getExtraFields(example, JSON_KEYS)) {
    if (ENTITY_FIELD.test(key)) setField(key[0] === 'h' ? row.h : row.t, key.slice(2), value);
    else setField(row, key, value);
  }
  return `${JSON.stringify(row)}\n`;
}

export function* toJsonLines(examples: readonly RelationExample[]): Generator<string> {
  for (const lines of mapInBatches(examples, toJsonLine)) yield lines.join('');
}

export function toCell(value: unknown): string | number {
  if (typeof value === 'string' || typeof value === 'number') return value;
  if (value === undefined || value === null) return '';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

export function toTable(examples: readonly RelationExample[]): {
  columns: string[];
  batches: Iterable<OutputRow[]>;
} {
  const standardColumns = Object.entries(COLUMNS).filter(
    ([name, getValue]) =>
      !OPTIONAL_COLUMNS.includes(name) || examples.some((row) => getValue(row) !== undefined),
  );
  const extraNames = new Set<string>();
  for (const example of examples) {
    for (const name of getExtraFields(example, COLUMN_NAMES).keys()) extraNames.add(name);
  }
  return {
    columns: [...standardColumns.map(([name]) => name), ...extraNames],
    batches: mapInBatches(examples, (example) => {
      const extraFields = getExtraFields(example, COLUMN_NAMES);
      return [
        ...standardColumns.map(([, getValue]) => getValue(example)),
        ...Array.from(extraNames, (name) => extraFields.get(name)),
      ].map(toCell);
    }),
  };
}
