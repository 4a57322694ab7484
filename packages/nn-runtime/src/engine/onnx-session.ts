// Loads ONNX Runtime and starts its sessions.
import { createRequire } from 'node:module';
import { FewlabelError, hasErrorCode, onnxThreadOptions, optOutOfTelemetry } from '@fewlabel/core';
import { encodeOnnxModel } from '@fewlabel/core/onnx';
import type { InferenceSession } from 'onnxruntime-node';
import { messages } from '../messages.js';
import { isDriverExplicit, isSoftwareAdapter } from './adapter.js';

optOutOfTelemetry();

interface SessionSettings {
  readonly device: string;
  readonly threads?: number;
  readonly shapesVary: boolean;
  /** For WebGPU, the outputs that stay in the device's memory. */
  readonly residentOutputs?: readonly string[];
}

type OnnxRuntime = typeof import('onnxruntime-node');

const WEBGPU_PROVIDER = { name: 'webgpu', enableMatmulFp32Accumulation: true } as const;

const require = createRequire(import.meta.url);
const verifiedDevices = new Set(['cpu']);
let runtime: OnnxRuntime | undefined;

/** Loads the native module on first use, so that importing this package works without it. */
export function loadOnnxRuntime(): OnnxRuntime {
  try {
    return (runtime ??= require('onnxruntime-node') as OnnxRuntime);
  } catch (cause) {
    const platform = `${process.platform}-${process.arch}`;
    const detail = !hasErrorCode(cause, 'MODULE_NOT_FOUND')
      ? messages.packageLoadFailed({ name: 'onnxruntime-node', reason: (cause as Error).message })
      : platform === 'darwin-x64'
        ? messages.intelMacUnsupported()
        : messages.onnxBinaryMissing({ platform });
    throw new FewlabelError('INVALID_OPTION', detail, { cause });
  }
}

function startSession(
  model: string | Uint8Array,
  { device, threads, shapesVary, residentOutputs }: SessionSettings,
): Promise<InferenceSession> {
  return loadOnnxRuntime().InferenceSession.create(model as Uint8Array, {
    executionProviders: [device === 'webgpu' ? WEBGPU_PROVIDER : device],
    ...(residentOutputs?.length && {
      preferredOutputLocation: Object.fromEntries(
        residentOutputs.map((name) => [name, 'gpu-buffer' as const]),
      ),
    }),
    ...onnxThreadOptions(threads),
    enableMemPattern: !shapesVary, // the option caches a memory plan per input shape
    logSeverityLevel: 4,
  });
}

/**
 * Runs a ReduceMax, because ONNX Runtime detects a missing cuDNN only when a node needs it. Returns
 * whether the device is a software adapter.
 */
export async function runTestGraph(device: string): Promise<{ isSoftware: boolean }> {
  const { Tensor } = loadOnnxRuntime();
  const shape = [2, 2];
  const model = encodeOnnxModel({
    nodes: [{ operator: 'ReduceMax', inputs: ['x'], outputs: ['largest'] }],
    inputs: [{ name: 'x', type: 'float32', shape }],
    outputs: [{ name: 'largest', type: 'float32' }],
    constants: [],
  });
  const session = await startSession(model, { device, threads: 1, shapesVary: false });
  try {
    await session.run({ x: new Tensor(Float32Array.of(1, 2, 3, 4), shape) });
    return { isSoftware: device === 'webgpu' && isSoftwareAdapter() };
  } finally {
    await session.release();
  }
}

export function getCudaInstaller(): string {
  return require.resolve('onnxruntime-node/script/install.js');
}

/** A WebGPU adapter without the feature shader-f16 fails only when such a node first runs. */
export function explainRunError(cause: unknown): never {
  if (!(cause instanceof Error && cause.message.includes('requires f16'))) throw cause;
  throw new FewlabelError('INVALID_OPTION', messages.float16Unsupported(), { cause });
}

/** Tests `device` without a user's model, so that device errors and model errors are distinct. */
async function checkDevice(device: string): Promise<void> {
  if (verifiedDevices.has(device)) return;
  try {
    if ((await runTestGraph(device)).isSoftware && !isDriverExplicit())
      throw new FewlabelError('INVALID_OPTION', messages.softwareAdapter());
  } catch (cause) {
    if (cause instanceof FewlabelError) throw cause;
    const reason = (cause as Error).message.trim();
    // The message names the installer, because `npm rebuild` skips it when install scripts are disabled.
    const detail =
      device === 'cuda'
        ? messages.cudaUnavailable({
            reason,
            installer: getCudaInstaller(),
          })
        : messages.deviceUnavailable({ device, reason });
    throw new FewlabelError('INVALID_OPTION', detail, { cause });
  }
  verifiedDevices.add(device);
}

/** `model` is an ONNX file's path or its bytes. */
export async function createSession(
  model: string | Uint8Array,
  settings: SessionSettings,
): Promise<InferenceSession> {
  await checkDevice(settings.device);
  return startSession(model, settings);
}
