// Streams a worksheet's rows as text.
import { FewlabelError } from '@fewlabel/core';
import type { Message } from '@fewlabel/core/messages';
import { checkLimit } from '../limits.js';
import { messages } from '../messages.js';
import type { TableRow } from '../table.js';
import { TEXT_FORMAT } from '../values/formatted-cells.js';
import { streamXml, type Attributes, type XmlVisitor } from './archive.js';
import { parseColumnIndex } from './cells.js';
import { TextCollector, type Sheet, type Workbook } from './workbook.js';

/** Text that XLSX output could otherwise convert to a number, date or time. */
const NUMBER_LIKE = /^-?\d[\d.,:e+ -]*$/;

class SheetVisitor implements XmlVisitor {
  readonly finished: TableRow[] = [];
  readonly #collector = new TextCollector();
  #cells: string[] = [];
  #numberFormats?: (string | undefined)[];
  #characters = 0;
  #line = 0;
  #column = -1;
  #cell: Attributes = {};
  #hasFormula = false;

  constructor(private readonly workbook: Workbook) {}

  open(tag: string, attributes: () => Attributes): void {
    if (tag === 'c') {
      this.#cell = attributes();
      this.#column = this.#cell.r ? parseColumnIndex(this.#cell.r) : this.#column + 1;
      this.#hasFormula = false;
    } else if (tag === 'row') {
      this.#line = Number(attributes().r) || this.#line + 1;
      this.#column = -1;
      this.#cells = [];
      this.#numberFormats = undefined;
      this.#characters = 0;
    } else if (tag === 'f') this.#hasFormula = true;
    else this.#collector.open(tag);
  }

  text(text: string): void {
    this.#collector.text(text);
  }

  close(tag: string): void {
    if (tag === 'c') this.#store(this.#readCell());
    else if (tag === 'row') this.#finishRow();
    else this.#collector.close(tag);
  }

  #finishRow(): void {
    const [cells, line, numberFormats] = [this.#cells, this.#line, this.#numberFormats];
    this.finished.push(numberFormats ? { cells, line, numberFormats } : { cells, line });
  }

  #setNumberFormat(code: string | undefined): void {
    if (code !== undefined) (this.#numberFormats ??= [])[this.#column] = code;
  }

  #markText(text: string): string {
    if (NUMBER_LIKE.test(text)) this.#setNumberFormat(TEXT_FORMAT);
    return text;
  }

  #readCell(): string {
    const stored = this.#collector.take();
    const { t: type = 'n', s: style = 0 } = this.#cell;
    if (stored === '') {
      if (!this.#hasFormula || type === 'str') return '';
      this.#fail(messages.formulaWithoutResult({ cell: this.#address }));
    }
    if (type === 'b') return stored === '0' ? 'FALSE' : 'TRUE';
    if (type === 's') {
      const text = this.workbook.sharedStrings[+stored];
      return this.#markText(
        text ?? this.#fail(messages.missingSharedString({ cell: this.#address, index: stored })),
      );
    }
    if (type === 'inlineStr' || type === 'str') return this.#markText(stored);
    // A double would round the long ids that some programs store as numbers.
    if (type !== 'n' || /^\d{16,}$/.test(stored) || !Number.isFinite(+stored)) return stored;
    const cellStyle = this.workbook.styles[+style];
    this.#setNumberFormat(cellStyle?.numberFormat);
    return (cellStyle?.writeNumber ?? String)(+stored);
  }

  #store(text: string): void {
    if (text === '') return;
    const location = { file: this.workbook.file, row: this.#line };
    checkLimit('columns', this.#column + 1, location);
    checkLimit('rowCharacters', (this.#characters += text.length), location);
    while (this.#cells.length < this.#column) this.#cells.push('');
    this.#cells[this.#column] = text;
  }

  get #address(): string {
    return this.#cell.r ?? String(this.#column + 1);
  }

  #fail(message: Message): never {
    throw new FewlabelError('INVALID_DATA', message, { file: this.workbook.file, row: this.#line });
  }
}

/**
 * Each row ends at its last non-empty cell. The rows before a parse error are yielded before it.
 */
export async function* readSheetRows(workbook: Workbook, sheet: Sheet): AsyncGenerator<TableRow[]> {
  const visitor = new SheetVisitor(workbook);
  const chunks = streamXml(workbook.file, sheet.part, visitor, 'xlsxSheetBytes');
  try {
    while (!(await chunks.next()).done) yield visitor.finished.splice(0);
  } catch (parseError) {
    yield visitor.finished;
    throw parseError;
  } finally {
    await chunks.return(undefined);
  }
}
