// The queries of a review session, which change neither its reports nor the model.
import { FewlabelError, type RunControls } from '@fewlabel/core';
import { INTERACTIVE } from '../classifiers/row-classifier.js';
import { normalizeCategory } from '../columns/labels.js';
import { messages } from '../messages/index.js';
import type { QueueOptions, SearchSettings, TrendSettings } from '../options.js';
import type { Pipeline } from '../pipeline.js';
import { predictRows } from '../prediction/predict-rows.js';
import { createLabelMapper } from '../taxonomy/categories.js';
import { findRandomSample, interleaveSample } from './random-sample.js';
import type { ReportStore, StoredReport } from './report-store.js';
import { listCells, summarizeReport } from './report-view.js';
import type { AcceptedCount, Queue, ReportDetails, ReviewSearch, SessionTrend } from './results.js';
import type { SessionEditor } from './session-editor.js';
import { countOverTime } from './trend.js';

const [EVIDENCE_COUNT, SIMILAR_REPORT_COUNT] = [8, 3];

export async function listQueue(
  pipeline: Pipeline,
  { store, predictions }: SessionEditor,
  count: number,
  { reviewer, ...controls }: QueueOptions,
): Promise<Queue> {
  const { pendingReports, reviews } = store;
  const last = [...reviews].findLast(
    ([, review]) => reviewer === undefined || review.reviewer === reviewer,
  );
  const ranked = await predictions.findUncertain(pipeline, pendingReports, count, controls);
  const front = interleaveSample(ranked, findRandomSample(pipeline, store));
  await predictions.refresh(pipeline, front);
  return {
    waiting: pendingReports.length,
    reviewed: reviews.size,
    lastReview: last && { key: last[0].key, labels: last[1].labels },
    reports: front.map((report) => ({
      ...summarizeReport(report, pipeline.schema),
      ...predictions.get(report),
    })),
  };
}

export async function getReportDetails(
  pipeline: Pipeline,
  { store, similarity }: SessionEditor,
  key: string,
): Promise<ReportDetails> {
  const [{ schema }, report] = [pipeline, store.getReport(key)];
  const [prediction] = await predictRows(
    pipeline,
    report.source.encoder,
    [report.row],
    EVIDENCE_COUNT,
    [],
    INTERACTIVE,
  );
  const labelled = store.reports.filter(
    (other) => other !== report && store.getLabels(other).length > 0,
  );
  const similar = similarity.findNearestRows(
    pipeline,
    store.encodings,
    report.encodingRow,
    labelled,
    SIMILAR_REPORT_COUNT,
  );
  return {
    ...summarizeReport(report, schema),
    labels: store.getLabels(report),
    cells: listCells(report, schema, prediction.evidence),
    prediction,
    similar: similar.map((other) => ({
      ...summarizeReport(other, schema),
      labels: store.getLabels(other),
    })),
  };
}

export async function computeTrend(
  pipeline: Pipeline,
  { store, predictions }: SessionEditor,
  settings: TrendSettings,
): Promise<SessionTrend> {
  const [{ predicted, byParent }, { parents = [] }] = [settings, pipeline.schema];
  if (byParent && parents.length === 0)
    throw new FewlabelError('INVALID_OPTION', messages.noParents());
  if (predicted) await predictions.refresh(pipeline, store.pendingReports, settings);
  const rollUp = createLabelMapper(parents);
  const reports = store.reports.flatMap((report) => {
    let labels = store.getLabels(report);
    if (labels.length === 0) {
      if (!predicted) return [];
      labels = predictions.get(report).labels;
    }
    return { date: report.date, labels: byParent ? rollUp(labels) : labels };
  });
  return { column: store.defaults.dateColumn, ...countOverTime(reports, settings) };
}

/** Refreshes every pending prediction, and returns the reports that can be accepted unread. */
export async function findAcceptedReports(
  pipeline: Pipeline,
  { store, predictions, monitor }: SessionEditor,
  minPrecision: number | undefined,
  controls: RunControls,
): Promise<{ reports: Set<StoredReport>; summary: AcceptedCount }> {
  const { pendingReports } = store;
  const threshold =
    minPrecision === undefined
      ? Infinity
      : await monitor.findThreshold(pipeline, minPrecision, controls);
  await predictions.refresh(pipeline, pendingReports, controls);
  const reports = new Set(
    pendingReports.filter((report) => predictions.getAcceptanceScore(report) >= threshold),
  );
  return {
    reports,
    summary: {
      waiting: pendingReports.length,
      accepted: reports.size,
      ...(threshold < Infinity && { threshold }),
    },
  };
}

function foldText(text: string): string {
  return text.normalize('NFKC').toLowerCase();
}

export function searchReviews(
  { schema }: Pipeline,
  store: ReportStore,
  { text = '', label, reviewer, offset, count }: SearchSettings,
): ReviewSearch {
  const terms = foldText(text).split(/\s+/).filter(Boolean);
  const matches = [...store.reviews].reverse().filter(([report, review]) => {
    if (reviewer !== undefined && review.reviewer !== reviewer) return false;
    if (
      label !== undefined &&
      !review.labels.some((other) => normalizeCategory(other) === normalizeCategory(label))
    )
      return false;
    if (terms.length === 0) return true;
    const content = foldText(
      [
        summarizeReport(report, schema).id,
        ...report.row.cells.toSpliced(report.source.labelColumn ?? Infinity, 1),
        ...review.labels,
      ].join('\n'),
    );
    return terms.every((term) => content.includes(term));
  });
  return {
    total: matches.length,
    reviews: matches.slice(offset, offset + count).map(([report, review]) => ({
      ...summarizeReport(report, schema),
      labels: review.labels,
      ...(review.reviewer !== undefined && { reviewer: review.reviewer }),
    })),
  };
}
