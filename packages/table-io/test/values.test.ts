import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  dateOrderOf,
  decimalMarkOf,
  isAmbiguousDate,
  isAmbiguousNumber,
  isMissing,
  parseDate,
  parseNumber,
} from '../src/index.js';

it('recognizes missing-value markers', () => {
  const marks = ['', ' ', 'NA', 'n/a', 'NaN', 'null', '-', '?', '#N/A', '#DIV/0!', '－'];
  expect([...marks, '0', '-1', 'nap'].filter(isMissing)).toEqual(marks);
});

describe('numbers', () => {
  it.each(
    Object.entries({
      ' +.5 ': 0.5,
      '1.5E+3': 1500,
      '1,234,567.5': 1234567.5,
      '12,34,567': 1234567,
      "1'234": 1234,
      '1\u00A0234.5': 1234.5,
      '１２．５': 12.5,
      '−3': -3,
      '3-': -3,
      '(1.5)': -1.5,
      '14.3 %': 0.143,
      '-$1,200': -1200,
      '($5)': -5,
      '5 €': 5,
      '￥30': 30,
      '30元': 30,
    }),
  )('reads %j', (cell, value) => expect(parseNumber(cell, '.')).toBe(value));

  it('rejects other text', () => {
    const cells = [
      '',
      '-',
      '.',
      'Infinity',
      '1e999',
      '0x10',
      '1,5',
      '1.2.3',
      '1 2',
      '--1',
      '10²',
      '5 kg',
      '2024-01',
      'e5',
    ];
    expect(cells.filter((cell) => parseNumber(cell, '.') !== undefined)).toEqual([]);
  });

  it('agrees with Number, and reads what Intl writes', async () => {
    const plain = fc.oneof(
      fc.stringMatching(/^-?\d{1,9}\.\d{0,9}$/),
      fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
    );
    await fc.assert(
      fc.property(plain, (cell) => parseNumber(cell, '.') === Number(cell)),
      { seed: 3, numRuns: 2000 },
    );
    for (const [locale, mark] of [
      ['en', '.'],
      ['en-IN', '.'],
      ['de', ','],
      ['fr', ','],
      ['sv', ','],
    ] as const) {
      const { format } = new Intl.NumberFormat(locale);
      await fc.assert(
        fc.property(
          fc.integer(),
          (cents) => parseNumber(format(cents / 100), mark) === cents / 100,
        ),
        { seed: 4 },
      );
    }
  });

  it.each([
    [['1,234', '1.234', '7', 'n/a'], undefined],
    [['1,234', '0,125'], ','],
    [['1.234,5'], ','],
    [['1,234,567'], '.'],
    [['1.5', '2.5', '3,5'], '.'],
  ])('finds the mark of %j', (cells, mark) => expect(decimalMarkOf(cells)).toBe(mark));

  it('detects ambiguous values', () => {
    expect(
      ['1,234', '-1.234', '1,23', '1234', '0.123', '1,234.5'].filter(isAmbiguousNumber),
    ).toEqual(['1,234', '-1.234']);
  });
});

describe('dates', () => {
  it.each([
    '2024-01-05',
    '2024/1/5',
    '2024年1月5日',
    '２０２４－０１－０５',
    '5 Jan 2024',
    'Jan 5, 2024',
    'Friday, January 5th, 2024',
    '05-Jan-24',
    '5.1.2024',
    '05.01.24',
  ])('reads %s', (cell) => expect(parseDate(cell)).toBe(Date.UTC(2024, 0, 5)));

  it.each([
    '2024-01-05T13:00',
    '2024-01-05 13:00:00.000Z',
    '2024-01-05T21:00:00+08:00',
    '1/5/2024 1:00 PM',
    'Jan 5, 2024, 1 p.m.',
    '2024年1月5日 下午1:00',
    '2024年1月5日13时00分',
  ])('reads %s', (cell) => expect(parseDate(cell, 'mdy')).toBe(Date.UTC(2024, 0, 5, 13)));

  it('rejects other text', () => {
    const cells = [
      '',
      '20240105',
      '45296',
      '1.5',
      '1.2.10',
      '2023-02-29',
      '13/13/2024',
      '2024-01-05 25:00',
      '5 Foo 2024',
      '12:30',
      '01/02/2024',
    ];
    expect(cells.filter((cell) => parseDate(cell) !== undefined)).toEqual([]);
    expect(parseDate('1/31/2024', 'dmy')).toBeUndefined();
  });

  it('reads what Date writes', async () => {
    const dates = fc.date({ min: new Date('1900'), max: new Date('2200'), noInvalidDate: true });
    const property = fc.property(dates, (date) => {
      const second = Math.floor(+date / 1000) * 1000;
      expect(parseDate(date.toISOString())).toBe(+date);
      expect(parseDate(date.toUTCString())).toBe(second);
      expect(parseDate(date.toLocaleString('en-US', { timeZone: 'UTC' }), 'mdy')).toBe(second);
      expect(parseDate(date.toLocaleString('en-GB', { timeZone: 'UTC' }), 'dmy')).toBe(second);
    });
    await fc.assert(property, { seed: 5 });
  });

  it.each([
    [['01/02/2024', '2024-01-31'], undefined],
    [['01/02/2024', '31/01/2024'], 'dmy'],
    [['01/02/2024', '1/31/24 07:30'], 'mdy'],
    [['01.02.2024'], 'dmy'],
    [['01.02.2024', '01.31.2024'], 'mdy'],
  ])('finds the order of %j', (cells, order) => expect(dateOrderOf(cells)).toBe(order));

  it('detects ambiguous values', () => {
    const cells = ['01/02/2024', '02/02/2024', '13/02/2024', '1.2.2024', '2024-01-02'];
    expect(cells.filter(isAmbiguousDate)).toEqual(['01/02/2024']);
  });
});
