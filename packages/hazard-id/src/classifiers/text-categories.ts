// Creates, declares, renames and removes the categories of a text model. Each name is one more row of the regression.
import { getSparseRow, SparseBuilder, type SparseVector } from '@fewlabel/linalg-core';
import { checkLabelCount } from '../columns/label-checks.js';
import { splitWords } from '../columns/words.js';
import type { RowEncoder } from '../encoding/row-encoder.js';
import { fitCategoryPriors } from './category-prior.js';
import type { FeatureWeighting } from './feature-weighting.js';
import type { DeclaredCategory } from './row-classifier.js';
import type { TextRegression } from './text-regression.js';
import type { TextCategory } from './text-state.js';

type CategoryDefinition = Omit<TextCategory, 'prior'>;

/** Encodes each category's name and description as a row. Its prior is standardized on the features of `reports`. */
export async function createCategories(
  encoder: RowEncoder,
  weighting: FeatureWeighting,
  definitions: readonly CategoryDefinition[],
  reports: readonly SparseVector[] = [],
): Promise<{ categories: TextCategory[]; features: Map<string, SparseVector> }> {
  const texts = definitions.map(({ name, description }) =>
    (description ? `${name}: ${description}` : name).replaceAll('_', ' ').toLowerCase(),
  );
  const vectors = await encoder.sentences?.encodeTexts(texts, {});
  const builder = new SparseBuilder(encoder.width, 'float32');
  texts.forEach((text, i) => {
    encoder.encodeText(splitWords(text), vectors?.[i] ?? [], builder);
    builder.endRow();
  });
  const encoded = builder.build();
  const rows = texts.map((_, i) => weighting.computeFeatures(getSparseRow(encoded, i)));
  const priors = fitCategoryPriors(rows, reports, weighting);
  return {
    categories: definitions.map((definition, k) => ({ ...definition, prior: priors[k] })),
    features: new Map(definitions.map(({ name }, k) => [name, rows[k]])),
  };
}

export class CategoryEditor {
  constructor(
    private readonly encoder: RowEncoder,
    private readonly model: TextRegression,
    private readonly onChange: () => void,
  ) {}

  /** Returns `categories` with those that `replacements` define again, and then the other replacements. It changes nothing. */
  async #prepareChange(
    categories: readonly TextCategory[],
    replacements: readonly CategoryDefinition[],
  ): Promise<{ categories: TextCategory[]; features: Map<string, SparseVector> }> {
    const created = await createCategories(this.encoder, this.model.weighting, replacements);
    const byName = new Map(
      [...categories, ...created.categories].map((category) => [category.name, category]),
    );
    checkLabelCount(byName.keys());
    return { categories: [...byName.values()], features: created.features };
  }

  async #replaceCategories(replacements: readonly CategoryDefinition[]): Promise<void> {
    const { categories, features } = await this.#prepareChange(this.model.categories, replacements);
    this.model.setCategories(categories, features);
    this.onChange();
  }

  /** Creates an undeclared category for each of `labels` that is not one. */
  async addMissingCategories(labels: readonly string[]): Promise<void> {
    const names = new Set(labels).difference(new Set(this.model.labels));
    if (names.size > 0)
      await this.#replaceCategories(
        Array.from(names, (name) => ({ name, isDeclared: false, count: 0 })),
      );
  }

  declareCategories(declared: readonly DeclaredCategory[]): Promise<void> {
    return this.#replaceCategories(
      declared.map(({ name, description }) => {
        const known = this.model.categories.find((category) => category.name === name);
        return {
          name,
          description: description ?? known?.description,
          isDeclared: true,
          count: known?.count ?? 0,
        };
      }),
    );
  }

  /** Removes the categories that have no row and were not declared. */
  removeEmptyCategories(): void {
    const { categories } = this.model;
    const remaining = categories.filter(({ count, isDeclared }) => count > 0 || isDeclared);
    if (remaining.length === categories.length) return;
    this.model.setCategories(remaining);
    this.onChange();
  }

  /** Categories that get the same name are merged. `counts` has the number of rows of each after that. */
  async renameCategories(
    names: ReadonlyMap<string, string>,
    counts: ReadonlyMap<string, number>,
  ): Promise<void> {
    const { model } = this;
    const renameLabel = (label: string): string => names.get(label) ?? label;
    const groups = Map.groupBy(model.categories, ({ name }) => renameLabel(name));
    const merged = Array.from(groups, ([name, members]) => ({
      ...(members.find((member) => member.name === name) ?? members[0]),
      name,
      isDeclared: members.some(({ isDeclared }) => isDeclared),
      count: counts.get(name) ?? 0,
    }));
    const renamed = merged.filter(({ name }) =>
      groups.get(name)?.every((member) => member.name !== name),
    );
    const { categories, features } = await this.#prepareChange(merged, renamed);
    for (const [position, labels] of model.rows)
      model.rows.set(position, [...new Set(labels.map(renameLabel))].sort());
    model.setCategories(categories, features);
    this.onChange();
  }
}
