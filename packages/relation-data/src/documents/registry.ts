// The document formats. To add one, write a `DocumentReader`, list it in `READERS`, and remove its
// extensions from `UNSUPPORTED_EXTENSION`. A parser from a library runs in parsers/worker.ts.
import { extname } from 'node:path';
import type { Message } from '@fewlabel/core';
import { createDataError, getTypeName } from '../input/errors.js';
import { isObject, parseScalar } from '../input/fields.js';
import { createMissingColumnError, EXAMPLE_COLUMNS } from '../input/named-rows.js';
import { findRoles, readNamedRows, type LayoutOptions } from '../input/named-rows.js';
import { readFullText, readJsonRecords, readPrefix } from '../input/text-files.js';
import { messages } from '../messages/index.js';
import type { DocumentParser } from './document-parser.js';
import type { TextDocument } from './document.js';
import type { ParseRequest } from './parsers/parsed-document.js';

export interface ReaderContext {
  readonly layout: LayoutOptions;
  /** The user's column names. */
  readonly columns: { readonly text?: string; readonly id?: string };
  readonly parser: DocumentParser;
  readonly signal?: AbortSignal;
  readonly onWarning?: (warning: Message) => void;
}

export type DocumentReader = (file: string, context: ReaderContext) => AsyncIterable<TextDocument>;

const TABLE_COLUMNS = {
  text: [...EXAMPLE_COLUMNS.text, 'content', 'body', '内容', '正文'],
  id: EXAMPLE_COLUMNS.id,
};

const readTableRows: DocumentReader = async function* (file, { layout, columns }) {
  for await (const rows of readNamedRows(file, TABLE_COLUMNS, ['text'], layout, columns))
    for (const { id, text, line } of rows) yield { id: id || `${file}:${line}`, text };
};

const readJsonDocuments: DocumentReader = async function* (file, { layout, columns }) {
  const prefix = await readPrefix(file, layout.encoding);
  for await (const records of readJsonRecords(file, layout.encoding, prefix)) {
    for (const { row, parseValue } of records) {
      const location = { file, row };
      const record = parseValue();
      let [text, id]: unknown[] = [record, undefined];
      if (isObject(record)) {
        const keys = Object.keys(record);
        const roles = findRoles(keys, TABLE_COLUMNS, columns, file);
        if (!roles.has('text')) throw createMissingColumnError('text', ['text'], keys, location);
        const values = Object.values(record);
        [text, id] = [values[roles.get('text') ?? -1] ?? '', values[roles.get('id') ?? -1]];
      }
      if (typeof text !== 'string')
        throw createDataError(messages.invalidDocument({ type: getTypeName(text) }), location);
      yield { id: parseScalar(id, 'id', location) ?? `${file}:${row}`, text };
    }
  }
};

const readPlainText: DocumentReader = async function* (file, { layout }) {
  yield { id: file, text: await readFullText(file, layout.encoding, 'documentBytes') };
};

function createParsingReader(format: ParseRequest['format']): DocumentReader {
  return async function* (file, { layout: { encoding }, parser, signal, onWarning }) {
    const { warning, ...document } = await parser.parseFile({ format, file, encoding }, signal);
    const fileWarning = document.text.trim() === '' ? messages.documentWithoutText() : warning;
    if (fileWarning) onWarning?.(messages.fileWarning({ file, warning: fileWarning }));
    yield { id: file, ...document };
  };
}

const READERS: readonly (readonly [extensions: readonly string[], reader: DocumentReader])[] = [
  [['.txt', '.text'], readPlainText],
  [['.md', '.markdown'], createParsingReader('Markdown')],
  [['.html', '.htm', '.xhtml'], createParsingReader('HTML')],
  [['.docx', '.docm'], createParsingReader('DOCX')],
  [['.pdf'], createParsingReader('PDF')],
  [['.csv', '.tsv', '.tab', '.xlsx', '.xlsm', '.jsonl', '.ndjson'], readTableRows],
  [['.json'], readJsonDocuments],
];

/** The extensions of the files that `readDocuments` reads from a directory, in lower case. */
export const DOCUMENT_EXTENSIONS: readonly string[] = READERS.flatMap(([extensions]) => extensions);

/** Formats that have no reader, and that `readPlainText` would misread. */
const UNSUPPORTED_EXTENSION =
  /^\.(?:doc|odt|rtf|wps|epub|xml|xls|pptx?|mht|mhtml|gz|zip|png|jpe?g|tiff?)$/;

/** The reader for a file's extension. An unknown extension is plain text. */
export function findDocumentReader(file: string): DocumentReader | undefined {
  const extension = extname(file).toLowerCase();
  if (UNSUPPORTED_EXTENSION.test(extension)) return undefined;
  return READERS.find(([extensions]) => extensions.includes(extension))?.[1] ?? readPlainText;
}
