import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { formatMessage } from '@fewlabel/core';
import { describe, expect, it } from 'vitest';
import { LIMITS, readExampleFiles, readExamples } from '../src/index.js';
import { createFile, tempDirectory, toJsonl, createPath, readContent } from './files.js';

const text = '😀 Acme buys Bolt Ltd';
const token = text.split(' ');
const h = { name: 'Acme', pos: [2, 6] };
const t = { name: 'Bolt Ltd', pos: [12, 20] };
const relation = 'owns';
const example = { text, h, t, relation };
const marked = '😀 <e1>Acme</e1> buys <e2>Bolt Ltd</e2>';

const createDoccanoRecord = (shift = 0, to_id = 8) => ({
  id: 4,
  text,
  entities: [
    { id: 7, label: 'ORG', start_offset: 2 + shift, end_offset: 6 + shift },
    { id: 8, label: 'ORG', start_offset: 12 + shift, end_offset: 20 + shift },
  ],
  relations: [{ id: 1, from_id: 7, to_id, type: relation }],
});

const createAnnotation = (direction: string, labels = [relation], more = {}) => ({
  ...more,
  result: [
    { id: 'a', to_name: 'x', value: { start: 3, end: 7, text: 'Acme', labels: ['ORG'] } },
    { id: 'b', to_name: 'x', value: { start: 13, end: 21, text: 'Bolt Ltd', labels: ['ORG'] } },
    { type: 'relation', from_id: 'a', to_id: 'b', direction, labels },
  ],
});
const createTask = (...annotations: unknown[]) => ({
  id: 9,
  data: { site: 'news', body: text },
  annotations,
});
const tacred = { token, relation, subj_start: 1, subj_end: 1, obj_start: 3, obj_end: 4 };
const createTokenRecord = (head: number[], tail: number[]) =>
  toJsonl({ token, relation, h: { name: 'acme', pos: head }, t: { name: 'bolt ltd', pos: tail } });

describe.each([
  ['opennre', toJsonl(example)],
  ['opennre', JSON.stringify([example], null, 2)],
  ['opennre', JSON.stringify(example, null, 2)],
  ['opennre', createTokenRecord([1, 2], [3, 5])],
  ['opennre', createTokenRecord([1, 1], [3, 4])],
  ['opennre', toJsonl({ ...example, h: { ...h, pos: ['2', '6'] } })],
  [
    'deepke',
    `sentence,relation,head,head_offset,tail,tail_offset\n${text},owns,Acme,２,Bolt Ltd,n/a`,
  ],
  ['tacred', JSON.stringify([tacred])],
  ['semeval', `1\t"${marked}"\nowns\nComment: <e1>not<e2> this\n`],
  ['semeval', `Deals\n${marked}\towns`],
  [
    'deepke',
    `sentence,relation,head,head_offset,tail,tail_offset\n${text},owns,Acme,2,Bolt Ltd,12`,
  ],
  ['deepke', `Deals of May\nTail;Head Offset;HEAD;Label;Text\nBolt Ltd;3;Acme;owns;${text}\n`],
  ['deepke', `head\ttail\trelation\tsentence\nAcme\tBolt Ltd\towns\t${text}\n`],
  ['deepke', `sentence,relation\n${marked},owns\n`],
  [
    'deepke',
    JSON.stringify([
      { sentence: text, relation, head: 'Acme', tail: 'Bolt Ltd', tail_offset: '12' },
    ]),
  ],
  ['finre', `Acme\tBolt Ltd\towns\t${text}\n`],
  ['finre', `Deals,,,\nAcme,"Bolt Ltd",owns,"${text}"\n,,,\n`],
  ['doccano', toJsonl(createDoccanoRecord())],
  ['doccano', toJsonl(createDoccanoRecord(1))],
  ['label-studio', JSON.stringify([createTask(createAnnotation('right'))])],
] as const)('%s (%#)', (format, content) => {
  it('is detected and read, however it was saved', async () => {
    const withBomAndBlankLines = `\uFEFF\r\n${content.replaceAll('\n', '\r\n\r\n')}`;
    for (const result of await Promise.all([
      readContent(content),
      readContent(content, { format, labelled: true }),
      readContent(withBomAndBlankLines),
      readContent(Buffer.from(withBomAndBlankLines, 'utf16le'), { encoding: 'utf-16le' }),
    ])) {
      expect(result).toMatchObject({ format, examples: [example] });
    }
  });
});

