import { readdirSync } from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { formatMessage } from '@fewlabel/core';
import { createTempDirectory } from '@fewlabel/test-kit';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startServer } from '../dist/index.js';
import { TestServer } from './server.js';

const TOKEN = 'a-token-for-tests';
const [openServer, protectedServer] = [
  new TestServer({ maxUpload: 0.01 }),
  new TestServer({ token: TOKEN }),
];
beforeAll(() => Promise.all([openServer.start(), protectedServer.start()]));
afterAll(() => Promise.all([openServer.remove(), protectedServer.remove()]));

/** Uses node:http, since fetch does not send these headers unchanged. */
function getStatus({ url }, path, headers = {}, chunks?) {
  return new Promise((resolve, reject) => {
    const call = request(url, { path, headers, method: chunks ? 'POST' : 'GET' }, (response) =>
      resolve(response.resume().statusCode),
    );
    chunks?.forEach((chunk) => call.write(chunk));
    call.on('error', reject).end();
  });
}

it('accepts only loopback hosts and same-origin requests', async () => {
  const { port } = new URL(openServer.url);
  for (const [headers, status] of [
    [{}, 200],
    [{ host: `localhost:${port}`, origin: `http://localhost:${port}` }, 200],
    [{ host: `[::1]:${port}` }, 200],
    [{ host: `other.example:${port}` }, 403],
    [{ host: '127.0.0.1.example' }, 403],
    [{ origin: 'http://other.example' }, 403],
    [{ origin: 'http://127.0.0.1:1' }, 403],
    [{ origin: 'null' }, 403],
    [{ 'sec-fetch-site': 'cross-site' }, 403],
  ])
    expect([headers, await getStatus(openServer, '/api/projects', headers)]).toEqual([
      headers,
      status,
    ]);
  expect(await getStatus(openServer, '/', { host: 'other.example' })).toBe(403);
});

it('requires the token for a request that came through a proxy, on loopback too', async () => {
  const authorization = `Bearer ${TOKEN}`;
  for (const headers of [
    { 'x-forwarded-for': '192.0.2.1' },
    { 'x-forwarded-proto': 'https' },
    { 'x-real-ip': '192.0.2.1' },
    { forwarded: 'for=192.0.2.1' },
    { via: '1.1 proxy' },
    { 'x-forwarded-host': 'labels.example', origin: 'https://labels.example' },
    { 'x-forwarded-for': '192.0.2.1', host: 'labels.example', origin: 'https://labels.example' },
  ])
    expect([
      headers,
      await getStatus(openServer, '/api/projects', headers),
      await getStatus(protectedServer, '/api/projects', headers),
      await getStatus(protectedServer, '/api/projects', { ...headers, authorization }),
    ]).toEqual([headers, 401, 401, 200]);
  const foreign = { via: '1.1 proxy', origin: 'https://other.example', authorization };
  expect(await getStatus(protectedServer, '/api/projects', foreign)).toBe(403);

  // The request of an nginx `proxy_pass` without further settings.
  const { hostname, host, port } = new URL(openServer.url);
  const socket = connect(Number(port), hostname);
  socket.write(`GET /api/projects HTTP/1.0\r\nHost: ${host}\r\nConnection: close\r\n\r\n`);
  expect(await text(socket)).toMatch(/^HTTP\/1.1 401 .*server\.proxyNeedsToken/s);
});

it('describes each rejected request with a message that has a Chinese template', async () => {
  const postText = async (body) => {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(`${openServer.url}/api/projects`, {
      method: 'POST',
      headers,
      body,
    });
    return { status: response.status, body: await response.json() };
  };
  const project = await openServer.createProject('hazard');
  for (const [{ status, body }, expectedStatus] of [
    [await postText('{'), 400],
    [await postText('{"bench":"audio","name":"a"}'), 400],
    [await postText('{"bench":"video","name":"\\u0000"}'), 400],
    [await openServer.send('GET', '/nothing'), 404],
    [await openServer.send('GET', `/video/${project}`), 404],
    [await openServer.send('GET', `/hazard/${project}/queue`), 409],
  ]) {
    expect([status, body.message]).toEqual([expectedStatus, body.detail.text]);
    expect(formatMessage(body.detail, { language: 'zh' })).toMatch(/\p{Script=Han}/u);
  }
});

