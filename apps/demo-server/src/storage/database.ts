// Opens and migrates the SQLite database. A statement is durable when it returns.
import { chmodSync, existsSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { FewlabelError, PRIVATE_FILE_MODE } from '@fewlabel/core';
import { createTextMessage } from '@fewlabel/core/messages';
import { addCategoryChanges } from '../hazard/migrations.js';
import { isDiskFull } from '../http/http-error.js';
import { messages } from '../messages.js';
import { addVideoTables } from '../video/migrations.js';

const SQLITE_BUSY = 5;

/** `place` is the insertion order, `bench` the task type, and `notes` the project's metadata. */
function createTables(database: DatabaseSync): void {
  database.exec(`
    CREATE TABLE projects (
      id TEXT PRIMARY KEY, bench TEXT NOT NULL, name TEXT NOT NULL, created TEXT NOT NULL, notes TEXT NOT NULL);
    CREATE TABLE uploads (
      place INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
      project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
      role TEXT NOT NULL, name TEXT NOT NULL, bytes INTEGER NOT NULL, layout TEXT NOT NULL, tags TEXT);
    CREATE TABLE jobs (
      place INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
      project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
      kind TEXT NOT NULL, upload TEXT, status TEXT NOT NULL, created TEXT NOT NULL, error TEXT, result TEXT);
    CREATE TABLE reviews (
      place INTEGER PRIMARY KEY, job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
      key TEXT NOT NULL, labels TEXT NOT NULL, tables INTEGER, UNIQUE (job, key));
    CREATE INDEX uploads_by_project ON uploads (project);
    CREATE INDEX jobs_by_project ON jobs (project);`);
}

/** A JSON reviver that gives each text field of a version 1 result its `Message` field. */
function addMessageFields(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const { warnings, reason, problem } = value as Record<string, unknown>;
  return {
    ...value,
    ...(Array.isArray(warnings) && {
      warningDetails: warnings.map((text) => createTextMessage(text)),
    }),
    ...(typeof reason === 'string' && { reasonDetail: createTextMessage(reason) }),
    ...(typeof problem === 'string' && { problemDetail: createTextMessage(problem) }),
  };
}

/** Version 2 stores errors and warnings as messages, and records who made each review. */
function addMessagesAndReviewers(database: DatabaseSync): void {
  database.exec(`ALTER TABLE jobs ADD COLUMN errorDetail TEXT;
    ALTER TABLE reviews ADD COLUMN reviewer TEXT`);
  const update = database.prepare('UPDATE jobs SET errorDetail = ?, result = ? WHERE id = ?');
  for (const { id, error, result } of database.prepare('SELECT id, error, result FROM jobs').all())
    update.run(
      typeof error === 'string' ? JSON.stringify(createTextMessage(error)) : null,
      typeof result === 'string' ? JSON.stringify(JSON.parse(result, addMessageFields)) : null,
      id,
    );
}

/** The migration at index `i` turns version `i` into version `i + 1`. */
const MIGRATIONS = [createTables, addMessagesAndReviewers, addCategoryChanges, addVideoTables];

function migrateDatabase(database: DatabaseSync, file: string): void {
  const version = Number(database.prepare('PRAGMA user_version').get()?.user_version);
  const maxVersion = MIGRATIONS.length;
  if (version > maxVersion)
    throw new FewlabelError('UNREADABLE_FILE', messages.databaseTooNew({ version, maxVersion }), {
      file,
    });
  for (const migrate of MIGRATIONS.slice(version)) migrate(database);
  if (version < maxVersion) database.exec(`PRAGMA user_version = ${maxVersion}`);
}

export function openDatabase(file: string): DatabaseSync {
  let database: DatabaseSync | undefined;
  try {
    database = new DatabaseSync(file);
    // SQLite creates the write-ahead log with the mode of the database.
    for (const path of [file, `${file}-wal`].filter(existsSync)) chmodSync(path, PRIVATE_FILE_MODE);
    // The exclusive lock excludes a second server, and is released however the process ends.
    // On macOS, only `fullfsync` flushes the drive's cache.
    database.exec(`PRAGMA locking_mode = EXCLUSIVE; PRAGMA fullfsync = ON; PRAGMA journal_mode = WAL;
      PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; BEGIN EXCLUSIVE`);
    migrateDatabase(database, file);
    database.exec('COMMIT');
    return database;
  } catch (cause) {
    database?.close();
    if (cause instanceof FewlabelError) throw cause;
    if (isDiskFull(cause))
      throw new FewlabelError('DISK_FULL', messages.diskFull(), { file, cause });
    const detail =
      (cause as { errcode?: number }).errcode === SQLITE_BUSY
        ? messages.databaseLocked()
        : messages.databaseUnreadable({ reason: (cause as Error).message });
    throw new FewlabelError('UNREADABLE_FILE', detail, { file, cause });
  }
}
