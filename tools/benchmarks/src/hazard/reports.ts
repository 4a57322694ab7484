// The single-label text data sets as records, for the benchmarks that use the library.
import { Random } from '@fewlabel/core';
import {
  getHazardFile,
  getUnseenTestFile,
  HAZARD_DATASETS,
  type HazardDataset,
} from '../data/hazard.js';
import { readColumn } from '../data/tables.js';

export type Report = { id: number; text: string; label: string };

export const DATASETS = ['asrs', 'msha', 'food', 'sodic'] as const;
export const COLUMNS = { label: 'label', text: ['text'], id: 'id' };
export const POOL_SIZE = 1500;

export async function readReports(
  dataset: HazardDataset,
  split: 'train' | 'test',
): Promise<Report[]> {
  const file = split === 'test' ? await getUnseenTestFile(dataset) : getHazardFile(dataset, split);
  const { label, text: [text] = [''] } = HAZARD_DATASETS[dataset];
  const labels = await readColumn(file, label);
  return (await readColumn(file, text)).map((cell, id) => ({
    id,
    text: cell,
    label: labels[id].trim(),
  }));
}

export function sampleReports(reports: readonly Report[], count: number, seed: number): Report[] {
  return new Random(seed)
    .permutation(reports.length)
    .slice(0, count)
    .map((index) => reports[index]);
}
