// The interfaces of a recipe: train networks, score snippets, and convert the scores into
// intervals.
import type { RunControls } from '@fewlabel/core';
import type { CheckpointLocation, Engine, NamedValues } from '@fewlabel/nn-runtime';
import type { Curve, Interval } from '../detection/curves.js';
import type { FeatureMoments, Scaler } from '../features/scaler.js';
import type { Sequence } from '../features/sequences.js';
import type { FeatureKind } from '../features/feature-kind.js';
import type { Architecture } from '../network/temporal-network.js';
import type { Bag } from '../training/bags.js';
import type { Folds } from '../training/folds.js';

/** The inputs and outputs of a model, without its weights. */
export interface ModelSpec {
  readonly labels: readonly string[];
  readonly features: FeatureKind;
  readonly scaler: Scaler;
  /** The streams, which occupy equal, consecutive column ranges of a row. */
  readonly streams: readonly ('rgb' | 'flow')[];
}

/** What training adds to a `ModelSpec`. */
export interface ModelWeights {
  readonly networks: readonly NamedValues[];
  /** The shape of the default recipe's networks. */
  readonly architecture?: Architecture;
  /** Each label's typical duration in snippets, as the default recipe estimates it. */
  readonly timeScales?: readonly number[];
  /** The snippets that the default recipe adds to both ends of each label's proposals. */
  readonly margins?: readonly number[];
  /** For each label, the index of the posture from which the default recipe scores it, or −1. */
  readonly postures?: readonly number[];
}

export type TrainedModel = ModelSpec & ModelWeights;

export interface FitSettings extends RunControls {
  readonly engine: Engine;
  readonly seed: number;
  readonly epochs?: number;
  readonly cvae?: boolean;
  /** The model that training starts from. */
  readonly base?: TrainedModel;
  /** Returns the checkpoint location of a stage, or `undefined` if checkpoints are disabled. */
  getCheckpointLocation(stage: number): CheckpointLocation | undefined;
  /** Returns a network's starting weights: `initial`, or those transferred from `base`. */
  initializeWeights(initial: NamedValues, network: number): NamedValues;
}

export interface MemberOutput {
  /** For a sequence [length, labels], and for one label of a recording [length]. */
  readonly scores: Float32Array;
  /** [length, 2]: the distances to the start and the end of the action, in snippets. */
  readonly extents: Float32Array;
}

export interface SequenceScores {
  /** One [length, labels] array of scores from 0 to 1 for each stream. */
  readonly streams: readonly Float32Array[];
  /** The output of each network, if the only stream is the mean of an ensemble. */
  readonly members?: readonly MemberOutput[];
}

/** One label's scores over a recording. */
export interface LabelCurves {
  readonly streams: Curve[];
  /** At each snippet, the output for the person who has the highest score. */
  readonly members: MemberOutput[];
}

export interface Scorer {
  score(sequence: Sequence): Promise<SequenceScores>;
  dispose(): Promise<void>;
}

export interface LocatedActions {
  /** Overlapping and ranked. */
  readonly proposals: Interval[];
  /** Disjoint. Those whose score, after any calibration, is at least `minScore` form the timeline. */
  readonly occurrences: Interval[];
}

/** The part of a recipe that detects. */
export interface Localizer {
  /** The snippets scored per call, and those at each end that only provide context. */
  readonly window: { readonly length: number; readonly margin: number };
  readonly minScore: number;
  createScorer(model: TrainedModel, engine: Engine): Promise<Scorer>;
  /** Converts the score curves of one label into intervals. */
  locateActions(curves: LabelCurves, label: number, model: TrainedModel): LocatedActions;
}

export interface Recipe extends Localizer {
  createScaler(moments: FeatureMoments, features: FeatureKind): Scaler;
  /** With `folds`, network i has not trained on the recordings of fold i. */
  fit(
    bags: readonly Bag[],
    spec: ModelSpec,
    settings: FitSettings,
  ): Promise<ModelWeights & { folds?: Folds }>;
}
