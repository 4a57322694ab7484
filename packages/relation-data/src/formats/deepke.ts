// DeepKE: flat rows with named columns, in a table or in JSON.
import { FewlabelError, type ErrorLocation } from '@fewlabel/core';
import { openTable, type Table } from '@fewlabel/table-io';
import type { RawExample } from '../examples/example.js';
import { isEmptyValue } from '../input/fields.js';
import { createMissingColumnError, EXAMPLE_COLUMNS, findRoles } from '../input/named-rows.js';
import {
  listRequestedNames,
  type LayoutOptions,
  type RequestedColumns,
} from '../input/named-rows.js';
import type { ExampleSource } from './example-source.js';
import type { FormatDefinition, RecordParser } from './format.js';
import { hasMarkup, parseMarkup } from './markup.js';

type Role = keyof typeof EXAMPLE_COLUMNS;
type RowParser = (cells: readonly unknown[], location: ErrorLocation) => RawExample;

const REQUIRED_COLUMNS = ['sentence', 'head', 'tail'];

/** Whether `line` has several known column names, or the text column's name alone. */
function isHeader(line: string, delimiters: readonly string[]): boolean {
  return delimiters.some((delimiter) => {
    const columns = line.replaceAll('"', '').split(delimiter, 200);
    const roles = findRoles(columns, EXAMPLE_COLUMNS);
    return roles.size > 1 || (roles.has('text') && columns.length === 1);
  });
}

/** Without a head and a tail column, each sentence must have `<e1>` and `<e2>` tags. */
function createRowParser(
  columns: readonly string[],
  requested: RequestedColumns<string>,
  headerLocation: ErrorLocation,
): RowParser {
  const roles = findRoles(columns, EXAMPLE_COLUMNS, requested, headerLocation.file);
  if (!roles.has('text'))
    throw createMissingColumnError('sentence', REQUIRED_COLUMNS, columns, headerLocation);
  const missingRole = (['head', 'tail'] as const).find((role) => !roles.has(role));
  const mappedIndices = new Set(roles.values());
  const extraIndices = [...columns.keys()].filter((index) => !mappedIndices.has(index));
  let isTagged = false;
  return (cells, location) => {
    const getCell = (role: Role): unknown => cells[roles.get(role) ?? -1];
    const text = getCell('text');
    const commonFields = {
      relation: getCell('relation'),
      id: getCell('id'),
      extra: Object.fromEntries(
        extraIndices
          .filter((index) => !isEmptyValue(cells[index]))
          .map((index) => [columns[index], cells[index]]),
      ),
    };
    const h = { name: getCell('head'), start: getCell('headOffset'), type: getCell('headType') };
    const t = { name: getCell('tail'), start: getCell('tailOffset'), type: getCell('tailType') };
    if (!missingRole) return { ...commonFields, text, h, t };
    isTagged ||= typeof text === 'string' && hasMarkup(text);
    if (!isTagged) throw createMissingColumnError(missingRole, REQUIRED_COLUMNS, columns, location);
    const parsed = parseMarkup(typeof text === 'string' ? text : '', location);
    return {
      ...commonFields,
      text: parsed.text,
      h: { ...h, ...parsed.h },
      t: { ...t, ...parsed.t },
    };
  };
}

/** Reuses the row parser while consecutive records have the same keys. */
function createRecordParser({ settings, examples }: ExampleSource): RecordParser {
  let cached: { signature: string; parseRow: RowParser } | undefined;
  return (record, location) => {
    const keys = Object.keys(record);
    const signature = JSON.stringify(keys);
    try {
      if (cached?.signature !== signature)
        cached = { signature, parseRow: createRowParser(keys, settings.columns, location) };
      return cached.parseRow(Object.values(record), location);
    } catch (error) {
      // After the first record, a missing key is an error of that record alone.
      const isRowError = error instanceof FewlabelError && examples.length > 0;
      throw isRowError && error.code === 'UNKNOWN_COLUMN'
        ? new FewlabelError('INVALID_DATA', error.detail, location)
        : error;
    }
  };
}

export function openExampleTable(
  file: string,
  layout: LayoutOptions,
  requested: RequestedColumns<string>,
): Promise<Table> {
  const expectColumns = [
    ...listRequestedNames(requested),
    ...Object.values(EXAMPLE_COLUMNS).flat(),
  ];
  return openTable(file, { ...layout, expectColumns });
}

export async function readTable(source: ExampleSource): Promise<void> {
  const { file, layout, settings } = source;
  const table = await openExampleTable(file, layout, settings.columns);
  const parseRow = createRowParser(table.columns, settings.columns, { file });
  for await (const rows of table.batches()) {
    for (const { cells, line } of rows) {
      const example = source.tryRow(() => parseRow(cells, { file, row: line }));
      if (example) source.addExample(example, line);
    }
  }
}

export const deepKe: FormatDefinition = {
  json: {
    matchesRecord: (record) => findRoles(Object.keys(record), EXAMPLE_COLUMNS).has('text'),
    createParser: createRecordParser,
  },
  text: { matchesLine: isHeader, readFile: readTable },
};
