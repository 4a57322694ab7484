import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, rmSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { HazardModel } from '@fewlabel/hazard-id';
import { createTempDirectory, slowTest } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';

const COMMAND = fileURLToPath(new URL('../bin/fewlabel.js', import.meta.url));
const TINY_ENCODER = fileURLToPath(
  new URL('../../../packages/relext-nt/test/fixtures/tiny-bert', import.meta.url),
);
const CAUSES = { fire: 'smoke', leak: 'puddle', fall: 'ladder' };

/** A directory with a synthetic table, a longer one, and a model of the first. */
function createWorkspace() {
  const cwd = createTempDirectory();
  const rows = Array.from({ length: 90 }, (_, i) => {
    const [hazard, word] = Object.entries(CAUSES)[i % 3];
    return `${i},saw ${word} near bay ${i % 7} on floor f${i % 11},${hazard}`;
  });
  writeFileSync(join(cwd, 'first.csv'), ['no,narrative,hazard', ...rows.slice(0, 60)].join('\n'));
  writeFileSync(
    join(cwd, 'all.csv'),
    ['no,narrative,hazard', ...rows, '90,not reviewed,'].join('\n'),
  );
  const runHazard = (line) =>
    spawnSync(process.execPath, [COMMAND, 'hazard', ...line.split(' ')], { cwd, encoding: 'utf8' });
  const runJson = (line) => JSON.parse(runHazard(`${line} --json`).stdout);
  return {
    cwd,
    runHazard,
    runJson,
    training: runJson('train first.csv --label hazard --text narrative --id no --out model'),
  };
}

it('starts from a taxonomy, learns a queue back, and changes and audits categories', () => {
  const { cwd, runHazard, runJson } = createWorkspace();
  const reports = readFileSync(join(cwd, 'first.csv'), 'utf8').split('\n');
  writeFileSync(join(cwd, 'new.csv'), reports.map((line) => line.replace(/,\w+$/, '')).join('\n'));
  writeFileSync(
    join(cwd, 'names.csv'),
    'category,description,parent\nfire,smoke,site\nleak,puddle,site\nfall,ladder,people',
  );
  expect(runHazard('train new.csv --out cold').status).toBe(2);
  expect(runJson('clusters new.csv --text narrative --count 3 --no-encoder').clusters).toHaveLength(
    3,
  );
  expect(
    runJson('train new.csv --taxonomy names.csv --no-encoder --text narrative --id no --out cold')
      .rows,
  ).toBe(0);
  expect(runJson('queue new.csv --model cold --count 6 --out queue.csv')).toEqual({
    waiting: 60,
    rows: 6,
  });
  const queue = readFileSync(join(cwd, 'queue.csv'), 'utf8');
  writeFileSync(join(cwd, 'queue.csv'), queue.replace(',,waiting,', ',fier,waiting,'));
  expect(runHazard('learn queue.csv --model cold').stderr).toContain('"fier" resembles "fire"');
  expect(runJson('merge fier --into fire --model cold').categories).toHaveLength(3);
  expect(runJson('rename leak spill --model cold').categories).toContainEqual({
    label: 'spill',
    rows: 0,
    parent: 'site',
  });
  const { stdout } = runHazard('evaluate all.csv --label hazard --model cold');
  for (const text of ['95% intervals', 'Always answering', 'By parent', '--min-precision'])
    expect(stdout).toContain(text);
  expect(runHazard('refit --model model').status).toBe(0);
  expect(runHazard('predict new.csv --model model --min-precision 0.9').stdout).toMatch(
    /,accepted\r?\n.*,yes/,
  );
  writeFileSync(
    join(cwd, 'first.csv'),
    reports.with(1, reports[1].replace('fire', 'fall')).join('\n'),
  );
  expect(runJson('audit first.csv --model model').suspects).toMatchObject([
    { row: 2, id: '0', suggested: ['fire'] },
  ]);
});

