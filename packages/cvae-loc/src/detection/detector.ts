// Scores a recording of any length in overlapping windows, and locates its actions.
import { FewlabelError, reportProgress, type Message, type RunControls } from '@fewlabel/core';
import type { Action, Detection } from '@fewlabel/inspection';
import { createEngine, type Engine } from '@fewlabel/nn-runtime';
import { roundToMillisecond } from '@fewlabel/video-io';
import { findInViewSegments } from '../features/pose/people.js';
import { readSequences, type Sequence, type Span } from '../features/sequences.js';
import type { FeatureTrack } from '../features/track.js';
import { messages } from '../messages.js';
import type { ModelState } from '../model-state.js';
import type { RuntimeOptions } from '../options.js';
import type {
  LabelCurves,
  LocatedActions,
  ModelSpec,
  Scorer,
  SequenceScores,
} from '../recipes/recipe.js';
import { getLocalizer } from '../recipes/registry.js';
import { calibrateScore } from './calibration.js';
import { applyCorrections, computeKeys } from './corrections.js';
import type { Curve, Interval } from './curves.js';

/** A calibrated action enters the timeline at the first confidence, and is a candidate from the second. */
const MIN_CONFIDENCE = { timeline: 0.5, candidate: 0.02 };
/** A confidence of 1 is reserved for actions that a person has confirmed. */
const MAX_CONFIDENCE = 0.999;

/** One person's scores within one window. */
export interface ScoredSequence extends SequenceScores {
  readonly sequence: Sequence;
  /** The snippets of the recording for which this window is used. The others only provide context. */
  readonly span: Span;
}

export function createModelEngine({ engine, device, threads }: RuntimeOptions): Engine {
  return createEngine(engine === 'tensorflow' ? { engine } : { device, threads });
}

/** Adds one person's scores to the curves, in which a snippet has the maximum over the people in view. */
function mergeScores(
  curves: readonly LabelCurves[],
  { sequence, span, streams, members = [] }: ScoredSequence,
  total: number,
): void {
  curves.forEach((labelCurves, label) => {
    const mergeCurve = (
      scores: Float32Array,
      curve: Curve,
      onIncrease?: (row: number, snippet: number) => void,
    ): void => {
      for (let i = span[0]; i < span[1]; i++) {
        const row = i - sequence.first;
        const score = scores[row * curves.length + label];
        if (score <= curve[i]) continue;
        curve[i] = score;
        onIncrease?.(row, i);
      }
    };
    streams.forEach((scores, stream) =>
      mergeCurve(scores, (labelCurves.streams[stream] ??= new Float32Array(total))),
    );
    members.forEach(({ scores, extents }, member) => {
      const merged = (labelCurves.members[member] ??= {
        scores: new Float32Array(total),
        extents: new Float32Array(2 * total),
      });
      mergeCurve(scores, merged.scores, (row, snippet) => {
        merged.extents[2 * snippet] = extents[2 * row];
        merged.extents[2 * snippet + 1] = extents[2 * row + 1];
      });
    });
  });
}

function createDetection(
  track: FeatureTrack,
  curves: readonly LabelCurves[],
  located: readonly LocatedActions[],
  state: ModelState,
): Detection {
  const { file, createdAt } = track;
  const { duration, unread, problem, problemDetail } = track.coverage;
  const { labels, calibration } = state;
  const { snippetSeconds } = state.features;
  const toActions = (intervalsByLabel: readonly (readonly Interval[])[]): Action[] =>
    intervalsByLabel.flatMap((intervals, label) =>
      intervals.flatMap(({ span, score }) => {
        const [start, end] = span.map((snippet) =>
          roundToMillisecond(Math.min(duration, snippet * snippetSeconds)),
        );
        return start < end
          ? {
              label: labels[label],
              score: Number(score.toFixed(5)),
              segment: [start, end] as const,
            }
          : [];
      }),
    );
  const selectOccurrences = (minScore: number, maxScore = Infinity): Action[] =>
    toActions(
      located.map(({ occurrences }, label) =>
        occurrences
          .map(({ span, score }) => ({
            span,
            score: calibration
              ? Math.min(MAX_CONFIDENCE, calibrateScore(calibration, label, score))
              : score,
          }))
          .filter(({ score }) => minScore <= score && score < maxScore),
      ),
    ).sort((a, b) => a.segment[0] - b.segment[0]);
  const allCurves = curves.flatMap(({ streams }) => streams);
  return {
    ...{ file, createdAt, duration, unread, problem, problemDetail, labels, snippetSeconds },
    inView: track.kind.name === 'pose' ? findInViewSegments(track) : undefined,
    timeline: selectOccurrences(
      calibration ? MIN_CONFIDENCE.timeline : getLocalizer(state).minScore,
    ),
    candidates: calibration && selectOccurrences(MIN_CONFIDENCE.candidate, MIN_CONFIDENCE.timeline),
    proposals: toActions(located.map(({ proposals }) => proposals)).sort(
      (a, b) => b.score - a.score,
    ),
    activity: Array.from(
      { length: track.rows.length },
      (_, i) =>
        Math.round(1e4 * allCurves.reduce((max, curve) => Math.max(max, curve[i]), 0)) / 1e4,
    ),
  };
}

