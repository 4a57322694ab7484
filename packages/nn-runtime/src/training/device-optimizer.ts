// AdamW with the weights, gradients and moments in a device's memory. Each is one vector, so an
// update takes the same few kernels for any number of parameters. A step downloads only two numbers:
// the loss and the gradient's norm.
import type { Random } from '@fewlabel/core';
import {
  COPY_GRAPH,
  type DeviceProgram,
  type DeviceTensor,
  type DeviceTensors,
  type Engine,
  type Graph,
} from '../graph/graph.js';
import { tf } from '../graph/tf.js';
import { mapRecord, zeros, type Feed } from '../graph/values.js';
import {
  checkNorm,
  EPSILON,
  FIRST_DECAY,
  getBiasCorrections,
  SECOND_DECAY,
  type AdamSettings,
  type AdamState,
} from './adamw.js';
import type { Objective, Optimizer } from './optimizer.js';
import type { Parameter, Parameters } from './parameters.js';

/** The vectors are padded to rows of this length, since one workgroup reduces each row of the norm. */
const ROW_LENGTH = 1024;
/** The names do not collide with those of an objective's inputs. */
const [WEIGHTS, GRADIENT_SUM] = ['fewlabel_weights', 'fewlabel_gradient_sum'];
const UPDATE_VECTORS = [
  'weights',
  'firstMoments',
  'secondMoments',
  'gradientSum',
  'rateFactors',
  'decayFactors',
] as const;
const UPDATE_SCALARS = [
  'inverseCount',
  'inverseClipNorm',
  'stepSize',
  'decayRate',
  'epsilon',
] as const;
const UPDATE_OUTPUTS = ['nextWeights', 'nextFirstMoments', 'nextSecondMoments'];

type VectorName = (typeof UPDATE_VECTORS)[number] | 'zeros';

function getPaddedLength({ data }: Parameters): number {
  return ROW_LENGTH * (Math.floor(data.length / ROW_LENGTH) + 1);
}

function createGradientGraph({ parameters, inputs, loss }: Objective): Graph {
  const entries = Object.entries(parameters.values);
  const shape = [getPaddedLength(parameters)];
  const padding = zeros(shape[0] - parameters.data.length);
  return {
    inputs: { ...inputs, [WEIGHTS]: { shape }, [GRADIENT_SUM]: { shape } },
    build(scope) {
      const sizes = [...entries.map(([, { data }]) => data.length), padding.data.length];
      const slices = tf.split(scope.inputs[WEIGHTS], sizes);
      const weights = entries.map(([, parameter], i) =>
        tf.reshape(slices[i], [...parameter.shape]),
      );
      const fullScope = scope.addInputs(
        Object.fromEntries(entries.map(([name], i) => [name, weights[i]])),
      );
      const { value, grads } = tf.valueAndGrads(() => loss(fullScope))(weights);
      const gradient = tf.concat([
        ...grads.map((grad) => tf.reshape(grad, [-1])),
        scope.constant(padding),
      ]);
      return { loss: value, gradientSum: tf.add(scope.inputs[GRADIENT_SUM], gradient) };
    },
  };
}

function createUpdateGraph(length: number): Graph {
  return {
    inputs: Object.fromEntries([
      ...UPDATE_VECTORS.map((name) => [name, { shape: [length] }]),
      ...UPDATE_SCALARS.map((name) => [name, { shape: [1] }]),
    ]),
    build({ inputs }) {
      const rowSums = tf.sum(tf.reshape(tf.square(inputs.gradientSum), [-1, ROW_LENGTH]), 1);
      const norm = tf.mul(tf.sqrt(tf.sum(rowSums)), inputs.inverseCount);
      // max(1, norm / clipNorm)
      const divisor = tf.add(tf.relu(tf.sub(tf.mul(norm, inputs.inverseClipNorm), 1)), 1);
      const gradient = tf.mul(inputs.gradientSum, tf.div(inputs.inverseCount, divisor));
      const updateMoments = (moments: tf.Tensor, values: tf.Tensor, decay: number): tf.Tensor =>
        tf.add(moments, tf.mul(tf.sub(values, moments), 1 - decay));
      const first = updateMoments(inputs.firstMoments, gradient, FIRST_DECAY);
      const second = updateMoments(inputs.secondMoments, tf.square(gradient), SECOND_DECAY);
      const direction = tf.div(first, tf.add(tf.sqrt(second), inputs.epsilon));
      const step = tf.mul(direction, tf.mul(inputs.rateFactors, inputs.stepSize));
      const decay = tf.mul(inputs.weights, tf.mul(inputs.decayFactors, inputs.decayRate));
      const nextWeights = tf.sub(tf.sub(inputs.weights, decay), step);
      return { norm, nextWeights, nextFirstMoments: first, nextSecondMoments: second };
    },
  };
}

