import { fromRows, toRows, zeros } from '@fewlabel/linalg-core';
import { expectClose } from '@fewlabel/test-kit';
import { describe, it } from 'vitest';
import { ElmClassifier, ElmRegressor, HiddenLayer, leaveOneOut, rbfWeights } from '../src';
import { createBlobs } from './data';
import cases from './fixtures/sklearn.json';

describe.each(cases)(
  'against scikit-learn (case %#)',
  ({ inputs, centres: centers, targets, weights, beta, leftOut }) => {
    const layer = new HiddenLayer({
      activation: 'rbf',
      inputs: 3,
      weights: rbfWeights(fromRows(centers), () => 0.4),
      gain: 1,
      firstLink: 3,
      intercept: 0,
    });

    it('solves weighted ridge regression on RBF nodes', async () => {
      const model = await ElmRegressor.train({ inputs, targets, weights }, { layer, ridge: 0.05 });
      expectClose(toRows(await model.outputWeights()), beta, 1e-9);
    });

    it('gives the predictions of refitting without each row', async () => {
      const predict = await leaveOneOut(
        await layer.outputs(fromRows(inputs)),
        fromRows(targets),
        weights,
      );
      expectClose(toRows(await predict(0.05)), leftOut, 1e-9);
    });
  },
);

it.each(['rbf', 'sigmoid', 'relu'])(
  'gradients of %s nodes match finite differences',
  async (activation) => {
    const model = await ElmClassifier.train(createBlobs(60), { nodes: 15, activation });
    const beta = toRows(await model.outputWeights());
    const score = async (x) =>
      (await model.layer.outputs(fromRows([x]))).data.reduce(
        (sum, h, j) => sum + h * beta[j][1],
        0,
      );
    const [point, step, expected] = [[0.3, 1.1, -0.4, 0.8], 1e-6, zeros(1, 4)];
    for (const j of point.keys()) {
      expected.data[j] =
        ((await score(point.with(j, point[j] + step))) -
          (await score(point.with(j, point[j] - step)))) /
        (2 * step);
    }
    expectClose(await model.gradients([point], [model.labels[1]]), expected, 1e-7);
  },
);
