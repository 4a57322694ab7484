// TensorFlow Lite's operators as ONNX nodes. Images stay channels-last between operators, and
// ONNX Runtime cancels the transposes around each. Field numbers are those of schema.fbs.
import { FewlabelError } from '@fewlabel/core';
import { messages } from '../messages.js';
import type { OnnxNode } from '@fewlabel/core/onnx';
import type { Recording } from '../trace/recording.js';
import { zeros, type Values } from '../graph/values.js';
import type { FlatTable } from './flat-table.js';

export interface Operand {
  readonly name: string;
  readonly shape: readonly number[];
  /** Present for a constant. */
  readonly values?: Float32Array;
  /** The same image with zero channels added, to fill ONNX Runtime's blocks. */
  readonly blocked?: string;
  /** The image before it was padded, for a convolution to pad itself. */
  readonly unpadded?: { readonly image: Operand; readonly pads: readonly number[] };
}

type Operator = (
  graph: Recording,
  inputs: Operand[],
  options: FlatTable,
  outputShape: readonly number[],
) => string | Omit<Operand, 'shape'>;

const VALID = 1;
const [NO_ACTIVATION, RELU, RELU6] = [0, 1, 3];
const TO_CHANNELS_FIRST = [0, 3, 1, 2];
/** Convolutions take ONNX Runtime's fast layout only with a multiple of this many channels. */
const BLOCK = 16;

export function createUnsupportedError(field: string, value: number): FewlabelError {
  return new FewlabelError('INVALID_MODEL', messages.unsupportedTfliteValue({ field, value }));
}

function countPaddingChannels(channels: number): number {
  return (BLOCK - (channels % BLOCK)) % BLOCK;
}

/** Returns the operand with and without padding channels. The unused form's nodes are pruned. */
function fromBlocked(graph: Recording, blocked: string, channels: number): Omit<Operand, 'shape'> {
  const bounds = [0, channels, 3].map((bound) => graph.addIntegers([bound]));
  const name = countPaddingChannels(channels)
    ? graph.addNode('Slice', [blocked, ...bounds])
    : blocked;
  return { name, blocked };
}

function activate(graph: Recording, name: string, kind: number): string {
  if (kind === NO_ACTIVATION) return name;
  if (kind === RELU) return graph.addNode('Relu', [name]);
  if (kind === RELU6) return graph.addNode('Clip', [name, graph.addScalar(0), graph.addScalar(6)]);
  throw createUnsupportedError('fused_activation_function', kind);
}

function applyChannelsFirst(
  graph: Recording,
  x: { name: string },
  apply: (name: string) => string,
): string {
  const result = apply(graph.addNode('Transpose', [x.name], { perm: TO_CHANNELS_FIRST }));
  return graph.addNode('Transpose', [result], { perm: [0, 2, 3, 1] });
}

/** Convolutions and pools start with the same three options. */
function readWindowAttributes(options: FlatTable): OnnxNode['attributes'] {
  return {
    auto_pad: options.readByte(0) === VALID ? 'VALID' : 'SAME_UPPER',
    strides: [options.readInteger(2), options.readInteger(1)],
  };
}

/** A kernel as [outputs, inputs, height, width], with zeros for the added channels. */
function arrangeKernel(
  { shape, values }: Operand,
  isDepthwise: boolean,
  outputs: number,
  inputs: number,
): Values {
  const [, height, width, depth] = shape;
  const [kernel, area] = [zeros(outputs, inputs, height, width), height * width];
  const stored = values as Float32Array;
  for (let tap = 0, from = 0; from < stored.length; tap++) {
    let to = (isDepthwise ? 0 : Math.floor(tap / area) * inputs * area) + (tap % area);
    for (const end = from + depth; from < end; to += area) kernel.data[to] = stored[from++];
  }
  return kernel;
}

