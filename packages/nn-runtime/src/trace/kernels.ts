// Each TensorFlow.js kernel as ONNX nodes, with the shape and type of its result.
import { ONNX_TYPES, type OnnxType } from '@fewlabel/core/onnx';
import { tf } from '../graph/tf.js';
import { countElements } from '../graph/values.js';
import type { Recording } from './recording.js';

/** A tensor that has a name in the recording in place of values. */
export interface Traced {
  readonly name: string;
  readonly shape: readonly number[];
  readonly dtype: OnnxType & tf.DataType;
}

/** The attributes that TensorFlow.js passes. Each kernel receives only its own. */
export interface KernelAttributes {
  readonly alpha: number;
  readonly axis: number;
  readonly batchDims: number;
  readonly dim: number;
  readonly dtype: Traced['dtype'];
  readonly keepDims: boolean;
  readonly numOrSizeSplits: number | number[];
  readonly numSegments: number;
  readonly perm: number[];
  readonly reductionIndices?: number | number[];
  readonly shape: number[];
  readonly transposeA: boolean;
  readonly transposeB: boolean;
}

/** Kernels that take a list of tensors get it as inputs "0", "1" and so on. */
type Kernel = (
  graph: Recording,
  inputs: Record<string, Traced>,
  attributes: KernelAttributes,
) => Traced | Traced[];

const {
  assertAndGetBroadcastShape: broadcast,
  computeOutShape,
  computeOutAndReduceShapes,
  prepareSplitSize,
} = tf.backend_util;

/** A WebGPU shader may have only eight buffers, and Split binds its input, its sizes and every output. */
const MAX_SPLIT_OUTPUTS = 6;

function resolveAxis({ shape }: Traced, axis: number): number {
  return axis < 0 ? axis + shape.length : axis;
}

function reshape(graph: Recording, x: Traced, shape: readonly number[]): Traced {
  if (tf.util.arraysEqual([...x.shape], [...shape])) return x;
  const oneVaries = shape.filter((size) => graph.isDynamic(size)).length === 1;
  const sizes = graph.addShape(
    oneVaries ? shape.map((size) => (graph.isDynamic(size) ? -1 : size)) : shape,
  );
  return { ...x, shape, name: graph.addNode('Reshape', [x.name, sizes]) };
}

function transpose(graph: Recording, x: Traced, perm: readonly number[]): Traced {
  if (perm.every((axis, index) => axis === index)) return x;
  return {
    ...x,
    shape: perm.map((axis) => x.shape[axis]),
    name: graph.addNode('Transpose', [x.name], { perm }),
  };
}

function cast(graph: Recording, x: Traced, dtype: Traced['dtype']): Traced {
  return x.dtype === dtype
    ? x
    : { ...x, dtype, name: graph.addNode('Cast', [x.name], { to: ONNX_TYPES[dtype] }) };
}

function fill(graph: Recording, { shape, dtype }: Omit<Traced, 'name'>, value: number): Traced {
  const name = graph.addNode('Expand', [graph.addScalar(value), graph.addShape(shape)]);
  return cast(graph, { name, shape, dtype: 'float32' }, dtype);
}

function concat(graph: Recording, tensors: readonly Traced[], axis: number): Traced {
  const varying = tensors.map(({ shape }) =>
    graph.factorize(shape.at(axis) as number).names.join(),
  );
  if (new Set(varying).size > 1)
    throw new RangeError('a named size cannot be joined to another size');
  const shape = computeOutShape(
    tensors.map((item) => [...item.shape]),
    resolveAxis(tensors[0], axis),
  );
  return {
    ...tensors[0],
    shape,
    name: graph.addNode(
      'Concat',
      tensors.map(({ name }) => name),
      { axis },
    ),
  };
}

function split(graph: Recording, x: Traced, sizes: readonly number[], axis: number): Traced[] {
  if (sizes.length > MAX_SPLIT_OUTPUTS && !graph.isDynamic(x.shape[axis])) {
    let end = 0;
    return sizes.map((size) => {
      const bounds = [end, (end += size), axis].map((bound) => graph.addIntegers([bound]));
      return {
        ...x,
        name: graph.addNode('Slice', [x.name, ...bounds]),
        shape: x.shape.with(axis, size),
      };
    });
  }
  return graph
    .addNodeWithOutputs(sizes.length, 'Split', [x.name, graph.addShape(sizes)], { axis })
    .map((name, item) => ({ ...x, name, shape: x.shape.with(axis, sizes[item]) }));
}

function expandDims(graph: Recording, x: Traced, axis: number): Traced {
  return reshape(graph, x, x.shape.toSpliced(axis < 0 ? axis + x.shape.length + 1 : axis, 0, 1));
}

/** Applies the operators in sequence. */
function createUnaryKernel(...operators: string[]): Kernel {
  return (graph, { x }) => ({
    ...x,
    name: operators.reduce((name, operator) => graph.addNode(operator, [name]), x.name),
  });
}

function createBinaryKernel(operator: string, dtype?: 'bool'): Kernel {
  return (graph, { a, b }) => ({
    name: graph.addNode(operator, [a.name, b.name]),
    shape: broadcast([...a.shape], [...b.shape]),
    dtype: dtype ?? a.dtype,
  });
}

