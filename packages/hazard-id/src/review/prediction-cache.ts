// The model's prediction for each pending report, recomputed only where the queue needs it.
import { reportProgress, type RunControls } from '@fewlabel/core';
import { selectSparseRows } from '@fewlabel/linalg-core';
import { messages } from '../messages/index.js';
import { INTERACTIVE } from '../classifiers/row-classifier.js';
import {
  createReviewCost,
  rankForReview,
  type ReviewCandidate,
} from '../prediction/review-order.js';
import type { Pipeline } from '../pipeline.js';
import { computeConfidence } from '../prediction/predict-rows.js';
import { createCopyCounter } from '../scores/held-out.js';
import { computeAcceptanceScore } from '../scores/model-scores.js';
import { findRandomSample, interleaveSample } from './random-sample.js';
import type { ReportStore, StoredReport } from './report-store.js';

/** The prediction for a report in the queue. */
export interface CachedPrediction {
  /** The predicted categories. */
  readonly labels: readonly string[];
  /** Their probability; for several, the mean. */
  readonly confidence: number;
}

interface CacheEntry extends ReviewCandidate {
  readonly acceptanceScore: number;
  readonly revision: number;
}

const BLOCK_ROWS = 512;
/** Above every review cost. A text that the model has learned adds no information, so it is queued last. */
const LEARNED_TEXT_COST = 1e9;
/** One review changes other scores little, so each `queue` call rescores its front and this many of the oldest scores. */
const REFRESHED_ROWS = 128;

/** The `count` reports with the lowest `getValue`, lowest first. */
function selectLowest(
  reports: readonly StoredReport[],
  getValue: (report: StoredReport) => number,
  count: number,
): StoredReport[] {
  const values = Float64Array.from(reports, getValue);
  const cutoff = values.toSorted()[count - 1] ?? Infinity;
  return reports
    .filter((_, i) => values[i] <= cutoff)
    .sort((a, b) => getValue(a) - getValue(b))
    .slice(0, count);
}

export class PredictionCache {
  readonly #entries = new Map<StoredReport, CacheEntry>();
  #revision = 0;

  constructor(private readonly store: ReportStore) {}

  /** Call when the model has changed. Without `clearsEntries`, stale scores still order the queue. */
  invalidate(clearsEntries: boolean): void {
    this.#revision++;
    if (clearsEntries) this.#entries.clear();
  }

  /** `report` must have been refreshed. */
  get(report: StoredReport): CachedPrediction {
    const { labels, confidence } = this.#entries.get(report) as CachedPrediction;
    return { labels, confidence };
  }

  /** `report` must have been refreshed. */
  getAcceptanceScore(report: StoredReport): number {
    return (this.#entries.get(report) as CacheEntry).acceptanceScore;
  }

  #getRevision(report: StoredReport): number {
    return this.#entries.get(report)?.revision ?? -1;
  }

  /** Recomputes the stale predictions among `reports`. */
  async refresh(
    { classifier }: Pipeline,
    reports: readonly StoredReport[],
    controls: RunControls = {},
  ): Promise<void> {
    const revision = this.#revision;
    const stale = reports.filter((report) => this.#getRevision(report) < revision);
    for (let done = 0; done < stale.length; done += BLOCK_ROWS) {
      await reportProgress(controls, { stage: messages.predicting(), done, total: stale.length });
      const block = stale.slice(done, done + BLOCK_ROWS);
      const rows = block.map(({ encodingRow }) => encodingRow);
      const encoded = selectSparseRows(this.store.encodings, rows);
      (await classifier.predict(encoded, INTERACTIVE)).forEach((classification, i) =>
        this.#entries.set(block[i], {
          labels: classification.labels,
          confidence: computeConfidence(classification),
          margin: classification.margin,
          acceptanceScore: computeAcceptanceScore(classification),
          revision,
        }),
      );
    }
  }

  /** The `count` reports to review together: spread over the categories, with repeated and learned texts last, and with random ones. */
  async selectBatch(
    pipeline: Pipeline,
    count: number,
    controls: RunControls,
  ): Promise<StoredReport[]> {
    const pending = this.store.pendingReports;
    await this.refresh(pipeline, pending, controls);
    const countCopies = createCopyCounter(pipeline);
    const groups = Map.groupBy(pending, ({ fingerprint }) => fingerprint).values();
    const distinct = groups
      .map(([report]) => report)
      .filter(({ fingerprint }) => countCopies(fingerprint) === 0)
      .toArray();
    const candidates = distinct.map((report) => this.#entries.get(report) as CacheEntry);
    const best = rankForReview(candidates, pipeline.classifier, count).map(
      (index) => distinct[index],
    );
    const ranked = [...new Set([...best, ...pending])].slice(0, count);
    return interleaveSample(ranked, findRandomSample(pipeline, this.store));
  }

  /** The `count` reports that are most informative to review, best first, each with a current prediction. */
  async findUncertain(
    pipeline: Pipeline,
    pending: readonly StoredReport[],
    count: number,
    controls: RunControls,
  ): Promise<StoredReport[]> {
    await this.refresh(
      pipeline,
      pending.filter((report) => !this.#entries.has(report)),
      controls,
    );
    await this.refresh(
      pipeline,
      selectLowest(pending, (report) => this.#getRevision(report), REFRESHED_ROWS),
    );
    const [computeCost, countCopies] = [
      createReviewCost(pipeline.classifier),
      createCopyCounter(pipeline),
    ];
    for (;;) {
      const front = selectLowest(
        pending,
        (report) =>
          computeCost(this.#entries.get(report) as CacheEntry) +
          LEARNED_TEXT_COST * countCopies(report.fingerprint),
        count + REFRESHED_ROWS / 2,
      );
      if (front.slice(0, count).every((report) => this.#getRevision(report) === this.#revision))
        return front.slice(0, count);
      await this.refresh(pipeline, front);
    }
  }
}
