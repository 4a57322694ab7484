// Writes ONNX model files. The field numbers are those of onnx.proto.
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';

/** The `TensorProto.DataType` number of each element type. */
export const ONNX_TYPES = {
  float32: 1,
  uint8: 2,
  int8: 3,
  int32: 6,
  int64: 7,
  bool: 9,
  float64: 11,
};
const IR_VERSION = 9;
const OPERATOR_SET = 20;

/** The element type of a tensor. */
export type OnnxType = keyof typeof ONNX_TYPES;
/** The value of a node's attribute. A plain number is an integer. */
export type OnnxAttribute = number | string | readonly number[] | { readonly float: number };

/** One operator call in a graph. */
export interface OnnxNode {
  /** An operator, after its domain if it has one: `MatMul`, `com.microsoft.BiasGelu`. */
  readonly operator: string;
  /** The names of the values that it reads. */
  readonly inputs: readonly string[];
  /** The names of the values that it produces. */
  readonly outputs: readonly string[];
  /** The operator's attributes, by name. */
  readonly attributes?: Readonly<Record<string, OnnxAttribute>>;
}

/** An input or output of a graph. */
export interface OnnxValue {
  /** The name that nodes refer to. */
  readonly name: string;
  /** The element type. */
  readonly type: OnnxType;
  /** A string names a size that is known only when the model runs. */
  readonly shape?: readonly (number | string)[];
}

/** A tensor that is stored in the model file. */
export interface OnnxConstant extends OnnxValue {
  /** The size of each dimension. */
  readonly shape: readonly number[];
  /** The elements, in row-major order. */
  readonly data: ArrayBufferView;
}

/** A computation graph. */
export interface OnnxGraph {
  /** The operator calls, in topological order. */
  readonly nodes: readonly OnnxNode[];
  /** The values that the caller feeds. */
  readonly inputs: readonly OnnxValue[];
  /** The values that a run returns. */
  readonly outputs: readonly OnnxValue[];
  /** The weights. */
  readonly constants: readonly OnnxConstant[];
}

type Field = readonly [
  number,
  number | string | { readonly float: number } | Uint8Array | ProtoMessage,
];
type ProtoMessage = readonly Field[];

/** The message's bytes as chunks, so that weights are copied only once. */
function encodeProto(message: ProtoMessage): Uint8Array[] {
  return message.flatMap(([field, value]) => {
    const writeTag = (type: WireType): BinaryWriter => new BinaryWriter().tag(field, type);
    if (typeof value === 'number') return writeTag(WireType.Varint).int64(value).finish();
    if (typeof value === 'string') return writeTag(WireType.LengthDelimited).string(value).finish();
    if ('float' in value) return writeTag(WireType.Bit32).float(value.float).finish();
    const chunks = value instanceof Uint8Array ? [value] : encodeProto(value);
    const length = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
    return [writeTag(WireType.LengthDelimited).uint32(length).finish(), ...chunks];
  });
}

function repeatField(field: number, values: readonly Field[1][]): ProtoMessage {
  return values.map((value) => [field, value]);
}

function getDomain({ operator }: OnnxNode): string {
  return operator.split('.').slice(0, -1).join('.');
}

// prettier-ignore
function buildAttribute([name, value]: [string, OnnxAttribute]): ProtoMessage {
  if (typeof value === 'number') return [[1, name], [20, 2], [3, value]];
  if (typeof value === 'string') return [[1, name], [20, 3], [4, value]];
  if ('float' in value) return [[1, name], [20, 1], [2, value]];
  return [[1, name], [20, 7], ...repeatField(8, value)];
}

function buildNode(node: OnnxNode): ProtoMessage {
  return [
    ...repeatField(1, node.inputs),
    ...repeatField(2, node.outputs),
    [4, node.operator.slice(node.operator.lastIndexOf('.') + 1)],
    ...repeatField(5, Object.entries(node.attributes ?? {}).map(buildAttribute)),
    [7, getDomain(node)],
  ];
}

// prettier-ignore
function buildValueInfo({ name, type, shape }: OnnxValue): ProtoMessage {
  const sizes = shape?.map((size): ProtoMessage => [[typeof size === 'number' ? 1 : 2, size]]);
  const tensorType: ProtoMessage = [[1, ONNX_TYPES[type]], ...repeatField(2, sizes ? [repeatField(1, sizes)] : [])];
  return [[1, name], [2, [[1, tensorType]]]];
}

function buildInitializer({ name, type, shape, data }: OnnxConstant): ProtoMessage {
  const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return [...repeatField(1, shape), [2, ONNX_TYPES[type]], [8, name], [9, bytes]];
}

/**
 * Serializes a graph as an ONNX model, with operator set 20.
 *
 * @param graph - The nodes, inputs, outputs and constants.
 * @returns The bytes of a `.onnx` file.
 * @example
 * await writeFile('model.onnx', encodeOnnxModel(graph));
 */
// prettier-ignore
export function encodeOnnxModel(graph: OnnxGraph): Uint8Array {
  const { nodes, inputs, outputs, constants } = graph;
  const graphProto: ProtoMessage = [
    ...repeatField(1, nodes.map(buildNode)),
    [2, 'fewlabel'],
    ...repeatField(5, constants.map(buildInitializer)),
    ...repeatField(11, inputs.map(buildValueInfo)),
    ...repeatField(12, outputs.map(buildValueInfo)),
  ];
  const operatorSets = [...new Set(['', ...nodes.map(getDomain)])].map(
    (domain): ProtoMessage => [[1, domain], [2, domain === '' ? OPERATOR_SET : 1]],
  );
  return Buffer.concat(encodeProto([[1, IR_VERSION], [7, graphProto], ...repeatField(8, operatorSets)]));
}
