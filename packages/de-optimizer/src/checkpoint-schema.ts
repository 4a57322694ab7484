// The stored form of a checkpoint. Users keep these on disk: a changed key needs a new formatVersion.
import * as z from 'zod';

export const checkpointSchema = z.object({
  /** The version of this format, currently 1. */
  formatVersion: z.number(),
  /** The options that a resumed run must have too. */
  run: z.record(z.string(), z.string()),
  /** Counters, the random generator's state, and Base64 arrays of doubles. */
  state: z.object({
    evaluations: z.int(),
    generations: z.int(),
    lastImprovement: z.int(),
    random: z.tuple([z.int(), z.int(), z.int(), z.int()]).readonly(),
    members: z.array(z.string()),
    algorithm: z.array(z.string()),
  }),
  /** A hash of `state`. */
  checksum: z.string(),
});

/** The state of a run between generations. It survives `JSON.stringify` and `JSON.parse`. */
export type Checkpoint = z.output<typeof checkpointSchema>;
