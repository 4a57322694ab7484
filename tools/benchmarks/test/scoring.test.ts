import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createTempDirectory } from '@fewlabel/test-kit';
import { expect, test } from 'vitest';
import { scorePredictionFile } from '../src/hazard/scoring.js';
import { computeF1, scoreNoiseDetection } from '../src/relations/scoring.js';

function writeFiles(files: Record<string, string>): string {
  const directory = createTempDirectory();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  return directory;
}

/** Evaluates `expression` on a built module, in a process whose command line has `--data`. */
function evaluateWithData(module: string, expression: string, dataDirectory: string): unknown {
  const script = join(dataDirectory, 'script.mjs');
  const url = new URL(`../dist/data/${module}.js`, import.meta.url);
  const tablesUrl = new URL('tables.js', url);
  writeFileSync(
    script,
    `const data = { ...await import('${url}'), ...await import('${tablesUrl}') }; console.log(JSON.stringify(${expression}));`,
  );
  return JSON.parse(
    execFileSync(process.execPath, [script, '--data', dataDirectory], { encoding: 'utf8' }),
  );
}

test('hazard test rows that repeat a training input are removed, whatever their label', () => {
  const directory = writeFiles({
    'hazard/tmc2007/train.csv': 'words,labels\nengine fire,a\nbird strike,b\n',
    'hazard/tmc2007/test.csv': 'words,labels\nengine fire,b\nfuel leak,a\nbird strike,b\n',
  });
  const expression = "await data.readColumn(await data.getUnseenTestFile('tmc2007'), 'words')";
  expect(evaluateWithData('hazard', expression, directory)).toEqual(['fuel leak']);
}, 60_000);

test('relation test rows whose sentence is in the training file are removed', () => {
  const directory = writeFiles({
    'relext/finre/train.txt': '甲\t乙\t持股\t甲持有乙和丙\n',
    'relext/finre/test.txt': '甲\t丙\t持股\t甲持有乙和丙\n丁\t戊\t持股\t丁持有戊\n',
  });
  const expression = "(await data.readDataset('FinRE')).test.map(({ text }) => text)";
  expect(evaluateWithData('relations', expression, directory)).toEqual(['丁持有戊']);
}, 60_000);

test('a true label that a method never predicts counts as an error', async () => {
  const directory = writeFiles({
    'test.csv': 'id,labels\n1,a;new\n2,a\n',
    'out.csv': 'id,predicted\n1,a\n2,a\n',
  });
  const scores = await scorePredictionFile(
    join(directory, 'out.csv'),
    join(directory, 'test.csv'),
    { label: 'labels', multiLabel: ';' },
  );
  expect(scores.microF1).toBeCloseTo(0.8);
  expect(scores.macroF1).toBeCloseTo(0.5);
});

test('a method that skips test rows is not scored', async () => {
  const directory = writeFiles({
    'test.csv': 'id,class\n1,a\n2,b\n',
    'out.csv': 'id,predicted\n1,a\n',
  });
  await expect(
    scorePredictionFile(join(directory, 'out.csv'), join(directory, 'test.csv'), {
      label: 'class',
    }),
  ).rejects.toThrow('expected 2 predictions');
  expect(() => computeF1([], ['a'])).toThrow('expected 0 predictions');
});

test('noise detection ignores rows with several true labels', () => {
  expect(scoreNoiseDetection([true, true, true, false], [true, false, undefined, true])).toEqual({
    precision: 0.5,
    recall: 0.5,
    f1: 0.5,
  });
});
