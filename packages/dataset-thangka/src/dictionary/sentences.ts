// Splits the dictionary's definitions into self-contained sentences.
import { splitSentences } from '@fewlabel/relation-data';
import type { Sense } from '../sources/dingfubao.js';

/** The location of a sentence in the dictionary. */
export interface SentenceReference {
  /** The entry's index in the file, from 1. */
  readonly entry: number;
  /** The sense's index in the entry, from 1. */
  readonly sense: number;
  /** The sentence's code point range in the definition. */
  readonly span: readonly [number, number];
  /** Whether the headword is prepended to it. */
  readonly headed: boolean;
}

export interface DictionarySentence {
  readonly reference: SentenceReference;
  /** The headword, if the sentence is about it. */
  readonly headword?: string;
  readonly body: string;
  /** The body, after the headword if there is one. */
  readonly text: string;
}

/** A definition rarely repeats its headword, so it is prepended to this many sentences, up to a quotation. */
const MAX_HEADWORD_SENTENCES = 4;
const MAX_BODY_LENGTH = 120;

export function resolveSentence(sense: Sense, reference: SentenceReference): DictionarySentence {
  return createSentence(sense, reference, [...sense.definition].slice(...reference.span).join(''));
}

function createSentence(
  { headword }: Sense,
  reference: SentenceReference,
  body: string,
): DictionarySentence {
  return reference.headed
    ? { reference, headword, body, text: `${headword}：${body}` }
    : { reference, body, text: body };
}

/** Excludes sentences over `MAX_BODY_LENGTH` code points, and multi-line diagrams. */
export function splitDefinition(sense: Sense): DictionarySentence[] {
  let quoted = false;
  return splitSentences(sense.definition).flatMap(({ text, offset }, index) => {
    quoted ||= text.includes('「');
    const length = [...text].length;
    if (length > MAX_BODY_LENGTH || /[\r\n]/.test(text)) return [];
    const headed = index < MAX_HEADWORD_SENTENCES && !quoted;
    const span = [offset, offset + length] as const;
    return createSentence(sense, { entry: sense.entry, sense: sense.sense, span, headed }, text);
  });
}

/** The `extra` fields that record a row's origin. */
export function getProvenance({
  entry,
  sense,
  span,
  headed,
}: SentenceReference): Record<string, unknown> {
  return { source: 'dingfubao', entry, sense, span, headed };
}
