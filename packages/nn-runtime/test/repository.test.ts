import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { createTempDirectory } from '@fewlabel/test-kit';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { findModelFile, ModelRepository, readModelWeights } from '../src/index.js';
import { startHub, startServer, stubHubEnvironment } from './mock-hub.js';

const FILES = { 'config.json': '{"version":1}', 'model.safetensors': 'weights of version 1' };
const HTML = '\n<!DOCTYPE html><html><body>Please sign in</body></html>';

async function readModelFile(name, options?) {
  const file = await findModelFile('acme/tiny', [name], options);
  return file && readFileSync(file, 'utf8');
}

function listCachedFiles(directory = process.env.FEWLABEL_CACHE) {
  return readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.parentPath.includes('snapshots'))
    .map(({ name }) => name);
}

function writeFiles(directory, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
}

function encodeShard(name, value) {
  const header = Buffer.from(
    JSON.stringify({ [name]: { dtype: 'F32', shape: [1], data_offsets: [0, 4] } }),
  );
  return Buffer.concat(
    [BigUint64Array.of(BigInt(header.length)), header, Float32Array.of(value)].map((array) =>
      Buffer.from(array.buffer, array.byteOffset, array.byteLength),
    ),
  );
}

describe('revisions', () => {
  it('downloads every file from the first revision, although main has moved', async () => {
    const hub = await startHub(FILES);
    await readModelFile('config.json');
    hub.publish({ 'config.json': '{"version":2}', 'model.safetensors': 'weights of version 2' });
    expect(await readModelFile('model.safetensors')).toBe('weights of version 1');
  });

  it('names the directory to delete when the pinned revision is gone', async () => {
    const hub = await startHub(FILES);
    await readModelFile('config.json');
    hub.revisions.clear();
    await expect(readModelFile('model.safetensors')).rejects.toThrow(/delete .*models--acme--tiny/);
  });
});

describe('verification', () => {
  it.each(Object.keys(FILES))('does not cache %s with a wrong checksum', async (name) => {
    const hub = await startHub(FILES);
    hub.transform = (content) => content.replace('1', '7');
    await expect(readModelFile(name)).rejects.toThrow('checksum');
    expect(listCachedFiles()).toEqual([]);
    hub.transform = (content) => content;
    expect(await readModelFile(name)).toBe(FILES[name]);
  });

  it.each(['text/html; charset=utf-8', 'application/octet-stream'])(
    'does not cache an HTML page that is served as %s',
    async (type) => {
      const { url } = await startServer((_, response) =>
        response.writeHead(200, { 'Content-Type': type, 'Content-Length': HTML.length }).end(HTML),
      );
      stubHubEnvironment({ HF_ENDPOINT: url });
      await expect(readModelFile('vocab.txt')).rejects.toThrow('HTML page');
      expect(readdirSync(process.env.FEWLABEL_CACHE, { recursive: true }).join()).not.toMatch(
        /vocab|refs.main/,
      );
    },
  );
});

