// Sets cells in the XML of a sheet's rows.
import { END_OF_GROUP } from '../../header/column-names.js';
import type { RowUpdate } from '../../table.js';
import { formatCell, getDisplayText } from '../../values/formatted-cells.js';
import { checkCellLength, encodeCell, formatColumnLetters, parseColumnIndex } from '../cells.js';
import type { PatchPlan } from './patch-plan.js';
import { SharedFormulas } from './shared-formulas.js';
import { createElementPattern, getAttribute, removeAttribute, type CellRange } from './xml-tags.js';

/** New cell values by sheet column. */
type CellValues = Map<number, string | number>;

const CELL = createElementPattern('c');

export class RowPatcher {
  /** The merged ranges in which a value changed. They must be unmerged, or they would hide it. */
  readonly changedMerges = new Set<CellRange>();
  readonly #sharedFormulas = new SharedFormulas();
  /** The merged ranges that start below the current row, the first one last. */
  readonly #pendingMerges: CellRange[];
  #activeMerges: CellRange[] = [];

  constructor(private readonly plan: PatchPlan) {
    this.#pendingMerges = plan.updatedMerges.toSorted((a, b) => b.firstLine - a.firstLine);
  }

  #advanceMerges(line: number): void {
    while ((this.#pendingMerges.at(-1)?.firstLine ?? Infinity) <= line)
      this.#activeMerges.push(...this.#pendingMerges.splice(-1));
    this.#activeMerges = this.#activeMerges.filter(({ lastLine }) => lastLine >= line);
  }

  #getHeaderValues(line: number): CellValues {
    const { worksheet, appendedNames, firstAppendedColumn } = this.plan;
    if (line === worksheet.headerLine)
      return new Map(appendedNames.map((name, index) => [firstAppendedColumn + index, name]));
    const isGroupRow = worksheet.hasGroupRow && line === worksheet.headerLine - 1;
    return new Map(
      isGroupRow && appendedNames.length > 0 ? [[firstAppendedColumn, END_OF_GROUP]] : [],
    );
  }

  /** Returns the values that differ from the row's cells. Unchanged cells keep their XML. */
  #getChangedValues({ row, values }: RowUpdate): CellValues {
    const { targetColumns, worksheet, columns, outputFile } = this.plan;
    const changed: CellValues = new Map();
    this.#advanceMerges(row.line);
    targetColumns.forEach((column, index) => {
      const tableIndex = column - worksheet.firstColumn;
      const current = row.cells[tableIndex] ?? '';
      const cell = values[index] ?? current;
      const value = typeof cell === 'object' ? formatCell(cell) : cell;
      const isChanged =
        String(value) !== current && (current === '' || value !== getDisplayText(row, tableIndex));
      const merge = this.#activeMerges.find(
        ({ firstColumn, lastColumn }) => column >= firstColumn && column <= lastColumn,
      );
      if (merge && isChanged) this.changedMerges.add(merge);
      // A cell under a merge gets its own copy of the value, in case a later row unmerges the range.
      if (!isChanged && !(merge && row.line > merge.firstLine)) return;
      if (typeof value === 'string')
        checkCellLength(value, { file: outputFile, row: row.line, column: columns[index] });
      changed.set(column, value);
    });
    return changed;
  }

  /** Returns the XML of a `row` element, matched by `createElementPattern`, with `update` applied. */
  patchRow(
    [xml, prefix, attributes, content = '']: RegExpExecArray,
    line: number,
    update?: RowUpdate,
  ): string {
    const values = update ? this.#getChangedValues(update) : this.#getHeaderValues(line);
    if (values.size === 0 && this.#sharedFormulas.isEmpty) return xml;
    const { worksheet, lastTableColumn } = this.plan;
    const pendingColumns = [...values.keys()].sort((a, b) => b - a);
    let headerStyle = 0;
    let cells = '';
    /** Writes the pending values up to `lastColumn`. `style` is that of the replaced cell. */
    const writeValues = (lastColumn: number, style = 0): void => {
      while ((pendingColumns.at(-1) ?? NaN) <= lastColumn) {
        const [column] = pendingColumns.splice(-1);
        // Appended cells have no style, because a leftover date format would distort a number.
        const cellStyle = column > lastTableColumn ? headerStyle : style;
        cells += encodeCell(
          formatColumnLetters(column) + line,
          values.get(column) ?? '',
          cellStyle,
          prefix,
        );
      }
    };
    let column = -1;
    let contentEnd = 0;
    for (const match of content.matchAll(CELL)) {
      const [cellXml, , cellAttributes] = match;
      const address = getAttribute(cellAttributes, 'r');
      const getStyle = (): number => Number(getAttribute(cellAttributes, 's') ?? 0);
      column = address ? parseColumnIndex(address) : column + 1;
      contentEnd = match.index + cellXml.length;
      writeValues(column - 1);
      if (line === worksheet.headerLine && column <= lastTableColumn) headerStyle = getStyle();
      if (values.has(column)) {
        this.#sharedFormulas.recordRemoval(cellXml, column, line);
        writeValues(column, getStyle());
      } else cells += this.#sharedFormulas.expand(cellXml, column, line);
    }
    writeValues(Infinity);
    // `spans` is an optional hint for the row's column range, which may no longer be correct.
    return `<${prefix}row${removeAttribute(attributes, 'spans')}>${cells}${content.slice(contentEnd)}</${prefix}row>`;
  }
}
