// Clusters a table that has neither labels nor a taxonomy, and writes the clusters as a taxonomy to complete.
import { parseOptions, type OverwriteOptions } from '@fewlabel/core';
import { writeTable } from '@fewlabel/table-io';
import { toTable, type Reports } from '../columns/reports.js';
import { HazardModel } from '../model.js';
import { clusterTableOptions, type ClusterTableOptions } from '../options.js';
import type { Cluster } from './find-clusters.js';

/** The name of a label column that no table has, so that every row is unlabelled. */
const ABSENT_LABEL = '(no category)';

/**
 * Groups the reports of a table by their text, for a person to name. It needs no model.
 *
 * @param reports - A table, or one object per report.
 * @param options - The text columns, the number of clusters, and a sentence encoder.
 * @returns The clusters, the largest first.
 * @throws `UNKNOWN_COLUMN`; `INVALID_OPTION`; `INVALID_DATA` for a table without rows.
 * @example
 * const clusters = await findClusters(await openTable('reports.csv'), { text: ['narrative'], count: 12 });
 */
export async function findClusters(
  reports: Reports,
  options: ClusterTableOptions,
): Promise<Cluster[]> {
  const { count, text, encoder, ...readingOptions } = parseOptions(clusterTableOptions, options);
  const table = toTable(reports);
  const model = await HazardModel.train(table, {
    ...readingOptions,
    text,
    encoder,
    label: ABSENT_LABEL,
    taxonomy: [],
  });
  const session = model.openDesk();
  await session.add(table, { ...readingOptions, conflicts: 'new' });
  return session.findClusters({
    count,
    signal: readingOptions.signal,
    onProgress: readingOptions.onProgress,
  });
}

/**
 * Writes clusters as a taxonomy file whose `category` column is empty. Once it is filled in, `readTaxonomy` reads it.
 *
 * @param file - The output path. Its extension chooses the format.
 * @param clusters - The result of `findClusters`.
 * @param options - Whether to replace a file that was edited.
 * @returns A promise that resolves when the file is complete.
 * @throws `UNSAFE_OUTPUT` or `DISK_FULL`.
 * @example
 * await writeClusters('taxonomy.xlsx', clusters);
 */
export function writeClusters(
  file: string,
  clusters: readonly Cluster[],
  options?: OverwriteOptions,
): Promise<void> {
  const rows = clusters.map(({ size, words, reports }) => [
    '',
    words.join(', '),
    '',
    size,
    reports[0].excerpt,
  ]);
  return writeTable(
    file,
    ['category', 'description', 'parent', 'reports', 'typical report'],
    [rows],
    options,
  );
}
