// Formats the results of the thangka commands as text.
import type { CorpusSummary, FileStatistics } from '@fewlabel/dataset-thangka';
import { alignColumns, formatCount } from '../format.js';
import type { JsonResults } from './json-results.js';

const MAX_LISTED_ISSUES = 20;

export function formatStatistics(files: readonly FileStatistics[]): string {
  const createRow = (title: string, getValue: (file: FileStatistics) => number): string[] => [
    title,
    ...files.map((file) => getValue(file).toLocaleString('en')),
  ];
  return alignColumns(
    [
      ['', ...files.map(({ file }) => file)],
      ...files[0].relations.map(({ relation, english }, index) =>
        createRow(`${relation} ${english}`, ({ relations }) => relations[index].rows),
      ),
      createRow('Rows', ({ rows }) => rows),
      createRow('Sentences', ({ sentences }) => sentences),
      createRow('Pairs', ({ pairs }) => pairs),
      createRow('Names', ({ names }) => names),
      createRow('Median length', ({ length }) => length.median),
    ],
    files.map((_, index) => index + 1),
  );
}

export function formatCorpus(
  { files, triples, licence, credits }: CorpusSummary,
  directory: string,
): string[] {
  const sources = credits.map(({ source }) => source).join(', ');
  return [
    formatStatistics(files),
    `Wrote these and ${formatCount(triples, 'triple')} to ${directory}. Gold and test rows are model-labelled.`,
    `Sources: ${sources}. The corpus is under ${licence}: keep CREDITS.md with it.`,
  ];
}

export function formatValidation({
  rows,
  problems: issues,
}: JsonResults['thangka validate']): string[] {
  const errorsFirst = issues.toSorted((a, b) => a.severity.localeCompare(b.severity));
  const lines = errorsFirst
    .slice(0, MAX_LISTED_ISSUES)
    .map(({ severity, file, row, message }) => `${severity}: ${file}, row ${row}: ${message}`);
  if (issues.length > MAX_LISTED_ISSUES) lines.push('… --json lists them all.');
  return [
    lines.join('\n'),
    `Checked ${formatCount(rows, 'row')}: ${formatCount(issues.length, 'issue')}.`,
  ];
}
