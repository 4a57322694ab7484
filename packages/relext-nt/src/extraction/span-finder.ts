// Finds triples with the span network: the encoder once for each window, then the small heads for its pairs.
import { mapRecord, tf } from '@fewlabel/nn-runtime';
import type { Engine, NamedValues, Program } from '@fewlabel/nn-runtime';
import { EncoderPass, packPassages, PASSAGE_INPUTS, type Encoder } from '@fewlabel/text-encoder';
import { hasPhraseColumns, packPhrases, PHRASE_INPUT } from '../classifier/phrases.js';
import type { MarkedText } from '../denoising/context-features.js';
import { calibrateScore, invertCalibration, type Calibration } from './calibration.js';
import type { LinkedName } from './linking.js';
import type { PairClasses } from './pair-classes.js';
import { SpanHeads } from './span-heads.js';
import {
  CANDIDATE_INPUTS,
  listCandidates,
  packCandidates,
  packSpanPairs,
  PAIR_INPUTS,
} from './span-inputs.js';
import { selectNames, type ScoredName } from './span-names.js';
import { MAX_RUN_PAIRS } from './span-network.js';
import type { Criteria, SentenceWindow, TripleCandidate, TripleFinder } from './triple-finder.js';
import { isOverlapping } from './windows.js';

/** A triple's score is P(relation) × (P(head) × P(tail)) to this power. */
const NAME_EXPONENT = 0.5;
/** A predicted type may satisfy a type rule if it is the most probable one or reaches this probability. */
const MIN_TYPE_PROBABILITY = 0.02;

export interface SpanModel {
  readonly classes: PairClasses;
  readonly entityTypes: readonly string[];
  readonly calibration: Calibration;
  /** It is called for each run, so the head may change without compiling again. */
  getSoftmaxHead(): NamedValues;
}

interface NamePair {
  /** The index of the window. */
  readonly at: number;
  readonly names: readonly [ScoredName, ScoredName];
  readonly nameScore: number;
}

function listPairs(names: readonly ScoredName[], at: number, minScore: number): NamePair[] {
  return names.flatMap((first) =>
    names.flatMap((second): NamePair | [] => {
      const nameScore = (first.probability * second.probability) ** NAME_EXPONENT;
      if (nameScore < minScore || isOverlapping(first.span, second.span)) return [];
      return first.entity.id === second.entity.id ? [] : { at, names: [first, second], nameScore };
    }),
  );
}

function toMarkedText({ at, names }: NamePair, windows: readonly SentenceWindow[]): MarkedText {
  const { window, sentence } = windows[at];
  const [h, t] = names.map(({ span }) => ({ pos: window.getPosition(span) }));
  return { text: sentence.text, h, t };
}

export class SpanFinder implements TripleFinder {
  readonly isMultiLabel = true;

  private constructor(
    private readonly model: SpanModel,
    private readonly encoding: Program,
    private readonly pairing: Program,
  ) {}

  static async compile(engine: Engine, encoder: Encoder, model: SpanModel): Promise<SpanFinder> {
    const { width } = encoder.architecture;
    const encoding = await engine.compile({
      inputs: { ...PASSAGE_INPUTS, ...CANDIDATE_INPUTS },
      build(scope) {
        const pass = new EncoderPass(scope, encoder);
        const heads = new SpanHeads(scope, pass, pass.run());
        return { vectors: heads.vectors, names: tf.sigmoid(heads.computeNameLogits()) };
      },
    });
    const pairing = await engine.compile({
      inputs: {
        ...PAIR_INPUTS,
        ...(hasPhraseColumns(model.getSoftmaxHead()) && PHRASE_INPUT),
        ...mapRecord(model.getSoftmaxHead(), ({ shape }) => ({ shape })),
        vectors: { shape: ['rows', 'length', width] },
      },
      build(scope) {
        const vectors = tf.reshape(scope.inputs.vectors, [-1, width]);
        const heads = new SpanHeads(scope, new EncoderPass(scope, encoder), vectors);
        return {
          triples: tf.sigmoid(heads.scorePairs().tripleLogits),
          ...(model.entityTypes.length > 0 && { types: tf.softmax(heads.computeTypeLogits()) }),
        };
      },
    });
    return new SpanFinder(model, encoding, pairing);
  }