describe('details', () => {
  it('keeps ids, lines and other fields', async () => {
    const { examples } = await readContent(
      `\n${toJsonl({ ...example, id: 5, h: { ...h, id: 'Q1', type: 'ORG' }, note: [1] })}`,
    );
    const extra = { note: [1], 'h.id': 'Q1' };
    expect(examples).toEqual([{ ...example, h: { ...h, type: 'ORG' }, id: '5', line: 2, extra }]);
  });

  it('restores brackets, and joins Chinese tokens without spaces', async () => {
    const tokens = ['-LRB-', '北', '京', '大学', '-RRB-'];
    const [first] = (
      await readContent(toJsonl({ ...tacred, token: tokens, subj_end: 2, obj_end: 3 }))
    ).examples;
    expect([first.text, first.h.name, first.t.name]).toEqual(['( 北京大学 )', '北京', '大学']);
  });

  it('reads files without labels, unless labels are needed', async () => {
    for (const content of [
      `1\t"${marked}"\n2\t"${marked}"\n`,
      `Acme\tBolt Ltd\t${text}\n`.repeat(2),
    ]) {
      const { examples } = await readContent(content);
      expect(examples.map((row) => row.relation)).toEqual([undefined, undefined]);
      await expect(readContent(content, { labelled: true })).rejects.toThrow(
        'row 1: the relation label',
      );
    }
  });

  it('lets no open quote swallow a headerless row', async () => {
    const { examples } = await readContent('a\tb\tr\t"a b\nc\td\tr\tc d"\n');
    expect(examples.map((row) => row.text)).toEqual(['"a b', 'c d"']);
  });

  it('lets no open quote swallow a row of a tab-separated table', async () => {
    const { examples, warnings } = await readContent(
      'head\ttail\tsentence\na\tb\t"a b\nc\td\tc d"\n',
    );
    expect(examples.map((row) => row.text)).toEqual(['"a b', 'c d"']);
    expect(warnings).toEqual([]);
  });

  it.each([
    ['entity1,entity2,offset1,offset2'],
    ['e1,e2,e1_offset,e2_offset'],
    ['Subject,Object,Subject Offset,Object Offset'],
  ])('uses the offsets in the columns %s', async (columns) => {
    const { examples } = await readContent(
      `sentence,${columns}\nOslo grew and then Oslo met Rome,Oslo,Rome,0,28\n`,
    );
    expect(examples).toMatchObject([{ h: { pos: [0, 4] }, t: { pos: [28, 32] } }]);
    expect(examples[0].extra).toBeUndefined();
  });

  it("follows Label Studio's directions, labels and annotations", async () => {
    const tasks = [
      createTask(createAnnotation('left')),
      createTask(createAnnotation('bi', ['x', 'y'])),
      createTask(
        createAnnotation('right'),
        createAnnotation('right'),
        createAnnotation('left', ['z'], { was_cancelled: true }),
      ),
      createTask(
        createAnnotation('right'),
        createAnnotation('right', ['sure'], { ground_truth: true }),
      ),
      createTask(),
    ];
    const { examples, warnings } = await readContent(JSON.stringify(tasks));
    expect(examples.map((row) => `${row.line} ${row.h.name[0]} ${row.relation}`)).toEqual([
      ...['1 B owns', '2 A x', '2 B x', '2 A y', '2 B y', '3 A owns', '4 A sure'],
    ]);
    expect(examples[0]).toMatchObject({ id: '9:1', extra: { site: 'news' }, h: { type: 'ORG' } });
    expect(warnings.at(-1)).toMatch(/row 5: no example/);
  });

  it('takes a label with a full stop for the label', async () => {
    const { examples } = await readContent(toJsonl(example, { ...example, relation: 'Owns.' }));
    expect(examples[1].relation).toBe('owns');
  });

  it('warns once for each cause', async () => {
    const uppercased = { ...example, relation: 'OWNS' };
    const { warnings } = await readContent(
      toJsonl(...Array(7).fill(uppercased), ...Array(8).fill(example)),
    );
    expect(warnings).toEqual([
      expect.stringContaining('rows 1, 2, 3, 4, 5 and 2 more: the label "OWNS"'),
    ]);
  });
});

