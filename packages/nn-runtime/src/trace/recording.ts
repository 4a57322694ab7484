// An ONNX graph under construction.
import type { OnnxConstant, OnnxGraph, OnnxNode, OnnxValue } from '@fewlabel/core/onnx';
import type { Graph } from '../graph/graph.js';
import type { Values } from '../graph/values.js';

/**
 * TensorFlow.js shapes are numbers, so each named size is traced as a large prime. A size that is a
 * multiple of one is then known to vary, and is computed from the inputs when the graph runs.
 */
const PLACEHOLDER_SIZES = [50021, 50023, 50033, 50047, 50051, 50053];

/** A size as an integer times some named sizes. */
export interface Size {
  readonly factor: number;
  readonly names: readonly string[];
}

export class Recording {
  readonly #nodes: OnnxNode[] = [];
  readonly #inputs: OnnxValue[] = [];
  readonly #constants = new Map<string, () => Omit<OnnxConstant, 'name'>>();
  readonly #namedSizes = new Map<string, { placeholder: number; input: string; axis: number }>();
  readonly #known = new Map<unknown, readonly string[]>();
  #count = 0;

  constructor(inputs: Graph['inputs']) {
    for (const [input, { shape, dtype = 'float32' }] of Object.entries(inputs)) {
      this.#inputs.push({ name: input, type: dtype, shape });
      shape.forEach((size, axis) => {
        if (typeof size === 'number' || this.#namedSizes.has(size)) return;
        const placeholder = PLACEHOLDER_SIZES.at(this.#namedSizes.size);
        if (!placeholder)
          throw new RangeError(`a graph can have ${PLACEHOLDER_SIZES.length} named sizes`);
        this.#namedSizes.set(size, { placeholder, input, axis });
      });
    }
  }

  /** Names for `count` new values, or those already made for an equal `key`. */
  #memoize(key: unknown, count: number, make: (names: string[]) => void): readonly string[] {
    const known = this.#known.get(key);
    if (known) return known;
    const names = Array.from({ length: count }, () => `fewlabel_${this.#count++}`);
    make(names);
    this.#known.set(key, names);
    return names;
  }

  addNodeWithOutputs(
    count: number,
    operator: string,
    inputs: readonly string[],
    attributes: OnnxNode['attributes'] = {},
  ): readonly string[] {
    return this.#memoize(JSON.stringify([operator, inputs, attributes, count]), count, (outputs) =>
      this.#nodes.push({ operator, inputs, outputs, attributes }),
    );
  }

  addNode(
    operator: string,
    inputs: readonly string[],
    attributes?: OnnxNode['attributes'],
  ): string {
    return this.addNodeWithOutputs(1, operator, inputs, attributes)[0];
  }

  /** A constant, whose content is computed only if an output depends on it. */
  addConstant(key: unknown, content: () => Omit<OnnxConstant, 'name'>): string {
    return this.#memoize(key, 1, ([name]) => this.#constants.set(name, content))[0];
  }

  addIntegers(list: readonly number[]): string {
    return this.addConstant(`integers ${list}`, () => ({
      type: 'int64',
      shape: [list.length],
      data: BigInt64Array.from(list, BigInt),
    }));
  }

  addFloats(values: Values): string {
    return this.addConstant(values, () => ({ type: 'float32', ...values }));
  }

  addScalar(value: number): string {
    return this.addConstant(`float ${value}`, () => ({
      type: 'float32',
      shape: [],
      data: Float32Array.of(value),
    }));
  }

  /** A float input that the engine feeds, besides the graph's own. */
  addInput(shape: readonly number[]): string {
    return this.#memoize(Symbol(), 1, ([name]) =>
      this.#inputs.push({ name, type: 'float32', shape: this.getDeclaredShape(shape) }),
    )[0];
  }

  /** The shape that TensorFlow.js sees for a declared one. */
  getTracedShape(shape: readonly (number | string)[]): number[] {
    return shape.map(
      (size) => this.#namedSizes.get(size as string)?.placeholder ?? (size as number),
    );
  }

  getDeclaredShape(shape: readonly number[]): (number | string)[] {
    return shape.map((size) => {
      const { factor, names } = this.factorize(size);
      return names.length === 0 ? size : (factor === 1 ? names : [factor, ...names]).join('*');
    });
  }

  factorize(size: number): Size {
    const names: string[] = [];
    for (const [name, { placeholder }] of this.#namedSizes) {
      for (; size > 0 && size % placeholder === 0; size /= placeholder) names.push(name);
    }
    return { factor: size, names };
  }

  isDynamic(size: number): boolean {
    return this.factorize(size).names.length > 0;
  }

  /** Records a 1-D tensor of `shape`, with its dynamic sizes computed from the inputs. */
  addShape(shape: readonly number[]): string {
    if (!shape.some((size) => this.isDynamic(size))) return this.addIntegers(shape);
    const axisSizes = shape.map((size) => {
      const { factor, names } = this.factorize(size);
      const terms = [...this.#namedSizes].flatMap(([name, { input, axis }]) =>
        names
          .filter((other) => other === name)
          .map(() => this.addNode('Shape', [input], { start: axis, end: axis + 1 })),
      );
      if (factor !== 1 || terms.length === 0) terms.push(this.addIntegers([factor]));
      return terms.reduce((product, term) => this.addNode('Mul', [product, term]));
    });
    return this.addNode('Concat', axisSizes, { axis: 0 });
  }

  /** Returns the graph, pruned of the nodes, inputs and constants that no output depends on. */
  finish(outputs: readonly (OnnxValue & { readonly source: string })[]): OnnxGraph {
    const needed = new Set(outputs.map(({ source }) => source));
    const nodes = this.#nodes.toReversed().filter((node) => {
      const isLive = node.outputs.some((name) => needed.has(name));
      if (isLive) for (const name of node.inputs) needed.add(name);
      return isLive;
    });
    const naming = outputs.map(({ name, source }) => ({
      operator: 'Identity',
      inputs: [source],
      outputs: [name],
    }));
    return {
      nodes: [...nodes.reverse(), ...naming],
      inputs: this.#inputs.filter(({ name }) => needed.has(name)),
      outputs,
      constants: [...this.#constants].flatMap(([name, content]) =>
        needed.has(name) ? { name, ...content() } : [],
      ),
    };
  }
}
