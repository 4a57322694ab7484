// Groups similar reports, and finds each group's typical words and reports.
import type { RunControls } from '@fewlabel/core';
import { selectSparseRows, type Matrix, type SparseMatrix } from '@fewlabel/linalg-core';
import { sampleEvenly } from '../columns/reports.js';
import { isContentWord, stemWord } from '../columns/words.js';
import { segmentWords } from '../encoding/segmentation.js';
import type { Pipeline, Schema } from '../pipeline.js';
import { computeRowVectors } from '../prediction/row-vectors.js';
import type { StoredReport } from '../review/report-store.js';
import { listCells, summarizeReport, type ReportSummary } from '../review/report-view.js';
import { assignRows, fitCenters } from './k-means.js';

/** A group of similar reports. */
export interface Cluster {
  /** The number of its reports. */
  readonly size: number;
  /** Up to 8 words that are more frequent in it than in the other reports, the most typical first. */
  readonly words: readonly string[];
  /** Up to 5 different reports, the nearest to its center first. */
  readonly reports: readonly ReportSummary[];
}

const MAX_SAMPLED_REPORTS = 3000;
const [WORD_COUNT, REPORT_COUNT] = [8, 5];

/** The stems of a report's content words. `forms` receives the first word with each stem. */
function collectStems(
  report: StoredReport,
  schema: Schema,
  forms: Map<string, string>,
): Set<string> {
  const words = listCells(report, schema).flatMap(({ isText, pieces }) =>
    isText ? segmentWords(pieces[0].text) : [],
  );
  const stems = new Set<string>();
  for (const word of words.filter(
    (candidate) => isContentWord(candidate) && /\p{L}/u.test(candidate),
  )) {
    const stem = stemWord(word);
    forms.getOrInsert(stem, word);
    stems.add(stem);
  }
  return stems;
}

function countStems(stemSets: readonly ReadonlySet<string>[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const stems of stemSets)
    for (const stem of stems) counts.set(stem, (counts.get(stem) ?? 0) + 1);
  return counts;
}

/** Ranks each cluster's words by p × log(p / q), for their document frequencies p in the cluster and q in all clusters. */
function findTypicalWords(
  clusters: readonly (readonly StoredReport[])[],
  schema: Schema,
): string[][] {
  const forms = new Map<string, string>();
  const stemSets = clusters.map((reports) =>
    reports.map((report) => collectStems(report, schema, forms)),
  );
  const [totals, reportCount] = [countStems(stemSets.flat()), stemSets.flat().length];
  return stemSets.map((members) =>
    Array.from(countStems(members), ([stem, count]) => {
      const [frequency, overallFrequency] = [
        count / members.length,
        (totals.get(stem) ?? count) / reportCount,
      ];
      return {
        stem,
        score: frequency * (clusters.length > 1 ? Math.log(frequency / overallFrequency) : 1),
      };
    })
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .slice(0, WORD_COUNT)
      .map(({ stem }) => forms.get(stem) ?? stem),
  );
}

/** The centers are fitted to a sample, and every report is assigned to one. Empty clusters are dropped. */
export async function clusterReports(
  pipeline: Pipeline,
  encodings: SparseMatrix,
  reports: readonly StoredReport[],
  { count, ...controls }: RunControls & { readonly count: number },
): Promise<Cluster[]> {
  if (reports.length === 0) return [];
  const computeVectors = (selected: readonly StoredReport[]): Matrix =>
    computeRowVectors(
      pipeline,
      selectSparseRows(
        encodings,
        selected.map(({ encodingRow }) => encodingRow),
      ),
    );
  const sample = sampleEvenly(reports, MAX_SAMPLED_REPORTS);
  const centers = await fitCenters(
    computeVectors(sample),
    Math.min(count, sample.length),
    controls,
  );
  const members = new Map<number, { report: StoredReport; similarity: number }[]>();
  for (let done = 0; done < reports.length; done += MAX_SAMPLED_REPORTS) {
    controls.signal?.throwIfAborted();
    const block = reports.slice(done, done + MAX_SAMPLED_REPORTS);
    const { assignments, similarities } = assignRows(computeVectors(block), centers);
    block.forEach((report, i) =>
      members.getOrInsert(assignments[i], []).push({ report, similarity: similarities[i] }),
    );
  }
  const clusters = Array.from(members.values(), (entries) =>
    entries.sort((a, b) => b.similarity - a.similarity).map(({ report }) => report),
  ).sort((a, b) => b.length - a.length);
  const sampled = clusters.map((cluster) =>
    sampleEvenly(cluster, Math.ceil((cluster.length * sample.length) / reports.length)),
  );
  const words = findTypicalWords(sampled, pipeline.schema);
  return clusters.map((cluster, k) => ({
    size: cluster.length,
    words: words[k],
    reports: [...Map.groupBy(cluster, ({ fingerprint }) => fingerprint).values()]
      .slice(0, REPORT_COUNT)
      .map(([report]) => summarizeReport(report, pipeline.schema)),
  }));
}
