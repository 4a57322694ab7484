// Reads a table for a model: each row's labels, encoding and identity, one chunk at a time.
import {
  FewlabelError,
  mixBits,
  reportProgress,
  type Message,
  type RunControls,
} from '@fewlabel/core';
import type { SparseMatrix } from '@fewlabel/linalg-core';
import {
  findColumn,
  getDisplayText,
  tryFindColumn,
  type Table,
  type TableRow,
} from '@fewlabel/table-io';
import { inferDateColumn } from '../columns/dates.js';
import { LabelReader } from '../columns/labels.js';
import { memoize } from '../columns/memoize.js';
import { checkLabelSource, createUnreviewedTest } from '../columns/output-columns.js';
import { normalizeId, readChunks, readId } from '../columns/reports.js';
import type { ParseOptions } from '../columns/value-reader.js';
import { TableEncoder } from '../encoding/table-encoder.js';
import { messages } from '../messages/index.js';
import type { Pipeline } from '../pipeline.js';
import {
  findRenamedIdColumn,
  hashContextCell,
  hashDateCell,
  inferReferenceColumns,
  listNewColumns,
  type KnownIds,
} from './identity-columns.js';
import { hashIdentityText, type TableRowIdentity } from './known-rows.js';

export interface RowReaderOptions extends ParseOptions, RunControls {
  /** Column names that override the model's. */
  readonly label?: string;
  readonly id?: string;
  /** Accepts a label column of predictions as it is. */
  readonly allReviewed?: boolean;
  /** Accepts such a column for the rows whose prediction was corrected. */
  readonly acceptsCorrections?: boolean;
  /** Requires the label column, and skips the rows that have no label. */
  readonly labelledOnly?: boolean;
  /** Canonical labels in addition to the classifier's. */
  readonly knownLabels?: readonly string[];
  /** Ids in addition to the model's, for detecting a renamed id column. */
  readonly knownIds?: KnownIds;
}

export interface RowChunk {
  readonly rows: readonly TableRow[];
  readonly identities: readonly TableRowIdentity[];
  readonly encoded: SparseMatrix;
}

/** A text with this many distinct terms identifies its report without the other cells. */
const MIN_UNIQUE_WORDS = 15;
const NONE: readonly never[] = [];

export class RowReader {
  readonly encoder: TableEncoder;
  readonly labelColumn?: number;
  /** It is final once the first chunk has been read. */
  idColumn?: number;
  /** The rows of the last pass that were skipped. */
  unlabelledCount = 0;
  unreviewedCount = 0;
  readonly #columnWarnings: Message[] = [];
  readonly #labels: LabelReader;
  readonly #isUnreviewed?: (row: TableRow, labels: readonly string[]) => boolean;
  readonly #probableIdColumns: readonly (number | undefined)[];
  readonly #hashDate = memoize(hashDateCell);
  readonly #hashCell = memoize(hashContextCell);
  #dateColumn?: number;
  #contextColumns?: readonly number[];

  constructor(
    private readonly pipeline: Pipeline,
    readonly table: Table,
    private readonly options: RowReaderOptions,
  ) {
    const { schema, encoder, classifier } = pipeline;
    const needsLabel = options.labelledOnly || options.label !== undefined;
    const label = (needsLabel ? findColumn : tryFindColumn)(table, options.label ?? schema.label);
    this.labelColumn = label;
    this.encoder = new TableEncoder(encoder, table, options);
    this.#labels = new LabelReader(
      schema.multiLabel,
      [...(options.knownLabels ?? []), ...classifier.labels],
      schema.formerNames,
    );
    if (label !== undefined && options.labelledOnly && !options.allReviewed) {
      if (options.acceptsCorrections)
        this.#isUnreviewed = createUnreviewedTest(table, label, this.#labels);
      if (!this.#isUnreviewed) checkLabelSource(table, label);
    }
    const storedId = schema.id === undefined ? undefined : tryFindColumn(table, schema.id);
    this.idColumn = options.id === undefined ? storedId : findColumn(table, options.id);
    if (label !== undefined && this.idColumn === label)
      throw new FewlabelError('INVALID_OPTION', messages.labelIsId());
    if (storedId !== undefined && storedId !== this.idColumn) {
      const detail = messages.changedIdColumn({
        expected: table.columns[storedId],
        actual: options.id ?? '',
      });
      throw new FewlabelError('INVALID_OPTION', detail);
    }
    this.#probableIdColumns = schema.probableIds.map((name) => tryFindColumn(table, name));
  }

