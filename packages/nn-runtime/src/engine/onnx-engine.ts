// Traces a graph once and runs it on ONNX Runtime.

import { FewlabelError } from '@fewlabel/core';
import { encodeOnnxModel, type OnnxConstant, type OnnxGraph } from '@fewlabel/core/onnx';
import type { InferenceSession, Tensor } from 'onnxruntime-node';
import { messages } from '../messages.js';
import { DeviceMasks, sliceMasksOnDevice } from './device-masks.js';
import { DropoutMasks } from './dropout-masks.js';
import {
  COPY_GRAPH,
  resolveSizes,
  type DeviceProgram,
  type Engine,
  type Graph,
  type Program,
} from '../graph/graph.js';
import { createSession, explainRunError, loadOnnxRuntime } from './onnx-session.js';
import { traceGraph, type MaskInput, type Precision } from '../trace/trace.js';
import { countElements, type Feed, type Values } from '../graph/values.js';

export interface OnnxSettings {
  readonly device: string;
  readonly precision: Precision;
  readonly threads?: number;
}

/** A protocol buffer is limited to 2 GiB; 16 MiB are reserved for the graph's nodes. */
const MAX_MODEL_BYTES = 2 ** 31 - 2 ** 24;

function toOrtTensor({ data, shape }: Feed[string]): Tensor {
  const { Tensor } = loadOnnxRuntime();
  return new Tensor(data instanceof Int32Array ? 'int32' : 'float32', data, shape);
}

function encodeWithinLimit(graph: OnnxGraph): Uint8Array {
  const byteCount = graph.constants.reduce((bytes, { data }) => bytes + data.byteLength, 0);
  if (byteCount > MAX_MODEL_BYTES) {
    throw new FewlabelError(
      'LIMIT_EXCEEDED',
      messages.constantsTooLarge({ byteCount, maxBytes: MAX_MODEL_BYTES }),
    );
  }
  return encodeOnnxModel(graph);
}

/** Finds the embedding tables. On the CPU they are fed as inputs, which avoids copying them. */
function findLookupTables({ nodes, constants }: OnnxGraph): OnnxConstant[] {
  const lookedUp = new Set(
    nodes.flatMap(({ operator, inputs }) => (operator === 'Gather' ? inputs[0] : [])),
  );
  return constants.filter(({ name, type }) => type === 'float32' && lookedUp.has(name));
}

/** Starts a session. The traced graph and its quantized weights can be collected once this returns. */
async function loadGraph(
  graph: Graph,
  settings: OnnxSettings,
  residentOutputs: readonly string[],
): Promise<{
  session: InferenceSession;
  tableFeed: Feed;
  masks: MaskInput[];
}> {
  const traced = traceGraph(graph, settings.precision);
  const { masks } = traced;
  const onnx = settings.device === 'webgpu' ? sliceMasksOnDevice(traced.onnx, masks) : traced.onnx;
  const tables = settings.device === 'cpu' ? findLookupTables(onnx) : [];
  const constants = onnx.constants.filter((constant) => !tables.includes(constant));
  const session = await createSession(
    encodeWithinLimit({ ...onnx, constants, inputs: [...onnx.inputs, ...tables] }),
    { ...settings, shapesVary: true, residentOutputs },
  );
  return {
    session,
    masks,
    tableFeed: Object.fromEntries(
      tables.map(({ name, shape, data }) => [name, { shape, data: data as Float32Array }]),
    ),
  };
}

async function compileGraph(
  graph: Graph,
  settings: OnnxSettings,
  residentOutputs: readonly string[] = [],
): Promise<DeviceProgram> {
  const { session, tableFeed, masks } = await loadGraph(graph, settings, residentOutputs);
  const hostMasks = new DropoutMasks();
  const deviceMasks =
    settings.device === 'webgpu'
      ? new DeviceMasks(() => compileGraph(COPY_GRAPH, settings, ['output']))
      : undefined;
  return {
    async run(feed, resident, { random, into } = {}) {
      const inputs = Object.entries(graph.inputs).filter(([name]) => !(name in resident));
      const namedSizes = resolveSizes({ inputs: Object.fromEntries(inputs) }, feed);
      const shapedMasks = masks.map(({ name, sizes, rate }) => {
        const shape = sizes.map(
          ({ factor, names }) =>
            factor * countElements(names.map((size) => namedSizes.get(size) as number)),
        );
        return { name, shape, rate };
      });
      const values = { ...feed, ...tableFeed };
      const tensors = { ...resident, ...(await deviceMasks?.draw(shapedMasks, random)) } as Record<
        string,
        Tensor
      >;
      if (!deviceMasks)
        for (const { name, shape, rate } of shapedMasks)
          values[name] = hostMasks.draw(shape, rate, random);
      const results = await session
        .run(
          Object.fromEntries(
            session.inputNames.map((name) => [name, tensors[name] ?? toOrtTensor(values[name])]),
          ),
          Object.fromEntries(
            session.outputNames.map((name) => [
              name,
              into?.[name] ? toOrtTensor(into[name]) : null,
            ]),
          ),
        )
        .catch(explainRunError);
      const outputs: Record<string, Values> = {};
      for (const [name, result] of Object.entries(results))
        if (!residentOutputs.includes(name))
          outputs[name] = into?.[name] ?? { data: result.data as Float32Array, shape: result.dims };
      return {
        outputs,
        resident: Object.fromEntries(residentOutputs.map((name) => [name, results[name]])),
      };
    },
    async dispose() {
      await deviceMasks?.dispose();
      await session.release();
    },
  };
}

export function createOnnxEngine(settings: OnnxSettings): Engine {
  loadOnnxRuntime(); // a missing binary fails here, before any download or training
  return {
    async compile(graph): Promise<Program> {
      const { run, dispose } = await compileGraph(graph, settings);
      return { run: async (feed, options) => (await run(feed, {}, options)).outputs, dispose };
    },
    ...(settings.device === 'webgpu' && {
      compileResident: (graph, residentOutputs) => compileGraph(graph, settings, residentOutputs),
    }),
  };
}

/**
 * Traces a graph to an ONNX model.
 *
 * @param graph - The graph.
 * @param precision - `float32` uses only standard operators; `int8` requires ONNX Runtime.
 * @returns The bytes of an ONNX file.
 * @throws `LIMIT_EXCEEDED` if the constants exceed 2 GB.
 * @example
 * await writeFile('model.onnx', exportOnnx(graph));
 */
export function exportOnnx(graph: Graph, precision: Precision = 'float32'): Uint8Array {
  return encodeWithinLimit(traceGraph(graph, precision).onnx);
}
