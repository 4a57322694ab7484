// Markdown for result rows and for the runs that measured them.
import type { Results, Run } from './store.js';
import { formatValue, type Row } from './values.js';

/** The columns are the labels, then the values, each in order of first appearance. Empty columns are omitted. */
export function formatTable(
  rows: readonly Row[],
  trailingColumn?: { title: string; cells: readonly string[] },
): string {
  const records = rows.map(({ labels, values }) => ({ ...labels, ...values }));
  const titles = [
    ...rows.flatMap(({ labels }) => Object.keys(labels)),
    ...rows.flatMap(({ values }) => Object.keys(values)),
  ];
  const columns = [...new Set(titles)]
    .map((title) => ({ title, cells: records.map((record) => formatValue(record[title])) }))
    .filter(({ cells }) => cells.some(Boolean));
  const allColumns = trailingColumn ? [...columns, trailingColumn] : columns;
  return [
    allColumns.map(({ title }) => title),
    allColumns.map(() => '---'),
    ...rows.map((_, index) => allColumns.map(({ cells }) => cells[index])),
  ]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');
}

function formatRun({ commit, date, imported, hardware, software, command, note }: Run): string {
  const origin = `${imported ? 'Imported from' : 'Measured at'} ${commit} (${date})`;
  return `${origin}: ${hardware}; ${software}. Command: \`${command}\`.${note ? ` ${note}` : ''}`;
}

/** One table of a benchmark, followed by its runs. With several runs, a letter links each row to its run. */
export function formatResults(
  { runs, rows: allRows }: Results,
  table?: string,
): string | undefined {
  const rows = allRows.filter((row) => row.table === table);
  const runIndices = [...new Set(rows.map(({ runIndex }) => runIndex))];
  if (runIndices.length === 0) return undefined;
  if (runIndices.length === 1) return `${formatTable(rows)}\n\n> ${formatRun(runs[runIndices[0]])}`;
  const getLetter = (runIndex: number): string =>
    String.fromCharCode(65 + runIndices.indexOf(runIndex));
  const runColumn = { title: 'Run', cells: rows.map(({ runIndex }) => getLetter(runIndex)) };
  const notes = runIndices.map((index) => `> - **${getLetter(index)}.** ${formatRun(runs[index])}`);
  return `${formatTable(rows, runColumn)}\n\n${notes.join('\n')}`;
}
