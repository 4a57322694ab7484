// The reports of a review session. A report that occurs in several tables is stored once, in its latest version.
import { FewlabelError } from '@fewlabel/core';
import { SparseBuilder, type SparseMatrix } from '@fewlabel/linalg-core';
import { tryFindColumn, type Table } from '@fewlabel/table-io';
import { areLabelsEqual } from '../columns/labels.js';
import { Fingerprinter } from '../encoding/fingerprint.js';
import { KnownRows } from '../identity/known-rows.js';
import type { RowMatch } from '../identity/match-rows.js';
import { messages } from '../messages/index.js';
import type {
  ReadTable,
  ReportVersion,
  SessionRow,
  SessionTable,
  TableDefaults,
} from './table-reader.js';

const MAX_REPORTS = 500_000;

export interface StoredReport extends SessionRow {
  /** The number of its first table, from 1, and its row there. */
  readonly key: string;
  /** Its rows in earlier tables that had other columns, the latest first. */
  readonly earlierVersions: readonly ReportVersion[];
}

export interface CurrentReview {
  readonly labels: readonly string[];
  readonly reviewer?: string;
  /** The number of tables when it was made. */
  readonly tables: number;
}

export interface MergeResult {
  /** The new reports, by `reportIndex`. */
  readonly added: ReadonlyMap<number, StoredReport>;
  /** Known reports whose labels or inputs have changed. */
  readonly changed: readonly StoredReport[];
}

export function checkReportCount(reportCount: number, { file }: Table): void {
  if (reportCount > MAX_REPORTS)
    throw new FewlabelError('LIMIT_EXCEEDED', messages.tooManyReports({ limit: MAX_REPORTS }), {
      file,
    });
}

/** The latest version, with the earlier labels, id and date where it has none. */
export function mergeVersions(earlier: SessionRow, later: SessionRow): SessionRow {
  return {
    ...later,
    id: later.id ?? earlier.id,
    labels: later.labels.length > 0 ? later.labels : earlier.labels,
    date: later.date ?? earlier.date,
    dateHash: later.dateHash || earlier.dateHash,
    contextHash: later.contextHash || earlier.contextHash,
    encodingRow:
      later.fingerprint === earlier.fingerprint ? earlier.encodingRow : later.encodingRow,
  };
}

/** A pseudo-random order that is the same in every session with these keys. */
function sortByKeyHash(reports: readonly StoredReport[]): StoredReport[] {
  const hasher = new Fingerprinter();
  return reports
    .map((report) => {
      hasher.addText(report.key);
      return { report, hash: hasher.finishRow() };
    })
    .sort((a, b) => a.hash - b.hash)
    .map(({ report }) => report);
}

export class ReportStore {
  readonly tables: SessionTable[] = [];
  readonly known = new KnownRows<StoredReport>();
  /** The latest last. */
  readonly reviews = new Map<StoredReport, CurrentReview>();
  /** Reviews that a later table's label replaced. They apply again in a session that is restored without that table. */
  readonly supersededReviews = new Map<StoredReport, CurrentReview>();
  /** For each table, its new reports that had no label, in a fixed pseudo-random order. */
  readonly randomOrders: (readonly StoredReport[])[] = [];
  readonly encodingBuilder: SparseBuilder;
  /** Whether the reports are exactly the rows of one table. */
  isSingleTable = false;
  /** Each row of each table has a key, so that a stored review finds its report however rows were matched. */
  readonly #byKey = new Map<string, StoredReport>();
  /** The number of the last table that changed a report's labels. */
  readonly #relabelingTables = new Map<StoredReport, number>();

  constructor(
    width: number,
    public defaults: TableDefaults,
  ) {
    this.encodingBuilder = new SparseBuilder(width, 'float32');
  }

  get reports(): StoredReport[] {
    return [...this.known.rows];
  }

  get pendingReports(): StoredReport[] {
    return this.reports.filter((report) => this.getLabels(report).length === 0);
  }

  /** Replaces the labels of every report and review. The order of the reviews stays. */
  mapLabels(replaceLabels: (labels: readonly string[]) => string[]): void {
    for (const report of this.reports)
      this.known.update(report, { labels: replaceLabels(report.labels) });
    for (const reviews of [this.reviews, this.supersededReviews])
      for (const [report, review] of reviews)
        reviews.set(report, { ...review, labels: replaceLabels(review.labels) });
  }

  get encodings(): SparseMatrix {
    return this.encodingBuilder.build();
  }

  getReport(key: string): StoredReport {
    const report = this.#byKey.get(key);
    if (report) return report;
    throw new FewlabelError('INVALID_OPTION', messages.unknownReport({ key }));
  }

  /** A review overrides the table. A report without labels is pending. */
  getLabels(report: StoredReport): readonly string[] {
    return this.reviews.get(report)?.labels ?? report.labels;
  }

  /** Records a stored review as superseded, if a later table has changed its report's labels. Returns whether it did. */
  restoreIfSuperseded({ key, ...review }: CurrentReview & { readonly key: string }): boolean {
    const report = this.getReport(key);
    const isSuperseded = (this.#relabelingTables.get(report) ?? 0) > review.tables;
    if (isSuperseded) this.supersededReviews.set(report, review);
    return isSuperseded;
  }

  /** A new label in a table replaces a review. */
  #updateReport(
    report: StoredReport,
    row: SessionRow,
    supersededTables: ReadonlySet<SessionTable>,
  ): void {
    if (row.labels.length > 0 && !areLabelsEqual(row.labels, report.labels)) {
      const review = this.reviews.get(report);
      if (review) this.supersededReviews.set(report, review);
      this.reviews.delete(report);
      this.#relabelingTables.set(report, this.tables.length);
    }
    const earlierVersions = [
      { source: report.source, row: report.row },
      ...report.earlierVersions,
    ].filter(({ source }) => !supersededTables.has(source));
    this.known.update(report, { ...mergeVersions(report, row), earlierVersions });
  }

  mergeTable(
    { source, rows, defaults, isComplete }: ReadTable,
    matches: readonly RowMatch<StoredReport>[],
  ): MergeResult {
    const tableNumber = this.tables.push(source);
    this.defaults = defaults;
    const supersededTables = new Set(
      this.tables.filter(({ table }) =>
        table.columns.every((name) => tryFindColumn(source.table, name) !== undefined),
      ),
    );
    const added = new Map<number, StoredReport>();
    const before = new Map<StoredReport, Pick<SessionRow, 'fingerprint' | 'labels'>>();
    rows.forEach((row, i) => {
      const [{ known, reportIndex }, key] = [matches[i], `${tableNumber}-${row.line}`];
      if (known)
        before.getOrInsert(known, {
          fingerprint: known.fingerprint,
          labels: this.getLabels(known),
        });
      let report = known ?? added.get(reportIndex);
      if (report) this.#updateReport(report, row, supersededTables);
      else {
        added.set(reportIndex, (report = { ...row, key, earlierVersions: [] }));
        this.known.add(report);
      }
      this.#byKey.set(key, report);
    });
    this.randomOrders.push(
      sortByKeyHash([...added.values()].filter(({ labels }) => labels.length === 0)),
    );
    this.isSingleTable = tableNumber === 1 && isComplete && added.size === rows.length;
    const changed = [...before]
      .filter(
        ([report, old]) =>
          report.fingerprint !== old.fingerprint ||
          !areLabelsEqual(this.getLabels(report), old.labels),
      )
      .map(([report]) => report);
    return { added, changed };
  }
}
