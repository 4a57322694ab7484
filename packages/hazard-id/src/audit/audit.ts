// Ranks the labels that are probably wrong, by how improbable a model that has not learned the row finds them.
import {
  createWarningFields,
  FewlabelError,
  type RunControls,
  type WarningFields,
} from '@fewlabel/core';
import { selectSparseRows, type SparseMatrix } from '@fewlabel/linalg-core';
import { getDisplayText, type Table } from '@fewlabel/table-io';
import type { RowClassification } from '../classifiers/row-classifier.js';
import { areLabelsEqual } from '../columns/labels.js';
import { RowReader } from '../identity/row-reader.js';
import { messages } from '../messages/index.js';
import { TableScan } from '../online/match-table.js';
import type { TrainedRow } from '../online/training-row-index.js';
import type { AuditSettings } from '../options.js';
import type { Pipeline } from '../pipeline.js';
import { createExcerpt, type ReportSummary } from '../review/report-view.js';

/** A label that the model disagrees with. */
export interface LabelDisagreement {
  /** The report's labels. */
  readonly labels: readonly string[];
  /** The labels that the model predicts from the other rows. */
  readonly suggested: readonly string[];
  /** 1 minus the probability of the report's label. With several labels, the largest such difference for one that is disputed. */
  readonly score: number;
}

/** The result of an audit. */
export interface Audit<Report = Pick<ReportSummary, 'row' | 'id' | 'excerpt'>> {
  /** The number of labelled rows that were checked. */
  readonly rows: number;
  /** How many of them the model disagrees with. Many of those are prediction errors. */
  readonly disagreements: number;
  /** The disagreements with the highest scores, highest first. */
  readonly suspects: readonly (Report & LabelDisagreement)[];
}

/** The result of `HazardModel.audit`. */
export interface AuditReport extends Audit, WarningFields {}

/** Predicts each row as if it had not been learned. `trainedRows` has the model's row for each learned one. */
export async function predictOutOfSample(
  { classifier }: Pipeline,
  encoded: SparseMatrix,
  trainedRows: readonly (TrainedRow | undefined)[],
  { signal }: RunControls,
): Promise<RowClassification[]> {
  const learned = trainedRows.flatMap((row, index) => (row ? [{ ...row, index }] : []));
  const predictions =
    learned.length < encoded.rows ? await classifier.predict(encoded, { signal }) : [];
  if (learned.length === 0) return predictions;
  const examples = {
    encoded: selectSparseRows(
      encoded,
      learned.map(({ index }) => index),
    ),
    labels: learned.map(({ labels }) => labels),
    positions: learned.map(({ position }) => position),
  };
  (await classifier.predictHeldOut(examples, { signal })).forEach(
    (prediction, i) => (predictions[learned[i].index] = prediction),
  );
  return predictions;
}

/** Returns `undefined` if the prediction agrees with `labels`. */
export function findDisagreement(
  labels: readonly string[],
  prediction: RowClassification,
  isMultiLabel: boolean,
): LabelDisagreement | undefined {
  const suggested = prediction.labels;
  if (suggested.length === 0 || areLabelsEqual(suggested.toSorted(), labels)) return undefined;
  const getProbability = (name: string): number =>
    prediction.ranking.find(({ label }) => label === name)?.probability ?? 0;
  const missing = labels.filter((label) => !suggested.includes(label));
  const additional = isMultiLabel ? suggested.filter((label) => !labels.includes(label)) : [];
  return {
    labels,
    suggested,
    score: Math.max(
      0,
      ...missing.map((label) => 1 - getProbability(label)),
      ...additional.map(getProbability),
    ),
  };
}

export function selectSuspects<Suspect extends LabelDisagreement>(
  suspects: readonly Suspect[],
  count: number,
): Suspect[] {
  return suspects.toSorted((a, b) => b.score - a.score).slice(0, count);
}

/** Reads the table twice: to match its rows with the learned ones, and to score them. */
export async function auditTable(
  pipeline: Pipeline,
  table: Table,
  settings: AuditSettings,
): Promise<AuditReport> {
  const { schema, rowIndex } = pipeline;
  const reader = new RowReader(pipeline, table, { ...settings, labelledOnly: true });
  const scan = new TableScan(pipeline, reader);
  let total = 0;
  for await (const { rows } of scan.readChunks(messages.readingReports())) total += rows.length;
  if (total === 0)
    throw new FewlabelError('INVALID_DATA', messages.noLabelledRows(), {
      file: table.file,
      column: table.columns[reader.labelColumn ?? -1],
    });
  const { warnings, idColumn, encoder } = reader;
  const trainedRows = scan
    .match({ infersAnswers: true, allowsRepeatedIds: true, expectsKnownRows: true })
    .map(({ known }, i) => {
      const { fingerprint } = scan.identities[i];
      return known?.fingerprint === fingerprint
        ? known
        : known && rowIndex.known.findByFingerprint(fingerprint).at(0);
    });
  let suspects: AuditReport['suspects'] = [];
  let [done, disagreements] = [0, 0];
  for await (const { rows, identities, encoded } of reader.readChunks(messages.auditing(), total)) {
    const predictions = await predictOutOfSample(
      pipeline,
      encoded,
      trainedRows.slice(done, (done += rows.length)),
      settings,
    );
    const found = rows.flatMap((row, i) => {
      const disagreement = findDisagreement(
        identities[i].labels,
        predictions[i],
        schema.multiLabel !== undefined,
      );
      if (!disagreement) return [];
      const id = idColumn === undefined ? undefined : getDisplayText(row, idColumn);
      return {
        row: row.line,
        id,
        excerpt: createExcerpt({ source: { table, encoder }, row }, schema),
        ...disagreement,
      };
    });
    disagreements += found.length;
    suspects = selectSuspects([...suspects, ...found], settings.count);
  }
  return { rows: total, disagreements, suspects, ...createWarningFields(warnings) };
}