function createReductionKernel(operator: string): Kernel {
  return (graph, { x }, { axis: sumAxes, reductionIndices, keepDims }) => {
    // Max passes its axes as `reductionIndices`; Sum and Mean pass a number, an array or null as `axis`.
    const axes = tf.util.parseAxisParam((sumAxes ?? reductionIndices) as number | number[], [
      ...x.shape,
    ]);
    if (axes.length === 0) return x;
    const [reducedShape] = computeOutAndReduceShapes([...x.shape], axes);
    return {
      ...x,
      shape: keepDims
        ? x.shape.map((size, axis) => (axes.includes(axis) ? 1 : size))
        : reducedShape,
      name: graph.addNode(operator, [x.name, graph.addIntegers(axes)], {
        keepdims: keepDims ? 1 : 0,
      }),
    };
  };
}

export const KERNELS: Readonly<Record<string, Kernel>> = {
  Identity: createUnaryKernel(),
  Neg: createUnaryKernel('Neg'),
  Exp: createUnaryKernel('Exp'),
  Log: createUnaryKernel('Log'),
  Sqrt: createUnaryKernel('Sqrt'),
  Erf: createUnaryKernel('Erf'),
  Tanh: createUnaryKernel('Tanh'),
  Sigmoid: createUnaryKernel('Sigmoid'),
  Softplus: createUnaryKernel('Softplus'),
  Abs: createUnaryKernel('Abs'),
  Relu: createUnaryKernel('Relu'),
  Step: (graph, { x }, { alpha }: { alpha: number }) => {
    const isPositive = graph.addNode('Greater', [x.name, graph.addScalar(0)]);
    // ONNX Runtime's Where makes three passes over the data, and its Cast makes one.
    if (alpha === 0) return cast(graph, { ...x, name: isPositive, dtype: 'bool' }, 'float32');
    return {
      ...x,
      name: graph.addNode('Where', [isPositive, graph.addScalar(1), graph.addScalar(alpha)]),
    };
  },
  Square: (graph, { x }) => ({ ...x, name: graph.addNode('Mul', [x.name, x.name]) }),
  Add: createBinaryKernel('Add'),
  Sub: createBinaryKernel('Sub'),
  Multiply: createBinaryKernel('Mul'),
  RealDiv: createBinaryKernel('Div'),
  Equal: createBinaryKernel('Equal', 'bool'),
  Sum: createReductionKernel('ReduceSum'),
  Mean: createReductionKernel('ReduceMean'),
  Max: createReductionKernel('ReduceMax'),
  Softmax: (graph, { logits }, { dim }: { dim: number }) => ({
    ...logits,
    name: graph.addNode('Softmax', [logits.name], { axis: dim }),
  }),
  Cast: (graph, { x }, { dtype }) => cast(graph, x, dtype),
  OnesLike: (graph, { x }) => fill(graph, x, 1),
  ZerosLike: (graph, { x }) => fill(graph, x, 0),
  Reshape: (graph, { x }, { shape }: { shape: number[] }) =>
    reshape(graph, x, tf.util.inferFromImplicitShape(shape, countElements(x.shape))),
  ExpandDims: (graph, { input }, { dim }: { dim: number }) => expandDims(graph, input, dim),
  Transpose: (graph, { x }, { perm }: { perm: number[] }) => transpose(graph, x, perm),
  Concat: (graph, tensors, { axis }: { axis: number }) =>
    concat(graph, Object.values(tensors), axis),
  SplitV: (
    graph,
    { x },
    { numOrSizeSplits, axis }: { numOrSizeSplits: number | number[]; axis: number },
  ) =>
    split(
      graph,
      x,
      prepareSplitSize(
        { dataId: {}, shape: [...x.shape], dtype: x.dtype },
        numOrSizeSplits,
        resolveAxis(x, axis),
      ),
      resolveAxis(x, axis),
    ),
  BatchMatMul(
    graph,
    { a, b },
    { transposeA, transposeB }: { transposeA: boolean; transposeB: boolean },
  ) {
    const swapLastAxes = (x: Traced): Traced => {
      const last = x.shape.length - 1;
      return transpose(graph, x, [...x.shape.keys()].toSpliced(last - 1, 2, last, last - 1));
    };
    const [left, right] = [transposeA ? swapLastAxes(a) : a, transposeB ? swapLastAxes(b) : b];
    const batch = broadcast(left.shape.slice(0, -2), right.shape.slice(0, -2));
    const shape = [...batch, ...left.shape.slice(-2, -1), ...right.shape.slice(-1)];
    return { ...a, shape, name: graph.addNode('MatMul', [left.name, right.name]) };
  },
  GatherV2(graph, { x, indices }, { axis, batchDims }: { axis: number; batchDims: number }) {
    if (batchDims !== 0) throw new RangeError('tf.gather cannot be traced with batchDims');
    const shape = x.shape.toSpliced(resolveAxis(x, axis), 1, ...indices.shape);
    return { ...x, shape, name: graph.addNode('Gather', [x.name, indices.name], { axis }) };
  },
  // The gradient of a gather. ScatterND would add repeated rows from several threads at once.
  UnsortedSegmentSum(graph, { x, segmentIds }, { numSegments }: { numSegments: number }) {
    const sums = fill(graph, { ...x, shape: x.shape.with(0, numSegments) }, 0);
    const column = reshape(
      graph,
      segmentIds,
      x.shape.map((size, axis) => (axis === 0 ? size : 1)),
    );
    const indices = graph.addNode('Expand', [column.name, graph.addShape(x.shape)]);
    return {
      ...sums,
      name: graph.addNode('ScatterElements', [sums.name, indices, x.name], { reduction: 'add' }),
    };
  },
};
