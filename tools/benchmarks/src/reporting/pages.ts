// Generates the tables of docs/benchmarks and the charts of docs/figures from the stored results.
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BENCHMARKS } from '../catalog.js';
import { REPOSITORY_DIRECTORY, RESULTS_DIRECTORY } from '../harness/paths.js';
import { drawLineChart } from './chart.js';
import { formatFile, readResults } from './store.js';
import { formatResults } from './tables.js';
import type { Quantity } from './values.js';

/** A generated section: `<!-- results BENCHMARK [TABLE] -->`, its content, and `<!-- end -->`. */
export const SECTION_PATTERN = /(<!-- results (\S+)(?: (\S+))? -->)[^]*?(<!-- end -->)/g;

const DOCS_DIRECTORY = join(REPOSITORY_DIRECTORY, 'docs');
const CHARTS = [
  { benchmark: 'hazard/nodes', xLabel: 'Hidden nodes', file: 'accuracy-by-hidden-nodes.svg' },
  {
    benchmark: 'hazard/initial-rows',
    xLabel: 'Initial rows',
    file: 'accuracy-by-initial-rows.svg',
  },
];

function fillSections(page: string): string {
  return page.replace(
    SECTION_PATTERN,
    (_, start: string, name: string, table: string | undefined, end: string) => {
      if (!Object.hasOwn(BENCHMARKS, name)) throw new Error(`${start} names an unknown benchmark`);
      const content = formatResults(readResults(RESULTS_DIRECTORY, name), table);
      return [start, content ?? `\`${name}\` has no recorded result.`, end].join('\n\n');
    },
  );
}

function drawAccuracyChart(benchmark: string, xLabel: string): string {
  const { rows } = readResults(RESULTS_DIRECTORY, benchmark);
  const methods = Object.keys(rows[0].values).filter((title) => !title.endsWith(' time'));
  return drawLineChart({
    title: `Test accuracy on dna by ${xLabel.toLowerCase()}`,
    xLabel,
    yLabel: 'Accuracy, %',
    xs: rows.map(({ labels }) => Number(labels[xLabel])),
    series: methods.map((name) => ({
      name,
      ys: rows.map(({ values }) => (values[name] as Quantity).value),
    })),
  });
}

/** The expected content of every generated file, by path. */
export async function generatePages(): Promise<Map<string, string>> {
  const contents = new Map<string, string>();
  for (const name of globSync('benchmarks/*.md', { cwd: DOCS_DIRECTORY })) {
    const file = join(DOCS_DIRECTORY, name);
    contents.set(file, await formatFile(file, fillSections(readFileSync(file, 'utf8'))));
  }
  for (const { benchmark, xLabel, file } of CHARTS)
    contents.set(join(DOCS_DIRECTORY, 'figures', file), drawAccuracyChart(benchmark, xLabel));
  return contents;
}
