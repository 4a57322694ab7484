// Runs a pretrained network from an ONNX or TensorFlow Lite file.
import { readFile } from 'node:fs/promises';
import { describeError, FewlabelError, parseOptions } from '@fewlabel/core';
import { encodeOnnxModel } from '@fewlabel/core/onnx';
import { messages } from '../messages.js';
import * as z from 'zod';
import { engineOptions } from '../engine/create-engine.js';
import { createSession, loadOnnxRuntime } from '../engine/onnx-session.js';
import type { Values } from '../graph/values.js';
import { convertTfliteToOnnx } from './tflite.js';

const schema = z.strictObject({
  /** An execution provider of ONNX Runtime. Default: `cpu`. */
  device: engineOptions.device,
  /** ONNX Runtime's thread count. Default: one per core. */
  threads: engineOptions.threads,
  /** The indices of the outputs to compute. Default: all. */
  outputs: z.array(z.int().min(0)).optional(),
});

/** Options of `loadNetwork`. */
export type NetworkOptions = z.input<typeof schema>;

/** A network with one float32 input. */
export interface Network {
  /** The shape of the input. A string names a dynamic size. */
  readonly inputShape: readonly (number | string)[];
  /** Computes the selected outputs, in order. */
  run(input: Values): Promise<Values[]>;
  /** Releases the session. */
  dispose(): Promise<void>;
}

/**
 * Loads a pretrained network with one float32 input.
 *
 * @param file - An `.onnx` file. A file with any other extension is read as TensorFlow Lite.
 * @param options - The device, thread count and output indices.
 * @returns The network.
 * @throws `INVALID_MODEL` for a corrupt or unsupported file; `INVALID_OPTION` for an unavailable device.
 * @example
 * const network = await loadNetwork('pose_landmark_full.tflite', { outputs: [0] });
 * const [landmarks] = await network.run(image);
 */
export async function loadNetwork(file: string, options?: NetworkOptions): Promise<Network> {
  const { device = 'cpu', threads, outputs } = parseOptions(schema, options);
  const { Tensor } = loadOnnxRuntime();
  const isTflite = !/\.onnx$/i.test(file);
  try {
    const model = isTflite
      ? encodeOnnxModel(convertTfliteToOnnx(await readFile(file), outputs))
      : file;
    const session = await createSession(model, { device, threads, shapesVary: false });
    const [input, ...others] = session.inputMetadata;
    if (!input.isTensor || input.type !== 'float32' || others.length > 0) {
      await session.release();
      throw new FewlabelError(
        'INVALID_MODEL',
        messages.invalidNetworkInputs({ inputCount: 1 + others.length }),
      );
    }
    const { outputNames } = session;
    const names = isTflite || !outputs ? outputNames : outputs.map((index) => outputNames[index]);
    return {
      inputShape: input.shape,
      async run({ data, shape }) {
        const results = await session.run({ [input.name]: new Tensor(data, shape) }, names);
        return names.map((name) => ({
          data: results[name].data as Float32Array,
          shape: results[name].dims,
        }));
      },
      dispose: () => session.release(),
    };
  } catch (cause) {
    if (cause instanceof FewlabelError && cause.code !== 'INVALID_MODEL') throw cause;
    const message = messages.networkLoadFailed({ reason: describeError(cause) });
    throw new FewlabelError('INVALID_MODEL', message, { file, cause });
  }
}
