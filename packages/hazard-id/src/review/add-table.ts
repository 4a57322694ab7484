// Adds a table to a review session, completely or not at all.
import { createWarningFields, type WarningFields } from '@fewlabel/core';
import type { Table } from '@fewlabel/table-io';
import { checkLabelCount } from '../columns/label-checks.js';
import type { ConflictAnswers } from '../identity/conflicts.js';
import { matchRows, type RowMatch } from '../identity/match-rows.js';
import type { AddSettings } from '../options.js';
import type { Pipeline } from '../pipeline.js';
import type { ModelSynchronizer } from './model-sync.js';
import {
  checkReportCount,
  mergeVersions,
  type ReportStore,
  type StoredReport,
} from './report-store.js';
import { createExcerpt } from './report-view.js';
import { readTable, type SessionRow } from './table-reader.js';

/** The result of `ReviewDesk.add`. */
export interface AddReport extends WarningFields {
  /** New reports without a label, which joined the queue. */
  readonly waiting: number;
  /** New reports with a label. */
  readonly labelled: number;
  /** Rows whose report the session already had. */
  readonly known: number;
  /** Known reports whose labels or inputs have changed. */
  readonly corrected: number;
}

export interface AddTableSettings extends AddSettings, Pick<ConflictAnswers, 'infersAnswers'> {
  /** Whether the model learns the table's new and changed labels. */
  readonly updatesModel: boolean;
}

function matchStoredReports(
  pipeline: Pipeline,
  store: ReportStore,
  rows: readonly SessionRow[],
  options: ConflictAnswers & { readonly file?: string },
): RowMatch<StoredReport>[] {
  const [{ schema }, matrix] = [pipeline, store.encodings];
  return matchRows(rows, store.known, {
    ...options,
    areSimilar: (index, known) =>
      pipeline.areSimilar(
        { matrix, row: rows[index].encodingRow },
        { matrix, row: known.encodingRow },
      ),
    describeConflict(index, other) {
      const known = typeof other === 'number' ? rows[other] : other;
      return {
        knownRow: known.line,
        excerpt: createExcerpt(rows[index], schema),
        knownExcerpt: createExcerpt(known, schema),
      };
    },
  });
}

export async function addTable(
  pipeline: Pipeline,
  store: ReportStore,
  synchronizer: ModelSynchronizer,
  table: Table,
  settings: AddTableSettings,
): Promise<AddReport> {
  const { file } = table;
  const { encodingBuilder: encodings, defaults, known, tables } = store;
  const encodingCount = encodings.rows;
  let read, matches, trainedRows;
  try {
    const checkRowCount = (rowCount: number): void => checkReportCount(rowCount, table);
    const context = {
      firstTable: tables.at(0)?.table,
      defaults,
      knownIds: known,
      encodings,
      checkRowCount,
    };
    read = await readTable(pipeline, table, settings, context);
    const { rows, reader } = read;
    checkLabelCount([...pipeline.classifier.labels, ...rows.flatMap(({ labels }) => labels)], {
      file,
    });
    matches = matchStoredReports(pipeline, store, rows, { ...settings, file });
    const newReports = new Map<number, SessionRow>();
    matches.forEach(({ known: report, reportIndex }, i) => {
      const earlier = newReports.get(reportIndex);
      if (!report) newReports.set(reportIndex, earlier ? mergeVersions(earlier, rows[i]) : rows[i]);
    });
    checkRowCount(known.rows.size + newReports.size);
    trainedRows = synchronizer.findTrainedRows(pipeline, reader, newReports, settings);
  } catch (error) {
    encodings.truncate(encodingCount);
    throw error;
  }

  const { added, changed } = store.mergeTable(read, matches);
  for (const [reportIndex, report] of added) {
    const trainedRow = trainedRows.get(reportIndex);
    if (trainedRow) synchronizer.linkReport(report, trainedRow);
  }
  if (settings.updatesModel)
    await synchronizer.updateModel(pipeline, [...added.values(), ...changed]);
  const waiting = [...added.values()].filter(({ labels }) => labels.length === 0).length;
  return {
    waiting,
    labelled: added.size - waiting,
    known: read.rows.length - added.size,
    corrected: changed.length,
    ...createWarningFields(read.warnings),
  };
}
