// Relation training on SemEval: time to a given F1, time for a given number of steps, and the paper's data size.
import { Random } from '@fewlabel/core';
import { addLabelNoise } from '../data/label-noise.js';
import { ENCODERS, getEncoderDirectory, readDataset, writeExampleFile } from '../data/relations.js';
import { argv } from '../harness/arguments.js';
import { createOutputPath } from '../harness/files.js';
import {
  runCommand,
  runJob,
  runPeerJob,
  type Cost,
  type Measurement,
} from '../harness/processes.js';
import { isSelected, selectPeers } from '../harness/settings.js';
import type { TrainingTask } from '../jobs/relations.js';
import { PYTORCH_TUNINGS } from '../relations/clean-labels.js';
import { computeF1 } from '../relations/scoring.js';
import type { Rows } from '../reporting/values.js';
import { createComparisonRows, createTimingRow, formatPercent } from './comparison.js';

const [TARGET_F1, MAX_EPOCHS] = [0.75, 4];
const SENTENCES_PER_STEP = 16;
const [PAPER_GOLD_ROW_COUNT, PAPER_DISTANT_ROW_COUNT] = [5000, 18_000];

type Trainer = (task: TrainingTask) => Measurement<string[]>;

const trainWithFewlabel: Trainer = (task) => runJob('relations', 'trainAndPredict', task);

function getPeerTrainers(): [name: string, Trainer][] {
  return selectPeers(Object.entries(PYTORCH_TUNINGS))
    .filter(([name]) => isSelected(name))
    .map(([name, tuning]) => [
      name,
      (task) => runPeerJob('relation_training', 'train_and_predict', { ...task, tuning }),
    ]);
}

/** Trains from scratch for 1, 2, ... epochs, and returns the first run that reaches TARGET_F1 or MAX_EPOCHS. */
function trainToTargetF1(
  trainer: Trainer,
  task: Omit<TrainingTask, 'epochs'>,
): Cost & { f1: number; summary: string } {
  for (let epochs = 1; ; epochs++) {
    const run = trainer({ ...task, epochs });
    const f1 = computeF1(task.test, run.result);
    if (f1 >= TARGET_F1 || epochs === MAX_EPOCHS)
      return { ...run, f1, summary: `${formatPercent(f1)} (${epochs})` };
  }
}

export async function* compareTimeToF1(): Rows {
  const task = {
    ...(await readDataset('SemEval')),
    encoder: await getEncoderDirectory(ENCODERS.MiniLM),
    seed: 0,
  };
  const run = trainToTargetF1(trainWithFewlabel, task);
  const peers = getPeerTrainers().map(([name, trainer]) => {
    const peer = trainToTargetF1(trainer, task);
    return {
      ...peer,
      name,
      agreement: {
        passed: run.f1 >= TARGET_F1,
        summary: `F1 (epochs) ${run.summary} and ${peer.summary}`,
      },
    };
  });
  yield* createComparisonRows(`MiniLM to an F1 of ${100 * TARGET_F1}`, run, peers);
}

export async function* compareSteps(): Rows {
  const { train, test } = await readDataset('SemEval');
  const encoder = await getEncoderDirectory(ENCODERS['roberta-base']);
  for (const stepCount of [5, 50]) {
    const task = {
      encoder,
      epochs: 1,
      seed: 0,
      train: train.slice(0, stepCount * SENTENCES_PER_STEP),
      test: test.slice(0, 1),
    };
    yield* createComparisonRows(
      `roberta-base, ${stepCount} steps`,
      trainWithFewlabel(task),
      getPeerTrainers().map(([name, trainer]) => ({ ...trainer(task), name })),
    );
  }
}

/** Repeats SemEval's sentences with a numeric suffix, so that no two rows share an encoder pass. */
export async function* measurePaperSize(): Rows {
  const { train } = await readDataset('SemEval');
  const examples = Array.from(
    { length: PAPER_GOLD_ROW_COUNT + PAPER_DISTANT_ROW_COUNT },
    (_, row) => {
      const example = train[row % train.length];
      return { ...example, text: `${example.text} ${Math.floor(row / train.length)}` };
    },
  );
  const gold = await writeExampleFile(examples.splice(0, PAPER_GOLD_ROW_COUNT));
  const distant = await writeExampleFile(addLabelNoise(examples, 'uniform', new Random(0)));
  yield createTimingRow(
    '5,000 gold and 18,000 distant rows',
    runCommand(
      argv`relext train --gold ${gold} --distant ${distant} --no-extraction --out ${createOutputPath('model')}`,
    ),
  );
}