describe('environment', () => {
  it('uses only the cache under HF_HUB_OFFLINE', async () => {
    const hub = await startHub(FILES);
    await readModelFile('config.json');
    vi.stubEnv('HF_HUB_OFFLINE', '1');
    hub.requests.length = 0;
    expect(await readModelFile('config.json')).toBe(FILES['config.json']);
    expect(await readModelFile('modules.json', { optional: true })).toBeUndefined();
    await expect(readModelFile('model.safetensors')).rejects.toThrow('HF_HUB_OFFLINE');
    expect(hub.requests).toEqual([]);
  });

  it("downloads into HF_HOME in huggingface_hub's layout, and sends its token only to the hub", async () => {
    const [hub, home] = [await startHub(FILES), createTempDirectory()];
    writeFiles(home, { token: 'test-token\n' });
    vi.stubEnv('HF_HOME', home).stubEnv('FEWLABEL_CACHE', undefined);
    const directory = join(home, 'hub', 'models--acme--tiny');
    expect(await findModelFile('acme/tiny', ['model.safetensors'])).toBe(
      join(directory, 'snapshots', hub.main, 'model.safetensors'),
    );
    expect(readFileSync(join(directory, 'refs', 'main'), 'utf8')).toBe(hub.main);
    expect(new Set(hub.requests.map(({ token }) => token))).toEqual(new Set(['Bearer test-token']));
    expect(new Set(hub.cdnTokens)).toEqual(new Set([undefined]));
  });

  it('reads a model that huggingface_hub has cached', async () => {
    const [hub, home, commit] = [await startHub(FILES), createTempDirectory(), 'a'.repeat(40)];
    writeFiles(join(home, 'hub', 'models--acme--tiny'), {
      'refs/main': commit,
      [`snapshots/${commit}/config.json`]: 'cached',
    });
    vi.stubEnv('HF_HOME', home);
    expect(await readModelFile('config.json')).toBe('cached');
    expect(hub.requests).toEqual([]);
  });

  it.skipIf(process.platform === 'win32')('makes the cache private to its owner', async () => {
    await startHub(FILES);
    await readModelFile('model.safetensors');
    const root = process.env.FEWLABEL_CACHE;
    for (const name of readdirSync(root, { recursive: true }))
      expect(statSync(join(root, name)).mode & 0o077).toBe(0);
  });

  it('connects through HTTPS_PROXY', async () => {
    const [hub, proxy, targets] = [await startHub(FILES), await startServer(), []];
    proxy.server.on('connect', ({ url }, socket) => {
      targets.push(url);
      socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    });
    vi.stubEnv('HF_ENDPOINT', hub.url.replace('http:', 'https:')).stubEnv('HTTPS_PROXY', proxy.url);
    await expect(readModelFile('config.json')).rejects.toThrow(/403.*HTTPS_PROXY/);
    expect(new Set(targets)).toEqual(new Set([new URL(hub.url).host]));
  });

  it('downloads through HTTP_PROXY, unless NO_PROXY lists the host', async () => {
    const [hub, proxy] = [await startHub(FILES), await startServer()];
    let connectionCount = 0;
    // Every connection is piped to the mock hub, which accepts a tunnel and an absolute request URL alike.
    proxy.server.removeAllListeners('connection').on('connection', (socket) => {
      connectionCount++;
      const upstream = connect(Number(new URL(hub.url).port), '127.0.0.1');
      onTestFinished(() => [socket, upstream].forEach((stream) => stream.destroy()));
      socket
        .on('error', () => undefined)
        .on('data', (chunk) => {
          if (String(chunk).startsWith('CONNECT ')) socket.write('HTTP/1.1 200 OK\r\n\r\n');
          else upstream.write(String(chunk).replace(hub.url, ''));
        });
      upstream.on('error', () => undefined).pipe(socket);
    });
    vi.stubEnv('HTTP_PROXY', proxy.url).stubEnv('NO_PROXY', '127.0.0.1');
    await readModelFile('model.safetensors');
    expect(connectionCount).toBe(0);
    vi.stubEnv('NO_PROXY', undefined);
    expect(await readModelFile('config.json')).toBe(FILES['config.json']);
    expect(connectionCount).toBeGreaterThan(0);
  });
});

describe('a cache of version 0.1', () => {
  const writeLegacyCache = (files) =>
    writeFiles(join(process.env.FEWLABEL_CACHE, 'hub', 'acme--tiny'), files);

  it('is used without the network', async () => {
    const hub = await startHub(FILES);
    writeLegacyCache({
      'config.json': 'old',
      'model.safetensors': 'old',
      'tokenizer_config.json.absent': '',
    });
    expect(await readModelFile('config.json')).toBe('old');
    expect(await readModelFile('tokenizer_config.json', { optional: true })).toBeUndefined();
    expect(hub.requests).toEqual([]);
  });

  it('gains an optional file, but does not fail if the hub does', async () => {
    const hub = await startHub({ ...FILES, 'modules.json': '[]' });
    writeLegacyCache(FILES);
    vi.stubEnv(
      'HF_ENDPOINT',
      (await startServer((_, response) => response.writeHead(503).end())).url,
    );
    expect(await readModelFile('modules.json', { optional: true })).toBeUndefined();
    vi.stubEnv('HF_ENDPOINT', hub.url);
    expect(await readModelFile('modules.json', { optional: true })).toBe('[]');
  });

  it.each([{ 'config.json': 'old' }, { 'config.json': HTML, 'model.safetensors': 'old' }])(
    'is bypassed if it is incomplete or holds an HTML page (%#)',
    async (files) => {
      await startHub(FILES);
      writeLegacyCache(files);
      expect(await readModelFile('config.json')).toBe(FILES['config.json']);
    },
  );
});

describe('sharded weights', () => {
  const createIndex = (weightMap) => ({
    'model.safetensors.index.json': JSON.stringify({ weight_map: weightMap }),
  });
  const readAll = async () =>
    Object.fromEntries(await readModelWeights(await ModelRepository.open('acme/tiny')));

  it('are merged, and then load without the network', async () => {
    const hub = await startHub({
      ...createIndex({ a: '1.safetensors', b: '2.safetensors' }),
      '1.safetensors': encodeShard('a', 1),
      '2.safetensors': encodeShard('b', 2),
    });
    const expected = {
      a: { data: Float32Array.of(1), shape: [1] },
      b: { data: Float32Array.of(2), shape: [1] },
    };
    expect(await readAll()).toEqual(expected);
    hub.requests.length = 0;
    expect(await readAll()).toEqual(expected);
    expect(hub.requests).toEqual([]);
  });

  it.each([
    ['2.safetensors', 'has no 2.safetensors'],
    ['../2.safetensors', 'relative path inside the model'],
  ])('reject an index that lists %s', async (shard, message) => {
    await startHub(createIndex({ a: shard }));
    await expect(readAll()).rejects.toThrow(message);
  });
});
