// Stores the reported rounds, their webhook deliveries, and how far the watch has got.
import type { DatabaseSync, StatementSync } from 'node:sqlite';
import { parseOptions } from '@fewlabel/core';
import * as z from 'zod';
import { createUniqueId, type Round } from '../rounds/round.js';
import { parseInstant } from '../schedules/clock.js';
import { createStatementCache, openDatabaseForReading } from './database.js';
import { getCurrentTime } from './source.js';

/** `sending` is stored before the first byte of a request, so that a restart can tell that it may have arrived. */
type Delivery = 'pending' | 'sending';

export class RoundStore {
  readonly #prepare: (sql: string) => StatementSync;

  constructor(private readonly database: DatabaseSync) {
    this.#prepare = createStatementCache(database);
  }

  /** The commit survives a power failure, after which a round would otherwise be reported again. */
  #commitDurably<Result>(write: () => Result): Result {
    this.database.exec('PRAGMA synchronous = FULL; BEGIN IMMEDIATE');
    try {
      const result = write();
      this.database.exec('COMMIT');
      return result;
    } finally {
      if (this.database.isTransaction) this.database.exec('ROLLBACK');
      this.database.exec('PRAGMA synchronous = NORMAL');
    }
  }

  /** The stored numbers whose name starts with `prefix`, by the rest of their name. */
  readPositions(prefix: string): Map<string, number> {
    return new Map(
      this.#prepare('SELECT name, value FROM positions WHERE instr(name, ?) = 1')
        .all(prefix)
        .map(({ name, value }) => [String(name).slice(prefix.length), Number(value)]),
    );
  }

  savePosition(name: string, value: number): void {
    this.#prepare('REPLACE INTO positions VALUES (?, ?)').run(name, value);
  }

  /** Returns the round with an unused id, or `undefined` if one with this `key` was added before. */
  addRound(key: string, round: Round, needsDelivery: boolean): Round | undefined {
    if (this.#prepare('SELECT 1 FROM rounds WHERE key = ?').get(key)) return undefined;
    const isUsed = (id: string): boolean =>
      !!this.#prepare('SELECT 1 FROM rounds WHERE id = ?').get(id);
    const stored = { ...round, id: createUniqueId(round.id, isUsed) };
    this.#commitDurably(() =>
      this.#prepare('INSERT INTO rounds VALUES (?, ?, ?, ?, ?, ?)').run(
        ...[stored.id, key, round.startTime ?? 0, getCurrentTime()],
        ...[needsDelivery ? 'pending' : null, JSON.stringify(stored)],
      ),
    );
    return stored;
  }

  /** The one that was added first. */
  findUndelivered(delivery: Delivery): Round | undefined {
    const row = this.#prepare(
      'SELECT json FROM rounds WHERE delivery = ? ORDER BY rowid LIMIT 1',
    ).get(delivery);
    return row && (JSON.parse(String(row.json)) as Round);
  }

  setDelivery(id: string, delivery: Delivery | null): void {
    this.#commitDurably(() =>
      this.#prepare('UPDATE rounds SET delivery = ? WHERE id = ?').run(delivery, id),
    );
  }

  applyRetention(retentionSeconds: number): void {
    this.#prepare('DELETE FROM rounds WHERE added_at < ?').run(getCurrentTime() - retentionSeconds);
  }
}

const instantSchema = z.union([z.number(), z.string()]).optional();
const periodSchema = z.strictObject({
  /** The earliest start, in seconds since 1970 or as text such as `2027-01-04 08:00`. By default there is no limit. */
  from: instantSchema,
  /** Rounds start before this time. By default there is no limit. */
  to: instantSchema,
});

/** The options of `readWatchedRounds`. */
export type WatchedPeriod = z.input<typeof periodSchema>;

/**
 * Reads the rounds that a watch has reported and still retains. The watch may be running.
 *
 * @param state - The `state` directory of `watchRounds`.
 * @param period - Limits on the start of the rounds.
 * @returns The rounds, sorted by start.
 * @throws `UNREADABLE_FILE` if the directory has no such state, and `INVALID_OPTION`.
 * @example
 * await writeReport('shift.html', await readWatchedRounds('site', { from: '2027-01-04 08:00' }));
 */
export async function readWatchedRounds(state: string, period?: WatchedPeriod): Promise<Round[]> {
  const { from = -Infinity, to = Infinity } = parseOptions(periodSchema, period);
  const limits = Object.entries({ from, to }).map(([option, value]) =>
    typeof value === 'string' ? parseInstant(value, option) : value,
  );
  using database = await openDatabaseForReading(state);
  return database
    .prepare('SELECT json FROM rounds WHERE start >= ? AND start < ? ORDER BY start, id')
    .all(...limits)
    .map(({ json }) => JSON.parse(String(json)) as Round);
}
