// Checks on the content of a downloaded file.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';

export const COMMIT_HASH = /^[0-9a-f]{40}$/;

const SHA256_LENGTH = 64;
const HTML_START =
  /^\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|title|script|meta|!--)[\s>]/i;
const SNIFFED_BYTES = 1024;

/** Extracts the digest from an ETag: a SHA-256 for a Git LFS file, else the SHA-1 of a Git blob. */
export function parseChecksum(etag: string | null): string | undefined {
  return /^(?:W\/)?"?([0-9a-f]{64}|[0-9a-f]{40})"?$/.exec(etag ?? '')?.[1];
}

/** Returns the digests of `file` that an ETag of the same length as `checksum` may denote. */
export async function computeChecksums(
  file: string,
  size: number,
  checksum: string,
): Promise<string[]> {
  // Some mirrors send the SHA-1 of the content, without Git's blob header.
  const hashes =
    checksum.length === SHA256_LENGTH
      ? [createHash('sha256')]
      : [createHash('sha1').update(`blob ${size}\0`), createHash('sha1')];
  for await (const chunk of createReadStream(file, { highWaterMark: 1 << 20 }))
    for (const hash of hashes) hash.update(chunk);
  return hashes.map((hash) => hash.digest('hex'));
}

export async function isHtmlFile(file: string): Promise<boolean> {
  return HTML_START.test(String(await buffer(createReadStream(file, { end: SNIFFED_BYTES }))));
}
