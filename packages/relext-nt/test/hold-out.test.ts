import { Random } from '@fewlabel/core';
import { expect, it } from 'vitest';
import { splitTrainingSet } from '../src/training/hold-out.js';
import { joinExamples } from '../src/training/training-set.js';

function createExample(head, tail, relation, text = `${head} met ${tail}.`, extra?) {
  return { text, h: { name: head }, t: { name: tail }, relation, extra };
}

/** 200 synthetic entity pairs with five sentences each, in either direction and case. */
const repeatedPairs = Array.from({ length: 1000 }, (_, row) => {
  const names = [`a${row % 200}x`, `b${row % 200}x`].map((name) =>
    row % 3 ? name : name.toUpperCase(),
  );
  const [head, tail] = row % 7 ? names : names.toReversed();
  return createExample(head, tail, row % 2 ? 'owns' : 'NA', `${head} met ${tail} on day ${row}.`);
});

const getPair = ({ h, t }) =>
  [h.name, t.name]
    .map((name) => name.toLowerCase())
    .sort()
    .join();

function expectDisjoint(examples, split, getKey) {
  const sets = Object.values(split).map(
    (rows) => new Set(rows.map((row) => getKey(examples[row]))),
  );
  expect(sets.reduce((all, set) => all.union(set)).size).toBe(
    sets.reduce((sum, { size }) => sum + size, 0),
  );
}

it.each([0, 1, 2])('holds out distant rows by entity pair (seed %i)', (seed) => {
  const split = splitTrainingSet(joinExamples({ distant: repeatedPairs }), 0.1, seed);
  expect(Object.values(split).map(({ length }) => length)).toEqual([900, 50, 50]);
  expectDisjoint(repeatedPairs, split, getPair);
});

it('treats the aliases of an entity as one name', () => {
  const distant = repeatedPairs.map((_, row) =>
    createExample(`alias${row}x`, `b${row % 200}x`, row % 2 ? 'owns' : 'NA', undefined, {
      'h.entity': `a${row % 200}x`,
    }),
  );
  const split = splitTrainingSet(joinExamples({ distant }), 0.1, 0);
  expect(split.test).toHaveLength(50);
  expectDisjoint(distant, split, ({ t }) => t.name);
});

it('shares no sentence or pair when sentences have several pairs, and stays near the fraction', () => {
  const random = new Random(1);
  const distant = Array.from({ length: 1000 }, (_, sentence) => {
    const [a, b, c] = random.permutation(40).map((index) => `e${index}x`);
    const text = `${a}, ${b} and ${c} met on day ${sentence}.`;
    return [
      createExample(a, b, 'owns', text),
      createExample(b, c, 'NA', text),
      createExample(a, c, 'NA', text),
    ];
  }).flat();
  const split = splitTrainingSet(joinExamples({ distant }), 0.1, 0);
  expect(split.training.length).toBeGreaterThanOrEqual(0.875 * distant.length);
  expect(split.test.length).toBeGreaterThan(20);
  expectDisjoint(distant, split, getPair);
  expectDisjoint(distant, split, ({ text }) => text);
});

it('selects the epoch on other gold rows than it scores, and trains on no copy of either', () => {
  const data = joinExamples({ gold: repeatedPairs, distant: repeatedPairs });
  const split = splitTrainingSet(data, 0.1, 0);
  expect(Object.values(split).map(({ length }) => length)).toEqual([1800, 50, 50]);
  expectDisjoint(data.examples, split, ({ text }) => text);
});

it('trains on no copy of a held-out sentence that differs in case or spacing', () => {
  const distant = repeatedPairs.map((row) => ({
    ...row,
    text: row.text.replace(' met ', ' MET ').replace('.', ' .'),
  }));
  const split = splitTrainingSet(joinExamples({ gold: repeatedPairs, distant }), 0.1, 0);
  expect(Object.values(split).map(({ length }) => length)).toEqual([1800, 50, 50]);
});

it('has no validation rows when under 40 sentences are held out', () => {
  const split = splitTrainingSet(joinExamples({ gold: repeatedPairs.slice(0, 300) }), 0.1, 0);
  expect(Object.values(split).map(({ length }) => length)).toEqual([270, 0, 30]);
});

it('trains on a gold row instead of the distant row that it corrects', () => {
  const row = { text: 'Acme met Bolt.', h: { name: 'Acme' }, t: { name: 'Bolt' } };
  const other = { ...row, text: 'Acme owns Bolt.', relation: 'owns' };
  const { examples, skippedCount } = joinExamples(
    { gold: [{ ...row, relation: 'NA' }], distant: [{ ...row, relation: 'owns' }, other] },
    { skipDropped: true },
  );
  expect(examples.map(({ text, relation }) => [text, relation])).toEqual([
    ['Acme met Bolt.', 'NA'],
    ['Acme owns Bolt.', 'owns'],
  ]);
  expect(skippedCount).toBe(0);
});
