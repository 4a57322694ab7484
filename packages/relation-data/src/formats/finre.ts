// FinRE: lines of head, tail, relation and sentence, without a header.
import { readLines } from '@fewlabel/table-io';
import { createDataError } from '../input/errors.js';
import { messages } from '../messages/index.js';
import type { ExampleSource } from './example-source.js';
import type { FormatDefinition, TextSample } from './format.js';

interface LineLayout {
  readonly delimiter: string;
  /** 3 when there is no relation column. */
  readonly columnCount: 3 | 4;
}

const COLUMNS = { 3: ['head', 'tail', 'sentence'], 4: ['head', 'tail', 'relation', 'sentence'] };
const QUOTED_CELL = /^"[^"]*(?:""[^"]*)*"/;

function unquoteCell(cell: string): string {
  return QUOTED_CELL.exec(cell)?.[0] === cell ? cell.slice(1, -1).replaceAll('""', '"') : cell;
}

/**
 * Returns at most `columnCount` cells, the last of which extends to the end of the line. These files
 * are rarely quoted, so a quote never continues onto the next line as it does in CSV.
 */
function splitLine(line: string, { delimiter, columnCount }: LineLayout): string[] {
  const cells: string[] = [];
  let remainder = line;
  while (cells.length < columnCount - 1) {
    const quotedLength = QUOTED_CELL.exec(remainder)?.[0].length ?? 0;
    const end = remainder[quotedLength] === delimiter ? quotedLength : remainder.indexOf(delimiter);
    if (end < 0) break;
    cells.push(remainder.slice(0, end));
    remainder = remainder.slice(end + 1);
  }
  return [...cells, remainder.trim()].map(unquoteCell);
}

/** The layout under which the first two cells of `line` occur in its last cell, if any. */
function inferLayout(line: string, delimiters: readonly string[]): LineLayout | undefined {
  const layouts = delimiters.map((delimiter): LineLayout => ({ delimiter, columnCount: 4 }));
  if (delimiters.includes('\t') && line.split('\t').length === 3)
    layouts.unshift({ delimiter: '\t', columnCount: 3 });
  return layouts.find((layout) => {
    const cells = splitLine(line, layout).map((cell) => cell.trim().toLowerCase());
    const isInSentence = (name: string): boolean =>
      name !== '' && cells[layout.columnCount - 1].includes(name);
    return cells.length === layout.columnCount && cells.slice(0, 2).every(isInSentence);
  });
}

async function readFile(source: ExampleSource, sample: TextSample): Promise<void> {
  const { file, warnings } = source;
  const layout: LineLayout = sample.lines
    .values()
    .map((line) => inferLayout(line, sample.delimiters))
    .find(Boolean) ?? { delimiter: sample.delimiters[0], columnCount: 4 };
  const { delimiter, columnCount } = layout;
  let rowCount = 0;
  let overlongRowCount = 0;
  for await (const lines of readLines(file, source.layout.encoding)) {
    for (const { text, line } of lines) {
      const location = { file, row: line };
      const cellCount = text.split(delimiter).filter((cell) => cell.trim() !== '').length;
      if (cellCount === 0) continue;
      if (cellCount === 1 && rowCount === 0) {
        warnings.add(messages.titleSkipped(), location);
        continue;
      }
      rowCount++;
      const cells = splitLine(text, layout);
      const sentence = cells.at(columnCount - 1);
      if (sentence === undefined || (columnCount === 3 && cellCount > 3)) {
        const detail = messages.wrongCellCount({ columns: COLUMNS[columnCount], cellCount });
        source.skipRow(createDataError(detail, location));
        continue;
      }
      if (sentence.includes('\t')) {
        overlongRowCount++;
        warnings.add(messages.tabInSentence(), location);
      }
      const relation = columnCount === 4 ? cells[2] : undefined;
      source.addExample({ text: sentence, h: cells[0], t: cells[1], relation }, line);
    }
  }
  if (overlongRowCount > Math.max(1, rowCount / 2))
    throw createDataError(messages.columnAfterSentence({ rowCount: overlongRowCount }), { file });
}

export const finRe: FormatDefinition = {
  text: {
    matchesLine: (line, delimiters) => inferLayout(line, delimiters) !== undefined,
    readFile,
  },
};
