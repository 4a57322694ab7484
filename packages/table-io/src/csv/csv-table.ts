// Opens a delimited text file and detects its delimiter.
import { countExpected } from '../header/find-column.js';
import { NO_DELIMITER, readCsvRows, SEP_LINE } from './csv-rows.js';
import { DELIMITERS } from './escaping.js';
import { createGridTable, takeSample, type Sample } from '../header/grid.js';
import { chooseHeader, getRowExtent } from '../header/detect-header.js';
import { decimalMarkOf } from '../values/numbers.js';
import type { OpenOptions, RowSource, Table } from '../table.js';
import { readText } from '../files/text-file.js';

/** The result of sampling the file with one delimiter. */
interface DialectCandidate {
  readonly delimiter: string;
  readonly source: RowSource;
  readonly sample: Sample;
  /** How many expected names its header has. */
  readonly matchCount: number;
  /** How many sampled rows it splits into cells that fit under the header. */
  readonly fittingRowCount: number;
}

async function evaluateDelimiter(
  file: string,
  delimiter: string,
  options: OpenOptions,
): Promise<DialectCandidate> {
  const source: RowSource = () => readCsvRows(file, delimiter, options.encoding);
  const sample = await takeSample(file, source, options);
  const { index, alternativeIndex } = chooseHeader(sample.rows, options);
  const rows = index < 0 ? [] : sample.rows.slice(alternativeIndex ?? index);
  const names = rows[0]?.cells ?? [];
  const fits = rows.filter((row) => row.cells.length > 1 && getRowExtent(row) <= names.length);
  const matchCount = countExpected(names, options.expectColumns);
  return {
    delimiter,
    source,
    sample,
    matchCount,
    fittingRowCount: names.length > 1 ? fits.length : 0,
  };
}

/** Lists the delimiters to try, in tie-break order: none (one column), then the rarest in prose. */
async function listCandidateDelimiters(file: string, options: OpenOptions): Promise<string[]> {
  if (options.delimiter) return [options.delimiter];
  for await (const start of readText(file, options.encoding)) {
    const declared = SEP_LINE.exec(start)?.[1];
    if (declared) return [declared];
    const present = DELIMITERS.filter((delimiter) => start.includes(delimiter));
    return [NO_DELIMITER, ...present];
  }
  return [NO_DELIMITER];
}

export async function openCsv(file: string, options: OpenOptions): Promise<Table> {
  const candidates = await listCandidateDelimiters(file, options);
  const parsed = await Promise.all(
    candidates.map((mark) => evaluateDelimiter(file, mark, options)),
  );
  const [{ delimiter, source, sample }] = parsed.sort(
    (a, b) => b.matchCount - a.matchCount || b.fittingRowCount - a.fittingRowCount,
  );
  const { table } = createGridTable(file, source, sample, options);
  if (delimiter === NO_DELIMITER) {
    // A header that fails to parse with a real delimiter is an error, not a single column.
    const broken = parsed.find(
      (other) => other.sample.parseError && other.sample.rows.length === 0,
    );
    if (broken) throw broken.sample.parseError;
    return table;
  }
  if (delimiter !== ';') return { ...table, delimiter };
  const decimalMark = decimalMarkOf(sample.rows.flatMap(({ cells }) => cells)) ?? ',';
  return { ...table, delimiter, decimalMark };
}
