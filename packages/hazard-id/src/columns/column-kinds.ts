// Infers a column's kind from a sample of its cells.
import { isMissing, parseDate, parseNumericDate } from '@fewlabel/table-io';
import { sampleEvenly } from './reports.js';
import { readNumber } from './value-reader.js';
import { splitWords } from './words.js';

/** How a column's cells are encoded. */
export type ColumnKind = 'number' | 'date' | 'category' | 'text';

const SAMPLED_CELL_COUNT = 500;
const MIN_PARSED_FRACTION = 0.8;
const ID_NAME =
  /(?:^|[^a-z])(?:id|acn|uuid|guid|key|index|ref|serial|no\.?|nr\.?|number|#)$|^unnamed|[编編序][号號]/i;
const DATE_NAME = /(?<![a-z])(?:date|datum|fecha)(?![a-z])|日期|日付/i;
/** With fewer rows, only its name marks a column as an id. */
const MIN_ID_ROW_COUNT = 20;

/** Only the column name distinguishes a date serial, such as 45296, from a number. */
export function isNamedAsDate(name: string): boolean {
  return DATE_NAME.test(name.replace(/([a-z])([A-Z])/g, '$1 $2'));
}

/** The kind of a column's non-empty cells, or `undefined` if it has none. */
export function inferColumnKind(name: string, cells: readonly string[]): ColumnKind | undefined {
  const sample = sampleEvenly(
    cells.filter((cell) => cell.trim() !== ''),
    SAMPLED_CELL_COUNT,
  );
  if (sample.length === 0) return undefined;
  const distinct = [...new Set(sample)];
  const isParsedBy = (parseCell: (cell: string) => number | undefined): boolean => {
    const unparsed = sample.filter((cell) => parseCell(cell) === undefined);
    const parsedCount = sample.length - unparsed.length;
    const phrases = unparsed.filter((cell) => !isMissing(cell));
    // Up to 3 phrases among 15 or more distinct values, such as "not reported", mean missing.
    const arePlaceholders = new Set(phrases).size <= 3 && distinct.length >= 15;
    return (
      parsedCount > 0 &&
      (arePlaceholders || parsedCount >= MIN_PARSED_FRACTION * (parsedCount + phrases.length))
    );
  };
  if (isNamedAsDate(name) && isParsedBy(parseNumericDate)) return 'date';
  if (isParsedBy(readNumber)) return 'number';
  if (isParsedBy((cell) => parseDate(cell, 'dmy') ?? parseDate(cell, 'mdy'))) return 'date';
  // A code without spaces, such as "A-12-7", counts as one word.
  const countWords = (cell: string): number =>
    /\s|\p{sc=Han}/u.test(cell.trim()) ? splitWords(cell).length : 1;
  const meanWordCount = distinct.reduce((sum, cell) => sum + countWords(cell), 0) / distinct.length;
  const distinctFraction = distinct.length / sample.length;
  const isText =
    (meanWordCount >= 4 && distinctFraction > 0.25) ||
    (meanWordCount >= 1.8 && distinctFraction > 0.7) ||
    (meanWordCount >= 12 && distinct.length > 12);
  return isText ? 'text' : 'category';
}

/**
 * `'certain'` for distinct codes, row numbers and columns named as ids; `'possible'` for sorted
 * integers, which could be a measurement. `lineCount` is the number of rows that `cells` was drawn from.
 */
export function detectIdColumn(
  name: string,
  kind: ColumnKind,
  cells: readonly string[],
  lineCount: number,
): 'certain' | 'possible' | undefined {
  if (kind === 'date' || kind === 'text' || new Set(cells).size < 0.95 * cells.length)
    return undefined;
  const numbers =
    kind === 'number' ? cells.map((cell) => readNumber(cell) ?? NaN).filter(Number.isFinite) : [];
  if (!numbers.every(Number.isInteger)) return undefined;
  if (ID_NAME.test(name.trim().replace(/([a-z])(I[dD])$/, '$1 $2'))) return 'certain';
  if (cells.length < MIN_ID_ROW_COUNT) return undefined;
  if (kind === 'category' || Math.max(...numbers) - Math.min(...numbers) <= 1.1 * lineCount)
    return 'certain';
  const risingFraction =
    numbers.filter((value, i) => value > numbers[i - 1]).length / numbers.length;
  return risingFraction > 0.9 || risingFraction < 0.1 ? 'possible' : undefined;
}
