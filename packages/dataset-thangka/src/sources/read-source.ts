// Reads a downloaded source file into memory.
import { readFile, stat } from 'node:fs/promises';
import { FewlabelError, type Message } from '@fewlabel/core';
import { messages } from '../messages.js';

const MAX_BYTES = 100e6;

export function createSourceError(message: Message, file: string, cause?: unknown): FewlabelError {
  return new FewlabelError('UNREADABLE_FILE', message, { file, cause });
}

export async function readSource(file: string): Promise<string> {
  const throwReadError = (cause: NodeJS.ErrnoException): never => {
    const { code: systemCode = '' } = cause;
    const message =
      systemCode === 'ENOENT'
        ? messages.sourceNotFound()
        : messages.sourceUnreadable({ systemCode });
    throw createSourceError(message, file, cause);
  };
  const stats = await stat(file).catch(throwReadError);
  if (!stats.isFile()) throw createSourceError(messages.sourceNotFile(), file);
  if (stats.size > MAX_BYTES) {
    const message = messages.sourceTooLarge({ byteCount: stats.size, maxByteCount: MAX_BYTES });
    throw new FewlabelError('LIMIT_EXCEEDED', message, { file });
  }
  const bytes = await readFile(file).catch(throwReadError);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw createSourceError(messages.sourceNotUtf8(), file, cause);
  }
}
