// Exact-triple scores of extraction from raw sentences.
import { labelKey, nameKey, type RelationExample } from '@fewlabel/relation-data';
import * as z from 'zod';
import { extractGraph, type ExtractSettings, type Extraction } from '../extraction/extract.js';
import type { Extractor } from '../extraction/extractor.js';
import { readLabel } from '../extraction/pair-classes.js';

/** Precision, recall and F1, as fractions. */
interface RetrievalScores {
  /** The fraction of the extracted triples that are correct. */
  readonly precision: number;
  /** The fraction of the expected triples that were extracted. */
  readonly recall: number;
  /** Their harmonic mean. */
  readonly f1: number;
}

/** A triple is correct if its sentence, both names, its relation and its direction match a labelled one. */
export interface TripleScores extends RetrievalScores {
  /** The number of sentences scored. */
  readonly sentences: number;
  /** The number of labelled triples in them. */
  readonly expected: number;
  /** The number of triples extracted from them. */
  readonly extracted: number;
  /** The number of extracted triples that are labelled. */
  readonly correct: number;
  /** The scores of each relation, in order of decreasing support. */
  readonly relations: readonly (RetrievalScores & {
    /** The relation. */
    readonly relation: string;
    /** The number of its labelled triples. */
    readonly support: number;
  })[];
}

const retrievalShape = { precision: z.number(), recall: z.number(), f1: z.number() };
const count = z.int().min(0);
export const tripleScoresSchema = z.object({
  sentences: count,
  expected: count,
  extracted: count,
  correct: count,
  ...retrievalShape,
  relations: z.array(z.object({ relation: z.string(), support: count, ...retrievalShape })),
});

export interface TripleComparison {
  readonly sentences: number;
  /** The relation of each distinct labelled triple. */
  readonly expected: readonly string[];
  readonly extracted: readonly { relation: string; confidence: number; isCorrect: boolean }[];
  readonly extraction: Extraction;
}

/** Extracts from the examples' texts, each read as one sentence, and matches the result against their labels. */
export async function compareTriples(
  extractor: Extractor,
  examples: readonly RelationExample[],
  isNoRelation: (label: string) => boolean,
  settings: ExtractSettings,
): Promise<TripleComparison> {
  const symmetric = new Set(settings.symmetric.map(labelKey));
  const getKey = (document: string, head: string, relation: string, tail: string): string => {
    const names = [head, tail].map(nameKey);
    const key = labelKey(relation);
    return JSON.stringify([document, key, symmetric.has(key) ? names.sort() : names]);
  };
  const groups = [...Map.groupBy(examples, ({ text }) => text)];
  const expected = new Map<string, string>();
  for (const [index, [, rows]] of groups.entries()) {
    for (const { h, t, relation: label } of rows) {
      if (label === undefined || isNoRelation(label)) continue;
      const { relation, reversed } = readLabel(label);
      const [head, tail] = reversed ? [t, h] : [h, t];
      const key = getKey(String(index), head.name, relation, tail.name);
      expected.set(key, extractor.classes.findRelation(relation) ?? relation);
    }
  }
  const documents = groups.map(([text], index) => ({
    id: String(index),
    text: text.replaceAll(/[\r\n\u2028\u2029]/g, ' '),
  }));
  const extraction = await extractGraph(extractor, documents, { ...settings, byLine: true });
  const extracted = new Map<string, TripleComparison['extracted'][number]>();
  for (const { relation, evidence } of extraction.triples) {
    for (const { document, h, t, confidence } of evidence) {
      const key = getKey(document, h.name, relation, t.name);
      extracted.getOrInsert(key, { relation, confidence, isCorrect: expected.has(key) });
    }
  }
  return {
    sentences: groups.length,
    expected: [...expected.values()],
    extracted: [...extracted.values()],
    extraction,
  };
}

function scoreRetrieval(
  extracted: TripleComparison['extracted'],
  support: number,
): RetrievalScores {
  const correctCount = extracted.filter(({ isCorrect }) => isCorrect).length;
  return {
    precision: correctCount / (extracted.length || 1),
    recall: correctCount / (support || 1),
    f1: (2 * correctCount) / (extracted.length + support || 1),
  };
}

export function scoreTriples({
  sentences,
  expected,
  extracted,
}: Omit<TripleComparison, 'extraction'>): TripleScores {
  const expectedByRelation = Map.groupBy(expected, (relation) => relation);
  const extractedByRelation = Map.groupBy(extracted, ({ relation }) => relation);
  const names = new Set([...expectedByRelation.keys(), ...extractedByRelation.keys()]);
  const relations = Array.from(names, (relation) => {
    const support = expectedByRelation.get(relation)?.length ?? 0;
    return {
      relation,
      support,
      ...scoreRetrieval(extractedByRelation.get(relation) ?? [], support),
    };
  });
  return {
    sentences,
    expected: expected.length,
    extracted: extracted.length,
    correct: extracted.filter(({ isCorrect }) => isCorrect).length,
    ...scoreRetrieval(extracted, expected.length),
    relations: relations.sort((a, b) => b.support - a.support),
  };
}
