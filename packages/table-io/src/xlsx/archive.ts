// Streams the parts of a workbook's zip archive, within the limits.
import { TextDecoder } from 'node:util';
import { crc32 } from 'node:zlib';
import { FewlabelError } from '@fewlabel/core';
import { Parser } from 'saxen';
import yauzl from 'yauzl';
import { checkLimit } from '../limits.js';
import { explainReadError } from '../files/text-file.js';
import { messages } from '../messages.js';
import { decodeXml } from './xml-text.js';

const SMALL_PART_BYTES = 1_000_000;

type PartLimit = 'xlsxSheetBytes' | 'xlsxPartBytes';

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Callbacks for XML events. Tags come without their namespace prefix, and text decoded. */
export interface XmlVisitor {
  open(tag: string, attributes: () => Attributes): void;
  text?(text: string): void;
  close?(tag: string): void;
}

function createParser(visitor: XmlVisitor): Parser {
  const localName = (tag: string): string => tag.slice(tag.indexOf(':') + 1);
  const parser = new Parser();
  parser.on('openTag', (tag, attributes) => visitor.open(localName(tag), attributes));
  parser.on('closeTag', (tag) => visitor.close?.(localName(tag)));
  parser.on('text', (text) => visitor.text?.(decodeXml(text)));
  parser.on('cdata', (text) => visitor.text?.(text));
  return parser;
}

/** Converts any error from reading the workbook `file` to a `FewlabelError`. */
export function explainArchiveError(error: unknown, file: string): FewlabelError {
  const cause = explainReadError(error, file);
  if (cause instanceof FewlabelError) return cause;
  const detail = messages.corruptWorkbook({ reason: (cause as Error).message });
  return new FewlabelError('UNREADABLE_FILE', detail, { file, cause });
}

/** Streams the uncompressed bytes of `entry`, and verifies its size and checksum. */
export async function* readEntry(
  file: string,
  archive: yauzl.ZipFile,
  entry: yauzl.Entry,
  limit: PartLimit,
): AsyncGenerator<Buffer> {
  // yauzl aborts a stream that exceeds its declared size, so checking that size is sufficient.
  const size = entry.uncompressedSize;
  checkLimit(limit, size, { file });
  if (size > SMALL_PART_BYTES) checkLimit('xlsxExpansion', size / entry.compressedSize, { file });
  try {
    // yauzl does not verify checksums.
    let checksum = 0;
    for await (const bytes of await archive.openReadStreamPromise(entry)) {
      checksum = crc32(bytes, checksum);
      yield bytes;
    }
    if (checksum !== entry.crc32) throw new Error(`CRC-32 mismatch in ${entry.fileName}`);
  } catch (error) {
    throw explainArchiveError(error, file);
  }
}

async function* readPart(file: string, part: string, limit: PartLimit): AsyncGenerator<Buffer> {
  const archive = await yauzl.openPromise(file, { autoClose: false });
  try {
    for await (const entry of archive.eachEntry()) {
      if (entry.fileName.toLowerCase() === part.toLowerCase())
        return yield* readEntry(file, archive, entry, limit);
    }
    throw new Error(`${part} is missing`);
  } finally {
    archive.close();
  }
}

/**
 * Feeds a part's text to `parser`, and yields after each chunk so that the caller can consume
 * output.
 */
export async function* streamPart(
  file: string,
  part: string,
  parser: { write(text: string): unknown; end?(): unknown },
  limit: PartLimit,
): AsyncGenerator<void> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let bytesSinceTag = 0;
  try {
    for await (const bytes of readPart(file, part, limit)) {
      // The parser buffers unfinished text. A character takes up to 4 bytes.
      bytesSinceTag = bytes.includes('<') ? 0 : bytesSinceTag + bytes.length;
      checkLimit('rowCharacters', bytesSinceTag / 4, { file });
      parser.write(decoder.decode(bytes, { stream: true }));
      yield;
    }
    parser.end?.();
  } catch (error) {
    throw explainArchiveError(error, file);
  }
}

export function streamXml(
  file: string,
  part: string,
  visitor: XmlVisitor,
  limit: PartLimit,
): AsyncGenerator<void> {
  return streamPart(file, part, createParser(visitor), limit);
}

export async function visitXml(file: string, part: string, visitor: XmlVisitor): Promise<void> {
  const chunks = streamXml(file, part, visitor, 'xlsxPartBytes');
  while (!(await chunks.next()).done);
}
