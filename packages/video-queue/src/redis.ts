// Connection options for a Redis URL, and error text without the password.
import { isIP } from 'node:net';
import { unescape } from 'node:querystring';
import { FewlabelError } from '@fewlabel/core';
import { Redis } from 'ioredis';
import { messages } from './messages.js';

const DEFAULT_PORT = 6379;
const RECONNECT_DELAY_MS = 500;
const CONNECT_TIMEOUT_MS = 10_000;

export class RedisServer {
  /** The host and port. */
  readonly name: string;
  /** ioredis options under which a command is retried until the server is reachable. */
  readonly options;

  constructor(address: string, password?: string) {
    const url = URL.parse(address);
    // A password with an unescaped / ? or # would be parsed as the host, and appear in messages.
    if (
      !url?.hostname ||
      !/^rediss?:\/?\d*$/.test(url.protocol + url.pathname + url.search + url.hash)
    )
      throw new FewlabelError('INVALID_OPTION', messages.invalidUrl());
    const [host, port] = [url.hostname.replace(/^\[|\]$/g, ''), Number(url.port || DEFAULT_PORT)];
    this.name = `${url.hostname}:${port}`;
    // tls.connect sends SNI only if `servername` is set. RFC 6066 forbids an IP address or a final dot.
    const servername = isIP(host) ? undefined : host.replace(/\.$/, '');
    this.options = {
      host,
      port,
      db: Number(url.pathname.slice(1)),
      username: unescape(url.username) || undefined,
      password: unescape(url.password) || password,
      tls: url.protocol === 'rediss:' ? { servername } : undefined,
      maxRetriesPerRequest: null,
      retryStrategy: () => RECONNECT_DELAY_MS,
      disconnectTimeout: 0,
    };
  }

  /** Returns message parameters. Redis may quote a rejected command, so the password is redacted. */
  describeError(error: unknown): { server: string; cause: string } {
    const { message, code = '' } = error as NodeJS.ErrnoException;
    const { password } = this.options;
    const text = message || code;
    return { server: this.name, cause: password ? text.replaceAll(password, '…') : text };
  }

  /** Throws unless the server responds now, and accepts the password and the database. */
  async checkConnection(): Promise<void> {
    const client = new Redis({
      ...this.options,
      lazyConnect: true,
      retryStrategy: () => null,
      connectTimeout: CONNECT_TIMEOUT_MS,
      commandTimeout: CONNECT_TIMEOUT_MS,
    });
    const errors: unknown[] = [];
    client.on('error', (error) => errors.push(error));
    await client
      .connect()
      .then(() => client.ping())
      .catch((error) => errors.push(error));
    client.disconnect();
    if (errors.length > 0)
      throw new FewlabelError(
        'UNAVAILABLE',
        messages.connectionFailed(this.describeError(errors[0])),
      );
  }
}
