// The public interface of @fewlabel/nn-runtime.
export { createEngine, engineOptions, type EngineOptions } from './engine/create-engine.js';
export { createEagerEngine } from './engine/eager-engine.js';
export { exportOnnx } from './engine/onnx-engine.js';
export { checkRuntime, type RuntimeCheck } from './engine/check-runtime.js';
export type {
  DeviceProgram,
  DeviceTensor,
  DeviceTensors,
  Engine,
  Graph,
  InputType,
  Program,
  RunOptions,
} from './graph/graph.js';
export type { Scope } from './graph/scope.js';
export { tf } from './graph/tf.js';
export {
  mapRecord,
  namedValuesSchema,
  valuesSchema,
  zeros,
  type Feed,
  type NamedValues,
  type Values,
} from './graph/values.js';
export { findModelFile, ModelRepository, type FindOptions } from './hub/repository.js';
export { createImageSampler, type RgbImage, type SampleGrid } from './import/image-sampler.js';
export { loadNetwork, type Network, type NetworkOptions } from './import/network.js';
export { readModelWeights, readWeights } from './import/safetensors.js';
export { convertTfliteToOnnx } from './import/tflite.js';
export type { Precision } from './trace/trace.js';
export { adamStateSchema, type AdamState } from './training/adamw.js';
export { Checkpoint, type CheckpointLocation } from './training/checkpoint.js';
export { epochReportSchema, type EpochReport } from './training/fit-state.js';
export type { FitOptions } from './training/fit-options.js';
export { Parameters, type Parameter } from './training/parameters.js';
export type { Objective } from './training/optimizer.js';
export { Trainer, type TrainingData } from './training/trainer.js';
