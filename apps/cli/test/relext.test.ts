import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Random } from '@fewlabel/core';
import { openTable, writeTable } from '@fewlabel/table-io';
import { createTempDirectory, slowTest } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';

const resolvePath = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const TINY = [
  ...['--encoder', resolvePath('../../../packages/relext-nt/test/fixtures/tiny-bert')],
  ...['--learning-rate', '0.01', '--threads', '1'],
];
const THINGS = 'storm flood fire smoke virus fever rain box bag river lake'.split(' ');
const VERBS = Object.entries({ cause: 'caused', container: 'holds', NA: 'and' });

/** A directory with synthetic examples: clean ones, and the same with a fifth of the labels wrong. */
function createWorkspace() {
  const [cwd, random] = [createTempDirectory(), new Random(1)];
  const createTable = (shift) =>
    Array.from({ length: 300 }, (_, i) => {
      const [head, tail] = [THINGS[i % 11], THINGS[((i % 11) + 1 + (i % 10)) % 11]];
      const relation = VERBS[(i + shift(i)) % 3][0];
      return `The ${head} ${VERBS[i % 3][1]} the ${tail}.,${head},${tail},${relation}\n`;
    }).join('');
  const header = 'sentence,head,tail,relation\n';
  writeFileSync(join(cwd, 'clean.csv'), header + createTable(() => 0));
  writeFileSync(
    join(cwd, 'noisy.csv'),
    header + createTable((i) => Number(i === 0 || random.uniform() < 0.2)),
  );
  const run = (line, more = []) =>
    spawnSync(
      process.execPath,
      [resolvePath('../bin/fewlabel.js'), 'relext', ...line.split(' '), ...more],
      { cwd, encoding: 'utf8' },
    );
  const runJson = (line, more?) => JSON.parse(run(`${line} --json`, more).stdout);
  const readRows = (file) =>
    readFileSync(join(cwd, file), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  return { cwd, run, runJson, readRows };
}

it('denoises, trains on the result, evaluates, predicts and exports', () => {
  const { cwd, run, runJson, readRows } = createWorkspace();
  const counts = runJson('denoise noisy.csv --out judged.jsonl', TINY);
  const judged = readRows('judged.jsonl');
  expect(judged).toHaveLength(300);
  expect(judged.filter(({ verdict }) => verdict === 'kept')).toHaveLength(counts.kept);
  expect(judged[0]).toMatchObject({ verdict: 'relabelled', given: 'container', relation: 'cause' });

  const trained = run('train --distant judged.jsonl --recipe plain --epochs 5 --out model', TINY);
  expect(trained.stderr).toMatch(/^Tuning 2 of 2 layers of .* for 5 epochs. Expect about \d+ sec/);
  expect(trained.stdout).toMatch(/held-out distant rows[^]*as raw text: exact-triple precision/);
  expect(runJson('evaluate clean.csv --model model --end-to-end --include-trained')).toMatchObject({
    expected: 200,
    f1: expect.closeTo(1, 1),
  });
  expect(run('evaluate clean.csv --model model --symmetric cause').stderr).toContain(
    '--symmetric has no effect without --end-to-end',
  );
  const { rows, excluded } = runJson('evaluate clean.csv --model model');
  expect(rows + excluded.trained).toBe(300);
  expect(excluded.trained).toBeGreaterThan(200);
  expect(runJson('evaluate clean.csv --model model --include-trained')).toMatchObject({
    rows: 300,
    microF1: expect.closeTo(1, 1),
  });
  expect(runJson('predict clean.csv --model model')[1]).toMatchObject({
    relation: 'container',
    h: { name: 'flood' },
  });
  run('predict noisy.csv --model model --out predicted.jsonl');
  expect(readRows('predicted.jsonl')[0]).toMatchObject({ given: 'container', relation: 'cause' });
  expect(runJson('evaluate predicted.jsonl --model model')).toEqual(
    runJson('evaluate noisy.csv --model model'),
  );
  run('export --model model --out model.onnx');
  expect(readdirSync(cwd).sort()).toEqual([
    'clean.csv',
    'judged.jsonl',
    'model',
    'model.onnx',
    'noisy.csv',
    'predicted.jsonl',
  ]);
});

it('queues rows, learns their reviews and removes them again', () => {
  const { cwd, run, runJson, readRows } = createWorkspace();
  const training = '--recipe plain --epochs 1 --no-extraction --out model';
  run(`train --distant noisy.csv ${training}`, TINY);
  expect(runJson('queue clean.csv --model model --count 9 --out queue.jsonl')).toEqual({ rows: 9 });
  const rows = readRows('queue.jsonl');
  expect(rows[0]).toMatchObject({ relation: '', samplingWeight: expect.any(Number) });
  const reviewed = rows.map((row, index) => (index < 7 ? { ...row, relation: row.given } : row));
  writeFileSync(join(cwd, 'queue.jsonl'), reviewed.map((row) => JSON.stringify(row)).join('\n'));
  expect(run('learn queue.jsonl --model model').stdout).toMatch(
    /Learned 7 new or changed reviews[^]*Skipped 2 unreviewed rows/,
  );
  expect(runJson('unlearn queue.jsonl --model model')).toMatchObject({
    learned: 7,
    reviewedRows: 0,
  });
});

it('denoises by pair with a table of descriptions, without an encoder', () => {
  const { cwd, runJson } = createWorkspace();
  writeFileSync(join(cwd, 'phrases.csv'), 'Relation,Description\ncause,{head} caused the {tail}\n');
  const line = 'denoise clean.csv --descriptions phrases.csv --encoder missing --out judged.csv';
  expect(runJson(line)).toMatchObject({ rows: 300, kept: 300 });
});

slowTest(
  'adds its results to a copy of a workbook with named columns and an invalid row',
  async () => {
    const { cwd, run } = createWorkspace();
    const [, ...lines] = readFileSync(join(cwd, 'noisy.csv'), 'utf8').trim().split('\n');
    const rows = ['No names.,a,b,cause', ...lines.slice(0, 60)].map((line) => [
      'x',
      ...line.split(','),
    ]);
    const columns = ['Note', 'Report', 'From', 'To', 'Kind'];
    await writeTable(join(cwd, 'book.xlsx'), columns, [rows]);
    const flags = '--text-column Report --head-column From --tail-column To --relation-column Kind';
    const train = `train --gold book.xlsx --epochs 1 --no-extraction --out model ${flags}`;
    expect(run(train, TINY).stderr).toContain('book.xlsx, row 2: the tail "b" is not in the text');
    expect(run(`predict book.xlsx --model model --max-invalid-rows 0 ${flags}`).status).toBe(2);
    run(`predict book.xlsx --model model --threads 1 --out predicted.xlsx ${flags}`);
    run(`denoise book.xlsx --out denoised.xlsx ${flags}`, TINY);
    for (const [file, added] of [
      ['predicted.xlsx', 'confidence'],
      ['denoised.xlsx', 'verdict'],
    ]) {
      const table = await openTable(join(cwd, file));
      expect(table.columns.slice(0, 5)).toEqual(columns);
      expect(table.columns).toEqual(expect.arrayContaining([added, 'given', 'proposed']));
      const written = (await Array.fromAsync(table.batches())).flat();
      expect(written.map(({ cells }) => cells.slice(0, 4))).toEqual(
        rows.map((row) => row.slice(0, 4)),
      );
    }
  },
);

it('trains on every file of a repeated option or a pattern, with a declared negative label', () => {
  const { cwd, runJson } = createWorkspace();
  const writeTable = (name, rows) =>
    writeFileSync(join(cwd, name), ['sentence,head,tail,relation', ...rows, ''].join('\n'));
  writeTable('a.csv', ['fire caused smoke,fire,smoke,cause', 'fire and smoke,fire,smoke,0']);
  writeTable('b.csv', ['box holds rain,box,rain,container']);
  for (const name of ['lake', 'river'])
    writeTable(`auto-${name}.csv`, [`${name} and bag,${name},bag,0`]);
  const line =
    'train --gold a.csv --gold b.csv --distant auto-*.csv --reviewed --negative-label 0 --epochs 1 --out model';
  const report = runJson(line, TINY);
  expect(report).toMatchObject({
    goldRows: 3,
    distantRows: 2,
    relations: ['0', 'cause', 'container'],
    stages: [{ stage: 'training' }, { stage: 'transferring' }],
  });
  expect(report.warningDetails.map(({ code }) => code)).not.toContain('relext.noNegativeLabel');
});

it.each([
  ['predict clean.csv --model', 'out.csv', 'out.csv'],
  ['export --model', 'out.onnx', 'out.onnx'],
  ['extract text.txt --model', 'kb.csv', 'kb.nodes.csv'],
  ['label text.txt --triples triples.csv', 'out.csv', 'out.csv'],
  ['denoise noisy.csv --denoise-epochs 0 --rounds 1 --encoder', 'out.csv', 'out.csv'],
])("%s replaces its own output, but a user's file only with --overwrite", (line, out, userFile) => {
  const { cwd, run } = createWorkspace();
  const fixtures = { '--model': 'format-1/model', '--encoder': 'tiny-bert' };
  const fixture = fixtures[line.split(' ').at(-1)];
  const args = [
    ...(fixture ? [resolvePath(`../../../packages/relext-nt/test/fixtures/${fixture}`)] : []),
    '--out',
    out,
  ];
  writeFileSync(join(cwd, 'text.txt'), 'The fire caused the smoke.');
  writeFileSync(join(cwd, 'triples.csv'), 'head,relation,tail\nfire,cause,smoke\n');
  writeFileSync(join(cwd, userFile), 'my notes');
  expect(run(line, args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--overwrite'),
  });
  expect(readFileSync(join(cwd, userFile), 'utf8')).toBe('my notes');
  expect(run(line, [...args, '--overwrite']).status).toBe(0);
  expect(run(line, args).status).toBe(0);
});

slowTest('saves its work on Ctrl-C in a later stage, and resumes', async () => {
  const { cwd, run } = createWorkspace();
  const line = 'train --distant noisy.csv --out model --denoise-epochs 30 --epochs 1';
  const child = spawn(
    process.execPath,
    [resolvePath('../bin/fewlabel.js'), 'relext', ...line.split(' '), ...TINY],
    { cwd },
  );
  const [exited, stages] = [once(child, 'exit'), join(cwd, 'model.checkpoints')];
  const started = performance.now();
  await expect
    .poll(() => readdirSync(stages), { timeout: 60_000, interval: 5 })
    .toContain('training-stage-1');
  // The second stage is as long as the first, however busy the machine is.
  await setTimeout((performance.now() - started) / 3);
  child.kill('SIGINT');
  expect(await exited).toEqual([130, null]);
  expect(readdirSync(stages)).toContain('training-stage-2');
  expect(run(line, TINY)).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/\nResuming an interrupted run from its checkpoints.\n$/),
  });
  expect(readdirSync(cwd).sort()).toEqual(['clean.csv', 'model', 'noisy.csv']);
});

it.each([
  ['train --gold clean.csv --out model --checkpoints model/a', 'outside --out'],
  ['train --gold clean.csv --out model --recipe plain --rounds 2', 'does not denoise'],
  ['train --out model', '--gold, --distant or both'],
  ['train --gold clean.csv --out clean.csv', 'clean.csv'],
  ['denoise noisy.csv --out noisy.csv', 'noisy.csv'],
  ['train --gold clean.csv --out model --epochs 0', 'error: --epochs: '],
  ['train --gold clean.csv --out model --encoder ./absent', 'neither a directory nor'],
  ['predict clean.csv --model absent', 'absent'],
])('rejects %s', (line, message) => {
  expect(createWorkspace().run(line)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});
