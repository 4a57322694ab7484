// Runs all stages of training, and returns what the model stores.
import { parseOptions } from '@fewlabel/core';
import type { Engine } from '@fewlabel/nn-runtime';
import { mergeGoldRows, type RelationExample } from '@fewlabel/relation-data';
import type { TextTokenizer } from '@fewlabel/text-encoder';
import { findCompatibleLabels } from '../classifier/label-sets.js';
import { collectLabelSets } from '../denoising/entity-pairs.js';
import { hashRows } from '../evaluation/row-hashes.js';
import { trainExtractor } from '../extraction/train-extractor.js';
import type { ModelState } from '../model-state.js';
import { applyRecipe, trainSchema, type Settings, type TrainOptions } from '../options.js';
import { selectNoiseKind } from './noise-kind.js';
import { addPhraseHead } from './phrase-head.js';
import { runPipeline } from './pipeline.js';
import { withStages } from './stages.js';
import { joinExamples, type RelationData, type TrainingSet } from './training-set.js';

interface TrainedState {
  readonly state: ModelState;
  readonly tokenizer: TextTokenizer;
  readonly engine: Engine;
  /** Gold rows that were withheld for the score, and that the model must still learn as reviews. */
  readonly withheldGold: readonly RelationExample[];
}

export function parseTrainingInputs(
  examples: RelationData,
  options: TrainOptions | undefined,
): [TrainingSet, Settings] {
  const parsed = parseOptions(trainSchema, options);
  const data = joinExamples(examples, { skipDropped: true, negativeLabels: parsed.negativeLabel });
  return [data, applyRecipe(parsed)];
}

export function trainModelState(data: TrainingSet, settings: Settings): Promise<TrainedState> {
  return withStages(data, settings, async (stages) => {
    const { report, split } = await runPipeline(stages, settings.holdOut ?? 0);
    const { tokenizer, maxTokens, fallbackStart } = stages.networkSettings;
    const { architecture } = stages.pretrained;
    const encoder = { architecture, weights: stages.learner.mergeWeights() };
    const extractor = settings.extraction
      ? await trainExtractor(stages, encoder, split, settings.extractionEpochs ?? settings.epochs)
      : undefined;
    const learnsPhrases =
      report.denoising &&
      settings.representation === 'spans' &&
      selectNoiseKind(data, settings) === 'pair';
    const state: ModelState = {
      architecture,
      weights: learnsPhrases
        ? addPhraseHead(encoder.weights, data, split.training, settings.seed)
        : encoder.weights,
      relations: data.classes.names,
      negativeLabels: data.classes.negativeLabels,
      trainedRowHashes: hashRows(
        [...split.training, ...split.validation].map((row) => data.examples[row]),
      ),
      compatibleLabels: findCompatibleLabels(
        collectLabelSets(data.examples, data.labels, data.classes.noRelation),
      ),
      representation: settings.representation,
      maxTokens,
      fallbackStart,
      tokenizer: Buffer.from(tokenizer.definition),
      training: { ...report, extraction: extractor?.report },
      extractor: extractor?.state,
    };
    const withheldGold = (split.learnsTestRows ? split.test : []).map((row) => {
      const { text, h, t } = data.examples[row];
      return { text, h, t, relation: data.classes.names[data.labels[row]] };
    });
    return {
      state,
      tokenizer,
      engine: stages.engine,
      withheldGold: mergeGoldRows([withheldGold], settings.negativeLabel),
    };
  });
}
