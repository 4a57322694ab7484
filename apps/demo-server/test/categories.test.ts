import { afterAll, beforeAll, expect, it } from 'vitest';
import { createSyntheticReports, KEYWORDS, TestServer } from './server.js';

const server = new TestServer();
beforeAll(() => server.start());
afterAll(() => server.remove());

async function trainProject(csv, choices = {}) {
  const job = await server.waitForJob(await server.trainHazards(csv, { id: 'id', ...choices }));
  expect(job.status, job.error).toBe('done');
  return { project: job.project, path: `/hazard/${job.project}` };
}

async function countRows(path) {
  const categories = await server.call('GET', `${path}/categories`);
  return Object.fromEntries(categories.map(({ label, rows }) => [label, rows]));
}

it('retains reviews through renames, a merge, a restart and the removal of a table', async () => {
  const { project, path } = await trainProject(createSyntheticReports(30, 6));
  const changeCategories = (change) => server.send('POST', `${path}/categories`, change);
  await server.call('POST', `${path}/reviews`, {
    reviews: [
      { key: '1-32', labels: ['birds'] },
      { key: '1-33', labels: ['weather'] },
      { key: '1-34', labels: ['people'] },
    ],
    reviewer: 'ana',
  });
  await changeCategories({ kind: 'rename', from: 'birds', to: 'wildlife' });
  const table = await server.upload(
    project,
    'later.csv',
    'id,narrative,hazard\nN1,laser beam,laser\n',
  );
  await server.runJob(`${path}/add`, { table });
  await changeCategories({ kind: 'merge', from: ['weather', 'laser'], to: 'wildlife' });
  await changeCategories({ kind: 'rename', from: 'wildlife', to: 'environment' });
  await changeCategories({ kind: 'add', categories: [{ name: 'fire', description: 'smoke' }] });
  expect(await changeCategories({ kind: 'rename', from: 'fire', to: 'People' })).toMatchObject({
    status: 422,
    body: { detail: { code: 'hazard.categoryExists' } },
  });
  const expected = { equipment: 10, environment: 13, people: 11, fire: 0 };
  expect(await countRows(path)).toEqual(expected);

  await server.stop('SIGKILL');
  await server.start();
  expect(await countRows(path)).toEqual(expected);
  const { total, reviews } = await server.call('GET', `${path}/reviews?label=environment`);
  expect([total, reviews.map(({ key }) => key)]).toEqual([2, ['1-33', '1-32']]);
  expect(await server.call('GET', `${path}/export?format=csv`)).not.toMatch(
    /,(weather|birds|wildlife|laser),/,
  );

  await server.call('DELETE', `${path}/additions/last`);
  await server.call('DELETE', `${path}/reviews/1-32?reviewer=ana`);
  expect(await countRows(path)).toEqual({ ...expected, environment: 11 });
});

it('records a learning curve from reviews, and has it again after a restart', async () => {
  const taxonomy = Object.entries(KEYWORDS).map(([name, [description]]) => ({ name, description }));
  const { path } = await trainProject(createSyntheticReports(0, 90), { taxonomy });
  expect(await server.call('GET', `${path}/scores`)).toEqual({ curve: [] });
  const createReview = (i) => ({ key: `1-${i + 2}`, labels: [taxonomy[i % 3].name] });
  const invalid = await server.send('POST', `${path}/reviews`, {
    reviews: [createReview(0), createReview(99)],
  });
  expect([invalid.status, (await server.call('GET', `${path}/queue`)).reviewed]).toEqual([422, 0]);
  for (let i = 0; i < 55; i++) {
    const [{ row }] = (await server.call('GET', `${path}/queue`)).reports;
    await server.call('POST', `${path}/reviews`, { reviews: [createReview(row - 2)] });
  }
  const { current, curve } = await server.call('GET', `${path}/scores`);
  expect(curve.map(({ rows }) => rows).slice(-3)).toEqual([43, 51, 55]);
  expect(current.rows).toBeLessThan(55);
  expect(current.intervals.accuracy.lower).toBeGreaterThan(1 / 3);

  await server.stop();
  await server.start();
  expect((await server.call('GET', `${path}/scores`)).curve).toEqual(curve);
  const [prediction] = await server.call('POST', `${path}/predict`, {
    reports: [{ narrative: 'zzyzx qwfp' }],
  });
  expect([prediction.unfamiliar, prediction.warnings.length]).toEqual([true, 1]);
});

it('counts a range by a unit, and marks a rising category', async () => {
  const recent = Array.from(
    { length: 30 },
    (_, i) => `N${i},2024-09-20,icing on wing ${i},weather\n`,
  );
  const { path } = await trainProject(
    createSyntheticReports(90, 0).replace(
      /^R(\d+),2024-0\d/gm,
      (_, i) => `R${i},2024-0${1 + Math.floor(i / 10)}`,
    ) + recent.join(''),
  );
  const { rising } = await server.call('GET', `${path}/trend?unit=month`);
  expect(rising.map(({ label }) => label)).toEqual(['weather']);
  const { periods } = await server.call('GET', `${path}/trend?unit=month&from=2024-02&to=2024-04`);
  expect(periods.map(({ start }) => start)).toEqual(['2024-02-01', '2024-03-01', '2024-04-01']);
  expect((await server.send('GET', `${path}/trend?from=yesterday`)).status).toBe(422);
});

it('applies the project’s encoding to later files, unless they are UTF-8', async () => {
  const project = await server.createProject('hazard');
  // 类别,描述 and 设备,漏油 in GB18030.
  const encoded = Buffer.from('c0e0b1f02cc3e8caf60ac9e8b1b82cc2a9d3cd0a', 'hex');
  const first = await server.upload(project, 'first.csv', encoded);
  await server.call('PUT', `/projects/${project}/uploads/${first}/layout`, { encoding: 'gb18030' });
  for (const content of [encoded, '类别,描述\n设备,漏油\n']) {
    const table = await server.upload(project, 'later.csv', content);
    expect((await server.call('GET', `/hazard/${project}/tables/${table}`)).rows).toEqual([
      ['设备', '漏油'],
    ]);
  }
  expect((await server.send('PATCH', `/projects/${project}`, { name: ' ' })).status).toBe(400);
});
