// A session's scores describe all its reports, although the queue selects the most uncertain ones.
import { join } from 'node:path';
import { Random } from '@fewlabel/core';
import { createTempDirectory } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';
import { HazardModel } from '../src/index.js';
import { createSyntheticReports, KEYWORDS, openTextTable, readRows, toCsv } from './reports.js';

const LABELS = Object.keys(KEYWORDS);
const TAXONOMY = Object.entries(KEYWORDS).map(([name, words]) => ({
  name,
  description: words.join(' '),
}));
const KEYWORD_PATTERN = new RegExp(Object.values(KEYWORDS).flat().join('|'));

/** Synthetic reports, of which a fifth have no keyword and a random label. */
function createReports(count, seed) {
  const random = new Random(seed);
  return createSyntheticReports(count, seed).map(({ id, narrative, hazard }) =>
    random.uniform() < 0.2
      ? {
          id,
          narrative: narrative.replace(KEYWORD_PATTERN, 'then'),
          hazard: LABELS[random.integer(3)],
        }
      : { id, narrative, hazard },
  );
}

function writeUnlabelledTable(reports) {
  return openTextTable(toCsv(reports.map(({ id, narrative }) => ({ id, narrative }))));
}

async function createSession(reports, options: { id?: string } = { id: 'id' }) {
  const table = await writeUnlabelledTable(reports);
  const trainModel = () =>
    HazardModel.train(table, { taxonomy: TAXONOMY, text: ['narrative'], ...options });
  const model = await trainModel();
  const session = model.openDesk();
  await session.addFile(table.file!);
  return { table, model, session, trainModel };
}

/** Reviews the first report of the queue `count` times, and returns the reviews. */
async function reviewQueue(session, reports, count, skippedKey?: string) {
  const reviews: { key: string; id: string; labels: string[] }[] = [];
  while (reviews.length < count) {
    const { key, id } = (await session.queue(2)).reports.find(({ key }) => key !== skippedKey);
    const labels = [reports.find((report) => report.id === id).hazard];
    await session.review([{ key, labels }]);
    await session.getScores();
    reviews.push({ key, id, labels });
  }
  return reviews;
}

async function countScoredRows(session) {
  return (await session.getScores()).current?.rows;
}

it('has an interval that covers the accuracy on the pending reports', async () => {
  let [coveredCount, biasedCoveredCount] = [0, 0];
  for (const seed of [1, 2, 3, 4, 5]) {
    const reports = createReports(500, seed);
    const { model, session } = await createSession(reports);
    const reviewedIds = new Set((await reviewQueue(session, reports, 60)).map(({ id }) => id));
    const pending = reports.filter(({ id }) => !reviewedIds.has(id));
    const { accuracy } = await model.evaluate(pending, { label: 'hazard' });
    const coversAccuracy = ({ lower, upper }) => lower <= accuracy && accuracy <= upper;
    if (coversAccuracy((await session.getScores()).current!.intervals.accuracy)) coveredCount++;

    // A session without tables scores every learned row, including those that the queue selected.
    const { current: biased } = await model.openDesk().getScores();
    expect(biased!.rows).toBe(60);
    if (coversAccuracy(biased!.intervals.accuracy)) biasedCoveredCount++;
  }
  // A 95% interval misses in one of five runs with a probability of 20%.
  expect(coveredCount).toBeGreaterThanOrEqual(4);
  expect(biasedCoveredCount).toBeLessThanOrEqual(1);
}, 120_000);

it('keeps the sample across a restore, an undo and an added table', async () => {
  const [reports, later] = [createReports(300, 1), createReports(300, 2)];
  const { session, trainModel } = await createSession(reports);
  const reviews = await reviewQueue(session, reports, 20);
  expect(await session.getScores()).toEqual({ curve: [] });
  await reviewQueue(session, reports, 30);
  const { current, curve } = await session.getScores();
  const restored = await (await trainModel()).restoreSession(session.toState());
  expect(await restored.getScores()).toMatchObject({ current: { rows: current!.rows }, curve });

  const { key, labels } = reviews[15];
  await session.review([{ key, labels: [] }]);
  expect(await countScoredRows(session)).toBe(current!.rows - 1);
  await session.review([{ key, labels }]);
  await session.addFile((await writeUnlabelledTable(later)).file!);
  expect(await countScoredRows(session)).toBe(current!.rows);
  await reviewQueue(session, [...reports, ...later], 8);
  expect(await countScoredRows(session)).toBeGreaterThanOrEqual(current!.rows + 2);
});

it('extends the sample past a random report that the user skips', async () => {
  const reports = createReports(300, 1);
  const { session } = await createSession(reports);
  const skipped = (await session.queue(16)).reports[15];
  await reviewQueue(session, reports, 60, skipped.key);
  expect(await countScoredRows(session)).toBeGreaterThanOrEqual(12);
});

it('has no score from reviews that were not drawn at random, until every report has one', async () => {
  const reports = createReports(60, 1);
  const { session } = await createSession(reports);
  const reviews = reports.map(({ hazard }, i) => ({ key: `1-${i + 2}`, labels: [hazard] }));
  await session.review(reviews.slice(0, 20));
  expect(await countScoredRows(session)).toBeUndefined();
  await session.review(reviews.slice(20));
  expect(await countScoredRows(session)).toBe(60);
});

it.each([{ id: 'id' }, {}])('extends the sample with each written queue (%j)', async (options) => {
  const reports = createReports(300, 1);
  const { table, model } = await createSession(reports, options);
  const openSession = async () => {
    const session = model.openDesk();
    await session.addFile(table.file!);
    return session;
  };
  for (let round = 0; round < 3; round++) {
    const file = join(createTempDirectory(), 'queue.csv');
    await (await openSession()).writeQueue(file, { count: 20 });
    const ids = new Set((await readRows(file)).map(([id]) => id));
    const filled = reports.filter(({ id }) => ids.has(id));
    expect(await model.learn(filled, { label: 'hazard' })).toMatchObject({ learned: 20 });
  }
  const rowCount = await countScoredRows(await openSession());
  expect(rowCount).toBeGreaterThanOrEqual(15);
  expect(rowCount).toBeLessThan(25);
});
