import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkExamples, readExamples, writeExamples } from '@fewlabel/relation-data';
import { createTempDirectory } from '@fewlabel/test-kit';
import { beforeAll, describe, expect, it } from 'vitest';
import { denoiseProbabilities, RelationModel, withPrediction } from '../src/index.js';
import { joinExamples } from '../src/training/training-set.js';
import { addLabelNoise, createSyntheticExamples, TINY } from './examples.js';

const OPTIONS = { ...TINY, epochs: 4, extraction: false };
const distinct = [
  ...new Map(createSyntheticExamples(700, 5).map((row) => [row.text, row])).values(),
];
const [gold, unseen] = [distinct.slice(0, 500), checkExamples(distinct.slice(500, 540))];

async function reloadModel(model) {
  const directory = createTempDirectory();
  await model.save(directory);
  return { directory, model: await RelationModel.load(directory, { threads: 1 }) };
}

let model;
beforeAll(async () => {
  model = await RelationModel.train({ gold }, OPTIONS);
});

describe('trained rows', () => {
  it('are excluded and counted, except those that only gave the held-out score', async () => {
    const reloaded = await reloadModel(model);

    expect(model.training).toMatchObject({ validationRows: 25, heldOut: { rows: 25 } });
    expect(reloaded.model.training).toEqual(model.training);
    const result = await reloaded.model.evaluate(gold);
    expect(result).toMatchObject({
      ...model.training.heldOut,
      excluded: { trained: 475, unlabelled: 0 },
    });
    expect(readFileSync(join(reloaded.directory, 'model.json'), 'utf8')).not.toContain('caused');
  });

  it('are recognized with another label, case and spacing', async () => {
    const changed = gold.map(({ text, h, t }) => ({
      text: ` ${text.toLowerCase().replaceAll(' ', '  ')}`,
      h,
      t,
      relation: 'NA',
    }));
    expect((await model.evaluate([...changed, ...unseen])).excluded.trained).toBe(475);
  });

  it('give no score by themselves, unless they are requested', async () => {
    const small = await RelationModel.train({ gold: gold.slice(0, 10) }, OPTIONS);
    await expect(small.evaluate(gold.slice(0, 10))).rejects.toMatchObject({
      detail: { code: 'relext.allRowsExcluded', params: { trained: 10 } },
    });
    expect((await small.evaluate(gold.slice(0, 10), { includeTrained: true })).rows).toBe(10);
  });
});

it('counts a label that the model does not have as an error', async () => {
  const result = await model.evaluate(unseen.map((row) => ({ ...row, relation: 'owns' })));
  expect(result).toMatchObject({ rows: 40, accuracy: 0, recall: 0, unknownLabels: ['owns'] });
});

describe.each(['memory', 'jsonl', 'csv', 'xlsx'])("predict's output, from %s,", (format) => {
  async function predictRows(examples, edit = (row) => row) {
    const predictions = await model.predict(examples);
    const rows = examples.map((example, index) =>
      edit(withPrediction(example, predictions[index]), index),
    );
    if (format === 'memory') return rows;
    const file = join(createTempDirectory(), `predicted.${format}`);
    await writeExamples(file, rows);
    return (await readExamples(file)).examples;
  }
  const unlabelled = unseen.map(({ text, h, t }) => ({ text, h, t }));

  it('is scored against the original labels', async () => {
    const noisy = addLabelNoise(unseen);
    const expected = await model.evaluate(noisy);
    expect(expected.accuracy).toBeLessThan(0.9);
    expect(await model.evaluate(await predictRows(noisy))).toEqual(expected);
    // Version 0.1 wrote no `proposed`.
    expect(
      await model.evaluate(await predictRows(noisy, (row) => ({ ...row, proposed: undefined }))),
    ).toEqual(expected);
  });

  it('has no score without true labels', async () => {
    const error = { detail: { params: { unlabelled: 40 } } };
    await expect(model.evaluate(await predictRows(unlabelled))).rejects.toMatchObject(error);
    const legacy = await predictRows(unlabelled, ({ text, h, t, relation, confidence }) => ({
      text,
      h,
      t,
      relation,
      confidence,
    }));
    await expect(model.evaluate(legacy)).rejects.toMatchObject(error);
  });

  it('is gold only where it has a true label', async () => {
    const noisy = addLabelNoise(unseen);
    const data = joinExamples({
      gold: [...(await predictRows(noisy)), ...(await predictRows(unlabelled))],
    });
    expect(data.examples.map(({ relation }) => relation)).toEqual(
      noisy.map(({ relation }) => relation),
    );
    expect(data.predictedCount).toBe(40);
  });

  it('is scored where a reviewer corrected or confirmed a row', async () => {
    const edits = [
      (row) => ({ ...row, relation: 'owns' }),
      (row) => ({ ...row, given: row.relation }),
    ];
    const rows = await predictRows(unlabelled, (row, index) => edits[index]?.(row) ?? row);
    expect(await model.evaluate(rows)).toMatchObject({
      rows: 2,
      accuracy: 0.5,
      excluded: { unlabelled: 38 },
    });
  });
});

it("does not take a user's own confidence field for a prediction", async () => {
  const rows = unseen.map((row, index) => ({
    ...row,
    extra: { confidence: index % 2 ? '1' : '0.8' },
  }));
  expect((await model.evaluate(rows)).rows).toBe(40);
});

describe('a declared "no relation" label', () => {
  const useZero = (rows) =>
    rows.map((row) => (row.relation === 'NA' ? { ...row, relation: '0' } : row));

  it('is stored with the model, and earns no F1', async () => {
    const trained = await RelationModel.train(
      { gold: useZero(gold) },
      { ...OPTIONS, negativeLabel: '0', extraction: true, extractionEpochs: 1 },
    );
    expect(trained.training.warnings).toEqual([]);
    const loaded = (await reloadModel(trained)).model;
    const negatives = unseen.filter(({ relation }) => relation === 'NA');
    for (const rows of [negatives, useZero(negatives)])
      expect(await loaded.evaluate(rows)).toMatchObject({ accuracy: 1, microF1: 0 });
    const { triples } = await loaded.extract(
      negatives.map(({ text }) => text),
      { minConfidence: 1e-9 },
    );
    expect(triples.length).toBeGreaterThan(0);
    expect(triples.map(({ relation }) => relation)).not.toContain('0');
  });

  it('can be declared in evaluate alone', async () => {
    const { microF1, accuracy } = await model.evaluate(unseen);
    expect(await model.evaluate(useZero(unseen), { negativeLabel: ['0'] })).toMatchObject({
      microF1,
      accuracy,
      unknownLabels: [],
    });
  });

  it('is where SENT puts noise', () => {
    const probabilities = [
      [0.9, 0.05, 0.05],
      [0.1, 0.5, 0.4],
    ];
    const options = { classes: ['a', 'b', '0'], rule: 'sent', negativeLabel: '0' };
    expect(denoiseProbabilities(['a', 'a'], probabilities, options)[1].label).toBe('0');
  });

  it('must occur among the labels', async () => {
    await expect(
      RelationModel.train({ gold }, { ...OPTIONS, negativeLabel: 'O' }),
    ).rejects.toMatchObject({ code: 'INVALID_OPTION' });
  });
});
