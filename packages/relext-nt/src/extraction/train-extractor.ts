// Completes a trained network as an extractor: its names and types, its calibration and its held-out score.
import { parseOptions } from '@fewlabel/core';
import type { EpochReport, NamedValues } from '@fewlabel/nn-runtime';
import { entitiesOf, relationTypesOf } from '@fewlabel/relation-data';
import type { RelationExample, RelationTypes } from '@fewlabel/relation-data';
import type { Encoder } from '@fewlabel/text-encoder';
import { compareTriples, scoreTriples } from '../evaluation/triple-scores.js';
import type { TripleComparison } from '../evaluation/triple-scores.js';
import { normalizeText } from '../evaluation/row-hashes.js';
import { messages } from '../messages.js';
import { getDefaultLearningRate } from '../recipes.js';
import type { DataSplit } from '../training/hold-out.js';
import { countSentences, getSpanBatchSize, getSpanEpochs } from '../training/plan.js';
import type { ExtractorReport } from '../training/report.js';
import type { Stages } from '../training/stages.js';
import { calibrateScore, fitCalibration, fitThreshold, IDENTITY } from './calibration.js';
import { extractSchema } from './extract.js';
import type { SpanExtractorState } from './extractor-state.js';
import { compileExtractor } from './extractor.js';
import { readLabel } from './pair-classes.js';

/** Triples down to this score take part in calibration. */
const MIN_CALIBRATION_SCORE = 0.02;
const UNCALIBRATED_THRESHOLD = 0.4;

/**
 * Trains span heads and new adapters on a classifier of marked pairs, which cannot extract. Distant rows get
 * that classifier's probabilities, which are less noisy than their labels.
 */
async function trainSeparateNetwork(
  stages: Stages,
  encoder: Encoder,
  rows: readonly number[],
  requestedEpochs: number | undefined,
): Promise<{ parameters: NamedValues; epochs: EpochReport[] }> {
  const { data, settings, controls } = stages;
  const distant = rows.filter((row) => row >= data.goldCount);
  const stage = messages.relabelling();
  const predictions = await stages.learner.infer(distant, 'probabilities', { ...controls, stage });
  await stages.learner.dispose();
  const predictionByRow = new Map(distant.map((row, at) => [row, predictions[at]]));
  const samples = rows.map((example) => {
    const probabilities = predictionByRow.get(example);
    const label = data.labels[example];
    return { example, target: probabilities ? { probabilities } : { label, negatives: 0 } };
  });
  const requestedRate = settings.tuning === 'lora' ? settings.learningRate : undefined;
  const epochCount = requestedEpochs ?? getSpanEpochs(data, rows, settings);
  const options = {
    epochs: epochCount,
    batchSize: getSpanBatchSize(data, rows, epochCount),
    learningRate:
      requestedRate ??
      getDefaultLearningRate(
        { representation: 'spans', tuning: 'lora' },
        encoder.architecture.width,
      ),
  };
  const learner = stages.createLearner(encoder, stages.createNetwork('spans'), 'lora');
  const stageOptions = stages.startStage(messages.trainingExtractor(), [options, rows]);
  const epochs = await learner
    .fit(samples, { ...options, ...stageOptions })
    .finally(() => learner.dispose());
  return { parameters: learner.parameters, epochs };
}

function collectRelationTypes(
  examples: readonly RelationExample[],
  noRelationLabels: readonly string[],
): RelationTypes[] {
  return relationTypesOf(examples, { noRelationLabels }).map(({ relation: label, ...types }) => {
    const { relation, reversed } = readLabel(label);
    return reversed
      ? { relation, headType: types.tailType, tailType: types.headType }
      : { relation, ...types };
  });
}

