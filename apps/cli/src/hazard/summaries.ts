// The hazard commands' results, as paragraphs for a person.
import type {
  Evaluation,
  HazardModel,
  LearnReport,
  Schema,
  StreamReport,
  TrainingReport,
  UnlearnReport,
  WrittenPredictions,
} from '@fewlabel/hazard-id';
import { alignColumns, formatCount, formatList, formatPercent } from '../format.js';
import { describeCoverage, describeScores } from './describe-scores.js';

function describeUnlabelled(unlabelled: number): string {
  return unlabelled > 0 ? ` Skipped ${formatCount(unlabelled, 'row')} without a label.` : '';
}

function describeColumns({
  columns,
  leftOut,
}: Pick<TrainingReport, 'columns' | 'leftOut'>): string {
  const roles = [
    ...columns.map(({ name, kind }) => ({ name, role: `Used as ${kind}:` })),
    ...leftOut.map(({ name, reason }) => ({ name, role: `Excluded (${reason}):` })),
  ];
  return alignColumns(
    Array.from(
      Map.groupBy(roles, ({ role }) => role),
      ([role, group]) => [role, formatList(group.map(({ name }) => name))],
    ),
  );
}

export function describeTraining({ training, categories, schema }: HazardModel): string[] {
  const { rows, unlabelled, heldOut } = training;
  const categoryCount = formatCount(categories.length, 'category', 'categories');
  if (rows === 0)
    return [
      `Trained on the names of ${categoryCount}, and ${formatCount(unlabelled, 'row')} without a label.`,
      describeColumns(training),
      'There are no scores without labelled rows. `fewlabel hazard queue` lists the best ones to label.',
    ];
  const heading =
    heldOut?.method === 'crossValidation'
      ? `By cross-validation on ${formatCount(heldOut.rows, 'row')}`
      : `On ${formatCount(heldOut?.rows ?? 0, 'held-out row')}`;
  return [
    `Trained on ${formatCount(rows, 'row')} in ${categoryCount}.${describeUnlabelled(unlabelled)}`,
    describeColumns(training),
    ...(heldOut
      ? describeScores(heading, heldOut, schema)
      : ['There are no scores: fewer than 10 different reports would be held out.']),
  ];
}

export function describeWrittenPredictions(
  { rows, rowsWithWarnings, accepted }: WrittenPredictions,
  file: string,
): string {
  const hint =
    rowsWithWarnings > 0
      ? ` See its warnings column for ${formatCount(rowsWithWarnings, 'row')}.`
      : '';
  const acceptance =
    accepted === undefined ? '' : ` ${accepted.toLocaleString('en')} can be accepted unread.`;
  return `Wrote ${formatCount(rows, 'row')} to ${file}.${acceptance}${hint}`;
}

export function describeLearning(report: LearnReport): string[] {
  const { learned, corrected, unchanged, unlabelled, newLabels, refitDue } = report;
  const known =
    corrected + unchanged > 0
      ? `, corrected ${corrected.toLocaleString('en')} and already knew ${unchanged.toLocaleString('en')}`
      : '';
  return [
    `Learned ${formatCount(learned, 'new row')}${known}.${describeUnlabelled(unlabelled)}`,
    newLabels.length > 0 ? `New categories: ${formatList(newLabels)}` : '',
    refitDue
      ? 'The model has outgrown its settings. Fit them again with `fewlabel hazard refit`.'
      : '',
  ];
}

export function describeUnlearning({ removed, unknown }: UnlearnReport): string {
  const rest = unknown > 0 ? ` It had not learned ${formatCount(unknown, 'other row')}.` : '';
  return `Removed ${formatCount(removed, 'row')} from the model.${rest}`;
}

export function describeEvaluation(evaluation: Evaluation, schema: Schema): string[] {
  const trained =
    evaluation.trained > 0
      ? `Excluded ${formatCount(evaluation.trained, 'row')} that the model has learned.`
      : '';
  return [
    ...describeScores(`On ${formatCount(evaluation.rows, 'unseen row')}`, evaluation, schema),
    describeCoverage(evaluation.coverage),
    (trained + describeUnlabelled(evaluation.unlabelled)).trim(),
  ];
}

export function describeStream(report: StreamReport, schema: Schema): string[] {
  const { rows, warmUp, forgetting, unlabelled, repeatLastAccuracy } = report;
  return [
    `Warmed up on ${formatCount(warmUp, 'row')}, with ${forgetting < 1 ? `forgetting ${forgetting}` : 'no forgetting'}.${describeUnlabelled(unlabelled)}`,
    describeColumns(report),
    ...describeScores(
      `On the next ${formatCount(rows, 'row')}, each predicted and then learned`,
      report,
      schema,
    ),
    `Repeating the previous row's label would be right ${formatPercent(repeatLastAccuracy)} of the time.`,
  ];
}
