// Rewrites non-standard quoting and line endings to the RFC 4180 form that Papa Parse expects.
import { quoteCell } from './escaping.js';

/** In TSV, a quote that stays open over this many characters and a tab is literal text. */
const MAX_OPEN_QUOTE_LENGTH = 100_000;

/** Normalizes complete lines. `isLastChunk` is true at the end of the file. */
type QuoteNormalizer = (text: string, isLastChunk: boolean) => string;

function hasBalancedQuotes(cell: string): boolean {
  return cell.split('"').length % 2 === 1;
}

/**
 * Creates a function that converts row endings to LF, drops spaces before an opening quote, and
 * escapes quotes that are not doubled. An unclosed quote is literal text in TSV, where quoting is
 * optional. With any other delimiter it is left for the parser to report.
 */
export function createQuoteNormalizer(delimiter: string): QuoteNormalizer {
  const mark = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const ends = `${mark}\\r\\n`;
  const spaces = delimiter === ' ' ? '' : ' *';
  const words = '[^"\\r\\n]*';
  const cellForms = [
    // "A ""standard"" cell", or the start of one that continues in the next chunk
    `("[^"]*(?:""[^"]*)*(?:"(?=${spaces}[${ends}])|$))`,
    // "He said "stop" twice", on one line, as in ASRS exports
    `"(${words}(?<![${ends}]) (?:"${words}(?<![${ends}])){1,50}?)"(?=${mark}[^ ]|[\\r\\n])`,
    // "Stop" he said
    `("[^${ends}]*)`,
  ];
  const pattern = new RegExp(`\\r\\n?|(?<![^${ends}])${spaces}(?:${cellForms.join('|')})`, 'g');
  const isTsv = delimiter === '\t';

  return function normalizeQuotes(text, isLastChunk): string {
    if (!text.includes('"')) return text.replace(/\r\n?/g, '\n');
    return text.replace(pattern, (match, standard, inner, stray, index: number) => {
      const end = index + match.length;
      if (inner !== undefined) {
        // At a line ending, an odd quote may instead close a quotation in a multi-line cell.
        if (text[end] === delimiter || hasBalancedQuotes(inner)) return quoteCell(inner);
        return isTsv ? quoteCell(match) : match.trimStart();
      }
      if (stray !== undefined) return isTsv || hasBalancedQuotes(stray) ? quoteCell(match) : stray;
      const isUnclosed =
        isTsv &&
        standard !== undefined &&
        end === text.length &&
        (isLastChunk || (match.length > MAX_OPEN_QUOTE_LENGTH && match.includes('\t')));
      if (!isUnclosed) return standard ?? '\n';
      const cellEnd = match.search(/[\t\r\n]/);
      return (
        quoteCell(match.slice(0, cellEnd)) + normalizeQuotes(match.slice(cellEnd), isLastChunk)
      );
    });
  };
}
