// A report as it is shown to a reviewer.
import { getDisplayText, tryFindColumn } from '@fewlabel/table-io';
import type { Schema } from '../pipeline.js';
import type { Evidence } from '../prediction/evidence.js';
import { highlightWords, type TextPiece } from './highlights.js';
import type { StoredReport } from './report-store.js';
import type { ReportVersion } from './table-reader.js';

/** What identifies a report in a list. */
export interface ReportSummary {
  /** The session's key for the report: its table's number and its row there, such as `2-17`. */
  readonly key: string;
  /** Its id, as the table shows it. */
  readonly id?: string;
  /** The file of its latest version. */
  readonly file?: string;
  /** The row number of its latest version. */
  readonly row: number;
  /** Its date in ISO 8601, as precise as the cell. */
  readonly date?: string;
  /** The first 300 characters of its text or, without any, of its fields. */
  readonly excerpt: string;
}

/** One input cell of a report. */
export interface ReportCell {
  /** The column's name. */
  readonly column: string;
  /** Whether it is a text column. */
  readonly isText: boolean;
  /** The whole cell in segments. The marked ones support the first category. */
  readonly pieces: readonly TextPiece[];
}

const MAX_EXCERPT_LENGTH = 300;
const DATE_LENGTHS: Record<string, number> = { year: 4, month: 7 };

/** The cells that the model reads, text columns first. */
export function listCells(
  { source, row }: ReportVersion,
  { columns }: Schema,
  evidence: readonly Evidence[] = [],
): ReportCell[] {
  const words = evidence.flatMap(({ column, value }) => (column === null ? [value] : []));
  return columns
    .map(({ name, kind }) => {
      const index = tryFindColumn(source.table, name);
      const text = index === undefined ? '' : getDisplayText(row, index);
      const isText = kind === 'text';
      const marked = evidence.some(({ column }) => column === name);
      const pieces = isText && words.length > 0 ? highlightWords(text, words) : [{ text, marked }];
      return { column: name, isText, pieces };
    })
    .sort((a, b) => Number(b.isText) - Number(a.isText));
}

export function createExcerpt(version: ReportVersion, schema: Schema): string {
  const nonEmpty = listCells(version, schema).filter(({ pieces }) => pieces[0].text.trim());
  const text = nonEmpty
    .filter(({ isText }) => isText === nonEmpty[0].isText)
    .map(({ pieces }) => pieces[0].text.trim().slice(0, 2 * MAX_EXCERPT_LENGTH))
    .join(' · ');
  const characters = [...text.replace(/\s+/g, ' ')];
  return (
    characters.slice(0, MAX_EXCERPT_LENGTH).join('') +
    (characters.length > MAX_EXCERPT_LENGTH ? '…' : '')
  );
}

export function summarizeReport(report: StoredReport, schema: Schema): ReportSummary {
  const { key, source, row, date } = report;
  return {
    key,
    id: (source.idColumn !== undefined && getDisplayText(row, source.idColumn)) || report.id,
    file: source.table.file,
    row: row.line,
    date: date && new Date(date.time).toISOString().slice(0, DATE_LENGTHS[date.precision] ?? 10),
    excerpt: createExcerpt(report, schema),
  };
}
