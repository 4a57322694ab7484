// The report of a training run.
import type { Message, WarningFields } from '@fewlabel/core';
import type { EpochReport } from '@fewlabel/nn-runtime';
import type { VerdictCounts } from '../denoising/label-status.js';
import type { RelationEvaluation } from '../evaluation/scores.js';
import type { TripleScores } from '../evaluation/triple-scores.js';

/** One stage in which the encoder was trained. */
export interface StageReport {
  /** The stage's name, in English. */
  readonly stage: string;
  /** The stage's name as a message. */
  readonly stageDetail: Message;
  /** The number of rows trained on. */
  readonly rows: number;
  /** The loss and validation micro-F1 of each epoch. */
  readonly epochs: readonly EpochReport[];
}

/** The training of the extractor. */
export interface ExtractorReport {
  /** The number of sentences trained on. */
  readonly sentences: number;
  /** The number of entities whose names the model stores. */
  readonly knownEntities: number;
  /** The loss of each epoch. */
  readonly epochs: readonly EpochReport[];
  /** The default confidence threshold of `extract`. Absent before version 0.2, where it is 0.4. */
  readonly minConfidence?: number;
  /** Whether the confidences and the threshold were fitted on validation sentences. Absent before version 0.2. */
  readonly calibrated?: boolean;
  /** Exact-triple scores at that threshold, on the other held-out sentences as raw text. */
  readonly heldOut?: TripleScores;
}

/** How a model was trained, and its held-out score. */
export interface TrainingReport extends WarningFields {
  /** The recipe's name. */
  readonly recipe: string;
  /** The pretrained encoder's name or directory. */
  readonly encoder: string;
  /** The number of its first layers that the model retains. Absent before version 0.2. */
  readonly encoderLayers?: number;
  /** The number of top layers, of those, that were tuned. Absent before version 0.2. */
  readonly tunedLayers?: number;
  /** The number of gold rows, including held-out ones. */
  readonly goldRows: number;
  /** The number of distant rows, including held-out ones. */
  readonly distantRows: number;
  /** The number of rows used for early stopping, none of which is in `heldOut`. Absent before version 0.2. */
  readonly validationRows?: number;
  /** The verdicts on the distant training rows. Absent without denoising. */
  readonly denoising?: VerdictCounts;
  /** The training stages, in order. */
  readonly stages: readonly StageReport[];
  /** The score on held-out gold rows or, without gold, on distant rows with unseen entity pairs. */
  readonly heldOut?: RelationEvaluation;
  /** Absent from a model that cannot extract. */
  readonly extraction?: ExtractorReport;
}