export class DeviceOptimizer implements Optimizer {
  readonly #vectors = new Map<VectorName, DeviceTensor>();

  private constructor(
    private readonly programs: Record<'gradient' | 'update' | 'upload' | 'download', DeviceProgram>,
    private readonly parameters: Parameters,
  ) {}

  static async create(
    compile: NonNullable<Engine['compileResident']>,
    objective: Objective,
  ): Promise<DeviceOptimizer> {
    const { parameters } = objective;
    const programs = {
      gradient: await compile(createGradientGraph(objective), ['gradientSum']),
      update: await compile(createUpdateGraph(getPaddedLength(parameters)), UPDATE_OUTPUTS),
      upload: await compile(COPY_GRAPH, ['output']),
      download: await compile(COPY_GRAPH, []),
    };
    const optimizer = new DeviceOptimizer(programs, parameters);
    await optimizer.#uploadFactors('zeros', () => 0);
    await optimizer.#uploadFactors('rateFactors', ({ rateFactor = 1 }) => rateFactor);
    await optimizer.#uploadFactors('decayFactors', ({ shape, rateFactor = 1 }) =>
      shape.length > 1 ? rateFactor : 0,
    );
    return optimizer;
  }

  #getVector(name: VectorName): DeviceTensor {
    return this.#vectors.get(name) as DeviceTensor;
  }

  #replaceVector(name: VectorName, tensor: DeviceTensor): void {
    this.#vectors.get(name)?.dispose();
    this.#vectors.set(name, tensor);
  }

  async #uploadVector(name: VectorName, values: Float32Array): Promise<void> {
    const input = zeros(getPaddedLength(this.parameters));
    input.data.set(values);
    this.#replaceVector(name, (await this.programs.upload.run({ input }, {})).resident.output);
  }

  #uploadFactors(name: VectorName, getFactor: (parameter: Parameter) => number): Promise<void> {
    const { parameters } = this;
    const factors = new Float32Array(parameters.data.length);
    for (const [key, { data }] of Object.entries(parameters.createViews(factors)))
      data.fill(getFactor(parameters.values[key]));
    return this.#uploadVector(name, factors);
  }

  async #downloadVector(name: VectorName, target: Float32Array): Promise<void> {
    const { outputs } = await this.programs.download.run({}, { input: this.#getVector(name) });
    target.set(outputs.output.data.subarray(0, target.length));
  }

  async loadState({ firstMoments, secondMoments }: AdamState): Promise<void> {
    await this.#uploadVector('weights', this.parameters.data);
    await this.#uploadVector('firstMoments', firstMoments);
    await this.#uploadVector('secondMoments', secondMoments);
  }

  async addBatch(feed: Feed, random: Random, isFirst: boolean): Promise<number> {
    const vectors = {
      [WEIGHTS]: this.#getVector('weights'),
      [GRADIENT_SUM]: this.#getVector(isFirst ? 'zeros' : 'gradientSum'),
    };
    const { outputs, resident } = await this.programs.gradient.run(feed, vectors, { random });
    this.#replaceVector('gradientSum', resident.gradientSum);
    return outputs.loss.data[0];
  }

  async applyUpdate(
    count: number,
    rate: number,
    adam: AdamState,
    settings: AdamSettings,
  ): Promise<void> {
    const [firstCorrection, secondCorrection] = getBiasCorrections(adam.steps + 1, settings);
    const scalars: Record<(typeof UPDATE_SCALARS)[number], number> = {
      inverseCount: 1 / count,
      inverseClipNorm: 1 / settings.clipNorm,
      stepSize: (rate * secondCorrection) / firstCorrection,
      decayRate: rate * settings.weightDecay,
      epsilon: EPSILON * secondCorrection,
    };
    const vectors: DeviceTensors = Object.fromEntries(
      UPDATE_VECTORS.map((name) => [name, this.#getVector(name)]),
    );
    const { outputs, resident } = await this.programs.update.run(
      mapRecord(scalars, (value) => ({ data: Float32Array.of(value), shape: [1] })),
      vectors,
    );
    this.#replaceVector('weights', resident.nextWeights);
    this.#replaceVector('firstMoments', resident.nextFirstMoments);
    this.#replaceVector('secondMoments', resident.nextSecondMoments);
    checkNorm(outputs.norm.data[0], adam);
    adam.steps++;
  }

  storeWeights(): Promise<void> {
    return this.#downloadVector('weights', this.parameters.data);
  }

  async storeState({ firstMoments, secondMoments }: AdamState): Promise<void> {
    await this.storeWeights();
    await this.#downloadVector('firstMoments', firstMoments);
    await this.#downloadVector('secondMoments', secondMoments);
  }

  async dispose(): Promise<void> {
    for (const tensor of this.#vectors.values()) tensor.dispose();
    this.#vectors.clear();
    for (const program of Object.values(this.programs)) await program.dispose();
  }
}
