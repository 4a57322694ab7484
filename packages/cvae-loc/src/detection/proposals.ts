// Converts one label's score curve into ranked proposals, and into disjoint occurrences. Every
// length is relative to the label's time scale, which is its typical duration in snippets.
import { temporalIou } from '@fewlabel/metrics';
import type { Span } from '../features/sequences.js';
import {
  applySoftNms,
  findSpansAbove,
  indexIntervals,
  smoothGaussian,
  type Curve,
  type Interval,
} from './curves.js';

const THRESHOLDS = [0.025, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];
/** The σ of Gaussian smoothing, as a fraction of the time scale. */
const SMOOTHING = { runs: 0.15, peaks: 0.2 };
const [FLANK_RATIO, LENGTH_EXPONENT] = [0.25, 0.3];
/** The σ of soft-NMS among the candidates of one network, and among the proposals of all. */
const SOFT_NMS_SIGMA = { candidates: 0.5, proposals: 0.3 };
/** A proposal's ends are averaged with those of the candidates that have this tIoU with it. */
const FUSION = { minOverlap: 0.6, temperature: 0.3 };
/** Predicted extents count fully for actions of up to this many snippets, which the network sees entirely. */
const MAX_VISIBLE_TIME_SCALE = 10;
const BLOCK_EXPONENT = 0.6;
/** Lower scores give neither a proposal nor an occurrence. */
const MIN_SCORE = 0.02;
const MIN_MERGED_SCORE = 0.002;
/** An occurrence extends while the curve is above this fraction of its peak. */
const EXTENT_RATIO = 0.4;
const BLOCK_SNIPPETS = 256;
/** Runs of actions that last this many snippets or fewer are found without smoothing. */
const UNSMOOTHED_TIME_SCALE = 4;
const UNWIDENED_SCORE_RATIO = 0.3;

function smoothCurve(curve: Curve, sigma: number): Curve {
  return sigma > 0.25 ? smoothGaussian(curve, sigma) : curve;
}

/** Returns a function that scores a span by its mean minus that of its flanks (Shou et al. 2018). */
function createContrastScorer(curve: Curve, timeScale: number): (span: Span) => number {
  const sums = new Float64Array(curve.length + 1);
  curve.forEach((score, i) => (sums[i + 1] = sums[i] + score));
  const integrate = (position: number): number => {
    const index = Math.min(curve.length - 1, Math.floor(position));
    return sums[index] + (position - index) * curve[index];
  };
  return ([start, end]) => {
    const flank = Math.max(0.5, FLANK_RATIO * (end - start));
    const [before, after] = [Math.max(0, start - flank), Math.min(curve.length, end + flank)];
    const inner = integrate(end) - integrate(start);
    const outerLength = after - before - (end - start);
    const outer =
      outerLength > 1e-6 ? (integrate(after) - integrate(before) - inner) / outerLength : 0;
    // A fragment of an action has a high contrast too, so spans below the time scale are penalized.
    return (
      (inner / (end - start) - outer) * Math.min(1, (end - start) / timeScale) ** LENGTH_EXPONENT
    );
  };
}

/** The runs above each threshold, with linearly interpolated ends, scored by contrast. */
export function listThresholdRuns(
  rawCurve: Curve,
  timeScale: number,
  thresholds = THRESHOLDS,
): Interval[] {
  const curve = smoothCurve(rawCurve, SMOOTHING.runs * (timeScale - UNSMOOTHED_TIME_SCALE));
  const scoreContrast = createContrastScorer(curve, timeScale);
  return thresholds.flatMap((threshold) =>
    findSpansAbove(curve, threshold).map(([first, end]) => {
      const getOverhang = (inside: number, outside: number): number =>
        outside in curve ? (curve[inside] - threshold) / (curve[inside] - curve[outside]) : 0.5;
      const span: Span = [
        first + 0.5 - getOverhang(first, first - 1),
        end - 0.5 + getOverhang(end - 1, end),
      ];
      return { span, score: scoreContrast(span) };
    }),
  );
}

/** The mean of the spans, weighted by a softmax of their scores. */
export function fuseBoundaries(intervals: readonly Interval[], temperature: number): Span {
  let [start, end, total] = [0, 0, 0];
  for (const { span, score } of intervals) {
    const weight = Math.exp(score / temperature);
    [start, end, total] = [start + weight * span[0], end + weight * span[1], total + weight];
  }
  return [start / total, end / total];
}

function selectProposals(
  candidates: readonly Interval[],
  sigma: number,
  minScore: number,
): Interval[] {
  return applySoftNms(candidates, (overlap) => Math.exp(-(overlap ** 2) / sigma), minScore, {
    minOverlap: FUSION.minOverlap,
    fuseSpans: (similar) => fuseBoundaries(similar, FUSION.temperature),
  });
}

