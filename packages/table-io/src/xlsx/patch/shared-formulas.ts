// A shared formula is stored in its first cell only. If that cell is replaced, each other cell of
// the range needs its own copy of the formula.
import { formatColumnLetters, parseColumnIndex } from '../cells.js';
import { decodeXml, encodeCellText } from '../xml-text.js';
import { createElementPattern, getAttribute } from './xml-tags.js';

const FORMULA = createElementPattern('f');
/** Strings, quoted sheet names and structured references, which are copied unchanged. */
const LITERAL = /"[^"]*"|'[^']*'|\[[^\]]*\]/;
/** A cell (`A1`), a column range (`A:B`) or a row range (`1:2`). */
const REFERENCE =
  /(?<![\p{L}\d_.$])(?:\$?[A-Z]{1,3}\$?\d+|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+)(?![\p{L}\d_.(![])/u;
const TOKEN = new RegExp(`${LITERAL.source}|(${REFERENCE.source})`, 'gu');

/** Moves the relative references of `formula`, as copying it to another cell does. */
function shiftFormula(formula: string, columnOffset: number, lineOffset: number): string {
  return formula.replace(TOKEN, (token, reference?: string) =>
    reference === undefined
      ? token
      : reference.replace(/\$?(?:[A-Z]+|\d+)/g, (coordinate) => {
          if (coordinate.startsWith('$')) return coordinate;
          if (/\d/.test(coordinate)) return String(Number(coordinate) + lineOffset);
          return formatColumnLetters(parseColumnIndex(coordinate) + columnOffset);
        }),
  );
}

export class SharedFormulas {
  /** The formulas of replaced cells, by shared index. */
  readonly #removed = new Map<string, { formula: string; column: number; line: number }>();

  get isEmpty(): boolean {
    return this.#removed.size === 0;
  }

  /** Records the shared formula that `cellXml` defines, if any, before the cell is replaced. */
  recordRemoval(cellXml: string, column: number, line: number): void {
    for (const [, , attributes, formula] of cellXml.matchAll(FORMULA)) {
      const index = getAttribute(attributes, 'si');
      if (index !== undefined && formula)
        this.#removed.set(index, { formula: decodeXml(formula), column, line });
    }
  }

  /** Replaces a reference to a removed shared formula in `cellXml` with the formula itself. */
  expand(cellXml: string, column: number, line: number): string {
    if (this.isEmpty) return cellXml;
    return cellXml.replace(FORMULA, (element, prefix: string, attributes: string) => {
      const source = this.#removed.get(getAttribute(attributes, 'si') ?? '');
      if (!source) return element;
      const formula = shiftFormula(source.formula, column - source.column, line - source.line);
      return `<${prefix}f>${encodeCellText(formula)}</${prefix}f>`;
    });
  }
}
