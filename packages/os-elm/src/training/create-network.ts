// Chooses a network's layer and ridge from its first rows.
import { FewlabelError } from '@fewlabel/core';
import { selectRows, type Matrix } from '@fewlabel/linalg-core';
import { messages } from '../messages.js';
import { createRandomLayer } from './create-layer.js';
import { chooseRidge, leaveOneOut, type Loss } from './leave-one-out.js';
import { Network } from '../network/network.js';
import { MAX_WIDTH, type ElmSettings } from '../options.js';
import { Readout } from '../network/readout.js';
import { checkLength, checkWeights, toMatrix, type Rows } from '../rows.js';

/** Leave-one-out scores for some of the training rows. */
export interface LeaveOneOutScores {
  readonly scores: Matrix;
  readonly targets: Matrix;
  readonly weights?: readonly number[];
}

const MAX_TUNING_ROWS = 4096;

/** Selects evenly spaced rows with a positive weight, from the last 2 / (1 − forgetting) rows. */
function selectTuningRows(rows: number, forgetting: number, weights?: ArrayLike<number>): number[] {
  const counted = Array.from({ length: rows }, (_, row) => row).filter(
    (row) => weights?.[row] !== 0,
  );
  const recent = counted.slice(-Math.ceil(2 / (1 - forgetting)));
  const count = Math.min(recent.length, MAX_TUNING_ROWS);
  return Array.from({ length: count }, (_, i) => recent[Math.floor((i * recent.length) / count)]);
}

/** Returns a network that has learned no rows, and the leave-one-out scores under its ridge. */
export async function createNetwork(
  rows: Rows,
  targets: Matrix,
  loss: Loss,
  settings: ElmSettings,
): Promise<{ network: Network; validation: LeaveOneOutScores }> {
  const { forgetting, signal, onProgress } = settings;
  signal?.throwIfAborted();
  const inputs = toMatrix(rows.inputs, 'inputs', settings.layer?.state.inputs);
  checkWeights(rows.weights, inputs.rows);
  checkLength({ length: targets.rows }, inputs.rows, 'labels' in rows ? 'labels' : 'targets');
  const chosen = selectTuningRows(inputs.rows, forgetting, rows.weights);
  if (chosen.length === 0 || inputs.columns === 0) {
    throw new FewlabelError(
      'INVALID_DATA',
      messages.emptyTrainingData({ rowCount: chosen.length, inputCount: inputs.columns }),
    );
  }
  const width =
    settings.layer?.width ?? settings.nodes + (settings.directLinks ? inputs.columns : 0) + 1;
  if (width > MAX_WIDTH) {
    throw new FewlabelError('LIMIT_EXCEEDED', messages.layerTooWide({ width, max: MAX_WIDTH }));
  }
  const layer =
    settings.layer ??
    (await createRandomLayer(
      selectRows(inputs, selectTuningRows(inputs.rows, 1, rows.weights)),
      settings,
    ));
  const tuningTargets = selectRows(targets, chosen);
  const weights = rows.weights && chosen.map((row) => rows.weights?.[row] ?? 1);
  const predict = await leaveOneOut(
    await layer.outputs(selectRows(inputs, chosen)),
    tuningTargets,
    weights,
  );
  const search = {
    rows: chosen.length,
    guess: settings.ridgeGuess,
    floor: settings.smallestRidge,
    signal,
    onProgress,
  };
  const { ridge, predicted } = settings.ridge
    ? { ridge: settings.ridge, predicted: await predict(settings.ridge) }
    : await chooseRidge(predict, (scores) => loss(scores, tuningTargets, weights), search);
  return {
    network: new Network(
      layer,
      Readout.createEmpty(layer.width, targets.columns, { ridge, forgetting }),
    ),
    validation: { scores: predicted, targets: tuningTargets, weights },
  };
}
