// Training with the default encoder, which a loopback mock of the hub serves.
import { existsSync, globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startServer, stubHubEnvironment } from '../../../packages/nn-runtime/test/mock-hub.js';
import { createSentences, createTriples } from './relations-data.js';
import { TestServer, TINY_ENCODER } from './server.js';

/** Serves the tiny encoder under every name. `faults` has the outcome of each next request for its weights. */
async function startMirror() {
  const mirror = { names: new Set(), faults: [] };
  const { url } = await startServer((request, response) => {
    const [, name, fileName] = /^\/(.+)\/resolve\/\w+\/(.+)$/.exec(request.url);
    mirror.names.add(name);
    const headers = { 'X-Repo-Commit': 'c'.repeat(40) };
    const file = join(TINY_ENCODER, fileName);
    if (!existsSync(file))
      return response.writeHead(404, { ...headers, 'X-Error-Code': 'EntryNotFound' }).end();
    const fault =
      request.method === 'GET' && fileName.endsWith('.safetensors') && mirror.faults.shift();
    if (typeof fault === 'number') return response.writeHead(fault).end();
    const bytes = readFileSync(file);
    response.writeHead(200, { ...headers, 'Content-Length': bytes.length });
    return fault === 'hang' ? response.write(bytes.subarray(0, 1000)) : response.end(bytes);
  });
  stubHubEnvironment({ HF_ENDPOINT: url, HF_HUB_DOWNLOAD_TIMEOUT: '2' });
  return mirror;
}

it('chooses the encoder by language, and resumes after a failed download, a hung one and a kill', async () => {
  const mirror = await startMirror();
  const server = await new TestServer({ learningRate: 0.01 }).start();
  onTestFinished(() => server.remove());

  const chinese = await server.createProject('relations');
  const rows = 'text,head,tail,relation\n观音即菩萨。,观音,菩萨,别称\n观音与世尊。,观音,世尊,NA';
  const gold = await server.upload(chinese, 'gold.csv', rows, 'gold');
  mirror.faults = [403];
  expect(await server.runJob(`/relations/${chinese}/train`, { gold, size: 'auto' })).toMatchObject({
    status: 'failed',
    error: expect.stringMatching(/bert-base-chinese.*403/),
  });
  expect([...mirror.names]).toEqual(['google-bert/bert-base-chinese']);

  const project = await server.createProject('relations');
  const path = `/relations/${project}`;
  const sentences = createSentences('The');
  await server.upload(project, 'a.txt', sentences.join(' '), 'text');
  await server.upload(project, 'known.csv', createTriples('causes'), 'triples');
  await server.runJob(`${path}/project-graph/read`);
  const markSentence = (index, head, relation, tail) =>
    server.call('POST', `${path}/project-graph/decisions`, {
      decisions: [
        { action: 'add', head, relation, tail, document: 'a.txt', sentence: sentences[index] },
      ],
    });
  await markSentence(0, 'storm', 'causes', 'flood');
  const choices = { size: 'small', negativeLabel: 'unlinked' };
  mirror.faults = ['hang', 'hang'];
  const job = await server.call('POST', `${path}/train`, choices);
  // The first hung response times out. The second is cancelled.
  await expect.poll(() => mirror.faults).toEqual([]);
  expect(await server.call('POST', `/jobs/${job.id}/cancel`)).toMatchObject({
    status: 'cancelled',
  });

  await server.call('POST', `${path}/resume`);
  const cwd = join(server.data, 'projects', project);
  await expect
    .poll(() => globSync('checkpoints/**/model.json', { cwd }), { interval: 5 })
    .not.toEqual([]);
  await server.stop('SIGKILL');
  await server.start();
  expect((await server.call('GET', path)).resumable).toEqual({ kind: 'train', choices });
  await markSentence(1, 'storm', 'NA', 'fire');
  expect(await server.runJob(`${path}/resume`)).toMatchObject({ status: 'done' });
  expect(await server.call('GET', path)).toMatchObject({
    model: {
      encoder: 'sentence-transformers/all-MiniLM-L6-v2',
      choices,
      goldRows: 1,
      resumed: true,
    },
    modelChanges: ['decisions'],
  });
  expect(existsSync(join(cwd, 'checkpoints'))).toBe(false);
});
