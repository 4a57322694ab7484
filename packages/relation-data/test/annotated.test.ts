import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openTable, writeTable } from '@fewlabel/table-io';
import { describe, expect, it } from 'vitest';
import { readExampleFiles, readExamples, writeExamples } from '../src/index.js';
import type { RelationExample } from '../src/index.js';
import { createFile, createPath, readContent, toJsonl } from './files.js';

const tokens = ['😀', 'Acme', 'owns', 'Bolt', 'Ltd', 'near', 'Oslo'];
const text = tokens.join(' ');
const owns = {
  text,
  h: { name: 'Acme', pos: [2, 6] },
  t: { name: 'Bolt Ltd', pos: [12, 20] },
  relation: 'owns',
};
const spert = {
  tokens,
  entities: [
    [1, 2],
    [3, 5],
    [6, 7],
  ].map(([start, end]) => ({ start, end, type: 'Org' })),
  relations: [{ type: 'owns', head: 0, tail: 1 }],
};
const fewRel = { tokens, h: ['acme', 'Q1', [[1]]], t: ['bolt ltd', 'Q2', [[3, 4]]] };
const createMention = (sentence: number, start: number, end = start + 1) => ({
  sent_id: sentence,
  pos: [start, end],
});
const docRed = {
  title: 'd',
  sents: [tokens],
  vertexSet: [[createMention(0, 1)], [createMention(0, 3, 5)]],
};

/** The names of an unlinked pair are sorted, since its direction is arbitrary. */
const summarize = (examples: RelationExample[]) =>
  examples.map(({ h, t, relation }) =>
    (relation === 'NA' ? [h.name, t.name].sort() : [h.name, t.name]).join(` ${relation} `),
  );

function createBratFile(
  documentText: string,
  lines: string[],
  directory = createPath('brat'),
  name = 'a',
) {
  mkdirSync(directory, { recursive: true });
  writeFileSync(join(directory, `${name}.txt`), documentText);
  writeFileSync(join(directory, `${name}.ann`), lines.join('\n'));
  return join(directory, `${name}.ann`);
}

describe.each([
  ['casrel', { text, triple_list: [['Acme', 'owns', 'Bolt Ltd']] }],
  [
    'casrel',
    {
      text,
      relation_list: [
        { subject: 'Acme', subj_char_span: [2, 6], predicate: 'owns', object: 'Bolt Ltd' },
      ],
    },
  ],
  [
    'casrel',
    { sentText: text, relationMentions: [{ em1Text: 'Acme', em2Text: 'Bolt Ltd', label: 'owns' }] },
  ],
  [
    'duie',
    {
      text,
      spo_list: [
        { Combined: false, subject: 'Acme', predicate: 'owns', object: { '@value': 'Bolt Ltd' } },
      ],
    },
  ],
  [
    'duie',
    { postag: [], text, spo_list: [{ subject: 'Acme', predicate: 'owns', object: 'Bolt Ltd' }] },
  ],
  ['duie', { spo_list: [{ h: owns.h, t: owns.t, relation: 'owns' }], text }],
  ['spert', { ...spert, entities: spert.entities.slice(0, 2) }],
  ['fewrel', { ...fewRel, relation: 'owns' }],
  ['fewrel', { tokens, relation: 'owns', head: { indices: [[1]] }, tail: { indices: [[3, 4]] } }],
  ['docred', { ...docRed, labels: [{ h: 0, t: 1, r: 'owns', evidence: [] }] }],
  [
    'docred',
    { ...docRed, labels: { head: [0], tail: [1], relation_id: ['owns'], evidence: [[0]] } },
  ],
  ['opennre', { ...owns, h: { name: 'Acme', pos: [1, 2] }, t: { name: 'Bolt Ltd', pos: [3, 5] } }],
] as const)('%s (%#)', (format, record) => {
  it('is read from JSONL, an array or one indented object', async () => {
    for (const content of [
      toJsonl(record),
      JSON.stringify([record]),
      JSON.stringify(record, null, 2),
    ])
      for (const options of [{}, { format }])
        expect(await readContent(content, options)).toMatchObject({ format, examples: [owns] });
  });
});

