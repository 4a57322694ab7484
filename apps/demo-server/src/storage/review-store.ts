// Reads and writes the reviews of a job's result: hazard reports, or decisions on relation labels.
import * as z from 'zod';
import { strings } from '../projects/schemas.js';
import type { Connection } from './connection.js';

const SELECT_REVIEWS = 'SELECT key, labels, tables, reviewer FROM reviews WHERE job = ?';

const reviewRow = z.object({
  key: z.string(),
  labels: strings,
  /** How many tables the hazard session had at the time. A later table can override the review. */
  tables: z.int().optional(),
  /** The id of the one client that may undo a hazard review. */
  reviewer: z.string().optional(),
});
export type StoredReview = z.output<typeof reviewRow>;

const REVIEW_ROW = { schema: reviewRow, jsonColumns: ['labels'] };

export class ReviewStore {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** The reviews of a job's result, oldest first. */
  listReviews(jobId: string): StoredReview[] {
    return this.#connection.selectRows(REVIEW_ROW, `${SELECT_REVIEWS} ORDER BY place`, jobId);
  }

  findReview(jobId: string, key: string): StoredReview | undefined {
    return this.#connection.selectRows(REVIEW_ROW, `${SELECT_REVIEWS} AND key = ?`, jobId, key)[0];
  }

  setReview(jobId: string, { key, labels, tables, reviewer }: StoredReview): void {
    const sql = 'REPLACE INTO reviews (job, key, labels, tables, reviewer) VALUES (?, ?, ?, ?, ?)';
    this.#connection.execute(
      sql,
      jobId,
      key,
      JSON.stringify(labels),
      tables ?? null,
      reviewer ?? null,
    );
  }

  removeReview(jobId: string, key: string): void {
    this.#connection.execute('DELETE FROM reviews WHERE job = ? AND key = ?', jobId, key);
  }

  /** Stores all of `reviews` or none. One without labels removes the stored review. */
  setReviews(jobId: string, reviews: readonly StoredReview[]): void {
    this.#connection.runTransaction(() => {
      for (const review of reviews)
        if (review.labels.length > 0) this.setReview(jobId, review);
        else this.removeReview(jobId, review.key);
    });
  }
}
