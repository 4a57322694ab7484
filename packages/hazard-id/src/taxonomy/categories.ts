// Lists, adds, renames and merges a model's categories, and maintains their parents and former names.
import { FewlabelError } from '@fewlabel/core';
import * as z from 'zod';
import {
  LabelReader,
  normalizeCategory,
  normalizeDeclared,
  splitLabels,
} from '../columns/labels.js';
import { messages } from '../messages/index.js';
import type { Pipeline, Schema } from '../pipeline.js';
import { taxonomySchema, type TaxonomyEntry } from './taxonomy.js';

/** One of a model's categories. */
export interface Category {
  /** Its name. */
  readonly label: string;
  /** The number of learned rows that have it. */
  readonly rows: number;
  /** In a multi-label model, the probability from which it is predicted. */
  readonly threshold?: number;
  /** Its parent in the taxonomy. */
  readonly parent?: string;
}

/** Validates a `CategoryChange`. */
export const categoryChangeSchema = z.discriminatedUnion('kind', [
  z.object({
    /** Adds categories to a text model, or changes their descriptions and parents. */
    kind: z.literal('add'),
    /** The categories. */
    categories: taxonomySchema,
  }),
  z.object({
    /** Renames one category. */
    kind: z.literal('rename'),
    /** Its current name. */
    from: z.string(),
    /** A name that no other category has. */
    to: z.string(),
  }),
  z.object({
    /** Merges categories. */
    kind: z.literal('merge'),
    /** The categories to merge. */
    from: z.array(z.string()).min(1).readonly(),
    /** An existing or a new category, which gets their rows. */
    to: z.string(),
  }),
]);

/** The argument of `changeCategories`. */
export type CategoryChange = z.input<typeof categoryChangeSchema>;

export function listCategories({
  classifier: { labels, counts, thresholds },
  schema,
}: Pipeline): Category[] {
  const parents = new Map(schema.parents);
  return labels.map((label, k) => ({
    label,
    rows: counts[k],
    threshold: thresholds[k],
    ...(parents.has(label) && { parent: parents.get(label) }),
  }));
}

/** Returns a function from labels to their distinct, sorted replacements. A label without one stays. */
export function createLabelMapper(
  replacements: Iterable<readonly [string, string]>,
): (labels: readonly string[]) => string[] {
  const names = new Map(replacements);
  return (labels) => [...new Set(labels.map((label) => names.get(label) ?? label))].sort();
}

/** Returns the normalized name, unless a label cell could not hold it as one label. */
export function parseCategoryName(
  name: string,
  { multiLabel: separator }: Pick<Schema, 'multiLabel'>,
): string {
  const labels = splitLabels(name, separator);
  if (labels.length === 1) return labels[0];
  throw new FewlabelError(
    'INVALID_OPTION',
    separator && labels.length > 1
      ? messages.separatorInCategory({ name, separator })
      : messages.emptyReviewLabel(),
  );
}

/** Records the parents of `entries`, which are categories of the model. */
export function recordParents(pipeline: Pipeline, entries: readonly TaxonomyEntry[]): void {
  const parents = new Map(pipeline.schema.parents);
  const reader = new LabelReader(undefined, [...pipeline.classifier.labels, ...parents.values()]);
  for (const { name, parent = '' } of normalizeDeclared(entries, pipeline.classifier.labels))
    for (const canonical of reader.normalizeLabels([parent])) parents.set(name, canonical);
  if (parents.size > 0) pipeline.schema = { ...pipeline.schema, parents: [...parents] };
}

/** Erases the parents and former names of the categories that the model no longer has. */
export function eraseUnusedNames(pipeline: Pipeline): void {
  const [{ parents, formerNames }, labels] = [pipeline.schema, new Set(pipeline.classifier.labels)];
  pipeline.schema = {
    ...pipeline.schema,
    ...(parents && { parents: parents.filter(([label]) => labels.has(label)) }),
    ...(formerNames && { formerNames: formerNames.filter(([, label]) => labels.has(label)) }),
  };
}

/** Records the former names in `names`, and moves the parent of a renamed category. */
function recordNewNames(
  pipeline: Pipeline,
  names: ReadonlyMap<string, string>,
  target: string,
): void {
  const { schema } = pipeline;
  const formerNames = [...(schema.formerNames ?? []), ...names]
    .map(([former, label]) => [former, names.get(label) ?? label] as const)
    .filter(([former]) => normalizeCategory(former) !== normalizeCategory(target));
  const parents = new Map(schema.parents);
  for (const source of names.keys()) {
    const parent = parents.get(source);
    parents.delete(source);
    if (parent !== undefined) parents.getOrInsert(target, parent);
  }
  pipeline.schema = {
    ...schema,
    formerNames: [...new Map(formerNames)],
    ...(schema.parents && { parents: [...parents] }),
  };
}

/**
 * Applies `change`, and returns the new name of each changed label. In a replay, a category that
 * only reviews had may be missing, or may already have its new name.
 */
export async function changeCategories(
  pipeline: Pipeline,
  change: CategoryChange,
  isReplay = false,
): Promise<Map<string, string>> {
  const { schema, classifier } = pipeline;
  if (change.kind === 'add') {
    for (const { name } of change.categories) parseCategoryName(name, schema);
    await pipeline.declareCategories(change.categories);
    recordParents(pipeline, change.categories);
    return new Map();
  }
  const categories = classifier.labels;
  const findCategory = (name: string): string | undefined =>
    categories.find((label) => normalizeCategory(label) === normalizeCategory(name));
  const sources = [change.from].flat().map((name) => {
    const source = findCategory(name) ?? (isReplay ? name : undefined);
    if (source !== undefined) return source;
    throw new FewlabelError('INVALID_OPTION', messages.unknownCategory({ name, categories }));
  });
  const newName = parseCategoryName(change.to, schema);
  const existing = findCategory(newName);
  // A rename may change only the letter case.
  const target =
    existing === undefined || (change.kind === 'rename' && existing === sources[0])
      ? newName
      : existing;
  if (change.kind === 'rename' && !isReplay && existing !== undefined && existing !== sources[0])
    throw new FewlabelError('INVALID_OPTION', messages.categoryExists({ name: existing }));
  const names = new Map(
    sources.filter((source) => source !== target).map((source) => [source, target]),
  );
  const learnedNames = new Map([...names].filter(([source]) => categories.includes(source)));
  if (learnedNames.size > 0) await pipeline.renameLabels(learnedNames);
  recordNewNames(pipeline, names, target);
  return names;
}
