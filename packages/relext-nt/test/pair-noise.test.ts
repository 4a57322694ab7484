import { join } from 'node:path';
import { Random } from '@fewlabel/core';
import { checkExamples } from '@fewlabel/relation-data';
import { createTempDirectory } from '@fewlabel/test-kit';
import { InferenceSession } from 'onnxruntime-node';
import { describe, expect, it } from 'vitest';
import { getPairContext } from '../src/denoising/context-features.js';
import { isLabelledByPair } from '../src/denoising/entity-pairs.js';
import { runRounds } from '../src/denoising/rounds.js';
import { computeLogitGradient } from '../src/denoising/sparse-classifier.js';
import { denoise, encodePhrases, RelationModel } from '../src/index.js';
import { addLabelNoise, createSyntheticExamples, TINY } from './examples.js';

const ENGLISH = {
  founded: [' founded ', ' , the founder of '],
  joined: [' joined ', ' works for '],
  NA: [' and ', ' wrote about ', ' never visited ', ' , unlike ', ' read the news of '],
};
const CHINESE = {
  founded: ['创办了', '一手建立'],
  joined: ['加入了', '任职于'],
  NA: ['和', '谈到', '从未去过', '不同于', '读到关于'],
};
/** It does not exist, so a call that loads the encoder fails. */
const NO_ENCODER = { encoder: '/nonexistent/encoder' };

const createRow = (head, phrase, tail, relation) => ({
  text: `${head}${phrase}${tail}.`,
  h: { name: head },
  t: { name: tail },
  relation,
});

/** Synthetic distant supervision: a pair has one label in four sentences, and 60% of the relation labels are wrong. */
function createDistantRows(phrases, pairCount = 300) {
  const random = new Random(1);
  return Array.from({ length: 4 * pairCount }, (_, row) => {
    const pair = Math.floor(row / 4);
    const relation = ['founded', 'joined', 'NA', 'NA', 'NA'][pair % 5];
    const truth = random.uniform() < 0.4 ? relation : 'NA';
    const phrase = phrases[truth][random.integer(phrases[truth].length)];
    return { ...createRow(`P${pair}`, phrase, `Q${pair}`, relation), truth };
  });
}

const distant = createDistantRows(ENGLISH);
const getFraction = (rows, predicate) => rows.filter(predicate).length / rows.length;

it.each([
  ['English', ENGLISH, {}],
  ['Chinese', CHINESE, {}],
  ['cross-entropy', ENGLISH, { negativeTraining: false }],
])('corrects noise of over a half that follows the pair: %s', async (_, phrases, options) => {
  const rows = createDistantRows(phrases);
  const verdicts = await denoise({ distant: rows }, { ...NO_ENCODER, ...options });
  expect(getFraction(verdicts, ({ label }, row) => label === rows[row].truth)).toBeGreaterThan(
    0.99,
  );
});

it("is not convinced by a phrase that only one pair's rows have", async () => {
  const repeated = Array.from({ length: 40 }, (_, day) => ({
    ...createRow('Ann', ' sneezed near ', 'Bolt', 'founded'),
    text: `On day ${day}, Ann sneezed near Bolt.`,
  }));
  const verdicts = await denoise({ distant: [...repeated, ...distant] }, NO_ENCODER);
  expect(verdicts.slice(0, 40).filter(({ verdict }) => verdict === 'kept')).toEqual([]);
});

it('keeps some rows of a relation that is too rare to learn', async () => {
  const rare = [' sued ', ' took to court ', ' accused '].map((phrase, index) =>
    createRow(`A${index}`, phrase, `B${index}`, 'sued'),
  );
  const verdicts = await denoise({ distant: [...rare, ...distant] }, NO_ENCODER);
  expect(verdicts.slice(0, 3).map(({ verdict }) => verdict)).toContain('kept');
});

it('detects labels that follow the pair, and not random noise or labels by sentence', () => {
  const detect = (rows, getLabel = (row) => row.relation) => {
    const names = [...new Set(['NA', ...rows.map(getLabel)])];
    const labels = rows.map((row) => names.indexOf(getLabel(row)));
    return isLabelledByPair(checkExamples(rows), labels, 0);
  };
  expect(detect(distant)).toBe(true);
  expect(detect(distant.slice(0, 80))).toBe(false);
  expect(detect(distant, (row) => row.truth)).toBe(false);
  expect(detect(addLabelNoise(createSyntheticExamples(400)))).toBe(false);
});

it('masks the names by code points', () => {
  const [example] = checkExamples([
    { text: '𠮷😀 Bolt hired Ann 𠮷', h: { name: 'Ann' }, t: { name: 'Bolt' } },
  ]);
  expect(getPairContext(example)).toEqual({
    before: '𠮷😀 ',
    between: ' hired ',
    after: ' 𠮷',
    isHeadFirst: false,
  });
});

describe('a pair with two relations', () => {
  it('keeps both where the sentence states both, and drops one that it does not state', async () => {
    const rows = Array.from({ length: 30 }, (_, pair) =>
      ['founded', 'joined'].map((relation) =>
        createRow(
          `A${pair}`,
          pair === 0 ? ' joined ' : ' started and still runs ',
          `B${pair}`,
          relation,
        ),
      ),
    ).flat();
    const unstated = [
      createRow('C', ' works for ', 'D', 'joined'),
      createRow('C', ' works for ', 'D', 'NA'),
    ];
    const verdicts = await denoise({ distant: [...rows, ...unstated, ...distant] }, NO_ENCODER);
    expect(new Set(verdicts.slice(2, 60).map(({ verdict }) => verdict))).toEqual(new Set(['kept']));
    expect(verdicts[1].verdict).toBe('kept');
    expect(verdicts[0].label).not.toBe('NA');
  });

  it('keeps both when denoising by row', async () => {
    const labels = Array.from({ length: 200 }, (_, row) => (row < 2 ? row : row % 3));
    const probabilities = labels.map((label, row) =>
      row < 2 ? [0.999, 0.00099, 0.00001] : [0, 1, 2].map((k) => (k === label ? 0.98 : 0.01)),
    );
    const decide = async (labelSets) =>
      runRounds({ labels, trusted: labels.map(() => false) }, async () => probabilities, {
        rule: 'posterior',
        rounds: 1,
        labelSets,
      });
    expect((await decide(undefined))[1].label).toBe(0);
    expect(
      (
        await decide([
          [0, 1],
          [1, 0],
        ])
      )
        .slice(0, 2)
        .map(({ label }) => label),
    ).toEqual([0, 1]);
  });
});

