// Dropout masks that are sliced on the device from the precomputed mask, which is uploaded once.
// They equal the masks that the CPU draws, so a seed gives the same training run on both.
import type { Random } from '@fewlabel/core';
import type { OnnxGraph, OnnxValue } from '@fewlabel/core/onnx';
import type { DeviceProgram, DeviceTensor } from '../graph/graph.js';
import { countElements } from '../graph/values.js';
import type { MaskInput } from '../trace/trace.js';
import { drawMaskStart, DropoutMasks } from './dropout-masks.js';
import { loadOnnxRuntime } from './onnx-session.js';

interface ShapedMask {
  readonly name: string;
  readonly shape: readonly number[];
  readonly rate: number;
}

const getLongMaskName = (rate: number): string => `fewlabel_mask_${rate}`;

/** Replaces each mask input by a slice of its rate's long mask, with the bounds and shape as inputs. */
export function sliceMasksOnDevice(graph: OnnxGraph, allMasks: readonly MaskInput[]): OnnxGraph {
  const masks = allMasks.filter((mask) => graph.inputs.some(({ name }) => name === mask.name));
  const declareIntegers = (name: string, length: number): OnnxValue => ({
    name,
    type: 'int64',
    shape: [length],
  });
  const longMasks = [...new Set(masks.map(({ rate }) => getLongMaskName(rate)))];
  return {
    ...graph,
    inputs: [
      ...graph.inputs.filter((input) => !masks.some(({ name }) => name === input.name)),
      ...longMasks.map((name): OnnxValue => ({ name, type: 'float32', shape: [`${name}_length`] })),
      ...masks.flatMap(({ name, sizes }) => [
        declareIntegers(`${name}_start`, 1),
        declareIntegers(`${name}_end`, 1),
        declareIntegers(`${name}_shape`, sizes.length),
      ]),
    ],
    nodes: [
      ...masks.flatMap(({ name, rate }) => [
        {
          operator: 'Slice',
          inputs: [getLongMaskName(rate), `${name}_start`, `${name}_end`],
          outputs: [`${name}_flat`],
        },
        { operator: 'Reshape', inputs: [`${name}_flat`, `${name}_shape`], outputs: [name] },
      ]),
      ...graph.nodes,
    ],
  };
}

export class DeviceMasks {
  readonly #hostMasks = new DropoutMasks();
  readonly #longMasks = new Map<number, { length: number; tensor: DeviceTensor }>();
  #uploader?: DeviceProgram;

  constructor(private readonly compileUploader: () => Promise<DeviceProgram>) {}

  async #uploadLongMask(rate: number, size: number): Promise<DeviceTensor> {
    const data = this.#hostMasks.getLongMask(rate, size);
    const current = this.#longMasks.get(rate);
    if (current?.length === data.length) return current.tensor;
    this.#uploader ??= await this.compileUploader();
    const { resident } = await this.#uploader.run({ input: { data, shape: [data.length] } }, {});
    current?.tensor.dispose();
    this.#longMasks.set(rate, { length: data.length, tensor: resident.output });
    return resident.output;
  }

  /** Returns the inputs that `sliceMasksOnDevice` declares. */
  async draw(masks: readonly ShapedMask[], random?: Random): Promise<Record<string, DeviceTensor>> {
    const { Tensor } = loadOnnxRuntime();
    const inputs: Record<string, DeviceTensor> = {};
    for (const { name, shape, rate } of masks) {
      const [size, start] = [countElements(shape), drawMaskStart(random)];
      inputs[getLongMaskName(rate)] = await this.#uploadLongMask(rate, size);
      for (const [suffix, integers] of Object.entries({
        start: [start],
        end: [start + size],
        shape,
      }))
        inputs[`${name}_${suffix}`] = new Tensor('int64', BigInt64Array.from(integers, BigInt));
    }
    return inputs;
  }

  async dispose(): Promise<void> {
    for (const { tensor } of this.#longMasks.values()) tensor.dispose();
    this.#longMasks.clear();
    await this.#uploader?.dispose();
  }
}
