// Scores detections against true intervals.
import { FewlabelError, parseOptions } from '@fewlabel/core';
import {
  intervalScores,
  meanAveragePrecision,
  rocAuc,
  type ScoredWeights,
} from '@fewlabel/metrics';
import { normalizeLabel } from '@fewlabel/table-io';
import { getSegmentLength, subtractSegments, type Segment } from '@fewlabel/video-io';
import * as z from 'zod';
import { messages } from '../messages.js';
import type { Results, Truth } from './activitynet.js';
import type { Detection } from './detection.js';

const TIOU_THRESHOLDS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];
const MEAN_THRESHOLDS = TIOU_THRESHOLDS.slice(0, 5);
/** An action in the timeline matches a true interval at this tIoU. */
const TIMELINE_TIOU = 0.1;

const evaluationOptionsSchema = z.strictObject({
  /** The truth's subset to score. The default is every subset that has a detected video. */
  subset: z.string().optional(),
});

/** The options of `evaluateDetections`. */
export type EvaluationOptions = z.input<typeof evaluationOptionsSchema>;

/** The scores for one label. */
export interface LabelEvaluation {
  /** The label, as the truth spells it. */
  readonly label: string;
  /** The number of true intervals. */
  readonly intervals: number;
  /** The average precision at a tIoU of 0.5. */
  readonly averagePrecision: number;
  /** The fraction of true intervals that the timeline matches at a tIoU of 0.1. Only for fewlabel's results. */
  readonly detectionRate?: number;
  /** The number of actions in the timeline that match no true interval. Only for fewlabel's results. */
  readonly falseAlarms?: number;
}

/** The result of `evaluateDetections`. */
export interface VideoEvaluation {
  /** The number of scored videos. */
  readonly videos: number;
  /** Scored videos without detections, whose intervals count as missed. */
  readonly undetected: number;
  /** Detected videos that are not scored, because they are missing from the truth or its chosen subset. */
  readonly unscored: number;
  /** Videos in the truth that are not scored, because the model was trained on them. */
  readonly excluded: number;
  /** Scored videos whose model has no record of its training set, and may have been trained on them. */
  readonly unverified: number;
  /** True labels that the model does not have. Their intervals count as missed. */
  readonly unknownLabels: readonly string[];
  /** The mean average precision at each tIoU from 0.1 to 0.9. */
  readonly mAP: Readonly<Record<string, number>>;
  /** The mean of `mAP` over tIoU 0.1 to 0.5. */
  readonly meanMAP: number;
  /** The ROC AUC of the activity curve for time within any true interval. Only for fewlabel's results. */
  readonly frameAuc?: number;
  /** The scores for each true label. */
  readonly labels: readonly LabelEvaluation[];
}

/** Normalizes ids to NFC, since macOS stores NFD, and sorts by id, which breaks ties between scores. */
function normalizeIds<Value>(videos: ReadonlyMap<string, Value>): Map<string, Value> {
  const entries = [...videos].map(([id, value]) => [id.normalize(), value] as const);
  return new Map(entries.sort(([a], [b]) => Number(a > b) - Number(a < b)));
}

/** Each snippet's score, with its seconds inside (positive) and outside (negative) the true intervals. */
function weighSnippets(
  { activity, snippetSeconds }: Detection,
  intervals: readonly Segment[],
): ScoredWeights[] {
  const background = subtractSegments([0, activity.length * snippetSeconds], intervals);
  let firstIndex = 0;
  return activity.map((score, i) => {
    const [start, end] = [i * snippetSeconds, (i + 1) * snippetSeconds];
    while (background[firstIndex]?.[1] <= start) firstIndex++;
    let negative = 0;
    for (let j = firstIndex; background[j]?.[0] < end; j++)
      negative += getSegmentLength([
        Math.max(start, background[j][0]),
        Math.min(end, background[j][1]),
      ]);
    return { score, negative, positive: snippetSeconds - negative };
  });
}

