// Converts a network's scores on its own training bags into intervals, using the labels, the clicked
// instants and the absences that the examples give.
import { temporalIou } from '@fewlabel/metrics';
import { getSegmentLength, subtractSegments } from '@fewlabel/video-io';
import {
  applySoftNms,
  computePeakScore,
  type Curve,
  type Interval,
} from '../../detection/curves.js';
import { fuseBoundaries, listThresholdRuns } from '../../detection/proposals.js';
import type { Span } from '../../features/sequences.js';
import type { EncodedSequence } from '../../features/stream-encoder.js';
import type { ModelSpec } from '../recipe.js';
import type { EncodedBag, PseudoInterval } from './training-data.js';

/** A run becomes a pseudo-interval if it has this fraction of the best score in its bag. */
const MIN_RELATIVE_SCORE = 0.3;
const CLICK_RADIUS_SECONDS = 0.3;
const FUSION_TEMPERATURE = 0.1;
/** The time scale of a label, in snippets, is within these limits. */
const [MIN_TIME_SCALE, MAX_TIME_SCALE] = [2, 512];
/** The margin grows from 0 to its maximum between these fractions of idle time in the examples. */
const [IDLE_FRACTIONS, MAX_MARGIN_SECONDS] = [[0.55, 0.7], 1.4];

/** One label's scores on each sequence of a bag, which are 0 where the label is known to be absent. */
export function extractCurves(
  { bag, sequences }: EncodedBag,
  scores: readonly Float32Array[],
  label: number,
): Curve[] {
  return sequences.map(({ first, length }, i) => {
    const curve = Float32Array.from(
      { length },
      (_, row) => scores[i][row * bag.weights.length + label],
    );
    for (const { label: absentLabel, span } of bag.absences)
      if (absentLabel === label)
        curve.fill(0, ...span.map((snippet) => Math.max(0, snippet - first)));
    return curve;
  });
}

/** The median of the lengths, where each counts by its weight. */
function computeWeightedMedian(
  items: readonly { length: number; weight: number }[],
): number | undefined {
  let remaining = items.reduce((sum, { weight }) => sum + weight, 0) / 2;
  return items
    .toSorted((a, b) => a.length - b.length)
    .find(({ weight }) => (remaining -= weight) <= 0)?.length;
}

/** A label's typical duration in snippets: the median, by score mass, of the runs above 0.3 of a bag's peak. */
export function estimateTimeScale(curvesByBag: readonly (readonly Curve[])[]): number {
  const runs = curvesByBag.flatMap((curves) => {
    const peak = curves.reduce(
      (max, curve) => Math.max(max, computePeakScore(curve, [0, curve.length])),
      0,
    );
    const lengths = curves.flatMap((curve) =>
      listThresholdRuns(curve, 0, [0.3 * peak]).map(({ span }) => span[1] - span[0]),
    );
    const total = lengths.reduce((sum, length) => sum + length, 0);
    return lengths.map((length) => ({ length, weight: length / total }));
  });
  return Math.max(MIN_TIME_SCALE, Math.min(MAX_TIME_SCALE, computeWeightedMedian(runs) ?? 0));
}

/**
 * Estimates how far each label's actions extend beyond their pseudo-intervals, in snippets. A pose shows
 * one instant, so a brief gesture amid idle time is found without its lead-in and lead-out. There is
 * no margin if actions adjoin each other, if a snippet is a clip, or if examples give the label's times.
 */
export function estimateMargins(
  bags: readonly EncodedBag[],
  { features, labels }: ModelSpec,
): number[] {
  let [idle, total] = [0, 0];
  for (const { sequences, intervals = [] } of bags.filter(({ bag }) => bag.labels.length > 0))
    sequences.forEach(({ length }, i) => {
      total += length;
      for (const part of subtractSegments(
        [0, length],
        intervals[i].map(({ span }) => span),
      ))
        idle += getSegmentLength(part);
    });
  const [low, high] = IDLE_FRACTIONS;
  const ratio = Math.max(0, Math.min(1, (idle / total - low) / (high - low)));
  const margin =
    features.name === 'pose' ? (ratio * MAX_MARGIN_SECONDS) / features.snippetSeconds : 0;
  const segmentLabels = new Set(
    bags.flatMap(({ bag }) => (bag.kind === 'segment' ? bag.labels : [])),
  );
  return labels.map((_, label) => (segmentLabels.has(label) ? 0 : margin));
}

