import { globSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { extractFixture, PROJECTS, RESPONSES } from './format-1.js';
import { TestServer } from './server.js';

const server = extractFixture(new TestServer());
beforeAll(() => server.start());
afterAll(() => server.remove());

it.each(Object.keys(RESPONSES))('returns what version 1 returned for %s', async (path) => {
  const expected = RESPONSES[path];
  // The default unit now depends on the number of reports.
  const query = path.endsWith('/trend') ? `?unit=${expected.unit}` : '';
  const actual = await server.call('GET', path + query);
  if (typeof expected === 'string') return expect(actual).toBe(expected);
  const approximated = JSON.parse(JSON.stringify(expected), (key, value) =>
    key === 'confidence' ? expect.closeTo(value, 6) : value,
  );
  expect(actual).toMatchObject(approximated);
});

it('gives stored text a message, and makes the files private', async () => {
  const { error, errorDetail } = (await server.call('GET', `/projects/${PROJECTS.hazard}`)).jobs.at(
    -1,
  );
  expect(errorDetail).toEqual({ code: 'core.text', params: { text: error }, text: error });
  const { recordings } = await server.call('GET', `/video/${PROJECTS.video}`);
  expect(recordings.at(-1).problemDetail.text).toContain('has no index');
  for (const name of ['fewlabel.sqlite', 'fewlabel.sqlite-wal', 'projects'])
    expect([name, statSync(join(server.data, name)).mode & 0o077]).toEqual([name, 0]);
});

it('scores, audits and renames the categories of the stored hazard project', async () => {
  const path = `/hazard/${PROJECTS.hazard}`;
  const { current } = await server.call('GET', `${path}/scores`);
  expect(current.accuracy).toBeGreaterThan(current.baseline.accuracy);
  expect((await server.call('GET', `${path}/audit`)).rows).toBeGreaterThan(30);
  await server.call('POST', `${path}/categories`, {
    kind: 'rename',
    from: 'birds',
    to: 'wildlife',
  });
  await server.stop();
  await server.start();
  expect((await server.call('GET', `${path}/reviews`)).total).toBe(
    RESPONSES[`${path}/queue`].reviewed,
  );
  expect(await server.call('GET', `${path}/trend`)).toMatchObject({
    labels: ['equipment', 'weather', 'people', 'wildlife'],
    totals: RESPONSES[`${path}/trend`].totals,
  });
});

it('runs the stored relation model, and retains the stored extraction', async () => {
  const path = `/relations/${PROJECTS.relations}`;
  const stored = RESPONSES[`/projects/${PROJECTS.relations}`].jobs.at(-1).id;
  await server.runJob(`${path}/extract`, { text: 'The fire caused the smoke.' });
  await server.stop();
  await server.start();
  expect(await server.call('GET', `${path}/graph?format=jsonl`)).toMatch(/"fire".*"smoke"/);
  expect(await server.call('GET', `${path}/graph?format=jsonl&job=${stored}`)).toBe(
    RESPONSES[`${path}/graph?format=jsonl`],
  );

  const triple = { head: 'fire', relation: 'causes', tail: 'smoke' };
  const decisions = ['add', 'reject'].map((action) => ({ action, ...triple }));
  await server.call('POST', `${path}/project-graph/decisions`, { decisions });
  expect(await server.call('GET', `${path}/graph?format=tsv`)).not.toContain('smoke');
});

it('runs and updates the stored video model, and deletes a recording with its poses', async () => {
  const [project, path] = [PROJECTS.video, `/video/${PROJECTS.video}`];
  const directory = join(server.data, 'projects', project);
  const { uploads } = RESPONSES[`/projects/${project}`];
  const bytes = readFileSync(join(directory, 'uploads', `${uploads[0].id}.mp4`));
  const listPoseFiles = () => globSync('features/**/*.npy', { cwd: directory });
  await server.call('DELETE', `/projects/${project}/uploads/${uploads[0].id}`);
  const remaining = listPoseFiles();
  expect(remaining.length).toBeLessThan(5);

  const copy = await server.upload(project, 'copy.mp4', bytes, 'recording');
  // An update skips a correction that it cannot learn. It also checks the copy.
  for (const { id } of uploads.slice(1, -1))
    await server.call('PUT', `${path}/recordings/${id}/tags`, { tags: null });
  for (const [{ id }, time] of [
    [uploads[1], 3],
    [uploads.at(-1), 0],
  ])
    await server.call('POST', `${path}/recordings/${id}/edits`, {
      corrections: [{ labels: ['reach'], time }],
    });
  expect(await server.runJob(`${path}/train`, { method: 'update' })).toMatchObject({
    status: 'done',
  });
  expect((await server.call('GET', path)).model.warnings.slice(1)).toEqual([
    expect.stringContaining('not learned: broken.mp4'),
  ]);
  expect((await server.call('GET', path)).recordings.at(-1)).toMatchObject({
    upload: copy,
    found: ['squat'],
    verdict: 'pass',
  });
  const withCopy = listPoseFiles();
  await server.call('DELETE', `/projects/${project}/uploads/${copy}`);
  expect(listPoseFiles()).toHaveLength(withCopy.length - 1);
  expect(globSync(`**/${copy}*`, { cwd: directory })).toEqual([]);
  expect(server.log).toBe('');
});
