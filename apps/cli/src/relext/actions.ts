// The relext commands on examples: each reads them, calls the library and prints the result.
import { FewlabelError } from '@fewlabel/core';
import {
  checkExamplesDestination,
  readRelationDescriptions,
  writeExamples,
} from '@fewlabel/relation-data';
import {
  countVerdicts,
  denoise,
  RelationModel,
  withPrediction,
  withVerdict,
} from '@fewlabel/relext-nt';
import type { DenoiseOptions, TrainOptions } from '@fewlabel/relext-nt';
import { withCheckpoints } from '../checkpoints.js';
import { formatCount } from '../format.js';
import {
  clearProgress,
  createRunControls,
  printResult,
  printWarning,
  sanitizeText,
} from '../terminal.js';
import {
  getEngineOptions,
  loadExamples,
  splitExampleFlags,
  type EngineFlags,
  type ExampleFlags,
} from './inputs.js';
import type { JsonResults } from './json-results.js';
import { messages } from './messages.js';
import { describeReviewScore } from './review-actions.js';
import {
  describeDenoising,
  describePlan,
  describePredictions,
  describeTraining,
} from './summaries.js';

interface CommonFlags extends ExampleFlags, EngineFlags {
  readonly json?: boolean;
}

interface OutputFlags {
  readonly out: string;
  readonly overwrite?: boolean;
}

type TrainingFlags<Options> = Omit<Options, 'device' | 'descriptions'> &
  CommonFlags &
  OutputFlags & { readonly gold?: readonly string[]; readonly descriptions?: string };
type ModelFlags = CommonFlags & { readonly model: string };

const LABELLED = { labelled: true };

async function loadDescriptions(file?: string): Promise<DenoiseOptions['descriptions']> {
  return file === undefined ? undefined : readRelationDescriptions(file);
}

export async function trainModel(
  flags: TrainingFlags<TrainOptions> & { readonly distant?: readonly string[] },
): Promise<void> {
  const [, { out, overwrite, gold = [], distant = [], json, ...options }] =
    splitExampleFlags(flags);
  if (gold.length + distant.length === 0)
    throw new FewlabelError('INVALID_OPTION', messages.examplesRequired());
  await RelationModel.checkDestination(out, { overwrite });
  const examples = {
    gold: await loadExamples(gold, flags, LABELLED),
    distant: await loadExamples(distant, flags, LABELLED),
  };
  const trainOptions = {
    ...options,
    descriptions: await loadDescriptions(flags.descriptions),
    ...getEngineOptions(flags),
  };
  const model = await withCheckpoints(out, options.checkpoints, async (controls) => {
    const plan = await RelationModel.estimateTraining(examples, { ...trainOptions, ...controls });
    clearProgress();
    process.stderr.write(`${sanitizeText(describePlan(plan))}\n`);
    const trained = await RelationModel.train(examples, { ...trainOptions, ...controls });
    await trained.save(out, { overwrite });
    return trained;
  });
  const result: JsonResults['relext train'] = {
    ...model.training,
    relations: model.relations,
    reviewScore: model.reviewScore,
  };
  await printResult(json, result, [
    ...describeTraining(model),
    describeReviewScore(model.reviewScore, 'gold'),
    `Saved the model in ${out}.`,
  ]);
  model.training.warningDetails.forEach(printWarning);
}

export async function denoiseExamples(
  file: string,
  flags: TrainingFlags<DenoiseOptions>,
): Promise<void> {
  const [table, { out, overwrite, gold = [], json, ...options }] = splitExampleFlags(flags);
  const inputs = [file, ...gold, options.encoder ?? [], flags.descriptions ?? []].flat();
  await checkExamplesDestination(out, inputs, { overwrite });
  const examples = {
    gold: await loadExamples(gold, flags, LABELLED),
    distant: await loadExamples([file], flags, LABELLED),
  };
  const rows = await withCheckpoints(out, options.checkpoints, async (controls) => {
    const verdicts = await denoise(examples, {
      ...options,
      descriptions: await loadDescriptions(flags.descriptions),
      ...getEngineOptions(flags),
      ...controls,
    });
    const results = examples.distant.map((example, row) => withVerdict(example, verdicts[row]));
    await writeExamples(out, results, { inputs, overwrite, source: { file, ...table } });
    return results;
  });
  const counts = countVerdicts(rows);
  await printResult(
    json,
    { rows: rows.length, ...counts } satisfies JsonResults['relext denoise'],
    [
      ...describeDenoising(counts, rows),
      `Wrote ${formatCount(rows.length, 'row')} to ${out}. Sort by score to review the worst first.`,
    ],
  );
}

export async function predictRelations(
  file: string,
  flags: ModelFlags & Partial<OutputFlags>,
): Promise<void> {
  const { out, overwrite, json } = flags;
  if (out !== undefined) await checkExamplesDestination(out, [file], { overwrite });
  const examples = await loadExamples([file], flags, { labelled: false });
  const model = await RelationModel.load(flags.model, getEngineOptions(flags));
  const predictions = await model.predict(examples, createRunControls());
  const rows = examples.map((example, row) => withPrediction(example, predictions[row]));
  if (out === undefined) {
    const records: JsonResults['relext predict'] = examples.map(({ id, text, h, t }, row) => ({
      id,
      text,
      h,
      t,
      ...predictions[row],
    }));
    return printResult(json, records, json ? [] : [describePredictions(rows)]);
  }
  const source = { file, ...splitExampleFlags(flags)[0] };
  await writeExamples(out, rows, { inputs: [file], overwrite, source });
  await printResult(json, { rows: rows.length }, [
    `Wrote ${formatCount(rows.length, 'row')} to ${out}.`,
  ]);
}

export async function exportModel(flags: ModelFlags & OutputFlags): Promise<void> {
  const { out, overwrite, json } = flags;
  const { signal } = createRunControls();
  const model = await RelationModel.load(flags.model);
  signal?.throwIfAborted();
  await model.exportOnnx(out, { overwrite });
  await printResult(json, { out } satisfies JsonResults['relext export'], [`Wrote ${out}.`]);
}
