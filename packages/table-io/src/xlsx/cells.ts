// Cell addresses, and the XML of a cell.
import { FewlabelError, type ErrorLocation } from '@fewlabel/core';
import { messages } from '../messages.js';
import { encodeCellText } from './xml-text.js';

const MAX_CELL_LENGTH = 32_767;

/** Returns the 0-based column index of an address such as `AB12`. */
export function parseColumnIndex(address: string): number {
  let column = 0;
  for (let i = 0; address.charCodeAt(i) >= 65; i++)
    column = column * 26 + (address.charCodeAt(i) & 31);
  return column - 1;
}

/** Returns the letters of a 0-based column index, such as `AB` for 27. */
export function formatColumnLetters(index: number): string {
  const last = String.fromCharCode(65 + (index % 26));
  return index < 26 ? last : formatColumnLetters(Math.floor(index / 26) - 1) + last;
}

/** Throws `LIMIT_EXCEEDED` if `text` is longer than Excel allows in a cell. */
export function checkCellLength({ length }: string, location: ErrorLocation): void {
  if (length <= MAX_CELL_LENGTH) return;
  const detail = messages.xlsxCellTooLong({ max: MAX_CELL_LENGTH, length });
  throw new FewlabelError('LIMIT_EXCEEDED', detail, location);
}

/** Encodes a `c` element. `style` is a `cellXfs` index, and `prefix` a namespace prefix such as `x:`. */
export function encodeCell(
  address: string,
  value: string | number,
  style = 0,
  prefix = '',
): string {
  const start = `<${prefix}c r="${address}"${style ? ` s="${style}"` : ''}`;
  if (Number.isFinite(value)) return `${start}><${prefix}v>${value}</${prefix}v></${prefix}c>`;
  if (typeof value === 'number' || value === '') return `${start}/>`;
  const text = `<${prefix}t xml:space="preserve">${encodeCellText(value)}</${prefix}t>`;
  return `${start} t="inlineStr"><${prefix}is>${text}</${prefix}is></${prefix}c>`;
}
