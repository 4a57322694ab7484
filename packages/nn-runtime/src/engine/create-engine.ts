// Selects and starts an engine.
import { createRequire } from 'node:module';
import { FewlabelError, hasErrorCode, parseOptions } from '@fewlabel/core';
import * as z from 'zod';
import type { Engine } from '../graph/graph.js';
import { tf } from '../graph/tf.js';
import { messages } from '../messages.js';
import { createEagerEngine } from './eager-engine.js';
import { createOnnxEngine } from './onnx-engine.js';

export const TENSORFLOW_PACKAGE = '@tensorflow/tfjs-node-gpu';

/** Schema entries for the engine's options, to spread into an options schema. */
export const engineOptions = {
  /** The backend. Default: `onnx`. */
  engine: z.enum(['onnx', 'tensorflow']).default('onnx'),
  /** An execution provider of ONNX Runtime. Default: `cpu`. */
  device: z.enum(['cpu', 'cuda', 'tensorrt', 'dml', 'coreml', 'webgpu']).optional(),
  /** The precision of products with frozen weights. Default: `int8` on the CPU, else `float32`. */
  precision: z.enum(['int8', 'float16', 'float32']).optional(),
  /** ONNX Runtime's thread count. Default: one per core. */
  threads: z.int().min(1).max(1024).optional(),
};

const schema = z.strictObject(engineOptions);
/** Options of `createEngine`. */
export type EngineOptions = z.input<typeof schema>;

function loadTensorFlow(): void {
  if (tf.findBackendFactory('tensorflow')) return;
  const require = createRequire(import.meta.url);
  // The package still calls this function, which Node has removed.
  require('node:util').isNullOrUndefined ??= (value: unknown) =>
    value === null || value === undefined;
  try {
    require(TENSORFLOW_PACKAGE);
  } catch (cause) {
    const name = TENSORFLOW_PACKAGE;
    const detail = hasErrorCode(cause, 'MODULE_NOT_FOUND')
      ? messages.tensorFlowMissing({ name })
      : messages.packageLoadFailed({ name, reason: (cause as Error).message });
    throw new FewlabelError('INVALID_OPTION', detail, { cause });
  }
}

/**
 * Creates the engine that compiles and runs graphs.
 *
 * @param options - The backend, device, precision and thread count.
 * @returns The engine.
 * @throws `INVALID_OPTION` for an invalid option, or if the backend's native binary is not installed.
 * @example
 * const program = await createEngine({ precision: 'float32' }).compile(graph);
 */
export function createEngine(options?: EngineOptions): Engine {
  const { engine, device, precision, threads } = parseOptions(schema, options);
  if (engine === 'onnx') {
    const provider = device ?? 'cpu';
    return createOnnxEngine({
      device: provider,
      threads,
      precision: precision ?? (provider === 'cpu' ? 'int8' : 'float32'),
    });
  }
  if (device !== undefined || threads !== undefined || (precision ?? 'float32') !== 'float32')
    throw new FewlabelError('INVALID_OPTION', messages.onnxOnlyOptions());
  loadTensorFlow();
  return createEagerEngine('tensorflow');
}
