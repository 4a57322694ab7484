// Collects the examples of a relation project from its uploads, label reviews and graph decisions.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createPrivateDirectory, FewlabelError, messageSchema } from '@fewlabel/core';
import type { Message, RunControls } from '@fewlabel/core';
import * as data from '@fewlabel/relation-data';
import type { RelationExample } from '@fewlabel/relation-data';
import * as z from 'zod';
import { messages } from '../messages.js';
import { removeRecursively, type InputFile } from '../storage/data-directory.js';
import { readJson, writeJson } from '../storage/json-files.js';
import { indexReviews, readDenoisedRows, type DenoisingInput } from './denoised-rows.js';
import { inputHashes, type InputHashes } from './schemas.js';
import { readEntityUploads } from './uploads.js';

export interface TrainingInputs {
  readonly examples?: InputFile;
  readonly gold?: InputFile;
  readonly triples: readonly InputFile[];
  readonly entities: readonly InputFile[];
  readonly graphFile: string;
  /** The latest denoising, whose reviews apply even if the examples have changed since. */
  readonly denoising?: DenoisingInput;
  /** Whether `denoising` has the current examples. */
  readonly isDenoised: boolean;
  readonly negativeLabel?: string;
  readonly inputHashes: InputHashes;
  readonly files: readonly string[];
}

/** The library validates each example. */
const examplesSchema = z.custom<RelationExample[]>(Array.isArray);
const runRowsSchema = z.object({
  distant: examplesSchema,
  gold: examplesSchema,
  isDenoised: z.boolean(),
  inputHashes,
  files: z.array(z.string()).readonly(),
  warnings: z.array(messageSchema),
});
type RunRows = z.output<typeof runRowsSchema>;

export function getRowKey(row: RelationExample, label = ''): string {
  return JSON.stringify([data.getMentionKey(row), data.labelKey(label)]);
}

function openGraph({ graphFile }: TrainingInputs): Promise<data.ProjectGraph> {
  return data.ProjectGraph.open(graphFile, { create: true });
}

/** The "no relation" label for generated rows: the one in `labels`, so that they form one class. */
function selectNegativeLabel({ negativeLabel }: TrainingInputs, labels: readonly string[]): string {
  const isNoRelation = data.createNoRelationPredicate(negativeLabel ? [negativeLabel] : []);
  return [...new Set(labels)].find(isNoRelation) ?? negativeLabel ?? 'NA';
}

function listLabels(rows: readonly RelationExample[]): string[] {
  return rows.flatMap(({ relation }) => relation ?? []);
}

/** Appends the file's warnings to `warnings`. */
async function readLabeledExamples(
  input: InputFile | undefined,
  warnings: Message[],
): Promise<RelationExample[]> {
  if (!input) return [];
  const result = await data.readExamples(input.file, { ...input.layout, labelled: true });
  warnings.push(...result.warningDetails);
  return result.examples;
}

/** The uploaded examples, and the documents' sentences that match the known triples. */
async function readDistantRows(
  inputs: TrainingInputs,
  warnings: Message[],
  controls: RunControls,
): Promise<RelationExample[]> {
  const uploaded = await readLabeledExamples(inputs.examples, warnings);
  if (inputs.triples.length === 0) return uploaded;
  const tables = await Array.fromAsync(inputs.triples, ({ file, layout }) =>
    data.readTriples(file, layout),
  );
  const { examples, counts } = await data.labelTexts((await openGraph(inputs)).readDocuments(), {
    triples: tables.flat(),
    entities: await readEntityUploads(inputs.entities),
    noRelation: selectNegativeLabel(inputs, listLabels(uploaded)),
    ...controls,
  });
  if (examples.length === 0)
    warnings.push(messages.noTripleMatched({ sentenceCount: counts.sentences }));
  return [...uploaded, ...examples];
}

