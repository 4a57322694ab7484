// The extreme learning machines that the HI-OSELM paper compares.
import { evolvePaperLayer, PAPER_RIDGE } from '@fewlabel/hazard-id/paper';
import { ElmClassifier, labelTargets } from '@fewlabel/os-elm';
import { sliceRows, type NumericRows } from '../data/tables.js';
import { computeMean } from '../harness/timing.js';

export interface ElmOptions {
  readonly nodeCount: number;
  readonly initialRowCount: number;
  /** Returns the number of rows in the next update. */
  readonly getBlockSize: () => number;
  readonly seed: number;
  /** Solve for the output weights only after the last block. */
  readonly lazy?: boolean;
}

export const PAPER_OPTIONS: ElmOptions = {
  nodeCount: 200,
  initialRowCount: 310,
  getBlockSize: () => 20,
  seed: 0,
};

/** Learns the rows after `initialRowCount`. As in the paper, the output weights are updated after every block. */
export async function learnRemainingRows(
  model: ElmClassifier,
  data: NumericRows,
  { initialRowCount, getBlockSize, lazy }: ElmOptions,
): Promise<ElmClassifier> {
  for (let start = initialRowCount; start < data.inputs.rows;) {
    await model.learn(sliceRows(data, start, (start += getBlockSize())));
    if (!lazy) await model.outputWeights();
  }
  await model.outputWeights();
  return model;
}

export async function trainElm(
  data: NumericRows,
  { nodeCount, seed }: ElmOptions,
  ridge = PAPER_RIDGE,
): Promise<ElmClassifier> {
  const model = await ElmClassifier.train(data, {
    activation: 'sigmoid',
    directLinks: false,
    ridge,
    nodes: nodeCount,
    seed,
  });
  await model.outputWeights();
  return model;
}

export async function trainOsElm(data: NumericRows, options: ElmOptions): Promise<ElmClassifier> {
  return learnRemainingRows(
    await trainElm(sliceRows(data, 0, options.initialRowCount), options),
    data,
    options,
  );
}

export async function initializeHiOsElm(
  data: NumericRows,
  { nodeCount, initialRowCount, seed }: ElmOptions,
): Promise<ElmClassifier> {
  const initial = sliceRows(data, 0, initialRowCount);
  const layer = await evolvePaperLayer(initial.inputs, labelTargets(initial.labels).targets, {
    nodes: nodeCount,
    seed,
  });
  return ElmClassifier.train(initial, { layer, ridge: PAPER_RIDGE });
}

export async function trainHiOsElm(data: NumericRows, options: ElmOptions): Promise<ElmClassifier> {
  return learnRemainingRows(await initializeHiOsElm(data, options), data, options);
}

export async function computeAccuracy(
  model: ElmClassifier,
  { inputs, labels }: NumericRows,
): Promise<number> {
  const predictions = await model.predict(inputs);
  return computeMean(
    predictions.map((prediction, row) => Number(prediction.labels[0] === labels[row])),
  );
}
