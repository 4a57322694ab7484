// The public interface of a hazard model.
import {
  checkModelDestination,
  controlSchema,
  FewlabelError,
  hasErrorCode,
  loadModel,
  parseOptions,
  parseStoredState,
  saveModel,
  Turns,
  type ModelRevision,
  type OverwriteOptions,
  type RunControls,
} from '@fewlabel/core';
import type { Matrix } from '@fewlabel/linalg-core';
import { auditTable, type AuditReport } from './audit/audit.js';
import { toTable, type Reports } from './columns/reports.js';
import { SentenceLayer, type SentenceEncoder } from './encoding/sentences.js';
import { messages } from './messages/index.js';
import { learnReports } from './online/learn-reports.js';
import type { LearnReport } from './online/learn-table.js';
import { unlearnTable, type UnlearnReport } from './online/unlearn-table.js';
import * as schemas from './options.js';
import { Pipeline, type Schema } from './pipeline.js';
import { createAcceptingTasks } from './prediction/accept.js';
import { evaluatePipeline, type Evaluation } from './prediction/evaluate.js';
import type { HazardPrediction, PredictionChunk } from './prediction/predict-rows.js';
import { sessionStateSchema, type SessionState } from './review/session-state.js';
import { ReviewDesk, type PipelineAccess } from './review/session.js';
import { MODEL_FORMAT, type ModelState } from './stored-model.js';
import {
  categoryChangeSchema,
  changeCategories,
  eraseUnusedNames,
  listCategories,
  type Category,
  type CategoryChange,
} from './taxonomy/categories.js';
import type { StreamReport } from './training/stream.js';
import { redactTrainingReport, type TrainingReport } from './training/training-report.js';

const DEFAULT_LABEL = 'category';

/**
 * Classifies reports with HI-OSELM (She and Zhou), an online sequential extreme learning machine
 * tuned by differential evolution. Calls on one model run in the order in which they were made.
 *
 * @example
 * const model = await HazardModel.train(await openTable('reports.csv'), { label: 'hazard', text: ['narrative'] });
 * const [{ labels }] = await model.predict([{ narrative: 'Smoke in the cabin' }]);
 * await model.learn([{ narrative: 'Smoke in the cabin', hazard: 'equipment' }]);
 */
export class HazardModel {
  readonly #queue = new Turns();
  readonly #withPipeline: PipelineAccess = (task) =>
    this.#queue.take(async () => task(this.#pipeline));
  #pipeline: Pipeline;
  #training: TrainingReport;
  #revision?: ModelRevision;
  #loadedEncoder?: SentenceEncoder;

  private constructor(pipeline: Pipeline, training: TrainingReport) {
    this.#pipeline = pipeline;
    this.#training = training;
  }

  /**
   * Trains a model on the labelled rows, on the names of a taxonomy, or on both.
   *
   * @param reports - A table from `openTable`, or one object per report.
   * @param options - The label column, the inputs and the recipe.
   * @returns The model. Its `training` has the held-out scores.
   * @throws `INVALID_OPTION`, `UNKNOWN_COLUMN`, `LIMIT_EXCEEDED`, or `INVALID_DATA` (`hazard.rowConflicts` for an id on two different rows).
   * @example
   * const model = await HazardModel.train(table, { label: 'category', text: ['narrative'], id: 'number' });
   */
  static async train(reports: Reports, options: schemas.TrainOptions): Promise<HazardModel> {
    const settings = parseOptions(schemas.trainOptions, options);
    const label = settings.label ?? (settings.taxonomy && DEFAULT_LABEL);
    if (label === undefined) throw new FewlabelError('INVALID_OPTION', messages.labelOrTaxonomy());
    const { trainPipeline } = await import('./training/train.js');
    const { pipeline, report } = await trainPipeline(toTable(reports), { ...settings, label });
    return new HazardModel(pipeline, report);
  }

