// Every change to a review session: added tables, reviews and category changes, and their replay.
import { FewlabelError, type RunControls } from '@fewlabel/core';
import { openTable, type OpenOptions, type Table } from '@fewlabel/table-io';
import type * as z from 'zod';
import type { ConflictAnswers } from '../identity/conflicts.js';
import { messages } from '../messages/index.js';
import type { AddSettings } from '../options.js';
import type { Pipeline } from '../pipeline.js';
import {
  changeCategories,
  createLabelMapper,
  type CategoryChange,
} from '../taxonomy/categories.js';
import { addTable, type AddReport } from './add-table.js';
import { applyReviews, type Review } from './apply-reviews.js';
import { findNextCheckpoint } from './learning-curve.js';
import { ModelSynchronizer } from './model-sync.js';
import { PredictionCache } from './prediction-cache.js';
import { ReportStore } from './report-store.js';
import { SessionMonitor } from './session-monitor.js';
import type { sessionStateSchema, SessionState, SessionTableState } from './session-state.js';
import { SimilaritySearch } from './similar.js';

export interface SessionSettings {
  readonly date?: string;
  readonly learnTables: boolean;
}

/** After more changes than this in one call, every pending report is scored again. */
const MAX_INCREMENTAL_CHANGES = 5;

export class SessionEditor {
  readonly store: ReportStore;
  readonly predictions: PredictionCache;
  readonly monitor: SessionMonitor;
  readonly similarity = new SimilaritySearch();
  readonly #synchronizer: ModelSynchronizer;
  /** `undefined` for a table that was not added with `addFile`. */
  readonly #tableStates: (SessionTableState | undefined)[] = [];
  readonly #categoryChanges: (CategoryChange & { tables: number })[] = [];

  constructor(
    encodingWidth: number,
    private readonly settings: SessionSettings,
  ) {
    this.store = new ReportStore(encodingWidth, { dateColumn: settings.date });
    this.predictions = new PredictionCache(this.store);
    this.#synchronizer = new ModelSynchronizer(this.store);
    this.monitor = new SessionMonitor(this.store, this.#synchronizer);
  }

  async addTable(
    pipeline: Pipeline,
    table: Table,
    settings: AddSettings & ConflictAnswers,
    state?: SessionTableState,
  ): Promise<AddReport> {
    const updatesModel = this.store.tables.length > 0 && this.settings.learnTables;
    const { rowCount } = pipeline.rowIndex;
    const report = await addTable(pipeline, this.store, this.#synchronizer, table, {
      ...settings,
      updatesModel,
    });
    this.#tableStates.push(state);
    this.predictions.invalidate(true);
    this.monitor.invalidate();
    await this.monitor.handleGrowth(pipeline, rowCount);
    return report;
  }

  async addFile(
    pipeline: Pipeline,
    file: string,
    layout: OpenOptions | undefined,
    settings: AddSettings & ConflictAnswers,
  ): Promise<AddReport> {
    // The first table is opened without a hint, as it was for training.
    const expectColumns =
      this.store.tables.length > 0 ? pipeline.schema.columns.map(({ name }) => name) : undefined;
    const table = await openTable(file, { expectColumns, ...layout });
    const { decimalMark, dateOrder, conflicts, editedRows, newRows, labelledOnly, id, date } =
      settings;
    const options = {
      decimalMark,
      dateOrder,
      conflicts,
      editedRows,
      newRows,
      labelledOnly,
      id,
      date,
    };
    return this.addTable(pipeline, table, settings, { file, layout, options });
  }

  async review(
    pipeline: Pipeline,
    reviews: readonly Review[],
    keepDecided: boolean,
  ): Promise<Review[]> {
    const recorded = applyReviews(pipeline, this.store, reviews, keepDecided);
    const [labelCount, { rowCount }] = [pipeline.classifier.labels.length, pipeline.rowIndex];
    const changeCount = await this.#synchronizer.updateModel(pipeline, [
      ...new Set(recorded.map(({ report }) => report)),
    ]);
    const isRefitted = await this.monitor.handleGrowth(pipeline, rowCount);
    if (changeCount > 0)
      this.predictions.invalidate(
        isRefitted ||
          changeCount > MAX_INCREMENTAL_CHANGES ||
          pipeline.classifier.labels.length !== labelCount,
      );
    return recorded.map(({ key, labels, reviewer }) => ({
      key,
      labels,
      ...(reviewer !== undefined && { reviewer }),
    }));
  }

  async changeCategories(
    pipeline: Pipeline,
    change: CategoryChange,
    isReplay = false,
  ): Promise<void> {
    this.store.mapLabels(createLabelMapper(await changeCategories(pipeline, change, isReplay)));
    this.#categoryChanges.push({ ...change, tables: this.store.tables.length });
    this.predictions.invalidate(true);
    this.monitor.invalidate();
  }

  toState(): SessionState {
    const tables = this.#tableStates.map((state, i) => {
      if (!state)
        throw new FewlabelError('INVALID_OPTION', messages.tableWithoutSource({ table: i + 1 }));
      return state;
    });
    const reviews = [...this.store.supersededReviews, ...this.store.reviews].map(
      ([{ key }, review]) => ({ key, ...review }),
    );
    return {
      ...this.settings,
      tables,
      reviews,
      ...(this.#categoryChanges.length > 0 && { categoryChanges: [...this.#categoryChanges] }),
    };
  }

  /** Applies `reviews` in blocks that end at the checkpoints, which rebuilds the learning curve and repeats the refits. */
  async #replayReviews(
    pipeline: Pipeline,
    reviews: readonly Review[],
    { signal }: RunControls,
  ): Promise<void> {
    for (let start = 0; start < reviews.length;) {
      signal?.throwIfAborted();
      const { rowCount } = pipeline.rowIndex;
      const end = start + findNextCheckpoint(rowCount) - rowCount;
      if (start === 0 && end <= reviews.length) await this.monitor.getScores(pipeline, { signal });
      await this.review(pipeline, reviews.slice(start, end), false);
      start = end;
    }
  }

  /** Replays a stored session into this empty one. A conflict without a stored answer is inferred. */
  async replay(
    pipeline: Pipeline,
    { tables, reviews, categoryChanges }: z.output<typeof sessionStateSchema>,
    controls: RunControls,
  ): Promise<void> {
    // Reviews have the current names, so they follow the last category change.
    const lastChange = Math.max(0, ...categoryChanges.map((change) => change.tables));
    for (let tableCount = 0; tableCount <= tables.length; tableCount++) {
      if (tableCount > 0) {
        const { file, layout, options } = tables[tableCount - 1];
        await this.addFile(pipeline, file, layout, {
          ...options,
          ...controls,
          infersAnswers: true,
        });
      }
      const isDue = (count: number): boolean => Math.min(count, tables.length) === tableCount;
      for (const change of categoryChanges)
        if (isDue(change.tables)) await this.changeCategories(pipeline, change, true);
      await this.#replayReviews(
        pipeline,
        reviews.filter(
          (review) =>
            review.tables <= tables.length &&
            isDue(Math.max(review.tables, lastChange)) &&
            !this.store.restoreIfSuperseded(review),
        ),
        controls,
      );
    }
    await pipeline.classifier.prepareToLearn();
  }
}
