// SemEval-2010 Task 8: a tagged sentence, then an optional label line and an optional comment line.
import type { ErrorLocation } from '@fewlabel/core';
import { readLines } from '@fewlabel/table-io';
import type { RawExample } from '../examples/example.js';
import { createDataError, truncateValue } from '../input/errors.js';
import { isEmptyValue } from '../input/fields.js';
import { messages } from '../messages/index.js';
import type { ExampleSource } from './example-source.js';
import type { FormatDefinition } from './format.js';
import { hasMarkup, parseMarkup } from './markup.js';

const COMMENT = /^comment\s*(?::|$)/i;
const ID = /^(?:([^\s<"]+) *\t|(\d+)[ ,;]+(?="))/;
const NUMBERED_SENTENCE = /^\d+(?:\t| +")/;
const LABEL = /^[^\t"]{0,80}[^\t".!?。！？]$/;

/** Parses an optional id, the sentence with or without quotes, and an optional label after a tab. */
function parseSentence(line: string, location: ErrorLocation): RawExample {
  const [prefix = '', tabbedId, numberedId] = ID.exec(line) ?? [];
  const remainder = line.slice(prefix.length);
  const lastCell = remainder.slice(remainder.lastIndexOf('\t') + 1);
  const hasLabel = lastCell !== remainder && !hasMarkup(lastCell) && LABEL.test(lastCell);
  const sentence = (hasLabel ? remainder.slice(0, -lastCell.length) : remainder).trim();
  return {
    ...parseMarkup(sentence.replace(/^"(.*)"$/s, '$1'), location),
    id: tabbedId ?? numberedId,
    relation: hasLabel ? lastCell : undefined,
  };
}

async function readFile(source: ExampleSource): Promise<void> {
  const { file, layout, warnings } = source;
  let current: RawExample | undefined;
  let currentLine = 0;
  // A sentence that was skipped has no text, and still takes its label and comment lines.
  const endExample = (): void => {
    if (current?.text !== undefined) source.addExample(current, currentLine);
  };
  for await (const lines of readLines(file, layout.encoding)) {
    for (const { text: untrimmed, line } of lines) {
      const text = untrimmed.trim();
      const location = { file, row: line };
      // Comments are tested first, since one may contain tags.
      if (current && COMMENT.test(text)) {
        const comment = text.replace(COMMENT, '').trim();
        if (comment) current = { ...current, extra: { comment } };
      } else if (hasMarkup(text) || NUMBERED_SENTENCE.test(text)) {
        endExample();
        [current, currentLine] = [source.tryRow(() => parseSentence(text, location)) ?? {}, line];
      } else if (!current) {
        warnings.add(messages.titleSkipped(), location);
      } else if (isEmptyValue(current.relation) && LABEL.test(text)) {
        current = { ...current, relation: text };
      } else {
        const detail = messages.invalidSemEvalLine({ line: truncateValue(text) });
        source.skipRow(createDataError(detail, location));
      }
    }
  }
  endExample();
}

export const semEval: FormatDefinition = { text: { matchesLine: hasMarkup, readFile } };
