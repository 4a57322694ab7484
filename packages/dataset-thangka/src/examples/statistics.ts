// Counts the rows, sentences, entity pairs and names of a set of examples.
import { nameKey } from '@fewlabel/relation-data';
import { getPairKey, getSentenceKey, type ThangkaExample } from './example.js';
import { findDefinition, LABELS, type Label } from '../relations.js';

/** Counts of examples. Sentences and names compare equal across Chinese scripts. */
export interface Counts {
  /** The number of examples. */
  readonly rows: number;
  /** The number of distinct sentences. */
  readonly sentences: number;
  /** The number of distinct unordered entity pairs. */
  readonly pairs: number;
}

/** The counts of a set of examples, in total and by relation. */
export interface Statistics extends Counts {
  /** The number of distinct entity names. */
  readonly names: number;
  /** The median and maximum sentence length in code points, or 0 without sentences. */
  readonly length: {
    /** The median length. */
    readonly median: number;
    /** The maximum length. */
    readonly longest: number;
  };
  /** All ten relations and "no relation", including those without rows. */
  readonly relations: (Counts & {
    /** The relation's Chinese name. */
    readonly relation: Label;
    /** Its English name. */
    readonly english: string;
  })[];
}

/** The statistics of one file. */
export interface FileStatistics extends Statistics {
  /** The file's path, or its name in the corpus directory. */
  readonly file: string;
}

function countExamples(examples: readonly ThangkaExample[]): Counts {
  return {
    rows: examples.length,
    sentences: new Set(examples.map(getSentenceKey)).size,
    pairs: new Set(examples.map(getPairKey)).size,
  };
}

/**
 * Computes the statistics of a set of examples.
 *
 * @param examples - Examples with canonical labels.
 * @returns The counts, in total and by relation.
 * @example
 * statisticsOf(await loadWrittenExamples()).sentences; // 296
 */
export function statisticsOf(examples: readonly ThangkaExample[]): Statistics {
  const sentences = Map.groupBy(examples, getSentenceKey).values();
  const lengths = Array.from(sentences, ([{ text }]) => [...text].length).sort((a, b) => a - b);
  const byLabel = Map.groupBy(examples, ({ relation }) => relation);
  return {
    ...countExamples(examples),
    names: new Set(examples.flatMap(({ h, t }) => [nameKey(h.name), nameKey(t.name)])).size,
    length: { median: lengths[lengths.length >> 1] ?? 0, longest: lengths.at(-1) ?? 0 },
    relations: LABELS.map((relation) => ({
      relation,
      english: findDefinition(relation)?.english ?? 'no_relation',
      ...countExamples(byLabel.get(relation) ?? []),
    })),
  };
}