/** The detection of a file that could not be read at all. */
export function createUnreadableDetection(
  file: string,
  problemDetail: Message,
  { labels, features: { snippetSeconds } }: ModelSpec,
): Detection {
  return {
    ...{ file, duration: 0, unread: [], problem: problemDetail.text, problemDetail },
    ...{ labels, snippetSeconds, timeline: [], proposals: [], activity: [] },
  };
}

/** A model's networks, which are compiled on first use. Calls must not overlap. */
export class Detector {
  #scorer?: Scorer;

  /** `state` may be replaced by one that has the same networks. */
  constructor(
    public state: ModelState,
    private readonly engine: Engine,
  ) {}

  /** Yields the corrected scores of each person in each window that overlaps `range`. */
  async *scoreSequences(
    track: FeatureTrack,
    { signal }: RunControls,
    range: Span = [0, Infinity],
  ): AsyncGenerator<ScoredSequence> {
    const { state } = this;
    const [actual, expected] = [track.rows.width, state.scaler.mean.length];
    if (track.kind.name !== 'pose' && actual !== expected) {
      const detail = messages.modelWidthMismatch({ actual, expected });
      throw new FewlabelError('SHAPE_MISMATCH', detail, { file: track.file });
    }
    const localizer = getLocalizer(state);
    this.#scorer ??= await localizer.createScorer(state, this.engine);
    const { length, margin } = localizer.window;
    const total = track.rows.length;
    const windowCount = total <= length ? 1 : Math.ceil(total / (length - 2 * margin));
    const stride = Math.ceil(total / windowCount);
    const stage = messages.detecting();
    for (let first = 0; first < Math.min(total, range[1]); first += stride) {
      const end = Math.min(total, first + stride);
      if (end <= range[0]) continue;
      await reportProgress({ signal }, { stage, done: first, total });
      const window: Span = [Math.max(0, first - margin), Math.min(total, end + margin)];
      for (const sequence of readSequences(track, window, expected)) {
        const scores = await this.#scorer.score(sequence);
        if (state.corrections.length > 0)
          applyCorrections(state.corrections, computeKeys(sequence, state.scaler), [
            ...scores.streams,
            ...(scores.members ?? []).map((member) => member.scores),
          ]);
        const span: Span = [
          Math.max(first, sequence.first),
          Math.min(end, sequence.first + sequence.length),
        ];
        yield { ...scores, sequence, span };
      }
    }
  }

  /** Returns each label's curves, and its intervals with uncalibrated scores. */
  async locateActions(
    track: FeatureTrack,
    controls: RunControls,
  ): Promise<{ curves: LabelCurves[]; located: LocatedActions[] }> {
    const { state } = this;
    const curves = state.labels.map((): LabelCurves => ({ streams: [], members: [] }));
    for await (const scored of this.scoreSequences(track, controls))
      mergeScores(curves, scored, track.rows.length);
    const located = curves.map((labelCurves, label) =>
      labelCurves.streams.length > 0
        ? getLocalizer(state).locateActions(labelCurves, label, state)
        : { proposals: [], occurrences: [] },
    );
    return { curves, located };
  }

  async detectActions(track: FeatureTrack, controls: RunControls): Promise<Detection> {
    const { curves, located } = await this.locateActions(track, controls);
    return createDetection(track, curves, located, this.state);
  }

  async dispose(): Promise<void> {
    await this.#scorer?.dispose();
  }
}
