// The hazard commands that train, use or update a model: each opens the table, calls the library and prints.
import { HazardModel, readTaxonomy, writePredictions } from '@fewlabel/hazard-id';
import type { ConflictOptions, EvaluateOptions, ReadingOptions } from '@fewlabel/hazard-id';
import { checkDestination, TABLE_EXTENSIONS, type Table } from '@fewlabel/table-io';
import { prefixFlagNames, splitLayoutFlags, type TableLayoutFlags } from '../table-flags.js';
import { createRunControls, printResult, printWarning } from '../terminal.js';
import { listInputNames, loadEncoder, loadModel, openInput, openTrainingInput } from './inputs.js';
import type { DesignFlags, ModelFlags } from './inputs.js';
import { printPredictions } from './print-predictions.js';
import {
  describeEvaluation,
  describeLearning,
  describeStream,
  describeTraining,
  describeUnlearning,
  describeWrittenPredictions,
} from './summaries.js';

type LabelFlags = ModelFlags & Pick<EvaluateOptions, 'label' | 'id' | 'allReviewed'>;

export async function runTrain(
  file: string,
  flags: DesignFlags &
    ConflictOptions &
    TableLayoutFlags<'taxonomy'> & {
      out: string;
      id?: string;
      holdOut?: number;
      taxonomy?: string;
    },
): Promise<void> {
  const { out, overwrite, label, id, holdOut, conflicts, editedRows, newRows } = flags;
  await HazardModel.checkDestination(out, { overwrite });
  const [taxonomyLayout] = splitLayoutFlags(flags, 'taxonomy');
  const taxonomy =
    flags.taxonomy === undefined
      ? undefined
      : await readTaxonomy(flags.taxonomy, taxonomyLayout).catch(prefixFlagNames('taxonomy'));
  const { table, options } = await openTrainingInput(file, flags, taxonomy);
  const model = await HazardModel.train(table, {
    ...options,
    label,
    id,
    holdOut,
    conflicts,
    editedRows,
    newRows,
  });
  await model.save(out, { overwrite });
  await printResult(flags.json, { ...model.training, categories: model.categories }, [
    ...describeTraining(model),
    `Saved the model in ${out}.`,
  ]);
  model.training.warningDetails.forEach(printWarning);
}

export async function runPredict(
  file: string,
  flags: ModelFlags & {
    out?: string;
    overwrite?: boolean;
    evidence?: number;
    minPrecision?: number;
  },
): Promise<void> {
  const { out, overwrite, evidence, minPrecision, json } = flags;
  if (out !== undefined)
    await checkDestination(out, { extensions: TABLE_EXTENSIONS, inputs: [file], overwrite });
  const model = await loadModel(flags.model);
  const { table, options } = await openInput(file, flags, listInputNames(model.schema));
  if (out === undefined)
    return printPredictions(model, table, { ...options, evidence, minPrecision }, json);
  const result = await writePredictions(model, table, out, {
    ...options,
    evidence,
    minPrecision,
    overwrite,
  });
  await printResult(json, result, [describeWrittenPredictions(result, out)]);
  result.warningDetails.forEach(printWarning);
}

function openLabelledInput(
  file: string,
  flags: LabelFlags,
  { schema }: HazardModel,
): Promise<{ table: Table; options: ReadingOptions }> {
  return openInput(file, flags, [flags.label ?? schema.label, ...listInputNames(schema)]);
}

export async function runLearn(file: string, flags: LabelFlags & ConflictOptions): Promise<void> {
  const { label, id, allReviewed, conflicts, editedRows, newRows } = flags;
  const report = await HazardModel.update(
    flags.model,
    async (model) => {
      const { table, options } = await openLabelledInput(file, flags, model);
      return model.learn(table, {
        ...options,
        label,
        id,
        allReviewed,
        conflicts,
        editedRows,
        newRows,
      });
    },
    { loadEncoder },
  );
  await printResult(flags.json, report, describeLearning(report));
  report.warningDetails.forEach(printWarning);
}

export async function runRefit(flags: { model: string; json?: boolean }): Promise<void> {
  const categories = await HazardModel.update(
    flags.model,
    async (model) => {
      await model.refit(createRunControls());
      return model.categories;
    },
    { loadEncoder },
  );
  await printResult(flags.json, { categories }, [`Refitted the model in ${flags.model}.`]);
}

export async function runUnlearn(file: string, flags: LabelFlags & ConflictOptions): Promise<void> {
  const { label, id, conflicts, editedRows, newRows } = flags;
  const report = await HazardModel.update(
    flags.model,
    async (model) => {
      const { table, options } = await openLabelledInput(file, flags, model);
      return model.unlearn(table, { ...options, label, id, conflicts, editedRows, newRows });
    },
    { loadEncoder },
  );
  await printResult(flags.json, report, [describeUnlearning(report)]);
  report.warningDetails.forEach(printWarning);
}

export async function runEvaluate(file: string, flags: LabelFlags): Promise<void> {
  const { label, id, allReviewed } = flags;
  const model = await loadModel(flags.model);
  const { table, options } = await openLabelledInput(file, flags, model);
  const evaluation = await model.evaluate(table, { ...options, label, id, allReviewed });
  await printResult(flags.json, evaluation, describeEvaluation(evaluation, model.schema));
  evaluation.warningDetails.forEach(printWarning);
}

export async function runStream(
  file: string,
  flags: DesignFlags & { label: string; out?: string; warmUp?: number },
): Promise<void> {
  const { out, overwrite, label, warmUp } = flags;
  if (out !== undefined) await HazardModel.checkDestination(out, { overwrite });
  const { table, options } = await openTrainingInput(file, flags);
  const { model, report } = await HazardModel.stream(table, { ...options, label, warmUp });
  if (out !== undefined) await model.save(out, { overwrite });
  await printResult(flags.json, report, [
    ...describeStream(report, model.schema),
    out === undefined ? '' : `Saved the model in ${out}.`,
  ]);
  report.warningDetails.forEach(printWarning);
}
