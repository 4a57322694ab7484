// Access control. Without a token, only direct loopback requests are accepted.
import { hash, timingSafeEqual } from 'node:crypto';
import { isIPv4 } from 'node:net';
import cookies from '@fastify/cookie';
import type { FastifyRequest } from 'fastify';
import * as z from 'zod';
import type { App } from '../context.js';
import { messages } from '../messages.js';
import type { Settings } from '../options.js';
import { createHttpError } from './http-error.js';

const TOKEN_COOKIE = 'fewlabel-token';
const COOKIE_OPTIONS = { httpOnly: true, sameSite: 'strict', path: '/api' } as const;
const SIGN_IN_ROUTE = '/api/sign-in';
/** Headers that reverse proxies, load balancers and tunnels add. */
const PROXY_HEADER =
  /^(?:forwarded|via|x-forwarded(?:-.+)?|x-original-.+|(?:x-real|x-client|true-client|cf-connecting)-ip|tailscale-.+)$/;

export function isLoopback(host: string): boolean {
  return (
    ['localhost', '::1', '[::1]'].includes(host.toLowerCase()) ||
    (isIPv4(host) && host.startsWith('127.'))
  );
}

/** An nginx `proxy_pass` without further settings adds no header, but sends HTTP/1.0. */
function findProxyIndicator({ headers, raw }: FastifyRequest): string | undefined {
  if (raw.httpVersion === '1.0') return 'HTTP/1.0';
  return Object.keys(headers).find((name) => PROXY_HEADER.test(name));
}

function checkDirectLoopback(request: FastifyRequest): void {
  const indicator = findProxyIndicator(request);
  if (indicator !== undefined)
    throw createHttpError('TOKEN_NEEDED', messages.proxyNeedsToken({ indicator }));
  // DNS rebinding: a foreign name that resolves to loopback would let its pages read the responses.
  if (!isLoopback(request.hostname))
    throw createHttpError('FOREIGN_REQUEST', messages.foreignHost({ host: request.hostname }));
}

function checkOrigin({ headers }: FastifyRequest, isApi: boolean, hasToken: boolean): void {
  const { origin, host, 'sec-fetch-site': site = 'none' } = headers;
  // A proxy may rewrite Host, so that only X-Forwarded-Host or the browser knows the public origin.
  if (hasToken && site === 'same-origin') return;
  const hosts = hasToken ? [host, headers['x-forwarded-host'] ?? host] : [host];
  const isSameOrigin =
    origin === undefined ||
    hosts.some((name) => [`http://${name}`, `https://${name}`].includes(origin));
  if (!isSameOrigin || (isApi && site !== 'none' && site !== 'same-origin'))
    throw createHttpError('FOREIGN_REQUEST', messages.foreignOrigin());
}

export async function addAccessControl(app: App, { token }: Settings): Promise<void> {
  const hashToken = (text: string): Buffer => hash('sha256', text, 'buffer');
  const checkToken = (candidate = ''): void => {
    if (token !== undefined && !timingSafeEqual(hashToken(candidate), hashToken(token)))
      throw createHttpError('TOKEN_NEEDED', messages.invalidToken());
  };
  await app.register(cookies);
  app.addHook('onRequest', async (request) => {
    const route = request.routeOptions.url ?? '';
    const isApi = route.startsWith('/api/');
    if (token === undefined) checkDirectLoopback(request);
    checkOrigin(request, isApi, token !== undefined);
    if (isApi && route !== SIGN_IN_ROUTE)
      checkToken(
        /^Bearer (.+)/i.exec(request.headers.authorization ?? '')?.[1] ??
          request.cookies[TOKEN_COOKIE],
      );
  });
  app.post(
    SIGN_IN_ROUTE,
    {
      schema: {
        tags: ['access'],
        summary: 'Exchange the token for a cookie. Programs can send it as a bearer token instead',
        body: z.strictObject({ token: z.string() }),
      },
    },
    async ({ body, headers }, reply) => {
      checkToken(body.token);
      // Behind a proxy with TLS, the page's origin is https, and the cookie must not travel without it.
      const secure = headers.origin?.startsWith('https://');
      return reply
        .setCookie(TOKEN_COOKIE, body.token, { ...COOKIE_OPTIONS, secure })
        .code(204)
        .send();
    },
  );
  app.post(
    '/api/sign-out',
    { schema: { tags: ['access'], summary: 'Delete the cookie' } },
    async (_request, reply) => reply.clearCookie(TOKEN_COOKIE, COOKIE_OPTIONS).code(204).send(),
  );
}
