// Writes a session's reports as one table, with their reviews and predictions.
import {
  getOutputCell,
  normalizeName,
  parseNumber,
  writeTable,
  writeTableWithColumns,
  type OutputCell,
  type OutputRow,
} from '@fewlabel/table-io';
import { areLabelsEqual, LabelReader } from '../columns/labels.js';
import { findUserColumns, REVIEW_COLUMNS } from '../columns/output-columns.js';
import type { Schema } from '../pipeline.js';
import type { PredictionCache } from './prediction-cache.js';
import type { ReportStore, StoredReport } from './report-store.js';
import type { ReportVersion, SessionTable } from './table-reader.js';

const BATCH_ROWS = 1000;
const YEAR_LAST = /^\s*\d{1,2}[-/.]\d{1,2}[-/.]\d/;
const ROLES = ['labelColumn', 'idColumn', 'dateColumn'] as const;

function formatIsoDate(time: number): string {
  return new Date(time).toISOString().slice(0, 19).replace('T00:00:00', '').replace('T', ' ');
}

/** The union of the tables' columns, and for each table its column at each output index. */
function mergeColumns(tables: readonly SessionTable[]): {
  names: string[];
  sourceColumns: Map<SessionTable, (number | undefined)[]>;
  roleIndices: Map<string, number>;
} {
  const names: string[] = [];
  const roleIndices = new Map<string, number>();
  const sourceColumns = new Map<SessionTable, (number | undefined)[]>();
  for (const source of tables) {
    const columns: number[] = [];
    for (const column of findUserColumns(source.table.columns)) {
      const name = source.table.columns[column];
      // A renamed id or date column is written under its first name.
      const role = ROLES.find((candidate) => source[candidate] === column);
      let index =
        roleIndices.get(role ?? '') ??
        names.findIndex(
          (other, i) => columns[i] === undefined && normalizeName(other) === normalizeName(name),
        );
      if (index < 0) index = names.push(name) - 1;
      if (role) roleIndices.set(role, index);
      columns[index] = column;
    }
    sourceColumns.set(source, columns);
  }
  return { names, sourceColumns, roleIndices };
}

export class SessionExport {
  readonly #labelReader: LabelReader;

  /** `predictions` must be current for every pending report. */
  constructor(
    private readonly store: ReportStore,
    private readonly schema: Schema,
    private readonly predictions: PredictionCache,
    knownLabels: readonly string[],
    private readonly acceptedReports: ReadonlySet<StoredReport> = new Set(),
  ) {
    this.#labelReader = new LabelReader(schema.multiLabel, knownLabels);
  }

  /** The cells of `REVIEW_COLUMNS`. Only a pending report has a prediction. */
  #createStatusCells(report: StoredReport): OutputRow {
    if (this.store.getLabels(report).length > 0)
      return [this.store.reviews.has(report) ? 'reviewed' : 'given', '', ''];
    const { labels, confidence } = this.predictions.get(report);
    return [
      this.acceptedReports.has(report) ? 'accepted' : 'waiting',
      labels.join(this.schema.multiLabel),
      Math.round(confidence * 1000) / 1000,
    ];
  }

  /** The user's cell, with its order and spelling, unless the report's labels differ from it. */
  #createLabelCell(report: StoredReport): OutputCell {
    const labels = this.store.getLabels(report);
    for (const {
      source: { labelColumn },
      row,
    } of [report, ...report.earlierVersions]) {
      if (
        labelColumn === undefined ||
        !areLabelsEqual(this.#labelReader.readLabels(row, labelColumn), labels)
      )
        continue;
      const elements = this.schema.multiLabel && row.lists?.get(labelColumn);
      return elements ? elements.join(this.schema.multiLabel) : getOutputCell(row, labelColumn);
    }
    return labels.join(this.schema.multiLabel);
  }

  /** Tables may differ in date order and decimal mark, so parsed cells are written in one format. */
  #createCell({ source, row }: ReportVersion, column: number, time?: number): OutputCell {
    const { tables } = this.store;
    const cell = row.cells[column];
    if (tables.length > 1 && YEAR_LAST.test(cell)) {
      const parsed = source.encoder.parseCell(row, column, 'date') ?? time;
      if (parsed !== undefined) return formatIsoDate(parsed);
    } else if (tables.length > 1 && /[.,]/.test(cell) && !row.numberFormats?.[column]) {
      const number = source.encoder.parseCell(row, column, 'number');
      if (number !== undefined && number !== parseNumber(cell, tables[0].table.decimalMark ?? '.'))
        return number;
    }
    return getOutputCell(row, column);
  }

  *#createBatches<Row>(
    reports: readonly StoredReport[],
    createRow: (report: StoredReport) => Row,
  ): Generator<Row[]> {
    for (let start = 0; start < reports.length; start += BATCH_ROWS)
      yield reports.slice(start, start + BATCH_ROWS).map(createRow);
  }

  /** Updates a copy of the session's only table, so that a workbook keeps its other sheets and formats. */
  #writeTableCopy(file: string, overwrite?: boolean): Promise<void> {
    const [{ table, labelColumn }] = this.store.tables;
    const columns = [table.columns[labelColumn ?? -1] ?? this.schema.label, ...REVIEW_COLUMNS];
    const batches = this.#createBatches(this.store.reports, (report) => {
      const labelCell = this.#createLabelCell(report);
      const isUnchanged =
        labelColumn !== undefined &&
        !this.store.reviews.has(report) &&
        report.row.cells[labelColumn] !== '' &&
        !report.row.lists &&
        areLabelsEqual(this.#labelReader.readLabels(report.row, labelColumn), report.labels);
      return {
        row: report.row,
        values: [isUnchanged ? undefined : labelCell, ...this.#createStatusCells(report)],
      };
    });
    return writeTableWithColumns(file, table, columns, batches, { overwrite });
  }

  write(file: string, overwrite?: boolean): Promise<void> {
    const { tables, reports, isSingleTable } = this.store;
    return isSingleTable
      ? this.#writeTableCopy(file, overwrite)
      : this.writeReports(file, reports, tables, overwrite);
  }

  /** Writes `reports` as a new table, with the columns of `tables`. */
  writeReports(
    file: string,
    reports: readonly StoredReport[],
    tables: readonly SessionTable[],
    overwrite?: boolean,
  ): Promise<void> {
    const { names, sourceColumns, roleIndices } = mergeColumns(tables);
    const labelIndex = roleIndices.get('labelColumn') ?? names.push(this.schema.label) - 1;
    const batches = this.#createBatches(reports, (report): OutputRow => {
      const versions = [report, ...report.earlierVersions];
      const cells = names.map((_, index) => {
        if (index === labelIndex) return this.#createLabelCell(report);
        const time = index === roleIndices.get('dateColumn') ? report.date?.time : undefined;
        for (const version of versions) {
          const column = sourceColumns.get(version.source)?.[index];
          if (column !== undefined) return this.#createCell(version, column, time);
        }
        return '';
      });
      return [...cells, ...this.#createStatusCells(report)];
    });
    return writeTable(file, [...names, ...REVIEW_COLUMNS], batches, {
      like: tables.at(0)?.table,
      overwrite,
    });
  }
}
