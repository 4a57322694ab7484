// Trains each recipe on the Thangka corpus, and scores it by relation.
import {
  buildCorpus,
  LABELS,
  NO_RELATION,
  splitExamples,
  withoutLeaks,
  type Corpus,
} from '@fewlabel/dataset-thangka';
import { relationScores } from '@fewlabel/metrics';
import { isNoRelation, type RelationExample } from '@fewlabel/relation-data';
import { RelationModel, type TrainOptions } from '@fewlabel/relext-nt';
import { ENCODERS } from '../data/relations.js';
import { createOutputPath } from '../harness/files.js';
import { isSelected, settings } from '../harness/settings.js';
import { computeMean } from '../harness/timing.js';
import { getLabels, predictLabels } from '../relations/scoring.js';
import { toPercent, type Row, type Rows } from '../reporting/values.js';
import { getDictionaryFile } from './corpus.js';

/** Macro-F1 on the dictionary rows covers the relations with at least this many test rows. */
const MIN_SUPPORT = 20;

/** Replaces the test rows by half of the gold dictionary rows, for choosing settings. */
function createValidationSplit(corpus: Corpus): Corpus {
  const dictionaryRows = corpus.gold.filter(({ extra }) => extra?.source === 'dingfubao');
  const { test } = splitExamples(dictionaryRows, { testFraction: 0.5 });
  const [gold, distant] = [corpus.gold, corpus.distant].map((rows) => withoutLeaks(rows, test));
  return { ...corpus, gold, distant, test };
}

async function scoreRelations(
  model: RelationModel,
  test: readonly RelationExample[],
  minSupport: number,
): Promise<{ macroF1: number; byLabel: Row['values'] }> {
  const { labels } = relationScores(
    getLabels(test),
    await predictLabels(model, test),
    isNoRelation,
  );
  const scores = LABELS.flatMap((name) =>
    labels.filter(({ label, support }) => label === name && support > 0),
  );
  const averaged = scores.filter(
    ({ label, support }) => label !== NO_RELATION && support >= minSupport,
  );
  return {
    macroF1: computeMean(averaged.map(({ f1 }) => f1)),
    byLabel: Object.fromEntries(
      scores.map(({ label, support, f1 }) => [`${label} (${support})`, toPercent(f1)]),
    ),
  };
}

export async function* compareRecipes(): Rows {
  const {
    seed,
    threads,
    epochs,
    denoiseEpochs,
    perRelation,
    validation,
    encoder = ENCODERS['multilingual MiniLM'],
  } = settings;
  const corpus = await buildCorpus({ dictionary: getDictionaryFile(), perRelation });
  const { gold, distant, test, writtenTest } = validation ? createValidationSplit(corpus) : corpus;
  // `sent` resumes from the warm-up stage that it shares with the default, which does not change its result.
  const checkpoints = createOutputPath('checkpoints');
  const recipes: Record<string, TrainOptions> = {
    'gold only': {},
    plain: { epochs, recipe: 'plain' },
    sent: { epochs, denoiseEpochs, checkpoints, recipe: 'sent' },
    default: { epochs, denoiseEpochs, checkpoints },
  };
  for (const [name, options] of Object.entries(recipes).filter(([name]) => isSelected(name))) {
    const examples = { gold, distant: name === 'gold only' ? [] : distant };
    const model = await RelationModel.train(examples, {
      seed,
      threads,
      encoder,
      ...options,
      holdOut: 0,
      extraction: false,
    });
    const labels = { Recipe: name };
    const { macroF1, byLabel } = await scoreRelations(
      model,
      test,
      validation ? MIN_SUPPORT / 2 : MIN_SUPPORT,
    );
    yield {
      table: 'dictionary',
      labels,
      values: {
        'Distant rows': examples.distant.length,
        'Macro-F1': toPercent(macroF1),
        ...byLabel,
      },
    };
    if (!validation)
      yield {
        table: 'written',
        labels,
        values: { 'Macro-F1': toPercent((await scoreRelations(model, writtenTest, 1)).macroF1) },
      };
    model.dispose();
  }
}
