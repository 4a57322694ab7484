// Reads a file of examples, and maps its labels to the ten relations.
import { FewlabelError } from '@fewlabel/core';
import { isNoRelation, labelKey, nameKey, readExamples } from '@fewlabel/relation-data';
import type { ExampleFile, ReadOptions } from '@fewlabel/relation-data';
import { messages } from '../messages.js';
import { LABELS, NO_RELATION, RELATIONS, type Label } from '../relations.js';
import type { ThangkaExample } from './example.js';

/** The options of `readExamples`, except that labels are always required. */
export type LoadOptions = Omit<ReadOptions, 'labelled'>;

/** The content of a file of Thangka examples. */
export interface ThangkaFile extends ExampleFile {
  /** The examples, with labels in simplified Chinese. */
  readonly examples: ThangkaExample[];
}

function normalizeLabel(label: string): string {
  return nameKey(labelKey(label)).replace(/[-_]/g, '');
}

/**
 * Finds the canonical form of a label.
 *
 * @param text - A label in either Chinese script, or a relation's English name.
 * @returns One of `LABELS`, or `undefined` for an unknown label.
 * @example
 * findLabel('Sanskrit name'); // '梵文'
 */
export function findLabel(text: string): Label | undefined {
  if (isNoRelation(text)) return NO_RELATION;
  const key = normalizeLabel(text);
  return RELATIONS.find(({ name, english }) => key === name || key === normalizeLabel(english))
    ?.name;
}

/**
 * Reads labelled examples whose labels are the Thangka relations.
 *
 * @param file - A file in any format that `readExamples` reads.
 * @param options - The format and the table layout.
 * @returns The examples with canonical labels, the format and any warnings.
 * @throws `INVALID_DATA` for an unknown relation, and the errors of `readExamples`.
 * @example
 * const { examples } = await loadThangkaExamples('corpus/gold.jsonl');
 */
export async function loadThangkaExamples(
  file: string,
  options?: LoadOptions,
): Promise<ThangkaFile> {
  const content = await readExamples(file, { ...options, labelled: true });
  const examples = content.examples.map((example) => {
    const { relation: label = '', line: row } = example;
    const relation = findLabel(label);
    if (relation) return { ...example, relation };
    throw new FewlabelError('INVALID_DATA', messages.unknownRelation({ label, labels: LABELS }), {
      file,
      row,
    });
  });
  return { ...content, examples };
}
