// One-node ONNX models that multiply two matrices on onnxruntime-node, where it is installed.
import { hasErrorCode, onnxThreadOptions, optOutOfTelemetry } from '@fewlabel/core';
import type { InferenceSession } from 'onnxruntime-node';
import type { FloatArray, Matrix } from './matrix.js';
import type { ProductOptions } from './product.js';

type Runtime = typeof import('onnxruntime-node');
type FloatType = 'float32' | 'float64';

let runtime: Promise<Runtime | undefined> | undefined;
const sessions = new Map<string, Promise<InferenceSession>>();

/**
 * Loads onnxruntime-node. Returns `undefined` if it is absent or has no binary for this platform.
 */
export function loadRuntime(): Promise<Runtime | undefined> {
  optOutOfTelemetry();
  runtime ??= import('onnxruntime-node').catch((error: unknown) => {
    if (hasErrorCode(error, 'ERR_MODULE_NOT_FOUND', 'MODULE_NOT_FOUND', 'ERR_DLOPEN_FAILED'))
      return undefined;
    throw error;
  });
  return runtime;
}

async function createSession(
  ort: Runtime,
  type: FloatType,
  { transposeA, transposeB }: ProductOptions,
): Promise<InferenceSession> {
  const { encodeOnnxModel } = await import('@fewlabel/core/onnx');
  const attributes = { transA: transposeA ? 1 : 0, transB: transposeB ? 1 : 0 };
  const model = encodeOnnxModel({
    nodes: [{ operator: 'Gemm', inputs: ['a', 'b'], outputs: ['c'], attributes }],
    inputs: ['a', 'b'].map((name) => ({ name, type })),
    outputs: [{ name: 'c', type }],
    constants: [],
  });
  return ort.InferenceSession.create(model, {
    ...onnxThreadOptions(),
    enableCpuMemArena: false,
    enableMemPattern: false,
    logSeverityLevel: 3,
  });
}

/** Writes A B into `product`. */
export async function multiplyOnRuntime<Data extends FloatArray>(
  ort: Runtime,
  a: Matrix<Data>,
  b: Matrix<Data>,
  options: ProductOptions,
  product: Matrix<Data>,
): Promise<void> {
  const type = a.data instanceof Float32Array ? 'float32' : 'float64';
  const key = `${type} ${!options.transposeA} ${!options.transposeB}`;
  const session = sessions.get(key) ?? createSession(ort, type, options);
  sessions.set(key, session);
  const [left, right, out] = [a, b, product].map(
    ({ rows, columns, data }) => new ort.Tensor(type, data, [rows, columns]),
  );
  await (await session).run({ a: left, b: right }, { c: out });
}
