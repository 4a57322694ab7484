// Finds a column by an exact or approximate name.
import { FewlabelError } from '@fewlabel/core';
import { messages } from '../messages.js';
import type { Table } from '../table.js';

type Columns = Pick<Table, 'columns' | 'file'>;

/** Joins the two parts of a name from a two-row header. */
export const GROUP_SEPARATOR = ' / ';

/** Names in error messages are truncated to this many characters. */
const MAX_QUOTED_LENGTH = 100;

/**
 * Normalizes a name for comparison: NFKC, trimmed, single spaces, lower case.
 *
 * @param text - The name.
 * @returns The normalized name.
 * @example
 * normalizeName(' Bird  Strike '); // 'bird strike'
 */
export function normalizeName(text: string): string {
  return text.normalize('NFKC').trim().replace(/\s+/g, ' ').toLowerCase();
}

/**
 * Normalizes a label as `normalizeName` does, and removes a period after its last word.
 *
 * @param text - The label.
 * @returns The normalized label.
 * @example
 * normalizeLabel('Fire.'); // 'fire'
 */
export function normalizeLabel(text: string): string {
  return normalizeName(text).replace(/(?<=[\p{L}\p{M})]) ?[.。]$/u, '');
}

function toLooseKey(name: string): string {
  return normalizeName(name).replace(/[ _]/g, '');
}

function getFieldName(column: string): string {
  const at = column.indexOf(GROUP_SEPARATOR);
  return at < 0 ? column : column.slice(at + GROUP_SEPARATOR.length);
}

/** Returns the indices of the columns that match `name` under the strictest rule with a match. */
function findCandidates(columns: readonly string[], name: string): number[] {
  const exact = columns.indexOf(name);
  if (exact >= 0) return [exact];
  const key = toLooseKey(name);
  const findMatches = (names: readonly string[]): number[] =>
    names.flatMap((other, index) => (toLooseKey(other) === key ? [index] : []));
  const fullMatches = findMatches(columns);
  return fullMatches.length > 0 ? fullMatches : findMatches(columns.map(getFieldName));
}

/** How many of the `expected` names, or of their field parts, are among `names`. */
export function countExpected(names: readonly string[], expected: readonly string[] = []): number {
  if (expected.length === 0) return 0;
  const keys = new Set([...names, ...names.map(getFieldName)].map(toLooseKey));
  return expected.filter((name) => keys.has(toLooseKey(getFieldName(name)))).length;
}

function getBigrams(key: string): Set<string> {
  const padded = ` ${key} `;
  return new Set(Array.from({ length: key.length + 1 }, (_, i) => padded.slice(i, i + 2)));
}

/** The Dice coefficient of character bigrams, and at least 0.5 if one name contains the other. */
function computeSimilarity(first: string, second: string): number {
  const [a, b] = [getBigrams(first), getBigrams(second)];
  const dice = (2 * [...a].filter((pair) => b.has(pair)).length) / (a.size + b.size);
  const [shorter, longer] = first.length < second.length ? [first, second] : [second, first];
  return shorter.length > 1 && longer.includes(shorter) ? Math.max(dice, 0.5) : dice;
}

function findSimilarNames(columns: readonly string[], name: string): string[] {
  const key = toLooseKey(name);
  return columns
    .map((column) => ({
      column,
      score: Math.max(
        ...[column, getFieldName(column)].map((text) => computeSimilarity(key, toLooseKey(text))),
      ),
    }))
    .filter(({ score }) => score >= 0.4)
    .sort((a, b) => b.score - a.score)
    .slice(0, 5)
    .map(({ column }) => column);
}

function truncateName(name: string): string {
  return name.slice(0, MAX_QUOTED_LENGTH);
}

/**
 * Finds a column as {@link findColumn} does, without throwing.
 *
 * @param table - The table, or any object with `columns`.
 * @param name - The column name.
 * @returns The 0-based index, or `undefined` if no column or several columns match.
 * @example
 * tryFindColumn({ columns: ['ID'] }, 'date'); // undefined
 */
export function tryFindColumn(table: Columns, name: string): number | undefined {
  const candidates = findCandidates(table.columns, name);
  return candidates.length === 1 ? candidates[0] : undefined;
}

/**
 * Finds a column by its exact name; else ignoring case, spaces and underscores; else by the field
 * part of a "Group / Field" name.
 *
 * @param table - The table, or any object with `columns`.
 * @param name - The column name.
 * @returns The 0-based index.
 * @throws `UNKNOWN_COLUMN`, with suggestions, if no column or several columns match.
 * @example
 * findColumn({ columns: ['ID', 'Repair Cost'] }, 'repair_cost'); // 1
 */
export function findColumn({ columns, file }: Columns, name: string): number {
  const candidates = findCandidates(columns, name);
  if (candidates.length === 1) return candidates[0];
  const detail =
    candidates.length > 1
      ? messages.ambiguousColumn({
          name,
          columns: candidates.map((index) => truncateName(columns[index])),
        })
      : messages.unknownColumn({
          name,
          suggestions: findSimilarNames(columns, name).map(truncateName),
          columns: columns.map(truncateName),
        });
  throw new FewlabelError('UNKNOWN_COLUMN', detail, { file });
}