/** Each snippet proposes the extent that the network predicts there. */
function listPredictedExtents(curve: Curve, timeScale: number, extents: Float32Array): Interval[] {
  const scoreContrast = createContrastScorer(curve, timeScale);
  const weight = Math.min(1, MAX_VISIBLE_TIME_SCALE / timeScale);
  const intervals: Interval[] = [];
  curve.forEach((score, i) => {
    if (score ** 2 < MIN_SCORE) return;
    const span: Span = [
      Math.max(0, i + 0.5 - extents[2 * i]),
      Math.min(curve.length, i + 0.5 + extents[2 * i + 1]),
    ];
    intervals.push({ span, score: (weight * (score + scoreContrast(span))) / 2 });
  });
  return intervals;
}

/** For each block of the curve, the mean of the top eighth of the scores in it and its neighbors. */
function computeBlockScores(curve: Curve): number[] {
  return Array.from({ length: Math.ceil(curve.length / BLOCK_SNIPPETS) }, (_, block) => {
    const nearby = curve.slice(
      Math.max(0, block - 1) * BLOCK_SNIPPETS,
      (block + 2) * BLOCK_SNIPPETS,
    );
    const top = nearby.sort().subarray(-Math.ceil(nearby.length / 8));
    return top.reduce((sum, score) => sum + score) / top.length;
  });
}

/** Proposals rank higher where the label also scores high in the surrounding minutes. */
export function generateProposals(
  rawCurve: Curve,
  timeScale: number,
  extents?: Float32Array,
): Interval[] {
  if (!rawCurve.some((score) => score >= MIN_SCORE)) return [];
  // The square root keeps the faint parts of an action from being cut off.
  const curve = rawCurve.map(Math.sqrt);
  const candidates = [
    ...listThresholdRuns(curve, timeScale, THRESHOLDS.slice(2)),
    ...(extents ? listPredictedExtents(curve, timeScale, extents) : []),
  ];
  const selected = selectProposals(candidates, SOFT_NMS_SIGMA.candidates, MIN_SCORE);
  const blockScores = computeBlockScores(rawCurve);
  return selected.map(({ span, score }) => ({
    span,
    score: score * blockScores[Math.floor(span[0] / BLOCK_SNIPPETS)] ** BLOCK_EXPONENT,
  }));
}

/**
 * Merges the proposals of an ensemble's networks. Each network votes for a span with the highest product of
 * score and tIoU among its proposals, so a span ranks high if the networks agree on its ends.
 */
export function mergeProposals(proposalsByNetwork: readonly Interval[][]): Interval[] {
  if (proposalsByNetwork.length === 1) return proposalsByNetwork[0];
  const all = proposalsByNetwork.flatMap((proposals, network) =>
    proposals.map((proposal) => ({ ...proposal, network })),
  );
  const findOverlapping = indexIntervals(all);
  const candidates = all.map(({ span }) => {
    const votes = new Float64Array(proposalsByNetwork.length);
    for (const i of findOverlapping(span)) {
      const { span: other, score, network } = all[i];
      votes[network] = Math.max(votes[network], score * temporalIou(span, other));
    }
    return { span, score: votes.reduce((sum, vote) => sum + vote) / votes.length };
  });
  return selectProposals(candidates, SOFT_NMS_SIGMA.proposals, MIN_MERGED_SCORE);
}

/** Widens each proposal by `margin` snippets on both sides, and retains the original at a lower rank. */
export function addMargin(proposals: Interval[], margin: number, length: number): Interval[] {
  if (margin === 0) return proposals;
  return proposals.flatMap(({ span: [start, end], score }): Interval[] => [
    { span: [Math.max(0, start - margin), Math.min(length, end + margin)], score },
    { span: [start, end], score: score * UNWIDENED_SCORE_RATIO },
  ]);
}

/** Grows each peak of the smoothed curve into a span, highest peak first. The score is the peak. */
export function findOccurrences(rawCurve: Curve, timeScale: number): Interval[] {
  const curve = smoothCurve(rawCurve, SMOOTHING.peaks * timeScale);
  const isPeak = (i: number): boolean =>
    curve[i] >= MIN_SCORE && !(curve[i - 1] > curve[i]) && !(curve[i + 1] > curve[i]);
  const peaks = [...curve.keys()].filter(isPeak).sort((a, b) => curve[b] - curve[a]);
  const owners = new Array<{ span: [number, number]; score: number } | undefined>(curve.length);
  for (const peak of peaks) {
    if (owners[peak]) continue;
    const score = curve[peak];
    const isFree = (i: number): boolean => !owners[i] && curve[i] > EXTENT_RATIO * score;
    let [first, end] = [peak, peak + 1];
    while (isFree(first - 1)) first--;
    while (isFree(end)) end++;
    // A peak that reaches a higher one is its shoulder, and extends it only if it is comparably high.
    const neighbor = owners[first - 1] ?? owners[end];
    if (neighbor && score < neighbor.score / 2) continue;
    const owner = neighbor ?? { span: [first, end] as [number, number], score };
    owner.span = [Math.min(owner.span[0], first), Math.max(owner.span[1], end)];
    owners.fill(owner, first, end);
  }
  return [...new Set(owners)].filter((owner) => owner !== undefined);
}
