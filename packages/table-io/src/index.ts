// The public interface of @fewlabel/table-io.
export { findColumn, normalizeLabel, normalizeName, tryFindColumn } from './header/find-column.js';
export { formatCsv, type FormatCsvOptions } from './csv/csv-output.js';
export {
  dateOrderOf,
  isAmbiguousDate,
  parseDate,
  parseNumericDate,
  type DateOrder,
} from './values/dates.js';
export { checkDestination, isSameFile, type DestinationRules } from './files/destination.js';
export { TABLE_EXTENSIONS } from './formats.js';
export { parseJson, parseJsonAt } from './jsonl/parse-json.js';
export { LIMITS } from './limits.js';
export {
  decimalMarkOf,
  isAmbiguousNumber,
  isMissing,
  parseNumber,
  type DecimalMark,
} from './values/numbers.js';
export { layoutOptions, openTable } from './open-table.js';
export { tableFromRecords } from './jsonl/records.js';
export type {
  FormattedCell,
  HeaderLocation,
  OpenOptions,
  OutputBatches,
  OutputCell,
  OutputRow,
  RowUpdate,
  Table,
  TableRow,
  UpdateBatches,
  WorksheetLocation,
} from './table.js';
export { readLines, readText, sizeOfFile, type TextLine } from './files/text-file.js';
export { expandFilePatterns, type FilePatternOptions } from './files/file-patterns.js';
export { getDisplayText, getOutputCell } from './values/formatted-cells.js';
export { writeTable, writeTableWithColumns, type WriteOptions } from './write-table.js';