describe('format details', () => {
  it("reads FewRel's object of relations, on a line of any length, at the closest mentions", async () => {
    const repeated = { ...fewRel, t: ['x', 'Q3', [[6], [3, 4]]] };
    const content = `${JSON.stringify({ owns: [fewRel], P17: [repeated] }).slice(0, -1)}${' '.repeat(4_100_000)}}`;
    expect((await readContent(content)).examples).toMatchObject([
      { ...owns, extra: { 'h.id': 'Q1' } },
      { ...owns, relation: 'P17', line: 2 },
    ]);
  });

  it("reads each slot of DuIE's objects, with its type", async () => {
    const triple = {
      subject: '李明',
      subject_type: '人物',
      predicate: '饰演',
      object: { '@value': '悟空', inWork: '西游记' },
      object_type: { '@value': '角色', inWork: '作品' },
    };
    const { examples } = await readContent(
      toJsonl({ text: '李明在西游记中饰演悟空', spo_list: [triple] }),
    );
    expect(summarize(examples)).toEqual([
      '李明 饰演 悟空',
      '李明 饰演_inWork 西游记',
      '悟空 NA 西游记',
    ]);
    expect(examples[1]).toMatchObject({ h: { type: '人物' }, t: { type: '作品' } });
  });

  it("reads DocRED's relations only in their evidence sentences", async () => {
    const record = {
      sents: ['Acme owns Bolt', 'Acme and Bolt left Oslo', 'Cog grew'].map((line) =>
        line.split(' '),
      ),
      vertexSet: [
        [createMention(0, 0), createMention(1, 0)],
        [createMention(0, 2), createMention(1, 2)],
        [createMention(1, 4)],
        [createMention(2, 0)],
      ],
      labels: [
        { h: 0, t: 1, r: 'owns', evidence: [0] },
        { h: 0, t: 2, r: 'based_in', evidence: [2] },
        { h: 3, t: 0, r: 'supplies', evidence: [] },
      ],
    };
    const { examples, warnings } = await readContent(toJsonl(record));
    expect(summarize(examples)).toEqual(['Acme owns Bolt', 'Bolt NA Oslo']);
    expect(warnings).toEqual([expect.stringContaining('no single sentence')]);
  });

  it('reads word offsets in a table', async () => {
    const { examples, warnings } = await readContent(
      'sentence,head,head_offset,tail,tail_offset\nOslo grew and (Oslo) met Rome.,Oslo,3,Rome,5\n"Oslo, then Oslo, met Rome",Oslo,3,Rome,6\n',
    );
    expect(examples.map(({ h }) => h.pos[0])).toEqual([15, 11]);
    expect(warnings).toEqual([
      expect.stringContaining('rows 2, 3: offsets were read as word indices'),
    ]);
  });

  it('names a Label Studio HTML project', async () => {
    const value = {
      start: '/p[1]/text()[1]',
      end: '/p[1]/text()[1]',
      startOffset: 0,
      endOffset: 4,
    };
    const task = { data: { html: '<p>Acme</p>' }, annotations: [{ result: [{ id: 'a', value }] }] };
    await expect(readContent(JSON.stringify([task]))).rejects.toThrow('Label Studio HTML project');
  });

  it('reads named columns, in preference to the standard ones', async () => {
    const row = { label: 'old', utterance: text, from: 'Acme', to: 'Bolt Ltd', kind: 'owns' };
    const options = {
      textColumn: 'utterance',
      headColumn: 'from',
      tailColumn: 'to',
      relationColumn: 'kind',
    };
    const table = `Deals\n${Object.keys(row)}\n${Object.values(row)}\n`;
    for (const content of [table, toJsonl(row)])
      expect((await readContent(content, options)).examples).toMatchObject([
        { ...owns, extra: { label: 'old' } },
      ]);
    await expect(readContent(table, { ...options, relationColumn: 'kinds' })).rejects.toMatchObject(
      {
        code: 'UNKNOWN_COLUMN',
      },
    );
  });
});

