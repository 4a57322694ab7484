// `fewlabel relext evaluate`.
import { FewlabelError } from '@fewlabel/core';
import { RelationModel, type ExtractOptions } from '@fewlabel/relext-nt';
import { createRunControls, printResult, printWarning } from '../terminal.js';
import {
  getEngineOptions,
  loadEntities,
  loadExamples,
  type EngineFlags,
  type ExampleFlags,
} from './inputs.js';
import { messages } from './messages.js';
import { describeEvaluation, describeExtractionEvaluation } from './summaries.js';

interface EvaluateFlags
  extends
    ExampleFlags,
    EngineFlags,
    Pick<ExtractOptions, 'minConfidence' | 'symmetric' | 'negativeLabel'> {
  readonly model: string;
  readonly json?: boolean;
  readonly includeTrained?: boolean;
  readonly endToEnd?: boolean;
  readonly entities?: readonly string[];
}

const EXTRACTION_FLAGS = ['minConfidence', 'symmetric', 'entities'] as const;

export async function evaluateModel(file: string, flags: EvaluateFlags): Promise<void> {
  const { negativeLabel, includeTrained, minConfidence, symmetric, json } = flags;
  const option = EXTRACTION_FLAGS.find((name) => flags[name] !== undefined);
  if (option && !flags.endToEnd)
    throw new FewlabelError('INVALID_OPTION', messages.endToEndRequired({ option }));
  const examples = await loadExamples([file], flags, { labelled: true });
  const model = await RelationModel.load(flags.model, getEngineOptions(flags));
  const options = { negativeLabel, includeTrained, ...createRunControls() };
  if (!flags.endToEnd) {
    const result = await model.evaluate(examples, options);
    await printResult(json, result, describeEvaluation(result));
    return result.warningDetails.forEach(printWarning);
  }
  // The layout flags describe the file of examples, so they do not apply to the list of names.
  const result = await model.evaluateExtraction(examples, {
    ...options,
    minConfidence,
    symmetric,
    entities: await loadEntities({ entities: flags.entities }),
  });
  await printResult(json, result, describeExtractionEvaluation(result));
  result.warningDetails.forEach(printWarning);
}
