import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { HazardModel } from '@fewlabel/hazard-id';
import { slowTest } from '@fewlabel/test-kit';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { createSyntheticReports, TestServer, TINY_ENCODER } from './server.js';

const server = new TestServer({ jobs: 1, sentenceEncoder: TINY_ENCODER });
beforeAll(() => server.start());
afterAll(() => server.remove());

const PROBES = [{ narrative: 'icing near the gate' }, { narrative: 'leaking cabin fatigue' }];
const listProbabilities = (predictions) =>
  predictions.flatMap(({ ranking }) =>
    ranking
      .toSorted((a, b) => a.label.localeCompare(b.label))
      .map(({ probability }) => probability),
  );

it('loses no acknowledged review to kill -9, and learns none twice', async () => {
  const { id: job, project } = await server.waitForJob(
    await server.trainHazards(createSyntheticReports(60, 400)),
  );
  const path = `/hazard/${project}`;
  const acknowledged = new Map();
  let line = 62;
  for (const delay of [0, 15, 40]) {
    expect(JSON.stringify(await server.call('GET', `${path}/queue`))).not.toContain(server.data);
    const review = async () => {
      const [key, label] = [line++, ['new', 'people'][line % 2]];
      // Each is sent twice, as a client would after a timeout.
      for (let copy = 0; copy < 2; copy++) {
        await server.call('PUT', `${path}/reviews/1-${key}`, { labels: [label] });
        acknowledged.set(key, label);
      }
    };
    await review();
    const reviewers = Promise.allSettled(
      [0, 1, 2].map(async () => {
        for (;;) await review();
      }),
    );
    await setTimeout(delay);
    await server.stop('SIGKILL');
    await reviewers;
    await server.start();
  }

  const rows = (await server.call('GET', `${path}/export?format=csv`))
    .trim()
    .split('\r\n')
    .map((row) => row.split(','));
  for (const [key, label] of acknowledged)
    expect(rows[key - 1].slice(3, 5)).toEqual([label, 'reviewed']);
  const expected = await HazardModel.load(
    join(server.data, 'projects', project, 'jobs', job, 'model'),
  );
  await expected.learn(
    rows
      .filter((row) => row[4] === 'reviewed')
      .map(([, , narrative, hazard]) => ({ narrative, hazard })),
  );
  expect(
    listProbabilities(await server.call('POST', `${path}/predict`, { reports: PROBES })),
  ).toEqual(
    listProbabilities(await expected.predict(PROBES)).map((value) => expect.closeTo(value, 5)),
  );

  // Requests that arrive together share a call, and each gets its own response.
  const many = [...PROBES, ...PROBES, ...PROBES];
  const responses = await Promise.all(
    many.map((report) => server.call('POST', `${path}/predict`, { reports: [report] })),
  );
  expect(listProbabilities(responses.flat())).toEqual(
    listProbabilities(await expected.predict(many)).map((value) => expect.closeTo(value, 5)),
  );
});

it('runs one job at a time, cancels them, and reports which were interrupted', async () => {
  const large = createSyntheticReports(100_000, 0);
  const getStatus = async ({ id }) => (await server.call('GET', `/jobs/${id}`)).status;
  const jobs = [];
  for (let i = 0; i < 4; i++)
    jobs.push(await server.trainHazards(i % 2 === 0 ? large : createSyntheticReports(30, 0)));
  await expect
    .poll(async () => (await server.call('GET', `/jobs/${jobs[0].id}`)).progress)
    .toHaveProperty('stage');
  expect(await Promise.all(jobs.map(getStatus))).toEqual([
    'running',
    'waiting',
    'waiting',
    'waiting',
  ]);

  for (const job of [jobs[1], jobs[0]])
    expect((await server.call('POST', `/jobs/${job.id}/cancel`)).status).toBe('cancelled');
  await expect.poll(() => getStatus(jobs[2])).toBe('running');
  await server.stop('SIGKILL');
  await server.start();
  expect(await Promise.all(jobs.map(getStatus))).toEqual([
    'cancelled',
    'cancelled',
    'interrupted',
    'interrupted',
  ]);
  for (const { project } of jobs)
    expect(readdirSync(join(server.data, 'projects', project, 'jobs'))).toEqual([]);

  await server.call('DELETE', `/projects/${jobs[2].project}`);
  expect(existsSync(join(server.data, 'projects', jobs[2].project))).toBe(false);
  expect(server.log).toBe('');
});

slowTest('keeps added tables and their reviews, with a sentence encoder too', async () => {
  const { project, upload } = await server.waitForJob(
    await server.trainHazards(createSyntheticReports(30, 0), { sentences: true }),
  );
  const path = `/hazard/${project}`;
  const add = async (name, csv) =>
    server.waitForJob(
      await server.call('POST', `${path}/add`, { table: await server.upload(project, name, csv) }),
    );
  expect(await add('wrong.csv', 'a,b\n1,2\n')).toMatchObject({
    status: 'failed',
    error: expect.stringMatching(/^wrong\.csv/),
  });
  await add('grown.csv', createSyntheticReports(33, 4));
  const [{ key }] = (await server.call('GET', `${path}/queue`)).reports;
  await server.call('PUT', `${path}/reviews/${key}`, { labels: [' WEATHER'] });
  expect((await server.send('DELETE', `/projects/${project}/uploads/${upload}`)).status).toBe(409);
  expect(
    (await server.send('POST', `${path}/train`, { table: upload, label: 'hazard' })).status,
  ).toBe(409);

  await server.stop();
  await server.start();
  expect((await server.call('GET', path)).additions).toMatchObject([
    { known: 30, labelled: 3, waiting: 4 },
  ]);
  expect(await server.call('GET', `${path}/queue`)).toMatchObject({
    waiting: 3,
    lastReview: { key, labels: ['weather'] },
  });
  const late = await server.send('PUT', `${path}/reviews/${key}`, {
    labels: ['people'],
    keepDecided: true,
  });
  expect(late).toMatchObject({
    status: 422,
    body: { message: expect.stringContaining('weather') },
  });

  // A later table's label replaces the review, also after a restart, until that table is removed.
  const getLabels = async () => (await server.call('GET', `${path}/reports/${key}`)).labels;
  await add(
    'corrected.csv',
    (await server.call('GET', `${path}/export?format=csv`)).replace(
      'weather,reviewed',
      'birds,reviewed',
    ),
  );
  await server.stop('SIGKILL');
  await server.start();
  expect(await getLabels()).toEqual(['birds']);
  await server.call('DELETE', `${path}/additions/last`);
  expect(await getLabels()).toEqual(['weather']);
  await server.call('DELETE', `${path}/additions/last`);
  expect(await server.call('GET', `${path}/queue`)).toMatchObject({ waiting: 0, reviewed: 0 });
});