it('trains, evaluates, predicts, learns and streams', () => {
  const { cwd, runHazard, runJson, training } = createWorkspace();
  expect(training).toMatchObject({ rows: 60, heldOut: { accuracy: 1 } });
  expect(runJson('evaluate all.csv --model model')).toMatchObject({
    rows: 30,
    trained: 60,
    accuracy: 1,
    microF1: 1,
    macroF1: 1,
    unlabelled: 1,
  });
  expect(runJson('predict all.csv --model model')[1]).toMatchObject({
    row: 3,
    id: '1',
    labels: ['leak'],
  });
  expect(runHazard('predict all.csv --model model').stdout).toMatch(
    /^no,predicted,.*\n0,fire,.*smoke/,
  );
  expect(runJson('predict all.csv --model model --out out.csv')).toMatchObject({ rows: 91 });
  expect(readFileSync(join(cwd, 'out.csv'), 'utf8')).toContain(
    '0,saw smoke near bay 0 on floor f0,fire,fire,',
  );
  expect(runHazard('learn all.csv --model model')).toMatchObject({
    stdout:
      'Learned 30 new rows, corrected 0 and already knew 60. Skipped 1 row without a label.\n',
    stderr: '',
  });
  expect(runJson('stream all.csv --label hazard --text narrative --out streamed')).toMatchObject({
    rows: 72,
    accuracy: 1,
  });
  expect(runJson('learn all.csv --model streamed --id no')).toMatchObject({
    learned: 0,
    unchanged: 90,
  });
});

slowTest('lists a review queue, counts a trend and unlearns', () => {
  const { cwd, runHazard, runJson } = createWorkspace();
  writeFileSync(
    join(cwd, 'new.csv'),
    `no,day,narrative,hazard
100,2024-01-05,saw smoke near bay 1,
101,2024-01-05,saw smoke and a puddle under a ladder,
102,2024-01-06,saw puddle near bay 2,leak`,
  );
  const { waiting, reports } = runJson('queue new.csv --model model --past all.csv');
  expect([waiting, ...reports.map(({ id }) => id)]).toEqual([2, '101', '100']);
  expect(reports[1].similar[0].labels).toEqual(['fire']);
  expect(runHazard('queue new.csv --model model --count 1').stdout).toMatch(
    /^2 reports.*\n\n101: /,
  );

  const sumTotals = ({ totals }) => totals.reduce((sum, count) => sum + count);
  expect(sumTotals(runJson('trend new.csv --model model'))).toBe(3);
  expect(sumTotals(runJson('trend new.csv --model model --no-predicted'))).toBe(1);
  expect(runHazard('trend first.csv --model model')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--date'),
  });

  runHazard('learn new.csv --model model');
  expect(runJson('unlearn all.csv --model model')).toMatchObject({ removed: 60, unknown: 31 });
  expect(runJson('learn all.csv --model model')).toMatchObject({ learned: 90, unchanged: 0 });
});

slowTest('needs --overwrite for edited predictions and for a model that has learned', () => {
  const { cwd, runHazard } = createWorkspace();
  const predict = 'predict all.csv --model model --out out.csv';
  expect([predict, predict].map((line) => runHazard(line).status)).toEqual([0, 0]);
  writeFileSync(join(cwd, 'out.csv'), 'my reviews');
  runHazard('learn all.csv --model model');
  const train = 'train all.csv --label hazard --text narrative --nodes 9 --out model';
  for (const line of [predict, train, train.replace('train', 'stream')])
    expect(runHazard(line), line).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--overwrite'),
    });
  expect(readFileSync(join(cwd, 'out.csv'), 'utf8')).toBe('my reviews');
  expect([predict, train].map((line) => runHazard(`${line} --overwrite`).status)).toEqual([0, 0]);
});

it('names the rows that may be edits or new reports, and takes the answer', () => {
  const { cwd, runHazard, runJson } = createWorkspace();
  const rows = ['0,flooded basement,flood', '1,loud press,noise', '2,silica cloud,dust'];
  writeFileSync(join(cwd, 'next.csv'), ['no,narrative,hazard', ...rows].join('\n'));
  expect(runHazard('learn next.csv --model model')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/3 rows \(2-4\).*--conflicts.*--edited-rows and --new-rows/),
  });
  expect(runJson('learn next.csv --model model --conflicts new --edited-rows 3')).toMatchObject({
    learned: 2,
    corrected: 1,
  });
});

slowTest('finds the sentence encoder again when it predicts', () => {
  const { cwd, runJson, runHazard } = createWorkspace();
  cpSync(TINY_ENCODER, join(cwd, 'encoder'), { recursive: true });
  runHazard('train first.csv --label hazard --text narrative --encoder encoder --out encoded');
  expect(runJson('evaluate all.csv --model encoded')).toMatchObject({ accuracy: 1 });
  rmSync(join(cwd, 'encoder'), { recursive: true });
  expect(runHazard('evaluate all.csv --model encoded')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('encoder'),
  });
});

