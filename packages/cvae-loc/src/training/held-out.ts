// Calibrates a model on held-out recordings, scores it there, and lists the moments to review.
import { meanAveragePrecision } from '@fewlabel/metrics';
import { roundToMillisecond, type Segment } from '@fewlabel/video-io';
import {
  calibrateScore,
  fitCalibration,
  getThreshold,
  type Calibration,
} from '../detection/calibration.js';
import type { Interval } from '../detection/curves.js';
import type { Bag } from './bags.js';
import { FOLD_COUNT } from './folds.js';

const MAX_MOMENTS = 20;
/** A correct held-out answer is still worth a look if its probability of being wrong exceeds this. */
const MIN_UNCERTAINTY = 0.25;

/** How well one label is recognized in held-out examples. Scores are fractions. */
export interface HeldOutLabel {
  /** The action. */
  readonly label: string;
  /** The number of held-out recordings in which it occurs. */
  readonly recordings: number;
  /** The average precision of ranking the examples by the label's highest confidence. */
  readonly averagePrecision: number;
  /** Of the examples whose timeline has the label, the fraction in which it occurs. 0 if there is none. */
  readonly precision: number;
  /** Of the examples in which the label occurs, the fraction whose timeline has it. */
  readonly recall: number;
  /** The uncalibrated score from which an action enters the timeline. Its confidence is then 0.5. */
  readonly threshold: number;
}

/** Whether the timeline has the right labels. Tags have no times, so times are not scored. */
export interface HeldOutScores {
  /** The number of folds. Each recording is scored by the one network that did not train on it. */
  readonly folds: number;
  /** The number of held-out recordings. */
  readonly recordings: number;
  /** The mean of the labels' `averagePrecision`. */
  readonly meanAveragePrecision: number;
  /** The labels that occur in held-out recordings. */
  readonly labels: readonly HeldOutLabel[];
}

/** A moment of a training video at which a held-out network disagrees with the labels, or is unsure. */
export interface ReviewMoment {
  /** The absolute path of the video. */
  readonly video: string;
  /** The action. */
  readonly label: string;
  /** The start and end of its likeliest occurrence, in seconds. */
  readonly segment: Segment;
  /** The middle of `segment`. */
  readonly time: number;
  /** The calibrated confidence in that occurrence. */
  readonly confidence: number;
  /** `missed` if labelled but not detected, `unexpected` if detected but not labelled, else `uncertain`. */
  readonly reason: 'missed' | 'unexpected' | 'uncertain';
}

/** A held-out bag, and each label's occurrences in its recording. */
export interface HeldOutBag {
  readonly bag: Bag;
  readonly occurrences: readonly (readonly Interval[])[];
}

export interface HeldOutResult {
  readonly calibration: Calibration;
  readonly heldOut: HeldOutScores;
  readonly moments: ReviewMoment[];
}

interface Sample {
  readonly bag: Bag;
  readonly label: number;
  readonly isPresent: boolean;
  readonly score: number;
  /** The occurrence that has `score`. Absent if the score is 0. */
  readonly best?: Interval;
}

/** One sample for each label whose presence in the bag is known. */
function createSamples({ bag, occurrences }: HeldOutBag): Sample[] {
  // An action that only touches a segment belongs to its neighbor, so half of either must overlap.
  const isInBag = ({ span: [first, end] }: Interval): boolean =>
    bag.spans.some(
      ([from, to]) =>
        Math.min(end, to) - Math.max(first, from) >= Math.min(end - first, to - from) / 2,
    );
  return occurrences.flatMap((intervals, label) => {
    if (bag.weights[label] === 0) return [];
    const [best] = intervals.filter(isInBag).sort((a, b) => b.score - a.score);
    return { bag, label, isPresent: bag.labels.includes(label), score: best?.score ?? 0, best };
  });
}

function scoreLabel(samples: readonly Sample[], label: string, threshold: number): HeldOutLabel {
  const items = samples.map((sample, i) => ({
    ...sample,
    label,
    video: String(i),
    segment: [0, 1] as const,
  }));
  const present = items.filter(({ isPresent }) => isPresent);
  const detected = items.filter(({ score }) => score >= threshold);
  const correctCount = detected.filter(({ isPresent }) => isPresent).length;
  return {
    label,
    recordings: new Set(present.map(({ bag }) => bag.track.file)).size,
    averagePrecision: meanAveragePrecision(
      present,
      items.filter(({ best }) => best),
      0.5,
    ),
    precision: correctCount && correctCount / detected.length,
    recall: correctCount / present.length,
    threshold,
  };
}

function listMoments(
  samples: readonly Sample[],
  labels: readonly string[],
  calibration: Calibration,
): ReviewMoment[] {
  const ranked = samples
    .map((sample) => {
      const confidence = calibrateScore(calibration, sample.label, sample.score);
      return { ...sample, confidence, error: sample.isPresent ? 1 - confidence : confidence };
    })
    .filter(({ error }) => error > MIN_UNCERTAINTY)
    .sort((a, b) => b.error - a.error);
  return ranked.slice(0, MAX_MOMENTS).map(({ bag, label, best, confidence, error, isPresent }) => {
    const { file, kind, coverage } = bag.track;
    const [start, end] = (best?.span ?? [bag.spans[0][0], bag.spans[bag.spans.length - 1][1]]).map(
      (snippet) => roundToMillisecond(Math.min(coverage.duration, snippet * kind.snippetSeconds)),
    );
    return {
      video: file,
      label: labels[label],
      segment: [start, end],
      time: roundToMillisecond((start + end) / 2),
      confidence: Number(confidence.toFixed(3)),
      reason: error <= 0.5 ? 'uncertain' : isPresent ? 'missed' : 'unexpected',
    };
  });
}

/** Returns `undefined` unless the bags have labels that are present and labels that are absent. */
export function evaluateHeldOut(
  bags: readonly HeldOutBag[],
  labels: readonly string[],
): HeldOutResult | undefined {
  const samples = bags.flatMap(createSamples);
  if (new Set(samples.map(({ isPresent }) => isPresent)).size < 2) return undefined;
  const calibration = fitCalibration(samples, labels.length);
  const scores = [...Map.groupBy(samples, ({ label }) => label)]
    .sort(([a], [b]) => a - b)
    .filter(([, group]) => group.some(({ isPresent }) => isPresent))
    .map(([label, group]) => scoreLabel(group, labels[label], getThreshold(calibration, label)));
  const heldOut = {
    folds: FOLD_COUNT,
    recordings: new Set(bags.map(({ bag }) => bag.track.file)).size,
    meanAveragePrecision:
      scores.reduce((sum, score) => sum + score.averagePrecision, 0) / scores.length,
    labels: scores,
  };
  return { calibration, heldOut, moments: listMoments(samples, labels, calibration) };
}