  /**
   * Predicts each labelled row and then learns it, in table order.
   *
   * @param reports - The reports, in time order.
   * @param options - As for `train`, with `warmUp`.
   * @returns The scores, and the model after the last row.
   * @throws The errors of `train`; `INVALID_DATA` if the warm-up leaves no rows or has one category.
   * @example
   * const { report } = await HazardModel.stream(table, { label: 'state' });
   */
  static async stream(
    reports: Reports,
    options: schemas.StreamOptions,
  ): Promise<{ model: HazardModel; report: StreamReport }> {
    const settings = parseOptions(schemas.streamOptions, options);
    const { streamPipeline } = await import('./training/stream.js');
    const { pipeline, report } = await streamPipeline(toTable(reports), settings);
    const { rows, warmUp, unlabelled, columns, leftOut, warnings, warningDetails } = report;
    const training = {
      rows: rows + warmUp,
      unlabelled,
      columns,
      leftOut,
      warnings,
      warningDetails,
    };
    return { model: new HazardModel(pipeline, training), report };
  }

  /**
   * Rejects a directory that `save` would reject, so that a caller can fail before training.
   *
   * @param directory - Where the model will be saved.
   * @param options - Whether a model that has learned since training may be replaced.
   * @returns A promise that resolves if the directory can be written.
   * @throws `UNSAFE_OUTPUT` or `INVALID_OPTION`.
   * @example
   * await HazardModel.checkDestination('model');
   */
  static checkDestination(directory: string, options?: OverwriteOptions): Promise<void> {
    return checkModelDestination(directory, MODEL_FORMAT.name, options);
  }

  /**
   * Loads a saved model, of format version 1 or 2.
   *
   * @param directory - A directory that `save` wrote.
   * @param options - How to load its sentence encoder, if it has one.
   * @returns The model.
   * @throws `INVALID_MODEL` if it is missing or corrupt, or its sentence encoder is missing or has changed.
   * @example
   * const model = await HazardModel.load('model');
   */
  static async load(directory: string, options?: schemas.LoadOptions): Promise<HazardModel> {
    const { loadEncoder } = parseOptions(schemas.loadOptions, options);
    const { state, revision } = await loadModel(directory, MODEL_FORMAT);
    const { sentences } = state.encoder;
    const layer = sentences && (await SentenceLayer.load(sentences, directory, loadEncoder));
    const model = new HazardModel(Pipeline.fromState(state, layer), state.training);
    model.#revision = revision;
    model.#loadedEncoder = layer?.encoder;
    return model;
  }

  /**
   * Loads, changes and saves a model. If another process saved it meanwhile, it starts again.
   *
   * @param directory - A directory that `save` wrote.
   * @param change - Changes the model. It may be called more than once.
   * @param options - As for `load`.
   * @returns The result of the last call of `change`.
   * @throws The errors of `load`, `change` and `save`, except `MODEL_CHANGED`.
   * @example
   * const report = await HazardModel.update('model', (model) => model.learn(reports));
   */
  static async update<Result>(
    directory: string,
    change: (model: HazardModel) => Promise<Result>,
    options?: schemas.LoadOptions,
  ): Promise<Result> {
    for (;;) {
      const model = await HazardModel.load(directory, options);
      try {
        const result = await change(model);
        await model.save(directory);
        return result;
      } catch (error) {
        if (!hasErrorCode(error, 'MODEL_CHANGED')) throw error;
      } finally {
        model.dispose();
      }
    }
  }

  /** What training chose and measured. `unlearn` removes its warnings and the scores of removed labels. */
  get training(): TrainingReport {
    return this.#training;
  }

  /** The columns that the model reads. */
  get schema(): Schema {
    return this.#pipeline.schema;
  }

