// HTTP requests to the hub, through the proxy that the environment specifies.
import { FewlabelError } from '@fewlabel/core';
import type { Dispatcher, Response } from 'undici';
import { messages } from '../messages.js';
import { getDownloadTimeoutMs } from './environment.js';
import { COMMIT_HASH, parseChecksum } from './verification.js';

const MAX_REDIRECTS = 10;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

export interface HeaderReader {
  get(name: string): string | null;
}

export class HttpError extends FewlabelError {
  constructor(readonly response: { readonly status: number; readonly headers: HeaderReader }) {
    super('UNREADABLE_FILE', messages.httpStatus({ status: response.status }));
  }
}

/** A response that is not the requested file, and that a retry would repeat. */
export class InvalidContentError extends FewlabelError {}

export interface RemoteFile {
  readonly size: number;
  readonly etag: string | null;
  readonly commit?: string;
  readonly checksum?: string;
}

export function parseCommit(headers: HeaderReader): string | undefined {
  return COMMIT_HASH.exec(headers.get('X-Repo-Commit') ?? '')?.[0];
}

export class HubClient {
  private constructor(
    private readonly fetch: typeof import('undici').fetch,
    private readonly dispatcher: Dispatcher,
    private readonly token: string | undefined,
    readonly signal: AbortSignal | undefined,
  ) {}

  /** Imports undici on demand. Node's own `fetch` can use a proxy only for the entire process. */
  static async create(token?: string, signal?: AbortSignal): Promise<HubClient> {
    const { fetch, EnvHttpProxyAgent } = await import('undici');
    const timeout = getDownloadTimeoutMs();
    const dispatcher = new EnvHttpProxyAgent({ headersTimeout: timeout, bodyTimeout: timeout });
    return new HubClient(fetch, dispatcher, token, signal);
  }

  /**
   * Requests a byte range. Redirects are followed here, because the hub's commit and checksum headers
   * are on the redirect to its CDN. `hubHeaders` has those of each response from the hub's origin.
   */
  async request(
    url: string,
    range: string,
    method: 'GET' | 'HEAD' = 'GET',
  ): Promise<{ response: Response; hubHeaders: HeaderReader[] }> {
    const { dispatcher, signal, token } = this;
    const hubHeaders: HeaderReader[] = [];
    let location = new URL(url);
    const { origin } = location;
    for (let redirectCount = 0; redirectCount <= MAX_REDIRECTS; redirectCount++) {
      const isHub = location.origin === origin;
      const headers = {
        Range: `bytes=${range}`,
        ...(token && isHub && { Authorization: `Bearer ${token}` }),
      };
      const response = await this.fetch(location, {
        method,
        headers,
        signal,
        dispatcher,
        redirect: 'manual',
      });
      if (isHub || parseCommit(response.headers)) hubHeaders.push(response.headers);
      // A redirect with X-Linked-Size has all the metadata, and its signed URL may not allow HEAD.
      if (
        response.ok ||
        (method === 'HEAD' && response.status < 400 && response.headers.has('X-Linked-Size'))
      )
        return { response, hubHeaders };
      await response.body?.cancel();
      const target = response.headers.get('Location');
      if (!REDIRECT_STATUSES.includes(response.status) || target === null)
        throw new HttpError(response);
      location = new URL(target, location);
    }
    throw new InvalidContentError(
      'UNREADABLE_FILE',
      messages.tooManyRedirects({ maxRedirects: MAX_REDIRECTS }),
    );
  }

  /** Reads a file's size, commit and checksum. Some mirrors send the last two only in response to HEAD. */
  async fetchMetadata(url: string): Promise<RemoteFile> {
    const { response, hubHeaders } = await this.request(url, '0-0', 'HEAD');
    const { headers } = response;
    const commit = hubHeaders.map(parseCommit).find(Boolean);
    // A CDN's ETag is no digest of the content, so only the hub's own counts.
    const checksum = parseChecksum(
      hubHeaders.map((hub) => hub.get('X-Linked-ETag')).find(Boolean) ??
        (hubHeaders.at(-1) === headers ? headers.get('ETag') : null),
    );
    const isHtml = response.ok && /^text\/html\b/i.test(headers.get('Content-Type') ?? '');
    if (isHtml && !isHtmlName(url))
      throw new InvalidContentError('UNREADABLE_FILE', messages.htmlResponse());
    const size = Number(
      headers.get('X-Linked-Size') ??
        headers.get('Content-Range')?.split('/')[1] ??
        headers.get('Content-Length'),
    );
    if (!(size > 0)) throw new FewlabelError('UNREADABLE_FILE', messages.sizeUnknown());
    return { size, etag: headers.get('ETag'), commit, checksum };
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }
}

export function isHtmlName(name: string): boolean {
  return /\.html?$/i.test(name);
}