describe('brat', () => {
  const documentText = '😀 It rained.\nAcme owns Bolt in Oslo. It makes water and oil pumps.\n';
  const createLines = (shift: number) => {
    const formatRange = (start: number, end: number) => `${start + shift} ${end + shift}`;
    return [
      `T1\tOrg ${formatRange(13, 17)}\tAcme`,
      `T2\tOrg ${formatRange(23, 27)}\tBolt`,
      `T3\tCity ${formatRange(31, 35)}\tOslo`,
      `T4\tProduct ${formatRange(46, 51)};${formatRange(60, 65)}\twater pumps`,
      'R1\towns Arg2:T2 Arg1:T1\t',
      'R2\tmakes Arg1:T1 Arg2:T4',
      'A1\tNegated T1',
      '#1\tAnnotatorNotes T1\tchecked',
    ];
  };

  it.each([
    ['code points', documentText, 0],
    ['UTF-16 units', documentText, 1],
    ['line feeds in a CRLF file', documentText.replaceAll('\n', '\r\n'), 0],
    ['a byte-order mark and CRLF', `\uFEFF${documentText.replaceAll('\n', '\r\n')}`, 2],
  ])('reads offsets that count %s', async (_, content, shift) => {
    const { examples, format } = await readExamples(createBratFile(content, createLines(shift)));
    expect(format).toBe('brat');
    expect(summarize(examples)).toEqual([
      ...['Acme owns Bolt', 'Bolt NA Oslo', 'Acme NA Oslo'],
      'Acme makes water and oil pumps',
    ]);
    expect(examples[0]).toMatchObject({
      text: 'Acme owns Bolt in Oslo.',
      line: 5,
      h: { type: 'Org' },
    });
  });

  it('reads a directory as one export, with empty and invalid files', async () => {
    const directory = createPath('corpus');
    createBratFile(documentText, createLines(0), directory);
    createBratFile('Not annotated.', [], directory, 'b');
    const lines = ['T1\tOrg 0 3\tCog', 'T2\tOrg 5 9\tDyna', 'R1\towns Arg1:T1 Arg2:T2'];
    const file = createBratFile('Cog owns Dyna', lines, directory, 'c');
    const { examples, skippedRows } = await readExampleFiles([directory], { labelled: true });
    expect(examples).toHaveLength(4);
    expect(skippedRows).toMatchObject([
      { file, row: 3, problemDetail: { code: 'relationData.bratSpanMismatch' } },
    ]);
  });

  it('reads equivalences, and does not unlink the arguments of an event', async () => {
    const bounds = [
      'T1\tOrg 0 4\tAcme',
      'T2\tOrg 6 8\tAC',
      'T3\tBuy 10 14\tbuys',
      'T4\tOrg 15 19\tBolt',
    ];
    const lines = [...bounds, '*\tEquiv T1 T2', 'E1\tBuy:T3 Agent:T1 Agent2:T2 Theme:T4'];
    const { examples } = await readExamples(createBratFile('Acme (AC) buys Bolt', lines));
    expect(summarize(examples)).toEqual(['Acme Equiv AC']);
  });

  it('names the missing text file', async () => {
    await expect(readExamples(createFile(createLines(0).join('\n'), 'ann'))).rejects.toThrow(
      'needs its text in',
    );
  });
});

describe('unlinked pairs', () => {
  const createDoccanoRecord = (relations: object[]) => ({
    id: 1,
    text: 'Acme owns Bolt in Oslo. Cog met Dyna.',
    entities: [
      [0, 4],
      [10, 14],
      [18, 22],
      [24, 27],
      [32, 36],
    ].map(([start, end], id) => ({ id, start_offset: start, end_offset: end })),
    relations,
  });
  const link = { from_id: 0, to_id: 1, type: 'owns' };

  it('are "no relation" within a sentence, unless disabled', async () => {
    const content = toJsonl(createDoccanoRecord([link]));
    const { examples } = await readContent(content, { labelled: true });
    expect(summarize(examples)).toEqual([
      'Acme owns Bolt',
      'Bolt NA Oslo',
      'Acme NA Oslo',
      'Cog NA Dyna',
    ]);
    expect(new Set(examples.map(({ id }) => id)).size).toBe(4);
    expect((await readContent(content, { unlinkedPairs: false })).examples).toHaveLength(1);
  });

  it('exclude the ends of an invalid relation', async () => {
    const relations = [
      link,
      { ...link, type: 'buys' },
      { ...link, type: 'runs' },
      { from_id: 3, to_id: 4 },
      { ...link, from_id: 2, to_id: 9 },
    ];
    const { examples, skippedRows } = await readContent(toJsonl(createDoccanoRecord(relations)), {
      labelled: true,
    });
    expect(examples.map(({ relation }) => relation)).toEqual(['owns', 'buys', 'runs']);
    expect(skippedRows).toHaveLength(2);
  });

  it('take the "no relation" label that the data already has', async () => {
    const relations = [...spert.relations, { type: 'no_relation', head: 0, tail: 2 }];
    const { examples } = await readContent(toJsonl({ ...spert, relations }));
    expect(examples.map(({ relation }) => relation)).toEqual([
      'owns',
      'no_relation',
      'no_relation',
    ]);
  });

  it('are unlabelled if no relation is annotated at all', async () => {
    const content = toJsonl(docRed);
    expect((await readContent(content)).examples.map(({ relation }) => relation)).toEqual([
      undefined,
    ]);
    await expect(readContent(content, { labelled: true })).rejects.toThrow(
      'no relation is annotated',
    );
  });

  it('have both directions, and a number that is linear in the entities', async () => {
    const names = Array.from({ length: 500 }, (_, index) => `n${index}`);
    const entities = names.map((_, start) => ({ start, end: start + 1 }));
    const { examples } = await readContent(toJsonl({ ...spert, tokens: names, entities }));
    expect(examples.length).toBeLessThan(500 * 20);
    const forwardCount = examples.filter(({ h, t }) => h.pos[0] < t.pos[0]).length;
    expect(forwardCount / examples.length).toBeCloseTo(0.5, 1);
  });
});