  /** The categories of the taxonomy, and those that at least one learned row has. */
  get categories(): Category[] {
    return listCategories(this.#pipeline);
  }

  /**
   * Gives the output weights β.
   *
   * @returns A matrix with one column per category, in the order of `categories`.
   * @example
   * const { rows, columns } = await model.outputWeights();
   */
  outputWeights(): Promise<Matrix> {
    return this.#withPipeline(({ classifier }) => classifier.outputWeights());
  }

  /**
   * Predicts as `predict` does, one chunk at a time, for a table of any length.
   *
   * @param reports - A table, or one object per report.
   * @param options - As for `predict`.
   * @returns The chunks, each with its rows and their predictions.
   * @throws The errors of `predict`.
   * @example
   * for await (const { rows, predictions } of model.predictChunks(table)) store(rows, predictions);
   */
  async *predictChunks(
    reports: Reports,
    options?: schemas.PredictOptions,
  ): AsyncGenerator<PredictionChunk> {
    const settings = parseOptions(schemas.predictOptions, options);
    for await (const task of createAcceptingTasks(this.#pipeline, toTable(reports), settings))
      yield await this.#withPipeline(task);
  }

  /**
   * Predicts each report's categories.
   *
   * @param reports - A table, or one object per report.
   * @param options - How much evidence to give, the precision at which to accept predictions, and how to parse numbers and dates.
   * @returns One prediction per report.
   * @throws `UNKNOWN_COLUMN` for a missing input column; `INVALID_DATA` for an ambiguous number or date.
   * @example
   * const [{ labels, confidence }] = await model.predict([{ narrative: 'Smoke in the cabin' }]);
   */
  predict(reports: Reports, options?: schemas.PredictOptions): Promise<HazardPrediction[]> {
    return this.#withPipeline(async (pipeline) => {
      const settings = parseOptions(schemas.predictOptions, options);
      const predictions: HazardPrediction[] = [];
      for await (const task of createAcceptingTasks(pipeline, toTable(reports), settings))
        predictions.push(...(await task(pipeline)).predictions);
      return predictions;
    });
  }

  /**
   * Learns every labelled row, or after an error none. A known report counts once, in its latest
   * version. The hidden layer and preprocessing do not change.
   *
   * @param reports - A table, or one object per report.
   * @param options - The label and id columns, and the answers to conflicts.
   * @returns The counts of new, corrected and skipped rows.
   * @throws `INVALID_DATA` (`hazard.rowConflicts` if a row may be an edit or a new report), `UNKNOWN_COLUMN`, `INVALID_OPTION`, `LIMIT_EXCEEDED`.
   * @example
   * const { learned, corrected } = await model.learn(await openTable('reviewed.xlsx'));
   */
  learn(reports: Reports, options?: schemas.LearnOptions): Promise<LearnReport> {
    return this.#withPipeline((pipeline) => {
      const settings = parseOptions(schemas.learnOptions, options);
      return learnReports(
        pipeline,
        toTable(reports),
        settings,
        (restored) => (this.#pipeline = restored),
      );
    });
  }

