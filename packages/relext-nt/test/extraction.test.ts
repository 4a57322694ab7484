import { Random } from '@fewlabel/core';
import { entityId } from '@fewlabel/relation-data';
import { createTempDirectory } from '@fewlabel/test-kit';
import { beforeAll, expect, it } from 'vitest';
import { RelationModel } from '../src/index.js';
import { getFixturePath, TINY } from './examples.js';

const WORDS = 'storm flood fire smoke virus fever rain box bag river lake stone'.split(' ');
const UNSEEN = 'fish apple';
const getType = (name) => (['box', 'bag'].includes(name) ? 'vessel' : 'thing');

/** Synthetic sentences. "saw" states a cause that is named second, "led to" two relations, and "and" none. */
function createExamples(count) {
  const random = new Random(4);
  const pick = (list) => list[random.integer(list.length)];
  const name = () =>
    random.integer(3) ? pick(WORDS) : `${pick([...WORDS, 'fish'])} ${pick([...WORDS, 'apple'])}`;
  const VERBS = { caused: 'cause', saw: 'cause', holds: 'container', and: 'NA', 'led to': 'cause' };
  return Array.from({ length: count }, () => {
    const verb = pick(Object.keys(VERBS));
    const names = [['holds', 'led to'].includes(verb) ? pick(['box', 'bag']) : name(), name()];
    const start = pick(['The ', 'Today the ']);
    const text = `${start}${names[0]} ${verb} the ${names[1]}.`;
    const [first, second] = [start.length, text.length - 1 - names[1].length].map((at, i) => ({
      pos: [at, at + names[i].length],
      name: names[i],
      type: getType(names[i]),
    }));
    const [h, t] = verb === 'saw' ? [second, first] : [first, second];
    const relations = verb === 'led to' ? ['cause', 'container'] : [VERBS[verb]];
    return h.name === t.name ? [] : relations.map((relation) => ({ text, h, t, relation }));
  })
    .flat()
    .filter(({ text }) => !text.includes(UNSEEN));
}

const gold = createExamples(600);
const listTriples = ({ triples }) =>
  triples.map(({ head, relation, tail }) => `${head.name} ${relation} ${tail.name}`).sort();

const trainedStages = new Set();
let model;
beforeAll(async () => {
  model = await RelationModel.train(
    { gold },
    {
      ...TINY,
      epochs: 1,
      extractionEpochs: 10,
      onProgress: ({ stage }) => /train|extract/.test(stage) && trainedStages.add(stage),
    },
  );
}, 120_000);

it('finds triples with their direction, in one pass a sentence', async () => {
  const graph = await model.extract([
    'The fire caused the smoke. The flood saw the rain. The lake and the stone.',
    'The box holds the virus.',
  ]);
  expect(listTriples(graph)).toEqual([
    'box container virus',
    'fire cause smoke',
    'rain cause flood',
  ]);
  expect(graph).toMatchObject({ documents: 2, sentences: 4, passes: 4 });
  expect((await model.extract([`${WORDS.join(' and ')}.`])).passes).toBe(1);
});

it('finds a name that it has not seen, unless told not to', async () => {
  const texts = [`The ${UNSEEN} caused the fever.`];
  const graph = await model.extract(texts);
  expect(listTriples(graph)).toEqual([`${UNSEEN} cause fever`]);
  expect(graph.triples[0].head).toMatchObject({ id: entityId(UNSEEN), type: 'thing' });
  expect(listTriples(await model.extract(texts, { newNames: false }))).toEqual([]);
  expect(
    listTriples(await model.extract(texts, { newNames: false, entities: [{ name: UNSEEN }] })),
  ).toEqual(listTriples(graph));
});

it('merges aliases, and points its evidence into the documents', async () => {
  const documents = [
    { id: 'a', text: '🙏\r\n\r\nThe STORM caused the flood. The rain caused the storm.' },
    { id: 'b', text: 'The rain caused the flood.' },
  ];
  const entities = [{ name: 'storm', aliases: ['rain'], id: 'Q1' }];
  const { triples } = await model.extract(documents, { entities });
  expect(triples).toHaveLength(1);
  const [{ head, confidence, evidence }] = triples;
  expect(head).toEqual({ id: 'Q1', name: 'storm', aliases: ['rain', 'STORM'], type: 'thing' });
  expect(confidence).toBe(Math.max(...evidence.map((sentence) => sentence.confidence)));
  const spelled = evidence.map(({ document, offset, h }) =>
    [...documents.find(({ id }) => id === document).text]
      .slice(offset + h.pos[0], offset + h.pos[1])
      .join(''),
  );
  expect(spelled).toEqual(['STORM', 'rain']);
});

it('reads a shared alias as the entity that the document last named', async () => {
  const entities = ['fire', 'virus'].map((name) => ({ name, aliases: ['stone'] }));
  const claim = 'The stone caused the fever.';
  expect(
    listTriples(await model.extract([`The fire and the virus. ${claim}`, claim], { entities })),
  ).toEqual(['stone cause fever', 'virus cause fever']);
});

it('enforces the types seen in training, or to those given', async () => {
  const texts = ['The box holds the fire.'];
  const entities = [{ name: 'box', type: 'Thing' }];
  expect(listTriples(await model.extract(texts, { entities }))).toEqual([]);
  const relationTypes = [{ relation: 'Container', headType: 'thing' }];
  expect(listTriples(await model.extract(texts, { entities, relationTypes }))).toEqual([
    'box container fire',
  ]);
  expect(listTriples(await model.extract(texts, { relationTypes }))).toEqual([]);
  const { warnings } = await model.extract(texts, { relationTypes: [{ relation: 'contianer' }] });
  expect(warnings.join()).toContain('does not have: contianer');
});

