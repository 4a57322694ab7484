// Int8 products with constant weights. Scales are per output channel and per input row, so a row's
// result does not depend on its batch, and rows with small gradients keep their precision.
import type { Values } from '../graph/values.js';
import type { Recording } from './recording.js';

const MAX_LEVEL = 127;
/**
 * Without VNNI, a processor sums the products of two adjacent weights in int16. An input can be 255, so
 * two adjacent levels must sum to at most 128; 127 leaves one level for rounding.
 */
const MAX_PAIR_SUM = 127;

/** Output channels quantized at a time, which keeps either layout in the CPU cache. */
const TILE = 16;

interface QuantizedWeights {
  /** [inputs, outputs] */
  readonly levels: Int8Array;
  readonly scales: Float32Array;
}

/** Quantizes weights of shape [inputs, outputs], or [outputs, inputs] when `transposed`. */
function quantizeWeights({ data, shape }: Values, transposed: boolean): QuantizedWeights {
  const [inputs, outputs] = transposed ? shape.toReversed() : shape;
  const [inputStep, outputStep] = transposed ? [1, inputs] : [outputs, 1];
  const levels = new Int8Array(data.length);
  const scales = new Float32Array(outputs);

  const maxima = new Float64Array(TILE);
  for (let first = 0; first < outputs; first += TILE) {
    const count = Math.min(TILE, outputs - first);
    maxima.fill(1e-30);
    for (let input = 0; input < inputs; input += 2) {
      const next = input + 1 < inputs ? inputStep : 0;
      for (
        let j = 0, at = input * inputStep + first * outputStep;
        j < count;
        j++, at += outputStep
      ) {
        const [a, b] = [data[at], data[at + next]];
        maxima[j] = Math.max(maxima[j], Math.abs(a), Math.abs(b), Math.abs(a + b));
      }
    }
    for (let j = 0; j < count; j++) scales[first + j] = maxima[j] / MAX_PAIR_SUM;
    const inverseScales = maxima.map((size) => MAX_PAIR_SUM / size);
    for (let input = 0; input < inputs; input++) {
      for (
        let j = 0, at = input * inputStep + first * outputStep;
        j < count;
        j++, at += outputStep
      ) {
        levels[input * outputs + first + j] = ((data[at] * inverseScales[j] + 128.5) | 0) - 128;
      }
    }
  }
  return { levels, scales };
}

/** Records x W, or x Wᵀ when `transposed`, for a matrix x. */
export function multiplyInInt8(
  graph: Recording,
  x: string,
  weights: Values,
  transposed: boolean,
): string {
  const shape = transposed ? weights.shape.toReversed() : weights.shape;
  const key = `${graph.addFloats(weights)} ${transposed}`;
  let quantized: QuantizedWeights | undefined;
  const quantize = (): QuantizedWeights => (quantized ??= quantizeWeights(weights, transposed));
  const levels = graph.addConstant(`levels ${key}`, () => ({
    type: 'int8',
    shape,
    data: quantize().levels,
  }));
  const scales = graph.addConstant(`scales ${key}`, () => ({
    type: 'float32',
    shape: [shape[1]],
    data: quantize().scales,
  }));
  const zero = graph.addConstant('zero level', () => ({
    type: 'uint8',
    shape: [],
    data: Uint8Array.of(128),
  }));
  const [highest, lowest] = ['ReduceMax', 'ReduceMin'].map((reduce) =>
    graph.addNode(reduce, [x, graph.addIntegers([1])]),
  );
  const rowSizes = graph.addNode('Max', [
    highest,
    graph.addNode('Neg', [lowest]),
    graph.addScalar(1e-30),
  ]);
  const step = graph.addScalar(1 / MAX_LEVEL);
  const rows = graph.addNode('QuantizeLinear', [
    graph.addNode('Mul', [x, graph.addNode('Reciprocal', [rowSizes])]),
    step,
    zero,
  ]);
  return graph.addNode('Mul', [
    graph.addNode('com.microsoft.MatMulIntegerToFloat', [rows, levels, step, scales, zero]),
    rowSizes,
  ]);
}
