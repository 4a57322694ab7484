// The registry of table formats. To add a format, add a directory and one entry to TABLE_FORMATS.
import { extname } from 'node:path';
import { FewlabelError } from '@fewlabel/core';
import { messages } from './messages.js';
import type { OpenOptions, Table, TableOutput } from './table.js';

/** A format's reader and writer. Both import their modules lazily, to keep start-up fast. */
interface TableFormat {
  /** Lower-case extensions that are read and written. */
  readonly extensions: readonly string[];
  /** Lower-case extensions that are only read. */
  readonly readOnlyExtensions?: readonly string[];
  open(file: string, options: OpenOptions): Promise<Table>;
  encode(output: TableOutput): Promise<AsyncIterable<string | Uint8Array>>;
}

const DELIMITED_TEXT: TableFormat = {
  extensions: ['.csv', '.txt', '.tsv', '.tab'],
  open: async (file, options) => (await import('./csv/csv-table.js')).openCsv(file, options),
  encode: async (output) => (await import('./csv/csv-output.js')).encodeCsv(output),
};

const TABLE_FORMATS: readonly TableFormat[] = [
  DELIMITED_TEXT,
  {
    extensions: ['.xlsx'],
    readOnlyExtensions: ['.xlsm'],
    open: async (file, options) => (await import('./xlsx/xlsx-table.js')).openXlsx(file, options),
    encode: async (output) => (await import('./xlsx/xlsx-output.js')).encodeXlsx(output),
  },
  {
    extensions: ['.jsonl', '.ndjson'],
    open: async (file, options) =>
      (await import('./jsonl/jsonl-table.js')).openJsonl(file, options),
    encode: async (output) => (await import('./jsonl/jsonl-table.js')).encodeJsonl(output),
  },
];

/** Extensions that are rejected, not read as delimited text, unless a format registers them. */
const UNSUPPORTED_EXTENSION = /^\.(?:xls|xlsb|ods|et|numbers|json|parquet|gz|zip)$/;

/** The extensions that `writeTable` accepts, in lower case. */
export const TABLE_EXTENSIONS: string[] = TABLE_FORMATS.flatMap(({ extensions }) => extensions);

/** Returns the format for the extension of `file`. Unknown extensions are delimited text. */
export function getTableFormat(file: string): TableFormat {
  const extension = extname(file).toLowerCase();
  const format = TABLE_FORMATS.find(({ extensions, readOnlyExtensions = [] }) =>
    [...extensions, ...readOnlyExtensions].includes(extension),
  );
  if (format || !UNSUPPORTED_EXTENSION.test(extension)) return format ?? DELIMITED_TEXT;
  const supported = TABLE_FORMATS.map(({ extensions }) => extensions[0]);
  throw new FewlabelError('UNREADABLE_FILE', messages.unsupportedFormat({ extension, supported }), {
    file,
  });
}
