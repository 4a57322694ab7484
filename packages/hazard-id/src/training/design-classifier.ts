// Chooses and designs the classifier of a sample: dense, text, or a mixture of both.
import { Random } from '@fewlabel/core';
import { selectSparseRows } from '@fewlabel/linalg-core';
import { ElmClassifier, MAX_KERNEL_ROWS } from '@fewlabel/os-elm';
import { createLabelledRows, DenseClassifier } from '../classifiers/dense-classifier.js';
import { chooseDenseWeight, FusedClassifier } from '../classifiers/fused-classifier.js';
import type { RowClassifier } from '../classifiers/row-classifier.js';
import { TextClassifier } from '../classifiers/text-classifier.js';
import { designTextModel, type TextDesignRows } from '../classifiers/text-fitting.js';
import { sliceColumns } from '../encoding/input-layer.js';
import { RowEncoder } from '../encoding/row-encoder.js';
import type { DesignSettings } from '../options.js';
import type { DesignRows, Recipe } from '../recipes/recipe.js';

/** Creates a classifier that has learned no rows. */
export type ClassifierFactory<Classifier = RowClassifier> = (
  forgetting: number,
) => Promise<Classifier>;

/** With fewer labelled rows, fields enter only as features of the text model. */
const MIN_FUSION_ROWS = 50;

async function designDenseClassifier(
  rows: DesignRows,
  recipe: Recipe,
  settings: DesignSettings,
): Promise<ClassifierFactory<DenseClassifier>> {
  const { multiLabel, signal, onProgress } = settings;
  const { inputLayer, classifierOptions } = await recipe.fit(rows);
  const examples = { encoded: selectSparseRows(rows.encoded, rows.training), labels: rows.labels };
  const networks = new Map<number, ElmClassifier>();
  return async (forgetting) => {
    const options = { ...classifierOptions, forgetting, signal, onProgress };
    const network =
      networks.get(forgetting) ??
      (await ElmClassifier.design(
        createLabelledRows(inputLayer, examples, multiLabel !== undefined),
        options,
      ));
    networks.set(forgetting, network);
    return new DenseClassifier(inputLayer, network.blank(), multiLabel !== undefined);
  };
}

/** Compares the two models by leave-one-out on a random sample. */
async function fitDenseWeight(
  rows: DesignRows,
  text: TextClassifier,
  dense: DenseClassifier,
  seed: number,
): Promise<number> {
  const size = Math.max(MAX_KERNEL_ROWS / 2, MAX_KERNEL_ROWS - text.labels.length);
  const sample = new Random(seed).permutation(rows.training.length).slice(0, size);
  const examples = {
    encoded: selectSparseRows(
      rows.encoded,
      sample.map((i) => rows.training[i]),
    ),
    labels: sample.map((i) => rows.labels[i]),
    positions: [...sample.keys()],
  };
  await text.learn(examples);
  await dense.learn(examples);
  return chooseDenseWeight(
    await text.predictHeldOut(examples),
    await dense.predictHeldOut(examples),
    examples.labels,
  );
}

export async function designClassifier(
  rows: TextDesignRows,
  recipe: Recipe,
  settings: DesignSettings,
): Promise<ClassifierFactory> {
  const { encoder, encoded } = rows;
  if (!encoder.ngrams) return designDenseClassifier(rows, recipe, settings);
  const state = await designTextModel(rows, settings.multiLabel !== undefined, settings);
  const createText = async (forgetting: number): Promise<TextClassifier> =>
    new TextClassifier(encoder, { ...state, forgetting });
  if (encoder.firstBucket === 0 || rows.training.length < MIN_FUSION_ROWS) return createText;

  const fieldEncoder = new RowEncoder({
    ...encoder.state,
    textColumns: [],
    ngrams: undefined,
    sentences: undefined,
  });
  const fieldRows = {
    ...rows,
    encoder: fieldEncoder,
    encoded: sliceColumns(encoded, 0, fieldEncoder.width),
  };
  const createDense = await designDenseClassifier(fieldRows, recipe, settings);
  const denseWeight = await fitDenseWeight(
    rows,
    await createText(1),
    await createDense(1),
    settings.seed,
  );
  if (denseWeight === 0) return createText;
  return async (forgetting) =>
    new FusedClassifier(await createText(forgetting), await createDense(forgetting), denseWeight);
}
