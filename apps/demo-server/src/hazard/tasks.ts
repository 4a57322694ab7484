// The hazard tasks of a worker process. A process holds at most one review session.
import { join } from 'node:path';
import type { RunControls } from '@fewlabel/core';
import { HazardModel, previewTable, readTaxonomy, sampleTexts } from '@fewlabel/hazard-id';
import type * as hazard from '@fewlabel/hazard-id';
import { findColumn, openTable } from '@fewlabel/table-io';
import type { InputFile } from '../storage/data-directory.js';
import type { StoredCategoryChange } from './store.js';
import type { StoredReview } from '../storage/review-store.js';
import { predictBatched, type PredictionRequest } from './prediction-batcher.js';
import type { ConflictOptions, Encoder, TrainingOptions } from './schemas.js';

interface TableRequest {
  readonly input: InputFile;
  readonly conflictOptions: ConflictOptions;
}

export interface ReviewRequest {
  readonly reviews: readonly hazard.Review[];
  readonly keepDecided?: boolean;
}

let model: HazardModel;
let session: hazard.ReviewDesk;

/** The imports are lazy, so that only a model with an encoder loads the neural runtime. */
async function loadEncoder(
  name: string,
  cacheDirectory?: string,
  controls?: RunControls,
): Promise<hazard.SentenceEncoder> {
  const { loadSentenceEncoder } = await import('@fewlabel/text-encoder');
  const encoder = await loadSentenceEncoder(name, controls);
  if (cacheDirectory === undefined) return encoder;
  const { withEmbeddingCache } = await import('@fewlabel/hazard-id/embedding-cache');
  return withEmbeddingCache(encoder, join(cacheDirectory, 'vectors.sqlite'));
}

/** Returns the server's `staticEncoder` or else the one for the language of the `text` columns. It downloads nothing. */
export async function chooseEncoder(request: {
  input: InputFile;
  text: readonly string[];
  staticEncoder?: string;
}): Promise<Encoder> {
  const { input, text, staticEncoder } = request;
  if (staticEncoder !== undefined) return { name: staticEncoder };
  const { chooseStaticEncoder } = await import('@fewlabel/text-encoder');
  return chooseStaticEncoder(await sampleTexts(await openTable(input.file, input.layout), text));
}

export function readTaxonomyFile({ file, layout }: InputFile): Promise<hazard.TaxonomyEntry[]> {
  return readTaxonomy(file, layout);
}

export async function previewFile({ file, layout }: InputFile): Promise<hazard.TablePreview> {
  return previewTable(await openTable(file, layout));
}

export async function trainModel(
  request: {
    input: InputFile;
    choices: TrainingOptions;
    sentenceEncoder: string;
    staticEncoder?: string;
    directory: string;
  },
  controls: RunControls,
): Promise<hazard.TrainingReport> {
  const { input, choices, directory } = request;
  const { label, text, features, ignore, id, date, multiLabel, conflicts, editedRows, newRows } =
    choices;
  const table = await openTable(input.file, input.layout);
  if (date !== undefined) findColumn(table, date);
  let encoder: hazard.SentenceEncoder | undefined;
  if (choices.sentences) encoder = await loadEncoder(request.sentenceEncoder, directory, controls);
  else if (choices.embeddings)
    encoder = await loadEncoder(
      (await chooseEncoder({ ...request, text })).name,
      undefined,
      controls,
    );
  const addOptions = { conflicts, editedRows, newRows, ...input.parseOptions, ...controls };
  const trained = await HazardModel.train(table, {
    label,
    text,
    features,
    ignore,
    id,
    multiLabel,
    taxonomy: choices.taxonomy,
    encoder,
    ...addOptions,
  });
  await trained.save(join(directory, 'model'));
  // A table that a session would reject fails the job, while its options can still be changed.
  await trained.openDesk({ date }).add(table, addOptions);
  return trained.training;
}

/** The saved model never changes. Later tables, reviews and category changes are replayed, so each counts once. */
export async function restoreSession(request: {
  directory: string;
  date?: string;
  tables: TableRequest[];
  reviews: StoredReview[];
  categoryChanges: StoredCategoryChange[];
  cachesEmbeddings: boolean;
}): Promise<void> {
  const { directory, date, tables, reviews, categoryChanges, cachesEmbeddings } = request;
  model = await HazardModel.load(join(directory, 'model'), {
    loadEncoder: (name) => loadEncoder(name, cachesEmbeddings ? directory : undefined),
  });
  session = await model.restoreSession({
    date,
    categoryChanges,
    tables: tables.map(({ input: { file, layout, parseOptions }, conflictOptions }) => ({
      file,
      layout,
      options: { ...parseOptions, ...conflictOptions },
    })),
    reviews: reviews.map(({ tables: tableCount = 1, ...review }) => ({
      ...review,
      tables: tableCount,
    })),
  });
}

export function addTable(
  { input: { file, layout, parseOptions }, conflictOptions }: TableRequest,
  controls: RunControls,
): Promise<hazard.AddReport> {
  return session.addFile(file, { layout, ...parseOptions, ...conflictOptions, ...controls });
}

export function predictReports(request: PredictionRequest): Promise<hazard.HazardPrediction[]> {
  return predictBatched(model, request);
}

export function getQueue({
  count,
  reviewer,
}: {
  count: number;
  reviewer?: string;
}): Promise<hazard.Queue> {
  return session.queue(count, { reviewer });
}

export function getReport(key: string): Promise<hazard.ReportDetails> {
  return session.details(key);
}

export async function applyReviews({
  reviews,
  keepDecided,
}: ReviewRequest): Promise<StoredReview[]> {
  const applied = await session.review(reviews, { keepDecided });
  return applied.map((review) => ({ ...review, tables: session.tableCount }));
}

export function searchReviews(options: {
  text?: string;
  label?: string;
  offset: number;
  count: number;
}): ReturnType<hazard.ReviewDesk['searchReviews']> {
  return session.searchReviews(options);
}

export function auditLabels(count: number): ReturnType<hazard.ReviewDesk['audit']> {
  return session.audit({ count });
}

export function listCategories(): readonly hazard.Category[] {
  return model.categories;
}

export async function changeCategories(
  change: hazard.CategoryChange,
): Promise<hazard.SessionState> {
  await session.changeCategories(change);
  return session.toState();
}

export function findClusters(count: number): Promise<hazard.Cluster[]> {
  return session.findClusters({ count });
}

export function getScores(): Promise<hazard.SessionScores> {
  return session.getScores();
}

export function countAccepted(
  minPrecision: number,
): ReturnType<hazard.ReviewDesk['countAccepted']> {
  return session.countAccepted(minPrecision);
}

export function getTrend(options: hazard.TrendOptions): Promise<hazard.SessionTrend> {
  return session.trend(options);
}

export async function exportQueue({ file, count }: { file: string; count: number }): Promise<void> {
  await session.writeQueue(file, { count });
}

export async function exportReports({
  file,
  minPrecision,
}: {
  file: string;
  minPrecision?: number;
}): Promise<void> {
  await session.write(file, { minPrecision });
}
