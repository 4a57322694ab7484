// Stores each camera's files with their detections, and deletes them at the end of their retention.
import { rmSync } from 'node:fs';
import { parse, resolve } from 'node:path';
import type { DatabaseSync, StatementSync } from 'node:sqlite';
import type { Segment } from '@fewlabel/video-io';
import type { Detection } from '../detections/detection.js';
import type { Recording } from '../recordings/merge-recordings.js';
import { DAY_SECONDS } from '../schedules/clock.js';
import { createStatementCache } from './database.js';
import { getCurrentTime } from './source.js';

/** A detection outlasts its footage for this long, since an open round may need it. */
const DETECTION_RETENTION_SECONDS = 2 * DAY_SECONDS;
/** Files are indexed by their end, so a query allows for files of up to this length. */
const MAX_FILE_SECONDS = DAY_SECONDS;
const DELETIONS_PER_QUERY = 256;

/** One file of a camera. Times are in seconds since 1970. */
export interface StoredSegment {
  /** If `isOwned`, it is relative to the state directory. */
  readonly file: string;
  readonly camera: string;
  readonly start: number;
  /** It equals `start` for a recorder's file until that is read. */
  readonly end: number;
  /** Whether the watch recorded the file, and so deletes it. */
  readonly isOwned: boolean;
  readonly bytes: number;
}

interface RecordingRow {
  readonly file: string;
  readonly start: number;
  readonly is_continuation: number;
  readonly detection: string;
}

export class SegmentStore {
  readonly #prepare: (sql: string) => StatementSync;

  constructor(
    database: DatabaseSync,
    readonly directory: string,
  ) {
    this.#prepare = createStatementCache(database);
  }

  getPath(file: string): string {
    return resolve(this.directory, file);
  }

  /** A file that was added before, and has another size now, becomes pending again. */
  addSegment({ file, camera, start, end, isOwned, bytes }: StoredSegment): void {
    this.#prepare(
      `INSERT INTO segments (file, camera, start, end, is_owned, bytes, added_at) VALUES (?, ?, ?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET bytes = excluded.bytes, detection = NULL WHERE bytes != excluded.bytes`,
    ).run(file, camera, start, end, Number(isOwned), bytes, getCurrentTime());
  }

  hasFile(file: string): boolean {
    return this.#prepare('SELECT 1 FROM segments WHERE file = ?').get(file) !== undefined;
  }

  /** The earliest first. */
  listPending(camera: string, maxCount: number): StoredSegment[] {
    const rows = this.#prepare(
      `SELECT file, camera, start, end, is_owned, bytes FROM segments INDEXED BY pending_segments
       WHERE camera = ? AND detection IS NULL ORDER BY start LIMIT ?`,
    ).all(camera, maxCount) as unknown as (StoredSegment & { is_owned: number })[];
    return rows.map(({ is_owned, ...row }) => ({ ...row, isOwned: is_owned === 1 }));
  }

  /** It does nothing if the file has grown since `segment` was listed. */
  saveDetection(segment: StoredSegment, detection: Detection, isContinuation: boolean): void {
    const hasPerson = [detection, ...(detection.zones ?? [])].some(({ inView }) => inView?.length);
    const json = JSON.stringify({ ...detection, file: undefined });
    this.#prepare(
      `UPDATE segments SET detection = ?, end = start + ?, is_continuation = ?, has_person = ?, added_at = iif(is_owned, added_at, ?)
       WHERE file = ? AND (is_owned OR bytes = ?) AND detection IS NOT ?`,
    ).run(
      json,
      detection.duration,
      Number(isContinuation),
      Number(hasPerson),
      getCurrentTime(),
      segment.file,
      segment.bytes,
      json,
    );
  }

  getFirstStart(camera: string): number {
    const row = this.#prepare(
      'SELECT start FROM segments WHERE camera = ? ORDER BY end LIMIT 1',
    ).get(camera);
    return Number(row?.start ?? Infinity);
  }

  getLatestSpan(camera: string): Segment | undefined {
    const row = this.#prepare(
      'SELECT start, end FROM segments WHERE camera = ? ORDER BY end DESC LIMIT 1',
    ).get(camera);
    return row && [Number(row.start), Number(row.end)];
  }

  /** The recordings that overlap `window` and are not pending, sorted by start. */
  loadRecordings(camera: string, [from, to]: Segment, { withPerson = false } = {}): Recording[] {
    const rows = this.#prepare(
      `SELECT file, start, is_continuation, detection FROM segments
       WHERE camera = ? AND end BETWEEN ? AND ? AND start < ? AND has_person >= ? AND detection NOT NULL
       ORDER BY start`,
    ).all(camera, from, to + MAX_FILE_SECONDS, to, Number(withPerson)) as unknown as RecordingRow[];
    return rows.map(({ file, start, is_continuation, detection }) => ({
      ...{ id: parse(file).name, camera, start, isContinuation: is_continuation === 1 },
      detection: { ...(JSON.parse(detection) as Detection), file: this.getPath(file) },
      ...{ isStartFromMetadata: false, hasPlacement: true },
    }));
  }

  /**
   * Deletes the owned files that are too old, and then those over `maxBytes`: first without a person,
   * then the oldest. It retains the detections that a round which is open at `closedTime` may need.
   */
  applyRetention(retentionSeconds: number, maxBytes: number, closedTime: number): void {
    const now = getCurrentTime();
    // A file that is still pending by then is from a camera that is no longer watched.
    const detectionCutoff = now - DETECTION_RETENTION_SECONDS;
    const retained = 'FROM segments INDEXED BY retained_segments WHERE is_owned AND bytes > 0';
    let totalBytes = Number(this.#prepare(`SELECT total(bytes) AS bytes ${retained}`).get()?.bytes);
    const deleteFiles = (addedBefore: number, shouldContinue: () => boolean): void => {
      for (const hasPerson of [0, 1]) {
        const statement = this.#prepare(
          `SELECT file, bytes ${retained} AND has_person = ? AND added_at < ?
           AND (detection NOT NULL OR added_at < ?) ORDER BY added_at LIMIT ${DELETIONS_PER_QUERY}`,
        );
        for (
          let rows;
          shouldContinue() &&
          (rows = statement.all(hasPerson, addedBefore, detectionCutoff)).length > 0;
        )
          for (const { file, bytes } of rows) {
            if (!shouldContinue()) break;
            rmSync(this.getPath(String(file)), { force: true });
            this.#prepare('UPDATE segments SET bytes = 0 WHERE file = ?').run(file);
            totalBytes -= Number(bytes);
          }
      }
    };
    deleteFiles(now - retentionSeconds, () => true);
    deleteFiles(Infinity, () => totalBytes > maxBytes);
    this.#prepare(
      `DELETE FROM segments WHERE added_at < ? AND end < ?
       AND (detection NOT NULL OR is_owned) AND NOT (is_owned AND bytes > 0)`,
    ).run(detectionCutoff, closedTime - DETECTION_RETENTION_SECONDS);
  }
}
