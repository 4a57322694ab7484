// Opens and locks the SQLite database in a watch's state directory.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { DatabaseSync, StatementSync } from 'node:sqlite';
import { createPrivateDirectory, explainWriteError, FewlabelError } from '@fewlabel/core';
import { messages } from '../messages.js';

const DATABASE_NAME = 'watch.sqlite';
const LOCK_NAME = 'watch.lock';
const SCHEMA_VERSION = 1;
const SQLITE_BUSY = 5;
const BUSY_TIMEOUT_MS = 5000;
/** Times are in seconds since 1970. A segment with a null `detection` is pending. */
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS segments (
    file TEXT PRIMARY KEY, camera TEXT NOT NULL, start REAL NOT NULL, end REAL NOT NULL,
    is_owned INTEGER NOT NULL, bytes INTEGER NOT NULL, added_at REAL NOT NULL,
    is_continuation INTEGER NOT NULL DEFAULT 0, has_person INTEGER NOT NULL DEFAULT 0, detection TEXT
  );
  CREATE INDEX IF NOT EXISTS segments_by_end ON segments (camera, end);
  CREATE INDEX IF NOT EXISTS segments_without_footage ON segments (added_at)
    WHERE NOT (is_owned AND bytes > 0);
  CREATE INDEX IF NOT EXISTS pending_segments ON segments (camera, start) WHERE detection IS NULL;
  CREATE INDEX IF NOT EXISTS retained_segments ON segments (has_person, added_at, bytes)
    WHERE is_owned AND bytes > 0;
  CREATE TABLE IF NOT EXISTS rounds (
    id TEXT PRIMARY KEY, key TEXT NOT NULL UNIQUE, start REAL NOT NULL, added_at REAL NOT NULL,
    delivery TEXT, json TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS undelivered_rounds ON rounds (delivery) WHERE delivery IS NOT NULL;
  CREATE TABLE IF NOT EXISTS positions (name TEXT PRIMARY KEY, value REAL NOT NULL);
  PRAGMA user_version = ${SCHEMA_VERSION};`;

async function connect(file: string, readOnly: boolean): Promise<DatabaseSync> {
  const { DatabaseSync: Database } = await import('node:sqlite');
  let database: DatabaseSync | undefined;
  try {
    database = new Database(file, { readOnly, timeout: BUSY_TIMEOUT_MS });
    const version = Number(database.prepare('PRAGMA user_version').get()?.user_version);
    if (version > SCHEMA_VERSION) throw new Error(`format version ${version} is not supported`);
    return database;
  } catch (cause) {
    database?.close();
    const detail = messages.unreadableState({ reason: (cause as Error).message });
    throw new FewlabelError('UNREADABLE_FILE', detail, { file, cause });
  }
}

/** The operating system releases the lock when its process ends, however it ends. */
export async function lockState(directory: string): Promise<Disposable> {
  const names = await readdir(directory).catch((): string[] => []);
  const isForeign = names.some((name) => !/^(\.|lost\+found$)/.test(name));
  if (isForeign && !names.includes(LOCK_NAME) && !names.includes(DATABASE_NAME))
    throw new FewlabelError('UNSAFE_OUTPUT', messages.foreignState(), { file: directory });
  await createPrivateDirectory(directory).catch((error: unknown) => {
    throw explainWriteError(error, directory);
  });
  const { DatabaseSync: Database } = await import('node:sqlite');
  let lock: DatabaseSync | undefined;
  try {
    lock = new Database(join(directory, LOCK_NAME));
    lock.exec('BEGIN EXCLUSIVE');
    return lock;
  } catch (cause) {
    lock?.close();
    const { errcode, message: reason } = cause as Error & { errcode?: number };
    const detail =
      errcode === SQLITE_BUSY ? messages.stateInUse() : messages.unreadableState({ reason });
    throw new FewlabelError('INVALID_OPTION', detail, { file: directory, cause });
  }
}

export async function openDatabase(directory: string): Promise<DatabaseSync> {
  const database = await connect(join(directory, DATABASE_NAME), false);
  database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; BEGIN; ${SCHEMA} COMMIT;`);
  return database;
}

export async function openDatabaseForReading(directory: string): Promise<DatabaseSync> {
  const file = join(directory, DATABASE_NAME);
  if (existsSync(file)) return connect(file, true);
  throw new FewlabelError('UNREADABLE_FILE', messages.missingState(), { file: directory });
}

/** Returns a function that gives the prepared statement for some SQL, and prepares each only once. */
export function createStatementCache(database: DatabaseSync): (sql: string) => StatementSync {
  const statements = new Map<string, StatementSync>();
  return (sql) => statements.getOrInsertComputed(sql, () => database.prepare(sql));
}

export function createDiskFullError(directory: string): unknown {
  return explainWriteError(Object.assign(new Error('ENOSPC'), { code: 'ENOSPC' }), directory);
}