/**
 * Labels only the snippets around each click. A click is equally likely anywhere in its action, so a network that
 * is fitted to these labels scores all of the action.
 * If several people are in view at a click, it is unknown whose action it marks, and the bag is returned unchanged.
 */
export function markClicks(item: EncodedBag): EncodedBag {
  const { bag, sequences } = item;
  const isInSequence = (snippet: number, { first, length }: EncodedSequence): boolean =>
    first <= snippet && snippet < first + length;
  const isAmbiguous = bag.points.some(
    ({ snippet }) => sequences.filter((sequence) => isInSequence(snippet, sequence)).length > 1,
  );
  if (isAmbiguous) return item;
  const radius = Math.max(0.5, CLICK_RADIUS_SECONDS / bag.track.kind.snippetSeconds);
  const intervals = sequences.map((sequence) =>
    bag.points
      .filter(({ snippet }) => isInSequence(snippet, sequence))
      .map(({ label, snippet }): PseudoInterval => {
        const center = snippet - sequence.first + 0.5;
        return { label, span: [center - radius, center + radius], isClick: true };
      }),
  );
  return { ...item, intervals };
}

function containsPoint([start, end]: Span, point: number): boolean {
  return start <= point && point <= end;
}

/** Grows each instant into the best runs that contain it and no other instant. */
function growPoints(
  points: readonly number[],
  runs: readonly Interval[],
  length: number,
  timeScale: number,
): Span[] {
  const single = runs.filter(
    ({ span }) => points.filter((point) => containsPoint(span, point)).length === 1,
  );
  const grown = points.map((point) => {
    const matching = single.filter(({ span }) => containsPoint(span, point));
    return matching.length > 0 ? fuseBoundaries(matching, FUSION_TEMPERATURE) : undefined;
  });
  const lengths = grown.flatMap((span) => (span ? { length: span[1] - span[0], weight: 1 } : []));
  const radius = (computeWeightedMedian(lengths) ?? timeScale) / 2;
  // Some background lies between two instants, so an interval ends before their midpoint.
  const getLimit = (point: number, other: number): number => point + 0.4 * (other - point);
  return points.map(
    (point, i): Span =>
      grown[i] ?? [
        Math.max(0, point - radius, getLimit(point, points[i - 1] ?? -Infinity)),
        Math.min(length, point + radius, getLimit(point, points[i + 1] ?? Infinity)),
      ],
  );
}

/** For each sequence, the label's instants in its rows. An instant goes to the person who scores highest there. */
function assignPoints(
  { bag, sequences }: EncodedBag,
  curves: readonly Curve[],
  label: number,
): number[][] {
  const points = sequences.map((): number[] => []);
  for (const snippet of new Set(
    bag.points.flatMap((point) => (point.label === label ? point.snippet : [])),
  )) {
    const scores = sequences.map(({ first }, i) => curves[i][snippet - first] ?? -1);
    const best = scores.indexOf(Math.max(...scores));
    if (scores[best] >= 0) points[best].push(snippet - sequences[best].first + 0.5);
  }
  return points;
}

function selectRuns(runs: readonly Interval[], minScore: number): Span[] {
  return applySoftNms(runs, (overlap) => Number(overlap === 0), minScore, {
    minOverlap: 0.5,
    fuseSpans: (similar) => fuseBoundaries(similar, FUSION_TEMPERATURE),
  }).map(({ span }) => span);
}

/** Returns, for each sequence of the bag, the intervals of one of its labels. */
export function createPseudoIntervals(
  item: EncodedBag,
  curves: readonly Curve[],
  label: number,
  timeScale: number,
): PseudoInterval[][] {
  const peak = curves.reduce(
    (max, curve) => Math.max(max, computePeakScore(curve, [0, curve.length])),
    0,
  );
  const runsBySequence = curves.map((curve) =>
    listThresholdRuns(
      curve.map((score) => score / (peak || 1)),
      timeScale,
    ),
  );
  const bestScore = runsBySequence.flat().reduce((max, { score }) => Math.max(max, score), 0);
  const points = assignPoints(item, curves, label);
  return runsBySequence.map((runs, i) => {
    const { length } = curves[i];
    const clicked = growPoints(points[i], runs, length, timeScale);
    const others = item.bag.fullyPointed.includes(label)
      ? []
      : selectRuns(runs, MIN_RELATIVE_SCORE * bestScore).filter((span) =>
          clicked.every((other) => temporalIou(span, other) === 0),
        );
    return [...others, ...clicked].map((span) => ({ label, span }));
  });
}
