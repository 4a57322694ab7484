import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RelationModel } from '@fewlabel/relext-nt';
import { slowTest } from '@fewlabel/test-kit';
import { expect, it, onTestFinished } from 'vitest';
import { buildPdf } from '../../../packages/relation-data/test/document-builders.js';
import { extractFixture, PROJECTS, RESPONSES } from './format-1.js';
import { createSentences, createTriples } from './relations-data.js';
import { TestServer, TINY_ENCODER } from './server.js';

slowTest(
  'trains on reviewed rows with transfer to the gold rows, and a declared negative label',
  async () => {
    const server = await extractFixture(
      new TestServer({ encoder: TINY_ENCODER, learningRate: 0.01 }),
    ).start();
    onTestFinished(() => server.remove());
    const [project, path] = [PROJECTS.relations, `/relations/${PROJECTS.relations}`];
    const rows = ['storm', 'fire', 'virus', 'rain', 'box', 'bag'].flatMap((head) => [
      `A ${head} caused a fever.,${head},fever,causes`,
      `A ${head} and a lake.,${head},lake,0`,
    ]);
    const gold = await server.upload(
      project,
      'gold.csv',
      ['text,head,tail,relation', ...rows].join('\n'),
      'gold',
    );
    const job = await server.runJob(`${path}/train`, {
      ...RESPONSES[path].denoising.choices,
      gold,
      negativeLabel: '0',
    });
    expect(job).toMatchObject({ status: 'done' });
    const { training, relations } = await RelationModel.load(
      join(server.data, 'projects', project, 'jobs', job.id, 'model'),
    );
    expect(training.stages.at(-1).stageDetail.code).toBe('relext.transferring');
    // The gold rows' `0` and the distant rows' `NA` are one class.
    expect(relations).toEqual(['0', 'causes']);
  },
);

slowTest(
  'retains label reviews when more documents are denoised, and forgets a deleted document',
  async () => {
    const server = await new TestServer({ encoder: TINY_ENCODER, learningRate: 0.01 }).start();
    onTestFinished(() => server.remove());
    const project = await server.createProject('relations');
    const path = `/relations/${project}`;
    await server.upload(project, 'a.txt', createSentences('The').join(' '), 'text');
    await server.upload(project, 'scan.pdf', buildPdf(['']), 'text');
    await server.upload(project, 'known.csv', createTriples('causes'), 'triples');
    expect(await server.runJob(`${path}/denoise`, {})).toMatchObject({ status: 'done' });
    expect((await server.call('GET', `${path}/project-graph`)).files).toMatchObject([
      { state: 'read' },
      { state: 'failed', errorDetail: { text: expect.stringMatching(/^scan\.pdf: .*OCR/) } },
    ]);
    const listReviews = async () =>
      (await server.call('GET', `${path}/rows?filter=reviewed`)).rows.map(
        ({ pieces, decision }) => ({
          pieces,
          decision,
        }),
      );
    const [first, second] = (await server.call('GET', `${path}/rows`)).rows;
    await server.call('PUT', `${path}/reviews/${first.row}`, {
      relation: 'causes',
      otherRelations: ['feeds'],
    });
    await server.call('PUT', `${path}/reviews/${second.row}`, { relation: null });
    const reviews = await listReviews();
    expect((await server.send('POST', `${path}/denoise`, {})).status).toBe(409);

    const added = await server.upload(
      project,
      'b.txt',
      ['A', 'Today a'].flatMap(createSentences).join(' '),
      'text',
    );
    expect(await server.call('GET', path)).toMatchObject({ isDenoisingOutdated: true });
    await server.runJob(`${path}/denoise`, {});
    expect(await listReviews()).toEqual(reviews);
    const queue = await server.call('GET', `${path}/rows?count=60`);
    expect([queue.total, queue.score]).toEqual([82, undefined]);
    for (const { row, given } of queue.rows)
      await server.call('PUT', `${path}/reviews/${row}`, { relation: given });
    expect((await server.call('GET', `${path}/rows`)).score.before).toBeGreaterThan(0.9);

    await server.call('DELETE', `/projects/${project}/uploads/${added}`);
    expect(
      readFileSync(join(server.data, 'projects', project, 'graph.sqlite'), 'latin1'),
    ).not.toContain('A storm');
  },
);

it('documents the status of each response', async () => {
  const server = await extractFixture(new TestServer()).start();
  onTestFinished(() => server.remove());
  const { paths, components } = await (await fetch(`${server.url}/docs/json`)).json();
  const graph = '/relations/{project}/project-graph';
  for (const [status, method, route, query, body] of [
    [200, 'get', `${graph}/export`, '?format=ttl'],
    [201, 'post', '/projects/{project}/uploads', '?name=a.txt&role=text', 'Text.'],
    [204, 'put', `${graph}/relations`, '', { relations: ['owns'] }],
    [400, 'get', `${graph}/triples`, '?count=0'],
    [404, 'get', `${graph}/triple`, '?head=a&relation=b&tail=c'],
    [409, 'post', '/relations/{project}/resume', ''],
    [415, 'post', '/projects', '', new Uint8Array(1)],
    [
      422,
      'post',
      `${graph}/decisions`,
      '',
      { decisions: [{ action: 'merge', entity: 'a', into: 'b' }] },
    ],
    [202, 'post', `${graph}/read`, ''],
  ]) {
    const url = route.replace('{project}', PROJECTS.relations) + query;
    const response = await server.send(method.toUpperCase(), url, body);
    const documented = Object.keys(paths[`/api${route}`][method].responses).map(Number);
    expect([url, response.status, documented.includes(status)]).toEqual([url, status, true]);
    if (status < 300) expect(documented.filter((code) => code < 300)).toEqual([status]);
    else expect(components.responses[status].description).toContain(response.body.code);
  }
});
