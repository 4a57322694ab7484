import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, relative } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { describe, expect, it } from 'vitest';
import { entityId, ProjectGraph, readDecisions, splitSentences } from '../src/index.js';
import { checkExamples, mergeGoldRows, writeDecisions, writeGraph } from '../src/index.js';
import { createFile, createPath } from './files.js';

/** A model that reads "A verb B." by pattern. `links` maps a surface form to its entity's id and name. */
function createModel(model: string, { links = {}, skip = '', symmetric = [] } = {}) {
  const toEntity = (form: string) => ({
    id: entityId(form),
    name: form,
    aliases: [],
    ...links[form],
  });
  const extract = async (documents) => ({
    entities: [],
    triples: documents.flatMap(({ id, text: content }) =>
      splitSentences(content).flatMap(({ text, offset }) => {
        const [, head, relation, tail] = /^(\w+) (\w+s) (\w+)\./.exec(text) ?? [];
        if (!head || text === skip) return [];
        const h = { name: head, pos: [0, head.length] };
        const t = { name: tail, pos: [text.length - 1 - tail.length, text.length - 1] };
        const confidence = head === 'Acme' ? 0.9 : 0.6;
        const evidence = [{ document: id, offset, text, h, t, confidence }];
        return { head: toEntity(head), relation, tail: toEntity(tail), confidence, evidence };
      }),
    ),
  });
  return { model, extract, symmetric };
}

const TEXTS = {
  a: '𠮷 wrote this. Acme owns Bolt. Bolt sues Core. Core and Dyno met Echo and Flux.',
  b: 'AcmeCorp owns Bolt. Dyno owns Echo. Acme owns Bolt.',
};

async function createGraph(texts: Record<string, string> = TEXTS, model = createModel('v1')) {
  const path = createPath('graph');
  const graph = await ProjectGraph.open(path, { create: true });
  for (const [id, text] of Object.entries(texts)) await graph.setSource({ id }, [{ id, text }]);
  await graph.extract(model);
  const format = ({ triples }) =>
    triples
      .map(({ head, relation, tail, status }) =>
        [head.name, relation, tail.name, ...(status === 'accepted' ? '✓' : '')].join(' '),
      )
      .sort();
  /** The graph that was updated incrementally must equal one that replays the file. */
  const listTriples = async () => {
    const reopened = await ProjectGraph.open(path);
    expect(format(reopened.exportGraph())).toEqual(format(graph.exportGraph()));
    expect(reopened.exportGoldRows()).toEqual(graph.exportGoldRows());
    return format(graph.exportGraph());
  };
  const listGold = () =>
    checkExamples(graph.exportGoldRows()).map(
      (row) => `${row.h.name} ${row.relation} ${row.t.name}`,
    );
  return { path, graph, listTriples, listGold };
}

function decideTriple(action, triple: string, fields = {}) {
  const [head, relation, tail] = triple.split(' ');
  return { action, head, relation, tail, ...fields };
}
const MARKED = { document: 'a', sentence: 'Core and Dyno met Echo and Flux.' };

