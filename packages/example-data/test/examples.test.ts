import { expect, it } from 'vitest';
// The build copies the reports beside the compiled code.
import { loadBirdStrikes, loadNoisyRelations } from '../dist/index.js';

it('gives every bird strike an id and an outcome, and no column that leaks the outcome', async () => {
  const { columns, rows } = await loadBirdStrikes();
  expect(new Set(rows.map(([id]) => id)).size).toBe(10_000);
  expect(new Set(rows.map((row) => row.at(-1)))).toEqual(new Set(['damage', 'no damage']));
  expect(rows.every((row) => row.length === columns.length)).toBe(true);
  expect(columns.filter((name) => /cost|damage/i.test(name))).toEqual([]);
});

it.each(['en', 'zh'])(
  'corrupts about 15 in 100 labels in %s, deterministically',
  async (language) => {
    const loaded = await loadNoisyRelations(language);
    const { examples, truth } = loaded;
    const wrong = examples.filter(({ relation }, i) => relation !== truth[i]).length;
    expect(wrong / examples.length).toBeCloseTo(0.15, 1);
    for (const { text, h, t } of examples)
      expect([h, t].map(({ pos }) => [...text].slice(...pos).join(''))).toEqual([h.name, t.name]);
    expect(await loadNoisyRelations(language)).toEqual(loaded);
  },
);
