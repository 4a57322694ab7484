// Labels as 0/1 targets.
import { FewlabelError } from '@fewlabel/core';
import { zeros, type Matrix } from '@fewlabel/linalg-core';
import { messages } from './messages.js';

/** A class, or the set of labels of a multi-label row. */
export type RowLabels = string | readonly string[];

/** The maximum number of different labels in a model. */
export const MAX_LABELS = 2000;

/**
 * Encodes labels as a 0/1 matrix with one column per label.
 *
 * @param rows - The label or labels of each row.
 * @param known - Labels that get the first columns. Others follow in order of appearance.
 * @returns The labels in column order, and the matrix.
 * @throws `INVALID_DATA` for a label that is not a string; `LIMIT_EXCEEDED` past `MAX_LABELS`.
 * @example
 * labelTargets(['a', 'b', 'a']).labels; // ['a', 'b']
 */
export function labelTargets(
  rows: readonly RowLabels[],
  known: readonly string[] = [],
): { labels: string[]; targets: Matrix } {
  const labels = [...known];
  const getOrAddColumn = (label: string, row: number): number => {
    const column = labels.indexOf(label);
    if (column >= 0) return column;
    if (typeof label !== 'string') {
      throw new FewlabelError('INVALID_DATA', messages.labelNotString({ value: String(label) }), {
        row: row + 1,
      });
    }
    if (labels.length === MAX_LABELS) {
      throw new FewlabelError('LIMIT_EXCEEDED', messages.tooManyLabels({ max: MAX_LABELS }));
    }
    return labels.push(label) - 1;
  };
  const columns = rows.map((rowLabels, row) =>
    (Array.isArray(rowLabels) ? rowLabels : [rowLabels]).map((label) => getOrAddColumn(label, row)),
  );
  const targets = zeros(rows.length, labels.length);
  columns.forEach((rowLabels, row) => {
    for (const column of rowLabels) targets.data[row * labels.length + column] = 1;
  });
  return { labels, targets };
}

/** Counts the rows of each label, except those with weight 0. */
export function countLabels(
  { rows, columns, data }: Matrix,
  weights?: ArrayLike<number>,
): number[] {
  const counts = new Array<number>(columns).fill(0);
  for (let i = 0; i < rows; i++) {
    if (weights?.[i] !== 0) for (let k = 0; k < columns; k++) counts[k] += data[i * columns + k];
  }
  return counts;
}