/**
 * Scores detections against true intervals. Videos that the model was trained on are excluded.
 *
 * @param results - From `readResults` or `toResults`.
 * @param truth - From `readTruth`.
 * @param options - The subset to score.
 * @returns mAP, and for fewlabel's results also frame AUC and detection rates.
 * @throws `INVALID_OPTION`, and `INVALID_DATA` if there is no video or no true interval to score.
 * @example
 * const { meanMAP } = evaluateDetections(await readResults('rounds.json'), await readTruth('truth.json'));
 */
export function evaluateDetections(
  results: Results,
  truth: Truth,
  options?: EvaluationOptions,
): VideoEvaluation {
  const { subset } = parseOptions(evaluationOptionsSchema, options);
  const [truthById, proposals] = [normalizeIds(truth), normalizeIds(results.proposals)];
  const detections = results.detections && normalizeIds(results.detections);
  let excluded = 0;
  for (const [id, { inTrainingSet }] of detections ?? []) {
    if (!inTrainingSet) continue;
    proposals.delete(id);
    if (truthById.delete(id)) excluded++;
  }
  const detectedSubsets = [...truthById].flatMap(([id, video]) =>
    proposals.has(id) ? [video.subset] : [],
  );
  const subsets = new Set(subset === undefined ? detectedSubsets : [subset]);
  const videos = [...truthById].filter(([, video]) => subsets.has(video.subset));
  const undetected = videos.filter(([id]) => !proposals.has(id)).length;
  if (undetected === videos.length) {
    const detail =
      excluded > 0 ? messages.onlyTrainingVideos({ count: excluded }) : messages.noCommonVideo();
    throw new FewlabelError('INVALID_DATA', detail);
  }

  const canonicalLabels = new Map<string, string>();
  const collectIntervals = <Item extends { label: string }>(
    getItems: (id: string) => readonly Item[] | undefined,
  ): (Item & { video: string })[] =>
    videos.flatMap(([video]) =>
      (getItems(video) ?? []).map((item) => {
        const label = canonicalLabels.getOrInsert(normalizeLabel(item.label), item.label);
        return { ...item, video, label };
      }),
    );
  const intervals = collectIntervals((id) => truthById.get(id)?.annotations);
  if (intervals.length === 0)
    throw new FewlabelError('INVALID_DATA', messages.noTrueIntervals({ count: videos.length }));
  const ranked = collectIntervals((id) => proposals.get(id));
  const mAP = Object.fromEntries(
    TIOU_THRESHOLDS.map((tIoU) => [tIoU, meanAveragePrecision(intervals, ranked, tIoU)]),
  );
  const timelineScores =
    detections &&
    intervalScores(
      intervals,
      collectIntervals((id) => detections.get(id)?.timeline),
      TIMELINE_TIOU,
    );
  const scored = videos.flatMap(([id, { annotations }]) => {
    const detection = detections?.get(id);
    return detection ? [{ detection, segments: annotations.map(({ segment }) => segment) }] : [];
  });
  const frameAuc = rocAuc(
    scored.flatMap(({ detection, segments }) => weighSnippets(detection, segments)),
  );
  const labels = intervalScores(intervals, ranked, 0.5).map(
    ({ label, truth: intervalCount, averagePrecision }, i) => ({
      label,
      intervals: intervalCount,
      averagePrecision,
      detectionRate: timelineScores && timelineScores[i].matched / intervalCount,
      falseAlarms: timelineScores && timelineScores[i].detected - timelineScores[i].matched,
    }),
  );
  const modelLabels = new Set(
    scored.flatMap(({ detection }) => detection.labels).map(normalizeLabel),
  );
  return {
    videos: videos.length,
    undetected,
    unscored: proposals.size - (videos.length - undetected),
    excluded,
    unverified: scored.filter(({ detection }) => detection.inTrainingSet === undefined).length,
    unknownLabels: labels
      .map(({ label }) => label)
      .filter((label) => scored.length > 0 && !modelLabels.has(normalizeLabel(label))),
    mAP,
    meanMAP: MEAN_THRESHOLDS.reduce((sum, tIoU) => sum + mAP[tIoU], 0) / MEAN_THRESHOLDS.length,
    frameAuc: Number.isFinite(frameAuc) ? frameAuc : undefined,
    labels,
  };
}
