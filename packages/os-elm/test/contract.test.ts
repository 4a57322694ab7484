import { describeModelContract } from '@fewlabel/test-kit';
import { ElmClassifier, ElmRegressor } from '../src';
import { createBlobs } from './data';

const toLabelSets = ({ inputs }) => ({
  inputs,
  labels: inputs.map((row) => ['a', 'b', 'c'].filter((_, j) => row[j] > 1)),
});
const toNumericTargets = ({ inputs }) => ({ inputs, targets: inputs.map(([x, y]) => x * y) });

for (const [name, Model, convert] of [
  ['ElmClassifier', ElmClassifier, (data) => data],
  ['A multi-label ElmClassifier', ElmClassifier, toLabelSets],
  ['ElmRegressor', ElmRegressor, toNumericTargets],
]) {
  describeModelContract(name, {
    train: (data, options) => Model.train(data, { nodes: 30, ...options }),
    load: Model.load,
    data: convert(createBlobs(90)),
    moreData: convert(createBlobs(12, 1)),
    inputs: createBlobs(12, 2).inputs,
  });
}
