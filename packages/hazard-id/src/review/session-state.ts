// The stored form of a review session: its table files and its current reviews.
import { layoutOptions, type OpenOptions } from '@fewlabel/table-io';
import * as z from 'zod';
import {
  sessionOptions,
  storedAddOptions,
  type AddOptions,
  type SessionOptions,
} from '../options.js';
import { categoryChangeSchema, type CategoryChange } from '../taxonomy/categories.js';
import { reviewSchema, type Review } from './apply-reviews.js';

/** A table that was added with `ReviewDesk.addFile`. */
export interface SessionTableState {
  /** The table's path. Its content must not change. */
  readonly file: string;
  /** Its encoding, sheet, delimiter and header row. */
  readonly layout?: OpenOptions;
  /** The options that it was added with, including the answers to conflicts. */
  readonly options?: Omit<AddOptions, 'signal' | 'onProgress'>;
}

/** Plain JSON from which `HazardModel.restoreSession` rebuilds a session. */
export interface SessionState extends SessionOptions {
  /** The tables, in the order in which they were added. */
  readonly tables: readonly SessionTableState[];
  /** The reviews that a later table replaced, then the current ones, oldest first. `tables` is the session's `tableCount` when each was made. */
  readonly reviews: readonly (Review & { readonly tables: number })[];
  /** The category changes in order, each with its `tableCount`. `reviews` has the names after the last one. */
  readonly categoryChanges?: readonly (CategoryChange & { readonly tables: number })[];
}

export const sessionStateSchema = sessionOptions.extend({
  tables: z.array(
    z.object({
      file: z.string(),
      layout: z.object(layoutOptions).optional(),
      options: storedAddOptions.prefault({}),
    }),
  ),
  reviews: z.array(reviewSchema.extend({ tables: z.int().min(1) })),
  categoryChanges: z
    .array(categoryChangeSchema.and(z.object({ tables: z.int().min(0) })))
    .default([]),
});
