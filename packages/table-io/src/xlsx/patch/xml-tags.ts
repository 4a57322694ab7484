// Text-level edits of XML, which leave all other bytes of a part unchanged.
import { formatColumnLetters, parseColumnIndex } from '../cells.js';

/** A rectangle of cells, with 0-based columns and 1-based lines. Both ends are inclusive. */
export interface CellRange {
  readonly firstColumn: number;
  readonly firstLine: number;
  readonly lastColumn: number;
  readonly lastLine: number;
}

/** Matches the start tags of `name`, with any namespace prefix. */
export function createTagPattern(name: string): RegExp {
  return new RegExp(`<(?:\\w+:)?${name}(?=[\\s/>])[^>]*>`, 'g');
}

/** Matches complete `name` elements. The groups are the prefix, the attributes and the content. */
export function createElementPattern(name: string): RegExp {
  return new RegExp(`<(\\w+:|)${name}(\\s[^>]*?|)(?:/>|>([^]*?)</\\1${name}\\s*>)`, 'g');
}

const attributePatterns = new Map<string, RegExp>();

function getAttributePattern(name: string): RegExp {
  return attributePatterns.getOrInsertComputed(
    name,
    () => new RegExp(`\\s${name}\\s*=\\s*(["'])(.*?)\\1`),
  );
}

/** Returns the raw value of the first attribute `name` in `tag`. */
export function getAttribute(tag: string, name: string): string | undefined {
  return getAttributePattern(name).exec(tag)?.[2];
}

export function removeAttribute(tag: string, name: string): string {
  return tag.replace(getAttributePattern(name), '');
}

export function setAttribute(tag: string, name: string, value: string | number): string {
  return removeAttribute(tag, name).replace(/\s*\/?>$/, (end) => ` ${name}="${value}"${end}`);
}

/** Parses the `ref` attribute of `tag`, such as `A1:C9` or `A1`. */
export function getRange(tag: string): CellRange {
  const [first, last = first] = (getAttribute(tag, 'ref') ?? 'A1').replaceAll('$', '').split(':');
  const parseLine = (address: string): number => Number(address.replace(/^\D+/, ''));
  return {
    firstColumn: parseColumnIndex(first),
    firstLine: parseLine(first),
    lastColumn: parseColumnIndex(last),
    lastLine: parseLine(last),
  };
}

/** Extends the `ref` attribute of `tag` to include the column `lastColumn`. */
export function extendRange(tag: string, lastColumn: number): string {
  const range = getRange(tag);
  if (range.lastColumn >= lastColumn) return tag;
  const start = formatColumnLetters(range.firstColumn) + range.firstLine;
  return setAttribute(tag, 'ref', `${start}:${formatColumnLetters(lastColumn)}${range.lastLine}`);
}
