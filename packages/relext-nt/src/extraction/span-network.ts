// The network that serves both `predict` and `extract`: one unmarked encoder pass for all pairs of a sentence.
import type { Random } from '@fewlabel/core';
import { tf, zeros } from '@fewlabel/nn-runtime';
import type { Feed, Graph, Objective, Parameter, TrainingData } from '@fewlabel/nn-runtime';
import { labelKey, type RelationExample } from '@fewlabel/relation-data';
import { batchByPassageLength, declareEncoderInputs, EncoderPass } from '@fewlabel/text-encoder';
import type { Encoder, Passage } from '@fewlabel/text-encoder';
import type { ClassList } from '../classifier/class-list.js';
import { computeTargetLoss, createTargetFeed, declareTargetInputs } from '../classifier/loss.js';
import type { Target } from '../classifier/loss.js';
import type {
  Dropout,
  InferenceBatch,
  PairNetwork,
  PassagePacker,
  TrainingSample,
} from '../classifier/pair-network.js';
import { packPhrases, PHRASE_INPUT } from '../classifier/phrases.js';
import { initializeSpanHeads, SpanHeads } from './span-heads.js';
import {
  CANDIDATE_INPUTS,
  listCandidates,
  packCandidates,
  packSpanPairs,
  PAIR_INPUTS,
  type SpanSelection,
} from './span-inputs.js';
import { WindowSample, type SampledWindow } from './span-samples.js';
import type { WindowPair, WindowSplitter } from './windows.js';

/** With MAX_BATCH_TOKENS, this bounds the memory of one run. */
export const MAX_RUN_PAIRS = 1024;

/** Binary cross-entropy of each logit. */
function computeLogisticLoss(logits: tf.Tensor, targets: tf.Tensor): tf.Tensor {
  return tf.sub(tf.softplus(logits), tf.mul(targets, logits));
}

function listProbabilities(target: Target, classCount: number): number[] {
  if ('probabilities' in target) return Array.from(target.probabilities);
  return Array.from({ length: classCount }, (_, label) => Number(label === target.label));
}

const computeSum = (values: readonly number[]): number => values.reduce((sum, x) => sum + x, 0);

export class SpanNetwork implements PairNetwork {
  readonly #pairs: readonly WindowPair[];
  readonly #typeIndices: ReadonlyMap<string, number>;

  constructor(
    private readonly examples: readonly RelationExample[],
    splitter: WindowSplitter,
    private readonly classes: ClassList,
    entityTypes: readonly string[],
    /** Whether inference has the `phrases` input. */
    private readonly hasPhrases: boolean,
  ) {
    this.#pairs = splitter.locatePairs(examples);
    this.#typeIndices = new Map(entityTypes.map((type, index) => [labelKey(type), index]));
  }

