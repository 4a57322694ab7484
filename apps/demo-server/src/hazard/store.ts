// Reads and writes the state of a hazard model's review session.
import * as z from 'zod';
import type { Connection } from '../storage/connection.js';
import type { ReviewStore, StoredReview } from '../storage/review-store.js';
import { categoryChange, type CategoryChange } from './category-schemas.js';

/** `tables` is how many tables the hazard session had at the time. */
export type StoredCategoryChange = CategoryChange & { readonly tables: number };
const CATEGORY_CHANGE_ROW = {
  schema: z.object({ change: categoryChange, tables: z.int() }),
  jsonColumns: ['change'],
};

export class HazardStore {
  readonly #connection: Connection;
  readonly #reviews: ReviewStore;

  constructor(connection: Connection, reviews: ReviewStore) {
    this.#connection = connection;
    this.#reviews = reviews;
  }

  /** Removes the job that added table `tableNumber`, and the reviews of that table's new reports. */
  removeAddedTable(trainingJobId: string, addingJobId: string, tableNumber: number): void {
    this.#connection.runTransaction(() => {
      this.#connection.execute(
        'DELETE FROM reviews WHERE job = ? AND key LIKE ?',
        trainingJobId,
        `${tableNumber}-%`,
      );
      for (const table of ['reviews', 'category_changes'])
        this.#connection.execute(
          `UPDATE ${table} SET tables = tables - 1 WHERE job = ? AND tables = ?`,
          trainingJobId,
          tableNumber,
        );
      this.#connection.execute('DELETE FROM jobs WHERE id = ?', addingJobId);
    });
  }

  /** The category changes of a hazard model, oldest first. */
  listCategoryChanges(jobId: string): StoredCategoryChange[] {
    const sql = 'SELECT change, tables FROM category_changes WHERE job = ? ORDER BY id';
    return this.#connection
      .selectRows(CATEGORY_CHANGE_ROW, sql, jobId)
      .map(({ change, tables }) => ({
        ...change,
        tables,
      }));
  }

  /** Replaces both lists in one transaction, since a rename also changes the labels of reviews. */
  replaceSessionState(
    jobId: string,
    state: { reviews: readonly StoredReview[]; categoryChanges?: readonly StoredCategoryChange[] },
  ): void {
    this.#connection.runTransaction(() => {
      for (const table of ['reviews', 'category_changes'])
        this.#connection.execute(`DELETE FROM ${table} WHERE job = ?`, jobId);
      this.#reviews.setReviews(jobId, state.reviews);
      for (const { tables, ...change } of state.categoryChanges ?? [])
        this.#connection.execute(
          'INSERT INTO category_changes VALUES (NULL, ?, ?, ?)',
          jobId,
          JSON.stringify(change),
          tables,
        );
    });
  }
}