describe('documents', () => {
  it('merges their triples, and extracts only those that are new or changed', async () => {
    const { graph, listTriples } = await createGraph();
    const [{ evidence }] = graph.findTriples({ count: 1 }).triples;
    expect(evidence.map(({ document, offset }) => `${document} ${offset}`)).toEqual([
      'a 14',
      'b 36',
    ]);
    await graph.setSource({ id: 'a' }, [{ id: 'a', text: TEXTS.a }]);
    await graph.setSource({ id: 'b' }, [{ id: 'b', text: 'Dyno owns Flux.' }]);
    expect(graph.getStatus().sources.map(({ models }) => models.length)).toEqual([1, 0]);
    expect(await graph.extract(createModel('v1'))).toMatchObject({ extractedDocuments: 1 });
    expect(await listTriples()).toEqual(['Acme owns Bolt', 'Bolt sues Core', 'Dyno owns Flux']);
  });

  it('removes a document with its text, and applies its decisions again if it returns', async () => {
    const { path, graph, listTriples, listGold } = await createGraph();
    graph.decide([decideTriple('accept', 'Bolt sues Core')]);
    expect(() => graph.removeDocuments(['a', 'z'])).toThrow(/no document "z"/);
    expect(graph.removeDocuments(['a'])).toBe(1);
    expect(readFileSync(path, 'latin1')).not.toContain('wrote this');
    expect([await listTriples(), listGold()]).toEqual([
      ['Acme owns Bolt', 'AcmeCorp owns Bolt', 'Dyno owns Echo'],
      [],
    ]);
    await graph.setSource({ id: 'a' }, [
      { id: 'a', text: `😀 New. ${TEXTS.a}`, pageOffsets: [0, 9] },
    ]);
    const [{ evidence }] = graph.findTriples({ statuses: ['accepted'] }).triples;
    expect(evidence).toMatchObject([{ offset: 37, page: 2 }]);
  });

  it('gives equal ids a suffix, which stays with its source', async () => {
    const { graph } = await createGraph({});
    const setSource = (id, count) =>
      graph.setSource({ id }, Array(count).fill({ id: 'row', text: id }));
    const listIds = () => Array.from(graph.readDocuments(), ({ id, text }) => `${id}=${text}`);
    await setSource('x', 2);
    await setSource('y', 1);
    await setSource('x', 2);
    expect(listIds()).toEqual(['row=x', 'row (2)=x', 'row (3)=y']);
    graph.removeDocuments(['x']);
    await setSource('y', 1);
    expect(listIds()).toEqual(['row (3)=y']);
  });

  it('identifies a file by its path from the graph, however that is written', async () => {
    const { graph } = await createGraph({});
    const file = createFile('text\nAcme owns Bolt.\nBolt sues Core.\n', 'csv');
    await graph.addFiles([file]);
    writeFileSync(file, 'text\nAcme owns Core.\n');
    await graph.addFiles([relative('.', file)]);
    expect([...graph.readDocuments()]).toEqual([
      { id: `${basename(file)}:2`, text: 'Acme owns Core.' },
    ]);
    expect(graph.removeDocuments([file])).toBe(1);
  });

  it('resumes an extraction after the last stored batch', async () => {
    const { graph } = await createGraph({ a: TEXTS.a.padEnd(50_000), b: TEXTS.b });
    const model = createModel('v2');
    const extract = (batch) =>
      batch[0].id === 'b' ? Promise.reject(new Error('killed')) : model.extract(batch);
    await expect(graph.extract({ ...model, extract })).rejects.toThrow('killed');
    expect(graph.getStatus().sources.map(({ models }) => models[0].model)).toEqual(['v2', 'v1']);
    expect(await graph.extract(model)).toMatchObject({ extractedDocuments: 1 });
  });
});

