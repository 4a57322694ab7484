// Reads the parts that a workbook's sheets share: sheet names, shared strings and number formats.
import { posix } from 'node:path';
import { visitXml, type XmlVisitor } from './archive.js';
import { BUILT_IN_FORMATS, createNumberWriter, type NumberWriter } from './number-formats.js';
import { decodeCellText, decodeXml } from './xml-text.js';

export interface Sheet {
  readonly name: string;
  readonly part: string;
  readonly hidden: boolean;
}

export interface CellStyle {
  /** The number format code, or `undefined` for General. */
  readonly numberFormat?: string;
  readonly writeNumber: NumberWriter;
}

export interface Workbook {
  readonly file: string;
  readonly sheets: readonly Sheet[];
  readonly sharedStrings: readonly string[];
  /** Indexed by a cell's `s` attribute. */
  readonly styles: readonly CellStyle[];
}

/** Concatenates a value's text runs, without phonetic guides and formulas. */
export class TextCollector implements XmlVisitor {
  #text = '';
  #inValue = false;
  #inPhonetics = false;

  open(tag: string): void {
    if (tag === 'rPh') this.#inPhonetics = true;
    this.#inValue = (tag === 'v' || tag === 't') && !this.#inPhonetics;
  }

  text(text: string): void {
    if (this.#inValue) this.#text += text;
  }

  close(tag: string): void {
    if (tag === 'rPh') this.#inPhonetics = false;
    this.#inValue = false;
  }

  take(): string {
    const text = decodeCellText(this.#text);
    this.#text = '';
    return text;
  }
}

interface Relationship {
  readonly id?: string;
  readonly kind: string;
  readonly part: string;
}

/** Lists the parts that `owner` refers to. The owner `''` is the archive itself. */
export async function readRelationships(file: string, owner: string): Promise<Relationship[]> {
  const { dir, base } = posix.parse(owner);
  const links: Relationship[] = [];
  await visitXml(file, posix.join(dir, '_rels', `${base}.rels`), {
    open(tag, attributes) {
      if (tag !== 'Relationship') return;
      const { Id: id, Type = '', Target = '' } = attributes();
      const part = posix.resolve('/', dir, decodeXml(Target)).slice(1);
      links.push({ id, kind: posix.basename(Type), part });
    },
  });
  return links;
}

async function readSharedStrings(file: string, part: string): Promise<string[]> {
  const texts: string[] = [];
  const collector = new TextCollector();
  await visitXml(file, part, {
    open: (tag) => collector.open(tag),
    text: (text) => collector.text(text),
    close: (tag) => (tag === 'si' ? texts.push(collector.take()) : collector.close(tag)),
  });
  return texts;
}

async function readCellStyles(file: string, part: string, from1904: boolean): Promise<CellStyle[]> {
  const codes = new Map<number, string>();
  const styles: CellStyle[] = [];
  let inCellStyles = false;
  await visitXml(file, part, {
    open(tag, attributes) {
      const { numFmtId = 0, formatCode = '' } = attributes();
      const id = Number(numFmtId);
      if (tag === 'cellXfs') inCellStyles = true;
      else if (tag === 'numFmt') codes.set(id, decodeXml(formatCode));
      else if (tag === 'xf' && inCellStyles) {
        const code = codes.get(id) ?? BUILT_IN_FORMATS.get(id);
        styles.push({
          numberFormat: code?.toLowerCase() === 'general' ? undefined : code,
          writeNumber: createNumberWriter(id, codes.get(id), from1904),
        });
      }
    },
    close(tag) {
      if (tag === 'cellXfs') inCellStyles = false;
    },
  });
  return styles;
}

function findPart(relationships: readonly Relationship[], kind: string): string | undefined {
  return relationships.find((relationship) => relationship.kind === kind)?.part;
}

/** Returns the path of the part that lists the sheets. */
export async function findWorkbookPart(file: string): Promise<string> {
  return findPart(await readRelationships(file, ''), 'officeDocument') ?? 'xl/workbook.xml';
}

export async function readWorkbook(file: string): Promise<Workbook> {
  const main = await findWorkbookPart(file);
  const links = await readRelationships(file, main);
  const sheets: Sheet[] = [];
  let from1904 = false;
  await visitXml(file, main, {
    open(tag, attributes) {
      const { name = '', state = 'visible', date1904, ...others } = attributes();
      if (date1904 === '1' || date1904 === 'true') from1904 = true;
      if (tag !== 'sheet') return;
      const linkId = Object.entries(others).find(([key]) => key.endsWith(':id'))?.[1];
      const link = links.find(({ id }) => id === linkId);
      if (link)
        sheets.push({ name: decodeXml(name), part: link.part, hidden: state !== 'visible' });
    },
  });
  const [textPart, stylePart] = [findPart(links, 'sharedStrings'), findPart(links, 'styles')];
  return {
    file,
    sheets,
    sharedStrings: textPart ? await readSharedStrings(file, textPart) : [],
    styles: stylePart ? await readCellStyles(file, stylePart, from1904) : [],
  };
}
