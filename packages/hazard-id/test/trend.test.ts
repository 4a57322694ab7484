import { Random } from '@fewlabel/core';
import { expect, it } from 'vitest';
import { countOverTime } from '../src/review/trend.js';

const createReport = (dayIndex: number, label: string) => ({
  date: { time: Date.UTC(2024, 0, 1 + dayIndex), precision: 'day' as const },
  labels: [label],
});

/** `counts` has the label's reports in each quarter of 2024. */
const createQuarters = (label: string, counts: number[]) =>
  counts.flatMap((count, quarter) =>
    new Array(count).fill(createReport([0, 100, 200, 365][quarter], label)),
  );

it.each([
  [60, 'month'],
  [360, 'week'],
])('counts %i reports of a year by the %s', (count, unit) => {
  expect(
    countOverTime(Array.from({ length: count }, (_, i) => createReport((i * 360) / count, 'a')))
      .unit,
  ).toBe(unit);
});

it('counts an inclusive range by the given unit', () => {
  const reports = [...[30, 31, 90, 91].map((day) => createReport(day, 'a')), { labels: ['a'] }];
  expect(
    countOverTime(reports, { unit: 'month', from: '2024-02-01', to: '2024-03' }),
  ).toMatchObject({
    periods: [
      { start: '2024-02-01', counts: [1] },
      { start: '2024-03-01', counts: [1] },
    ],
    totals: [2],
    undated: 1,
  });
  expect(countOverTime(reports, { from: '2030' }).periods).toEqual([]);
  expect(() => countOverTime(reports, { from: '2025', to: '2024' })).toThrow('is after');
  expect(() =>
    countOverTime([{ date: { time: 0, precision: 'year' }, labels: ['a'] }], { unit: 'week' }),
  ).toThrow('finer');
});

it('marks a rising category, with the p-value of SciPy', () => {
  const reports = [
    ...createQuarters('a', [10, 10, 10, 30]),
    ...createQuarters('b', [100, 100, 100, 100]),
  ];
  // hypergeom.sf(29, 460, 60, 130), times 2 windows and 2 categories.
  expect(countOverTime(reports, { unit: 'quarter' }).rising).toEqual([
    {
      label: 'a',
      since: '2024-10-01',
      count: 30,
      expected: expect.closeTo((30 * 92) / 274, 9),
      pValue: expect.closeTo(4 * 0.0001055030711602462, 12),
    },
  ]);
});

it.each([
  ['more reports of every category', [20, 20, 20, 80], [100, 100, 100, 400]],
  ['a fall of another category', [20, 20, 20, 20], [100, 100, 100, 5]],
])('does not mark %s', (_, first, second) => {
  expect(
    countOverTime([...createQuarters('a', first), ...createQuarters('b', second)], {
      unit: 'quarter',
    }).rising,
  ).toEqual([]);
});

it('marks any of 20 constant categories in at most 5% of tables', () => {
  const random = new Random(0);
  const trends = Array.from({ length: 200 }, () =>
    countOverTime(
      Array.from({ length: 400 }, () =>
        createReport(random.integer(730), `c${random.integer(20)}`),
      ),
    ),
  );
  expect(trends.filter(({ rising }) => rising.length > 0).length).toBeLessThanOrEqual(10);
});
