// Knowledge about entities, and the files that a graph is written to.
import { existsSync, readFileSync } from 'node:fs';
import { Store } from 'oxigraph';
import { describe, expect, it } from 'vitest';
import { entitiesOf, entityId, EntityIndex, labelTexts, relationTypesOf } from '../src/index.js';
import { readEntities, readTriples, splitWords, textMarker, TypeRules } from '../src/index.js';
import { checkGraphDestination, writeEntities, writeGraph, writeTriples } from '../src/index.js';
import { createFile, createPath } from './files.js';

const SPECIAL_CHARACTERS = '=SUM(1) "a"\\" <b> . ; #\n𠮷\u0001 ends\\';
const head = {
  id: 'a b/../c>',
  name: SPECIAL_CHARACTERS,
  aliases: ['觀音', 'x;y'],
  type: 'rdf:type',
};
const tail = { id: '__proto__', name: '007', aliases: [] };
const evidence = [0.9, 0.5].map((confidence, offset) => ({
  document: 'C:\\texts\\',
  offset,
  text: SPECIAL_CHARACTERS,
  h: { name: '=', pos: [0, 1] as const },
  t: { name: 'SUM', pos: [1, 4] as const },
  confidence,
}));
const triple = { head, relation: '别称 (of).', tail, confidence: 0.9, evidence };
const graph = { entities: [head, tail], triples: [triple] };

/** Parses RFC 4180 as neo4j-admin does: unlike table-io, it removes no formula guard. */
function readRows(file: string) {
  const rows: string[][] = [[]];
  for (const [, quoted, plain, end] of readFileSync(file, 'utf8').matchAll(
    /(?:"((?:[^"]|"")*)"|([^,\n]*))([,\n])/gy,
  )) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? plain);
    if (end === '\n') rows.push([]);
  }
  return rows
    .slice(1, -1)
    .map((cells) => Object.fromEntries(rows[0].map((name, index) => [name, cells[index]])));
}

