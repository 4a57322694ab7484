// Relays one RTSP connection from ffmpeg to a camera. ffmpeg would follow a redirect to any address,
// so it connects to this loopback port, which opens only the camera's address and passes on no redirect.
import { once } from 'node:events';
import { connect, createServer, isIP, type AddressInfo, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import type { Message } from '@fewlabel/core';
import { messages } from '../messages.js';
import { getCurrentTime } from './source.js';

const DEFAULT_PORTS: Partial<Record<string, number>> = { 'rtsp:': 554, 'rtsps:': 322 };
/** An interleaved packet is `$`, a channel byte and a 16-bit length. */
const PACKET = { marker: 0x24, headerBytes: 4 };
const MAX_RESPONSE_BYTES = 1 << 20;

export class RtspRelay implements Disposable {
  /** Why the connection failed or was rejected, if it was. */
  failure?: Message;
  /** When the first media packet and the latest data arrived, in seconds since 1970. */
  firstMediaTime?: number;
  lastDataTime = getCurrentTime();
  readonly #server = createServer((client) => this.#connectCamera(client));
  readonly #sockets: Socket[] = [];
  #port = 0;
  #isPlayRequested = false;
  #buffer: Buffer = Buffer.alloc(0);

  private constructor(private readonly url: URL) {}

  static async open(url: URL): Promise<RtspRelay> {
    const relay = new RtspRelay(url);
    await once(relay.#server.listen(0, '127.0.0.1'), 'listening');
    relay.#port = (relay.#server.address() as AddressInfo).port;
    return relay;
  }

  /** The camera's credentials and path, at the relay's port. */
  get localUrl(): string {
    const { username, password, pathname, search } = this.url;
    const credentials = username || password ? `${username}:${password}@` : '';
    return `rtsp://${credentials}127.0.0.1:${this.#port}${pathname}${search}`;
  }

  #connectCamera(client: Socket): void {
    this.#server.close();
    const { protocol, hostname } = this.url;
    const host = hostname.replace(/^\[|\]$/g, '');
    const port = Number(this.url.port || DEFAULT_PORTS[protocol]);
    const camera =
      protocol === 'rtsps:'
        ? connectTls({ host, port, servername: isIP(host) ? undefined : host })
        : connect({ host, port });
    this.#sockets.push(client, camera);
    client.on('error', () => undefined).on('close', () => camera.destroy());
    client.on('data', (request) => (this.#isPlayRequested ||= /^PLAY /m.test(`${request}`)));
    client.on('drain', () => camera.resume()).pipe(camera);
    camera.on('close', () => client.end());
    camera.on('error', ({ code = 'EIO' }: NodeJS.ErrnoException) => {
      this.failure ??= messages.connectionFailed({ code });
    });
    camera.on('data', (data: Buffer) => {
      this.lastDataTime = getCurrentTime();
      const accepted = this.firstMediaTime === undefined ? this.#takeCheckedBytes(data) : data;
      if (!accepted) camera.destroy();
      else if (!client.write(accepted)) camera.pause();
    });
  }

  /**
   * Returns the complete messages so far, or `undefined` to close the connection. ffmpeg follows
   * redirects only before it sends PLAY, so checking ends at the first media packet after that.
   */
  #takeCheckedBytes(data: Buffer): Buffer | undefined {
    const buffer = Buffer.concat([this.#buffer, data]);
    let offset = 0;
    while (offset < buffer.length) {
      let length: number;
      if (buffer[offset] === PACKET.marker) {
        if (this.#isPlayRequested) {
          this.firstMediaTime = this.lastDataTime;
          return buffer;
        }
        if (offset + PACKET.headerBytes > buffer.length) break;
        length = PACKET.headerBytes + buffer.readUInt16BE(offset + 2);
      } else {
        const [header] = /^[^]*?\n\r?\n/.exec(buffer.toString('latin1', offset)) ?? [];
        if (!header) break;
        if (!this.#acceptResponse(header)) return undefined;
        length = header.length + Number(/^content-length:\s*(\d+)/im.exec(header)?.[1] ?? 0);
      }
      if (offset + length > buffer.length) break;
      offset += length;
    }
    this.#buffer = buffer.subarray(offset);
    return this.#buffer.length > MAX_RESPONSE_BYTES ? undefined : buffer.subarray(0, offset);
  }

  #acceptResponse(header: string): boolean {
    const status = Number(/^\s*\S+\s+(\d+)/.exec(header)?.[1]);
    const isRedirect = status >= 300 && status < 400;
    if (isRedirect) this.failure = messages.redirectRejected();
    else if (status === 401) this.failure = messages.wrongCredentials();
    else this.failure = status >= 400 ? messages.responseStatus({ status }) : undefined;
    return !isRedirect;
  }

  /** ffmpeg then finishes its current file, and exits. */
  [Symbol.dispose](): void {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }
}
