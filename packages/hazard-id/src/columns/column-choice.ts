// Chooses the input columns, and gives the reason for each excluded one.
import { FewlabelError, type Message } from '@fewlabel/core';
import { findColumn, isMissing, type Table } from '@fewlabel/table-io';
import { messages } from '../messages/index.js';
import { detectIdColumn, inferColumnKind, type ColumnKind } from './column-kinds.js';
import { revealsLabel } from './label-leaks.js';
import type { LabelledRow } from './labels.js';
import { checkLabelSource, findPredictionColumns, findUserColumns } from './output-columns.js';

/** A column that the model reads. */
export interface InputColumn {
  /** Its name in the training table. */
  readonly name: string;
  /** How its cells are encoded. */
  readonly kind: ColumnKind;
}

/** A column that training excluded by itself. */
export interface ExcludedColumn {
  /** Its name in the training table. */
  readonly name: string;
  /** Why, in English. */
  readonly reason: string;
  /** The same reason as data. */
  readonly reasonDetail: Message;
}

export interface ColumnChoice {
  readonly columns: InputColumn[];
  readonly excluded: ExcludedColumn[];
  readonly warnings: Message[];
  /** Columns that look like ids, whether or not they are inputs. */
  readonly probableIds: string[];
  /** The inputs that have a value in at least `MIN_COMPLETE_FRACTION` of the rows. */
  readonly completeColumns: string[];
}

/** The options that name columns. */
export interface ColumnOptions {
  readonly label: string;
  readonly id?: string;
  readonly text: readonly string[];
  readonly features: readonly string[];
  readonly categories: readonly string[];
  readonly ignore: readonly string[];
  readonly allReviewed?: boolean;
}

/** The indices of the columns that the options name. */
export interface ColumnRoles {
  readonly label: number;
  readonly id?: number;
  readonly text: readonly number[];
  readonly features: readonly number[];
  readonly categories: readonly number[];
  readonly ignored: readonly number[];
}

const MAX_PROBABLE_IDS = 3;
const MIN_COMPLETE_FRACTION = 0.99;

export function findColumnRoles(table: Table, options: ColumnOptions): ColumnRoles {
  const label = findColumn(table, options.label);
  const id = options.id === undefined ? undefined : findColumn(table, options.id);
  const [text, features, categories, ignored] = [
    options.text,
    options.features,
    options.categories,
    options.ignore,
  ].map((names) => names.map((name) => findColumn(table, name)));
  const rejectColumn = (index: number, detail: Message): never => {
    const location = { file: table.file, column: table.columns[index] };
    throw new FewlabelError('INVALID_OPTION', detail, location);
  };
  if (id === label) rejectColumn(label, messages.labelIsId());
  checkLabelSource(table, label, options.allReviewed);
  for (const index of [...text, ...features, ...categories]) {
    if (index === label) rejectColumn(index, messages.labelIsInput());
    if (ignored.includes(index)) rejectColumn(index, messages.inputIsIgnored());
  }
  return { label, id, text, features, categories, ignored };
}

interface Candidate {
  readonly name: string;
  readonly index: number;
  readonly cells: readonly string[];
  readonly kind?: ColumnKind;
  readonly isNamed: boolean;
  /** Whether the options allow it as an input. */
  readonly isAllowed: boolean;
}

function listCandidates(
  table: Table,
  rows: readonly LabelledRow[],
  roles: ColumnRoles,
): Candidate[] {
  return table.columns.flatMap((name, index) => {
    const isNamed = [roles.text, roles.features, roles.categories].some((role) =>
      role.includes(index),
    );
    if (index === roles.label || (index === roles.id && !isNamed)) return [];
    const cells = rows.map((row) => row.cells[index]);
    const kind = roles.text.includes(index)
      ? 'text'
      : roles.categories.includes(index)
        ? 'category'
        : inferColumnKind(name, cells);
    const isAllowed = isNamed || (roles.text.length === 0 && !roles.ignored.includes(index));
    return [{ name, index, cells, kind, isNamed, isAllowed }];
  });
}

function findLongestText(candidates: readonly Candidate[]): Candidate | undefined {
  return candidates
    .filter(({ kind, isAllowed }) => kind === 'text' && isAllowed)
    .map((candidate) => ({
      candidate,
      length: candidate.cells.reduce((sum, { length }) => sum + length, 0),
    }))
    .sort((a, b) => b.length - a.length)
    .at(0)?.candidate;
}

/** A table's only input, if each cell has three or more words. Repeated narratives have the kind `category`. */
function findOnlyPhraseColumn(candidates: readonly Candidate[]): Candidate | undefined {
  const inputs = candidates.filter(({ kind, isAllowed }) => kind && isAllowed);
  const isPhrase = (cell: string): boolean => cell.trim().split(/\s+/).length >= 3;
  return inputs.length === 1 && inputs[0].cells.every(isPhrase) ? inputs[0] : undefined;
}

export function chooseColumns(
  table: Table,
  rows: readonly LabelledRow[],
  roles: ColumnRoles,
): ColumnChoice {
  const choice: ColumnChoice = {
    columns: [],
    excluded: [],
    warnings: [],
    probableIds: [],
    completeColumns: [],
  };
  const lineCount = rows[rows.length - 1].line - rows[0].line + 1;
  const predictionColumns = findPredictionColumns(table.columns);
  const userColumns = new Set(findUserColumns(table.columns));
  const candidates = listCandidates(table, rows, roles);
  const mainText = findLongestText(candidates) ?? findOnlyPhraseColumn(candidates);
  const leakingNames: string[] = [];
  let anyInputVaries = false;

  for (const candidate of candidates) {
    const { name, index, cells, kind, isNamed, isAllowed } = candidate;
    const idCertainty = kind && detectIdColumn(name, kind, cells, lineCount);
    if (idCertainty && choice.probableIds.length < MAX_PROBABLE_IDS) choice.probableIds.push(name);
    if (!isAllowed) continue;
    const excludeColumn = (reasonDetail: Message): number =>
      choice.excluded.push({ name, reason: reasonDetail.text, reasonDetail });
    const isLeak = kind !== undefined && revealsLabel(rows, index, kind, candidate === mainText);
    if (!kind) excludeColumn(messages.reasonEmpty());
    else if (!isNamed && predictionColumns.includes(name))
      excludeColumn(messages.reasonPrediction());
    else if (!isNamed && !userColumns.has(index)) excludeColumn(messages.reasonExport());
    else if (!isNamed && idCertainty === 'certain') excludeColumn(messages.reasonId());
    else if (!isNamed && isLeak) {
      excludeColumn(messages.reasonLabelLeak());
      leakingNames.push(name);
    } else {
      choice.columns.push({ name, kind });
      anyInputVaries ||= cells.some((cell) => cell !== cells[0]);
      const emptyCount = cells.filter((cell) => cell.length < 20 && isMissing(cell)).length;
      if (emptyCount <= (1 - MIN_COMPLETE_FRACTION) * cells.length)
        choice.completeColumns.push(name);
      if (idCertainty) choice.warnings.push(messages.possibleId({ name }));
      if (isLeak) choice.warnings.push(messages.labelLeakUsed({ name }));
    }
  }
  if (leakingNames.length > 0)
    choice.warnings.push(messages.labelLeakExcluded({ names: leakingNames }));
  if (anyInputVaries) return choice;
  const excluded = choice.excluded
    .slice(0, 5)
    .map(({ name, reasonDetail }) => ({ name, reason: reasonDetail }));
  throw new FewlabelError('INVALID_DATA', messages.noVaryingInput({ excluded }), {
    file: table.file,
  });
}