describe('writeGraph', () => {
  it('writes a triple on each line of JSONL', async () => {
    const [file] = await writeGraph(createPath('jsonl'), graph);
    expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual(triple);
  });

  it('writes Turtle that Oxigraph parses to the same triple, with every text as a literal', async () => {
    const [file] = await writeGraph(createPath('ttl'), graph, { baseIri: 'https://example.org/' });
    const store = new Store();
    store.load(readFileSync(file, 'utf8'), { format: 'text/turtle' });
    const findObjects = (ending: string, subject = null) =>
      store
        .match(subject, null, null, null)
        .filter(({ predicate }) => predicate.value.endsWith(ending))
        .map(({ object }) => object);
    const [[subject], [predicate], [object]] = ['#subject', '#predicate', '#object'].map((role) =>
      findObjects(role),
    );
    expect(store.match(subject, predicate, object, null)).toHaveLength(1);
    expect(decodeURIComponent(subject.value)).toBe(`https://example.org/entity/${head.id}`);
    const labels = [subject, predicate, object].map((node) => findObjects('#label', node)[0].value);
    expect(labels).toEqual([SPECIAL_CHARACTERS, triple.relation, '007']);
    expect(new Set(findObjects('#altLabel').map(({ value }) => value))).toEqual(
      new Set(head.aliases),
    );
    expect(findObjects(':text').map(({ value }) => value)).toEqual([
      SPECIAL_CHARACTERS,
      SPECIAL_CHARACTERS,
    ]);
    expect(
      findObjects(':confidence')
        .map(({ value }) => Number(value))
        .sort(),
    ).toEqual([0.5, 0.9, 0.9]);
  });

  it('writes nodes and relationships for Neo4j, with every name verbatim', async () => {
    const files = await writeGraph(createPath('csv'), graph);
    const [[relationship], nodes] = files.map(readRows);
    expect([relationship[':START_ID'], relationship[':END_ID']]).toEqual(
      nodes.map((node) => node['id:ID']),
    );
    expect(relationship).toMatchObject({ ':TYPE': triple.relation, 'confidence:double': '0.9' });
    expect(JSON.parse(relationship.evidence)).toEqual(evidence);
    expect(relationship.head).toBe(SPECIAL_CHARACTERS);
    expect(nodes.map(({ name }) => name)).toEqual([SPECIAL_CHARACTERS, '007']);
    expect(nodes[0]).toMatchObject({ ':LABEL': 'Entity;rdf:type', 'aliases:string[]': '觀音' });
    expect(JSON.parse(nodes[0].aliases_json)).toEqual(head.aliases);
  });

  it.each(['@home', '-ase', '+86', "'quoted", 'C:\\dir\\', 'a;b'])(
    'does not alter %s for Neo4j',
    async (name) => {
      const entity = { id: name, name, aliases: [], type: name };
      const triples = [{ ...triple, head: entity, relation: name }];
      const files = await writeGraph(createPath('csv'), { entities: [entity, tail], triples });
      const [[relationship], [node]] = files.map(readRows);
      expect(node).toMatchObject({ 'id:ID': name, name, type: name });
      expect(node[':LABEL']).toBe(name === 'a;b' ? 'Entity' : `Entity;${name}`);
      expect(relationship).toMatchObject({ ':START_ID': name, head: name, ':TYPE': name });
    },
  );

  it('writes a table for spreadsheets, with no formula, that reads back as triples', async () => {
    const [file] = await writeGraph(createPath('tsv'), graph);
    expect(readFileSync(file, 'utf8')).not.toMatch(/[\t\n]"?=/);
    expect(await readTriples(file)).toEqual([
      { head: SPECIAL_CHARACTERS, relation: triple.relation, tail: '007', headType: head.type },
    ]);
  });

  it("replaces the user's nodes file only with overwrite, and otherwise writes neither file", async () => {
    const nodesFile = createFile('name\n', 'nodes.csv');
    const file = nodesFile.replace('.nodes', '');
    const error = { code: 'UNSAFE_OUTPUT', location: { file: nodesFile } };
    await expect(checkGraphDestination(file)).rejects.toMatchObject(error);
    await expect(writeGraph(file, graph)).rejects.toMatchObject(error);
    expect([existsSync(file), readFileSync(nodesFile, 'utf8')]).toEqual([false, 'name\n']);
    await writeGraph(file, graph, { overwrite: true });
    expect(readRows(nodesFile)).toHaveLength(2);
  });

  it('never replaces an input, and rejects a bad name or IRI', async () => {
    const input = createFile('name\n', 'nodes.csv');
    const file = input.replace('.nodes', '');
    await expect(writeGraph(file, graph, { inputs: [input] })).rejects.toMatchObject({
      code: 'UNSAFE_OUTPUT',
    });
    await expect(writeGraph(createPath('xlsx'), graph)).rejects.toThrow('.csv or .ttl');
    await expect(writeGraph(createPath('ttl'), graph, { baseIri: 'a:b> <c/' })).rejects.toThrow(
      'IRI',
    );
  });
});

describe('knowledge', () => {
  const triples = [
    { head: 'Acme', relation: 'in', tail: 'Oslo', headType: 'firm', tailType: 'city' },
  ];
  const entities = [{ name: 'Acme', aliases: ['Acme, Inc.'], type: 'firm', id: 'Q1' }];

  it('reads back the tables that it wrote', async () => {
    const [triplesFile, entitiesFile] = [createPath('csv'), createPath('xlsx')];
    await writeTriples(triplesFile, triples);
    await writeEntities(entitiesFile, entities);
    expect(await readTriples(triplesFile)).toEqual(triples);
    expect(await readEntities(entitiesFile)).toEqual(entities);
  });

  it('recovers aliases, ids and types from labelled examples', async () => {
    const { examples } = await labelTexts(['Acme, Inc. is in OSLO.'], { triples, entities });
    expect(entitiesOf(examples)).toEqual([entities[0], { name: 'Oslo', type: 'city' }]);
    expect(relationTypesOf(examples, { noRelationLabels: ['IN'] })).toEqual([]);
    expect(relationTypesOf(examples)).toEqual([
      { relation: 'in', headType: 'firm', tailType: 'city' },
    ]);
  });

  it('lets a list overrule a lower-priority source, which adds missing fields', () => {
    const index = new EntityIndex([{ name: 'ACME', id: 'mine' }, { name: 'AC' }]);
    index.supplement([{ name: 'Acme', aliases: ['Acme Ltd', 'AC'], type: 'firm', id: 'Q1' }]);
    const getCandidates = (name: string) =>
      index.names.get(name)?.entities.map(({ id, type }) => [id, type]);
    expect(getCandidates('acme ltd')).toEqual([['mine', 'firm']]);
    expect(getCandidates('AC')).toEqual([[entityId('AC'), undefined]]);
  });

  it('constrains only the types and relations that it knows', () => {
    const isAllowed = (rules: TypeRules, headType?: string, relation = 'in') =>
      rules.allows({ relation, headType, tailType: 'City' });
    const [declared, observed] = [new TypeRules(triples), new TypeRules([], triples)];
    expect(['firm', undefined, 'city', 'ship'].map((type) => isAllowed(declared, type))).toEqual([
      true,
      true,
      false,
      false,
    ]);
    expect(['firm', 'city', 'ship'].map((type) => isAllowed(observed, type))).toEqual([
      true,
      false,
      true,
    ]);
    expect(isAllowed(declared, 'city', 'near')).toBe(true);
    expect(isAllowed(new TypeRules([{ relation: 'in' }], triples), 'city')).toBe(true);
  });

  it('splits words so that any name is a run of them', () => {
    const words = splitWords('𠮷音Ta\u0304ra, subway', new Set([12]));
    expect(words.map(({ text }) => text)).toEqual(['𠮷', '音', 'Ta\u0304ra', ',', 'sub', 'way']);
    expect(words.at(-1)?.pos).toEqual([12, 15]);
  });
});

it('marks names by code points, in passages that concatenate to the full text', () => {
  const sentence = { text: '𠮷 is 007.', h: { pos: [0, 1] }, t: { pos: [5, 8] } };
  const mark = textMarker({
    entities: [head, tail],
    triples: [{ ...triple, evidence: [{ ...sentence, document: 'a', offset: 3 }] }],
  });
  expect(mark({ id: 'a', text: '😀. 𠮷 is 007. End' })).toEqual([
    { pieces: [{ text: '😀. ' }], triples: [] },
    {
      pieces: [
        { text: '𠮷', entity: head.id },
        { text: ' is ' },
        { text: '007', entity: tail.id },
        { text: '.' },
      ],
      triples: [0],
    },
    { pieces: [{ text: ' End' }], triples: [] },
  ]);
  expect(mark({ id: 'a', text: 'Another text' })).toEqual([
    { pieces: [{ text: 'Another text' }], triples: [] },
  ]);
});

it('names the page of the evidence in every format', async () => {
  const [head, tail] = ['Acme', 'Bolt'].map((name) => ({ id: name, name, aliases: [] }));
  const mentions = {
    h: { name: 'Acme', pos: [0, 4] },
    t: { name: 'Bolt', pos: [10, 14] },
  } as const;
  const evidence = [
    { document: 'a.pdf', page: 12, offset: 0, text: 'Acme owns Bolt.', ...mentions, confidence: 1 },
  ];
  const triples = [{ head, relation: 'owns', tail, confidence: 1, evidence }];
  const expected = {
    jsonl: '"page":12',
    csv: '""page"":12',
    ttl: 'fl:page 12',
    tsv: 'a.pdf\t12\t',
  };
  for (const [extension, text] of Object.entries(expected)) {
    const [file] = await writeGraph(createPath(extension), { entities: [head, tail], triples });
    expect(readFileSync(file, 'utf8')).toContain(text);
  }
});
