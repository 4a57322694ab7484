// Scores detected time intervals, as the THUMOS and ActivityNet challenges do.

/** A labeled time interval of a video. */
export interface LabelledInterval {
  /** The video's identifier. */
  readonly video: string;
  /** The action label. */
  readonly label: string;
  /** The start and end time, in any one unit. */
  readonly segment: readonly [start: number, end: number];
}

/** A detected interval. */
export interface ScoredInterval extends LabelledInterval {
  /** The detector's confidence. */
  readonly score: number;
}

/** The detection scores of one label. */
export interface IntervalScores {
  /** The label. */
  readonly label: string;
  /** The number of true intervals. */
  readonly truth: number;
  /** The number of detections. */
  readonly detected: number;
  /** The number of detections that match a true interval. */
  readonly matched: number;
  /** The area under the precision envelope. */
  readonly averagePrecision: number;
}

/**
 * Computes the intersection over union of two segments.
 *
 * @param a - A start and end time.
 * @param b - Another start and end time.
 * @returns A value from 0 to 1.
 * @example
 * temporalIou([0, 4], [2, 8]); // 0.25
 */
export function temporalIou(
  a: LabelledInterval['segment'],
  b: LabelledInterval['segment'],
): number {
  const intersection = Math.min(a[1], b[1]) - Math.max(a[0], b[0]);
  return intersection > 0 ? intersection / (a[1] - a[0] + b[1] - b[0] - intersection) : 0;
}

/**
 * Greedy matching in descending score order: whether each detection matches an unmatched interval.
 */
function matchInOrder(
  truth: readonly LabelledInterval[],
  detections: readonly ScoredInterval[],
  threshold: number,
): boolean[] {
  const unmatched = Map.groupBy(truth, ({ video }) => video);
  return detections
    .toSorted((a, b) => b.score - a.score)
    .map(({ video, segment }) => {
      const candidates = unmatched.get(video) ?? [];
      const overlaps = candidates.map((other) => temporalIou(segment, other.segment));
      const best = overlaps.reduce((max, overlap) => Math.max(max, overlap), 0);
      if (best === 0 || best < threshold) return false;
      candidates.splice(overlaps.indexOf(best), 1);
      return true;
    });
}

/**
 * Scores the detections of each label that occurs in `truth`.
 *
 * @param truth - The true intervals.
 * @param detections - The detected intervals.
 * @param threshold - The minimum `temporalIou` of a match.
 * @returns One record per true label. A label without detections has an average precision of 0.
 * @example
 * const [{ label, averagePrecision }] = intervalScores(truth, detections, 0.5);
 */
export function intervalScores(
  truth: readonly LabelledInterval[],
  detections: readonly ScoredInterval[],
  threshold: number,
): IntervalScores[] {
  const detected = Map.groupBy(detections, ({ label }) => label);
  return [...Map.groupBy(truth, ({ label }) => label)].map(([label, intervals]) => {
    const hits = matchInOrder(intervals, detected.get(label) ?? [], threshold);
    const matched = hits.filter(Boolean).length;
    let [area, envelope, hitCount] = [0, 0, matched];
    for (let rank = hits.length; rank > 0; rank--) {
      if (!hits[rank - 1]) continue;
      envelope = Math.max(envelope, hitCount-- / rank);
      area += envelope;
    }
    const averagePrecision = area / intervals.length;
    return { label, truth: intervals.length, detected: hits.length, matched, averagePrecision };
  });
}

/**
 * Computes the mean average precision (mAP) over the labels of `truth`.
 *
 * @param truth - The true intervals.
 * @param detections - The detected intervals.
 * @param threshold - The minimum `temporalIou` of a match.
 * @returns A value from 0 to 1, or NaN if `truth` is empty.
 * @example
 * meanAveragePrecision(truth, detections, 0.5);
 */
export function meanAveragePrecision(
  truth: readonly LabelledInterval[],
  detections: readonly ScoredInterval[],
  threshold: number,
): number {
  const scores = intervalScores(truth, detections, threshold);
  return scores.reduce((sum, { averagePrecision }) => sum + averagePrecision, 0) / scores.length;
}
