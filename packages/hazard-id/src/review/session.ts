// A review session: a queue of reports without a category, and reviews that update the model at once.
import { controlSchema, parseOptions, type RunControls } from '@fewlabel/core';
import { checkDestination, TABLE_EXTENSIONS } from '@fewlabel/table-io';
import * as z from 'zod';
import type { Audit } from '../audit/audit.js';
import { clusterReports, type Cluster } from '../clusters/find-clusters.js';
import { toTable, type Reports } from '../columns/reports.js';
import * as schemas from '../options.js';
import type { Pipeline } from '../pipeline.js';
import { categoryChangeSchema, type CategoryChange } from '../taxonomy/categories.js';
import type { AddReport } from './add-table.js';
import { reviewSchema, type Review } from './apply-reviews.js';
import { SessionExport } from './export.js';
import type { SessionScores } from './learning-curve.js';
import {
  computeTrend,
  findAcceptedReports,
  getReportDetails,
  listQueue,
  searchReviews,
} from './queries.js';
import type { ReportSummary } from './report-view.js';
import type {
  AcceptedCount,
  Queue,
  ReportDetails,
  ReviewSearch,
  SessionTrend,
  WrittenQueue,
} from './results.js';
import { SessionEditor, type SessionSettings } from './session-editor.js';
import type { sessionStateSchema, SessionState } from './session-state.js';

/** Runs a task on the model's pipeline, in order with the model's other calls. */
export type PipelineAccess = <Result>(
  task: (pipeline: Pipeline) => Promise<Result>,
) => Promise<Result>;

const reviewsSchema = z.object({ reviews: z.array(reviewSchema).readonly() });
const countSchema = z.object({ count: z.int().min(1) });

/**
 * A review session, from `HazardModel.openDesk` or `HazardModel.restoreSession`. It holds its reports in memory.
 *
 * @example
 * const session = model.openDesk();
 * await session.addFile('reports.xlsx');
 * const [first] = (await session.queue()).reports;
 * await session.review([{ key: first.key, labels: ['equipment'] }]);
 */
export class ReviewDesk {
  readonly #editor: SessionEditor;

  /** @internal */
  constructor(
    private readonly withPipeline: PipelineAccess,
    encodingWidth: number,
    settings: SessionSettings,
  ) {
    this.#editor = new SessionEditor(encodingWidth, settings);
  }

  /** The number of tables that have been added. */
  get tableCount(): number {
    return this.#editor.store.tables.length;
  }

