// Recovers rows that the parser joined because one cell starts with a literal quote ("Stop) and a
// later cell ends with one (a crack of 5"). The result is valid CSV, so only the content shows it.

type Cells = readonly string[];

/** What the rows around a candidate show about the table. */
interface TableProfile {
  /** The most frequent cell count. */
  readonly columnCount: number;
  /** The value patterns of each column. */
  readonly patterns: readonly ReadonlySet<string>[];
  /** Whether a one-line cell contains the delimiter, which shows that the writer quotes cells. */
  readonly usesQuoting: boolean;
}

const PROFILE_ROWS = 200;

/** Replaces each run of digits with 0, so that `R7` and `R12` have one pattern. */
function toPattern(cell: string): string {
  return cell.trim().replace(/\d+/g, '0');
}

function createProfile(rows: readonly Cells[], delimiter: string): TableProfile {
  const byLength = Map.groupBy(rows, ({ length }) => length);
  const [columnCount, completeRows] = [...byLength]
    .filter(([length]) => length > 1 || byLength.size === 1)
    .sort((a, b) => b[1].length - a[1].length || b[0] - a[0])[0];
  return {
    columnCount,
    patterns: Array.from(
      { length: columnCount },
      // The first complete row is the header.
      (_, column) => new Set(completeRows.slice(1).map((cells) => toPattern(cells[column]))),
    ),
    usesQuoting: rows.flat().some((cell) => cell.includes(delimiter) && !cell.includes('\n')),
  };
}

/** Splits a parsed row as if the quotes around `cells[column]` were literal text. */
function splitLiterally(cells: Cells, column: number, delimiter: string): string[][] {
  const source = `"${cells[column].replaceAll('"', '""')}"`;
  const rows = source.split(/\r\n?|\n/).map((line) => line.split(delimiter));
  rows[0] = [...cells.slice(0, column), ...rows[0]];
  rows[rows.length - 1] = [...rows[rows.length - 1], ...cells.slice(column + 1)];
  return rows;
}

/** Whether `rows`, the result of `splitLiterally` for `cells[column]`, are rows of the table. */
function areTableRows(
  rows: readonly Cells[],
  cells: Cells,
  column: number,
  delimiter: string,
  { columnCount, patterns }: TableProfile,
): boolean {
  const lengths = rows.filter((row) => row.join('') !== '').map(({ length }) => length);
  if (lengths.some((length) => length < 2 || length > columnCount)) return false;
  const isRectangular = lengths.every((length) => length === columnCount);
  const isTsv = delimiter === '\t';
  if (!isTsv && (!isRectangular || cells[column].includes(`${delimiter} `))) return false;
  if (isRectangular && cells.length !== columnCount) return true;
  // Compare the cells that were inside the quotes with the other values of their columns.
  const enclosed = rows
    .flatMap((row) => row.map((cell, index) => ({ pattern: toPattern(cell), index })))
    .slice(column + 1, column - cells.length)
    .filter(({ pattern, index }) => index !== column && pattern !== '');
  const matchCount = enclosed.filter(({ pattern, index }) => patterns[index].has(pattern)).length;
  if (matchCount > 0 && matchCount >= enclosed.length / 2) return true;
  // Tabs are rare in prose, so TSV needs no match, only no word in a column of numbers or ids.
  const isMismatch = ({ pattern, index }: (typeof enclosed)[number]): boolean =>
    !pattern.includes('0') && [...patterns[index]].every((other) => other.includes('0'));
  return isTsv && isRectangular && enclosed.length > 0 && !enclosed.some(isMismatch);
}

/**
 * Creates a function that splits the wrongly joined rows of each parsed chunk. `rowEnding` is the
 * file's first line ending: a cell with other line breaks is a real multi-line cell.
 */
export function createRowSplitter(
  delimiter: string,
  rowEnding: string,
): (rows: string[][], hasQuotes: boolean) => string[][] {
  const isCandidate = (cell: string): boolean =>
    (delimiter === '\t' || cell.includes(rowEnding)) &&
    cell.includes(delimiter) &&
    !/[\r\n]/.test(cell.replaceAll(rowEnding, ''));
  let firstRows: string[][] = [];
  let cachedProfile: TableProfile | undefined;

  return (rows, hasQuotes) => {
    if (firstRows.length < PROFILE_ROWS) {
      firstRows = firstRows.concat(rows.slice(0, PROFILE_ROWS));
      cachedProfile = undefined;
    }
    if (!hasQuotes || rows.length === 0) return rows;
    const profile = (cachedProfile ??= createProfile(firstRows, delimiter));
    // A CSV writer that quotes cells also escapes quotes, so its rows need no scan.
    if (delimiter !== '\t' && profile.usesQuoting) return rows;
    if (!rows.some((cells) => cells.some(isCandidate))) return rows;
    const splitRow = (cells: string[]): string[][] => {
      for (const [column, cell] of cells.entries()) {
        if (!isCandidate(cell)) continue;
        const split = splitLiterally(cells, column, delimiter);
        if (areTableRows(split, cells, column, delimiter, profile)) return split.flatMap(splitRow);
      }
      return [cells];
    };
    return rows.flatMap(splitRow);
  };
}
