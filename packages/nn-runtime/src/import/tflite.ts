// Converts a floating-point TensorFlow Lite image model to an ONNX graph.
import { FewlabelError } from '@fewlabel/core';
import { messages } from '../messages.js';
import type { OnnxGraph } from '@fewlabel/core/onnx';
import { Recording } from '../trace/recording.js';
import { FlatTable } from './flat-table.js';
import {
  createUnsupportedError,
  OPERATORS,
  WIDENING_CODES,
  type Operand,
} from './tflite-operators.js';
import { getShape, readStoredValues } from './tflite-tensors.js';

const MODEL = { operatorCodes: 1, subgraphs: 2, buffers: 4 };
const SUBGRAPH = { tensors: 0, inputs: 1, outputs: 2, operators: 3 };
const OPERATOR = { code: 0, inputs: 1, outputs: 2, options: 4 };

/**
 * Converts a floating-point TensorFlow Lite image model to an ONNX graph.
 *
 * @param bytes - The content of a `.tflite` file.
 * @param outputIndices - The outputs to keep; nodes that only the others need are pruned. Default: all.
 * @returns The graph, for core's `encodeOnnxModel`.
 * @throws `INVALID_MODEL` for a corrupt file, an unsupported operator or an index out of range.
 * @example
 * const graph = convertTfliteToOnnx(await readFile('model.tflite'), [0]);
 */
export function convertTfliteToOnnx(
  bytes: Uint8Array,
  outputIndices?: readonly number[],
): OnnxGraph {
  const model = FlatTable.readRoot(bytes, 'TFL3');
  const codes = model
    .readTables(MODEL.operatorCodes)
    .map((code) => Math.max(code.readByte(0), code.readInteger(3)));
  const [subgraph] = model.readTables(MODEL.subgraphs);
  const [tensors, buffers] = [
    subgraph.readTables(SUBGRAPH.tensors),
    model.readTables(MODEL.buffers),
  ];
  const [input] = subgraph.readIntegers(SUBGRAPH.inputs);
  const graph = new Recording({ input: { shape: getShape(tensors[input]) } });
  const operands = tensors.map((tensor): Operand => {
    const [shape, values] = [getShape(tensor), readStoredValues(tensor, buffers)];
    return { shape, values, name: values ? graph.addFloats({ data: values, shape }) : 'input' };
  });
  for (const operator of subgraph.readTables(SUBGRAPH.operators)) {
    const code = codes[operator.readInteger(OPERATOR.code)];
    const inputs = operator.readIntegers(OPERATOR.inputs).map((index) => operands[index]);
    const [output] = operator.readIntegers(OPERATOR.outputs);
    if (Object.values(WIDENING_CODES).includes(code)) operands[output] = inputs[0];
    else if (code in OPERATORS) {
      const { shape } = operands[output];
      const options = operator.readTable(OPERATOR.options) as FlatTable;
      const result = OPERATORS[code](graph, inputs, options, shape);
      operands[output] = { shape, ...(typeof result === 'string' ? { name: result } : result) };
    } else throw createUnsupportedError('BuiltinOperator', code);
  }
  const outputs = subgraph.readIntegers(SUBGRAPH.outputs).map((index) => operands[index]);
  return graph.finish(
    (outputIndices ?? [...outputs.keys()]).map((index) => {
      if (!outputs[index])
        throw new FewlabelError(
          'INVALID_MODEL',
          messages.outputOutOfRange({ index, outputCount: outputs.length }),
        );
      const { name: source, shape } = outputs[index];
      return { name: `output${index}`, type: 'float32', shape, source };
    }),
  );
}
