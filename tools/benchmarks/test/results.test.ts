import { expect, test } from 'vitest';
import { mergeRows, type Run } from '../src/reporting/store.js';
import { formatResults } from '../src/reporting/tables.js';
import { formatValue, toPercent, toRatio, toSeconds, type Row } from '../src/reporting/values.js';

function createRun(commit: string, imported = false): Run {
  return {
    commit,
    imported,
    date: '2027-01-01',
    hardware: '2 cores',
    software: 'Node 26',
    command: 'a/b',
  };
}

function createRow(name: string, score: number): Row {
  return { labels: { Data: name }, values: { Score: score } };
}

const stored = mergeRows({ runs: [], rows: [] }, createRun('old', true), [
  createRow('a', 1),
  createRow('b', 2),
]);

test('a partial run replaces its rows in place and keeps the provenance of the others', () => {
  const text = formatResults(mergeRows(stored, createRun('new'), [createRow('a', 3)]));
  expect(text).toContain('| a | 3 | A |\n| b | 2 | B |');
  expect(text).toContain('**A.** Measured at new');
  expect(text).toContain('**B.** Imported from old');
});

test('a run without remaining rows is removed', () => {
  const { runs, rows } = mergeRows(stored, createRun('new'), [
    createRow('b', 4),
    createRow('a', 3),
  ]);
  expect(runs).toEqual([createRun('new')]);
  expect(rows).toEqual(
    [createRow('a', 3), createRow('b', 4)].map((row) => ({ ...row, runIndex: 0 })),
  );
});

test.each([
  [toPercent([0.5, 0.6, 0.58]), '56.0 (50.0–60.0)'],
  [toPercent([0.75, 0.7501]), '75.0'],
  [toSeconds(0.00005623), '56.2 µs'],
  [toSeconds(0.0369), '36.9 ms'],
  [toSeconds(1234), '1,230 s'],
  [toRatio(0.383), '0.38x'],
  [{ value: 250_000 }, '2.5e+5'],
])('formats %j as %s', (quantity, expected) => {
  expect(formatValue(quantity)).toBe(expected);
});