  /** The position of the table's id column in the schema's `probableIds`, or −1. */
  get probableIdIndex(): number {
    return this.idColumn === undefined ? -1 : this.#probableIdColumns.indexOf(this.idColumn);
  }

  get warnings(): Message[] {
    return [...this.#columnWarnings, ...this.encoder.summarizeCellWarnings()];
  }

  #findIdentityColumns(rows: readonly TableRow[]): number[] {
    const { table, options, pipeline } = this;
    const { schema, rowIndex } = pipeline;
    const usedColumns = [
      this.labelColumn,
      ...schema.columns.map(({ name }) => tryFindColumn(table, name)),
    ];
    const earlierNames = rowIndex.referenceColumns?.names ?? [];
    const listCandidates = (): number[] =>
      listNewColumns(table, earlierNames).filter((index) => !usedColumns.includes(index));
    const reference = (rowIndex.referenceColumns ??= inferReferenceColumns(
      table,
      rows,
      usedColumns,
    ));
    if (schema.id !== undefined && this.idColumn === undefined) {
      const knownIds = [rowIndex.known, ...(options.knownIds ? [options.knownIds] : [])];
      this.idColumn = findRenamedIdColumn(table, rows, listCandidates(), knownIds);
      if (this.idColumn !== undefined)
        this.#columnWarnings.push(
          messages.renamedColumn({ name: table.columns[this.idColumn], expected: schema.id }),
        );
    }
    if (reference.date !== undefined)
      this.#dateColumn =
        tryFindColumn(table, reference.date) ??
        inferDateColumn(table, rows, listCandidates())?.index;
    const context = reference.context.map((name) => tryFindColumn(table, name));
    return context.every((index) => index !== undefined) ? context : [];
  }

  #identifyRow(
    row: TableRow,
    labels: readonly string[],
    fingerprint: number,
    wordCount: number,
  ): TableRowIdentity {
    const [idColumn, dateColumn] = [this.idColumn, this.#dateColumn];
    const id = (idColumn !== undefined && readId(row, idColumn)) || undefined;
    const unformattedId =
      idColumn !== undefined && row.numberFormats?.[idColumn]
        ? normalizeId(row.cells[idColumn])
        : id;
    const hasLongText = wordCount >= MIN_UNIQUE_WORDS;
    const needsContext =
      !hasLongText && (id === undefined || this.pipeline.rowIndex.hasAnonymousRows);
    let contextHash = 0;
    for (const column of needsContext ? (this.#contextColumns ?? NONE) : NONE)
      contextHash = mixBits(contextHash + this.#hashCell(getDisplayText(row, column))) || 1;
    return {
      line: row.line,
      id,
      unformattedId: unformattedId === id ? undefined : unformattedId,
      fingerprint,
      dateHash: dateColumn === undefined ? 0 : this.#hashDate(row.cells[dateColumn]),
      contextHash,
      hasLongText,
      labels,
      idHashes:
        this.#probableIdColumns.length === 0
          ? NONE
          : this.#probableIdColumns.map((column) =>
              column === undefined ? 0 : hashIdentityText(readId(row, column)),
            ),
    };
  }

  /** Reads the table from its start, and reports `stage` with the number of rows read. */
  async *readChunks(stage: Message, total?: number): AsyncGenerator<RowChunk> {
    const { labelColumn, options } = this;
    this.unlabelledCount = this.unreviewedCount = 0;
    let done = 0;
    for await (const allRows of readChunks(this.table)) {
      await reportProgress(options, { stage, done, total });
      if (!this.#contextColumns) {
        this.#contextColumns = this.#findIdentityColumns(allRows);
        this.#columnWarnings.push(...(await this.encoder.checkEmptyColumns(allRows)));
      }
      const rows: TableRow[] = [];
      const labelLists: (readonly string[])[] = [];
      for (const row of allRows) {
        const labels = labelColumn === undefined ? NONE : this.#labels.readLabels(row, labelColumn);
        if (options.labelledOnly && labels.length === 0) this.unlabelledCount++;
        else if (this.#isUnreviewed?.(row, labels)) this.unreviewedCount++;
        else labelLists[rows.push(row) - 1] = labels;
      }
      const { encoded, words, fingerprints } = await this.encoder.encodeRows(rows, true);
      const identities = rows.map((row, i) =>
        this.#identifyRow(row, labelLists[i], fingerprints[i], new Set(words[i]).size),
      );
      yield { rows, identities, encoded };
      done += rows.length;
    }
  }
}
