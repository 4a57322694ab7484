// Reads files of relation examples in any registered format.
import { createWarningFields, parseOptions, type WarningFields } from '@fewlabel/core';
import { expandFilePatterns, layoutOptions, sizeOfFile } from '@fewlabel/table-io';
import * as z from 'zod';
import {
  canonicalizeLabels,
  checkOptions,
  listLabels,
  type CheckOptions,
} from '../examples/check-examples.js';
import type { RelationExample } from '../examples/example.js';
import { findCanonicalLabels, isNoRelation } from '../examples/labels.js';
import { isDirectory, listFiles } from '../input/directories.js';
import { createDataError } from '../input/errors.js';
import { columnOptions, splitColumnOptions } from '../input/named-rows.js';
import type { ColumnOptions, LayoutOptions } from '../input/named-rows.js';
import { messages } from '../messages/index.js';
import { ANNOTATION_EXTENSION } from './brat.js';
import { detectAndRead } from './detect.js';
import { ExampleSource } from './example-source.js';
import { EXAMPLE_FORMATS, type ExampleFormat } from './registry.js';
import {
  checkSkippedRows,
  describeSkippedRows,
  toSkippedRow,
  type SkippedRow,
} from './skipped-rows.js';

/** The options of `readExamples` and `readExampleFiles`. */
export interface ReadOptions extends CheckOptions, LayoutOptions, ColumnOptions {
  /** One of `EXAMPLE_FORMATS`. Default: detected from the content of each file. */
  readonly format?: ExampleFormat;
  /** Whether an annotated document's unlinked pairs become "no relation" examples. Default: true. */
  readonly unlinkedPairs?: boolean;
  /**
   * The number of invalid rows that a file may have. They are skipped. Default: 5 or 10% of the rows,
   * whichever is more, and fewer than the valid rows.
   */
  readonly maxInvalidRows?: number;
}

/** The content of one file. Each warning names the file and its rows. */
export interface ExampleFile extends WarningFields {
  /** The examples, in file order. */
  readonly examples: RelationExample[];
  /** The invalid rows, which gave no example. */
  readonly skippedRows: SkippedRow[];
  /** The format that was requested or detected. */
  readonly format: ExampleFormat;
}

/** The content of several files. Each warning names its file and rows. */
export interface ExampleFiles extends WarningFields {
  /** The examples of all the files, concatenated in order. */
  readonly examples: RelationExample[];
  /** The invalid rows, which gave no example. */
  readonly skippedRows: SkippedRow[];
  /** Each file that was read, with its format and its number of examples. */
  readonly files: {
    readonly file: string;
    readonly format: ExampleFormat;
    readonly exampleCount: number;
  }[];
}

interface ParsedFile {
  readonly source: ExampleSource;
  readonly format: ExampleFormat;
}

const DEFAULT_NO_RELATION = 'NA';

const readOptions = checkOptions.extend({
  ...layoutOptions,
  ...columnOptions,
  format: z.enum(EXAMPLE_FORMATS).optional(),
  unlinkedPairs: z.boolean().default(true),
  maxInvalidRows: z.int().min(0).optional(),
});

type ReadSettings = z.output<typeof readOptions>;

async function parseFile(file: string, settings: ReadSettings): Promise<ParsedFile> {
  const [columns, { labelled, unlinkedPairs, maxInvalidRows, format: requestedFormat, ...layout }] =
    splitColumnOptions(settings);
  await sizeOfFile(file);
  const source = new ExampleSource(file, {
    layout,
    columns,
    labelled,
    unlinkedPairs,
    maxInvalidRows,
  });
  const format = await detectAndRead(source, requestedFormat);
  // brat has a file for each document, so `mergeFiles` checks those files together.
  if (format !== 'brat') checkSources([source], settings);
  return { source, format: format as ExampleFormat };
}

/** Throws if `sources` have too many invalid rows, or no example. */
function checkSources(sources: readonly ExampleSource[], settings: ReadSettings): void {
  const statedCount = sources.reduce((sum, source) => sum + source.statedCount, 0);
  checkSkippedRows(
    sources.flatMap(({ errors }) => errors),
    statedCount,
    settings.maxInvalidRows,
  );
  if (statedCount > 0) return;
  const hasPairs = sources.some(({ examples }) => examples.length > 0);
  if (hasPairs && !settings.labelled) return;
  const [{ file, warnings }] = sources;
  const causes = hasPairs ? [messages.noRelationAnnotated()] : warnings.toMessages(file);
  throw createDataError(messages.noExamples({ warnings: causes }), { file });
}