  /** Returns the name with each type that it may have, most probable first. Only a listed type is certain. */
  #listTypedNames(name: LinkedName, probabilities: Float32Array, criteria: Criteria): LinkedName[] {
    const { id, name: mainName, aliases, type: knownType } = name.entity;
    const listed = criteria.listed.names.get(name.name)?.entities ?? [];
    if (probabilities.length === 0 || listed.some(({ type }) => type !== undefined)) return [name];
    const predicted = [...probabilities.keys()]
      .sort((a, b) => probabilities[b] - probabilities[a])
      .filter((type, rank) => rank === 0 || probabilities[type] >= MIN_TYPE_PROBABILITY)
      .map((type) => this.model.entityTypes[type]);
    return [...(knownType === undefined ? [] : [knownType]), ...predicted].map((type) => ({
      ...name,
      entity: { id, name: mainName, aliases, type },
    }));
  }

  /** `scores` has a probability for each label, and `typeProbabilities` a row for each of the two names. */
  *#decodePair(
    { names, nameScore }: NamePair,
    scores: Float32Array,
    typeProbabilities: readonly Float32Array[],
    criteria: Criteria,
    minScore: number,
  ): Generator<TripleCandidate> {
    for (const [label, directed] of this.model.classes.directedRelations.entries()) {
      const score = nameScore * scores[label];
      if (score < minScore || !directed || criteria.ignoredRelations.has(directed.relation))
        continue;
      const { relation, reversed } = directed;
      const typedNames = names.map((name, end) =>
        this.#listTypedNames(name, typeProbabilities[end], criteria),
      );
      const [heads, tails] = reversed ? typedNames.reverse() : typedNames;
      const ends = heads
        .flatMap((head) => tails.map((tail) => ({ head, tail })))
        .find(({ head, tail }) =>
          criteria.types.allows({
            relation,
            headType: head.entity.type,
            tailType: tail.entity.type,
          }),
        );
      if (ends)
        yield { ...ends, relation, confidence: calibrateScore(score, this.model.calibration) };
    }
  }

  async findTriples(
    windows: readonly SentenceWindow[],
    criteria: Criteria,
  ): Promise<TripleCandidate[][]> {
    const minScore = invertCalibration(criteria.minConfidence, this.model.calibration);
    const packed = packPassages(windows.map(({ window }) => window.passage));
    const spans = windows.map(({ window }) => ({ window, candidates: listCandidates(window) }));
    const encoded = await this.encoding.run({ ...packed.feed, ...packCandidates(spans, packed) });
    const vectors = {
      ...encoded.vectors,
      shape: [...packed.feed.tokens.shape, encoded.vectors.shape[1]],
    };
    let offset = 0;
    const pending = spans.flatMap(({ candidates }, at) => {
      const probabilities = encoded.names.data.subarray(offset, (offset += candidates.length));
      return listPairs(selectNames(windows[at], candidates, probabilities, criteria), at, minScore);
    });

    const found = windows.map((): TripleCandidate[] => []);
    for (let start = 0; start < pending.length; start += MAX_RUN_PAIRS) {
      const pairs = pending.slice(start, start + MAX_RUN_PAIRS);
      const selections = pairs.map(({ at, names }) => ({
        window: windows[at].window,
        spans: names.map(({ span }) => span),
        pairs: [[0, 1] as const],
      }));
      const head = this.model.getSoftmaxHead();
      const outputs = await this.pairing.run({
        ...packSpanPairs(selections, packed),
        ...(hasPhraseColumns(head) &&
          packPhrases(pairs.map((pair) => toMarkedText(pair, windows)))),
        ...head,
        vectors,
      });
      const getRow = (output: 'triples' | 'types', row: number): Float32Array => {
        const { data, shape } = outputs[output] ?? { data: new Float32Array(), shape: [0, 0] };
        return data.subarray(row * shape[1], (row + 1) * shape[1]);
      };
      pairs.forEach((pair, row) => {
        const types = [getRow('types', 2 * row), getRow('types', 2 * row + 1)];
        found[pair.at].push(
          ...this.#decodePair(pair, getRow('triples', row), types, criteria, minScore),
        );
      });
    }
    return found;
  }

  async dispose(): Promise<void> {
    await Promise.all([this.encoding.dispose(), this.pairing.dispose()]);
  }
}
