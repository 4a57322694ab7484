// The database connection that every store shares. Every row is validated when it is read.
import { join } from 'node:path';
import type { DatabaseSync, SQLInputValue } from 'node:sqlite';
import { parseStoredState } from '@fewlabel/core';
import type * as z from 'zod';
import { openDatabase } from './database.js';
import { DiskReserve } from './disk-reserve.js';

export const DATABASE_FILE = 'fewlabel.sqlite';

export interface RowFormat<Row> {
  readonly schema: z.ZodType<Row>;
  /** The columns whose text is parsed as JSON before validation. */
  readonly jsonColumns?: readonly string[];
}

export class Connection {
  readonly #database: DatabaseSync;
  readonly reserve: DiskReserve;

  constructor(dataDirectory: string) {
    this.reserve = new DiskReserve(join(dataDirectory, 'disk-reserve'));
    this.#database = this.reserve.runWrite(() => openDatabase(join(dataDirectory, DATABASE_FILE)));
  }

  execute(sql: string, ...values: SQLInputValue[]): void {
    this.#database.prepare(sql).run(...values);
  }

  /** Commits all of `write`'s statements or none. Calls can be nested. */
  runTransaction(write: () => void): void {
    if (this.#database.isTransaction) return write();
    this.#database.exec('BEGIN');
    try {
      write();
      this.#database.exec('COMMIT');
    } finally {
      if (this.#database.isTransaction) this.#database.exec('ROLLBACK');
    }
  }

  /** Also truncates the write-ahead log, which would retain the deleted rows. */
  deleteRow(table: 'projects' | 'uploads' | 'jobs', id: string): void {
    this.reserve.runWrite(() => {
      this.execute(`DELETE FROM ${table} WHERE id = ?`, id);
      this.#database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    });
  }

  /** A NULL column becomes an absent key. */
  selectRows<Row>(
    { schema, jsonColumns = [] }: RowFormat<Row>,
    sql: string,
    ...values: SQLInputValue[]
  ): Row[] {
    return this.#database
      .prepare(sql)
      .all(...values)
      .map((row) => {
        const entries = Object.entries(row)
          .filter(([, value]) => value !== null)
          .map(([name, value]) => [
            name,
            jsonColumns.includes(name) ? JSON.parse(String(value)) : value,
          ]);
        return parseStoredState(
          schema,
          Object.fromEntries(entries),
          DATABASE_FILE,
          'UNREADABLE_FILE',
        );
      });
  }

  close(): void {
    this.#database.close();
  }
}
