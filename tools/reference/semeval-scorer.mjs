// Scores the examples that come with the official SemEval-2010 Task 8 scorer, and compares with its results.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { semEvalScore } from '@fewlabel/metrics';

const directory = process.argv[2];
const keyFiles = directory
  ? readdirSync(directory).filter((name) => /^answer_key\d+\.txt$/.test(name))
  : [];
if (keyFiles.length === 0) {
  console.error(
    'Usage: node tools/reference/semeval-scorer.mjs DIR, where DIR has answer_key1.txt',
  );
  process.exit(2);
}

const readText = (name) => readFileSync(join(directory, name), 'utf8');
const readLabels = (name) =>
  new Map(Array.from(readText(name).matchAll(/^(\d+)\t(\S+)/gm), ([, id, label]) => [id, label]));

for (const keyFile of keyFiles.sort()) {
  const truth = readLabels(keyFile);
  const answers = readLabels(keyFile.replace('answer_key', 'proposed_answer'));
  const predicted = [...truth.keys()].map((id) => answers.get(id));
  const score = (100 * semEvalScore([...truth.values()], predicted)).toFixed(2);
  const report = readText(keyFile.replace('answer_key', 'result_scores'));
  const official = /The official score .* = +([\d.]+)%/.exec(report)?.[1];
  console.log(`${keyFile}: ${score} (official ${official})`);
  if (score !== official) process.exitCode = 1;
}
