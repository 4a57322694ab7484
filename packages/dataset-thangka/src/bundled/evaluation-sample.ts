// The model-labelled dictionary sentences, which are stored as references and resolved in the user's copy.
import { hash } from 'node:crypto';
import type { Entity } from '@fewlabel/relation-data';
import * as z from 'zod';
import type { ThangkaExample } from '../examples/example.js';
import { readDataLines } from './data-files.js';
import { LABELS, type Label } from '../relations.js';
import type { Sense } from '../sources/dingfubao.js';
import { getProvenance, resolveSentence, type SentenceReference } from '../dictionary/sentences.js';

/** A model-labelled entity pair in a dictionary sentence. */
export interface SampleRow extends SentenceReference {
  /** A prefix of the sentence's SHA-256, which detects a different edition. */
  readonly check: string;
  /** The head's code point range in the sentence. */
  readonly h: Entity['pos'];
  /** The tail's code point range in the sentence. */
  readonly t: Entity['pos'];
  /** The distant label, by which the sample was stratified. */
  readonly distant: Label;
  /** The label that a language model assigned to the sentence. */
  readonly relation: Label;
  /** Whether the row is for training or for testing. */
  readonly split: 'gold' | 'test';
}

const rangeSchema = z.tuple([z.int(), z.int()]);
const sampleRowSchema: z.ZodType<SampleRow> = z.object({
  entry: z.int(),
  sense: z.int(),
  span: rangeSchema,
  headed: z.boolean(),
  check: z.string(),
  h: rangeSchema,
  t: rangeSchema,
  distant: z.enum(LABELS),
  relation: z.enum(LABELS),
  split: z.enum(['gold', 'test']),
});

const CHECKSUM_DIGITS = 6;

function computeChecksum(text: string): string {
  return hash('sha256', text).slice(0, CHECKSUM_DIGITS);
}

/**
 * Loads the model-labelled dictionary sentences, as references without their text.
 *
 * @returns The rows, which `buildCorpus` resolves in the dictionary.
 * @example
 * const testRows = (await loadEvaluationSample()).filter(({ split }) => split === 'test');
 */
export async function loadEvaluationSample(): Promise<SampleRow[]> {
  return (await readDataLines('evaluation-sample.jsonl')).map((line) =>
    sampleRowSchema.parse(JSON.parse(line)),
  );
}

/** The rows whose sentence is in this copy of the dictionary. */
export function resolveSample(
  rows: readonly SampleRow[],
  senses: readonly Sense[],
): Record<SampleRow['split'], ThangkaExample[]> {
  const sensesByKey = new Map(senses.map((sense) => [`${sense.entry}.${sense.sense}`, sense]));
  const examples = { gold: [] as ThangkaExample[], test: [] as ThangkaExample[] };
  for (const row of rows) {
    const sense = sensesByKey.get(`${row.entry}.${row.sense}`);
    const text = sense && resolveSentence(sense, row).text;
    if (text === undefined || computeChecksum(text) !== row.check) continue;
    const createEntity = (pos: Entity['pos']): Entity => ({
      name: [...text].slice(...pos).join(''),
      pos,
    });
    examples[row.split].push({
      text,
      h: createEntity(row.h),
      t: createEntity(row.t),
      relation: row.relation,
      extra: { ...getProvenance(row), labelled: 'model-labelled', distant: row.distant },
    });
  }
  return examples;
}
