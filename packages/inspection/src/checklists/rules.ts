// The rules that a round's actions must satisfy for each row of a checklist.
// To add a rule, add an entry to CHECKLIST_RULES, and follow "Adding a checklist rule" in the README.
import * as z from 'zod';

/** As a checklist's `action`, it means that a person is in view or in the row's zone. It needs no trained label. */
export const PRESENCE_LABEL = 'present';

const amountSchema = z.number().min(0).optional();

/** Validates a `Requirement`. */
export const requirementSchema = z.strictObject({
  /** One of the model's labels, or `present`. */
  action: z.string(),
  /** The minimum total duration of its occurrences. The default is 0. */
  seconds: amountSchema,
  /** The minimum number of occurrences. The default is 1. */
  count: amountSchema,
  /** Only occurrences that start after the actions of each lower order count. By default all count. */
  order: amountSchema,
  /** The camera that must show the action. By default any camera of the round. */
  camera: z.string().min(1).optional(),
  /** The name of the zone in which the person must stand. By default anywhere in the frame. */
  zone: z.string().min(1).optional(),
  /** Whether the action must not occur. Such a row has no `seconds`, `count` or `order`. The default is `false`. */
  forbidden: z.boolean().optional(),
});

/** One row of a checklist. */
export type Requirement = Readonly<z.output<typeof requirementSchema>>;

/** The number of occurrences of a requirement's action, and their total seconds in usable footage. */
export interface Occurrences {
  readonly count: number;
  readonly seconds: number;
}

export interface RuleInput {
  readonly requirement: Requirement & { readonly count: number; readonly seconds: number };
  readonly all: Occurrences;
  /** Those that satisfy the requirement's `order`. */
  readonly ordered: Occurrences;
}

interface ChecklistRule {
  /** The `shortfall` of a finding that violates the rule. */
  readonly shortfall: string;
  isViolated(input: RuleInput): boolean;
}

/** A finding reports the first rule that is violated. */
export const CHECKLIST_RULES = [
  {
    shortfall: 'not seen',
    isViolated: ({ requirement, all }) => requirement.count > 0 && all.count === 0,
  },
  {
    shortfall: 'too few',
    isViolated: ({ requirement, all }) => all.count < requirement.count,
  },
  {
    shortfall: 'too short',
    isViolated: ({ requirement, all }) => all.seconds < requirement.seconds,
  },
  {
    shortfall: 'out of order',
    isViolated: ({ requirement, ordered }) =>
      ordered.count < requirement.count || ordered.seconds < requirement.seconds,
  },
] as const satisfies readonly ChecklistRule[];
