// Scores a session's model on a random sample of its reports, records the learning curve, and refits the model when that is due.
import { reportProgress, type RunControls } from '@fewlabel/core';
import { selectSparseRows } from '@fewlabel/linalg-core';
import {
  findDisagreement,
  predictOutOfSample,
  selectSuspects,
  type Audit,
  type LabelDisagreement,
} from '../audit/audit.js';
import type { HeldOutRow, RowClassification } from '../classifiers/row-classifier.js';
import { sampleEvenly } from '../columns/reports.js';
import { messages } from '../messages/index.js';
import type { Pipeline } from '../pipeline.js';
import { createAcceptance, scoreDistinctRows } from '../scores/held-out.js';
import {
  collectOutcomes,
  computeModelScores,
  MIN_SCORED_ROWS,
  type ModelScores,
  type ScoredRow,
} from '../scores/model-scores.js';
import {
  appendPoint,
  findNextCheckpoint,
  type LearningCurvePoint,
  type SessionScores,
} from './learning-curve.js';
import type { ModelSynchronizer } from './model-sync.js';
import { findRandomSample } from './random-sample.js';
import type { ReportStore, StoredReport } from './report-store.js';
import { summarizeReport, type ReportSummary } from './report-view.js';

interface Measurement {
  /** The model's `countChanges` and learned rows when it was made. */
  readonly changeCount: number;
  readonly rowCount: number;
  readonly rows: readonly ScoredRow[];
  readonly scores?: ModelScores;
}

const BLOCK_ROWS = 2048;
/** A measurement is reused until one row in this many has changed. */
const ROWS_PER_IGNORED_CHANGE = 200;

/** The number of rows that were ever learned or unlearned. */
function countChanges({ classifier, rowIndex }: Pipeline): number {
  return 2 * classifier.position - rowIndex.rowCount;
}

export class SessionMonitor {
  #curve: readonly LearningCurvePoint[] = [];
  #measurement?: Measurement;

  constructor(
    private readonly store: ReportStore,
    private readonly synchronizer: ModelSynchronizer,
  ) {}

  /** Call when the categories or the model's settings have changed. */
  invalidate(): void {
    this.#measurement = undefined;
  }

  #predictReports(
    pipeline: Pipeline,
    reports: readonly StoredReport[],
    controls: RunControls,
  ): Promise<RowClassification[]> {
    const trainedRows = reports.map((report) =>
      this.synchronizer.findLearnedVersion(pipeline, report),
    );
    const encoded = selectSparseRows(
      this.store.encodings,
      reports.map(({ encodingRow }) => encodingRow),
    );
    return predictOutOfSample(pipeline, encoded, trainedRows, controls);
  }

  /** The positions of the learned rows that the queue or the user selected. Scores on them would be biased. */
  #findExcludedPositions(pipeline: Pipeline): Set<number> {
    const { store, synchronizer } = this;
    const excluded = new Set(findRandomSample(pipeline, store).excluded);
    const positions = new Set<number>();
    for (const { fingerprint } of excluded
      .values()
      .filter((report) => store.getLabels(report).length === 0))
      for (const { position } of pipeline.rowIndex.known.findByFingerprint(fingerprint))
        positions.add(position);
    for (const report of store.reports) {
      const row = synchronizer.findLearnedVersion(pipeline, report);
      if (row && excluded.has(report)) positions.add(row.position);
      else if (row) positions.delete(row.position);
    }
    return positions;
  }

  /** For a classifier that stores no inputs, the session's reports supply them. */
  async #sampleHeldOut(pipeline: Pipeline, controls: RunControls): Promise<HeldOutRow[]> {
    const excluded = this.#findExcludedPositions(pipeline);
    const queuedFraction = excluded.size / pipeline.rowIndex.rowCount;
    const stored = await pipeline.classifier.sampleHeldOut(controls, queuedFraction);
    if (stored) return stored.filter(({ position }) => !excluded.has(position));
    const learned = this.store.reports.flatMap((report) => {
      const row = this.synchronizer.findLearnedVersion(pipeline, report);
      return row && !excluded.has(row.position) ? [{ report, row }] : [];
    });
    const sample = sampleEvenly(learned, BLOCK_ROWS);
    const predictions = await this.#predictReports(
      pipeline,
      sample.map(({ report }) => report),
      controls,
    );
    return sample.map(({ row: { labels, position } }, i) => ({
      labels,
      position,
      prediction: predictions[i],
    }));
  }

  async #measure(pipeline: Pipeline, controls: RunControls): Promise<Measurement> {
    const [changeCount, { rowCount }, previous] = [
      countChanges(pipeline),
      pipeline.rowIndex,
      this.#measurement,
    ];
    if (previous && changeCount - previous.changeCount <= rowCount / ROWS_PER_IGNORED_CHANGE)
      return previous;
    const rows =
      rowCount < MIN_SCORED_ROWS
        ? []
        : scoreDistinctRows(pipeline, await this.#sampleHeldOut(pipeline, controls));
    const scores =
      rows.length < MIN_SCORED_ROWS ? undefined : computeModelScores(rows, pipeline.schema);
    return (this.#measurement = { changeCount, rowCount, rows, scores });
  }

  async getScores(pipeline: Pipeline, controls: RunControls = {}): Promise<SessionScores> {
    const { rowCount, scores } = await this.#measure(pipeline, controls);
    const curve = appendPoint(this.#curve, rowCount, scores);
    // After the first review, only checkpoints are recorded, so that a replay gives the same curve.
    if (this.#curve.length === 0 && this.store.reviews.size === 0) this.#curve = curve;
    return { current: scores, curve };
  }

  /** If the learned rows have reached a checkpoint, refits if that is due and records a point. Returns whether it refitted. */
  async handleGrowth(pipeline: Pipeline, previousRowCount: number): Promise<boolean> {
    if (pipeline.rowIndex.rowCount < findNextCheckpoint(previousRowCount)) return false;
    const { isRefitDue } = pipeline;
    if (isRefitDue) await pipeline.refit();
    this.invalidate();
    this.#curve = (await this.getScores(pipeline)).curve;
    return isRefitDue;
  }

  /** The confidence from which a prediction is accepted. It is infinite if there is none. */
  async findThreshold(
    pipeline: Pipeline,
    minPrecision: number,
    controls: RunControls,
  ): Promise<number> {
    const { rows } = await this.#measure(pipeline, controls);
    return createAcceptance(collectOutcomes(rows), minPrecision).threshold;
  }

  async auditReports(
    pipeline: Pipeline,
    count: number,
    controls: RunControls,
  ): Promise<Audit<ReportSummary>> {
    const [{ store }, { schema }] = [this, pipeline];
    const labelled = store.reports.filter((report) => store.getLabels(report).length > 0);
    const found: (LabelDisagreement & { report: StoredReport })[] = [];
    for (let done = 0; done < labelled.length; done += BLOCK_ROWS) {
      await reportProgress(controls, { stage: messages.auditing(), done, total: labelled.length });
      const block = labelled.slice(done, done + BLOCK_ROWS);
      (await this.#predictReports(pipeline, block, controls)).forEach((prediction, i) => {
        const disagreement = findDisagreement(
          store.getLabels(block[i]),
          prediction,
          schema.multiLabel !== undefined,
        );
        if (disagreement) found.push({ ...disagreement, report: block[i] });
      });
    }
    return {
      rows: labelled.length,
      disagreements: found.length,
      suspects: selectSuspects(found, count).map(({ report, ...disagreement }) => ({
        ...summarizeReport(report, schema),
        ...disagreement,
      })),
    };
  }
}
