// What a training step needs from an engine, and its implementation with the weights in host memory.
import type { Random } from '@fewlabel/core';
import type { Engine, Graph, Program } from '../graph/graph.js';
import type { Scope } from '../graph/scope.js';
import { tf } from '../graph/tf.js';
import type { Feed, NamedValues } from '../graph/values.js';
import { stepAdam, type AdamSettings, type AdamState } from './adamw.js';
import type { Parameters } from './parameters.js';

/** What a `Trainer` minimizes. */
export interface Objective {
  /** The trainable weights. */
  readonly parameters: Parameters;
  /** The inputs besides the parameters, which `scope.inputs` holds too. */
  readonly inputs: Graph['inputs'];
  /** The loss summed over the batch. */
  loss(scope: Scope): tf.Tensor;
}

/** Computes gradients and applies AdamW, to weights that may be a copy in a device's memory. */
export interface Optimizer {
  /** Copies the parameters and the moments to the device. */
  loadState(adam: AdamState): Promise<void>;
  /** Adds the gradient of one batch to the sum, or replaces the sum if `isFirst`. Returns the loss. */
  addBatch(feed: Feed, random: Random, isFirst: boolean): Promise<number>;
  /** Applies one update with the sum divided by `count`, and increments `adam.steps`. */
  applyUpdate(count: number, rate: number, adam: AdamState, settings: AdamSettings): Promise<void>;
  /** Copies the weights back into the parameters. */
  storeWeights(): Promise<void>;
  /** Copies the weights and the moments back. */
  storeState(adam: AdamState): Promise<void>;
  dispose(): Promise<void>;
}

const getGradientName = (parameter: string): string => `gradient/${parameter}`;

function createGradientGraph({ parameters, inputs, loss }: Objective): Graph {
  const names = Object.keys(parameters.values);
  return {
    inputs: { ...inputs, ...parameters.inputs },
    build(scope) {
      const { value, grads } = tf.valueAndGrads(() => loss(scope))(
        names.map((name) => scope.inputs[name]),
      );
      return {
        loss: value,
        ...Object.fromEntries(names.map((name, i) => [getGradientName(name), grads[i]])),
      };
    },
  };
}

/** Updates the parameters in place, so there is nothing to copy. */
export class HostOptimizer implements Optimizer {
  /** Index 0 accumulates a step's gradient. Index 1, allocated on demand, receives each further batch's. */
  readonly #gradients: { data: Float32Array; outputs: NamedValues }[] = [];

  private constructor(
    private readonly program: Program,
    private readonly parameters: Parameters,
  ) {}

  static async create(engine: Engine, objective: Objective): Promise<HostOptimizer> {
    return new HostOptimizer(
      await engine.compile(createGradientGraph(objective)),
      objective.parameters,
    );
  }

  #getGradientBuffer(index: number): { data: Float32Array; outputs: NamedValues } {
    if (!this.#gradients[index]) {
      const data = new Float32Array(this.parameters.data.length);
      const views = Object.entries(this.parameters.createViews(data));
      this.#gradients[index] = {
        data,
        outputs: Object.fromEntries(views.map(([name, view]) => [getGradientName(name), view])),
      };
    }
    return this.#gradients[index];
  }

  async addBatch(feed: Feed, random: Random, isFirst: boolean): Promise<number> {
    const sum = this.#getGradientBuffer(0).data;
    const { data: gradient, outputs: into } = this.#getGradientBuffer(isFirst ? 0 : 1);
    const { loss } = await this.program.run(
      { ...feed, ...this.parameters.values },
      { random, into },
    );
    if (!isFirst) for (let i = 0; i < sum.length; i++) sum[i] += gradient[i];
    return loss.data[0];
  }

  async applyUpdate(
    count: number,
    rate: number,
    adam: AdamState,
    settings: AdamSettings,
  ): Promise<void> {
    stepAdam(this.parameters, this.#getGradientBuffer(0).data, count, rate, adam, settings);
  }

  async loadState(): Promise<void> {}

  async storeWeights(): Promise<void> {}

  async storeState(): Promise<void> {}

  dispose(): Promise<void> {
    return this.program.dispose();
  }
}
