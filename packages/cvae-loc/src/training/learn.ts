// Converts corrected examples into the exemplars that a model stores.
import { FewlabelError, type RunControls } from '@fewlabel/core';
import { formatTime } from '@fewlabel/video-io';
import { calibrateScore } from '../detection/calibration.js';
import {
  computeKeys,
  findNearestDistance,
  KEY_WIDTH,
  type Correction,
} from '../detection/corrections.js';
import type { Detector } from '../detection/detector.js';
import type { Span } from '../features/sequences.js';
import type { FeatureTrack } from '../features/track.js';
import { checkLimit } from '../limits.js';
import { messages } from '../messages.js';
import { getLocalizer } from '../recipes/registry.js';
import { getExampleSegment, toSnippet, toSpan } from './bags.js';
import { hasTimes, type IndexedExample } from './examples.js';

/**
 * The squared radius is at most this fraction of the median squared distance to the snippets around
 * the correction, and half of that to the nearest one that it does not cover.
 */
const RADIUS_RATIO = 0.01;
/** This many snippets on each side of a correction resemble it, and do not limit its radius. */
const BOUNDARY_SNIPPETS = 3;
/** A score this close to its target needs no exemplar. */
const TOLERANCE = 0.02;
/** An instant at which nothing is detected grows to the label's time scale, or else to this many seconds. */
const DEFAULT_DURATION_SECONDS = 2;
const MIN_SQUARED_RADIUS = 1e-9;

/** The result of `model.learn`. */
export interface LearnReport {
  /** The number of corrections that the model stores. One that it already satisfied is not stored. */
  readonly corrections: number;
}

/** What one example says about one label. */
interface Assertion {
  readonly label: number;
  readonly span: Span;
  readonly target: 0 | 1;
}

/** An instant stands for the occurrence that the model finds there, and a tag for its best one. */
async function listAssertions(
  detector: Detector,
  track: FeatureTrack,
  example: IndexedExample,
  positives: readonly IndexedExample[],
  controls: RunControls,
): Promise<Assertion[]> {
  const { state } = detector;
  const { labels, absent, partial, time } = example;
  const segment = getExampleSegment(track, example);
  const span = toSpan(track, segment);
  const target = absent ? 0 : 1;
  const isMentioned = (label: number): boolean =>
    positives.some((other) => other.labels.includes(label));
  // An action at a given time says nothing about other labels, which may coincide with it.
  const isSingleAssertion = absent || partial || (hasTimes(example) && labels.length > 0);
  const unlisted = (isSingleAssertion ? [] : [...state.labels.keys()])
    .filter((label) => !isMentioned(label))
    .map((label): Assertion => ({ label, span, target: 0 }));
  if (time === undefined && (absent || hasTimes(example)))
    return [...unlisted, ...labels.map((label): Assertion => ({ label, span, target }))];

  const { located } = await detector.locateActions(track, controls);
  const listed = labels.flatMap((label): Assertion[] => {
    const occurrences = located[label].occurrences.toSorted((a, b) => b.score - a.score);
    if (time === undefined) {
      const [best] = occurrences;
      const isDetected = (score: number): boolean =>
        state.calibration
          ? calibrateScore(state.calibration, label, score) >= 0.5
          : score >= getLocalizer(state).minScore;
      return !best || isDetected(best.score) ? [] : [{ label, span: best.span, target }];
    }
    const snippet = toSnippet(track, time);
    const found = occurrences.find(({ span: [first, end] }) => first <= snippet && snippet < end);
    const radius = Math.ceil(
      (state.timeScales?.[label] ?? DEFAULT_DURATION_SECONDS / track.kind.snippetSeconds) / 2,
    );
    const [first, end] = found?.span ?? (absent ? span : [snippet - radius, snippet + radius + 1]);
    // A faint occurrence can be far longer than the action, so a new action is limited to two time scales.
    const limit = absent ? Infinity : 2 * radius;
    return [
      {
        label,
        span: [Math.max(first, snippet - limit), Math.min(end, snippet + limit + 1)],
        target,
      },
    ];
  });
  return [...unlisted, ...listed];
}

/** An absence applies to everyone in view, and an action to the person who scores highest. */
async function createCorrection(
  detector: Detector,
  track: FeatureTrack,
  { label, span, target }: Assertion,
  controls: RunControls,
): Promise<Correction | undefined> {
  const { labels, scaler } = detector.state;
  const [context, exemplars] = [
    [] as Float32Array[],
    new Map<unknown, { key: Float32Array; score: number }>(),
  ];
  const uncovered: Float32Array[] = [];
  for await (const { sequence, streams, span: used } of detector.scoreSequences(
    track,
    controls,
    span,
  )) {
    const keys = computeKeys(sequence, scaler);
    context.push(keys);
    const [first, end] = [span[0] - BOUNDARY_SNIPPETS, span[1] + BOUNDARY_SNIPPETS].map(
      (snippet) => KEY_WIDTH * Math.max(0, snippet - sequence.first),
    );
    uncovered.push(keys.subarray(0, first), keys.subarray(end));
    for (
      let snippet = Math.max(span[0], used[0]);
      snippet < Math.min(span[1], used[1]);
      snippet++
    ) {
      const row = snippet - sequence.first;
      const score = Math.max(...streams.map((scores) => scores[row * labels.length + label]));
      const key = keys.slice(row * KEY_WIDTH, (row + 1) * KEY_WIDTH);
      const id = target === 1 ? snippet : key;
      if (score > (exemplars.get(id)?.score ?? -1)) exemplars.set(id, { key, score });
    }
  }
  if (target === 1 && exemplars.size === 0) {
    const start = formatTime(Math.max(0, span[0]) * track.kind.snippetSeconds);
    throw new FewlabelError(
      'INVALID_DATA',
      messages.noPersonAtCorrection({ label: labels[label], start }),
      { file: track.file },
    );
  }
  const wrong = [...exemplars.values()].filter(({ score }) => Math.abs(score - target) > TOLERANCE);
  if (wrong.length === 0) return undefined;
  const keys = new Float32Array(wrong.length * KEY_WIDTH);
  wrong.forEach(({ key }, i) => keys.set(key, i * KEY_WIDTH));
  const { key: center } = wrong[wrong.length >> 1];
  const distances = context
    .flatMap((rows) =>
      Array.from({ length: rows.length / KEY_WIDTH }, (_, i) =>
        findNearestDistance(rows, i, center),
      ),
    )
    .sort((a, b) => a - b);
  let limit = 2 * RADIUS_RATIO * distances[distances.length >> 1];
  for (const rows of uncovered)
    for (const i of wrong.keys()) limit = findNearestDistance(keys, i, rows, limit);
  const squaredRadius = Math.max(MIN_SQUARED_RADIUS, limit / 2);
  return { label, target, keys, squaredRadius };
}

/** Adds the corrections of one recording to `detector.state`, in order. */
export async function learnCorrections(
  detector: Detector,
  track: FeatureTrack,
  examples: readonly IndexedExample[],
  controls: RunControls,
): Promise<void> {
  const positives = examples.filter(({ absent }) => !absent);
  for (const example of examples)
    for (const assertion of await listAssertions(detector, track, example, positives, controls)) {
      const correction = await createCorrection(detector, track, assertion, controls);
      if (!correction) continue;
      const corrections = [...detector.state.corrections, correction];
      checkLimit(
        'correctedSnippets',
        corrections.reduce((sum, { keys }) => sum + keys.length / KEY_WIDTH, 0),
      );
      detector.state = { ...detector.state, corrections };
    }
}
