// Parses numbers and dates. Other cells of the file resolve ambiguous ones, such as 1.234 and 01/02/2024.
import { FewlabelError } from '@fewlabel/core';
import {
  dateOrderOf,
  decimalMarkOf,
  isAmbiguousDate,
  isAmbiguousNumber,
  parseDate,
  parseNumber,
  parseNumericDate,
  type DateOrder,
  type DecimalMark,
  type Table,
  type TableRow,
} from '@fewlabel/table-io';
import { messages } from '../messages/index.js';

export interface ParseOptions {
  readonly decimalMark?: DecimalMark;
  readonly dateOrder?: DateOrder;
}

export interface TypedColumn {
  readonly index: number;
  readonly kind: 'number' | 'date';
}

/** A time of day or a duration, such as 14:35 or 2:35:07 PM, in hours. */
function parseClockTime(cell: string): number | undefined {
  const match = /^(\d{1,3}):([0-5]\d)(?::([0-5]\d))? ?(?:([ap])\.?m\.?)?$/i.exec(cell.trim());
  if (!match) return undefined;
  const [, hours, minutes, seconds = 0, meridiem] = match;
  return (
    (meridiem ? (+hours % 12) + (/p/i.test(meridiem) ? 12 : 0) : +hours) +
    +minutes / 60 +
    +seconds / 3600
  );
}

export function readNumber(cell: string, mark: DecimalMark = '.'): number | undefined {
  return (
    parseNumber(cell, mark) ?? parseNumber(cell, mark === '.' ? ',' : '.') ?? parseClockTime(cell)
  );
}

export class ValueReader {
  readonly #resolved = new Map<number, ParseOptions>();
  #unresolved: readonly TypedColumn[];

  /** `userOptions` override what the file's cells show. `defaults` apply when the cells show nothing. */
  constructor(
    private readonly table: Table,
    private readonly columns: readonly TypedColumn[],
    private readonly userOptions: ParseOptions,
    private readonly defaults: ParseOptions = {},
  ) {
    this.#unresolved = columns.filter(
      ({ kind }) => !(kind === 'number' ? userOptions.decimalMark : userOptions.dateOrder),
    );
  }

  /** The options that a model stores as defaults for later files. */
  get parseOptions(): ParseOptions {
    const inferred = [...this.#resolved.values()].find(({ dateOrder }) => dateOrder);
    return {
      decimalMark: this.userOptions.decimalMark,
      dateOrder: this.userOptions.dateOrder ?? inferred?.dateOrder,
    };
  }

  /** Call before reading these rows. It scans the rest of the file only if one of their cells is ambiguous. */
  async prepare(rows: readonly TableRow[]): Promise<void> {
    const findAmbiguousRow = ({ index, kind }: TypedColumn): TableRow | undefined => {
      const isAmbiguous = kind === 'number' ? isAmbiguousNumber : isAmbiguousDate;
      return rows.find(({ cells }) => cells[index].length > 4 && isAmbiguous(cells[index]));
    };
    const ambiguousColumns = this.#unresolved.filter(findAmbiguousRow);
    if (ambiguousColumns.length === 0) return;
    const evidence = await this.#inferFromCells(ambiguousColumns);
    for (const column of ambiguousColumns) {
      const resolved = evidence.get(column) ?? this.#findFallback(column, [...evidence.values()]);
      if (!resolved) {
        const row = findAmbiguousRow(column);
        const value = row?.cells[column.index] ?? '';
        const message =
          column.kind === 'number'
            ? messages.ambiguousNumber({ value })
            : messages.ambiguousDate({ value });
        const location = {
          file: this.table.file,
          row: row?.line,
          column: this.table.columns[column.index],
        };
        throw new FewlabelError('INVALID_DATA', message, location);
      }
      this.#resolved.set(column.index, resolved);
    }
    this.#unresolved = this.#unresolved.filter(({ index }) => !this.#resolved.has(index));
  }

  async #inferFromCells(
    ambiguousColumns: readonly TypedColumn[],
  ): Promise<Map<TypedColumn, ParseOptions>> {
    const evidence = new Map<TypedColumn, ParseOptions>();
    for await (const rows of this.table.batches()) {
      for (const column of this.columns.filter((other) => !evidence.has(other))) {
        const cells = rows.map((row) => row.cells[column.index]);
        const inferred =
          column.kind === 'number'
            ? { decimalMark: decimalMarkOf(cells) }
            : { dateOrder: dateOrderOf(cells) };
        if (inferred.decimalMark ?? inferred.dateOrder) evidence.set(column, inferred);
      }
      if (ambiguousColumns.every((column) => evidence.has(column))) break;
    }
    return evidence;
  }

  /** For a column with only ambiguous cells: the file format, then the other columns, then `defaults`. */
  #findFallback({ kind }: TypedColumn, others: readonly ParseOptions[]): ParseOptions | undefined {
    const { delimiter, decimalMark: formatMark } = this.table;
    // XLSX and JSON store numbers with a point, so a decimal comma means that numbers were typed as text.
    const hasTypedCommas = others.some(({ decimalMark }) => decimalMark === ',');
    if (kind === 'number' && delimiter === undefined && hasTypedCommas) return undefined;
    const candidates: ParseOptions[] = [
      delimiter === undefined ? { decimalMark: formatMark } : {},
      ...others,
      this.defaults,
      delimiter === ',' ? { decimalMark: '.' } : {},
    ];
    return candidates.find((candidate) =>
      kind === 'number' ? candidate.decimalMark : candidate.dateOrder,
    );
  }

  /** Creates the parser of a column, which returns a number, a time in milliseconds, or `undefined`. */
  createParser({ index, kind }: TypedColumn): (cell: string) => number | undefined {
    const resolved = this.#resolved.get(index);
    const mark = this.userOptions.decimalMark ?? resolved?.decimalMark;
    const order = this.userOptions.dateOrder ?? resolved?.dateOrder;
    return kind === 'number'
      ? (cell) => readNumber(cell, mark)
      : (cell) => parseDate(cell, order) ?? parseDate(cell) ?? parseNumericDate(cell);
  }
}
