// Writes the files of the example projects, in a worker process.
import type { RunControls } from '@fewlabel/core';
import * as examples from '@fewlabel/example-data';
import type { TaxonomyEntry } from '@fewlabel/hazard-id';
import { writeExamples } from '@fewlabel/relation-data';
import { writeTable } from '@fewlabel/table-io';
import type { Requirement } from '../projects/schemas.js';

const LABELED_REPORT_COUNT = 60;

/** Keeps the category of the first 60 reports, so that the others enter the review queue. Returns the taxonomy. */
export async function writeWorkplaceReports(file: string): Promise<readonly TaxonomyEntry[]> {
  const { columns, rows, taxonomy } = examples.loadWorkplaceReports();
  await writeTable(file, columns, [
    rows.map((cells, i) => (i < LABELED_REPORT_COUNT ? cells : cells.with(-1, ''))),
  ]);
  return taxonomy;
}

/** Returns a sample text for extraction. */
export async function writeRelations({
  file,
  language,
}: {
  file: string;
  language: 'en' | 'zh';
}): Promise<string> {
  const noisy = await examples.loadNoisyRelations(language);
  await writeExamples(file, noisy.examples);
  return noisy.text;
}

export async function writeRounds(
  directory: string,
  controls: RunControls,
): Promise<{ videos: { name: string; labels?: string[] }[]; checklist: Requirement[] }> {
  return {
    videos: await examples.writeSyntheticRounds(directory, controls),
    checklist: examples.ROUND_CHECKLIST,
  };
}
