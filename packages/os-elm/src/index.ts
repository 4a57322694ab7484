// The public interface of @fewlabel/os-elm.
export { ElmClassifier, type LabelledRows } from './classifier.js';
export type { Classification, RankedLabel } from './calibration/decision.js';
export {
  calibrateScores,
  classifyScores,
  scoreCalibrationSchema,
  type ScoreCalibration,
  type ScoredClassification,
  type ScoredLabels,
} from './calibration/score-calibration.js';
export {
  MAX_KERNEL_ROWS,
  SparseRidge,
  type RidgeRow,
  type SolveOptions,
} from './sparse/sparse-ridge.js';
export { sampleCenters } from './training/rbf-centers.js';
export { HiddenLayer, type Activation, type LayerState } from './network/hidden-layer.js';
export { balancedLayer, rbfWeights } from './training/create-layer.js';
export { labelTargets, MAX_LABELS, type RowLabels } from './label-targets.js';
export { chooseRidge, leaveOneOut, marginLoss } from './training/leave-one-out.js';
export type { ClassifierOptions, ElmOptions } from './options.js';
export { ElmRegressor, type RegressionRows } from './regressor.js';
export type { Inputs } from './rows.js';

export type { SaveOptions } from './online-model.js';
export {
  classifierStateSchema,
  layerStateSchema,
  type ClassifierState,
  type RegressorState,
} from './stored-state.js';
