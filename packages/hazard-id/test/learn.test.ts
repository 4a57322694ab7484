import { expectClose, createTempDirectory } from '@fewlabel/test-kit';
import { describe, expect, it } from 'vitest';
import { HazardModel } from '../src';
import { BY_TEXT, createSyntheticReports } from './reports';

const [first, later, probes] = [
  createSyntheticReports(60),
  createSyntheticReports(30, 1),
  createSyntheticReports(6, 2),
];
const train = (options = {}) =>
  HazardModel.train(first, { ...BY_TEXT, features: ['wind'], ...options });

async function expectSameModel(actual, expected) {
  const byLabel = (model) => model.categories.toSorted((a, b) => a.label.localeCompare(b.label));
  expect(byLabel(actual)).toEqual(byLabel(expected));
  expectClose(await actual.predict(probes), await expected.predict(probes));
}

async function reloadModel(model) {
  const directory = createTempDirectory();
  await model.save(directory);
  return HazardModel.load(directory);
}

describe('learn', () => {
  it('gives the same weights row by row as at once, in any order', async () => {
    const [single, batch] = [await train(), await train()];
    for (const report of later.toReversed()) await single.learn([report]);
    await batch.learn(later);
    expectClose(await single.outputWeights(), await batch.outputWeights());
  });

  it('picks up a new category from words that training never saw', async () => {
    const model = await HazardModel.train(first, BY_TEXT);
    const report = await model.learn(
      later.slice(0, 5).map(({ narrative }) => ({
        narrative: `${narrative.split(' ')[0]} quadcopter sighted`,
        hazard: 'drones',
      })),
    );
    expect(report).toMatchObject({ learned: 5, newLabels: ['drones'] });
    const [drone, other] = await model.predict([
      { narrative: 'a quadcopter was sighted' },
      probes[0],
    ]);
    expect([drone.labels, other.labels]).toEqual([['drones'], ['equipment']]);
    expect(drone.evidence.map(({ value }) => value)).toContain('quadcopter');
  });

  it('keeps nothing of a long table with a bad row near its end', async () => {
    const model = await train({ id: 'id' });
    const long = [...createSyntheticReports(2100, 3), { ...later[0], id: '' }];
    await expect(model.learn(long)).rejects.toThrow(
      /row 2101, column "id": the row has a label but no id/,
    );
    await expectSameModel(model, await train());
    expect(await model.learn(long.slice(0, 5))).toMatchObject({ learned: 5 });
  });

  it('loses no update when two run at once', async () => {
    const [directory, both] = [createTempDirectory(), await train()];
    await both.save(directory);
    await Promise.all(
      [later.slice(0, 10), later.slice(10)].map((rows) =>
        HazardModel.update(directory, (model) => model.learn(rows)),
      ),
    );
    await both.learn(later);
    await expectSameModel(await HazardModel.load(directory), both);
  });
});

describe.each([
  ['with', { id: 'id' }],
  ['without', {}],
])('learn by id, after training %s one', (_, options) => {
  it('counts no row of a growing sheet twice', async () => {
    const [model, once] = [await reloadModel(await train(options)), await train()];
    const sheet = [...first, ...later, { ...probes[0], hazard: '' }];
    expect(await model.learn(sheet, { id: 'id' })).toMatchObject({
      learned: 30,
      unchanged: 60,
      corrected: 0,
      unlabelled: 1,
    });
    const again = await reloadModel(model);
    expect(await again.learn(sheet)).toMatchObject({ learned: 0, unchanged: 90 });
    await once.learn(later);
    await expectSameModel(again, once);
  });

  it('replaces a changed label, and goes back', async () => {
    const model = await train(options);
    expect(await model.learn([{ ...first[0], hazard: 'typo' }], { id: 'id' })).toMatchObject({
      corrected: 1,
      newLabels: ['typo'],
    });
    expect(model.categories.map(({ rows }) => rows)).toEqual([19, 20, 20, 1]);
    const again = await reloadModel(model);
    await again.learn([first[0]]);
    await expectSameModel(again, await train());
  });

  it('counts a new report that reads like an old one', async () => {
    expect(
      await (await train(options)).learn([{ ...first[0], id: 'new' }], { id: 'id' }),
    ).toMatchObject({ learned: 1 });
  });
});

