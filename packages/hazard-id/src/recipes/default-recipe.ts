// The default HI-OSELM for fields: RBF nodes near the training rows, in a space whose scales evolution tunes.
import { Random } from '@fewlabel/core';
import {
  columnMoments,
  selectColumns,
  selectRows,
  selectSparseRows,
  zeros,
} from '@fewlabel/linalg-core';
import { labelTargets, sampleCenters } from '@fewlabel/os-elm';
import { getGroupEnds, roundMean } from '../encoding/fields.js';
import { InputLayer } from '../encoding/input-layer.js';

import type { DesignSettings } from '../options.js';
import { createRadialLayer } from './radial-layer.js';

import type { Recipe } from './recipe.js';
import { searchScales, type InputGroup } from './scale-search.js';

const NODE_COUNT = 800;
const SEARCH_ROWS = 1500;
const BALANCING_ROWS = 500;

export function createDefaultRecipe(settings: DesignSettings): Recipe {
  return {
    encoding: { maxBinCount: 6, hashing: true },
    async fit(rows) {
      const { encoder, encoded, training, labels } = rows;
      const { offsets, firstTerm: fieldInputs, state } = encoder;
      const random = new Random(settings.seed);
      const unscaledState = {
        scales: new Float64Array(fieldInputs).fill(1),
        means: zeros(1, fieldInputs).data,
        svdScale: 1,
        buckets: state.buckets,
      };
      const unscaledLayer = new InputLayer(unscaledState);
      const ends = state.fields.flatMap((field, i) =>
        getGroupEnds(field).map((end) => offsets[i] + end),
      );
      const groups: InputGroup[] = ends.map((end, i) => ({
        start: ends[i - 1] ?? 0,
        end,
      }));

      const searched = random.permutation(training.length).slice(0, SEARCH_ROWS);
      const searchInputs = unscaledLayer.project(
        selectSparseRows(
          encoded,
          searched.map((i) => training[i]),
        ),
      );
      const { targets } = labelTargets(searched.map((i) => labels[i]));
      const { scales, gamma, ridge } = await searchScales(searchInputs, targets, groups, settings);
      const inputLayer = new InputLayer({
        ...unscaledState,
        scales: scales.slice(0, fieldInputs),
        means: columnMoments(searchInputs)
          .means.slice(0, fieldInputs)
          .map((mean, j) => roundMean(mean) * scales[j]),
      });

      const shuffled = random.permutation(encoded.rows);
      const nodes = Math.min(encoded.rows, settings.nodes ?? NODE_COUNT);
      const drawn = inputLayer.project(
        selectSparseRows(encoded, shuffled.slice(0, nodes + BALANCING_ROWS)),
      );
      const indices = [...Array(drawn.rows).keys()];
      const centers = await sampleCenters(
        selectColumns(drawn, [...Array(unscaledLayer.firstBucket).keys()]),
        nodes,
        settings.seed,
      );
      const { layer } = await createRadialLayer(
        centers,
        unscaledLayer.firstBucket,
        gamma,
        selectRows(drawn, indices.slice(-BALANCING_ROWS)),
      );
      return {
        inputLayer,
        classifierOptions: {
          layer,
          ridgeGuess: ridge,
          balance: true,
        },
      };
    },
  };
}
