// The hazard data sets, and the commands that train on them.
import { writeTable } from '@fewlabel/table-io';
import { argv } from '../harness/arguments.js';
import { createOutputPath, getCachedPath } from '../harness/files.js';
import { runCommand } from '../harness/processes.js';
import { resolveInput } from '../harness/settings.js';
import { readTable } from './tables.js';
import { excludeTrainingRows } from './unseen-rows.js';

export type HazardDataset =
  'dna' | 'segment' | 'asrs' | 'safenet' | 'tmc2007' | 'msha' | 'food' | 'sodic';

interface Columns {
  readonly label: string;
  readonly text?: [string];
  readonly multiLabel?: string;
}

export const HAZARD_DATASETS: Record<HazardDataset, Columns> = {
  dna: { label: 'class' },
  segment: { label: 'class' },
  asrs: { label: 'domain', text: ['narrative'] },
  safenet: { label: 'factors', text: ['narrative'], multiLabel: ';' },
  tmc2007: { label: 'labels', text: ['words'], multiLabel: ';' },
  msha: { label: 'INJ_BODY_PART', text: ['NARRATIVE'] },
  food: { label: 'hazard-category', text: ['title'] },
  sodic: { label: 'level_2', text: ['content'] },
};

export function getHazardFile(dataset: HazardDataset, split: 'train' | 'test'): string {
  return resolveInput('data', 'hazard', dataset, `${split}.csv`);
}

/** Writes test.csv without the rows whose text, or whose every feature if there is no text, repeats a training row. */
export function getUnseenTestFile(dataset: HazardDataset): Promise<string> {
  return getCachedPath(`${dataset}-unseen.csv`, async (file) => {
    const training = await readTable(getHazardFile(dataset, 'train'));
    const { columns, rows } = await readTable(getHazardFile(dataset, 'test'));
    const { label, text } = HAZARD_DATASETS[dataset];
    const isInput = columns.map((name) => text?.includes(name) ?? name !== label);
    const getInputKey = (cells: readonly string[]): string =>
      JSON.stringify(cells.filter((_, i) => isInput[i]));
    await writeTable(file, columns, [excludeTrainingRows(rows, training.rows, getInputKey)]);
  });
}

export function getTrainArguments(dataset: HazardDataset, modelDirectory: string): string[] {
  const { label, text, multiLabel } = HAZARD_DATASETS[dataset];
  return argv`hazard train ${getHazardFile(dataset, 'train')} --label ${label} --out ${modelDirectory}
    ${text ? ['--text', ...text] : []} ${multiLabel ? ['--multi-label', multiLabel] : []}`;
}

export function getHazardModel(dataset: HazardDataset): Promise<string> {
  return getCachedPath(dataset, (directory) => runCommand(getTrainArguments(dataset, directory)));
}

/** Writes a CSV file of `rowCount` rows that cycles through the rows of `sourceFile`. */
export async function writeRepeatedRows(sourceFile: string, rowCount: number): Promise<string> {
  const { columns, rows } = await readTable(sourceFile);
  const file = createOutputPath(`${rowCount}.csv`);
  const copies = Array.from({ length: Math.ceil(rowCount / rows.length) }, (_, copy) =>
    rows.slice(0, rowCount - copy * rows.length),
  );
  await writeTable(file, columns, copies);
  return file;
}