/** The first "no relation" label that the files state, so that they do not end up with two. */
function chooseNoRelationLabel(canonicalLabels: ReadonlyMap<string, string>): string {
  return canonicalLabels.values().find(isNoRelation) ?? DEFAULT_NO_RELATION;
}

/** Concatenates the examples, with each label in its most frequent form across all the files. */
function mergeFiles(
  files: readonly ParsedFile[],
  settings: ReadSettings,
): Omit<ExampleFile, 'format'> {
  const sources = files.map(({ source }) => source);
  const bratSources = files.flatMap(({ source, format }) => (format === 'brat' ? source : []));
  if (bratSources.length > 0) checkSources(bratSources, settings);
  const labels = findCanonicalLabels(sources.flatMap(({ examples }) => listLabels(examples)));
  const relation = chooseNoRelationLabel(labels);
  const examples = sources.flatMap(({ examples, unlinkedExamples, warnings }) =>
    // Without any stated label, the relations have not been annotated yet.
    canonicalizeLabels(examples, labels, warnings).map((example) =>
      labels.size > 0 && unlinkedExamples.has(example) ? { ...example, relation } : example,
    ),
  );
  const skippedRows = sources.flatMap(({ errors }) => errors.map(toSkippedRow));
  return {
    examples,
    skippedRows,
    ...createWarningFields([
      ...describeSkippedRows(skippedRows),
      ...sources.flatMap(({ file, warnings }) => warnings.toMessages(file)),
    ]),
  };
}

/** Expands patterns, and replaces a directory of brat documents by its .ann files. */
async function listExampleFiles(paths: readonly string[]): Promise<string[]> {
  const files: string[][] = [];
  for (const path of await expandFilePatterns(paths)) {
    const entries = (await isDirectory(path)) ? await listFiles(path) : [];
    const annotationFiles = entries.filter((file) => ANNOTATION_EXTENSION.test(file));
    files.push(annotationFiles.length > 0 ? annotationFiles : [path]);
  }
  return expandFilePatterns(files.flat());
}

/**
 * Reads and validates every example of one file.
 *
 * @param file - The path of a file in one of `EXAMPLE_FORMATS`.
 * @param options - The format, the table layout, and whether a label is required.
 * @returns The examples, the format, the skipped rows, and warnings.
 * @throws `INVALID_DATA` for more invalid rows than `maxInvalidRows`; `UNKNOWN_COLUMN`, `UNREADABLE_FILE`,
 * `LIMIT_EXCEEDED` or `INVALID_OPTION`.
 * @example
 * const { examples, warnings } = await readExamples('train.jsonl', { labelled: true });
 */
export async function readExamples(file: string, options?: ReadOptions): Promise<ExampleFile> {
  const settings = parseOptions(readOptions, options);
  const parsed = await parseFile(file, settings);
  return { ...mergeFiles([parsed], settings), format: parsed.format };
}

/**
 * Reads several files as one data set. They may have different formats.
 *
 * @param files - Paths, patterns such as `gold/*.jsonl`, or brat directories. Each file is read once.
 * @param options - As for `readExamples`, applied to every file.
 * @returns The examples in order, with one form of each label across the files.
 * @throws As `readExamples` does.
 * @example
 * const { examples } = await readExampleFiles(['2025.csv', '2026/*.jsonl'], { labelled: true });
 */
export async function readExampleFiles(
  files: readonly string[],
  options?: ReadOptions,
): Promise<ExampleFiles> {
  const settings = parseOptions(readOptions, options);
  const parsedFiles: ParsedFile[] = [];
  for (const file of await listExampleFiles(files))
    parsedFiles.push(await parseFile(file, settings));
  return {
    ...mergeFiles(parsedFiles, settings),
    files: parsedFiles.map(({ source: { file, examples }, format }) => ({
      file,
      format,
      exampleCount: examples.length,
    })),
  };
}
