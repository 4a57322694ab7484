// The results of the video commands as text.
import { relative } from 'node:path';
import type { TrainingReport } from '@fewlabel/cvae-loc';
import {
  formatTime,
  type Detection,
  type Segment,
  type VideoEvaluation,
} from '@fewlabel/cvae-loc/results';
import type { JobReport } from '@fewlabel/video-queue';
import { alignColumns, formatCount, formatList, formatPercent } from '../format.js';
import { formatDuration, formatWithFlags } from '../terminal.js';

export function indentLines(text: string): string {
  return text.replace(/^/gm, '  ');
}

export function formatSegment(segment: Segment): string {
  return segment.map((time) => formatTime(time, 1)).join('–');
}

const MAX_PRINTED_MOMENTS = 5;

export function describeTraining({
  videos,
  seconds,
  labels,
  heldOut,
  moments,
}: TrainingReport): string[] {
  const header = ['label', 'examples', ...(heldOut ? ['precision', 'recall'] : [])];
  const rows = labels.map(({ label, examples }) => {
    const scores = heldOut?.labels.find((other) => other.label === label);
    return [
      label,
      examples,
      ...(scores ? [scores.precision, scores.recall].map(formatPercent) : []),
    ];
  });
  const momentRows = moments
    .slice(0, MAX_PRINTED_MOMENTS)
    .map(({ video, segment, label, confidence, reason }) => [
      relative('', video),
      formatSegment(segment),
      label,
      confidence.toFixed(2),
      reason,
    ]);
  return [
    `Trained on ${formatCount(videos, 'video')}, ${formatDuration(seconds)} in total.`,
    alignColumns([header, ...rows], [1, 2, 3]),
    heldOut
      ? `Precision and recall say whether the timeline has the right labels, in ${formatCount(heldOut.recordings, 'held-out video')}.`
      : 'No videos were held out, so there are no scores, and confidences are not calibrated.',
    moments.length > 0 ? `Most worth a look:\n${indentLines(alignColumns(momentRows))}` : '',
  ];
}

export function describeDetections(
  ids: readonly string[],
  detections: readonly Detection[],
): string[] {
  return detections.map(({ timeline, duration }, i) => {
    if (duration === 0) return `${ids[i]}\n  could not be read`;
    const rows = timeline.map(({ segment, label, score }) => [
      formatSegment(segment),
      label,
      score.toFixed(2),
    ]);
    const table = rows.length > 0 ? alignColumns(rows) : 'no action found';
    return `${ids[i]} (${formatTime(duration)})\n${indentLines(table)}`;
  });
}

function describeScoredVideos(evaluation: VideoEvaluation): string {
  const { videos, excluded, unverified, undetected, unscored, unknownLabels } = evaluation;
  return [
    `Scored ${formatCount(videos, 'video')}.`,
    excluded > 0 && `Excluded, because the model was trained on them: ${excluded}.`,
    unverified > 0 &&
      `Not checked against the training videos, of which the model has no record: ${unverified}.`,
    undetected > 0 && `Without detections, and counted as missed: ${undetected}.`,
    unscored > 0 && `Not in the truth, and not scored: ${unscored}.`,
    unknownLabels.length > 0 &&
      `Unknown to the model, and counted as missed: ${formatList(unknownLabels)}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

export function describeEvaluation(evaluation: VideoEvaluation): string[] {
  const { mAP, meanMAP, frameAuc, labels } = evaluation;
  const hasTimeline = labels[0].detectionRate !== undefined;
  const header = [
    'label',
    'intervals',
    'AP at 0.5',
    ...(hasTimeline ? ['found', 'false alarms'] : []),
  ];
  const rows = labels.map(
    ({ label, intervals, averagePrecision, detectionRate = 0, falseAlarms = 0 }) => [
      label,
      intervals,
      formatPercent(averagePrecision),
      ...(hasTimeline ? [formatPercent(detectionRate), falseAlarms] : []),
    ],
  );
  const aucSentence = frameAuc === undefined ? '' : ` Frame AUC: ${formatPercent(frameAuc)}.`;
  return [
    describeScoredVideos(evaluation),
    alignColumns(
      [
        ['tIoU', ...Object.keys(mAP)],
        ['mAP', ...Object.values(mAP).map(formatPercent)],
      ],
      [1, 2, 3, 4, 5, 6, 7, 8, 9],
    ),
    `Mean mAP over 0.1–0.5: ${formatPercent(meanMAP)}.${aucSentence}`,
    alignColumns([header, ...rows], [1, 2, 3, 4]),
  ];
}

export function describeJob({ kind, video, first, seconds, reasonDetail }: JobReport): string {
  const job = `${kind} ${video}${first ? ` from snippet ${first}` : ''}`;
  return reasonDetail
    ? `${job}: failed: ${formatWithFlags(reasonDetail)}`
    : `${job}: ${seconds.toFixed(1)} s`;
}
