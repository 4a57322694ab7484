// The size of the Thangka corpus, and the noise in its distant labels.
import {
  buildCorpus,
  LABELS,
  loadEvaluationSample,
  NO_RELATION,
  writeCorpus,
} from '@fewlabel/dataset-thangka';
import { createOutputPath } from '../harness/files.js';
import { resolveInput } from '../harness/settings.js';
import { computeSum } from '../harness/timing.js';
import { toPercent, type Row, type Rows } from '../reporting/values.js';

const Z_95 = 1.96;

/** The rows that have one distant label. */
interface Stratum {
  readonly label: string;
  readonly rowCount: number;
  readonly sampleSize: number;
  readonly errorCount: number;
}

export function getDictionaryFile(): string {
  return resolveInput('data', 'relext/dingfubao/dingfubao.xml');
}

export function getSourceFiles(): { dictionary: string; mahavyutpatti: string; nti: string[] } {
  return {
    dictionary: getDictionaryFile(),
    mahavyutpatti: resolveInput('data', 'relext/mahavyutpatti/mahavyutpatti.json'),
    nti: ['named_entities', 'terminology'].map((name) =>
      resolveInput('data', `relext/nti/buddhist_${name}.tsv`),
    ),
  };
}

export async function* measureSize(): Rows {
  const cases = {
    'The dictionary': { dictionary: getDictionaryFile() },
    'With both glossaries': getSourceFiles(),
  };
  for (const [name, sources] of Object.entries(cases)) {
    const { triples, files } = await writeCorpus(
      createOutputPath('corpus'),
      await buildCorpus(sources),
    );
    yield {
      labels: { Sources: name },
      values: {
        Triples: triples,
        'Distant rows': files[0].rows,
        'Distinct sentences': files[0].sentences,
      },
    };
  }
}

/** The stratified estimate of the error rate, and the half-width of its 95% interval. */
function estimateErrorRate(strata: readonly Stratum[]): Row['values'] {
  const totalRowCount = computeSum(strata.map(({ rowCount }) => rowCount));
  let [rate, variance] = [0, 0];
  for (const { rowCount, sampleSize, errorCount } of strata) {
    const [weight, stratumRate] = [rowCount / totalRowCount, errorCount / sampleSize];
    rate += weight * stratumRate;
    variance += (weight ** 2 * stratumRate * (1 - stratumRate)) / (sampleSize - 1);
  }
  return { 'Wrong, %': toPercent(rate), '95% interval, ±': toPercent(Z_95 * Math.sqrt(variance)) };
}

export async function* measureNoise(): Rows {
  const { distant } = await buildCorpus({ dictionary: getDictionaryFile(), evaluation: false });
  const sample = await loadEvaluationSample();
  const strata = LABELS.map((label): Stratum => {
    const sampled = sample.filter((row) => row.distant === label);
    return {
      label,
      rowCount: distant.filter(({ relation }) => relation === label).length,
      sampleSize: sampled.length,
      errorCount: sampled.filter(({ relation }) => relation !== label).length,
    };
  }).filter(({ sampleSize }) => sampleSize > 1);
  for (const { label, rowCount, sampleSize, errorCount } of strata)
    yield {
      labels: { 'Distant label': label },
      values: {
        Rows: rowCount,
        Sampled: sampleSize,
        'Wrong, %': toPercent(errorCount / sampleSize),
      },
    };
  yield {
    labels: { 'Distant label': 'Any relation' },
    values: estimateErrorRate(strata.filter(({ label }) => label !== NO_RELATION)),
  };
  yield { labels: { 'Distant label': 'Any label' }, values: estimateErrorRate(strata) };

  // The estimate is valid only while the build reproduces the distant labels that were sampled.
  const builtKeys = new Set(
    distant.map(({ extra = {}, h, t, relation }) =>
      String([extra.entry, extra.sense, extra.span, h.pos, t.pos, relation]),
    ),
  );
  const related = sample.filter((row) => row.distant !== NO_RELATION);
  const reproduced = related.filter((row) =>
    builtKeys.has(String([row.entry, row.sense, row.span, row.h, row.t, row.distant])),
  );
  yield {
    table: 'reproduced',
    labels: { Sample: 'Rows with a relation' },
    values: { Rows: related.length, 'Same label in this build': reproduced.length },
  };
}
