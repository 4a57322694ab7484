// HI-OSELM as She and Zhou published it.
import { FewlabelError, Random } from '@fewlabel/core';
import { columnMoments, selectSparseRows, toDense } from '@fewlabel/linalg-core';
import { labelTargets } from '@fewlabel/os-elm';
import { getFieldWidth, roundMean } from '../encoding/fields.js';
import { InputLayer } from '../encoding/input-layer.js';
import type { EncoderState } from '../encoding/row-encoder.js';
import { stemWord, splitWords } from '../columns/words.js';
import { messages } from '../messages/index.js';
import type { DesignSettings } from '../options.js';
import { HAZARD_FACTORS, type FactorTable } from './factor-table.js';
import { evolvePaperLayer, PAPER_RIDGE } from './paper-evolution.js';
import type { Recipe } from './recipe.js';

const NODE_COUNT = 200;
const INITIAL_ROW_COUNT = 310;
/** The paper's inputs are coded states. For text, they are whether each of this many terms occurs. */
const TERM_COUNT = 200;
const MAX_WEIGHTS = 1_000_000;

/** The table's terms. A Chinese word contributes its character bigrams, but not its single characters. */
function collectFactorTerms(factors: FactorTable): Set<string> {
  const entries = Object.values(factors).flat();
  return new Set(
    entries
      .flatMap((entry) => splitWords(entry).filter((word) => word.length > 1 || word === entry))
      .map(stemWord),
  );
}

/** For each input, whether the table lists its term, its category value or its column's name. */
export function findListedInputs(
  { fields, vocabulary }: EncoderState,
  factors: FactorTable,
): boolean[] {
  const terms = collectFactorTerms(factors);
  const mentionsFactor = (text: string | null): boolean =>
    splitWords(text ?? '').some((word) => terms.has(stemWord(word)));
  return [
    ...fields.flatMap((field) =>
      field.kind === 'category'
        ? field.levels.map((level) => mentionsFactor(field.name) || mentionsFactor(level))
        : new Array<boolean>(getFieldWidth(field)).fill(mentionsFactor(field.name)),
    ),
    ...vocabulary.terms.map((term) => term !== null && terms.has(term)),
  ];
}

export function createPaperRecipe({
  factors = HAZARD_FACTORS,
  nodes = NODE_COUNT,
  seed,
  signal,
  onProgress,
}: DesignSettings): Recipe {
  return {
    encoding: {
      maxBinCount: 1,
      hashing: false,
      chooseVocabulary(termCounts, textCount) {
        const terms = collectFactorTerms(factors);
        const usable = termCounts
          .filter(([, count]) => count > 1 && count < textCount)
          .map(([term]) => term);
        const listed = usable.filter((term) => terms.has(term)).slice(0, TERM_COUNT / 2);
        return { terms: [...new Set([...listed, ...usable])].slice(0, TERM_COUNT) };
      },
    },
    async fit({ encoder, encoded, training, labels }) {
      if (nodes * encoder.width > MAX_WEIGHTS) {
        throw new FewlabelError(
          'LIMIT_EXCEEDED',
          messages.tooManyPaperWeights({
            limit: MAX_WEIGHTS,
            nodeCount: nodes,
            inputCount: encoder.width,
          }),
        );
      }
      const initial = new Random(seed)
        .permutation(training.length)
        .slice(0, Math.ceil((INITIAL_ROW_COUNT * nodes) / NODE_COUNT));
      const inputs = toDense(
        selectSparseRows(
          encoded,
          initial.map((i) => training[i]),
        ),
      );
      const { targets } = labelTargets(initial.map((i) => labels[i]));
      const listed = findListedInputs(encoder.state, factors);
      const layer = await evolvePaperLayer(inputs, targets, {
        nodes,
        listed,
        seed,
        signal,
        onProgress,
      });
      const scales = new Float64Array(encoder.width).fill(1);
      const means = columnMoments(inputs).means.fill(0, encoder.firstTerm).map(roundMean);
      return {
        inputLayer: new InputLayer({ scales, means, svdScale: 1, buckets: 0 }),
        classifierOptions: { layer, ridge: PAPER_RIDGE },
      };
    },
  };
}