describe('invalid rows', () => {
  const invalid = { ...owns, t: { name: 'Cog' } };
  const createContent = (validCount: number, invalidCount: number) =>
    toJsonl(...Array(validCount).fill(owns), ...Array(invalidCount).fill(invalid));
  const tagged = '"<e1>a</e1> <e2>b</e2>"';

  it.each([
    ['JSONL', `${toJsonl(owns)}{"text":\n${toJsonl(owns)}`, 2],
    ['a table', 'sentence,head,tail,relation\na b,a,b,r\na b,a,b,\na b,a,b,r\n', 3],
    ['a tagged table', `sentence,relation\n${tagged},r\na b,r\n${tagged},r\n`, 3],
    ['FinRE', 'a\tb\tr\ta b\na\tb\na\tb\tr\ta b\n', 2],
    ['SemEval', `1\t${tagged}\nr\n2\t"a <e2>b</e2>"\nr\nComment:\n3\t${tagged}\nr\n`, 3],
    [
      'a triple list',
      toJsonl({ text: 'a b', triple_list: [['a', 'r', 'b'], ['a'], ['b', 'r', 'a']] }),
      1,
    ],
  ])('are skipped in %s', async (_, content, row) => {
    const { examples, skippedRows, warnings } = await readContent(content, { labelled: true });
    expect(examples).toHaveLength(2);
    expect(skippedRows).toMatchObject([{ row }]);
    expect(warnings).toEqual(['skipped 1 invalid row', expect.stringContaining(`row ${row}: `)]);
  });

  it('are all listed', async () => {
    const { skippedRows, warnings } = await readContent(createContent(300, 22));
    expect(skippedRows).toHaveLength(22);
    expect(warnings.at(-1)).toMatch(/rows 321, 322$/);
  });

  it('reject the file if they are many', async () => {
    await expect(readContent(createContent(89, 11))).rejects.toThrow(
      /11 of the 100 rows.*row 90: the tail/,
    );
    await expect(readContent(createContent(0, 10_001))).rejects.toThrow(
      '10,000 of the 10,000 rows',
    );
    await expect(readContent(createContent(99, 1), { maxInvalidRows: 0 })).rejects.toThrow(
      'row 100',
    );
    expect((await readContent(createContent(1, 11), { maxInvalidRows: 11 })).examples).toHaveLength(
      1,
    );
  });
});

it('writes results into a copy of the source workbook, with its skipped rows', async () => {
  const [file, output] = [createPath('xlsx'), createPath('xlsx')];
  const rows = [
    ['n1', 'a b', 'a', 'b', 'r'],
    ['n2', 'a b', 'a', 'x', 'r'],
    ['n3', 'b a', 'a', 'b', 'r'],
  ];
  await writeTable(file, ['Note', 'Utterance', 'Subject', 'Object', 'Label'], [rows]);
  const source = { textColumn: 'Utterance' };
  const { examples } = await readExamples(file, source);
  const results = examples.map((example) => ({
    ...example,
    relation: 's',
    given: 'r',
    confidence: 0.5,
  }));
  await writeExamples(output, results, { source: { file, ...source } });
  const table = await openTable(output);
  expect(table.columns).toEqual([
    'Note',
    'Utterance',
    'Subject',
    'Object',
    'Label',
    'given',
    'confidence',
  ]);
  expect((await Array.fromAsync(table.batches())).flat().map(({ cells }) => cells.join())).toEqual([
    ...['n1,a b,a,b,s,r,0.5', 'n2,a b,a,x,r,,', 'n3,b a,a,b,s,r,0.5'],
  ]);
});
