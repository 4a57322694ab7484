// Synthetic label noise.
import type { Random } from '@fewlabel/core';
import type { RelationExample } from '@fewlabel/relation-data';

export type NoiseKind = 'uniform' | 'confusable';

const NOISE_RATE = 0.3;
const NEIGHBOR_COUNT = 3;

/** Latin words and Chinese character bigrams. */
function extractTerms(text: string): string[] {
  return [...text.toLowerCase().matchAll(/(?=(\p{sc=Han}{2}))|([a-z]+)/gu)].map(
    (match) => match[1] ?? match[2],
  );
}

/** For each class, the other classes in descending order of TF-IDF cosine similarity. */
function rankSimilarClasses(examples: readonly RelationExample[]): Map<string, string[]> {
  const counts = new Map<string, Map<string, number>>();
  const documentFrequencies = new Map<string, number>();
  for (const { text, relation = '' } of examples) {
    const termCounts = counts.get(relation) ?? new Map<string, number>();
    counts.set(relation, termCounts);
    for (const term of new Set(extractTerms(text)))
      for (const map of [termCounts, documentFrequencies]) map.set(term, (map.get(term) ?? 0) + 1);
  }
  const dot = (a: Map<string, number>, b: Map<string, number>): number =>
    [...a].reduce(
      (sum, [term, count]) =>
        sum +
        count *
          (b.get(term) ?? 0) *
          Math.log(examples.length / (documentFrequencies.get(term) ?? 1)) ** 2,
      0,
    );
  const classes = [...counts].map(([name, termCounts]) => ({
    name,
    termCounts,
    length: Math.sqrt(dot(termCounts, termCounts)),
  }));
  return new Map(
    classes.map((current) => {
      const others = classes
        .filter((other) => other !== current)
        .map(({ name, termCounts, length }) => ({
          name,
          similarity: dot(current.termCounts, termCounts) / length,
        }));
      return [
        current.name,
        others.sort((a, b) => b.similarity - a.similarity).map(({ name }) => name),
      ];
    }),
  );
}

/** Gives 30% of the examples a wrong label: any other, or one of the three nearest classes. */
export function addLabelNoise(
  examples: readonly RelationExample[],
  noise: NoiseKind,
  random: Random,
): RelationExample[] {
  const nearest = rankSimilarClasses(examples);
  const noisyRows = new Set(
    random.permutation(examples.length).slice(0, Math.round(NOISE_RATE * examples.length)),
  );
  return examples.map((example, row) => {
    if (!noisyRows.has(row)) return example;
    const candidates = (nearest.get(example.relation ?? '') ?? []).slice(
      0,
      noise === 'confusable' ? NEIGHBOR_COUNT : undefined,
    );
    return { ...example, relation: candidates[random.integer(candidates.length)] };
  });
}
