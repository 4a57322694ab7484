// The relation data sets, their noisy versions, and the encoders.
import { dirname } from 'node:path';
import { Random } from '@fewlabel/core';
import { findModelFile } from '@fewlabel/nn-runtime';
import {
  checkExamples,
  readExamples,
  writeExamples,
  type RelationExample,
} from '@fewlabel/relation-data';
import { argv } from '../harness/arguments.js';
import { createOutputPath, getCachedPath } from '../harness/files.js';
import { runCommand } from '../harness/processes.js';
import { resolveInput } from '../harness/settings.js';
import { addLabelNoise, type NoiseKind } from './label-noise.js';
import { readTable } from './tables.js';
import { excludeTrainingRows } from './unseen-rows.js';

export const ENCODERS = {
  MiniLM: 'sentence-transformers/all-MiniLM-L6-v2',
  'multilingual MiniLM': 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
  'roberta-base': 'FacebookAI/roberta-base',
};
export const SMALL_ENCODERS = {
  SemEval: ENCODERS.MiniLM,
  FinRE: ENCODERS['multilingual MiniLM'],
  CrowdTruth: ENCODERS.MiniLM,
};
/** The number of SemEval rows on which `getRelationModel` trains. */
export const SPEED_MODEL_ROW_COUNT = 800;

const FILES = {
  SemEval: ['semeval2010/TRAIN_FILE.TXT', 'semeval2010/TEST_FILE_FULL.TXT'],
  FinRE: ['finre/train.txt', 'finre/test.txt'],
};
const GOLD_FRACTION = 0.1;

export type EncoderName = keyof typeof ENCODERS;
export type RelationDataset = keyof typeof FILES;

export interface NoisyDataset {
  readonly gold: RelationExample[];
  readonly distant: RelationExample[];
  /** Whether each distant label is wrong; undefined if the entity pair has several true labels. */
  readonly isWrong: (boolean | undefined)[];
  readonly test: RelationExample[];
}

/** `test` excludes every row whose sentence occurs in `train`. */
export async function readDataset(
  name: RelationDataset,
): Promise<{ train: RelationExample[]; test: RelationExample[] }> {
  const [train, test] = await Promise.all(
    FILES[name].map(
      async (file) => (await readExamples(resolveInput('data', 'relext', file))).examples,
    ),
  );
  return { train, test: excludeTrainingRows(test, train, ({ text }) => text) };
}

/** Shuffles by sentence: the rows of one sentence stay adjacent. */
export function shuffleSentences(
  examples: readonly RelationExample[],
  random: Random,
): RelationExample[] {
  const sortKeys = new Map(examples.map(({ text }) => [text, random.uniform()]));
  return examples.toSorted((a, b) => (sortKeys.get(a.text) ?? 0) - (sortKeys.get(b.text) ?? 0));
}

export async function createNoisyDataset(
  name: RelationDataset,
  noise: NoiseKind,
  rowCount: number,
  seed: number,
): Promise<NoisyDataset> {
  const { train, test } = await readDataset(name);
  const random = new Random(seed);
  const getPairKey = ({ text, h, t }: RelationExample): string =>
    JSON.stringify([text, h.name, t.name]);
  const lastLabels = new Map(train.map((example) => [getPairKey(example), example.relation]));
  const multiLabelPairs = new Set(
    train
      .filter((example) => lastLabels.get(getPairKey(example)) !== example.relation)
      .map(getPairKey),
  );
  const sample = shuffleSentences(train, random).slice(0, rowCount);
  const gold = sample.splice(0, GOLD_FRACTION * rowCount);
  const distant = addLabelNoise(sample, noise, random);
  const isWrong = sample.map((example, row) =>
    multiLabelPairs.has(getPairKey(example))
      ? undefined
      : example.relation !== distant[row].relation,
  );
  return { gold, distant, isWrong, test };
}

/** The adjudicated rows are the test set. Of the others, 10% get the crowd's label and 90% the distant label. */
export async function readCrowdTruth(seed: number): Promise<NoisyDataset> {
  const { columns, rows } = await readTable(
    resolveInput('data', 'relext/crowdtruth/ground_truth_cause.csv'),
  );
  // Many offsets in the file are wrong, so the terms are located by name.
  const records = rows
    .map((cells) => Object.fromEntries(columns.map((name, i) => [name, cells[i]])))
    .filter(({ sentence, term1, term2 }) => sentence.includes(term1) && sentence.includes(term2));
  const toExamples = (subset: typeof records, labelColumn: string): RelationExample[] =>
    checkExamples(
      subset.map((record) => ({
        text: record.sentence,
        h: { name: record.term1 },
        t: { name: record.term2 },
        relation: Number(record[labelColumn]) > 0 ? 'cause' : 'NA',
      })),
    );
  const training = records.filter((record) => record.test_partition === 'NA');
  const adjudicated = records.filter((record) => Math.abs(Number(record.test_partition)) === 1);
  const shuffled = new Random(seed).permutation(training.length).map((row) => training[row]);
  const gold = toExamples(shuffled.splice(0, GOLD_FRACTION * shuffled.length), 'crowd');
  return {
    gold,
    distant: toExamples(shuffled, 'baseline'),
    isWrong: shuffled.map(({ baseline, crowd }) => Number(baseline) > 0 !== Number(crowd) > 0),
    test: toExamples(
      excludeTrainingRows(adjudicated, training, ({ sentence }) => sentence),
      'test_partition',
    ),
  };
}

export async function writeExampleFile(examples: readonly RelationExample[]): Promise<string> {
  const file = createOutputPath('examples.jsonl');
  await writeExamples(file, examples);
  return file;
}

/** fewlabel and the peers read an encoder from fewlabel's cache, so that no time includes a download. */
export async function getEncoderDirectory(modelId: string): Promise<string> {
  const files = ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'model.safetensors'];
  const [configFile] = await Promise.all(files.map((file) => findModelFile(modelId, [file])));
  return dirname(configFile as string);
}

/** A briefly trained model: prediction time does not depend on training size. Peers can load one that does not extract. */
export function getRelationModel(encoder: EncoderName, extraction = false): Promise<string> {
  return getCachedPath(`${encoder}${extraction ? ' extractor' : ''}`, async (directory) => {
    const gold = await writeExampleFile(
      (await readDataset('SemEval')).train.slice(0, SPEED_MODEL_ROW_COUNT),
    );
    const flags = [
      ...argv`--epochs ${encoder === 'MiniLM' ? '4' : '2'}`,
      ...(extraction ? [] : ['--no-extraction']),
    ];
    runCommand(
      argv`relext train --gold ${gold} --encoder ${ENCODERS[encoder]} --hold-out 0 ${flags} --out ${directory}`,
    );
  });
}
