// Marks the tests that `npm test` skips, to stay within its time limit.
import { test } from 'vitest';

/** `npm run test:all` sets the variable. */
export const RUNS_SLOW_TESTS = Boolean(process.env.FEWLABEL_SLOW_TESTS);

/** A test that runs only in `npm run test:all`. */
export const slowTest: ReturnType<typeof test.runIf> = test.runIf(RUNS_SLOW_TESTS);
