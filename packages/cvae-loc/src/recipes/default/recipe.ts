// The default recipe: a cross-validation ensemble of temporal convolutional networks with attention.
import {
  addMargin,
  findOccurrences,
  generateProposals,
  mergeProposals,
} from '../../detection/proposals.js';
import type { Architecture } from '../../network/temporal-network.js';
import type { Recipe } from '../recipe.js';
import { averageOutputs, compileEnsemble, computeScores } from './ensemble.js';
import { applyPostures } from './posture-priors.js';
import { fitNetworks } from './training.js';
import { MAX_UNPROJECTED_WIDTH } from './training-data.js';

export const defaultRecipe: Recipe = {
  // The margin covers the longest receptive field, which is that of a base model of version 1.
  window: { length: 1024, margin: 36 },
  minScore: 0.5,
  // In a pretrained network's wide output, a feature's size is informative, so it is preserved.
  createScaler: (moments) =>
    moments.width > MAX_UNPROJECTED_WIDTH
      ? moments.createUniformScaler()
      : moments.createStandardScaler(),
  fit: fitNetworks,

  async createScorer(model, engine) {
    const architecture = model.architecture as Architecture;
    const ensemble = await compileEnsemble(model, architecture, engine, (scope) =>
      computeScores(scope, architecture),
    );
    return {
      async score(sequence) {
        const outputs = await ensemble.run(await ensemble.encoder.encodeSequence(sequence));
        const members = outputs.map(({ scores, extents }) => ({ scores, extents }));
        for (const { scores } of members) applyPostures(scores, sequence, model.postures ?? []);
        return { streams: [averageOutputs(members.map(({ scores }) => scores))], members };
      },
      dispose: async () => ensemble[Symbol.asyncDispose](),
    };
  },

  locateActions({ streams: [curve], members }, label, { timeScales, margins, postures = [] }) {
    const isPosture = postures[label] >= 0;
    const timeScale = (timeScales as number[])[label];
    return {
      proposals: addMargin(
        isPosture
          ? generateProposals(curve, timeScale)
          : mergeProposals(
              members.map(({ scores, extents }) => generateProposals(scores, timeScale, extents)),
            ),
        isPosture ? 0 : (margins as number[])[label],
        curve.length,
      ),
      occurrences: findOccurrences(curve, timeScale),
    };
  },
};
