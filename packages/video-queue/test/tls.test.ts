import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createServer, getCACertificates, setDefaultCACertificates } from 'node:tls';
import { createTempDirectory } from '@fewlabel/test-kit';
import { TestRedis } from '@fewlabel/test-kit/video';
import { expect, it, onTestFinished } from 'vitest';
import { runWorker, VideoQueue } from '../src/index.js';

/** Starts a TLS proxy for a Redis server on loopback, and records the server name of each connection. */
async function startTlsProxy({ isTrusted }) {
  const shared = createTempDirectory();
  const args =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=localhost -addext subjectAltName=DNS:localhost,IP:127.0.0.1 -keyout key.pem -out cert.pem';
  execFileSync('openssl', args.split(' '), { cwd: shared, stdio: 'pipe' });
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) =>
    readFileSync(join(shared, name), 'utf8'),
  );
  const defaultCertificates = getCACertificates('default');
  if (isTrusted) setDefaultCACertificates([cert]);
  onTestFinished(() => setDefaultCACertificates(defaultCertificates));
  const redis = await TestRedis.start(shared);
  onTestFinished(() => redis.kill());
  const serverNames = [];
  const proxy = createServer({ key, cert }, (client) => {
    serverNames.push(client.servername);
    const upstream = connect(redis.port, '127.0.0.1').on('error', () => client.destroy());
    client.on('error', () => upstream.destroy());
    client.pipe(upstream).pipe(client);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  return { shared, serverNames, port: proxy.address().port };
}

it('sends the host name as SNI, from the submitter and from the worker', async () => {
  const { shared, serverNames, port } = await startTlsProxy({ isTrusted: true });
  const url = `rediss://localhost:${port}`;
  await using runner = await VideoQueue.connect(url, { shared });
  const controller = new AbortController();
  await runWorker(url, {
    shared: runner.sharedDirectory,
    signal: controller.signal,
    onReady: () => controller.abort(),
  });
  expect(serverNames.length).toBeGreaterThanOrEqual(4);
  expect(new Set(serverNames)).toEqual(new Set(['localhost']));
});

it('sends no SNI for an IP address', async () => {
  const { shared, serverNames, port } = await startTlsProxy({ isTrusted: true });
  await (await VideoQueue.connect(`rediss://127.0.0.1:${port}`, { shared })).close();
  expect(new Set(serverNames)).toEqual(new Set([false]));
});

it('rejects an untrusted certificate', async () => {
  const { shared, port } = await startTlsProxy({ isTrusted: false });
  await expect(VideoQueue.connect(`rediss://localhost:${port}`, { shared })).rejects.toThrow(
    /self-signed/,
  );
});
