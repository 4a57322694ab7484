// Reads and writes tables of decisions.
import { FewlabelError, parseOptions } from '@fewlabel/core';
import { writeTable } from '@fewlabel/table-io';
import { createDataError, truncateValue } from '../input/errors.js';
import { EXAMPLE_COLUMNS, readNamedRows } from '../input/named-rows.js';
import type { LayoutOptions, NamedRow } from '../input/named-rows.js';
import { messages } from '../messages/index.js';
import { checkOutputFiles, writeOptions, type WriteOptions } from '../output.js';
import { graphDecisionSchema, type GraphDecision } from './decisions.js';

/** The first name of each role is the one that is written. */
const COLUMNS = {
  action: ['action', 'decision', '操作', '决定'],
  head: EXAMPLE_COLUMNS.head,
  relation: EXAMPLE_COLUMNS.relation,
  tail: EXAMPLE_COLUMNS.tail,
  newRelation: ['new_relation', '新关系'],
  reverse: ['reverse', '反向'],
  entity: ['entity', '实体'],
  into: ['into', '并入'],
  alias: ['alias', '别名'],
  newName: ['new_name', '新名称'],
  document: ['document', '文档'],
  sentence: EXAMPLE_COLUMNS.text,
  offset: ['offset'],
  headOffset: ['head_offset'],
  tailOffset: ['tail_offset'],
};
type Role = keyof typeof COLUMNS;

const TRIPLE_ROLES = ['head', 'relation', 'tail', 'document', 'sentence'] as const;
/** Each action's Chinese name, and the columns that it reads. Its other cells are ignored. */
const ACTIONS: Record<GraphDecision['action'], { zh: string; roles: readonly Role[] }> = {
  accept: { zh: '接受', roles: TRIPLE_ROLES },
  reject: { zh: '拒绝', roles: TRIPLE_ROLES },
  relabel: { zh: '改标', roles: [...TRIPLE_ROLES, 'newRelation', 'reverse'] },
  add: { zh: '添加', roles: [...TRIPLE_ROLES, 'offset', 'headOffset', 'tailOffset'] },
  merge: { zh: '合并', roles: ['entity', 'into'] },
  split: { zh: '拆分', roles: ['entity', 'alias', 'document', 'newName'] },
};
const EXTENSIONS = ['.csv', '.tsv', '.xlsx', '.jsonl'];

/** A decision with its position in a file. */
export type DecisionRow = GraphDecision & {
  /** The file, which errors and warnings name. */
  readonly file?: string;
  /** The row in that file, from 1. */
  readonly line?: number;
};

/** A cell that does not parse stays text, which the schema rejects. */
function parseCell(role: Role, cell: string): string | number | boolean {
  if (/offset$/i.test(role)) return /^\s*\d+\s*$/.test(cell) ? Number(cell) : cell;
  if (role !== 'reverse') return cell;
  if (/^(?:true|yes|y|1|是)$/i.test(cell.trim())) return true;
  return /^(?:false|no|n|0|否)$/i.test(cell.trim()) ? false : cell;
}

/** Validates one decision. The error has the location of its row. */
export function checkDecision({ file, line, ...decision }: DecisionRow): GraphDecision {
  try {
    return parseOptions(graphDecisionSchema, decision);
  } catch (error) {
    if (!(error instanceof FewlabelError)) throw error;
    throw createDataError(messages.invalidDecision({ reason: error.detail }), { file, row: line });
  }
}

function parseRow(row: NamedRow<Role>, file: string): DecisionRow {
  const { line } = row;
  const text = row.action.trim().toLowerCase();
  const match = Object.entries(ACTIONS).find(([name, { zh }]) => name === text || zh === text);
  if (!match) {
    const params = { action: truncateValue(row.action), actions: Object.keys(ACTIONS) };
    throw createDataError(messages.unknownAction(params), { file, row: line });
  }
  const [action, { roles }] = match;
  const cells = roles
    .filter((role) => row[role].trim() !== '')
    .map((role) => [role, parseCell(role, row[role])]);
  return { ...checkDecision({ ...Object.fromEntries(cells), action, file, line }), file, line };
}

/**
 * Reads a table of decisions. A row with an empty `action` is ignored, so a graph's TSV export with an
 * added `action` column is such a table.
 *
 * @param file - A table with the column `action`, and the columns that its actions need.
 * @param layout - The encoding, delimiter, header row and sheet.
 * @returns The decisions in file order, each with its `file` and `line`.
 * @throws `UNKNOWN_COLUMN`, `UNREADABLE_FILE`, `LIMIT_EXCEEDED`, or `INVALID_DATA` for an invalid row
 * or a file without decisions.
 * @example
 * graph.decide(await readDecisions('decisions.csv'));
 */
export async function readDecisions(file: string, layout?: LayoutOptions): Promise<DecisionRow[]> {
  const decisions: DecisionRow[] = [];
  for await (const rows of readNamedRows(file, COLUMNS, ['action'], layout))
    for (const row of rows) if (row.action.trim() !== '') decisions.push(parseRow(row, file));
  if (decisions.length === 0) throw createDataError(messages.noDecisions(), { file });
  return decisions;
}

/**
 * Writes decisions as a table that `readDecisions` reads.
 *
 * @param file - A `.csv`, `.tsv`, `.xlsx` or `.jsonl` path.
 * @param decisions - The decisions, oldest first.
 * @param options - Which existing files may be replaced.
 * @returns A promise that resolves when the file is on disk.
 * @throws `UNSAFE_OUTPUT`, `INVALID_OPTION` or `DISK_FULL`.
 * @example
 * await writeDecisions('decisions.csv', graph.exportDecisions());
 */
export async function writeDecisions(
  file: string,
  decisions: readonly GraphDecision[],
  options?: WriteOptions,
): Promise<void> {
  const settings = parseOptions(writeOptions, options);
  await checkOutputFiles([file], EXTENSIONS, settings);
  const roles = Object.keys(COLUMNS) as Role[];
  const rows = decisions.map((decision: Partial<Record<Role, unknown>>) =>
    roles.map((role) => String(decision[role] ?? '')),
  );
  const columns = roles.map((role) => COLUMNS[role][0]);
  await writeTable(file, columns, [rows], { overwrite: settings.overwrite });
}
