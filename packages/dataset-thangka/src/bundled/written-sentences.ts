// The model-written modern Chinese sentences, as examples.
import type { Entity } from '@fewlabel/relation-data';
import type { ThangkaExample } from '../examples/example.js';
import { readDataLines } from './data-files.js';
import { findDefinition, NO_RELATION, type Label } from '../relations.js';

function parseMarkup(marked: string): { text: string; names: Entity[] } {
  const names: Entity[] = [];
  let text = '';
  marked.split(/[{}]/).forEach((segment, index) => {
    const start = [...text].length;
    if (index % 2 === 1) names.push({ name: segment, pos: [start, start + [...segment].length] });
    text += segment;
  });
  return { text, names };
}

function parseLine(line: string, id: string): ThangkaExample[] {
  const [marked, links] = line.split(' |');
  const { text, names } = parseMarkup(marked);
  const stated = new Map<string, Label>();
  for (const [, head, relation, tail] of links.matchAll(/(\d)(\D+)(\d)/g)) {
    stated.set(`${head}-${tail}`, relation as Label);
    if (findDefinition(relation as Label)?.symmetric)
      stated.set(`${tail}-${head}`, relation as Label);
  }
  return names.flatMap((h, head) =>
    names.flatMap((t, tail) => {
      if (head === tail) return [];
      const pair = `${head + 1}-${tail + 1}`;
      const relation = stated.get(pair) ?? NO_RELATION;
      const extra = { source: 'model-written', labelled: 'model-labelled' };
      return { id: `${id}:${pair}`, text, h, t, relation, extra };
    }),
  );
}

/**
 * Loads the model-written, model-labelled modern Chinese sentences.
 *
 * @returns One example for each ordered pair of names in each sentence.
 * @example
 * const { train, test } = splitExamples(await loadWrittenExamples());
 */
export async function loadWrittenExamples(): Promise<ThangkaExample[]> {
  const lines = await readDataLines('written-sentences.txt');
  return lines.flatMap((line, index) => parseLine(line, `written:${index + 1}`));
}

/** A sentence with all the pairs of its names. */
export interface ExtractionSentence {
  /** The raw text. */
  readonly text: string;
  /** One example for each ordered pair of names. It is empty if the sentence has under two names. */
  readonly examples: ThangkaExample[];
}

/**
 * Loads the 100 model-written, model-labelled sentences that are reserved for scoring extraction.
 *
 * @returns The sentences, none of which is in a corpus's training rows.
 * @example
 * const examples = (await loadExtractionSentences()).flatMap(({ examples }) => examples);
 */
export async function loadExtractionSentences(): Promise<ExtractionSentence[]> {
  return (await readDataLines('extraction-sentences.txt')).map((line, index) => ({
    text: parseMarkup(line.split(' |')[0]).text,
    examples: parseLine(line, `extraction:${index + 1}`),
  }));
}
