// How often the warning for a text that resembles no category is given, on related and on unrelated texts.
import { readFileSync } from 'node:fs';
import { HazardModel } from '@fewlabel/hazard-id';
import { getSeeds, isSelected, resolveInput } from '../harness/settings.js';
import { computeMean } from '../harness/timing.js';
import { toPercent, type Rows } from '../reporting/values.js';
import { COLUMNS, DATASETS, readReports, sampleReports } from './reports.js';

const TRAINING_ROW_COUNTS = [100, 700];
const TEXT_COUNT = 280;

/** News sentences from CoNLL04, or Chinese encyclopedia and news sentences from DuIE. */
function readUnrelatedTexts(isChinese: boolean): { text: string }[] {
  const readFile = (path: string): string => readFileSync(resolveInput('data', path), 'utf8');
  if (isChinese)
    return readFile('relext/duie/test.jsonl')
      .split('\n', TEXT_COUNT)
      .map((line) => ({ text: JSON.parse(line).text }));
  const sentences: { tokens: string[] }[] = JSON.parse(readFile('relext/conll04/test.json'));
  return sentences.slice(0, TEXT_COUNT).map(({ tokens }) => ({ text: tokens.join(' ') }));
}

export async function* measureUnfamiliar(): Rows {
  for (const dataset of DATASETS.filter(isSelected)) {
    const training = await readReports(dataset, 'train');
    const related = sampleReports(await readReports(dataset, 'test'), 2 * TEXT_COUNT, 0);
    const unrelated = readUnrelatedTexts(dataset === 'sodic');
    for (const rowCount of TRAINING_ROW_COUNTS) {
      const [relatedRates, unrelatedRates]: number[][] = [[], []];
      for (const seed of getSeeds()) {
        const rows = sampleReports(training, rowCount, seed);
        const model = await HazardModel.train(rows, { ...COLUMNS, seed, holdOut: 0 });
        const computeRate = async (texts: readonly { text: string }[]): Promise<number> =>
          computeMean(
            (await model.predict(texts, { evidence: 0 })).map(({ unfamiliar }) =>
              Number(unfamiliar),
            ),
          );
        relatedRates.push(await computeRate(related));
        unrelatedRates.push(await computeRate(unrelated));
      }
      yield {
        labels: { Data: dataset, 'Training rows': String(rowCount) },
        values: {
          'Test rows': toPercent(relatedRates),
          'Unrelated texts': toPercent(unrelatedRates),
        },
      };
    }
  }
}
