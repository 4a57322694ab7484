// Accuracy on the published labels.
import { RelationModel } from '@fewlabel/relext-nt';
import { getEncoderDirectory, readDataset, SMALL_ENCODERS } from '../data/relations.js';
import { createOutputPath } from '../harness/files.js';
import { runPeerJob } from '../harness/processes.js';
import { isSelected, selectPeers, settings } from '../harness/settings.js';
import { toPercent, type Rows } from '../reporting/values.js';
import { computeF1, scoreModel } from './scoring.js';

const DATASETS = ['SemEval', 'FinRE'] as const;
export const PYTORCH_TUNINGS = { 'PyTorch, full': 'full', 'PyTorch, LoRA': 'lora' };

const { seed, threads } = settings;

/** Trains the classifier in its most accurate setting, and scores it in each precision. */
export async function* measureDefaults(): Rows {
  for (const dataset of DATASETS.filter(isSelected)) {
    const { train, test } = await readDataset(dataset);
    const directory = createOutputPath('model');
    const trained = await RelationModel.train(
      { gold: train },
      { seed, threads, encoderSize: 'base', extraction: false },
    );
    await trained.save(directory);
    trained.dispose();
    for (const precision of ['int8', 'float32'] as const) {
      const model = await RelationModel.load(directory, { precision, threads });
      yield {
        labels: { Data: dataset, Precision: precision },
        values: {
          Encoder: model.training.encoder,
          'Test rows': test.length,
          F1: toPercent(await scoreModel(model, test)),
        },
      };
      model.dispose();
    }
  }
}

/** Trains the same small encoder on all rows, for the same number of epochs, in fewlabel and in PyTorch. */
export async function* compareTraining(): Rows {
  for (const dataset of DATASETS) {
    const tunings = Object.entries(PYTORCH_TUNINGS).filter(([name]) =>
      isSelected(`${dataset} ${name}`),
    );
    if (tunings.length === 0 && !isSelected(`${dataset} fewlabel`)) continue;
    const { train, test } = await readDataset(dataset);
    const encoder = SMALL_ENCODERS[dataset];
    const model = await RelationModel.train(
      { gold: train },
      { seed, threads, encoder, holdOut: 0, extraction: false },
    );
    const epochs = model.training.stages[0].epochs.length;
    const sizes = { Epochs: epochs, 'Test rows': test.length };
    yield {
      labels: { Data: dataset, Trainer: 'fewlabel' },
      values: { ...sizes, F1: toPercent(await scoreModel(model, test)) },
    };
    model.dispose();
    for (const [name, tuning] of selectPeers(tunings)) {
      const { result } = runPeerJob<string[]>('relation_training', 'train_and_predict', {
        encoder: await getEncoderDirectory(encoder),
        tuning,
        epochs,
        seed,
        train,
        test,
      });
      yield {
        labels: { Data: dataset, Trainer: name },
        values: { ...sizes, F1: toPercent(computeF1(test, result)) },
      };
    }
  }
}
