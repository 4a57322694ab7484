// Tests each device and engine with a small graph, and finds the command that would enable it.
import { existsSync } from 'node:fs';
import { describeError, type Message } from '@fewlabel/core';
import { tf } from '../graph/tf.js';
import { messages } from '../messages.js';
import { createEngine, TENSORFLOW_PACKAGE } from './create-engine.js';
import { getCudaInstaller, runTestGraph } from './onnx-session.js';

/** The platforms on which onnxruntime-node has each provider. */
const PLATFORMS: Readonly<Record<string, RegExp>> = {
  webgpu: /^(linux-x64|win32-|darwin-)/,
  cuda: /^linux-x64/,
  tensorrt: /^linux-x64/,
  dml: /^win32-/,
  coreml: /^darwin-/,
};

/** The result of `checkRuntime`. */
export interface RuntimeCheck {
  /** Whether it computed a result, and is not a software adapter. */
  readonly works: boolean;
  /** Why it does not work. */
  readonly reason?: Message;
  /** A shell command that installs what is missing. Absent if the hardware or platform is the cause. */
  readonly command?: string;
}

function hasNvidiaGpu(): boolean {
  return existsSync('/dev/nvidiactl') || existsSync('/usr/lib/wsl/lib/libcuda.so.1');
}

function getVulkanCommand(): string | undefined {
  if (process.platform !== 'linux') return undefined;
  // NVIDIA's driver includes its Vulkan driver, but not the loaders that it needs.
  if (hasNvidiaGpu()) return 'apt install libvulkan1 libegl1 libxext6';
  return existsSync('/dev/dri') ? 'apt install libvulkan1 mesa-vulkan-drivers' : undefined;
}

function explainFailure(device: string, error: unknown): RuntimeCheck {
  const reason = describeError(error);
  if (device === 'webgpu') {
    const command = getVulkanCommand();
    return {
      works: false,
      reason: /adapter/i.test(reason.text) ? messages.noAdapter() : reason,
      command,
    };
  }
  if (device !== 'cuda' && device !== 'tensorrt') return { works: false, reason };
  if (!hasNvidiaGpu()) return { works: false, reason: messages.noNvidiaGpu() };
  const isProviderMissing = /providers_\w+\.so: cannot open|no available backend/.test(reason.text);
  return {
    works: false,
    reason,
    command: isProviderMissing ? `node "${getCudaInstaller()}"` : undefined,
  };
}

async function checkTensorFlow(): Promise<RuntimeCheck> {
  try {
    const program = await createEngine({ engine: 'tensorflow' }).compile({
      inputs: { x: { shape: [2] } },
      build: ({ inputs }) => ({ sum: tf.sum(inputs.x) }),
    });
    await program.run({ x: { data: Float32Array.of(1, 2), shape: [2] } }).finally(program.dispose);
    return { works: true };
  } catch (error) {
    const failure = describeError(error);
    const isMissing = failure.code === 'runtime.tensorFlowMissing';
    const reason = isMissing ? messages.packageMissing({ name: TENSORFLOW_PACKAGE }) : failure;
    return { works: false, reason, command: `npm install ${TENSORFLOW_PACKAGE}` };
  }
}

/**
 * Runs a small graph on a device of ONNX Runtime, or on the TensorFlow engine. A faulty native
 * driver can end the process, so call it in a child process if that must be survived.
 *
 * @param name - `cpu`, `webgpu`, `cuda`, `tensorrt`, `dml`, `coreml` or `tensorflow`.
 * @returns Whether it works, and otherwise the reason and the command that would enable it.
 * @example
 * const device = (await checkRuntime('webgpu')).works ? 'webgpu' : 'cpu';
 */
export async function checkRuntime(name: string): Promise<RuntimeCheck> {
  if (name === 'tensorflow') return checkTensorFlow();
  const platform = `${process.platform}-${process.arch}`;
  if (PLATFORMS[name]?.test(platform) === false)
    return { works: false, reason: messages.unsupportedPlatform({ platform }) };
  try {
    const { isSoftware } = await runTestGraph(name);
    if (!isSoftware) return { works: true };
    return { works: false, reason: messages.onlySoftwareAdapter(), command: getVulkanCommand() };
  } catch (error) {
    return explainFailure(name, error);
  }
}
