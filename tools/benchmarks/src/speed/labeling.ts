// The time of `relext label` on synthetic text, and of `thangka build`.
import { writeFileSync } from 'node:fs';
import { Random } from '@fewlabel/core';
import { writeTriples, type Triple } from '@fewlabel/relation-data';
import { readDataset, type RelationDataset } from '../data/relations.js';
import { argv } from '../harness/arguments.js';
import { createOutputPath } from '../harness/files.js';
import { runCommand } from '../harness/processes.js';
import { isSelected } from '../harness/settings.js';
import { roundToDigits, type Rows } from '../reporting/values.js';
import { getDictionaryFile } from '../thangka/corpus.js';
import { createTimingRow } from './comparison.js';

const [RELATION_COUNT, TRIPLE_COUNT] = [20, 100_000];
const LANGUAGES = { English: 'SemEval', Chinese: 'FinRE' } as const;
/** The fractions of sentences that get the two names of a triple, and two unrelated names. */
const [RELATED_FRACTION, UNRELATED_FRACTION] = [0.2, 0.4];

/** Real sentences whose entities are replaced by synthetic names, each joined from parts of two real names. */
async function writeInputs(
  dataset: RelationDataset,
  megabytes: number,
): Promise<{ textFile: string; tripleFile: string }> {
  const { train } = await readDataset(dataset);
  const random = new Random(0);
  const sampleItem = <Item>(items: readonly Item[]): Item => items[random.integer(items.length)];
  const createName = (): string => {
    const [first, second] = [sampleItem(train).h.name, sampleItem(train).t.name];
    return dataset === 'FinRE' ? first.slice(0, 2) + second.slice(-2) : `${first} ${second}`;
  };
  const names = Array.from({ length: TRIPLE_COUNT }, createName);
  const triples = names.map((head): Triple => ({
    head,
    relation: `r${random.integer(RELATION_COUNT)}`,
    tail: sampleItem(names),
  }));
  const lines: string[] = [];
  for (let byteCount = 0; byteCount < megabytes * 1e6;) {
    const [{ text, h, t }, { head, tail }, draw] = [
      sampleItem(train),
      sampleItem(triples),
      random.uniform(),
    ];
    const renamed = text
      .replace(h.name, head)
      .replace(t.name, draw < RELATED_FRACTION ? tail : sampleItem(names));
    const line = `${draw < RELATED_FRACTION + UNRELATED_FRACTION ? renamed : text}\n`;
    lines.push(line);
    byteCount += Buffer.byteLength(line);
  }
  const files = {
    textFile: createOutputPath('text.txt'),
    tripleFile: createOutputPath('triples.csv'),
  };
  writeFileSync(files.textFile, lines.join(''));
  await writeTriples(files.tripleFile, triples);
  return files;
}

export async function* measureLabeling(): Rows {
  for (const [language, dataset] of Object.entries(LANGUAGES)) {
    for (const megabytes of [5, 50]) {
      const task = `\`relext label\`, ${megabytes} MB of ${language}`;
      if (!isSelected(task)) continue;
      const { textFile, tripleFile } = await writeInputs(dataset, megabytes);
      const run = runCommand(
        argv`relext label ${textFile} --triples ${tripleFile} --out ${createOutputPath('out.jsonl')}`,
      );
      yield createTimingRow(task, run, `${roundToDigits(megabytes / run.seconds, 2)} MB a second`);
    }
  }
  const task = '`thangka build`, the dictionary';
  if (isSelected(task))
    yield createTimingRow(
      task,
      runCommand(
        argv`thangka build --dictionary ${getDictionaryFile()} --out ${createOutputPath('corpus')}`,
      ),
    );
}
