// Simulates a user who corrects a model's mistakes in some videos, and scores the other videos.
import { parse } from 'node:path';
import type { ActionModel, VideoExample } from '@fewlabel/cvae-loc';
import { evaluateDetections, toResults, type Detection, type Truth } from '@fewlabel/inspection';
import { temporalIou } from '@fewlabel/metrics';
import { summarizeSamples, toPercent, type Row } from '../reporting/values.js';

const CORRECTION_COUNT = 20;
/** One video in this many can be corrected. */
const CORRECTED_VIDEO_STRIDE = 3;

export interface CorrectionRun {
  readonly correctionCount: number;
  /** mAP@0.5 on the videos without corrections: before and after. */
  readonly otherScores: readonly number[];
  /** The same on the corrected videos. */
  readonly correctedScores: readonly number[];
  readonly cpuSeconds: number;
}

/** False alarms become absent intervals, and missed actions clicks at their middle, in turn. */
function listMistakes({ file: video, timeline }: Detection, truth: Truth): VideoExample[] {
  const annotations = truth.get(parse(video).name)?.annotations ?? [];
  type Item = (typeof annotations)[number] | Detection['timeline'][number];
  const isUnmatched = (item: Item, others: readonly Item[]): boolean =>
    others.every(
      ({ label, segment }) => label !== item.label || temporalIou(segment, item.segment) === 0,
    );
  const falseAlarms = timeline
    .filter((action) => isUnmatched(action, annotations))
    .map(({ label, segment: [start, end] }) => ({
      video,
      labels: [label],
      start,
      end,
      absent: true,
    }));
  const misses = annotations
    .filter((annotation) => isUnmatched(annotation, timeline))
    .map(({ label, segment: [start, end] }) => ({
      video,
      labels: [label],
      time: (start + end) / 2,
    }));
  return [
    ...falseAlarms.slice(0, 1),
    ...misses.slice(0, 1),
    ...falseAlarms.slice(1, 2),
    ...misses.slice(1, 2),
  ];
}

export async function simulateCorrections(
  model: ActionModel,
  detections: readonly Detection[],
  truth: Truth,
): Promise<CorrectionRun> {
  const corrections = detections
    .filter((_, i) => i % CORRECTED_VIDEO_STRIDE === 0)
    .flatMap((detection) => listMistakes(detection, truth))
    .slice(0, CORRECTION_COUNT);
  const correctedFiles = new Set(corrections.map(({ video }) => video));
  const scoreVideos = (all: readonly Detection[], isCorrected: boolean): number => {
    const subset = all.filter(({ file }) => correctedFiles.has(file) === isCorrected);
    const results = toResults(subset.map((detection) => ({ ...detection, inTrainingSet: false })));
    return evaluateDetections(
      results,
      new Map([...truth].filter(([id]) => results.proposals.has(id))),
    ).mAP[0.5];
  };
  const start = process.cpuUsage();
  await model.learn(corrections);
  const { user, system } = process.cpuUsage(start);
  const stages = [detections, await model.predict(detections.map(({ file }) => file))];
  return {
    correctionCount: corrections.length,
    otherScores: stages.map((stage) => scoreVideos(stage, false)),
    correctedScores: stages.map((stage) => scoreVideos(stage, true)),
    cpuSeconds: (user + system) / 1e6,
  };
}

export function summarizeCorrections(method: string, runs: readonly CorrectionRun[]): Row {
  const getChange = ([before, after]: readonly number[]): number => after - before;
  return {
    table: 'corrections',
    labels: { Method: method },
    values: {
      Corrections: summarizeSamples(runs.map(({ correctionCount }) => correctionCount)),
      'Change on other videos': toPercent(runs.map(({ otherScores }) => getChange(otherScores))),
      'Change on corrected videos': toPercent(
        runs.map(({ correctedScores }) => getChange(correctedScores)),
      ),
      'CPU seconds': summarizeSamples(runs.map(({ cpuSeconds }) => cpuSeconds)),
    },
  };
}
