// The commands that query a review session. Neither changes the model.
import { FewlabelError } from '@fewlabel/core';
import type {
  AddOptions,
  ConflictOptions,
  ReportDetails,
  ReviewDesk,
  SessionTrend,
  TrendOptions,
} from '@fewlabel/hazard-id';
import { checkDestination, TABLE_EXTENSIONS } from '@fewlabel/table-io';
import { alignColumns, formatCount, formatPercent } from '../format.js';
import {
  prefixFlagNames,
  splitLayoutFlags,
  type LayoutFlags,
  type TableLayoutFlags,
} from '../table-flags.js';
import { createRunControls, printResult, printWarning } from '../terminal.js';
import { listInputNames, loadModel, openInput, type ModelFlags } from './inputs.js';
import { messages } from './messages.js';

interface SessionFlags extends ModelFlags, ConflictOptions, TableLayoutFlags<'past'> {
  readonly date?: string;
  readonly past?: string;
}

async function openSession(file: string, flags: SessionFlags): Promise<ReviewDesk> {
  const { date, past, conflicts, editedRows, newRows } = flags;
  const model = await loadModel(flags.model);
  const session = model.openDesk({ date, learnTables: false });
  const addTable = async (
    path: string,
    layout: LayoutFlags,
    addOptions: AddOptions,
  ): Promise<void> => {
    const { table, options } = await openInput(
      path,
      { ...flags, ...layout },
      listInputNames(model.schema),
    );
    (await session.add(table, { ...options, conflicts, ...addOptions })).warningDetails.forEach(
      printWarning,
    );
  };
  if (past !== undefined)
    await addTable(past, splitLayoutFlags(flags, 'past')[0], { labelledOnly: true }).catch(
      prefixFlagNames('past'),
    );
  await addTable(file, {}, { editedRows, newRows });
  return session;
}

function describeReport({ id, row, excerpt, prediction, similar }: ReportDetails): string {
  const ranked = prediction.ranking
    .slice(0, 3)
    .map(({ label, probability }) => `${label} ${formatPercent(probability)}`);
  return [
    `${id ?? `Row ${row}`}: ${ranked.join(', ')}`,
    `  ${excerpt}`,
    ...similar.map(
      (other) =>
        `  Like ${other.id ?? `row ${other.row} of ${other.file}`}: ${other.labels.join(', ')}`,
    ),
  ].join('\n');
}

export async function runQueue(
  file: string,
  flags: SessionFlags & { count?: number; out?: string; overwrite?: boolean },
): Promise<void> {
  const { count, out, overwrite } = flags;
  if (out !== undefined)
    await checkDestination(out, {
      extensions: TABLE_EXTENSIONS,
      inputs: [file, flags.past],
      overwrite,
    });
  const session = await openSession(file, flags);
  if (out !== undefined) {
    const result = await session.writeQueue(out, { count, overwrite, ...createRunControls() });
    return printResult(flags.json, result, [
      `Wrote ${result.rows.toLocaleString('en')} of ${formatCount(result.waiting, 'report')} without a category to ${out}. Fill in the categories, and run \`fewlabel hazard learn\` on it.`,
    ]);
  }
  const { waiting, reports: front } = await session.queue(count, createRunControls());
  const reports = await Promise.all(front.map(({ key }) => session.details(key)));
  await printResult(flags.json, { waiting, reports }, [
    `${formatCount(waiting, 'report')} without a category${waiting > 0 ? '. The most informative first:' : '.'}`,
    ...reports.map(describeReport),
  ]);
}

function describeRising({ rising, periods }: SessionTrend): string {
  if (periods.length < 2) return '';
  const lines = rising.map(
    ({ label, since, count, expected, pValue }) =>
      `Rising: ${label} has ${formatCount(count, 'report')} since ${since}, where its earlier rate gives ${expected.toFixed(1)} (p ${pValue < 0.001 ? '< 0.001' : `= ${pValue.toFixed(3)}`}).`,
  );
  return lines.join('\n') || 'No category is rising beyond chance.';
}

export async function runTrend(
  file: string,
  flags: SessionFlags & Pick<TrendOptions, 'predicted' | 'unit' | 'from' | 'to' | 'byParent'>,
): Promise<void> {
  const session = await openSession(file, flags);
  const { predicted, from, to, byParent } = flags;
  const trend = await session.trend({
    predicted,
    unit: flags.unit,
    from,
    to,
    byParent,
    ...createRunControls(),
  });
  const { column, unit, labels, periods, totals, undated } = trend;
  if (column === undefined)
    throw new FewlabelError('UNKNOWN_COLUMN', messages.noDateColumn(), { file });
  const rows = [
    [unit, ...labels],
    ...periods.map(({ start, counts }) => [start, ...counts]),
    ['all', ...totals],
  ];
  await printResult(flags.json, trend, [
    `Reports by the column ${JSON.stringify(column)}:`,
    alignColumns(
      rows,
      labels.map((_, i) => i + 1),
    ),
    undated > 0
      ? `The totals ${(from ?? to) === undefined ? 'include' : 'exclude'} ${formatCount(undated, 'report')} without a date.`
      : '',
    describeRising(trend),
  ]);
}
