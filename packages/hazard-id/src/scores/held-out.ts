// Held-out predictions of a model's learned rows, and the confidence threshold that they support.
import { FewlabelError, type Message, type RunControls } from '@fewlabel/core';
import { findPrecisionThreshold } from '@fewlabel/metrics';
import type { HeldOutRow } from '../classifiers/row-classifier.js';
import { messages } from '../messages/index.js';
import type { HeldOutOutcomes, Pipeline } from '../pipeline.js';
import { collectOutcomes, createScoredRow, type ScoredRow } from './model-scores.js';

/** The rule by which predictions are accepted unread. */
export interface Acceptance {
  /** Infinite if the held-out rows support no threshold. */
  readonly threshold: number;
  readonly warnings: readonly Message[];
}

/** With this fraction of distinct texts in training, a row with a known text is a duplicate. */
export const MIN_DISTINCT_TEXT_FRACTION = 0.5;

/** Returns a function that counts the learned rows with a text. It gives 0 if equal inputs do not mean equal reports. */
export function createCopyCounter({
  encoder,
  rowIndex: { known },
}: Pipeline): (fingerprint: number) => number {
  const hasDistinctTexts =
    encoder.state.textColumns.length > 0 && known.distinctFraction >= MIN_DISTINCT_TEXT_FRACTION;
  return (fingerprint) => (hasDistinctTexts ? known.findByFingerprint(fingerprint).length : 0);
}

/** Drops the rows whose text was learned twice: leave-one-out would predict each from its copy. */
export function scoreDistinctRows(pipeline: Pipeline, rows: readonly HeldOutRow[]): ScoredRow[] {
  const countCopies = createCopyCounter(pipeline);
  return rows
    .filter(
      ({ position }) => countCopies(pipeline.rowIndex.getRow(position)?.fingerprint ?? 0) <= 1,
    )
    .map(({ labels, prediction }) => createScoredRow(labels, prediction));
}

/** From the current rows if the classifier stores them, and otherwise from training. */
export async function findOutcomes(
  pipeline: Pipeline,
  { signal }: RunControls,
): Promise<HeldOutOutcomes | undefined> {
  const rows = await pipeline.classifier.sampleHeldOut({ signal });
  return rows ? collectOutcomes(scoreDistinctRows(pipeline, rows)) : pipeline.trainingOutcomes;
}

export function createAcceptance(
  outcomes: HeldOutOutcomes | undefined,
  minPrecision: number,
): Acceptance {
  if (!outcomes) throw new FewlabelError('INVALID_OPTION', messages.noHeldOutRows());
  const threshold = findPrecisionThreshold(outcomes, minPrecision);
  if (threshold !== undefined) return { threshold, warnings: [] };
  return {
    threshold: Infinity,
    warnings: [messages.noPrecisionThreshold({ minPrecision, rowCount: outcomes.correct.length })],
  };
}
