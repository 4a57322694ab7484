import { hash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createTempDirectory } from '@fewlabel/test-kit';
import { onTestFinished, vi } from 'vitest';

const CLEARED_VARIABLES =
  'HF_TOKEN HF_HOME HF_HUB_CACHE HF_HUB_OFFLINE HTTP_PROXY HTTPS_PROXY NO_PROXY'.split(' ');

/** Isolates a test from the developer's caches, token and proxy. */
export function stubHubEnvironment(variables) {
  for (const name of CLEARED_VARIABLES)
    vi.stubEnv(name, undefined).stubEnv(name.toLowerCase(), undefined);
  vi.stubEnv('FEWLABEL_CACHE', createTempDirectory()).stubEnv(
    'XDG_CACHE_HOME',
    createTempDirectory(),
  );
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

export async function startServer(handleRequest?) {
  const server = createServer(handleRequest).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

/**
 * A loopback mock of the hub with the model acme/tiny. As on Hugging Face, a small file's ETag is its
 * Git blob hash, and a .safetensors file redirects to a CDN on another origin, which rejects HEAD.
 * As on some mirrors, a GET response has no commit or checksum header.
 */
export async function startHub(files) {
  const hub = {
    revisions: new Map(),
    main: '',
    requests: [],
    cdnTokens: [],
    transform: (bytes) => bytes,
  };
  const publish = (content) => {
    hub.main = hash('sha1', String(hub.revisions.size));
    hub.revisions.set(hub.main, content);
  };
  const sendFile = (request, response, original, headers) => {
    const bytes = Buffer.from(hub.transform(original));
    const [first, last = bytes.length - 1] = request.headers.range.match(/\d+/g).map(Number);
    response
      .writeHead(206, {
        ...(request.method === 'HEAD' && headers),
        'Content-Range': `bytes ${first}-${last}/${bytes.length}`,
      })
      .end(bytes.subarray(first, last + 1));
  };
  const cdn = await startServer((request, response) => {
    if (request.method !== 'GET') return response.writeHead(403).end();
    hub.cdnTokens.push(request.headers.authorization);
    const [, commit, name] = request.url.split('/');
    sendFile(request, response, hub.revisions.get(commit)[name], {});
  });
  const { url } = await startServer((request, response) => {
    hub.requests.push({ url: request.url, token: request.headers.authorization });
    const [, revision, name] = /^\/acme\/tiny\/resolve\/(\w+)\/(.+)$/.exec(request.url) ?? [];
    if (!name) return response.writeHead(401).end();
    const commit = revision === 'main' ? hub.main : revision;
    if (!hub.revisions.has(commit))
      return response.writeHead(404, { 'X-Error-Code': 'RevisionNotFound' }).end();
    const [content, headers] = [hub.revisions.get(commit)[name], { 'X-Repo-Commit': commit }];
    if (content === undefined)
      return response.writeHead(404, { ...headers, 'X-Error-Code': 'EntryNotFound' }).end();
    if (name.endsWith('.safetensors')) {
      const redirect = {
        'X-Linked-Size': content.length,
        'X-Linked-ETag': `"${hash('sha256', content)}"`,
        Location: `${cdn.url}/${commit}/${name}`,
      };
      return response.writeHead(302, { ...headers, ...redirect }).end();
    }
    sendFile(request, response, content, {
      ...headers,
      ETag: `"${hash('sha1', `blob ${content.length}\0${content}`)}"`,
    });
  });
  publish(files);
  stubHubEnvironment({ HF_ENDPOINT: url });
  return Object.assign(hub, { publish, url });
}