  get encodings(): Iterable<unknown> {
    return this.#pairs.values().map(({ window, head, tail }, row) => {
      const { h, t } = this.examples[row];
      return [window.passage, head, tail, h.type, t.type];
    });
  }

  listPassages(examples: readonly number[]): Passage[] {
    return examples.map((example) => this.#pairs[example].window.passage);
  }

  initializeHeads(
    width: number,
    classPriors: readonly number[],
    random: Random,
  ): Record<string, Parameter> {
    return initializeSpanHeads(width, classPriors, this.#typeIndices.size, random);
  }

  createObjective(encoder: Encoder, dropout: Dropout): Omit<Objective, 'parameters'> {
    const { names, isNoRelation } = this.classes;
    const typeCount = this.#typeIndices.size;
    const relationMask = {
      shape: [names.length],
      data: Float32Array.from(names, (name) => Number(!isNoRelation(name))),
    };
    return {
      inputs: {
        ...declareEncoderInputs(encoder),
        ...CANDIDATE_INPUTS,
        ...PAIR_INPUTS,
        ...declareTargetInputs(['pairs', names.length]),
        names: { shape: ['candidates'] },
        triples: { shape: ['pairs', names.length] },
        tripleWeights: { shape: ['pairs', 1] },
        ...(typeCount > 0 && { types: { shape: ['spans', typeCount] } }),
      },
      loss(scope) {
        const { names, triples, tripleWeights, types } = scope.inputs;
        const pass = new EncoderPass(scope, encoder, dropout.encoder);
        const heads = new SpanHeads(scope, pass, scope.dropout(pass.run(), dropout.features));
        const { logits, tripleLogits } = heads.scorePairs();
        const losses = [
          computeLogisticLoss(heads.computeNameLogits(), names),
          tf.mul(
            computeLogisticLoss(tripleLogits, triples),
            tf.mul(tripleWeights, scope.constant(relationMask)),
          ),
          ...(types ? [tf.neg(tf.mul(types, tf.logSoftmax(heads.computeTypeLogits())))] : []),
        ];
        return losses.reduce(
          (sum, loss) => tf.add(sum, tf.sum(loss)),
          computeTargetLoss(scope, logits),
        );
      },
    };
  }

  /** The `triples`, `tripleWeights` and `types` inputs. A sampled pair has no relation, and a sampled span no type. */
  #createSpanTargets(windows: readonly SampledWindow[]): Feed {
    const [classCount, typeCount] = [this.classes.names.length, this.#typeIndices.size];
    const triples = zeros(windows.flatMap(({ pairs }) => pairs).length, classCount);
    const tripleWeights = zeros(triples.shape[0], 1);
    tripleWeights.data.fill(1);
    const types = zeros(windows.flatMap(({ spans }) => spans).length, typeCount);
    let [pairOffset, spanOffset] = [0, 0];
    for (const { sample, spans, pairs, targets } of windows) {
      for (const pair of targets.keys()) {
        // The sum of a soft target is its weight. Rows on one pair add up, since it may have several relations.
        const rows = sample.getPairTargets(pair).map((row) => listProbabilities(row, classCount));
        const weight = Math.max(...rows.map(computeSum));
        tripleWeights.data[pairOffset + pair] = weight;
        for (let label = 0; label < classCount && weight > 0; label++) {
          const probability = computeSum(rows.map((row) => row[label])) / weight;
          triples.data[(pairOffset + pair) * classCount + label] = Math.min(1, probability);
        }
      }
      sample.types.forEach((type, span) => {
        const index = type === undefined ? undefined : this.#typeIndices.get(labelKey(type));
        if (index !== undefined) types.data[(spanOffset + span) * typeCount + index] = 1;
      });
      pairOffset += pairs.length;
      spanOffset += spans.length;
    }
    return { triples, tripleWeights, types };
  }

  #createTrainingFeed(batch: readonly WindowSample[], pack: PassagePacker, random: Random): Feed {
    const packed = pack(batch.map(({ window }) => window.passage));
    const sampled = batch.map((sample) => sample.drawPairs(random));
    const windows = batch.map(({ window }) => ({ window, candidates: listCandidates(window) }));
    const isName = windows.flatMap(({ window, candidates }, index) => {
      const stride = window.words.length + 1;
      const keys = new Set(batch[index].names.map(([start, end]) => start * stride + end));
      return candidates.map(([start, end]) => Number(keys.has(start * stride + end)));
    });
    const pairTargets = sampled.flatMap(({ pairs, targets }) =>
      pairs.map((_, pair) => targets.at(pair)),
    );
    return {
      ...packed.feed,
      ...packCandidates(windows, packed),
      ...packSpanPairs(sampled, packed),
      ...createTargetFeed(pairTargets, this.classes.names.length, random),
      ...this.#createSpanTargets(sampled),
      names: { shape: [isName.length], data: Float32Array.from(isName) },
    };
  }

  createTrainingData(samples: readonly TrainingSample[], pack: PassagePacker): TrainingData {
    const samplesByText = Map.groupBy(samples, ({ example }) => this.examples[example].text);
    const windowSamples = [...samplesByText.values()].flatMap((textSamples) => {
      const entities = textSamples.flatMap(({ example }) => {
        const { h, t } = this.examples[example];
        return [h, t];
      });
      const rows = textSamples.map(({ example, target }) => ({ ...this.#pairs[example], target }));
      return Array.from(
        Map.groupBy(rows, ({ window }) => window),
        ([window, windowRows]) => new WindowSample(window, windowRows, entities),
      );
    });
    return {
      items: windowSamples.length,
      feeds: (items, random) =>
        batchByPassageLength(
          items.map((item) => windowSamples[item]),
          ({ window }) => window.passage,
        ).map((batch) => this.#createTrainingFeed(batch, pack, random)),
    };
  }

  createInferenceGraph(encoder: Encoder, trainable: Graph['inputs'] = {}): Graph {
    return {
      inputs: {
        ...declareEncoderInputs(encoder),
        ...PAIR_INPUTS,
        ...(this.hasPhrases && PHRASE_INPUT),
        ...trainable,
      },
      build(scope) {
        const pass = new EncoderPass(scope, encoder);
        const { features, logits } = new SpanHeads(scope, pass, pass.run()).scorePairs();
        return { features, probabilities: tf.softmax(logits) };
      },
    };
  }

  *createBatches(examples: readonly number[], pack: PassagePacker): Generator<InferenceBatch> {
    const pairs = examples.map((example) => this.#pairs[example]);
    const groups = [...Map.groupBy(pairs.keys(), (index) => pairs[index].window)];
    for (const batch of batchByPassageLength(groups, ([window]) => window.passage)) {
      const pending = batch.flatMap(([, indices]) => indices);
      while (pending.length > 0) {
        const indices = pending.splice(0, MAX_RUN_PAIRS);
        const selections = indices.map((index): SpanSelection => {
          const { window, head, tail } = pairs[index];
          return { window, spans: [head, tail], pairs: [[0, 1]] };
        });
        const packed = pack(selections.map(({ window }) => window.passage));
        const phrases =
          this.hasPhrases && packPhrases(indices.map((index) => this.examples[examples[index]]));
        yield {
          indices,
          feed: { ...packed.feed, ...packSpanPairs(selections, packed), ...phrases },
        };
      }
    }
  }
}
