// Scores with few labels, simulated reviews, accepted predictions and label audits, through the library.
import { Random } from '@fewlabel/core';
import { HazardModel, type HazardPrediction } from '@fewlabel/hazard-id';
import { Scorer, type ClassificationScores } from '@fewlabel/metrics';
import {
  chooseStaticEncoder,
  loadSentenceEncoder,
  type SentenceEncoder,
} from '@fewlabel/text-encoder';
import { runPeerCommand } from '../harness/processes.js';
import { getSeeds, isSelected, settings } from '../harness/settings.js';
import { computeMean } from '../harness/timing.js';
import { toPercent, type Row, type Rows } from '../reporting/values.js';
import {
  COLUMNS,
  DATASETS,
  POOL_SIZE,
  readReports,
  sampleReports,
  type Report,
} from './reports.js';

const REVIEW_COUNTS = [0, 50, 100, 200];
const CALIBRATION_COUNT = 100;
const MIN_PRECISION = 0.95;
const CHANGED_FRACTION = 0.1;

function scoreLabels(test: readonly Report[], predicted: readonly string[]): ClassificationScores {
  const scorer = new Scorer();
  test.forEach(({ label }, i) => scorer.add([label], [predicted[i]]));
  return scorer.scores();
}

function getTopLabels(predictions: readonly HazardPrediction[]): string[] {
  return predictions.map(({ labels }) => labels[0]);
}

/** The test predictions after each of `REVIEW_COUNTS` reviews of the queue's first report, and the session's own score. */
async function simulateReviews(
  pool: readonly Report[],
  test: readonly Report[],
  options: { taxonomy: { name: string }[]; encoder: SentenceEncoder; seed: number },
): Promise<{ predictions: HazardPrediction[][]; sessionAccuracy: number }> {
  const unlabelled = pool.map(({ id, text }) => ({ id, text }));
  const labels = new Map(pool.map(({ id, label }) => [String(id), label]));
  const model = await HazardModel.train(unlabelled, { ...COLUMNS, ...options });
  const session = model.openDesk();
  await session.add(unlabelled);
  const predictions: HazardPrediction[][] = [];
  let sessionAccuracy = NaN;
  for (let count = 0; predictions.length < REVIEW_COUNTS.length; count++) {
    if (REVIEW_COUNTS.includes(count)) predictions.push(await model.predict(test, { evidence: 0 }));
    if (count === CALIBRATION_COUNT)
      sessionAccuracy = (await session.getScores()).current?.accuracy ?? NaN;
    const [{ key, id = '' }] = (await session.queue(1)).reports;
    await session.review([{ key, labels: [labels.get(id) ?? ''] }]);
  }
  return { predictions, sessionAccuracy };
}

function summarizeCalibration(
  test: readonly Report[],
  runs: readonly HazardPrediction[][],
): Row['values'] {
  return {
    Accuracy: toPercent(
      runs.map((predictions) => scoreLabels(test, getTopLabels(predictions)).accuracy),
    ),
    'Mean confidence': toPercent(
      runs.map((predictions) => computeMean(predictions.map(({ confidence }) => confidence))),
    ),
  };
}

