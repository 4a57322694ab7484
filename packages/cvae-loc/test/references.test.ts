import { Random } from '@fewlabel/core';
import { createEngine, mapRecord, Parameters, tf, zeros } from '@fewlabel/nn-runtime';
import { expectClose } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';
import { fitCalibration } from '../src/detection/calibration.js';
import { fitProjection } from '../src/features/projection.js';
import { tvL1Flow } from '../src/index.js';
import {
  computePlainAttention,
  computeStandardizedAttention,
  initAttentionWeights,
  createSmoothingMatrix,
} from '../src/network/attention-network.js';
import { initCvaeWeights } from '../src/network/cvae.js';
import { transferWeights } from '../src/network/layers.js';
import { poolTopK } from '../src/network/temporal-losses.js';
import { applyConvolution, packSequences } from '../src/network/temporal-network.js';
import { createObjectives } from '../src/recipes/paper-training.js';
import { readFixture } from './helpers.js';

const createValues = (list, ...shape) => ({ data: Float32Array.from(list), shape });
const createWaveValues = (shape, phase, size = 1) => ({
  shape,
  data: zeros(...shape).data.map((_, i) => size * Math.sin(phase + 1.7 * i ** 1.1)),
});

async function runOnce(inputs, build, feed) {
  const program = await createEngine().compile({ inputs, build });
  return mapRecord(await program.run(feed), ({ data }) => [...data]);
}

it("computes OpenCV's TV-L1 flow", () => {
  const { width, height, frames, flow } = readFixture('opencv-flow.json');
  const [before, after] = frames.map((gray) => ({ width, height, data: Float32Array.from(gray) }));
  const [u, v] = tvL1Flow(before, after);
  const errors = u.data.map((x, i) => Math.hypot(x - flow[0][i], v.data[i] - flow[1][i]));

  expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(0.02);
  expectClose(
    [u, v].map(({ data }) => data[22 * width + 24]),
    [3, 2],
    0.1,
  );
});

it("has the losses and gradients of the paper's model in PyTorch, with padded bags", async () => {
  const { lengths, targets, objectives: expected } = readFixture('pytorch-losses.json');
  const [main, generative] = [
    initAttentionWeights(8, 2, new Random()),
    initCvaeWeights(8, new Random()),
  ].map(
    (initial) =>
      new Parameters(
        mapRecord(initial, ({ shape }, name) =>
          createWaveValues(shape, name.length, name.includes('cvae') ? 0.15 : 0.6),
        ),
      ),
  );
  const feed = {
    ...main.values,
    ...generative.values,
    features: createWaveValues([3, 6, 8], 0),
    noise: createWaveValues([3, 6, 128], 1),
    mask: createValues(
      lengths.flatMap((length) => [0, 1, 2, 3, 4, 5].map((i) => Number(i < length))),
      3,
      6,
      1,
    ),
    targets: createValues(targets, 3, 3),
    smoothing: createSmoothingMatrix(6),
    gamma: createValues([0.5]),
  };
  for (const [i, { inputs, parameters, loss }] of createObjectives(
    main,
    generative,
    2,
    0,
    computePlainAttention,
  ).entries()) {
    const names = Object.keys(expected[i].gradients);
    const build = (scope) => {
      const { value, grads } = tf.valueAndGrads(() => loss(scope))(
        names.map((name) => scope.inputs[name]),
      );
      return {
        loss: value,
        ...Object.fromEntries(names.map((name, j) => [`of ${name}`, grads[j]])),
      };
    };
    const result = await runOnce({ ...inputs, ...parameters.inputs }, build, feed);
    expectClose(result.loss[0], expected[i].loss, 1e-4);
    for (const name of names)
      expectClose(result[`of ${name}`], expected[i].gradients[name], 1e-4, name);
  }
});

it('pools the same top k as sorting does', async () => {
  const random = new Random(3);
  const logits = random.permutation(60).map((rank) => (rank - 40) / 3);
  const bags = [
    [0, 20, 4],
    [20, 23, 3],
    [23, 30, 1],
  ];
  const feed = {
    logits: createValues(logits, 30, 2),
    members: createValues(
      bags.flatMap(([first, end]) =>
        Array.from({ length: 30 }, (_, i) => Number(first <= i && i < end)),
      ),
      3,
      30,
    ),
    counts: createValues(
      bags.map((bag) => bag[2]),
      3,
      1,
    ),
  };
  const build = (scope) => ({
    pooled: poolTopK(scope, scope.inputs.logits, scope.inputs.members, scope.inputs.counts),
  });
  const sorted = bags.flatMap(([first, end, k]) =>
    [0, 1].map((label) =>
      logits
        .slice(2 * first, 2 * end)
        .filter((_, i) => i % 2 === label)
        .sort((a, b) => b - a)
        .slice(0, k)
        .reduce((sum, x) => sum + x / k, 0),
    ),
  );
  expectClose(
    (
      await runOnce(
        mapRecord(feed, ({ shape }) => ({ shape })),
        build,
        feed,
      )
    ).pooled,
    sorted,
    1e-4,
  );
});