  /**
   * Fits a text model's settings again to the rows that it has learned. `learn` says when that is due.
   *
   * @param options - Run controls.
   * @returns A promise that resolves when the model is ready.
   * @throws `INVALID_OPTION` for a model without text, of the paper recipe or of format version 1.
   * @example
   * if ((await model.learn(reports)).refitDue) await model.refit();
   */
  refit(options?: RunControls): Promise<void> {
    return this.#withPipeline((pipeline) => {
      if (!pipeline.isTextModel)
        throw new FewlabelError('INVALID_OPTION', messages.refitNeedsTextModel());
      return pipeline.refit(parseOptions(controlSchema, options));
    });
  }

  /**
   * Adds, renames or merges categories. Learned rows keep counting, and a former name in a later table
   * is read as the new one. With an open review session, call the session's method instead.
   *
   * @param change - What to change.
   * @returns A promise that resolves when the model has changed.
   * @throws `INVALID_OPTION`: `hazard.unknownCategory`, `hazard.categoryExists` for a rename to another category's name, or an addition to a model without text.
   * @example
   * await model.changeCategories({ kind: 'rename', from: 'Slip', to: 'Slip or trip' });
   */
  changeCategories(change: CategoryChange): Promise<void> {
    return this.#withPipeline(async (pipeline) => {
      await changeCategories(pipeline, parseOptions(categoryChangeSchema, change));
    });
  }

  /**
   * Ranks the labels that are probably wrong. A learned row is predicted from the other rows.
   *
   * @param reports - The labelled archive: a table, or one object per report.
   * @param options - How many to list, and otherwise as for `evaluate`.
   * @returns The counts and the suspects.
   * @throws `INVALID_DATA` if no row has a label; `INVALID_OPTION`; `UNKNOWN_COLUMN`.
   * @example
   * const { suspects } = await model.audit(await openTable('archive.xlsx'), { count: 50 });
   */
  audit(reports: Reports, options?: schemas.AuditOptions): Promise<AuditReport> {
    return this.#withPipeline((pipeline) =>
      auditTable(pipeline, toTable(reports), parseOptions(schemas.auditOptions, options)),
    );
  }

  /**
   * Removes reports from the output weights, and erases the words, values, labels and ids that only they had.
   *
   * @param reports - The reports as they were learned or, for a model with an id, only their ids.
   * @param options - The label and id columns, and the answers to conflicts.
   * @returns The counts of removed and unknown rows, and for a version-1 model a warning of what remains.
   * @throws `INVALID_DATA` for a conflict, or if no row would remain; `UNKNOWN_COLUMN`.
   * @example
   * const { removed } = await model.unlearn([{ number: 'SR-0042' }]);
   */
  unlearn(reports: Reports, options?: schemas.UnlearnOptions): Promise<UnlearnReport> {
    return this.#withPipeline(async (pipeline) => {
      const report = await unlearnTable(
        pipeline,
        toTable(reports),
        parseOptions(schemas.unlearnOptions, options),
      );
      if (report.removed === 0) return report;
      eraseUnusedNames(pipeline);
      const names = [...pipeline.classifier.labels, ...(pipeline.schema.parents?.flat() ?? [])];
      this.#training = redactTrainingReport(this.#training, names);
      return report;
    });
  }

  /**
   * Scores the labelled rows that the model has not learned. A label that it does not know is an error.
   *
   * @param reports - A table, or one object per report.
   * @param options - The label and id columns, and how to parse numbers and dates.
   * @returns The scores, and the counts of excluded rows.
   * @throws `INVALID_DATA` if no unseen labelled row remains; `INVALID_OPTION` if the label column holds predictions; `UNKNOWN_COLUMN`.
   * @example
   * const { accuracy, trained } = await model.evaluate(await openTable('checked.xlsx'));
   */
  evaluate(reports: Reports, options?: schemas.EvaluateOptions): Promise<Evaluation> {
    return this.#withPipeline((pipeline) =>
      evaluatePipeline(pipeline, toTable(reports), parseOptions(schemas.evaluateOptions, options)),
    );
  }

  /**
   * Opens an empty review session, whose reviews update this model.
   *
   * @param options - The date column, and whether added tables are learned.
   * @returns The session.
   * @throws `INVALID_OPTION` for an unknown option.
   * @example
   * const session = model.openDesk({ date: 'occurred' });
   */
  openDesk(options?: schemas.SessionOptions): ReviewDesk {
    return new ReviewDesk(
      this.#withPipeline,
      this.#pipeline.encoder.width,
      parseOptions(schemas.sessionOptions, options),
    );
  }

  /**
   * Rebuilds a review session, by adding its tables and applying its reviews again.
   *
   * @param state - The result of `ReviewDesk.toState`.
   * @param options - Run controls.
   * @returns The session, ready for reviews.
   * @throws `INVALID_DATA` if `state` is corrupt; the errors of `ReviewDesk.addFile`, except conflicts.
   * @example
   * const session = await model.restoreSession(JSON.parse(await readFile('session.json', 'utf8')));
   */
  async restoreSession(state: SessionState, options?: RunControls): Promise<ReviewDesk> {
    const checked = parseStoredState(sessionStateSchema, state, undefined, 'INVALID_DATA');
    const session = this.openDesk({ date: checked.date, learnTables: checked.learnTables });
    await session.replay(checked, parseOptions(controlSchema, options));
    return session;
  }

  /**
   * Saves the model atomically, readable only by its owner.
   *
   * @param directory - A new or empty directory, or one with a hazard model.
   * @param options - Overwrite protection and permissions.
   * @returns A promise that resolves when the model is on disk.
   * @throws `MODEL_CHANGED` if another process saved it since it was loaded; `UNSAFE_OUTPUT` over other files, or over another model that has learned since training; `DISK_FULL`.
   * @example
   * await model.save('model');
   */
  save(directory: string, options?: schemas.SaveOptions): Promise<void> {
    return this.#withPipeline(async (pipeline) => {
      const settings = {
        ...parseOptions(schemas.saveOptions, options),
        updated: pipeline.isUpdated,
      };
      const state: ModelState = { ...(await pipeline.toState()), training: this.#training };
      this.#revision = await saveModel(directory, MODEL_FORMAT, state, this.#revision, settings);
    });
  }

  /**
   * Releases the sentence encoder that `load` opened. Later calls fail with `DISPOSED`.
   *
   * @example
   * model.dispose();
   */
  dispose(): void {
    this.#queue.close(() => this.#loadedEncoder?.dispose?.());
  }
}
