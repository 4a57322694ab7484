// Formats a graph as the two CSV files that neo4j-admin imports. They are a database's input, so every
// value is verbatim, with RFC 4180 quoting and without the formula guard that a spreadsheet needs.
import { formatCsv } from '@fewlabel/table-io';
import type { KnowledgeGraph } from './graph.js';

/** neo4j-admin's default `--array-delimiter`, which has no escape sequence. */
const ARRAY_DELIMITER = ';';

function formatRow(cells: readonly (string | number)[]): string {
  return formatCsv([cells], { guardFormulas: false });
}

/** An item that contains the delimiter is omitted, since the import would split it into wrong items. */
function formatArray(items: readonly string[]): string {
  return items.filter((item) => !item.includes(ARRAY_DELIMITER)).join(ARRAY_DELIMITER);
}

/** JSON without a backslash before a quote, so that `--legacy-style-quoting` does not affect it. */
function formatJson(value: unknown): string {
  return JSON.stringify(value).replace(/\\(["\\])/g, (_, character) =>
    character === '"' ? '\\u0022' : '\\u005c',
  );
}

/** `aliases_json` and `type` are complete, including the values that `formatArray` omits. */
export function* formatNodes({ entities }: KnowledgeGraph): Generator<string> {
  yield formatRow(['id:ID', 'name', 'aliases:string[]', 'type', ':LABEL', 'aliases_json']);
  for (const { id, name, aliases, type } of entities) {
    const labels = formatArray(type === undefined ? ['Entity'] : ['Entity', type]);
    yield formatRow([id, name, formatArray(aliases), type ?? '', labels, formatJson(aliases)]);
  }
}

export function* formatRelationships({ triples }: KnowledgeGraph): Generator<string> {
  yield formatRow([
    ':START_ID',
    ':END_ID',
    'head',
    ':TYPE',
    'tail',
    'confidence:double',
    'evidence',
    ...(triples[0]?.status ? ['status'] : []),
  ]);
  for (const { head, relation, tail, confidence, status, evidence } of triples)
    yield formatRow([
      head.id,
      tail.id,
      head.name,
      relation,
      tail.name,
      confidence,
      formatJson(evidence),
      ...(triples[0].status ? [status ?? ''] : []),
    ]);
}
