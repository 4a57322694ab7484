// A hazard model's scores, intervals and coverage, as paragraphs for a person.
import type { Coverage, HeldOutScores, Schema } from '@fewlabel/hazard-id';
import type { ConfidenceInterval } from '@fewlabel/metrics';
import { alignColumns, formatPercent } from '../format.js';
import { describeLabels, describeMistakes } from '../scores.js';

type Metric = readonly ['accuracy' | 'microF1' | 'macroF1', string];

const SINGLE_LABEL_METRICS: readonly Metric[] = [
  ['accuracy', 'accuracy'],
  ['macroF1', 'macro-F1'],
];
const MULTI_LABEL_METRICS: readonly Metric[] = [
  ['microF1', 'micro-F1'],
  ['macroF1', 'macro-F1'],
  ['accuracy', 'all labels right'],
];

function formatInterval({ lower, upper }: ConfidenceInterval): string {
  return `${formatPercent(lower)} to ${formatPercent(upper)}`;
}

function describeOverall(
  heading: string,
  scores: HeldOutScores,
  metrics: readonly Metric[],
): string {
  const { intervals, baseline } = scores;
  const listMetrics = (format: (key: Metric[0]) => string): string =>
    metrics.map(([key, name]) => `${name} ${format(key)}`).join(', ');
  const lines = [`${heading}: ${listMetrics((key) => formatPercent(scores[key]))}`];
  if (intervals)
    lines.push(`  95% intervals: ${listMetrics((key) => formatInterval(intervals[key]))}`);
  if (baseline) {
    const [[key]] = metrics;
    const verdict =
      intervals && intervals[key].lower <= baseline[key]
        ? `. The model's ${metrics[0][1]} is not clearly above that.`
        : '';
    lines.push(
      `  Always answering ${JSON.stringify(baseline.labels[0])}: ${listMetrics((name) => formatPercent(baseline[name]))}${verdict}`,
    );
  }
  return lines.join('\n');
}

export function describeScores(
  heading: string,
  scores: HeldOutScores,
  { multiLabel }: Schema,
): string[] {
  const metrics = multiLabel ? MULTI_LABEL_METRICS : SINGLE_LABEL_METRICS;
  return [
    describeOverall(heading, scores, metrics),
    describeLabels(scores, 'category'),
    multiLabel ? '' : describeMistakes(scores),
    ...(scores.parents
      ? [
          describeOverall('By parent', scores.parents, metrics),
          describeLabels(scores.parents, 'parent'),
        ]
      : []),
  ];
}

export function describeCoverage(levels: readonly Coverage[]): string {
  const rows = levels.map(({ minPrecision, threshold, coverage, precision }) => [
    String(minPrecision),
    threshold?.toFixed(3) ?? '-',
    formatPercent(coverage),
    precision === undefined ? '-' : formatPercent(precision),
  ]);
  return alignColumns(
    [['--min-precision', 'from confidence', 'accepted', 'of those, right'], ...rows],
    [1, 2, 3],
  );
}
