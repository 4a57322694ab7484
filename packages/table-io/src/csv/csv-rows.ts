// Splits delimited text into rows with Papa Parse.
import { FewlabelError } from '@fewlabel/core';
import Papa from 'papaparse';
import { findLastLineEnd, readText } from '../files/text-file.js';
import { LIMITS } from '../limits.js';
import { messages } from '../messages.js';
import type { TableRow } from '../table.js';
import { unguardFormula } from './escaping.js';
import { createQuoteNormalizer } from './normalize-quotes.js';
import { createRowSplitter } from './stray-quotes.js';

/** A Unicode noncharacter, used as the delimiter of a file with one column. */
export const NO_DELIMITER = '\uFFFF';

/** A first line such as `sep=;`, which declares the delimiter to Excel and is not a row. */
export const SEP_LINE = /^"?sep=([^"\r\n])"?[,;\t]*(?:\r\n?|\n)/i;

/** Streams every row of a delimited file. The rows before a parse error are yielded before it. */
export async function* readCsvRows(
  file: string,
  delimiter: string,
  encoding?: string,
): AsyncGenerator<TableRow[]> {
  const normalizeQuotes = createQuoteNormalizer(delimiter);
  // Papa's "fast mode" measures slower than its general loop.
  const parser = new Papa.Parser({ delimiter, newline: '\n', fastMode: false });
  let splitJoinedRows: ReturnType<typeof createRowSplitter> | undefined;
  let line = 0;
  let pending: string | undefined;

  /** Yields the complete rows at the start of `text`, and returns the rest. */
  function* parseRows(text: string, isLastChunk = false): Generator<TableRow[], string> {
    const end = findLastLineEnd(text);
    const lines = normalizeQuotes(text.slice(0, end), isLastChunk);
    const { data, errors, meta } = parser.parse(lines, 0, true) as Papa.ParseResult<string[]>;
    if (errors.length > 0) data.length = errors[0].row ?? 0;
    splitJoinedRows ??= createRowSplitter(delimiter, /\r\n?|\n/.exec(text)?.[0] ?? '\n');
    const hasGuards = lines.includes("'");
    yield splitJoinedRows(data, lines.includes('"')).map((cells) => ({
      cells: hasGuards ? cells.map(unguardFormula) : cells,
      line: ++line,
    }));
    if (errors.length > 0) throw createUnclosedQuoteError();
    return lines.slice(meta.cursor) + text.slice(end);
  }

  function createUnclosedQuoteError(): FewlabelError {
    return new FewlabelError('INVALID_DATA', messages.unclosedQuote(), { file, row: line + 1 });
  }

  for await (const text of readText(file, encoding)) {
    const joined: string = pending === undefined ? text.replace(SEP_LINE, '') : pending + text;
    pending = /[\r\n]/.test(text) ? yield* parseRows(joined) : joined;
    if (pending.length > LIMITS.rowCharacters) {
      const detail = messages.quotedRowTooLong({ max: LIMITS.rowCharacters });
      throw new FewlabelError('LIMIT_EXCEEDED', detail, { file, row: line + 1 });
    }
  }
  if (pending && (yield* parseRows(`${pending}\n`, true))) throw createUnclosedQuoteError();
}