describe('descriptions', () => {
  const rows = [createRow('Bolt', ' was set up by ', 'Ann', 'founded'), ...distant];
  const reversed = { ...rows[0], h: rows[0].t, t: rows[0].h };

  it('support a phrase that no other row has, in their direction only', async () => {
    const descriptions = [{ relation: 'Founded', description: '{tail} was set up by {head}.' }];
    const data = { distant: [reversed, ...rows] };
    const [described, opposite] = await denoise(data, { descriptions });
    expect(described.verdict).toBe('kept');
    expect(opposite.verdict).not.toBe('kept');
    expect((await denoise(data))[0].verdict).not.toBe('kept');
  });

  it.each([
    [
      { descriptions: [{ relation: 'sold', description: 'sold' }] },
      /"sold" is not among the labels/,
    ],
    [{ descriptions: [{ relation: 'joined', description: '{head} joined' }] }, /once each/],
    [{ descriptions: [], noise: 'row' }, /descriptions.*by entity pair.*noise/],
    [{ noise: 'pair', recipe: 'sent' }, /recipe "default", but it is "sent"/],
    [{ noise: 'pair', denoiseEpochs: 1 }, /denoiseEpochs/],
  ])('reject %j', async (options, message) => {
    await expect(denoise({ distant }, options)).rejects.toThrow(message);
  });
});

it('requires "no relation" rows to denoise by pair', async () => {
  const related = distant.filter(({ relation }) => relation !== 'NA');
  await expect(denoise({ distant: related }, { noise: 'pair' })).rejects.toThrow(/no relation/);
});

it('trains on the result without warming up the encoder', async () => {
  const { training } = await RelationModel.train(
    { distant: distant.slice(0, 400) },
    { ...TINY, epochs: 1, extraction: false, holdOut: 0 },
  );
  expect(training.stages.map(({ stage }) => stage)).toEqual(['training']);
  expect(training.denoising.relabelled).toBeGreaterThan(60);
});

it('learns a phrase from reviews for other names, in predict, extract and the export', async () => {
  const engine = { threads: 1, precision: 'float32' };
  const trained = await RelationModel.train(
    { distant: distant.slice(0, 400) },
    { ...TINY, ...engine, epochs: 2, holdOut: 0 },
  );
  const createRows = (phrase, relation, first) =>
    Array.from({ length: 15 }, (_, i) =>
      createRow(`P${first + i}`, phrase, `Q${first + i}`, relation),
    );
  const unseen = createRows(' read the news of ', 'joined', 50);
  const predictAll = async (model, rows) =>
    new Set((await model.predict(rows)).map(({ relation }) => relation));
  expect(await predictAll(trained, unseen)).toEqual(new Set(['NA']));

  const reviews = [
    ...createRows(' read the news of ', 'joined', 0),
    ...createRows(' and ', 'NA', 0),
  ];
  await trained.learn(reviews);
  const directory = createTempDirectory();
  await trained.save(join(directory, 'model'));
  const model = await RelationModel.load(join(directory, 'model'), engine);
  expect(await predictAll(model, unseen)).toEqual(new Set(['joined']));
  expect(await predictAll(model, createRows(' and ', 'NA', 50))).toEqual(new Set(['NA']));
  expect((await model.embed(unseen))[0].slice(256)).toEqual(
    encodePhrases(checkExamples(unseen.slice(0, 1))),
  );

  const getConfidence = async () => {
    const { triples } = await model.extract([unseen[0].text], { minConfidence: 1e-6 });
    return Math.max(
      0,
      ...triples.filter(({ relation }) => relation === 'joined').map((triple) => triple.confidence),
    );
  };
  const learnedConfidence = await getConfidence();
  await model.exportOnnx(join(directory, 'model.onnx'));
  expect((await InferenceSession.create(join(directory, 'model.onnx'))).inputNames).toContain(
    'phrases',
  );
  await model.unlearn(reviews);
  expect(learnedConfidence).toBeGreaterThan(2 * (await getConfidence()));
  expect(await predictAll(model, unseen)).toEqual(new Set(['NA']));
});

it.each([true, false])('has the gradient of finite differences (isPositive: %s)', (isPositive) => {
  const [logits, labels, weight] = [[0.3, -1, 2, 0.5], [0, 3], 0.7];
  const softmax = (z) => z.map((x) => Math.exp(x) / z.reduce((sum, y) => sum + Math.exp(y), 0));
  const computeLoss = (p) =>
    -weight * (isPositive ? Math.log(p[0] * p[3]) / 2 : Math.log((1 - p[1]) * (1 - p[2])));
  const gradient = Float64Array.from(softmax(logits));
  computeLogitGradient(gradient, { labels, weight, isPositive });
  logits.forEach((z, k) => {
    const [above, below] = [1e-5, -1e-5].map((h) => computeLoss(softmax(logits.with(k, z + h))));
    expect(gradient[k]).toBeCloseTo((above - below) / 2e-5, 4);
  });
});
