// Prequential evaluation: each row is predicted before it is learned.
import { reportProgress, type RunControls } from '@fewlabel/core';
import { messages } from './messages.js';
import { ScoreEstimator, type EstimatedScores } from './score-estimator.js';
import { Scorer } from './scorer.js';

/** A model that `predictThenLearn` evaluates. */
export interface OnlineLearner<Input> {
  /** Returns the predicted labels of one input. */
  predict(input: Input): Promise<readonly string[]> | readonly string[];
  /** Learns one input with its true labels. A returned promise is awaited. */
  learn(input: Input, labels: readonly string[]): unknown;
}

/** The result of `predictThenLearn`. */
export interface StreamScores extends EstimatedScores {
  /** The accuracy of repeating the previous row's labels, a baseline for autocorrelated data. */
  readonly repeatLastAccuracy: number;
}

interface Example<Input> {
  readonly input: Input;
  readonly labels: readonly string[];
}

const PROGRESS_INTERVAL = 256;

/**
 * Evaluates an online learner prequentially: it predicts each example, and then learns it.
 *
 * @param batches - The examples, in order.
 * @param learner - The model.
 * @param controls - Cancellation and progress.
 * @returns The scores of the predictions, and of a baseline.
 * @throws The errors of `learner`, and the reason of an aborted `signal`.
 * @example
 * const { accuracy } = await predictThenLearn([[{ input: 'smoke', labels: ['fire'] }]], learner);
 */
export async function predictThenLearn<Input>(
  batches: AsyncIterable<Iterable<Example<Input>>> | Iterable<Iterable<Example<Input>>>,
  learner: OnlineLearner<Input>,
  controls: RunControls = {},
): Promise<StreamScores> {
  const [scorer, baseline] = [new ScoreEstimator(), new Scorer()];
  let previous: readonly string[] = [];
  let done = 0;
  for await (const examples of batches) {
    for (const { input, labels } of examples) {
      if (done % PROGRESS_INTERVAL === 0)
        await reportProgress(controls, { stage: messages.streaming(), done });
      scorer.add(labels, await learner.predict(input));
      baseline.add(labels, previous);
      await learner.learn(input, labels);
      previous = labels;
      done++;
    }
  }
  return { ...scorer.estimate(), repeatLastAccuracy: baseline.scores().accuracy };
}
