// Runs a graph op by op on a TensorFlow.js backend.
import type { Random } from '@fewlabel/core';
import { DropoutMasks } from './dropout-masks.js';
import { resolveSizes, type Engine, type Graph, type Program } from '../graph/graph.js';
import { Scope, type Primitives } from '../graph/scope.js';
import { runOnBackend, tf } from '../graph/tf.js';
import { mapRecord, type Feed, type Values } from '../graph/values.js';

function toTensor({ data, shape }: Feed[string]): tf.Tensor {
  return tf.tensor(data, [...shape]);
}

function createEagerPrimitives(
  constants: Map<Values, tf.Tensor>,
  masks: DropoutMasks,
  random?: Random,
): Primitives {
  const constant = (values: Values): tf.Tensor => {
    const tensor = constants.get(values) ?? tf.keep(toTensor(values));
    constants.set(values, tensor);
    return tensor;
  };
  return {
    constant,
    dropoutMask: (shape, rate) => toTensor(masks.draw(shape, rate, random)),
    multiplyByConstant: (x, weights, transposed) =>
      tf.matMul(x, constant(weights), false, transposed),
    normalize(x, scale, shift, epsilon) {
      const centered = tf.sub(x, tf.mean(x, -1, true));
      const inverseDeviation = tf.rsqrt(tf.add(tf.mean(tf.square(centered), -1, true), epsilon));
      return [tf.add(tf.mul(tf.mul(centered, inverseDeviation), scale), shift), inverseDeviation];
    },
    gelu: (x) => tf.mul(tf.mul(x, 0.5), tf.add(tf.erf(tf.mul(x, Math.SQRT1_2)), 1)),
  };
}

function createEagerProgram(backend: string, graph: Graph): Program {
  const [constants, masks] = [new Map<Values, tf.Tensor>(), new DropoutMasks()];
  return {
    async run(feed, { random, into } = {}) {
      resolveSizes(graph, feed);
      return runOnBackend(backend, () => {
        const inputs = mapRecord(graph.inputs, (_, name) => toTensor(feed[name]));
        const outputs = graph.build(
          new Scope(inputs, createEagerPrimitives(constants, masks, random)),
        );
        return mapRecord(outputs, (tensor, name) => {
          const target = into?.[name] ?? {
            data: new Float32Array(tensor.size),
            shape: tensor.shape,
          };
          target.data.set(tensor.dataSync());
          return target;
        });
      });
    },
    dispose: async () => tf.dispose([...constants.values()]),
  };
}

/**
 * Creates an engine that runs graphs op by op, as a reference for the compiled engine.
 *
 * @param backend - A registered TensorFlow.js backend, such as `tensorflow` or `cpu`.
 * @returns The engine.
 * @example
 * const program = await createEagerEngine('cpu').compile(graph);
 */
export function createEagerEngine(backend: string): Engine {
  return { compile: async (graph) => createEagerProgram(backend, graph) };
}
