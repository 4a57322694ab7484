// Classification scores, as text.
import type { ClassificationScores } from '@fewlabel/metrics';
import { alignColumns, formatPercent } from './format.js';

const MAX_LISTED_LABELS = 30;
const MAX_LISTED_CONFUSIONS = 3;

export function describeLabels({ labels }: ClassificationScores, heading: string): string {
  const rows = labels
    .slice(0, MAX_LISTED_LABELS)
    .map(({ label, support, precision, recall, f1 }) => [
      label,
      support,
      ...[precision, recall, f1].map(formatPercent),
    ]);
  const unlisted = labels.length - rows.length;
  return (
    alignColumns([[heading, 'rows', 'precision', 'recall', 'F1'], ...rows], [1, 2, 3, 4]) +
    (unlisted > 0 ? `\nand ${unlisted} more (see --json)` : '')
  );
}

export function describeMistakes({ confusion }: ClassificationScores): string {
  const mistakes = confusion
    .filter(({ truth, predicted }) => truth !== predicted)
    .slice(0, MAX_LISTED_CONFUSIONS);
  return mistakes.length > 0
    ? `Most confused: ${mistakes.map(({ truth, predicted, rows }) => `${truth} as ${predicted} (${rows})`).join(', ')}`
    : '';
}

/** A line for each true label, numbered, and a column for each predicted one. Empty above MAX_LISTED_LABELS. */
export function describeConfusion({ labels, confusion }: ClassificationScores): string {
  if (labels.length > MAX_LISTED_LABELS) return '';
  const numbers = labels.map((_, index) => index + 1);
  const getCount = (trueLabel: string, predictedLabel: string): number | string =>
    confusion.find(({ truth, predicted }) => truth === trueLabel && predicted === predictedLabel)
      ?.rows ?? '.';
  const rows = labels.map(({ label }, index) => [
    `${numbers[index]} ${label}`,
    ...labels.map((other) => getCount(label, other.label)),
  ]);
  return alignColumns([['true \\ predicted', ...numbers], ...rows], numbers);
}
