// Replaces the verdicts of rounds with a supervisor's.
import { parseOptions } from '@fewlabel/core';
import { normalizeLabel } from '@fewlabel/table-io';
import * as z from 'zod';
import { VERDICTS, type Round } from '../rounds/round.js';

export const MAX_NOTE_LENGTH = 2000;

/** Validates an `Override`. */
export const overrideSchema = z.strictObject({
  /** The round's `id`. */
  round: z.string().min(1),
  /** The verdict that replaces the computed one. */
  verdict: z.enum(VERDICTS),
  /** The reason, in 1 to 2,000 characters. */
  note: z.string().trim().min(1).max(MAX_NOTE_LENGTH),
  /** Who decided. By default no name is reported. */
  author: z.string().max(MAX_NOTE_LENGTH).optional(),
});

/** A supervisor's verdict on one round. */
export type Override = Readonly<z.output<typeof overrideSchema>>;

const overridesSchema = z.object({ overrides: z.array(overrideSchema) });

/**
 * Gives rounds the verdicts of their overrides. Of several overrides of one round, the last applies.
 *
 * @param rounds - The rounds, which are not modified.
 * @param overrides - The overrides. Those of other rounds are ignored.
 * @returns The rounds. An overridden one has `override`, with the computed verdict, and needs no review.
 * @throws `INVALID_OPTION` for an invalid override.
 * @example
 * applyOverrides(rounds, [{ round: rounds[0].id, verdict: 'pass', note: 'Checked on site' }]);
 */
export function applyOverrides(rounds: readonly Round[], overrides: readonly Override[]): Round[] {
  const overridesById = new Map(
    parseOptions(overridesSchema, { overrides }).overrides.map((override) => [
      normalizeLabel(override.round),
      override,
    ]),
  );
  return rounds.map((round) => {
    const override = overridesById.get(normalizeLabel(round.id));
    if (!override) return round;
    const { verdict, note, author } = override;
    const originalVerdict = round.override?.originalVerdict ?? round.verdict;
    return { ...round, verdict, needsReview: false, override: { originalVerdict, note, author } };
  });
}