const declareInputs = (feed) =>
  mapRecord(feed, ({ shape, data }) => ({
    shape,
    dtype: data instanceof Int32Array ? 'int32' : 'float32',
  }));

it('gives λ logits a fixed mean over the unpadded snippets, however far the bias has drifted', async () => {
  const feed = {
    ...initAttentionWeights(8, 2, new Random()),
    'attention/bias': createValues([-30], 1),
    features: createWaveValues([1, 6, 8], 0),
    mask: createValues([1, 1, 1, 1, 0, 0], 1, 6, 1),
  };
  const { result } = await runOnce(
    declareInputs(feed),
    (scope) => ({ result: computeStandardizedAttention(scope, 0) }),
    feed,
  );
  const logits = result.slice(0, 4).map((value) => Math.log(value / (1 - value)));
  expectClose(logits.reduce((sum, logit) => sum + logit) / 4, -2, 1e-3);
  expect(result.slice(4)).toEqual([0, 0]);
});

it('has the convolution gradient of finite differences, in sequences shorter than the dilation too', async () => {
  const architecture = { streams: [{ first: 0, end: 1 }], embeddingSize: 1, dilations: [3] };
  const samples = [1, 2, 7].map((length) => ({
    sequence: { first: 0, length, streams: [[new Float32Array(length)]] },
    rows: [...Array(length).keys()],
  }));
  const feed = {
    ...packSequences(samples, architecture),
    x: createWaveValues([10, 1], 0),
    factors: createWaveValues([10, 1], 2),
    'layer/kernel': createValues([1, -2, 5], 3, 1),
    'layer/bias': createValues([0], 1),
  };
  const program = await createEngine().compile({
    inputs: declareInputs(feed),
    build(scope) {
      const { value, grad } = tf.valueAndGrad((x) =>
        tf.sum(tf.mul(applyConvolution(scope, 'layer', x, 3), scope.inputs.factors)),
      )(scope.inputs.x);
      return { value, grad };
    },
  });
  const { value, grad } = await program.run(feed);
  for (const [i, x] of feed.x.data.entries()) {
    const shifted = await program.run({
      ...feed,
      x: { ...feed.x, data: feed.x.data.with(i, x + 1) },
    });
    expectClose(grad.data[i], shifted.value.data[0] - value.data[0], 1e-4);
  }
});

it('projects onto the leading singular directions, and drops those beyond the rank', async () => {
  // The singular directions are the axes 2 and 0.
  const sample = createValues([0, 0, 9, 0, 0, 0, -9, 0, 1, 0, 0, 0], 3, 4);
  const { data } = await fitProjection(sample, 3, createEngine(), new Random(1));
  const scale = Math.sqrt((2 * 81 + 1) / 9);
  expectClose(
    [...data].map((x) => Math.abs(x) * scale),
    [0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0],
    1e-3,
  );
});

it('recovers the slope and offsets of simulated outcomes', () => {
  const samples = Array.from({ length: 4000 }, (_, i) => {
    const logit = (6 * i) / 4000 - 3;
    const probability = 1 / (1 + Math.exp(-(2 * logit + [1, -1][i % 2])));
    return {
      label: i % 2,
      score: 1 / (1 + Math.exp(-logit)),
      isPresent: (i * Math.SQRT2) % 1 < probability,
    };
  });
  const { slope, offsets } = fitCalibration(samples, 2);
  expectClose([slope, ...offsets], [2, 1, -1], 0.2);
});

it('transfers known labels and the background, and keeps the initial weights of new labels', () => {
  const initial = { 'classifier/bias': createValues([0, 0, 0], 3), other: createValues([0], 1) };
  const base = { 'classifier/bias': createValues([1, 2, 3, 9], 4), other: createValues([7], 1) };
  expect(mapRecord(transferWeights(initial, base, [-1, 1]), ({ data }) => [...data])).toEqual({
    'classifier/bias': [0, 2, 9],
    other: [7],
  });
});