/** The reviewed rows of the latest denoising, without those of documents that have been removed. */
async function listLabelReviews(
  inputs: TrainingInputs,
): Promise<{ row: RelationExample; given: string; labels: readonly string[]; weight?: number }[]> {
  if (!inputs.denoising) return [];
  const { rows, queue } = await readDenoisedRows(inputs.denoising);
  const documentIds = new Set((await openGraph(inputs)).readDocuments().map(({ id }) => id));
  return Array.from(indexReviews(inputs.denoising), ([index, labels]) => {
    const { text, h, t, id, line, extra, given } = rows[index];
    return { row: { text, h, t, id, line, extra }, given, labels, weight: queue.get(index) };
  }).filter(({ row: { line, extra } }) => {
    const isUploaded = line !== undefined || extra?.document === undefined;
    return isUploaded || documentIds.has(String(extra.document));
  });
}

/** The label reviews and the graph's decisions, which take precedence. `labels` are those of other rows. */
export async function readReviewedRows(
  inputs: TrainingInputs,
  labels: readonly string[],
): Promise<RelationExample[]> {
  const negativeLabel = selectNegativeLabel(inputs, labels);
  const isNoRelation = data.createNoRelationPredicate([negativeLabel]);
  const reviewed = (await listLabelReviews(inputs)).flatMap(({ row, labels, weight }) =>
    labels.map((label) => ({
      ...row,
      relation: isNoRelation(label) ? negativeLabel : label,
      extra: { ...omitResultFields(row.extra), samplingWeight: weight },
    })),
  );
  const decided = (await openGraph(inputs)).exportGoldRows(negativeLabel);
  return data.mergeGoldRows<RelationExample>([reviewed, decided], [negativeLabel]);
}

/** Retains the origin and the entity links. An earlier `verdict` column would exclude a reviewed row. */
function omitResultFields(extra: RelationExample['extra'] = {}): RelationExample['extra'] {
  return Object.fromEntries(
    Object.entries(extra).filter(([name]) => /^(?:document|page|offset|[ht]\..+)$/.test(name)),
  );
}

async function collectRows(
  kind: 'denoise' | 'train',
  inputs: TrainingInputs,
  controls: RunControls,
): Promise<RunRows> {
  const warnings: Message[] = [];
  const denoising = kind === 'train' && inputs.isDenoised ? inputs.denoising : undefined;
  let distant: RelationExample[] = denoising
    ? (await readDenoisedRows(denoising)).rows.filter(({ verdict }) => verdict !== 'dropped')
    : await readDistantRows(inputs, warnings, controls);
  let gold = await readLabeledExamples(inputs.gold, warnings);
  const reviews = await listLabelReviews(inputs);
  if (kind === 'denoise') {
    // Another sample of "no relation" rows may lack a reviewed row, whose review would then be lost.
    const keys = new Set(distant.map((row) => getRowKey(row, row.relation)));
    for (const { row, given } of reviews)
      if (!keys.has(getRowKey(row, given))) distant.push({ ...row, relation: given });
    if (distant.length === 0)
      throw new FewlabelError('INVALID_DATA', warnings.at(-1) ?? messages.noLabelSource());
  } else {
    const reviewed = await readReviewedRows(inputs, listLabels([...gold, ...distant]));
    const keys = new Set(
      [...reviewed, ...reviews.map(({ row }) => row)].map((row) => getRowKey(row)),
    );
    const isUnreviewed = (row: RelationExample): boolean => !keys.has(getRowKey(row));
    [distant, gold] = [distant.filter(isUnreviewed), [...gold.filter(isUnreviewed), ...reviewed]];
    if (distant.length + gold.length === 0)
      throw new FewlabelError('INVALID_DATA', warnings.at(-1) ?? messages.noLabelSource());
  }
  const { inputHashes, files } = inputs;
  const isDenoised = denoising !== undefined && distant.length > 0;
  return { distant, gold, isDenoised, inputHashes, files, warnings };
}

/** Stores a run's rows when it first starts, so that it resumes with them whatever has changed since. */
export async function loadRunRows(
  kind: 'denoise' | 'train',
  { inputs, runDirectory }: { inputs: TrainingInputs; runDirectory: string },
  controls: RunControls,
): Promise<RunRows> {
  const file = join(runDirectory, 'rows.json');
  if (!existsSync(file)) {
    const rows = await collectRows(kind, inputs, controls);
    await removeRecursively(dirname(runDirectory));
    await createPrivateDirectory(runDirectory);
    await writeJson(file, rows);
  }
  return readJson(file, runRowsSchema);
}