it('does not listen beyond loopback without a token', async () => {
  await expect(
    startServer({ host: '0.0.0.0', port: 0, data: createTempDirectory() }),
  ).rejects.toThrow('needs a token');
});

it('requires the token on every route of the API', async () => {
  const { paths, openapi } = await (await fetch(`${protectedServer.url}/docs/json`)).json();
  expect(openapi).toBe('3.1.0');
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => [method.toUpperCase(), path.slice(4)]),
  );
  expect(routes.length).toBeGreaterThan(35);
  for (const [method, path] of routes.filter(([, path]) => path !== '/sign-in'))
    expect([path, (await protectedServer.send(method, path)).status]).toEqual([path, 401]);
  expect(await getStatus(protectedServer, '/%61pi/projects')).toBe(401);
  expect(await getStatus(protectedServer, '/api/projects', { authorization: 'Bearer wrong' })).toBe(
    401,
  );
  expect(
    await getStatus(protectedServer, '/api/projects', { authorization: `Bearer ${TOKEN}` }),
  ).toBe(200);
});

it('rejects an oversized upload, with or without a content length, and stores none of it', async () => {
  const { id } = await openServer.call('POST', '/projects', { bench: 'hazard', name: 'large' });
  const path = `/api/projects/${id}/uploads?name=large.csv&role=table`;
  const chunks = Array(3).fill('x'.repeat(4000));
  expect(await getStatus(openServer, path, { 'content-length': 12_000 }, chunks)).toBe(413);
  expect(await getStatus(openServer, path, {}, chunks)).toBe(413);
  expect(await getStatus(openServer, path, {}, chunks.slice(1))).toBe(201);
  const listFiles = (subdirectory) =>
    readdirSync(join(openServer.data, 'projects', id, subdirectory));
  expect([listFiles('uploads').length, listFiles('scratch')]).toEqual([1, []]);
});

it('accepts no path in a request, and shows none in a response', async () => {
  const { id } = await openServer.call('POST', '/projects', { bench: 'hazard', name: 'paths' });
  const table = await openServer.upload(id, '../../up.csv', Buffer.from('a,b\n\xff,1\n', 'latin1'));
  expect(readdirSync(join(openServer.data, 'projects', id, 'uploads'))).toEqual([`${table}.csv`]);
  const { status, body } = await openServer.send('GET', `/hazard/${id}/tables/${table}`);
  expect([status, body.message]).toEqual([422, expect.stringMatching(/^\.\.\/\.\.\/up\.csv\b/)]);
  expect(JSON.stringify(body)).not.toContain(openServer.data);
  expect(body.detail).toMatchObject({
    code: 'table.invalidEncoding',
    location: { file: '../../up.csv' },
  });
  await openServer.call('PUT', `/projects/${id}/uploads/${table}/layout`, {
    encoding: 'windows-1252',
  });
  expect((await openServer.call('GET', `/hazard/${id}/tables/${table}`)).rows).toEqual([
    ['ÿ', '1'],
  ]);

  for (const choices of [{ table: 'reports.csv' }, { table, encoder: 'directory' }])
    expect(
      (await openServer.send('POST', `/hazard/${id}/train`, { label: 'a', ...choices })).status,
    ).toBe(400);
  expect(await getStatus(openServer, '/../index.js')).toBe(404);
  expect(openServer.log).toBe('');
});

it('locks its data directory against a second server', async () => {
  await expect(startServer({ port: 0, data: openServer.data })).rejects.toThrow('another server');
});
