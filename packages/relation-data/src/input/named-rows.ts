// Reads table columns by role, where each role accepts several column names.
import { FewlabelError, type ErrorLocation } from '@fewlabel/core';
import { findColumn, openTable, tryFindColumn, type OpenOptions } from '@fewlabel/table-io';
import * as z from 'zod';
import { messages } from '../messages/index.js';
import { truncateValue } from './errors.js';

/** How to parse a table or text file: table-io's `encoding`, `delimiter`, `headerRow` and `sheet`. */
export type LayoutOptions = Omit<OpenOptions, 'expectColumns'>;

/** The names of a table's columns, where they are not the standard ones. */
export interface ColumnOptions {
  /** The sentence, or the document's text. */
  readonly textColumn?: string;
  /** The head entity's name. */
  readonly headColumn?: string;
  /** The tail entity's name. */
  readonly tailColumn?: string;
  /** The relation label. */
  readonly relationColumn?: string;
  /** The head's offset in the sentence. */
  readonly headOffsetColumn?: string;
  /** The tail's offset in the sentence. */
  readonly tailOffsetColumn?: string;
  /** The row's id. */
  readonly idColumn?: string;
}

const columnName = z.string().min(1).optional();

export const columnOptions = {
  textColumn: columnName,
  headColumn: columnName,
  tailColumn: columnName,
  relationColumn: columnName,
  headOffsetColumn: columnName,
  tailOffsetColumn: columnName,
  idColumn: columnName,
};

/** The column that the user named for each role. */
export type RequestedColumns<Role extends string> = Readonly<Partial<Record<Role, string>>>;

/** Separates the column options from the others. */
export function splitColumnOptions<Options extends ColumnOptions>({
  textColumn: text,
  headColumn: head,
  tailColumn: tail,
  relationColumn: relation,
  headOffsetColumn: headOffset,
  tailOffsetColumn: tailOffset,
  idColumn: id,
  ...remainder
}: Options): [RequestedColumns<string>, Omit<Options, keyof ColumnOptions>] {
  return [{ text, head, tail, relation, headOffset, tailOffset, id }, remainder];
}

/** The accepted column names of each role, in order of preference. */
export type ColumnNames<Role extends string> = Readonly<Record<Role, readonly string[]>>;
export type NamedRow<Role extends string> = Record<Role, string> & { line: number };

/** The columns of a table of examples. Tables of triples and documents accept the same names. */
export const EXAMPLE_COLUMNS = {
  text: ['sentence', 'text', '句子', '文本'],
  relation: ['relation', 'label', '关系', '标签'],
  head: ['head', 'head_entity', 'head_name', 'subject', 'entity1', 'e1', 'h', '头实体', '实体1'],
  tail: ['tail', 'tail_entity', 'tail_name', 'object', 'entity2', 'e2', 't', '尾实体', '实体2'],
  headOffset: [
    'head_offset',
    'head_start',
    'offset1',
    'entity1_offset',
    'e1_offset',
    'subject_offset',
    'h_offset',
  ],
  tailOffset: [
    'tail_offset',
    'tail_start',
    'offset2',
    'entity2_offset',
    'e2_offset',
    'object_offset',
    't_offset',
  ],
  headType: ['head_type'],
  tailType: ['tail_type'],
  id: ['id'],
};

export function createMissingColumnError(
  name: string,
  required: readonly string[],
  columns: readonly string[],
  location: ErrorLocation,
): FewlabelError {
  const message = messages.missingColumn({ name, required, columns: columns.map(truncateValue) });
  return new FewlabelError('UNKNOWN_COLUMN', message, location);
}

export function listRequestedNames(requested: RequestedColumns<string>): string[] {
  return Object.values(requested).filter((name) => name !== undefined);
}

/** The column index of each role that `columns` has. Throws if a requested column is missing. */
export function findRoles<Role extends string>(
  columns: readonly string[],
  namesByRole: ColumnNames<Role>,
  requested: RequestedColumns<string> = {},
  file?: string,
): Map<Role, number> {
  const roles = new Map<Role, number>();
  for (const [role, name] of Object.entries(requested))
    if (name !== undefined) roles.set(role as Role, findColumn({ columns, file }, name));
  const requestedIndices = new Set(roles.values());
  for (const [role, names] of Object.entries<readonly string[]>(namesByRole)) {
    if (roles.has(role as Role)) continue;
    const columnIndex = names
      .map((name) => tryFindColumn({ columns }, name))
      .find((index) => index !== undefined && !requestedIndices.has(index));
    if (columnIndex !== undefined) roles.set(role as Role, columnIndex);
  }
  return roles;
}

/** Yields batches of rows keyed by role. A role without a column has empty strings. */
export async function* readNamedRows<Role extends string>(
  file: string,
  namesByRole: ColumnNames<Role>,
  requiredRoles: readonly NoInfer<Role>[],
  layout: LayoutOptions = {},
  requested: RequestedColumns<string> = {},
): AsyncGenerator<NamedRow<Role>[]> {
  const expectColumns = requiredRoles.flatMap((role) => requested[role] ?? namesByRole[role]);
  const table = await openTable(file, { ...layout, expectColumns });
  const roles = findRoles(table.columns, namesByRole, requested, file);
  const missingRole = requiredRoles.find((role) => !roles.has(role));
  if (missingRole !== undefined) {
    const requiredNames = requiredRoles.map((role) => namesByRole[role][0]);
    throw createMissingColumnError(namesByRole[missingRole][0], requiredNames, table.columns, {
      file,
    });
  }
  const mappings = (Object.keys(namesByRole) as Role[]).map((role) => ({
    role,
    index: roles.get(role),
  }));
  for await (const rows of table.batches()) {
    yield rows.map(({ cells, line }) => {
      const row: Record<string, string | number> = { line };
      for (const { role, index } of mappings) row[role] = index === undefined ? '' : cells[index];
      return row as NamedRow<Role>;
    });
  }
}
