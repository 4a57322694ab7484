// Assembles the corpus from the bundled data and the sources that the user has downloaded.
import {
  controlOptions,
  createWarningFields,
  parseOptions,
  seedOption,
  type RunControls,
  type WarningFields,
} from '@fewlabel/core';
import type { EntityRecord } from '@fewlabel/relation-data';
import * as z from 'zod';
import { getSentenceKey, type ThangkaExample } from '../examples/example.js';
import type { ThangkaTriple, SourcedTriple, SourceName } from '../triples.js';
import { listEntities, factsOf, loadKnowledgeBase } from '../bundled/knowledge-base.js';
import { messages } from '../messages.js';
import { readDictionary } from '../sources/dingfubao.js';
import { readMahavyutpatti, readNti } from '../sources/glossaries.js';
import { splitExamples, withoutLeaks } from '../examples/split.js';
import { loadWrittenExamples } from '../bundled/written-sentences.js';
import { loadEvaluationSample, resolveSample } from '../bundled/evaluation-sample.js';
import { labelDictionary } from '../dictionary/label-dictionary.js';
import { sampleByRelation } from './sample-by-relation.js';

/** The options of `buildCorpus`. */
export interface BuildOptions extends RunControls {
  /** The TEI XML file of Ding Fubao's dictionary. */
  readonly dictionary?: string;
  /** The JSON file of the Mahāvyutpatti. */
  readonly mahavyutpatti?: string;
  /** TSV files of the NTI glossary. */
  readonly nti?: readonly string[];
  /** The maximum number of distant rows per relation. Twice as many "no relation" rows are retained. Default: all. */
  readonly perRelation?: number;
  /** The seed for sampling distant rows. The gold and test rows do not depend on it. Default: 0. */
  readonly seed?: number;
  /** `false` omits the evaluation sample, and removes no distant row for leaking. Default: true. */
  readonly evaluation?: boolean;
}

/** A corpus in memory. */
export interface Corpus extends WarningFields {
  /** The sources that were used. */
  readonly sources: SourceName[];
  /** The distinct triples of all sources. */
  readonly triples: SourcedTriple[];
  /** The knowledge base's names, for `relext extract`. */
  readonly entities: EntityRecord[];
  /** Dictionary sentences with automatic labels. */
  readonly distant: ThangkaExample[];
  /** Model-labelled dictionary sentences and model-written ones, for training. */
  readonly gold: ThangkaExample[];
  /** Model-labelled dictionary sentences. */
  readonly test: ThangkaExample[];
  /** Model-written modern sentences. */
  readonly writtenTest: ThangkaExample[];
}

const path = z.string().min(1);
const buildOptions = z.strictObject({
  dictionary: path.optional(),
  mahavyutpatti: path.optional(),
  nti: z.array(path).default([]),
  perRelation: z.int().min(1).optional(),
  seed: seedOption,
  evaluation: z.boolean().default(true),
  ...controlOptions,
});

/**
 * Builds a corpus in which no training row shares a sentence or an entity pair with a test row.
 *
 * @param options - The downloaded sources. Without any, only the model-written data is used.
 * @returns The triples, entities and examples, for `writeCorpus`.
 * @throws `UNREADABLE_FILE` or `LIMIT_EXCEEDED` for a source file; `INVALID_OPTION`.
 * @example
 * const { gold, distant, test } = await buildCorpus({ dictionary: 'dingfubao.xml' });
 */
export async function buildCorpus(options?: BuildOptions): Promise<Corpus> {
  const { dictionary, mahavyutpatti, nti, perRelation, evaluation, ...settings } = parseOptions(
    buildOptions,
    options,
  );
  settings.signal?.throwIfAborted();
  const figures = await loadKnowledgeBase();
  const triplesBySource: [SourceName, ThangkaTriple[]][] = [
    ['model-written', figures.flatMap(factsOf)],
  ];
  if (mahavyutpatti)
    triplesBySource.push(['mahavyutpatti', await readMahavyutpatti(mahavyutpatti)]);
  for (const file of nti) triplesBySource.push(['nti', await readNti(file)]);
  const senses = dictionary ? await readDictionary(dictionary) : [];
  const { allTriples, examples } = await labelDictionary(senses, triplesBySource, settings);

  const sampleRows = dictionary && evaluation ? await loadEvaluationSample() : [];
  const sample = resolveSample(sampleRows, senses);
  const missingCount = sampleRows.length - sample.gold.length - sample.test.length;
  const written = splitExamples(await loadWrittenExamples());
  const heldOut = [...sample.test, ...written.test];
  const gold = withoutLeaks([...sample.gold, ...written.train], heldOut);
  const goldSentences = new Set(gold.map(getSentenceKey));
  const distant = evaluation
    ? withoutLeaks(examples, heldOut).filter((row) => !goldSentences.has(getSentenceKey(row)))
    : examples;
  const sources = new Set(triplesBySource.map(([name]) => name));
  if (dictionary) sources.add('dingfubao');
  const warning = messages.sampleSentencesMissing(
    { missingCount, totalCount: sampleRows.length },
    { file: dictionary },
  );
  return {
    sources: [...sources],
    triples: allTriples,
    entities: listEntities(figures),
    distant: perRelation ? sampleByRelation(distant, perRelation, settings.seed) : distant,
    gold,
    test: sample.test,
    writtenTest: written.test,
    ...createWarningFields(missingCount > 0 ? [warning] : []),
  };
}
