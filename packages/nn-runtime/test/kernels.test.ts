import { expectClose } from '@fewlabel/test-kit';
import { describe, expect, it } from 'vitest';
import { createEngine, tf } from '../src/index.js';
import { KERNELS } from '../src/trace/kernels.js';
import { engines, createRandomValues, reference, runOnce } from './engines.js';

const matrix = createRandomValues([5, 4], 7);
const flattenRows = (x) => tf.reshape(x, [-1, 4]);
const makePositive = (x) => tf.add(tf.square(x), 0.5);

/** Functions of x [batch, length, 4], y [length, 4] and ids [batch]. */
const CASES = {
  Identity: ({ x }) => tf.clone(x),
  Neg: ({ x }) => tf.neg(x),
  Exp: ({ x }) => tf.exp(x),
  Log: ({ x }) => tf.log(makePositive(x)),
  Sqrt: ({ x }) => tf.sqrt(makePositive(x)),
  Erf: ({ x }) => tf.erf(x),
  Tanh: ({ x }) => tf.tanh(x),
  Sigmoid: ({ x }) => tf.sigmoid(x),
  Softplus: ({ x }) => tf.softplus(x),
  Abs: ({ x }) => tf.abs(x),
  Relu: ({ x }) => tf.relu(x),
  Step: ({ x }) => tf.mul(x, tf.step(x, 0.2)),
  fixed: ({ x }, scope) =>
    tf.mul(
      x,
      scope.fixed(() => tf.exp(x)),
    ),
  Square: ({ x }) => tf.square(x),
  Add: ({ x, y }) => tf.add(x, y),
  Sub: ({ x, y }) => tf.sub(y, x),
  Multiply: ({ x, y }) => tf.mul(x, y),
  RealDiv: ({ x, y }) => tf.div(x, makePositive(y)),
  Equal: ({ x, ids }) =>
    tf.mul(x, tf.cast(tf.equal(tf.reshape(ids, [-1, 1, 1]), tf.scalar(1, 'int32')), 'float32')),
  Cast: ({ x, ids }) => tf.mul(x, tf.cast(tf.reshape(ids, [-1, 1, 1]), 'float32')),
  Sum: ({ x }) => tf.add(tf.sum(x, [0, 1]), tf.sum(x, -1, true)),
  Mean: ({ x }) => tf.mul(tf.mean(x, 1), tf.mean(x)),
  Max: ({ x }) => tf.max(x, 1),
  Softmax: ({ x }) => tf.add(tf.softmax(x), tf.logSoftmax(x)),
  OnesLike: ({ x }) => tf.add(x, tf.onesLike(x)),
  ZerosLike: ({ x, y }) => tf.add(y, tf.zerosLike(x)),
  Reshape: ({ x }) => tf.reshape(x, [x.shape[1], 2, 2 * x.shape[0]]),
  ExpandDims: ({ x }) => tf.expandDims(tf.expandDims(x, 1), -1),
  Transpose: ({ x }) => tf.transpose(x, [2, 0, 1]),
  Concat: ({ x }) => tf.concat([x, tf.exp(x)], -1),
  SplitV: ({ x }) => tf.mul(...tf.split(x, [3, 1], 2)),
  BatchMatMul: ({ x, y }) =>
    tf.matMul(flattenRows(tf.matMul(tf.matMul(x, x, false, true), x, true)), y, false, true),
  GatherV2: ({ x, ids }) => tf.gather(x, ids, 1),
  UnsortedSegmentSum: ({ y, ids }) => tf.gather(tf.transpose(y), ids),
  frozenDense: ({ x }, scope) => scope.frozenDense(flattenRows(x), matrix),
  layerNorm: ({ x, y }, scope) =>
    scope.layerNorm(flattenRows(x), tf.mean(y, 0), tf.max(y, 0), 1e-5),
  gelu: ({ x }, scope) => scope.gelu(tf.mul(x, 2)),
};

