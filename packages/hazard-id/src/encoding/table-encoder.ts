// Applies a row encoder to one table, whose columns may be in another order or letter case.
import type { Message, RunControls } from '@fewlabel/core';
import { SparseBuilder, type SparseMatrix } from '@fewlabel/linalg-core';
import {
  findColumn,
  isMissing,
  tryFindColumn,
  type Table,
  type TableRow,
} from '@fewlabel/table-io';
import { normalizeCategory } from '../columns/labels.js';
import { memoize } from '../columns/memoize.js';
import { isRecordTable } from '../columns/reports.js';
import { ValueReader, type ParseOptions } from '../columns/value-reader.js';
import { splitWords } from '../columns/words.js';
import { messages } from '../messages/index.js';
import { encodeValue } from './fields.js';
import { Fingerprinter, hashEncodedRow } from './fingerprint.js';
import type { RowEncoder } from './row-encoder.js';

/** A cell that was read as missing because it could not be parsed, or is absent. */
export interface CellWarning {
  /** The row's index in its chunk. */
  readonly index: number;
  readonly line: number;
  readonly detail: Message;
}

export interface EncodedRows {
  readonly encoded: SparseMatrix;
  /** For each row, the words of its last entries; with n-grams, all its words in order. */
  readonly words: readonly (readonly string[])[];
  /** For each row, the hash of its inputs. Empty unless requested. */
  readonly fingerprints: readonly number[];
  readonly warnings: readonly CellWarning[];
}

const MINUTE_MS = 60_000;

export class TableEncoder {
  /** The table's column for each field, or −1 if the records do not have it. */
  readonly fieldColumns: readonly number[];
  readonly #textColumns: readonly number[];
  readonly #absentWarning?: Message;
  readonly #values: ValueReader;
  readonly #normalizeCategory = memoize(normalizeCategory);
  #firstWarning?: CellWarning;
  #warningCount = 0;
  #emptyColumnWarnings?: Message[];

