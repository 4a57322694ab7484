// Caches sentence embeddings on disk. A restored review session encodes all its reports again.
import { hash } from 'node:crypto';
import { closeSync, openSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { PRIVATE_FILE_MODE } from '@fewlabel/core';
import { PROBE_TEXT, type SentenceEncoder } from './sentences.js';

/**
 * Wraps a sentence encoder so that each text is encoded once, across processes.
 *
 * @param encoder - The encoder to call on a cache miss.
 * @param file - A SQLite file for one model's embeddings, keyed by the SHA-256 of the text. It is created with mode 0600.
 * @returns An encoder with the same name. Its `dispose` closes the file and disposes `encoder`.
 * @throws The system or SQLite error if `file` cannot be opened.
 * @example
 * const encoder = withEmbeddingCache(await loadSentenceEncoder(name), 'vectors.sqlite');
 */
export function withEmbeddingCache(encoder: SentenceEncoder, file: string): SentenceEncoder {
  // SQLite gives its -wal and -shm files the mode of the main file.
  closeSync(openSync(file, 'a', PRIVATE_FILE_MODE));
  const database = new DatabaseSync(file, { timeout: 5000 });
  database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB NOT NULL)`);
  const select = database.prepare('SELECT vector FROM vectors WHERE text = ?');
  const insert = database.prepare('REPLACE INTO vectors VALUES (?, ?)');

  const wrapEncoder = (inner: SentenceEncoder): SentenceEncoder => {
    const createMeanPooled = inner.withMeanPooling?.bind(inner);
    return {
      name: inner.name,
      async encode(text) {
        // The probe detects a changed encoder, so it bypasses the cache.
        if (text === PROBE_TEXT) return inner.encode(text);
        const key = hash('sha256', text, 'base64');
        const cached = select.get(key)?.vector as Uint8Array | undefined;
        if (cached) return new Float32Array(cached.slice().buffer);
        const vector = await inner.encode(text);
        insert.run(key, vector);
        return vector;
      },
      withMeanPooling: createMeanPooled && (() => wrapEncoder(createMeanPooled())),
      dispose() {
        if (database.isOpen) database.close();
        inner.dispose?.();
      },
    };
  };
  return wrapEncoder(encoder);
}