describe('decisions', () => {
  const DECISIONS = [
    decideTriple('accept', 'acme OWNS Bolt'),
    decideTriple('reject', 'Bolt sues Core'),
    decideTriple('relabel', 'Dyno owns Echo', { newRelation: 'supplies', reverse: true }),
    decideTriple('add', 'Core meets Echo', MARKED),
    decideTriple('add', 'Flux owns Core'),
    { action: 'merge', entity: 'AcmeCorp', into: 'Acme' },
  ];
  const DECIDED = [
    'Acme owns Bolt ✓',
    'Core meets Echo ✓',
    'Echo supplies Dyno ✓',
    'Flux owns Core ✓',
  ];

  it('last through a model that misses triples and gives entities other ids', async () => {
    const { graph, listTriples, listGold } = await createGraph();
    graph.decide(DECISIONS);
    const gold = ['Acme owns Bolt', 'Echo supplies Dyno', 'Core meets Echo', 'Bolt NA Core'];
    expect([await listTriples(), listGold()]).toEqual([DECIDED, gold]);
    const links = { Bolt: { id: 'Q1' }, Dyno: { id: 'Q2' } };
    await graph.extract(createModel('v2', { links, skip: 'Dyno owns Echo.' }));
    expect([await listTriples(), listGold()]).toEqual([DECIDED, gold]);
    await graph.setSource({ id: 'c' }, ['Bolt sues Core. Dyno owns Echo. AcmeCorp owns Bolt.']);
    await graph.extract(createModel('v3'));
    expect(await listTriples()).toEqual(DECIDED);
  });

  it('reject the same mentions when a later model links them to another entity', async () => {
    const { graph, listTriples } = await createGraph({ a: TEXTS.a });
    graph.decide([decideTriple('reject', 'Bolt sues Core')]);
    await graph.extract(createModel('v2', { links: { Core: { id: 'Q7', name: 'Core Ltd' } } }));
    expect(await listTriples()).toEqual(['Acme owns Bolt']);
  });

  it.each([
    ['reject', {}, []],
    ['relabel', { newRelation: 'supplies' }, ['Acme supplies Bolt ✓']],
  ])('%s a triple that a later merge states again', async (action, fields, expected) => {
    const texts = { a: 'Acme owns Bolt.', b: 'AcmeCorp owns Bolt.' };
    const { graph, listTriples } = await createGraph(texts);
    graph.decide([
      decideTriple(action, 'Acme owns Bolt', fields),
      { action: 'merge', entity: 'AcmeCorp', into: 'Acme' },
    ]);
    expect(await listTriples()).toEqual(expected);
    graph.removeDocuments(['a']);
    expect(await listTriples()).toEqual([]);
  });

  it('follow a table row to its new row number', async () => {
    const { graph, listTriples } = await createGraph({});
    const setRows = async (texts: string[]) => {
      const documents = texts.map((text, row) => ({ id: `t.csv:${row + 2}`, text }));
      await graph.setSource({ id: 't.csv' }, documents);
      await graph.extract(createModel('v1'));
    };
    const texts = ['Acme bought Bolt.', 'Jordan owns Echo.'];
    await setRows(texts);
    graph.decide([
      decideTriple('add', 'Acme owns Bolt', { document: 't.csv:2', sentence: texts[0] }),
      { action: 'split', entity: 'Jordan', document: 't.csv:3', newName: 'Michael' },
    ]);
    await setRows(['A new row.', 'Jordan owns Petra.', ...texts]);
    expect(await listTriples()).toEqual([
      'Acme owns Bolt ✓',
      'Jordan owns Petra',
      'Michael owns Echo',
    ]);
  });

  it('give no gold link for an alias that names two entities', async () => {
    const { graph } = await createGraph({ a: 'Jordan owns Echo.', b: 'Jordan owns Petra.' });
    graph.decide([
      { action: 'split', entity: 'Jordan', document: 'a', newName: 'Michael' },
      decideTriple('accept', 'Michael owns Echo'),
    ]);
    const [{ extra }] = graph.exportGoldRows();
    expect([extra['h.entity'], extra['t.entity']]).toEqual([undefined, 'Echo']);
  });

  it('apply to both directions of a symmetric relation', async () => {
    const model = createModel('v1', { symmetric: ['meets'] });
    const { graph, listTriples } = await createGraph({ a: 'Acme meets Bolt.' }, model);
    graph.decide([decideTriple('reject', 'Bolt meets Acme')]);
    await graph.setSource({ id: 'a' }, ['Bolt meets Acme.']);
    await graph.extract(model);
    expect(await listTriples()).toEqual([]);
  });

  it('split an alias or the mentions in one document, with their status', async () => {
    const { graph, listTriples } = await createGraph({ ...TEXTS, c: 'AcmeCorp buys Acme.' });
    const before = await listTriples();
    graph.decide([{ action: 'merge', entity: 'AcmeCorp', into: 'Acme' }]);
    expect(graph.getEntity('AcmeCorp')).toMatchObject({ name: 'Acme', triples: 1 });
    graph.decide([{ action: 'split', entity: 'Acme', alias: 'AcmeCorp' }]);
    expect(await listTriples()).toEqual(before);
    expect(graph.getEntity('Acme').aliases).toEqual([]);
    expect(graph.getEntity('AcmeCorp').name).toBe('AcmeCorp');
    graph.decide([
      decideTriple('reject', 'AcmeCorp owns Bolt'),
      { action: 'split', entity: 'Bolt', document: 'b', newName: 'Bolt (tool)' },
    ]);
    expect((await listTriples()).filter((triple) => triple.includes('tool'))).toEqual([
      'Acme owns Bolt (tool)',
    ]);
  });

  it('are undone one at a time, and another process sees each change', async () => {
    const { path, graph, listTriples } = await createGraph();
    const before = await listTriples();
    const other = await ProjectGraph.open(path);
    const { applied } = other.decide(DECISIONS);
    expect(await listTriples()).toEqual(DECIDED);
    const rejection = other.decide([decideTriple('reject', 'Acme owns Bolt')]).applied;
    expect(await listTriples()).toEqual(DECIDED.slice(1));
    other.undo(rejection);
    expect(await listTriples()).toEqual(DECIDED);
    other.undo([applied[1]]);
    expect(await listTriples()).toContain('Bolt sues Core');
    expect(() => other.undo(applied)).toThrow(/no decision with the id 2/);
    other.undo(graph.listDecisions().map(({ id }) => id));
    expect(await listTriples()).toEqual(before);
  });

  it('give "no relation" rows only for pairs that a reviewer has seen and nothing links', async () => {
    const { graph, listGold } = await createGraph();
    graph.decide([
      decideTriple('add', 'Core meets Echo', MARKED),
      decideTriple('add', 'Dyno meets Echo', MARKED),
      decideTriple('add', 'Flux NA Echo', MARKED),
      decideTriple('reject', 'Bolt sues Core'),
      decideTriple('add', 'Core owes Bolt', { document: 'a', sentence: 'Bolt sues Core.' }),
    ]);
    expect(listGold().slice(2)).toEqual(['Core owes Bolt', 'Flux NA Echo', 'Core NA Dyno']);
    const [sentence] = graph.findSentences({ search: 'MET' }).sentences;
    expect([sentence.triples.length, sentence.unrelated.length]).toEqual([2, 1]);
  });

  it.each(['csv', 'xlsx', 'jsonl'])('apply to another graph from a %s file, once', async (type) => {
    const [first, second] = [await createGraph(), await createGraph()];
    first.graph.decide(DECISIONS);
    const file = createPath(type);
    await writeDecisions(file, first.graph.exportDecisions());
    second.graph.decide(await readDecisions(file));
    expect([await second.listTriples(), second.listGold()]).toEqual([DECIDED, first.listGold()]);
    expect(second.graph.decide(await readDecisions(file))).toMatchObject({
      applied: [],
      unchanged: DECISIONS.length,
    });
  });

  it('are read from the TSV export with an added column, and list unknown triples', async () => {
    const { graph, listTriples } = await createGraph({ a: TEXTS.a });
    const [file] = await writeGraph(createPath('tsv'), graph.exportGraph());
    const [header, first, second] = readFileSync(file, 'utf8').trim().split(/\r?\n/);
    const rows = [`${header}\tDecision`, `${first}\t`, `${second}\t Reject`];
    writeFileSync(file, [...rows, `${second.replace('Core', 'Cor')}\t接受`].join('\r\n'));
    expect(graph.decide(await readDecisions(file)).skippedRows).toMatchObject([{ file, row: 4 }]);
    expect(await listTriples()).toEqual(['Acme owns Bolt']);
  });

  it.each([
    [decideTriple('accept', 'Bolt owns Acme'), /no triple "Bolt"/],
    [decideTriple('relabel', 'Acme owns Bolt'), /different relation/],
    [decideTriple('add', 'Acme owns acme'), /same entity/],
    [decideTriple('add', 'Acme owns Core', MARKED), /Acme/],
    [decideTriple('add', 'Core owns Echo', { ...MARKED, document: 'b' }), /does not contain/],
    [{ action: 'merge', entity: 'Acme', into: 'Acne' }, /no entity "Acne"/],
    [{ action: 'split', entity: 'Acme', alias: 'Other' }, /no mention/],
    [{ action: 'split', entity: 'Acme', document: 'a' }, /new name/],
    [{ action: 'accept', head: 'Acme' }, /invalid decision/],
  ])('reject %j', async (decision, expected) => {
    const { graph } = await createGraph();
    expect(() => graph.decide([decision])).toThrow(expected);
    expect(graph.listDecisions()).toEqual([]);
  });
});

