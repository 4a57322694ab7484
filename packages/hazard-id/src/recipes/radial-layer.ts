// The default recipe's hidden layer: Gaussian nodes, direct links and an intercept.
import { selectColumns, type Matrix } from '@fewlabel/linalg-core';
import { balancedLayer, rbfWeights, type HiddenLayer } from '@fewlabel/os-elm';

/** Wider inputs reach the output through the nodes alone. */
const MAX_DIRECT_LINKS = 1500;

/** Nodes see the first `nodeInputs` inputs; the hash buckets after them have only direct links. */
export function createRadialLayer(
  centers: Matrix,
  nodeInputs: number,
  gamma: number,
  inputs: Matrix,
): Promise<{ layer: HiddenLayer; hidden: Matrix }> {
  const weights = rbfWeights(selectColumns(centers, [...Array(nodeInputs).keys()]), () => gamma);
  const firstLink = nodeInputs > MAX_DIRECT_LINKS ? nodeInputs : 0;
  return balancedLayer({ activation: 'rbf', weights, firstLink }, inputs);
}
