// Trains on the whole Thangka corpus with default settings, and extracts from modern sentences.
import {
  buildCorpus,
  loadExtractionSentences,
  NO_RELATION,
  RELATIONS,
} from '@fewlabel/dataset-thangka';
import { relationScores } from '@fewlabel/metrics';
import { isNoRelation, nameKey } from '@fewlabel/relation-data';
import { getLabels, predictLabels } from '../relations/scoring.js';
import {
  getMentionKey,
  listMentions,
  scoreMentions,
  trainWithDefaults,
} from '../relations/triple-scoring.js';
import type { Mention } from '../relations/triple-scoring.js';
import { toPercent, type Rows } from '../reporting/values.js';
import { getDictionaryFile } from './corpus.js';

const SYMMETRIC: string[] = RELATIONS.filter(({ symmetric }) => symmetric).map(({ name }) => name);

/** Both directions of a symmetric relation are one triple. */
function getKey(mention: Mention): string {
  const [head, tail] = [mention.head, mention.tail].sort();
  return getMentionKey(SYMMETRIC.includes(mention.relation) ? { ...mention, head, tail } : mention);
}

export async function* measureExtraction(): Rows {
  const { gold, distant, test, entities } = await buildCorpus({ dictionary: getDictionaryFile() });
  const { model, values } = await trainWithDefaults('Thangka', { gold, distant });
  const { microF1 } = relationScores(
    getLabels(test),
    await predictLabels(model, test),
    isNoRelation,
  );
  yield {
    table: 'training',
    labels: { 'Gold rows': gold.length, 'Distant rows': distant.length },
    values: { ...values, 'Dictionary test rows, micro-F1': toPercent(microF1) },
  };

  const sentences = await loadExtractionSentences();
  const texts = sentences.map(({ text }) => text);
  const truth = sentences.flatMap(({ examples }, sentence) =>
    examples.flatMap(({ h, t, relation }): Mention | [] =>
      relation === NO_RELATION ? [] : { sentence, head: h.name, relation, tail: t.name },
    ),
  );
  const unlisted = listMentions(await model.extract(texts, { symmetric: SYMMETRIC }));
  const listed = listMentions(await model.extract(texts, { symmetric: SYMMETRIC, entities }));
  model.dispose();
  const getPairKey = (head: string, tail: string): string =>
    [head, tail].map(nameKey).sort().join();
  const trainingPairs = new Set(
    [...gold, ...distant].map(({ h, t }) => getPairKey(h.name, t.name)),
  );
  const isNewPair = ({ head, tail }: Mention): boolean =>
    !trainingPairs.has(getPairKey(head, tail));
  const cases = {
    'No list of names': scoreMentions(truth, unlisted, getKey),
    'No list; pairs in no training row': scoreMentions(
      truth.filter(isNewPair),
      unlisted.filter(isNewPair),
      getKey,
    ),
    'With `entities.csv`': scoreMentions(truth, listed, getKey),
  };
  for (const [name, scores] of Object.entries(cases))
    yield { table: 'scores', labels: { Case: name }, values: scores };
  for (const { name } of RELATIONS) {
    const hasRelation = ({ relation }: Mention): boolean => relation === name;
    yield {
      table: 'relations',
      labels: { Relation: name },
      values: scoreMentions(truth.filter(hasRelation), unlisted.filter(hasRelation), getKey),
    };
  }
}