it('merges gold rows so that a later source wins, and a relation replaces "no relation"', () => {
  const createRows = (text, ...relations) =>
    checkExamples(relations.map((relation) => ({ text, h: 'A', t: 'B', relation })));
  const first = [...createRows('A or B', 'owns'), ...createRows('A, B', '0', 'owns', 'sues')];
  const merged = mergeGoldRows([first, createRows('A or B', 'NA')], ['0']);
  expect(merged.map(({ relation }) => relation)).toEqual(['NA', 'owns', 'sues']);
});

it('filters by name, neighborhood, relation and confidence', async () => {
  const { graph } = await createGraph();
  const count = (query) => graph.findTriples(query).total;
  expect(
    [{ search: 'ＣＯＲ' }, { relations: ['Sues'] }, { minConfidence: 0.7 }].map(count),
  ).toEqual([2, 1, 1]);
  expect([1, 2].map((depth) => count({ entity: 'Acme', depth }))).toEqual([1, 3]);
  graph.decide([decideTriple('accept', 'Dyno owns Echo')]);
  expect(graph.exportGraph({ minConfidence: 0.95 }).triples).toMatchObject([{ confidence: 1 }]);
  expect(graph.findEntities('acme').map(({ name }) => name)).toEqual(['Acme', 'AcmeCorp']);
});

it('creates a private file, and never writes to a file of another kind', async () => {
  expect(statSync((await createGraph({})).path).mode & 0o077).toBe(0);
  await expect(ProjectGraph.open(createPath('graph'))).rejects.toThrow(/does not exist/);
  const [database, text] = [createPath('db'), createFile('Some notes that are not a database.')];
  using other = new DatabaseSync(database);
  other.exec('CREATE TABLE notes (text)');
  for (const file of [database, text]) {
    const content = readFileSync(file);
    await expect(ProjectGraph.open(file, { create: true })).rejects.toThrow(/project graph/);
    expect(readFileSync(file)).toEqual(content);
  }
});
