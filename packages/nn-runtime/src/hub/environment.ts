// The environment variables of the Hugging Face clients.
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { getCacheDirectory } from '@fewlabel/core';

const DEFAULT_ENDPOINT = 'https://huggingface.co';
const DEFAULT_TIMEOUT_SECONDS = 60;

/** Reads a path variable, and expands a leading `~` as huggingface_hub does. */
function getPathVariable(name: string): string | undefined {
  return process.env[name]?.replace(/^~(?=$|[/\\])/, homedir) || undefined;
}

export function getEndpoint(): string {
  return process.env.HF_ENDPOINT?.replace(/\/+$/, '') || DEFAULT_ENDPOINT;
}

/** How long a request may receive no byte before it is retried. `HF_HUB_DOWNLOAD_TIMEOUT` is in seconds. */
export function getDownloadTimeoutMs(): number {
  const seconds = Number(process.env.HF_HUB_DOWNLOAD_TIMEOUT);
  return Math.ceil(
    1000 * (seconds > 0 && Number.isFinite(seconds) ? seconds : DEFAULT_TIMEOUT_SECONDS),
  );
}

export function isOffline(): boolean {
  return /^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE?.trim() ?? '');
}

/** Returns `HF_TOKEN`, or else the token that `hf auth login` stored under an explicit `HF_HOME`. */
export async function readToken(): Promise<string | undefined> {
  const home = getPathVariable('HF_HOME');
  const token =
    process.env.HF_TOKEN || (home && (await readFile(join(home, 'token'), 'utf8').catch(() => '')));
  return token?.trim() || undefined;
}

export function getFewlabelHubDirectory(): string {
  return join(getCacheDirectory(), 'hub');
}

/** Returns the cache directories in search order. Downloads go into the first. */
export function getCacheRoots(): string[] {
  const home = getPathVariable('HF_HOME');
  const configured = getPathVariable('HF_HUB_CACHE') ?? (home && join(home, 'hub'));
  const defaultRoot = join(
    process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
    'huggingface',
    'hub',
  );
  return configured && !process.env.FEWLABEL_CACHE
    ? [configured, getFewlabelHubDirectory()]
    : [getFewlabelHubDirectory(), configured ?? defaultRoot];
}
