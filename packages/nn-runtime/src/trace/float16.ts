// Float16 products with constant weights.
import type { Values } from '../graph/values.js';
import type { Recording } from './recording.js';

/** The `TensorProto.DataType` numbers. */
const [FLOAT32, FLOAT16] = [1, 10];

/** Records x Wᵀ when `transposed`, or else x W, which is the gradient's product. */
export function multiplyInFloat16(
  graph: Recording,
  x: string,
  weights: Values,
  transposed: boolean,
): string {
  const constant = graph.addFloats(weights);
  const multiply = (rows: string): string => {
    const operands = [rows, transposed ? graph.addNode('Transpose', [constant]) : constant];
    const halves = operands.map((name) => graph.addNode('Cast', [name], { to: FLOAT16 }));
    return graph.addNode('Cast', [graph.addNode('MatMul', halves)], { to: FLOAT32 });
  };
  if (transposed) return multiply(x);
  // Gradients can underflow in float16, so each row is scaled to a maximum of 1.
  const maxima = graph.addNode('ReduceMax', [graph.addNode('Abs', [x]), graph.addIntegers([1])]);
  const scales = graph.addNode('Add', [maxima, graph.addScalar(1e-30)]);
  return graph.addNode('Mul', [multiply(graph.addNode('Div', [x, scales])), scales]);
}
