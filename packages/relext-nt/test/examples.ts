import { fileURLToPath } from 'node:url';
import { Random } from '@fewlabel/core';

export const getFixturePath = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

/** The encoder has random weights, so it needs longer training than a real one. */
export const TINY = {
  encoder: getFixturePath('tiny-bert'),
  threads: 1,
  learningRate: 0.01,
  batchSize: 16,
};

const THINGS =
  'storm flood fire smoke virus fever rain box bag river lake stone coin apple fish'.split(' ');
const VERBS = { cause: ['caused', 'led to'], container: ['holds', 'contain'], NA: ['and', 'saw'] };

/** Synthetic sentences whose verb gives the relation. */
export function createSyntheticExamples(count, seed = 0) {
  const random = new Random(seed);
  const pick = (list) => list[random.integer(list.length)];
  return Array.from({ length: count }, () => {
    const [head, tail] = random.permutation(THINGS.length).map((index) => THINGS[index]);
    const relation = pick(Object.keys(VERBS));
    const text = `${pick(['The', 'A', 'Today the'])} ${head} ${pick(VERBS[relation])} ${pick(['the', 'a'])} ${tail}.`;
    return { text, h: { name: head }, t: { name: tail }, relation };
  });
}

/** Every fourth label is wrong. */
export function addLabelNoise(examples) {
  const names = Object.keys(VERBS);
  return examples.map((example, row) =>
    row % 4 > 0
      ? example
      : {
          ...example,
          relation: names[(names.indexOf(example.relation) + 1 + ((row / 4) % 2)) % 3],
        },
  );
}
