import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createTempDirectory, slowTest } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';

const resolvePath = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const THINGS = 'storm flood fire smoke virus fever rain box bag river lake'.split(' ');

function createWorkspace(files) {
  const cwd = createTempDirectory();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  const run = (line, more = []) =>
    spawnSync(
      process.execPath,
      [resolvePath('../bin/fewlabel.js'), 'relext', ...line.split(' '), ...more],
      { cwd, encoding: 'utf8' },
    );
  return { cwd, run, read: (name) => readFileSync(join(cwd, name), 'utf8') };
}

slowTest('goes from text and triples to a model, and from new text to a graph', () => {
  const pairs = THINGS.flatMap((first, i) =>
    THINGS.slice(i + 1).map((second, j) => ({
      names: j % 4 < 2 ? [first, second] : [second, first],
      related: j % 2 === 0,
    })),
  );
  const sentences = pairs.flatMap(({ names, related }) =>
    ['The', 'A', 'Today the'].map(
      (start) => `${start} ${names.join(related ? ' caused the ' : ' and the ')}.`,
    ),
  );
  const triples = pairs
    .filter(({ related }) => related)
    .map(({ names }) => `${names.join()},cause\r\n`);
  const { cwd, run, read } = createWorkspace({
    'corpus.txt': sentences.join(' '),
    'known.csv': `head,tail,rel\r\n${triples.join('')}`,
    'names.txt': 'storm;rain\n',
    'new.txt': 'The storm caused the flood. The box and the bag. The rain caused the flood.',
  });
  const counts = JSON.parse(
    run('label corpus.txt --triples known.csv --out rows.csv --json').stdout,
  );
  expect(counts).toMatchObject({ sentences: 165, rows: 165, triples: 30, matchedTriples: 30 });

  const tiny = ['--encoder', resolvePath('../../../packages/relext-nt/test/fixtures/tiny-bert')];
  const train =
    'train --distant rows.csv --recipe plain --learning-rate 0.01 --threads 1 --out model';
  expect(run(train, tiny).stdout).toContain('knows 11 names');

  const outs = '--out found.jsonl --out found.csv --out found.ttl';
  const { stdout } = run(`extract new.txt --model model --entities names.txt --threads 1 ${outs}`);
  expect(stdout).toMatch(/storm +cause +flood +[\d.]+% +2\n/);
  expect(JSON.parse(read('found.jsonl')).evidence).toMatchObject([
    { document: 'new.txt', offset: 0 },
    { offset: 49 },
  ]);
  expect(read('found.nodes.csv')).toContain(',storm,rain,');
  expect(read('found.ttl')).toContain('relation/cause>');

  mkdirSync(join(cwd, 'docs'));
  copyFileSync(resolvePath('fixtures/two-pages.pdf'), join(cwd, 'docs/a.pdf'));
  writeFileSync(join(cwd, 'docs/b.md'), '# News\n\nThe **storm** caused the flood.');
  writeFileSync(join(cwd, 'docs/c.docx'), 'corrupt');
  const { stderr } = run('extract docs --model model --threads 1 --out pages.jsonl');
  expect(stderr).toContain('c.docx: the file is not valid DOCX');
  expect(JSON.parse(read('pages.jsonl')).evidence).toMatchObject([
    { document: join('docs', 'a.pdf'), page: 2 },
    { document: join('docs', 'b.md'), text: 'The storm caused the flood.' },
  ]);

  const runGraph = (line) => run(`graph ${line} --graph project.graph`);
  runGraph('add docs new.txt');
  expect(runGraph('extract --model model --threads 1').stdout).toContain('Extracted 3 documents');
  writeFileSync(
    join(cwd, 'decisions.csv'),
    'action,head,relation,tail\nreject,rain,cause,flood\naccept,storm,cause,flood\nreject,no,such,row\n',
  );
  expect(runGraph('decide decisions.csv').stderr).toContain('decisions.csv, row 4');
  expect(runGraph('export --out decisions.csv').status).toBe(2);
  runGraph('export --out reviewed.jsonl --gold-out gold.csv');
  expect(JSON.parse(read('reviewed.jsonl'))).toMatchObject({
    head: { name: 'storm' },
    status: 'accepted',
    evidence: { length: 3 },
  });
  expect(read('gold.csv')).toMatch(/The rain caused the flood.*NA/);
});

it('reads each file in its encoding, and reports invalid input', () => {
  const { run, read } = createWorkspace({
    'wide.txt': Buffer.from('\uFEFF觀音住在普陀山。', 'utf16le'),
    'other.txt': '今天下雨。',
    'known.csv': '头实体,关系,尾实体\n观音,道场,普陀山\n',
  });
  const label = 'label wide.txt --triples known.csv --out rows.jsonl';
  expect(run(`${label} --encoding utf-16le --table-encoding utf-8`).stderr).toContain('no row is');
  expect(JSON.parse(read('rows.jsonl')).h).toMatchObject({ name: '觀音', entity: '观音' });
  for (const [line, cause] of [
    [label, '--encoding'],
    ['label other.txt --triples known.csv --out rows.jsonl', 'names both ends'],
    ['label other.txt --triples known.csv --out known.csv', 'would replace the input'],
    [
      'extract other.txt --model none --entities known.csv --out known.csv',
      'would replace the input',
    ],
  ])
    expect(run(line)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
});
