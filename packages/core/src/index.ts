// The public interface of @fewlabel/core.
export {
  describeError,
  deserializeError,
  FewlabelError,
  hasErrorCode,
  serializeError,
  type ErrorCode,
  type SerializedError,
} from './errors.js';
export {
  createPrivateDirectory,
  getCacheDirectory,
  PRIVATE_FILE_MODE,
  syncDirectory,
} from './fs/directories.js';
export { checkOverwrite, writeOutputFile, type OverwriteOptions } from './fs/output-file.js';
export { replaceFile, type FileWriter } from './fs/replace-file.js';
export { claimTemporaryPath } from './fs/temporary-path.js';
export { explainWriteError } from './fs/write-errors.js';
export { createTextMessage } from './messages/catalog.js';
export {
  addLocation,
  createWarningFields,
  formatMessage,
  type ErrorLocation,
  type FormatOptions,
  type Language,
  type Message,
  type WarningFields,
} from './messages/message.js';
export { removeCheckpoints, stageFolder } from './model-store/checkpoints.js';
export type { ModelRevision } from './model-store/commit.js';
export { checkModelDestination, isModelFolder, type ModelFormat } from './model-store/manifest.js';
export { loadModel, saveModel, type SaveModelOptions } from './model-store/model-store.js';
export { listSafetensors, readTensorFile, type StoredTensor } from './model-store/safetensors.js';
export { onnxThreadOptions, optOutOfTelemetry } from './onnx/session-options.js';
export {
  createProgress,
  reportProgress,
  type Progress,
  type ProgressUpdate,
  type RunControls,
} from './progress.js';
export { mixBits, Random, type RandomState } from './random.js';
export { Turns } from './serial-queue.js';
export {
  controlOptions,
  controlSchema,
  functionOption,
  messageSchema,
  parseOptions,
  parseStoredState,
  seedOption,
  tensorSchemas,
  withMessage,
} from './validation.js';
