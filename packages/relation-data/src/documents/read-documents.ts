// Reads documents from files, directories and patterns.
import { extname } from 'node:path';
import { FewlabelError, functionOption, parseOptions, type Message } from '@fewlabel/core';
import { expandFilePatterns, layoutOptions, sizeOfFile } from '@fewlabel/table-io';
import * as z from 'zod';
import { isDirectory, listFiles } from '../input/directories.js';
import { columnOptions, type ColumnOptions, type LayoutOptions } from '../input/named-rows.js';
import { messages } from '../messages/index.js';
import { DocumentParser } from './document-parser.js';
import type { TextDocument } from './document.js';
import { DOCUMENT_EXTENSIONS, findDocumentReader, type ReaderContext } from './registry.js';

/** The options of `readDocuments`. */
export interface DocumentOptions
  extends LayoutOptions, Pick<ColumnOptions, 'textColumn' | 'idColumn'> {
  /** A parser thread to reuse. Default: one for this call. */
  readonly parser?: DocumentParser;
  /** Stops the reading, also in the middle of a file. */
  readonly signal?: AbortSignal;
  /**
   * Receives the warnings. With it, an unreadable file that a directory or a pattern matched is
   * skipped with a warning. Without it, such a file throws.
   */
  readonly onWarning?: (warning: Message) => void;
}

const MAX_LISTED_FILES = 5;

const documentOptions = z.strictObject({
  ...layoutOptions,
  textColumn: columnOptions.textColumn,
  idColumn: columnOptions.idColumn,
  parser: z.instanceof(DocumentParser).optional(),
  signal: z.instanceof(AbortSignal).optional(),
  onWarning: functionOption<(warning: Message) => void>().optional(),
});

async function listDirectory(
  directory: string,
  onWarning: DocumentOptions['onWarning'],
): Promise<string[]> {
  const { supported = [], unsupported = [] } = Object.groupBy(await listFiles(directory), (file) =>
    DOCUMENT_EXTENSIONS.includes(extname(file).toLowerCase()) ? 'supported' : 'unsupported',
  );
  if (supported.length === 0) {
    const detail = messages.noDocumentsInDirectory({ extensions: DOCUMENT_EXTENSIONS });
    throw new FewlabelError('UNREADABLE_FILE', detail, { file: directory });
  }
  const params = { files: unsupported.slice(0, MAX_LISTED_FILES), fileCount: unsupported.length };
  if (unsupported.length > 0) onWarning?.(messages.unsupportedFilesSkipped(params));
  return supported;
}

/**
 * Lists the files that `readDocuments` would read.
 *
 * @param paths - Files, directories, or patterns such as `corpus/*.pdf`.
 * @param options - A listener for the warning about a directory's unsupported files.
 * @returns Each file once. A directory gives its files with one of `DOCUMENT_EXTENSIONS`, at any depth.
 * @throws `UNREADABLE_FILE` for a missing path, or a directory without documents.
 * @example
 * await listDocumentFiles(['corpus']); // ['corpus/a.pdf', 'corpus/notes/b.md']
 */
export async function listDocumentFiles(
  paths: readonly string[],
  options: Pick<DocumentOptions, 'onWarning'> = {},
): Promise<string[]> {
  const files: string[][] = [];
  for (const path of await expandFilePatterns(paths)) {
    if (await isDirectory(path)) files.push(await listDirectory(path, options.onWarning));
    else files.push(await sizeOfFile(path).then(() => [path]));
  }
  // An existing path is not a pattern, so this only removes duplicates.
  return expandFilePatterns(files.flat());
}

async function* prependResult<Item>(
  first: IteratorResult<Item>,
  remainder: AsyncIterable<Item>,
): AsyncGenerator<Item> {
  if (!first.done) yield first.value;
  yield* remainder;
}

async function* readFile(file: string, context: ReaderContext): AsyncGenerator<TextDocument> {
  const readDocumentFile = findDocumentReader(file);
  if (readDocumentFile) return yield* readDocumentFile(file, context);
  const detail = messages.unsupportedDocument({ extension: extname(file) });
  throw new FewlabelError('UNREADABLE_FILE', detail, { file });
}

/** Yields each readable file with its documents, which must be consumed before the next file. */
export async function* readDocumentsWithFiles(
  paths: readonly string[],
  options?: DocumentOptions,
): AsyncGenerator<{ file: string; documents: AsyncIterable<TextDocument> }> {
  const settings = parseOptions(documentOptions, options);
  const { textColumn: text, idColumn: id, signal, onWarning, parser, ...layout } = settings;
  const files = await listDocumentFiles(paths, { onWarning });
  const namedFiles = new Set(paths);
  await using defaultParser = new DocumentParser();
  const context = {
    layout,
    columns: { text, id },
    parser: parser ?? defaultParser,
    signal,
    onWarning,
  };
  let skippedCount = 0;
  for (const file of files) {
    signal?.throwIfAborted();
    // A file is skipped only if it fails before its first document.
    const remainder = readFile(file, context);
    let first: IteratorResult<TextDocument>;
    try {
      first = await remainder.next();
    } catch (error) {
      const isFileError = error instanceof FewlabelError && error.code !== 'INVALID_OPTION';
      if (!isFileError || !onWarning || namedFiles.has(file)) throw error;
      if (++skippedCount === files.length) throw error;
      onWarning(messages.inputSkipped({ reason: error.detail }));
      continue;
    }
    try {
      yield { file, documents: prependResult(first, remainder) };
    } finally {
      await remainder.return(undefined);
    }
  }
}

/**
 * Reads documents, one file at a time. A text, Markdown, HTML, DOCX or PDF file is one document, whose
 * id is its path. A table or a JSON file has one in each row, whose id is its `id`, or else `path:row`.
 *
 * @param paths - Files, directories, or patterns such as `corpus/*.pdf`. Each file is read once.
 * @param options - The encoding, the layout and columns of tables, and a listener for warnings.
 * @returns The documents, in order.
 * @throws `UNREADABLE_FILE` for a missing, corrupt or unsupported file, or a scanned PDF;
 * `UNKNOWN_COLUMN` for a table without a text column; `INVALID_DATA`; `LIMIT_EXCEEDED`; `INVALID_OPTION`.
 * @example
 * for await (const { id, text } of readDocuments(['corpus'])) console.log(id, text.length);
 */
export async function* readDocuments(
  paths: readonly string[],
  options?: DocumentOptions,
): AsyncGenerator<TextDocument> {
  for await (const { documents } of readDocumentsWithFiles(paths, options)) yield* documents;
}