it('gives no triple for a label that is declared as no relation', async () => {
  const texts = ['The fire caused the smoke. The box holds the virus.'];
  expect(listTriples(await model.extract(texts, { negativeLabel: 'container' }))).toEqual([
    'fire cause smoke',
  ]);
});

it('gives a symmetric relation once', async () => {
  const texts = ['The fire caused the smoke. The smoke caused the fire.'];
  expect((await model.extract(texts)).triples).toHaveLength(2);
  const { triples } = await model.extract(texts, { symmetric: ['cause'] });
  expect(triples.map(({ evidence }) => evidence.map(({ h }) => h.name))).toEqual([
    ['fire', 'fire'],
  ]);
});

it('gives the same after a reload, and whatever else is read with a sentence', async () => {
  const [directory, texts] = [createTempDirectory(), gold.slice(0, 300).map(({ text }) => text)];
  await model.save(directory);
  const loaded = await RelationModel.load(directory, { threads: 1 });
  expect(await loaded.extract(texts)).toEqual(await model.extract(texts));
  const alone = [];
  for (const text of texts.slice(0, 10)) alone.push(...listTriples(await loaded.extract([text])));
  expect(listTriples(await loaded.extract(texts.slice(0, 10)))).toEqual([...new Set(alone)].sort());
  loaded.dispose();
  await expect(loaded.extract(texts)).rejects.toMatchObject({ code: 'DISPOSED' });
});

it('reads a sentence that is longer than the encoder in windows, each triple once', async () => {
  const options = { ...TINY, encoder: getFixturePath('tiny-xlm-r'), epochs: 1, maxTokens: 16 };
  const short = await RelationModel.train({ gold: gold.slice(0, 40) }, options);
  const text = `${'and '.repeat(60)}fire caused smoke`;
  const graph = await short.extract([text], { minConfidence: 1e-9, newNames: false });
  expect(graph.passes).toBeGreaterThan(3);
  expect(graph.triples.length).toBeGreaterThan(0);
  for (const { evidence } of graph.triples) expect(evidence).toMatchObject([{ text, offset: 0 }]);
});

it('says when a model cannot extract', async () => {
  const options = { ...TINY, epochs: 1, extraction: false };
  const without = await RelationModel.train({ gold: gold.slice(0, 20) }, options);
  await expect(without.extract(['x'])).rejects.toThrow('train it again');
});

it('rejects invalid options, accepts empty text, and can be cancelled', async () => {
  await expect(model.extract(['x'], { symmetric: ['likes'] })).rejects.toThrow(
    'labels: cause and container',
  );
  await expect(model.extract(['x'], { minConfidence: 40 })).rejects.toThrow('minConfidence');
  await expect(model.extract('x')).rejects.toThrow('an iterable of documents');
  expect(await model.extract(['', ' \n', '\u200b'])).toMatchObject({ triples: [], documents: 3 });
  const signal = AbortSignal.abort(new Error('stopped'));
  await expect(model.extract(['x'], { signal })).rejects.toThrow('stopped');
});

it('serves predict and extract from one training', async () => {
  expect(model.training.stages.map(({ stage }) => stage)).toEqual(['training']);
  expect([...trainedStages]).toEqual(['training']);
  const pair = { text: 'The flood saw the rain.', h: { name: 'rain' }, t: { name: 'flood' } };
  expect(await model.predict([pair])).toMatchObject([{ relation: 'cause' }]);
});

it('gives a pair both of its relations', async () => {
  expect(listTriples(await model.extract(['The bag led to the smoke.']))).toEqual([
    'bag cause smoke',
    'bag container smoke',
  ]);
});

it('scores exact triples from raw sentences', async () => {
  const createRow = (text, h, relation, t) => ({ text, h: { name: h }, t: { name: t }, relation });
  const rows = [
    createRow('The fire caused the smoke.', 'fire', 'cause', 'smoke'),
    createRow('The box holds the virus.', 'box', 'Container', 'virus'),
    // The model finds the reverse of the first of these, nothing in the second, and a triple in the third.
    createRow('The flood caused the rain.', 'rain', 'cause', 'flood'),
    createRow('The lake and the stone.', 'lake', 'near', 'stone'),
    createRow('The storm caused the fever.', 'storm', 'NA', 'fever'),
    createRow('The rain saw the river.', 'rain', 'cause(e2,e1)', 'river'),
  ];
  const evaluate = (options?) =>
    model.evaluateExtraction(rows, { includeTrained: true, ...options });
  const result = await evaluate();
  expect(result).toMatchObject({ sentences: 6, expected: 5, extracted: 5, correct: 3, f1: 0.6 });
  expect(result.relations[0]).toMatchObject({ relation: 'cause', support: 3, precision: 0.5 });
  expect(result.warningDetails).toMatchObject([{ params: { labels: ['near'] } }]);
  expect((await evaluate({ symmetric: ['cause'] })).correct).toBe(4);
  expect((await evaluate({ negativeLabel: 'Near' })).expected).toBe(4);
});

it('reports the held-out score that evaluateExtraction gives, at the fitted threshold', async () => {
  const { heldOut, minConfidence, calibrated } = model.training.extraction;
  expect(calibrated).toBe(true);
  expect(heldOut.f1).toBeGreaterThan(0.9);
  const { excluded, ...result } = await model.evaluateExtraction(gold);
  expect(result).toMatchObject({ ...heldOut, minConfidence });
  expect(excluded.trained).toBeGreaterThan(0.9 * gold.length);
  await expect(model.evaluateExtraction([])).rejects.toThrow('no examples');
});
