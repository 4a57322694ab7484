// The SQLite file of a project graph. It is open only during a transaction, so several processes can share it.
import { closeSync, openSync } from 'node:fs';
import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite';
import { explainWriteError, FewlabelError, hasErrorCode } from '@fewlabel/core';
import { parseStoredState, PRIVATE_FILE_MODE } from '@fewlabel/core';
import type * as z from 'zod';
import { messages } from '../messages/index.js';

/** "flpg" in ASCII. A database with another id is never written. */
const APPLICATION_ID = 0x666c7067;
const VERSION = 1;
const BUSY_TIMEOUT_MS = 60_000;
const [SQLITE_BUSY, SQLITE_FULL] = [5, 13];

/** `revision` changes with each document. `undoCount` changes when the decisions are no longer a prefix. */
const SCHEMA = `
  PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${VERSION};
  CREATE TABLE graph (id TEXT NOT NULL, revision INTEGER NOT NULL, undoCount INTEGER NOT NULL,
    symmetric TEXT NOT NULL, relations TEXT NOT NULL);
  INSERT INTO graph VALUES (hex(randomblob(16)), 0, 0, '[]', '[]');
  CREATE TABLE sources (id TEXT PRIMARY KEY, version TEXT, warnings TEXT NOT NULL, error TEXT);
  CREATE TABLE documents (
    serial INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, source TEXT NOT NULL, textHash TEXT NOT NULL,
    revision INTEGER NOT NULL, model TEXT, extraction TEXT, pageOffsets TEXT, text TEXT NOT NULL);
  CREATE INDEX documents_by_source ON documents (source, model);
  CREATE INDEX document_revisions ON documents (serial, revision);
  CREATE TABLE decisions (id INTEGER PRIMARY KEY AUTOINCREMENT, created TEXT NOT NULL, decision TEXT NOT NULL)`;

const JSON_COLUMNS = new Set([
  ...['symmetric', 'relations', 'warnings', 'error'],
  ...['extraction', 'pageOffsets', 'decision'],
]);

/** The statements of one transaction. */
export class Transaction {
  readonly #statements = new Map<string, StatementSync>();

  constructor(
    private readonly database: DatabaseSync,
    private readonly file: string,
  ) {}

  #prepareStatement(sql: string): StatementSync {
    return this.#statements.getOrInsertComputed(sql, () => this.database.prepare(sql));
  }

  execute(sql: string, ...values: SQLInputValue[]): { changes: number; rowId: number } {
    const { changes, lastInsertRowid } = this.#prepareStatement(sql).run(...values);
    return { changes: Number(changes), rowId: Number(lastInsertRowid) };
  }

  /** Validates each row. A NULL column becomes an absent key. */
  selectRows<Row>(schema: z.ZodType<Row>, sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepareStatement(sql)
      .all(...values)
      .map((row) => {
        const record: Record<string, unknown> = {};
        for (const [name, value] of Object.entries(row))
          if (value !== null)
            record[name] = JSON_COLUMNS.has(name) ? JSON.parse(`${value}`) : value;
        return parseStoredState(schema, record, this.file, 'UNREADABLE_FILE');
      });
  }
}

function explainDatabaseError(cause: unknown, file: string): unknown {
  if (!hasErrorCode(cause, 'ERR_SQLITE_ERROR')) return cause;
  const { errcode, message: reason } = cause as Error & { errcode: number };
  if (errcode === SQLITE_FULL)
    return new FewlabelError('DISK_FULL', messages.graphDiskFull(), { file, cause });
  if (errcode === SQLITE_BUSY)
    return new FewlabelError('UNAVAILABLE', messages.graphLocked(), { file, cause });
  return new FewlabelError('UNREADABLE_FILE', messages.graphUnreadable({ reason }), {
    file,
    cause,
  });
}

export class GraphFile {
  private constructor(
    readonly path: string,
    private readonly Database: typeof DatabaseSync,
  ) {}

  static async open(path: string, create: boolean): Promise<GraphFile> {
    try {
      closeSync(openSync(path, create ? 'a' : 'r', PRIVATE_FILE_MODE));
    } catch (cause) {
      if (create) throw explainWriteError(cause, path);
      const detail = hasErrorCode(cause, 'ENOENT')
        ? messages.graphMissing()
        : messages.graphUnreadable({ reason: (cause as Error).message });
      throw new FewlabelError('UNREADABLE_FILE', detail, { file: path, cause });
    }
    const file = new GraphFile(path, (await import('node:sqlite')).DatabaseSync);
    file.#useDatabase(create, (database) => {
      const readNumber = (sql: string): number =>
        Number(Object.values(database.prepare(sql).get() ?? {})[0]);
      const [applicationId, version] = ['application_id', 'user_version'].map((name) =>
        readNumber(`PRAGMA ${name}`),
      );
      const isEmpty = applicationId === 0 && readNumber('SELECT count(*) FROM sqlite_schema') === 0;
      if (create && isEmpty) return database.exec(SCHEMA);
      if (applicationId === APPLICATION_ID && version <= VERSION) return;
      const detail =
        applicationId === APPLICATION_ID ? messages.graphTooNew({ version }) : messages.notAGraph();
      throw new FewlabelError('UNREADABLE_FILE', detail, { file: path });
    });
    return file;
  }

  /** Closing the connection rolls back a transaction that did not commit. */
  #useDatabase<Result>(isWrite: boolean, use: (database: DatabaseSync) => Result): Result {
    try {
      using database = new this.Database(this.path, { timeout: BUSY_TIMEOUT_MS });
      // `secure_delete` overwrites a removed document. On macOS, only `fullfsync` flushes the drive's cache.
      database.exec(
        isWrite
          ? 'PRAGMA secure_delete = ON; PRAGMA fullfsync = ON; PRAGMA synchronous = EXTRA; BEGIN IMMEDIATE'
          : 'BEGIN',
      );
      const result = use(database);
      database.exec('COMMIT');
      return result;
    } catch (error) {
      throw explainDatabaseError(error, this.path);
    }
  }

  read<Result>(use: (transaction: Transaction) => Result): Result {
    return this.#useDatabase(false, (database) => use(new Transaction(database, this.path)));
  }

  /** Everything that `use` executes is on disk when this returns, or nothing if it throws. */
  write<Result>(use: (transaction: Transaction) => Result): Result {
    return this.#useDatabase(true, (database) => use(new Transaction(database, this.path)));
  }
}
