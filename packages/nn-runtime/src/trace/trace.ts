// Turns a graph of TensorFlow.js ops into an ONNX graph.
import type { OnnxGraph } from '@fewlabel/core/onnx';
import type { Graph } from '../graph/graph.js';
import { Scope, type Primitives } from '../graph/scope.js';
import { tf } from '../graph/tf.js';
import { mapRecord, type Values } from '../graph/values.js';
import { recordOps, toTensor, toTraced } from './backend.js';
import { multiplyInFloat16 } from './float16.js';
import { multiplyInInt8 } from './int8.js';
import { Recording, type Size } from './recording.js';

/** The precision of `frozenDense` and its gradient. */
export type Precision = 'int8' | 'float16' | 'float32';

/** An input that needs a fresh dropout mask for every run. */
export interface MaskInput {
  readonly name: string;
  readonly sizes: readonly Size[];
  readonly rate: number;
}

function createFloatTensor(name: string, shape: readonly number[]): tf.Tensor {
  return toTensor({ name, shape, dtype: 'float32' });
}

function createTracedPrimitives(
  graph: Recording,
  precision: Precision,
  masks: MaskInput[],
): Primitives {
  const constant = (values: Values): tf.Tensor =>
    createFloatTensor(graph.addFloats(values), values.shape);
  return {
    constant,
    dropoutMask(shape, rate) {
      const name = graph.addInput(shape);
      masks.push({ name, rate, sizes: shape.map((size) => graph.factorize(size)) });
      return createFloatTensor(name, shape);
    },
    multiplyByConstant: (x, weights, transposed) =>
      precision !== 'float32'
        ? createFloatTensor(
            (precision === 'int8' ? multiplyInInt8 : multiplyInFloat16)(
              graph,
              toTraced(x).name,
              weights,
              transposed,
            ),
            [x.shape[0], weights.shape[transposed ? 0 : 1]],
          )
        : tf.matMul(x, constant(weights), false, transposed),
    normalize(x, scale, shift, epsilon) {
      const inputs = [x, scale, shift].map((tensor) => toTraced(tensor).name);
      const [result, , inverseDeviation] = graph.addNodeWithOutputs(
        3,
        'LayerNormalization',
        inputs,
        {
          epsilon: { float: epsilon },
        },
      );
      return [
        createFloatTensor(result, x.shape),
        createFloatTensor(inverseDeviation, x.shape.with(-1, 1)),
      ];
    },
    gelu: (x) => createFloatTensor(graph.addNode('Gelu', [toTraced(x).name]), x.shape),
  };
}

export function traceGraph(
  graph: Graph,
  precision: Precision,
): { onnx: OnnxGraph; masks: MaskInput[] } {
  const recording = new Recording(graph.inputs);
  const masks: MaskInput[] = [];
  const outputs = recordOps(recording, () => {
    const inputs = mapRecord(graph.inputs, ({ shape, dtype = 'float32' }, name) =>
      toTensor({ name, dtype, shape: recording.getTracedShape(shape) }),
    );
    const scope = new Scope(inputs, createTracedPrimitives(recording, precision, masks));
    return Object.entries(graph.build(scope)).map(([name, tensor]) => ({
      name,
      type: 'float32' as const,
      shape: recording.getDeclaredShape(tensor.shape),
      source: toTraced(tf.cast(tensor, 'float32')).name,
    }));
  });
  return { onnx: recording.finish(outputs), masks };
}
