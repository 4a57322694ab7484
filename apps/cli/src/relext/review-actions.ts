// The relext commands of the review loop: queue, learn and unlearn.
import { checkExamplesDestination, writeExamples } from '@fewlabel/relation-data';
import { RelationModel, withQueueEntry } from '@fewlabel/relext-nt';
import type { LearnResult, QueueOptions, ReviewScore } from '@fewlabel/relext-nt';
import { formatCount, formatPercent } from '../format.js';
import { createRunControls, printResult, printWarning } from '../terminal.js';
import { getEngineOptions, loadExamples, type EngineFlags, type ExampleFlags } from './inputs.js';
import type { JsonResults } from './json-results.js';

interface ModelFlags extends ExampleFlags, EngineFlags {
  readonly model: string;
  readonly json?: boolean;
}

const UNLABELLED = { labelled: false };

export function describeReviewScore(score: ReviewScore | undefined, kind: string): string {
  if (!score) return '';
  const { rows, microF1, interval, before } = score;
  return `Cross-validated on ${formatCount(rows, `${kind} row`)}: micro-F1 ${formatPercent(microF1)} (95% interval ${formatPercent(interval.lower)} to ${formatPercent(interval.upper)}), against ${formatPercent(before)} without learning them.`;
}

export async function queueExamples(
  file: string,
  flags: ModelFlags & QueueOptions & { readonly out: string; readonly overwrite?: boolean },
): Promise<void> {
  const { out, overwrite, count, seed } = flags;
  await checkExamplesDestination(out, [file], { overwrite });
  const examples = await loadExamples([file], flags, UNLABELLED);
  const model = await RelationModel.load(flags.model, getEngineOptions(flags));
  const entries = await model.queue(examples, { count, seed, ...createRunControls() });
  const rows = entries.map((entry) => withQueueEntry(examples[entry.index], entry));
  await writeExamples(out, rows, { inputs: [file], overwrite });
  await printResult(flags.json, { rows: rows.length } satisfies JsonResults['relext queue'], [
    rows.length === 0
      ? `The model has learned a review of every row, so ${out} has none.`
      : `Wrote ${formatCount(rows.length, 'row')} to ${out}. Fill in the relation of each, and pass the file to relext learn.`,
  ]);
}

async function updateModel(
  file: string,
  flags: ModelFlags,
  method: 'learn' | 'unlearn',
  describeChange: (result: LearnResult) => string,
): Promise<void> {
  const examples = await loadExamples([file], flags, UNLABELLED);
  const model = await RelationModel.load(flags.model, getEngineOptions(flags));
  const result = await model[method](examples, createRunControls());
  await model.save(flags.model);
  await printResult(flags.json, result, [
    `${describeChange(result)} The model in ${flags.model} now has ${formatCount(result.reviewedRows, 'review')}.`,
    result.unreviewed > 0 ? `Skipped ${formatCount(result.unreviewed, 'unreviewed row')}.` : '',
    describeReviewScore(result.score, 'reviewed'),
  ]);
  result.warningDetails.forEach(printWarning);
}

export function learnReviews(file: string, flags: ModelFlags): Promise<void> {
  return updateModel(
    file,
    flags,
    'learn',
    ({ learned }) => `Learned ${formatCount(learned, 'new or changed review')}.`,
  );
}

export function unlearnReviews(file: string, flags: ModelFlags): Promise<void> {
  return updateModel(
    file,
    flags,
    'unlearn',
    ({ learned }) => `Removed ${formatCount(learned, 'review')}.`,
  );
}