function createConvolution(isDepthwise: boolean): Operator {
  const activation = isDepthwise ? 4 : 3;
  return (graph, [input, kernel, bias], options, [, , , channels]) => {
    const dilation =
      options.readInteger(activation + 1, 1) * options.readInteger(activation + 2, 1);
    if (dilation !== 1)
      throw createUnsupportedError('dilation_w_factor × dilation_h_factor', dilation);
    if (isDepthwise && channels !== input.shape[3])
      throw createUnsupportedError('depth_multiplier', channels / input.shape[3]);
    const unpadded = options.readByte(0) === VALID ? input.unpadded : undefined;
    const x = unpadded?.image ?? input;
    const extraIn = x.blocked ? countPaddingChannels(x.shape[3]) : 0;
    const extraOut = isDepthwise ? extraIn : countPaddingChannels(channels);
    const [outputs, inputs] = [channels + extraOut, isDepthwise ? 1 : x.shape[3] + extraIn];
    const biases = zeros(outputs);
    biases.data.set(bias.values as Float32Array);
    const parameters = [arrangeKernel(kernel, isDepthwise, outputs, inputs), biases].map((values) =>
      graph.addFloats(values),
    );
    const attributes = {
      ...readWindowAttributes(options),
      ...(unpadded && { auto_pad: 'NOTSET', pads: unpadded.pads }),
      group: isDepthwise ? x.shape[3] + extraIn : 1,
    };
    const result = applyChannelsFirst(graph, { name: x.blocked ?? x.name }, (name) => {
      const convolved = graph.addNode('Conv', [name, ...parameters], attributes);
      return activate(graph, convolved, options.readByte(activation));
    });
    return extraOut === countPaddingChannels(channels)
      ? fromBlocked(graph, result, channels)
      : result;
  };
}

/** Operators that only expand stored weights to dense float32, which `readStoredValues` has done. */
export const WIDENING_CODES = { DEQUANTIZE: 6, DENSIFY: 124 };

export const OPERATORS: Readonly<Record<number, Operator>> = {
  0: (graph, [a, b], options, shape) => {
    const add = (...names: string[]): string =>
      activate(graph, graph.addNode('Add', names), options.readByte(0));
    return a.blocked && b.blocked && a.shape[3] === b.shape[3]
      ? fromBlocked(graph, add(a.blocked, b.blocked), shape[3])
      : add(a.name, b.name);
  },
  2: (graph, operands, options) => {
    const names = operands.map(({ name }) => name);
    const joined = graph.addNode('Concat', names, { axis: options.readInteger(0) });
    return activate(graph, joined, options.readByte(1));
  },
  3: createConvolution(false),
  4: createConvolution(true),
  5: (graph, [x], options) =>
    applyChannelsFirst(graph, x, (name) =>
      graph.addNode('DepthToSpace', [name], { blocksize: options.readInteger(0) }),
    ),
  14: (graph, [x]) => graph.addNode('Sigmoid', [x.name]),
  17: (graph, [x], options) =>
    applyChannelsFirst(graph, x, (name) => {
      const kernel = { kernel_shape: [options.readInteger(4), options.readInteger(3)] };
      const pooled = graph.addNode('MaxPool', [name], {
        ...readWindowAttributes(options),
        ...kernel,
      });
      return activate(graph, pooled, options.readByte(5));
    }),
  22: (graph, [x], _, shape) => graph.addNode('Reshape', [x.name, graph.addIntegers(shape)]),
  23: (graph, [x], options, shape) => {
    const sizes = graph.addIntegers(TO_CHANNELS_FIRST.map((axis) => shape[axis]));
    const unaligned = options.readByte(3) ? 'half_pixel' : 'asymmetric';
    return applyChannelsFirst(graph, x, (name) =>
      graph.addNode('Resize', [name, '', '', sizes], {
        mode: 'linear',
        coordinate_transformation_mode: options.readByte(2) ? 'align_corners' : unaligned,
      }),
    );
  },
  34: (graph, [x, { values }]) => {
    const pairs = [...(values as Float32Array)];
    const pads = [0, 1].flatMap((side) => pairs.filter((_, i) => i % 2 === side));
    const name = graph.addNode('Pad', [x.name, graph.addIntegers(pads)]);
    const isSpatial = pads.length === 8 && [0, 3, 4, 7].every((i) => pads[i] === 0);
    return isSpatial
      ? { name, unpadded: { image: x, pads: [1, 2, 5, 6].map((i) => pads[i]) } }
      : name;
  },
};