/** Returns the raw scores of the triples in the validation and in the test sentences. */
async function compareHeldOut(
  stages: Stages,
  encoder: Encoder,
  state: SpanExtractorState,
  { validation, test }: DataSplit,
): Promise<TripleComparison[]> {
  const { data, engine, controls, networkSettings } = stages;
  const extractor = await compileExtractor(engine, { ...encoder, ...networkSettings }, state);
  const settings = parseOptions(extractSchema, {
    ...controls,
    minConfidence: MIN_CALIBRATION_SCORE,
  });
  // The split omits rows whose entity pair was trained on, but a sentence's expected triples are all of its rows.
  const labelled = data.goldCount > 0 ? data.examples.slice(0, data.goldCount) : data.examples;
  const texts = labelled.map(({ text }) => normalizeText(text));
  const comparisons: TripleComparison[] = [];
  try {
    for (const rows of [validation, test]) {
      const heldOutTexts = new Set(rows.map((row) => texts[row]));
      const examples = labelled.filter((_, row) => heldOutTexts.has(texts[row]));
      comparisons.push(
        await compareTriples(extractor, examples, data.classes.isNoRelation, settings),
      );
    }
  } finally {
    await extractor.finder.dispose();
  }
  return comparisons;
}

/** Fits the calibration and the threshold on the validation sentences, and scores them on the test sentences. */
function calibrateAndScore([validation, test]: readonly TripleComparison[]): Pick<
  SpanExtractorState,
  'calibration'
> &
  Required<Pick<ExtractorReport, 'minConfidence' | 'calibrated'>> &
  Pick<ExtractorReport, 'heldOut'> {
  const outcomes = validation.extracted.map(({ confidence, isCorrect }) => ({
    score: confidence,
    isCorrect,
  }));
  const calibrated = validation.expected.length > 0;
  const calibration = calibrated ? fitCalibration(outcomes) : IDENTITY;
  const minConfidence = calibrated
    ? Math.max(
        fitThreshold(outcomes, validation.expected.length),
        Math.ceil(100 * calibrateScore(MIN_CALIBRATION_SCORE, calibration)) / 100,
      )
    : UNCALIBRATED_THRESHOLD;
  const extracted = test.extracted.filter(
    ({ confidence }) => calibrateScore(confidence, calibration) >= minConfidence,
  );
  return { calibration, calibrated, minConfidence, heldOut: scoreTriples({ ...test, extracted }) };
}

/** `encoder` has the trained classifier's weights, and is not modified. */
export async function trainExtractor(
  stages: Stages,
  encoder: Encoder,
  split: DataSplit,
  requestedEpochs?: number,
): Promise<{ state: SpanExtractorState; report: ExtractorReport }> {
  const { data, settings, networkSettings } = stages;
  const separate =
    settings.representation === 'spans'
      ? undefined
      : await trainSeparateNetwork(stages, encoder, split.training, requestedEpochs);
  await stages.learner.dispose();
  const createState = (examples: readonly RelationExample[]): SpanExtractorState => ({
    entities: entitiesOf(examples),
    relationTypes: collectRelationTypes(examples, data.classes.negativeLabels),
    entityTypes: networkSettings.entityTypes,
    calibration: IDENTITY,
    parameters: separate?.parameters,
  });
  const getTrainingState = (): SpanExtractorState =>
    createState(split.training.map((row) => data.examples[row]));
  // The score uses only the names and types of the training rows; the model stores those of all rows.
  const { calibration, ...fitted } =
    split.test.length > 0
      ? calibrateAndScore(await compareHeldOut(stages, encoder, getTrainingState(), split))
      : { calibration: IDENTITY, calibrated: false, minConfidence: UNCALIBRATED_THRESHOLD };
  const state = { ...createState(data.examples), calibration, minConfidence: fitted.minConfidence };
  const mainStage = stages.reports.find(({ stage }) => stage === messages.training().text);
  return {
    state,
    report: {
      sentences: countSentences(data, split.training),
      knownEntities: state.entities.length,
      epochs: separate?.epochs ?? mainStage?.epochs ?? [],
      ...fitted,
    },
  };
}