describe('errors', () => {
  it.each([
    [' \n', 'the file is empty'],
    ['[]', 'no examples'],
    ['sentence,head,tail\n', 'no examples'],
    [`${toJsonl(example)}{"text":`, 'row 2: expected one JSON object per line'],
    [`${toJsonl(example)}7`, 'row 2: expected a JSON object'],
    ['{"a": [\n{"b": 1}\n]}', 'row 1: expected one JSON object per line'],
    ['[{"text": 1', 'expected a JSON array'],
    ['{"a": 1}', 'Its keys: "a"'],
    [toJsonl({ text, annotator: 1, annotation_id: 1 }), 'JSON-MIN'],
    [
      toJsonl({ ...example, h: { ...h, pos: [7, 11] } }),
      'row 1: the head "Acme" is not at [7, 11], where the text has "buys"',
    ],
    [toJsonl({ ...example, relation: ['a'] }), 'the relation must be text'],
    [createTokenRecord([2, 3], [3, 5]), 'not at tokens [2,3], which are "buys"'],
    [toJsonl({ ...tacred, obj_end: 5 }), 'obj_start and obj_end'],
    [toJsonl(createDoccanoRecord(0, 3)), 'the id "3", which no entity has'],
    [toJsonl(createDoccanoRecord(30)), 'outside the text'],
    [`1\t"${marked}"\nowns\n2\t"no tags"\n`, 'row 3: the sentence needs an entity'],
    [`1\t"${marked}"\nowns\nsells\n`, 'row 3: expected a sentence'],
    ['sentence,head,relation\na b,a,r\n', 'no column named "tail"'],
    ['sentence,head,tail,head_offset\na b,a,b,x\n', "row 2: the head's offset"],
    ['a\tb\tr\ta b\na\tb\n', 'row 2: expected 4 cells'],
    ['a\tb\tr\ta b\t1\na\tb\tr\ta b\t2\n', 'a column after the sentence'],
    ['a\tx\tr\ta b\n', 'row 1: the tail "x" is not in the text'],
    [`{"a":${'['.repeat(100)}`, '64 levels of nesting'],
    [Buffer.from([0xb9, 0xfe, 0xb9]), 'encoding'],
    [Buffer.from('a\tb', 'utf16le'), 'encoding'],
  ])('explains %j', async (content, message) => {
    await expect(readContent(content)).rejects.toThrow(message);
  });

  it('rejects a path that is not a file, and unknown options', async () => {
    for (const path of [tempDirectory, createPath('jsonl'), createFile('x', 'gz')]) {
      await expect(readExamples(path)).rejects.toMatchObject({ code: 'UNREADABLE_FILE' });
    }
    await expect(readContent('x', { format: 'x' })).rejects.toMatchObject({
      code: 'INVALID_OPTION',
    });
  });

  it('rejects a huge JSON array before reading it', async () => {
    const file = createFile(JSON.stringify(Array(10).fill(example)));
    truncateSync(file, LIMITS.jsonBytes + 1);
    await expect(readExamples(file)).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
  });
});

describe('readExampleFiles', () => {
  it('concatenates files of different formats, with one form of each label', async () => {
    const first = createFile(toJsonl(example, example), 'jsonl');
    const second = createFile(`sentence,head,tail,relation\nA owns B,A,B,OWNS\n`, 'csv');
    const { examples, files, warningDetails } = await readExampleFiles([first, second]);
    expect(examples.map((row) => row.relation)).toEqual(['owns', 'owns', 'owns']);
    expect(files).toEqual([
      { file: first, format: 'opennre', exampleCount: 2 },
      { file: second, format: 'deepke', exampleCount: 1 },
    ]);
    expect(warningDetails).toMatchObject([
      {
        code: 'relationData.rowWarning',
        params: { file: second, rows: [2], warning: { params: { label: 'OWNS' } } },
      },
    ]);
  });

  it('expands patterns, and reads a file that is listed twice once', async () => {
    const paths = [1, 2].map(() => createFile(toJsonl(example), 'ndjson'));
    const { files } = await readExampleFiles([paths[0], join(tempDirectory, '*.ndjson'), paths[1]]);
    expect(files.map(({ file }) => file)).toEqual(paths);
    expect((await readExampleFiles([])).examples).toEqual([]);
  });

  it('names the file of an invalid row, in English and Chinese', async () => {
    const file = createFile(toJsonl(example, { ...example, t: { name: 'Cog' } }));
    const error = await readExampleFiles([createFile(toJsonl(example)), file]).catch(
      (cause) => cause,
    );
    expect(error).toMatchObject({
      location: { file, row: 2 },
      detail: { code: 'relationData.nameNotInText', params: { role: 'tail', name: 'Cog' } },
    });
    expect(formatMessage(error.detail, { language: 'zh' })).toContain('尾实体 "Cog" 不在文本');
  });
});
