// Estimates the probability that a round passes, from the calibrated confidences of its actions.
import { Random } from '@fewlabel/core';
import { normalizeLabel } from '@fewlabel/table-io';
import type { Action } from './detection.js';

/** A verdict needs review if its probability of being wrong exceeds this. */
const MAX_ERROR_PROBABILITY = 0.22;
const SAMPLE_COUNT = 1000;
/** Influence is computed for this many actions, on at most this many timelines. */
const [MAX_TESTED_ACTIONS, MAX_TESTED_TIMELINES] = [16, 32];
const MAX_MOMENTS = 5;

/** A round's actions, and its checklist as a predicate. */
export interface VerdictInput<Item extends Action> {
  /** The actions in the timeline. A `score` of 1 is certain. */
  readonly actions: readonly Item[];
  /** The actions below their label's threshold. */
  readonly candidates: readonly Item[];
  /** Whether the round would pass with exactly these actions, which are sorted by start. */
  passes(actions: Item[]): boolean;
}

/** An uncertain action on which a verdict depends. */
export interface DecisiveAction<Item extends Action> {
  /** The action to confirm or reject. */
  readonly action: Item;
  /** Whether it is in the timeline. If not, it is a candidate. */
  readonly detected: boolean;
  /** The probability that the verdict depends on whether this action occurred. */
  readonly influence: number;
}

/** The result of `estimateVerdictConfidence`. */
export interface VerdictConfidence<Item extends Action> {
  /** The probability that the round truly passes. */
  readonly probability: number;
  /** Whether the verdict on the timeline is too likely to be wrong. */
  readonly needsReview: boolean;
  /** The actions to check, most informative first. Empty unless `needsReview`. */
  readonly moments: readonly DecisiveAction<Item>[];
}

interface WeightedTimeline<Item> {
  readonly actions: ReadonlySet<Item>;
  weight: number;
}

/**
 * Samples the true timeline, by Latin hypercube. The actions of one label share a uniform draw, so
 * the probability that the label occurs is its highest score, which is what models calibrate.
 */
function sampleTimelines<Item extends Action>(items: readonly Item[]): WeightedTimeline<Item>[] {
  const random = new Random(0);
  const groups = [...Map.groupBy(items, ({ label }) => normalizeLabel(label)).values()];
  const strata = groups.map(() => random.permutation(SAMPLE_COUNT));
  const timelines = new Map<string, WeightedTimeline<Item>>();
  for (let sample = 0; sample < SAMPLE_COUNT; sample++) {
    const selected = groups.map((group, i) =>
      group.filter(({ score }) => score > (strata[i][sample] + 0.5) / SAMPLE_COUNT),
    );
    const timeline = timelines.getOrInsertComputed(
      String(selected.map(({ length }) => length)),
      () => ({
        actions: new Set(selected.flat()),
        weight: 0,
      }),
    );
    timeline.weight += 1 / SAMPLE_COUNT;
  }
  return [...timelines.values()].sort((a, b) => b.weight - a.weight);
}

function sumWeights<Item>(timelines: readonly WeightedTimeline<Item>[]): number {
  return timelines.reduce((sum, { weight }) => sum + weight, 0);
}

/**
 * Estimates how far a checklist verdict can be trusted. Labels are taken as independent.
 *
 * @param input - The round's actions and candidates, with calibrated scores, and its checklist.
 * @returns The probability of passing, whether to review the round, and the moments to review.
 * @example
 * const { probability, needsReview } = estimateVerdictConfidence({
 *   actions: detection.timeline,
 *   candidates: detection.candidates ?? [],
 *   passes: (actions) => actions.some(({ label }) => label === 'squatting check'),
 * });
 */
export function estimateVerdictConfidence<Item extends Action>(
  input: VerdictInput<Item>,
): VerdictConfidence<Item> {
  const items = [...input.actions, ...input.candidates].sort((a, b) => a.segment[0] - b.segment[0]);
  const checkTimeline = (isIncluded: (item: Item) => boolean): boolean =>
    input.passes(items.filter(isIncluded));
  const timelines = sampleTimelines(items);
  const passing = new Set(
    timelines.filter(({ actions }) => checkTimeline((item) => actions.has(item))),
  );
  const probability = Number(sumWeights([...passing]).toFixed(3));
  const detected = new Set(input.actions);
  const errorProbability = checkTimeline((item) => detected.has(item))
    ? 1 - probability
    : probability;
  if (errorProbability <= MAX_ERROR_PROBABILITY + 1e-9)
    return { probability, needsReview: false, moments: [] };

  const tested = timelines.slice(0, MAX_TESTED_TIMELINES);
  const computeVariance = ({ score }: Item): number => score * (1 - score);
  const computeInfluence = (action: Item): number => {
    const changed = tested.filter(
      (timeline) =>
        checkTimeline((item) => timeline.actions.has(item) !== (item === action)) !==
        passing.has(timeline),
    );
    return Number((sumWeights(changed) / sumWeights(tested)).toFixed(3));
  };
  const uncertain = items
    .filter((item) => computeVariance(item) > 0)
    .sort((a, b) => computeVariance(b) - computeVariance(a))
    .slice(0, MAX_TESTED_ACTIONS)
    .map((action) => ({
      action,
      detected: detected.has(action),
      influence: computeInfluence(action),
    }))
    .sort(
      (a, b) => b.influence * computeVariance(b.action) - a.influence * computeVariance(a.action),
    );
  // With equal scores, the verdict can depend on several actions together and on none alone.
  const decisive = uncertain.filter(({ influence }) => influence > 0);
  const moments = (decisive.length > 0 ? decisive : uncertain).slice(0, MAX_MOMENTS);
  return { probability, needsReview: true, moments };
}