describe('learn by id', () => {
  it('replaces an edited report', async () => {
    const [model, direct] = [await train({ id: 'id' }), await train()];
    const edited = {
      ...later[0],
      narrative: 'rewritten after review: icing',
      wind: 33,
      hazard: 'environment',
    };
    await model.learn(later);
    const again = await reloadModel(model);
    expect(await again.learn([edited])).toMatchObject({ corrected: 1 });
    await direct.learn(later.with(0, edited));
    await expectSameModel(again, direct);
  });

  it('takes the last label of a repeated row, and rejects an id on two different reports', async () => {
    const [model, direct] = [await train({ id: 'id' }), await train()];
    await expect(model.learn([later[0], { ...later[1], id: later[0].id }])).rejects.toThrow(
      /row 2.*also on row 1/,
    );
    await model.learn([later[0], { ...later[0], hazard: 'people' }]);
    await direct.learn([{ ...later[0], hazard: 'people' }]);
    await expectSameModel(model, direct);
  });

  it('takes the last label of an id that repeats far down, and changes nothing on a rerun', async () => {
    const model = await train({ id: 'id' });
    const long = createSyntheticReports(2100, 3);
    const sheet = [{ ...long[0], hazard: 'mistyped' }, ...long.slice(1), long[0]];
    const counts = { corrected: 0, newLabels: [] };
    expect(await model.learn(sheet)).toMatchObject({ ...counts, learned: 2100, unchanged: 1 });
    expect(await model.learn(sheet)).toMatchObject({ ...counts, learned: 0, unchanged: 2101 });
  });

  it('corrects a model that forgets', async () => {
    const model = await train({ id: 'id', forgetting: 0.97 });
    await model.learn([{ ...first[50], hazard: 'typo' }]);
    await model.learn([first[50]]);
    expect((await model.evaluate(probes)).accuracy).toBe(1);
    expect(model.categories).toHaveLength(3);
  });

  it('rejects a different id column', async () => {
    await expect((await train({ id: 'id' })).learn(later, { id: 'date' })).rejects.toThrow(
      /identifies its rows by "id"/,
    );
  });
});

describe('learn by id, after training without one', () => {
  const addRowNumbers = (rows) => rows.map((row, i) => ({ 'No.': i + 1, ...row }));

  it('matches by the named column when the rows were renumbered', async () => {
    const model = await HazardModel.train(addRowNumbers(first), BY_TEXT);
    expect(await model.learn(addRowNumbers([later[0], ...first]), { id: 'id' })).toMatchObject({
      learned: 1,
      unchanged: 60,
    });
  });

  it('matches by content where training had no such column, unless many rows are equal', async () => {
    const bare = first.map(({ narrative, shift, hazard }) => ({ narrative, shift, hazard }));
    const byText = await HazardModel.train(bare, BY_TEXT);
    expect(await byText.learn([...first, later[0]], { id: 'id' })).toMatchObject({
      learned: 1,
      unchanged: 60,
    });
    const byShift = await HazardModel.train(
      bare.map(({ shift, hazard }) => ({ shift, hazard })),
      { label: 'hazard' },
    );
    await expect(byShift.learn(later, { id: 'id' })).rejects.toThrow(/cannot tell whether/);
  });

  it('says when an old version cannot be removed', async () => {
    const edited = await (await train()).learn([{ ...first[0], wind: 99 }], { id: 'id' });
    expect(edited.warnings).toEqual([expect.stringMatching(/old versions still count/)]);
  });
});

it('knows an id that lost its leading zeros', async () => {
  const withIds = (format) => first.map((row, i) => ({ ...row, id: format(String(i)) }));
  const model = await HazardModel.train(
    withIds((id) => id.padStart(5, '0')),
    { ...BY_TEXT, id: 'id' },
  );
  expect(await model.learn(withIds((id) => `${id}.0`))).toMatchObject({
    learned: 0,
    unchanged: 60,
  });
});