function createGraph(compute) {
  return {
    inputs: {
      x: { shape: ['batch', 'length', 4] },
      y: { shape: ['length', 4] },
      ids: { shape: ['batch'], dtype: 'int32' },
    },
    build(scope) {
      const { x, y } = scope.inputs;
      const loss = () =>
        tf.add(
          tf.sum(tf.tanh(tf.mul(compute(scope.inputs, scope), 0.3))),
          tf.mul(tf.sum(tf.mul(x, y)), 0.01),
        );
      const { value, grads } = tf.valueAndGrads(loss)([x, y]);
      return { result: compute(scope.inputs, scope), loss: value, dx: grads[0], dy: grads[1] };
    },
  };
}

function createFeed(batch, length) {
  return {
    x: createRandomValues([batch, length, 4]),
    y: createRandomValues([length, 4], 2),
    ids: { data: Int32Array.from({ length: batch }, (_, i) => (i + 1) % 2), shape: [batch] },
  };
}

it('has a case for every kernel', () => {
  expect(Object.keys(CASES)).toEqual(expect.arrayContaining(Object.keys(KERNELS)));
});

/** SwiftShader compiles each shader slowly, so WebGPU runs the kernels that move data between elements. */
const WEBGPU_CASES = /^(Softmax|Max|BatchMatMul|UnsortedSegmentSum|layerNorm|gelu)$/;

describe.each(engines)('the %s engine agrees with eager TensorFlow.js', (engineName, engine) => {
  const cases = Object.entries(CASES).filter(
    ([name]) => engineName !== 'webgpu' || WEBGPU_CASES.test(name),
  );
  it.each(cases)('on %s and its gradient, at any size', async (_, compute) => {
    const program = await engine.compile(createGraph(compute));
    for (const feed of [createFeed(3, 5), createFeed(1, 2)]) {
      expectClose(
        await program.run(feed),
        await runOnce(reference, createGraph(compute), feed),
        1e-4,
      );
    }
    await program.dispose();
  });
});

it.each(['frozenDense', 'layerNorm', 'gelu', 'Sum', 'Mean'])(
  'gives %s the gradient that finite differences do',
  async (name) => {
    const [[, engine]] = engines;
    const [program, feed, step] = [
      await engine.compile(createGraph(CASES[name])),
      createFeed(2, 3),
      0.004,
    ];
    const gradients = await program.run(feed);
    for (const input of ['x', 'y']) {
      const computeLoss = async (i, change) => {
        const data = feed[input].data.with(i, feed[input].data[i] + change);
        return (await program.run({ ...feed, [input]: { ...feed[input], data } })).loss.data[0];
      };
      for (const i of feed[input].data.keys()) {
        expectClose(
          gradients[`d${input}`].data[i],
          ((await computeLoss(i, step)) - (await computeLoss(i, -step))) / (2 * step),
          2e-3,
        );
      }
    }
  },
);

it.each([
  ['int8', 0.02],
  ['float16', 0.002],
])(
  'multiplies in %s to within %d, forward and backward, however the rows differ in size',
  async (precision, tolerance) => {
    const weights = createRandomValues([150, 300]);
    const graph = {
      inputs: { x: { shape: ['rows', 300] } },
      build(scope) {
        const { x } = scope.inputs;
        return {
          y: scope.frozenDense(x, weights),
          dx: tf.grad(() => tf.sum(tf.square(scope.frozenDense(x, weights))))(x),
        };
      },
    };
    const x = createRandomValues([4, 300], 3);
    x.data.forEach(
      (value, i) => (x.data[i] = value * (precision === 'int8' ? 100 : 10) ** -Math.floor(i / 300)),
    );
    const [rounded, exact] = [
      await runOnce(createEngine({ precision }), graph, { x }),
      await runOnce(reference, graph, { x }),
    ];
    for (const name of ['y', 'dx']) {
      const width = exact[name].shape[1];
      for (let start = 0; start < 4 * width; start += width) {
        const expected = exact[name].data.subarray(start, start + width);
        const error = Math.hypot(
          ...expected.map((value, i) => value - rounded[name].data[start + i]),
        );
        expect(error / Math.hypot(...expected)).toBeLessThan(tolerance);
      }
    }
  },
);
