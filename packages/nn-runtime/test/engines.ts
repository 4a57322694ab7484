import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { Random } from '@fewlabel/core';
import { createEngine, createEagerEngine, tf, zeros } from '../src/index.js';

tf.enableProdMode(); // suppresses the hint to install a faster backend

function isInstalled(name) {
  try {
    return Boolean(createRequire(import.meta.url).resolve(name));
  } catch {
    return false;
  }
}

/** tools/setup-tensorflow.sh installs it. */
export const hasTensorFlow = isInstalled('@tensorflow/tfjs-node-gpu');

/** Chromium's software Vulkan driver, which `npm test` installs. It runs WebGPU without a GPU. */
export const swiftShaderManifest = ['/usr/lib/chromium', '/opt/google/chrome']
  .map((directory) => `${directory}/vk_swiftshader_icd.json`)
  .find(existsSync);
if (swiftShaderManifest) {
  process.env.VK_DRIVER_FILES ??= swiftShaderManifest;
  process.env.XDG_RUNTIME_DIR ??= tmpdir();
}

export const reference = createEagerEngine('cpu');
export const onnx = createEngine({ precision: 'float32' });
export const engines = Object.entries({
  onnx,
  ...(swiftShaderManifest && { webgpu: createEngine({ device: 'webgpu' }) }),
  ...(hasTensorFlow && { tensorflow: createEngine({ engine: 'tensorflow' }) }),
});

export function createRandomValues(shape, seed = 1) {
  const random = new Random(seed);
  return { shape, data: zeros(...shape).data.map(() => random.normal()) };
}

export async function runOnce(engine, graph, feed, options?) {
  const program = await engine.compile(graph);
  return program.run(feed, options).finally(() => program.dispose());
}
