// Keeps a model consistent with a session: it has learned each labelled report once, with its current labels.
import { areLabelsEqual } from '../columns/labels.js';
import type { ConflictAnswers } from '../identity/conflicts.js';
import type { RowReader } from '../identity/row-reader.js';
import { matchTrainedRows } from '../online/match-table.js';
import { addRows, removeRows, type Removal } from '../online/partial-fit.js';
import type { TrainedRow } from '../online/training-row-index.js';
import type { Pipeline } from '../pipeline.js';
import { createExcerpt } from './report-view.js';
import type { ReportStore, StoredReport } from './report-store.js';
import type { SessionRow } from './table-reader.js';

/** The model's row of a report, and the session's encoding of that version. */
interface Link {
  readonly position: number;
  readonly encodingRow: number;
}

const BLOCK_ROWS = 2048;

export class ModelSynchronizer {
  readonly #links = new Map<StoredReport, Link>();

  constructor(private readonly store: ReportStore) {}

  /** For reports that are new to the session, by `reportIndex`: the rows that the model already has. */
  findTrainedRows(
    pipeline: Pipeline,
    reader: RowReader,
    newReports: ReadonlyMap<number, SessionRow>,
    answers: ConflictAnswers,
  ): Map<number, TrainedRow> {
    const linked = new Set(this.#links.values().map(({ position }) => position));
    const entries = [...newReports].filter(
      ([, { id, labels }]) => id !== undefined || labels.length > 0,
    );
    const [rows, matrix] = [entries.map(([, row]) => row), this.store.encodings];
    const matches = matchTrainedRows(
      pipeline,
      reader,
      rows,
      (i) => ({ matrix, row: rows[i].encodingRow }),
      {
        ...answers,
        isAvailable: ({ position }) => !linked.has(position),
        describeConflict: (i) => ({ excerpt: createExcerpt(rows[i], pipeline.schema) }),
        expectsKnownRows: this.store.tables.length === 0,
        allowsRepeatedIds: true,
      },
    );
    const trainedRows = new Map<number, TrainedRow>();
    matches.forEach(({ known, reportIndex }, i) => {
      const isRemovable =
        known &&
        (known.fingerprint === rows[i].fingerprint || pipeline.rowIndex.getStoredInputs(known));
      if (isRemovable && reportIndex === i) trainedRows.set(entries[i][0], known);
    });
    return trainedRows;
  }

  /** A report that the model has learned is not pending: without labels of its own, it has the model's. */
  linkReport(report: StoredReport, { position, labels }: TrainedRow): void {
    this.#links.set(report, { position, encodingRow: report.encodingRow });
    if (report.labels.length === 0) this.store.known.update(report, { labels });
  }

  #getTrainedRow({ rowIndex }: Pipeline, report: StoredReport): TrainedRow | undefined {
    const link = this.#links.get(report);
    return link && rowIndex.getRow(link.position);
  }

  /** The model's row of `report`, if it was learned with the report's current inputs. */
  findLearnedVersion(pipeline: Pipeline, report: StoredReport): TrainedRow | undefined {
    const row = this.#getTrainedRow(pipeline, report);
    return row?.fingerprint === report.fingerprint ? row : undefined;
  }

  /** Returns how many of `reports` the model had to learn or unlearn. */
  async updateModel(pipeline: Pipeline, reports: readonly StoredReport[]): Promise<number> {
    const [{ store }, matrix] = [this, this.store.encodings];
    const outdated = reports.filter((report) => {
      const { labels = [], fingerprint = report.fingerprint } =
        this.#getTrainedRow(pipeline, report) ?? {};
      return fingerprint !== report.fingerprint || !areLabelsEqual(labels, store.getLabels(report));
    });
    for (let start = 0; start < outdated.length; start += BLOCK_ROWS) {
      const block = outdated.slice(start, start + BLOCK_ROWS);
      const removals = block.flatMap((report): Removal[] => {
        const [row, link] = [this.#getTrainedRow(pipeline, report), this.#links.get(report)];
        if (!row || !link) return [];
        return [
          {
            row,
            inputs: pipeline.rowIndex.getStoredInputs(row) ?? { matrix, row: link.encodingRow },
          },
        ];
      });
      await removeRows(pipeline, removals);
      for (const report of block) this.#links.delete(report);

      const labelled = block.filter((report) => store.getLabels(report).length > 0);
      const positions = await addRows(
        pipeline,
        labelled.map((report) => ({
          identity: { ...report, labels: store.getLabels(report) },
          inputs: { matrix, row: report.encodingRow },
        })),
      );
      labelled.forEach((report, i) =>
        this.#links.set(report, { position: positions[i], encodingRow: report.encodingRow }),
      );
    }
    return outdated.length;
  }
}