it('exits with 2 and one line for bad input, and destroys nothing', () => {
  const { cwd, runHazard } = createWorkspace();
  const before = readFileSync(join(cwd, 'all.csv'));
  for (const [line, message] of [
    ['train all.csv --label hazzard --out other', /Did you mean "hazard"/],
    ['train all.csv --label hazard --out .', /not a model directory/],
    ['train all.csv --label hazard --out other --forgetting 7', /^error: --forgetting: /],
    ['train all.csv --label hazard --out other --hold-out 0.9', /^error: --hold-out: /],
    ['predict all.csv --model model --encoding klingon', /--encoding/],
    ['predict all.csv --model model --out model/model.json', /in a model directory/],
    ['train all.csv --out other', /--label/],
    ['train all.csv --label no --label hazard --out other', /--label takes one value/],
    ['evaluate first.csv --model model', /trained on all 60/],
    ['learn all.csv --model model --new-rows 5-2', /--new-rows/],
    ['predict absent.csv --model model', /absent.csv/],
    ['predict all.csv --model absent', /no model is here/],
    ['predict all.csv --model model --out all.csv', /replace the input/],
  ]) {
    const { status, stderr, stdout } = runHazard(line);
    expect({ status, stdout, lines: stderr.trim().split('\n').length }, line).toEqual({
      status: 2,
      stdout: '',
      lines: 1,
    });
    expect(stderr).toMatch(message);
  }
  expect(readFileSync(join(cwd, 'all.csv'))).toEqual(before);
  expect(readdirSync(cwd).sort()).toEqual(['all.csv', 'first.csv', 'model']);
});

slowTest(
  'leaves the old model or the new one when learn is killed at any step of saving',
  async () => {
    const { cwd, runJson } = createWorkspace();
    let firstKilled;
    for (let step = 1; step <= 10; step++) {
      const directory = join(cwd, `copy-${step}`);
      cpSync(join(cwd, 'model'), directory, { recursive: true });
      const child = spawn(
        process.execPath,
        [COMMAND, 'hazard', 'learn', 'all.csv', '--model', directory],
        { cwd },
      );
      let events = 0;
      const watcher = watch(directory, () => ++events === step && child.kill('SIGKILL'));
      const [, signal] = await once(child, 'exit');
      watcher.close();
      if (signal) firstKilled ??= `copy-${step}`;
      expect([20, 30]).toContain((await HazardModel.load(directory)).categories[0].rows);
    }
    const { learned, unchanged } = runJson(`learn all.csv --model ${firstKilled}`);
    expect(learned + unchanged).toBe(90);
    expect(readdirSync(join(cwd, firstKilled))).toHaveLength(2);
  },
);

it('lets several learn commands on one model all take effect', async () => {
  const { cwd } = createWorkspace();
  const hazards = ['flood', 'noise', 'dust'];
  const exits = hazards.map((hazard, i) => {
    writeFileSync(join(cwd, `${hazard}.csv`), `no,narrative,hazard\n${100 + i},saw it,${hazard}`);
    const line = `hazard learn ${hazard}.csv --model model`;
    return once(spawn(process.execPath, [COMMAND, ...line.split(' ')], { cwd }), 'exit');
  });
  expect(await Promise.all(exits)).toEqual(hazards.map(() => [0, null]));
  const { categories } = await HazardModel.load(join(cwd, 'model'));
  const learned = categories.filter(({ rows }) => rows === 1).map(({ label }) => label);
  expect(learned.sort()).toEqual(hazards.sort());
});

it.skipIf(process.platform === 'win32')(
  'keeps the old model and output when no file can grow',
  () => {
    const { cwd } = createWorkspace();
    writeFileSync(join(cwd, 'out.csv'), 'old');
    // Node writes its compile cache at exit, where the limit would kill it with SIGXFSZ.
    const env = { ...process.env, NODE_DISABLE_COMPILE_CACHE: '1' };
    const before = readdirSync(cwd, { recursive: true });
    for (const line of [
      'learn all.csv --model model',
      'predict all.csv --model model --out out.csv --overwrite',
    ]) {
      const limited = ['-c', 'ulimit -f 1 && exec "$@"', 'sh', process.execPath, COMMAND, 'hazard'];
      expect(
        spawnSync('sh', [...limited, ...line.split(' ')], { cwd, env, encoding: 'utf8' }),
      ).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(
          /^error: (model|out.csv): write failed with \w+, because the disk is full/,
        ),
      });
    }
    expect(readdirSync(cwd, { recursive: true })).toEqual(before);
    expect(readFileSync(join(cwd, 'out.csv'), 'utf8')).toBe('old');
  },
);
