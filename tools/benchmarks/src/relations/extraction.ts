// Triple extraction from raw sentences, with default settings, on DuIE and CoNLL04.
import { readFile, writeFile } from 'node:fs/promises';
import { nameKey, readExamples, type RelationExample } from '@fewlabel/relation-data';
import { createOutputPath } from '../harness/files.js';
import { isSelected, resolveInput } from '../harness/settings.js';
import { computeMean } from '../harness/timing.js';
import { toPercent, type Row, type Rows } from '../reporting/values.js';
import { getMentionKey, listMentions, scoreMentions, trainWithDefaults } from './triple-scoring.js';
import type { ExtractedMention, Mention } from './triple-scoring.js';

const DUIE_TEST_SENTENCE_COUNT = 1000;
const CONFIDENCE_BOUNDS = [0.1, 0.3, 0.5, 0.7, 0.9];

interface TestSentence {
  readonly text: string;
  readonly triples: readonly Omit<Mention, 'sentence'>[];
}

interface Dataset {
  readonly train: RelationExample[];
  readonly test: TestSentence[];
}

interface DuieTriple {
  readonly subject: string;
  readonly subject_type: string;
  readonly predicate: string;
  readonly object: Record<string, string>;
  readonly object_type: Record<string, string>;
}

async function readLines(file: string): Promise<string[]> {
  return (await readFile(resolveInput('data', 'relext', file), 'utf8')).trim().split('\n');
}

/** The expected triples come from the file itself, so that those which fewlabel's reader skips count as missed. */
async function readDuie(trainingCount: number): Promise<Dataset> {
  const file = createOutputPath('train.jsonl');
  await writeFile(file, (await readLines('duie/train.jsonl')).slice(0, trainingCount).join('\n'));
  const test = (await readLines('duie/test.jsonl'))
    .slice(0, DUIE_TEST_SENTENCE_COUNT)
    .map((line) => {
      const record: { text: string; spo_list: DuieTriple[] } = JSON.parse(line);
      const triples = record.spo_list.flatMap((triple) =>
        Object.entries(triple.object).map(([slot, tail]) => ({
          head: triple.subject,
          relation: slot === '@value' ? triple.predicate : `${triple.predicate}_${slot}`,
          tail,
          types: [triple.subject_type, triple.object_type[slot]],
        })),
      );
      return { text: record.text, triples };
    });
  return { train: (await readExamples(file)).examples, test };
}

async function readConll(): Promise<Dataset> {
  const [train, development, test] = await Promise.all(
    ['train', 'dev', 'test'].map(
      async (name) =>
        (await readExamples(resolveInput('data', `relext/conll04/${name}.json`))).examples,
    ),
  );
  return {
    train: [...train, ...development],
    test: Array.from(
      Map.groupBy(test, ({ text }) => text),
      ([text, rows]) => ({
        text,
        triples: rows.flatMap(({ h, t, relation = 'NA' }) =>
          relation === 'NA'
            ? []
            : { head: h.name, relation, tail: t.name, types: [h.type, t.type] },
        ),
      }),
    ),
  };
}

const DATASETS: Record<string, () => Promise<Dataset>> = {
  'DuIE, 2,000': () => readDuie(2000),
  CoNLL04: readConll,
  'DuIE, all': () => readDuie(Infinity),
};

function* measureCalibration(
  name: string,
  truth: readonly Mention[],
  mentions: readonly ExtractedMention[],
): Generator<Row> {
  const expected = new Set(truth.map(getMentionKey));
  for (const [index, low] of CONFIDENCE_BOUNDS.entries()) {
    const high = CONFIDENCE_BOUNDS.at(index + 1);
    const bin = mentions.filter(
      ({ confidence }) => confidence >= low && confidence < (high ?? Infinity),
    );
    if (bin.length === 0) continue;
    yield {
      table: 'calibration',
      labels: { Data: name, Confidence: `${low} to ${high ?? 1}` },
      values: {
        Triples: bin.length,
        'Mean confidence': toPercent(computeMean(bin.map(({ confidence }) => confidence))),
        Correct: toPercent(
          computeMean(bin.map((mention) => Number(expected.has(getMentionKey(mention))))),
        ),
      },
    };
  }
}

export async function* measureExtraction(): Rows {
  for (const [name, readDataset] of Object.entries(DATASETS)) {
    if (!isSelected(name)) continue;
    const dataset = await readDataset();
    const trainingTexts = new Set(dataset.train.map(({ text }) => text));
    const test = dataset.test.filter(({ text }) => !trainingTexts.has(text));
    const { model, values } = await trainWithDefaults(name.replace(/\W+/g, '-'), {
      gold: dataset.train,
    });
    // Triples are selected in order of confidence, so filtering this result equals extracting at a higher threshold.
    const mentions = listMentions(
      await model.extract(
        test.map(({ text }) => text),
        { byLine: true, minConfidence: CONFIDENCE_BOUNDS[0] },
      ),
    );
    model.dispose();
    const { minConfidence = 0, heldOut } = model.training.extraction ?? {};
    const extracted = mentions.filter(({ confidence }) => confidence >= minConfidence);
    const truth = test.flatMap(({ triples }, sentence) =>
      triples.map((triple) => ({ ...triple, sentence })),
    );
    yield {
      table: 'training',
      labels: { Data: name },
      values: {
        Sentences: trainingTexts.size,
        ...values,
        'Held-out F1': heldOut && toPercent(heldOut.f1),
      },
    };

    const trainingNames = new Set(
      dataset.train.flatMap(({ h, t }) => [h.name, t.name].map(nameKey)),
    );
    const hasNewName = ({ head, tail }: Mention): boolean =>
      ![head, tail].every((name) => trainingNames.has(nameKey(name)));
    const cases = {
      All: scoreMentions(truth, extracted),
      'With a new name': scoreMentions(truth.filter(hasNewName), extracted.filter(hasNewName)),
      'Types must match too': scoreMentions(
        truth,
        extracted,
        (mention) => `${getMentionKey(mention)}${mention.types}`,
      ),
    };
    for (const [triples, scores] of Object.entries(cases))
      yield { table: 'scores', labels: { Data: name, Triples: triples }, values: scores };
    yield* measureCalibration(name, truth, mentions);
  }
}
