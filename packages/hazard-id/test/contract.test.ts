import { describeModelContract } from '@fewlabel/test-kit';
import { HazardModel } from '../src';
import { createSyntheticReports } from './reports';

for (const recipe of ['default', 'paper']) {
  describeModelContract(`HazardModel with the ${recipe} recipe`, {
    train: (reports, options) =>
      HazardModel.train(reports, { label: 'hazard', id: 'id', recipe, nodes: 12, ...options }),
    load: HazardModel.load,
    data: createSyntheticReports(66),
    moreData: createSyntheticReports(9, 1),
    inputs: createSyntheticReports(10, 2),
  });
}