  #checkDestination(file: string, overwrite?: boolean): Promise<void> {
    const inputs = this.#editor.store.tables.map(({ table }) => table.file);
    return checkDestination(file, { extensions: TABLE_EXTENSIONS, inputs, overwrite });
  }

  /**
   * Adds a table, completely or not at all. The labelled rows of the first table are assumed to be
   * learned already; the model learns those of later tables.
   *
   * @param reports - A table, or one object per report.
   * @param options - How to parse it, and the answers to conflicts.
   * @returns The counts of new, known and corrected reports.
   * @throws `INVALID_DATA` (`hazard.rowConflicts` if a row may be an edit or a new report), `UNKNOWN_COLUMN`, `LIMIT_EXCEEDED`.
   * @example
   * await session.add(await openTable('2025.xlsx'), { conflicts: 'new' });
   */
  add(reports: Reports, options?: schemas.AddOptions): Promise<AddReport> {
    return this.withPipeline((pipeline) =>
      this.#editor.addTable(pipeline, toTable(reports), parseOptions(schemas.addOptions, options)),
    );
  }

  /**
   * Opens a file and adds it as `add` does, and records it for `toState`.
   *
   * @param file - A CSV, TSV, XLSX or JSONL file.
   * @param options - As for `add`, and the file's `layout`.
   * @returns The counts of new, known and corrected reports.
   * @throws The errors of `openTable` and of `add`.
   * @example
   * await session.addFile('reports.xlsx', { layout: { sheet: 2 } });
   */
  addFile(file: string, options?: schemas.AddFileOptions): Promise<AddReport> {
    return this.withPipeline((pipeline) => {
      const { layout, ...settings } = parseOptions(schemas.addFileOptions, options);
      return this.#editor.addFile(pipeline, file, layout, settings);
    });
  }

  /**
   * Factorizes the normal equations now, so that the first review is as fast as later ones.
   *
   * @returns A promise that resolves when that is done.
   * @example
   * await session.prepare();
   */
  prepare(): Promise<void> {
    return this.withPipeline((pipeline) => pipeline.classifier.prepareToLearn());
  }

  /**
   * Records reviews, all or none, and updates the model. A report's new review replaces its last.
   * A text model that has outgrown its settings is refitted, which takes longer.
   *
   * @param reviews - The decisions. One without labels undoes a review.
   * @param options - Whether to reject a report that has been decided meanwhile.
   * @returns The reviews as recorded: with canonical labels, and without `reviewer` if two people agree.
   * @throws `INVALID_OPTION` for an unknown key; `INVALID_DATA` for invalid labels, a decided report with `keepDecided`, or an undo of another reviewer's review.
   * @example
   * await session.review([{ key: '1-7', labels: ['equipment'], reviewer: 'ana' }]);
   */
  review(reviews: readonly Review[], options?: schemas.ReviewOptions): Promise<Review[]> {
    return this.withPipeline((pipeline) => {
      const { keepDecided } = parseOptions(schemas.reviewOptions, options);
      return this.#editor.review(
        pipeline,
        parseOptions(reviewsSchema, { reviews }).reviews,
        keepDecided,
      );
    });
  }

  /**
   * Adds, renames or merges categories, in the model and in every report and review of the session.
   *
   * @param change - What to change.
   * @returns A promise that resolves when the model has changed.
   * @throws The errors of `HazardModel.changeCategories`.
   * @example
   * await session.changeCategories({ kind: 'merge', from: ['Slip', 'Trip'], to: 'Fall' });
   */
  changeCategories(change: CategoryChange): Promise<void> {
    return this.withPipeline((pipeline) =>
      this.#editor.changeCategories(pipeline, parseOptions(categoryChangeSchema, change)),
    );
  }

  /**
   * Finds past reviews. To change one, review its key again.
   *
   * @param options - The filters and the page.
   * @returns The matching reviews, the latest first.
   * @throws `INVALID_OPTION`.
   * @example
   * const { total, reviews } = await session.searchReviews({ text: 'ladder', label: 'Fall' });
   */
  searchReviews(options?: schemas.SearchOptions): Promise<ReviewSearch> {
    return this.withPipeline(async (pipeline) =>
      searchReviews(pipeline, this.#editor.store, parseOptions(schemas.searchOptions, options)),
    );
  }

  /**
   * Scores the model by cross-validation, on the reports that arrived labelled and on the random sample
   * that the queue draws from the others. The result is reused until 0.5% of the learned rows have changed.
   *
   * @param options - Run controls.
   * @returns The current scores and the learning curve.
   * @example
   * const { current, curve } = await session.getScores();
   */
  getScores(options?: RunControls): Promise<SessionScores> {
    return this.withPipeline((pipeline) =>
      this.#editor.monitor.getScores(pipeline, parseOptions(controlSchema, options)),
    );
  }

  /**
   * Ranks the session's labels and reviews that are probably wrong, as `HazardModel.audit` does.
   *
   * @param options - How many to list, and run controls.
   * @returns The counts and the suspects, each with its key.
   * @throws `INVALID_OPTION`.
   * @example
   * const { suspects } = await session.audit({ count: 10 });
   */
  audit(options?: schemas.SessionAuditOptions): Promise<Audit<ReportSummary>> {
    return this.withPipeline((pipeline) => {
      const { count, ...controls } = parseOptions(schemas.sessionAuditOptions, options);
      return this.#editor.monitor.auditReports(pipeline, count, controls);
    });
  }

  /**
   * Groups the reports without a label, for a person to name.
   *
   * @param options - The number of clusters, and run controls.
   * @returns The clusters, the largest first.
   * @throws `INVALID_OPTION`.
   * @example
   * const [{ words, reports }] = await session.findClusters({ count: 10 });
   */
  findClusters(options?: schemas.ClusterOptions): Promise<Cluster[]> {
    return this.withPipeline((pipeline) => {
      const { encodings, pendingReports } = this.#editor.store;
      return clusterReports(
        pipeline,
        encodings,
        pendingReports,
        parseOptions(schemas.clusterOptions, options),
      );
    });
  }

  /**
   * Counts the reports without a label whose predictions can be accepted unread.
   *
   * @param minPrecision - The fraction of them that must be correct, from 0.5 to below 1.
   * @param options - Run controls.
   * @returns The counts and the confidence threshold.
   * @throws `INVALID_OPTION`.
   * @example
   * const { accepted, waiting } = await session.countAccepted(0.95);
   */
  countAccepted(minPrecision: number, options?: RunControls): Promise<AcceptedCount> {
    return this.withPipeline(async (pipeline) => {
      const settings = parseOptions(schemas.acceptanceOptions, { ...options, minPrecision });
      return (await findAcceptedReports(pipeline, this.#editor, minPrecision, settings)).summary;
    });
  }

  /**
   * Lists the reports without a label that are most informative to review. After 12 reviews,
   * about every fourth is drawn at random, for `getScores`.
   *
   * @param count - How many to list.
   * @param options - Whose last review to return, and run controls.
   * @returns The counts, the last review and the reports.
   * @throws `INVALID_OPTION` if `count` is not a positive integer.
   * @example
   * const { waiting, reports } = await session.queue(10);
   */
  queue(count = 20, options?: schemas.QueueOptions): Promise<Queue> {
    return this.withPipeline((pipeline) => {
      parseOptions(countSchema, { count });
      return listQueue(pipeline, this.#editor, count, parseOptions(schemas.queueOptions, options));
    });
  }

  /**
   * Gives one report's prediction, evidence and most similar labelled reports.
   *
   * @param key - The report's key.
   * @returns Its details.
   * @throws `INVALID_OPTION` for an unknown key.
   * @example
   * const { prediction, similar } = await session.details('1-7');
   */
  details(key: string): Promise<ReportDetails> {
    return this.withPipeline((pipeline) => getReportDetails(pipeline, this.#editor, key));
  }

  /**
   * Counts the categories over time.
   *
   * @param options - The unit, the range, whether predictions count, and run controls.
   * @returns The counts by period, the rising categories and the date column.
   * @throws `INVALID_OPTION`; `LIMIT_EXCEEDED` above 10,000 periods.
   * @example
   * const { labels, periods } = await session.trend({ predicted: false });
   */
  trend(options?: schemas.TrendOptions): Promise<SessionTrend> {
    return this.withPipeline((pipeline) =>
      computeTrend(pipeline, this.#editor, parseOptions(schemas.trendOptions, options)),
    );
  }

  /**
   * Writes every report with its category, or with its prediction if it has none.
   *
   * @param file - The output path. Its extension chooses the format.
   * @param options - The precision at which predictions are marked `accepted`, whether to overwrite, and run controls.
   * @returns A promise that resolves when the file is complete.
   * @throws `UNSAFE_OUTPUT` if `file` is one of the tables or has the user's changes; `DISK_FULL`.
   * @example
   * await session.write('sorted.xlsx');
   */
  write(file: string, options?: schemas.ExportOptions): Promise<void> {
    return this.withPipeline(async (pipeline) => {
      const { overwrite, minPrecision, ...controls } = parseOptions(schemas.exportOptions, options);
      await this.#checkDestination(file, overwrite);
      const [{ schema, classifier }, { store, predictions }] = [pipeline, this.#editor];
      const { reports } = await findAcceptedReports(pipeline, this.#editor, minPrecision, controls);
      await new SessionExport(store, schema, predictions, classifier.labels, reports).write(
        file,
        overwrite,
      );
    });
  }

  /**
   * Writes the most informative reports and the random ones of `queue`, with an empty label column and their predictions.
   * Once it is filled in, `addFile` or `HazardModel.learn` takes the file.
   *
   * @param file - The output path. Its extension chooses the format.
   * @param options - How many reports, whether to overwrite, and run controls.
   * @returns The counts of waiting and written reports.
   * @throws The errors of `write`.
   * @example
   * await session.writeQueue('queue.xlsx', { count: 50 });
   */
  writeQueue(file: string, options?: schemas.WriteQueueOptions): Promise<WrittenQueue> {
    return this.withPipeline(async (pipeline) => {
      const { count, overwrite, ...controls } = parseOptions(schemas.writeQueueOptions, options);
      await this.#checkDestination(file, overwrite);
      const [{ schema, classifier }, { store, predictions }] = [pipeline, this.#editor];
      const reports = await predictions.selectBatch(pipeline, count, controls);
      const tables = store.tables.filter(
        (table) => reports.length === 0 || reports.some(({ source }) => source === table),
      );
      await new SessionExport(store, schema, predictions, classifier.labels).writeReports(
        file,
        reports,
        tables,
        overwrite,
      );
      return { waiting: store.pendingReports.length, rows: reports.length };
    });
  }

  /**
   * Gives the session as plain JSON. Restore it on the model as it was before the session changed it.
   *
   * @returns The table files, category changes and current reviews, for `HazardModel.restoreSession`.
   * @throws `INVALID_OPTION` if a table was added with `add` instead of `addFile`.
   * @example
   * await writeFile('session.json', JSON.stringify(session.toState()));
   */
  toState(): SessionState {
    return this.#editor.toState();
  }

  /**
   * Replays a stored session into this empty one. A conflict without a stored answer is inferred.
   *
   * @internal
   */
  replay(state: z.output<typeof sessionStateSchema>, controls: RunControls): Promise<void> {
    return this.withPipeline((pipeline) => this.#editor.replay(pipeline, state, controls));
  }
}
