// The interface that each example format implements. registry.ts lists the implementations.
import type { ErrorLocation } from '@fewlabel/core';
import type { RawExample } from '../examples/example.js';
import type { RowWarnings } from '../input/errors.js';
import type { Fields } from '../input/fields.js';
import type { AnnotatedDocument } from './annotated-document.js';
import type { ExampleSource } from './example-source.js';

/** Converts one JSON object to an example or to annotated documents. `INVALID_DATA` skips the object. */
export type RecordParser = (
  record: Fields,
  location: ErrorLocation,
  warnings: RowWarnings,
) => RawExample | AnnotatedDocument | AnnotatedDocument[];

/** A format whose files are JSONL or a JSON array. */
export interface JsonSyntax {
  /** Whether the first record of a file has this format. */
  matchesRecord(record: Fields): boolean;
  /** Called once per file, so that the parser may keep state. */
  createParser(source: ExampleSource): RecordParser;
  /** For files that are one object which contains the records: their start, and those records. */
  readonly container?: {
    readonly prefix: RegExp;
    listRecords(value: unknown): unknown[] | undefined;
  };
}

/** A format whose files are lines of text or a table. */
export interface TextSyntax {
  /** Whether one of the first lines of a file identifies this format. */
  matchesLine(line: string, delimiters: readonly string[]): boolean;
  /** Reads the file. `sample` is what the detection saw. */
  readFile(source: ExampleSource, sample: TextSample): Promise<void>;
}

export interface TextSample {
  /** The first non-empty lines of the file. */
  readonly lines: readonly string[];
  /** The user's delimiter, or else all the candidates. */
  readonly delimiters: readonly string[];
}

/** A format has one syntax or both. */
export interface FormatDefinition {
  readonly json?: JsonSyntax;
  readonly text?: TextSyntax;
}
