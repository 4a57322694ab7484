import { afterAll, beforeAll, expect, it } from 'vitest';
import { extractFixture, PROJECTS, RESPONSES } from './format-1.js';
import { createSyntheticReports, TestServer } from './server.js';

const server = extractFixture(new TestServer());
beforeAll(() => server.start());
afterAll(() => server.remove());

it('undoes only the reviewer’s own review, also after a restart', async () => {
  const { project } = await server.waitForJob(
    await server.trainHazards(createSyntheticReports(30, 3)),
  );
  const path = `/hazard/${project}`;
  await server.call('PUT', `${path}/reviews/1-32`, { labels: ['people'], reviewer: 'ann' });
  await server.call('PUT', `${path}/reviews/1-33`, { labels: ['weather'], reviewer: 'bo' });
  await server.stop();
  await server.start();
  const getLastReview = async (reviewer) =>
    (await server.call('GET', `${path}/queue?reviewer=${reviewer}`)).lastReview;
  expect([await getLastReview('ann'), await getLastReview('cy')]).toEqual([
    { key: '1-32', labels: ['people'] },
    undefined,
  ]);
  expect((await server.send('DELETE', `${path}/reviews/1-33?reviewer=ann`)).status).toBe(422);
  await server.call('DELETE', `${path}/reviews/1-32?reviewer=ann`);
  expect(await server.call('GET', `${path}/queue`)).toMatchObject({
    reviewed: 1,
    lastReview: { key: '1-33' },
  });
});

it('removes the last table only if it is the expected one', async () => {
  const path = `/hazard/${PROJECTS.hazard}`;
  const { table } = RESPONSES[path].model.choices;
  expect((await server.send('DELETE', `${path}/additions/last?table=${table}`)).status).toBe(409);
  expect((await server.call('GET', path)).additions).toHaveLength(1);
});

it.each([
  { stored: ['a'], previous: null, tags: ['b'], expected: ['a', 'b'] },
  { stored: ['a', 'b'], previous: ['a'], tags: null, expected: ['b'] },
  { stored: ['b'], previous: ['a', 'b'], tags: ['a', 'b', 'c'], expected: ['b', 'c'] },
  { stored: ['a'], previous: ['a'], tags: null, expected: undefined },
  { stored: [], previous: ['a'], tags: null, expected: [] },
  { stored: [], previous: [], tags: null, expected: undefined },
  { stored: ['a'], previous: null, tags: [], expected: ['a'], status: 409 },
  { stored: ['a'], previous: undefined, tags: ['b'], expected: ['b'] },
])(
  'merges the change from $previous to $tags into the tags $stored',
  async ({ stored, expected, status = 204, ...body }) => {
    const getUpload = async () =>
      (await server.call('GET', `/projects/${PROJECTS.video}`)).uploads[0];
    const path = `/video/${PROJECTS.video}/recordings/${(await getUpload()).id}/tags`;
    await server.call('PUT', path, { tags: stored });
    expect((await server.send('PUT', path, body)).status).toBe(status);
    expect((await getUpload()).tags).toEqual(expected);
  },
);

it('rejects a checklist that is based on an outdated one', async () => {
  const path = `/video/${PROJECTS.video}`;
  const { checklist: previous } = await server.call('GET', path);
  const saveChecklist = async (action) =>
    (await server.send('PUT', `${path}/checklist`, { checklist: [{ action }], previous })).status;
  expect([await saveChecklist('reach'), await saveChecklist('squat')]).toEqual([200, 409]);
  expect((await server.call('GET', path)).checklist).toEqual([{ action: 'reach' }]);
});

it('rejects a change to a relation decision that another client has changed', async () => {
  const path = `/relations/${PROJECTS.relations}`;
  const getRow = async () => (await server.call('GET', `${path}/flagged`)).rows[2];
  const reviewPath = `${path}/reviews/${(await getRow()).row}`;
  await server.call('PUT', reviewPath, { relation: 'NA', previous: 'undecided' });
  expect(
    (await server.send('PUT', reviewPath, { relation: null, previous: 'undecided' })).status,
  ).toBe(409);
  expect((await server.send('DELETE', reviewPath, { previous: { relation: null } })).status).toBe(
    409,
  );
  expect((await getRow()).decision).toEqual({ relation: 'NA' });
  await server.call('DELETE', reviewPath);
  expect((await getRow()).decision).toBeUndefined();
});