export async function* measureFewLabels(): Rows {
  // A peer's case runs only together with fewlabel's case of the same data set.
  for (const dataset of DATASETS.filter((name) => isSelected(`${name} fewlabel`))) {
    const [training, test] = [
      await readReports(dataset, 'train'),
      await readReports(dataset, 'test'),
    ];
    const taxonomy = [...new Set(training.map(({ label }) => label))]
      .sort()
      .map((name) => ({ name }));
    const encoder = await loadSentenceEncoder(
      chooseStaticEncoder(training.map(({ text }) => text)).name,
    );
    const pools = getSeeds().map((seed) => sampleReports(training, POOL_SIZE, seed));
    const [reviewed, random]: [HazardPrediction[][][], HazardPrediction[][]] = [[], []];
    const sessionAccuracies: number[] = [];
    for (const [seed, pool] of pools.entries()) {
      const run = await simulateReviews(pool, test, { taxonomy, encoder, seed });
      reviewed.push(run.predictions);
      sessionAccuracies.push(run.sessionAccuracy);
      const model = await HazardModel.train(pool.slice(0, CALIBRATION_COUNT), { ...COLUMNS, seed });
      random.push(await model.predict(test, { evidence: 0 }));
    }
    encoder.dispose();
    const createRow = (
      method: string,
      counts: readonly number[],
      runs: readonly string[][][],
    ): Row => ({
      table: 'reviews',
      labels: { Data: dataset, Method: method },
      values: Object.fromEntries(
        counts.map((count, i) => [
          `${count} reviews`,
          toPercent(runs.map((run) => scoreLabels(test, run[i]).macroF1)),
        ]),
      ),
    });
    yield createRow(
      'fewlabel',
      REVIEW_COUNTS,
      reviewed.map((run) => run.map(getTopLabels)),
    );
    const afterReviews = reviewed.map((run) => run[REVIEW_COUNTS.indexOf(CALIBRATION_COUNT)]);
    for (const [source, runs] of Object.entries({
      'random rows': random,
      'names, then reviews': afterReviews,
    }))
      yield {
        table: 'calibration',
        labels: { Data: dataset, '100 labels from': source },
        values: {
          ...summarizeCalibration(test, runs),
          ...(runs === afterReviews && { "Session's accuracy": toPercent(sessionAccuracies) }),
        },
      };
    if (!settings.peers || !isSelected(`${dataset} scikit-learn`)) continue;
    const [counts, testTexts] = [REVIEW_COUNTS.slice(1), test.map(({ text }) => text)];
    const peerRuns = pools.map((pool, seed) => {
      const input = {
        texts: pool.map(({ text }) => text),
        labels: pool.map(({ label }) => label),
        testTexts,
        counts,
        seed,
      };
      return runPeerCommand<string[][]>('hazard', 'simulate_reviews', input).result;
    });
    yield createRow('scikit-learn', counts, peerRuns);
  }
}

export async function* measureAcceptance(): Rows {
  for (const dataset of DATASETS.filter(isSelected)) {
    const [training, test] = [
      await readReports(dataset, 'train'),
      await readReports(dataset, 'test'),
    ];
    const runs: boolean[][] = [];
    for (const seed of getSeeds()) {
      const model = await HazardModel.train(training, { ...COLUMNS, seed });
      const predictions = await model.predict(test, { evidence: 0, minPrecision: MIN_PRECISION });
      runs.push(
        predictions.flatMap(({ accepted, labels }, i) =>
          accepted ? labels[0] === test[i].label : [],
        ),
      );
    }
    const precisions = runs
      .filter(({ length }) => length > 0)
      .map((run) => computeMean(run.map(Number)));
    yield {
      labels: { Data: dataset },
      values: {
        Accepted: toPercent(runs.map(({ length }) => length / test.length)),
        'Correct among them': precisions.length > 0 ? toPercent(precisions) : undefined,
      },
    };
  }
}

/** Gives a random tenth of the reports the label of a random report of another category. */
function changeLabels(
  reports: readonly Report[],
  seed: number,
): { noisy: Report[]; changed: Set<number> } {
  const random = new Random(seed + 1000);
  const changed = new Set(
    random.permutation(reports.length).slice(0, Math.round(CHANGED_FRACTION * reports.length)),
  );
  const noisy = reports.map((report, id) => {
    let { label } = report;
    while (changed.has(id) && label === report.label)
      label = reports[random.integer(reports.length)].label;
    return { ...report, id, label };
  });
  return { noisy, changed };
}

export async function* measureAudit(): Rows {
  for (const dataset of DATASETS.filter(isSelected)) {
    const training = await readReports(dataset, 'train');
    const [ours, peer]: number[][] = [[], []];
    for (const seed of getSeeds()) {
      const { noisy, changed } = changeLabels(sampleReports(training, POOL_SIZE, seed), seed);
      const scoreRanking = (ids: readonly number[]): number =>
        ids.slice(0, changed.size).filter((id) => changed.has(id)).length / changed.size;
      const model = await HazardModel.train(noisy, { ...COLUMNS, seed });
      ours.push(
        scoreRanking(
          (await model.audit(noisy, { count: changed.size })).suspects.map(({ id }) => Number(id)),
        ),
      );
      if (!settings.peers) continue;
      const input = {
        texts: noisy.map(({ text }) => text),
        labels: noisy.map(({ label }) => label),
      };
      peer.push(
        scoreRanking(runPeerCommand<number[]>('hazard', 'rank_label_issues', input).result),
      );
    }
    yield {
      labels: { Data: dataset },
      values: { fewlabel: toPercent(ours), cleanlab: settings.peers ? toPercent(peer) : undefined },
    };
  }
}
