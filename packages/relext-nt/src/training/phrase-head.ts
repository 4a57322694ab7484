// Prepares a model to learn phrases from reviews. A network that has trained on labels that follow the entity
// pair relies on the names, so the review of a phrase would otherwise change little for other names.
import { Random } from '@fewlabel/core';
import { zeros, type NamedValues } from '@fewlabel/nn-runtime';
import { hashPhrase, PHRASE_WIDTH } from '../classifier/phrases.js';
import { SparseClassifier } from '../denoising/sparse-classifier.js';
import type { TrainingSet } from './training-set.js';

/**
 * Appends phrase columns of 0 to the softmax head, which changes no prediction. Also adds `phrase.weight` and
 * `phrase.bias`, a head of the same shape that reads only the phrases. `refitHead` fits its mixture weight.
 */
export function addPhraseHead(
  weights: NamedValues,
  { examples, labels }: TrainingSet,
  rows: readonly number[],
  seed: number,
): NamedValues {
  const { data, shape } = weights['head.weight'];
  const [classCount, width] = shape;
  const classifier = new SparseClassifier(PHRASE_WIDTH, classCount);
  classifier.fit(
    rows.map((row) => ({
      vector: hashPhrase(examples[row]),
      labels: [labels[row]],
      weight: 1,
      isPositive: true,
    })),
    new Random(seed),
  );
  const [network, phrases] = [0, 1].map(() => zeros(classCount, width + PHRASE_WIDTH));
  for (let label = 0; label < classCount; label++) {
    const offset = label * (width + PHRASE_WIDTH);
    network.data.set(data.subarray(label * width, (label + 1) * width), offset);
    for (let i = 0; i < PHRASE_WIDTH; i++)
      phrases.data[offset + width + i] = classifier.weights[i * classCount + label];
  }
  return {
    ...weights,
    'head.weight': network,
    'phrase.weight': phrases,
    'phrase.bias': { data: Float32Array.from(classifier.biases), shape: [classCount] },
  };
}