  constructor(
    readonly encoder: RowEncoder,
    readonly table: Table,
    private readonly options: ParseOptions & RunControls,
  ) {
    const { fields, textColumns, parseOptions } = encoder.state;
    const names = [...fields.map(({ name }) => name), ...textColumns];
    const found = names.map((name) => tryFindColumn(table, name));
    const allowsAbsent =
      isRecordTable(table) &&
      (table.columns.length === 0 || found.some((index) => index !== undefined));
    const columns = found.map(
      (index, i) => index ?? (allowsAbsent ? -1 : findColumn(table, names[i])),
    );
    this.fieldColumns = columns.slice(0, fields.length);
    this.#textColumns = columns.slice(fields.length).filter((index) => index >= 0);
    if (columns.includes(-1))
      this.#absentWarning = messages.absentFields({
        names: names.filter((_, i) => columns[i] < 0),
      });
    const typed = fields.flatMap(({ kind }, i) =>
      kind === 'category' || columns[i] < 0 ? [] : [{ index: columns[i], kind }],
    );
    this.#values = new ValueReader(table, typed, options, parseOptions);
  }

  /** The parsed value of a cell of an encoded row, if its column is an input of this kind. */
  parseCell({ cells }: TableRow, index: number, kind: 'number' | 'date'): number | undefined {
    const field = this.encoder.state.fields[this.fieldColumns.indexOf(index)];
    return field?.kind === kind
      ? this.#values.createParser({ index, kind })(cells[index])
      : undefined;
  }

  /** One warning for all the cell warnings so far, if there were any. */
  summarizeCellWarnings(): Message[] {
    if (!this.#firstWarning) return [];
    const { line: row, detail: first } = this.#firstWarning;
    return [messages.cellsReadAsMissing({ row, first, otherCount: this.#warningCount - 1 })];
  }

  /**
   * Warns of inputs that training always had and this table never has. The table is scanned only
   * if such a column is empty in all of `firstRows`.
   */
  async checkEmptyColumns(firstRows: readonly TableRow[]): Promise<Message[]> {
    if (this.#emptyColumnWarnings) return this.#emptyColumnWarnings;
    const { table } = this;
    let candidates = this.encoder.state.completeColumns.flatMap((name) => {
      const index = tryFindColumn(table, name);
      return index === undefined ? [] : [{ name, index }];
    });
    const dropNonEmpty = (rows: readonly TableRow[]): number =>
      (candidates = candidates.filter(({ index }) =>
        rows.every(({ cells }) => isMissing(cells[index])),
      )).length;
    if (dropNonEmpty(firstRows) > 0)
      for await (const rows of table.batches()) if (dropNonEmpty(rows) === 0) break;
    const names = candidates.map(({ name }) => name);
    return (this.#emptyColumnWarnings =
      names.length > 0 ? [messages.emptyInputColumns({ names })] : []);
  }

  async encodeRows(rows: readonly TableRow[], withFingerprints = false): Promise<EncodedRows> {
    await this.#values.prepare(rows);
    const { state, offsets, columnFinders, firstBucket, width } = this.encoder;
    const { fields } = state;
    const parsers = fields.map(({ kind }, i) =>
      kind === 'category'
        ? undefined
        : this.#values.createParser({ index: this.fieldColumns[i], kind }),
    );
    // The hashed values of all category columns have a squared norm of at most 0.5; a text's is 1.
    const hashedWeight = Math.sqrt(0.5 / columnFinders.filter(Boolean).length);
    const texts = rows.map(({ cells }) =>
      this.#textColumns.map((column) => cells[column]).join('\n'),
    );
    const vectors = await this.encoder.sentences?.encodeTexts(texts, this.options);
    const builder = new SparseBuilder(width, 'float32');
    const hasher =
      withFingerprints && state.fingerprintSource === 'cells' ? new Fingerprinter() : undefined;
    const words: (readonly string[])[] = [];
    const warnings: CellWarning[] = [];
    let fingerprints: number[] = [];
    let offset = 0;
    const addInput = (input: number, amount: number): void => builder.add(offset + input, amount);
    for (const row of rows) {
      const index = builder.rows;
      for (let i = 0; i < fields.length; i++) {
        const field = fields[i];
        const cell = this.fieldColumns[i] < 0 ? '' : row.cells[this.fieldColumns[i]];
        if (field.kind === 'category') {
          const column = columnFinders[i]?.(cell) ?? -1;
          if (column >= 0) builder.add(column, column < firstBucket ? 1 : hashedWeight);
          hasher?.addText(this.#normalizeCategory(cell));
          continue;
        }
        offset = offsets[i];
        const value = parsers[i]?.(cell);
        // A spreadsheet drops the seconds of a date when it saves a CSV file.
        hasher?.addNumber(value && field.kind === 'date' ? Math.floor(value / MINUTE_MS) : value);
        if (value !== undefined) encodeValue(field, value, addInput);
        else field.whenMissing.forEach((amount, input) => addInput(input, amount));
        if (value === undefined && !isMissing(cell)) {
          const createWarning =
            field.kind === 'number' ? messages.invalidNumber : messages.invalidDate;
          const detail = createWarning({ value: cell.slice(0, 40), name: field.name });
          warnings.push({ index, line: row.line, detail });
        }
      }
      const rowWords = texts[index] === '' ? [] : splitWords(texts[index]);
      words.push(this.encoder.encodeText(rowWords, vectors?.[index] ?? [], builder));
      if (hasher) {
        for (const word of rowWords) hasher.addText(word);
        fingerprints.push(hasher.finishRow());
      }
      if (this.#absentWarning)
        warnings.push({ index, line: row.line, detail: this.#absentWarning });
      builder.endRow();
    }
    const encoded = builder.build();
    if (withFingerprints && !hasher)
      fingerprints = rows.map((_, row) => hashEncodedRow(encoded, row));
    this.#firstWarning ??= warnings[0];
    this.#warningCount += warnings.length;
    return { encoded, words, fingerprints, warnings };
  }
}
