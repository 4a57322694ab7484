// Documents to a knowledge graph.
import {
  controlOptions,
  createWarningFields,
  FewlabelError,
  reportProgress,
  type Message,
  type WarningFields,
} from '@fewlabel/core';
import {
  checkDocuments,
  EntityIndex,
  labelKey,
  listOption,
  TypeRules,
} from '@fewlabel/relation-data';
import type {
  Documents,
  EntityRecord,
  KnowledgeGraph,
  RelationTypes,
} from '@fewlabel/relation-data';
import * as z from 'zod';
import { batchByPassageLength } from '@fewlabel/text-encoder';
import { checkNegativeLabels, negativeLabelOption } from '../classifier/class-list.js';
import { messages } from '../messages.js';
import { GraphBuilder } from './graph-builder.js';
import { linkSentences, type LinkedSentence } from './linking.js';
import type { Extractor } from './extractor.js';
import { selectConsistentTriples, type Criteria, type TripleCandidate } from './triple-finder.js';

export const extractSchema = z.strictObject({
  /** Names to look for besides the model's, with their aliases, types and ids. */
  entities: listOption<EntityRecord>('entities').default([]),
  /** For the relations that it names, this replaces the types seen in training. */
  relationTypes: listOption<RelationTypes>('relations with types').default([]),
  /** Relations that hold in both directions, and so give one triple for a pair. */
  symmetric: z.array(z.string()).default([]),
  /** Labels that mean "no relation" and give no triple, besides those known from training. */
  negativeLabel: negativeLabelOption,
  /** Triples with a lower confidence are omitted. Default: the threshold fitted in training, or 0.4 without one. */
  minConfidence: z.number().gt(0).max(1).optional(),
  /** Whether to look for names that neither the model nor `entities` knows. Default: true. */
  newNames: z.boolean().default(true),
  /** Whether each line is one sentence. Default: false. */
  byLine: z.boolean().default(false),
  ...controlOptions,
});

/** Options of `RelationModel.extract`. */
export type ExtractOptions = z.input<typeof extractSchema>;
export type ExtractSettings = z.output<typeof extractSchema>;

/** The result of `RelationModel.extract`. */
export interface Extraction extends KnowledgeGraph, WarningFields {
  /** The number of documents read. */
  readonly documents: number;
  /** The number of sentences in them. */
  readonly sentences: number;
  /** The number of encoder passes: one for each sentence that could hold a pair, and more for a long one. */
  readonly passes: number;
  /** The confidence threshold that was applied. */
  readonly minConfidence: number;
}

const DEFAULT_MIN_CONFIDENCE = 0.4;
/** Sentences are read this many at a time, so that those of similar length share a run. */
const SENTENCES_IN_GROUP = 256;

function buildCriteria({ classes, state }: Extractor, settings: ExtractSettings): Criteria {
  const symmetric = settings.symmetric.map((name) => {
    const relation = classes.findRelation(name);
    if (relation !== undefined) return relation;
    const detail = messages.unknownOptionLabel({
      option: 'symmetric',
      label: name,
      labels: classes.relations,
    });
    throw new FewlabelError('INVALID_OPTION', detail);
  });
  checkNegativeLabels(settings.negativeLabel, [
    ...classes.labels.names,
    ...classes.labels.negativeLabels,
  ]);
  const negativeKeys = new Set(settings.negativeLabel.map(labelKey));
  const ignoredRelations = new Set(
    classes.relations.filter((name) => negativeKeys.has(labelKey(name))),
  );
  const types = new TypeRules(settings.relationTypes, state.relationTypes);
  const index = new EntityIndex(settings.entities);
  index.supplement(state.entities);
  return {
    index,
    listed: new EntityIndex(settings.entities),
    types,
    ignoredRelations,
    symmetric: new Set(symmetric),
    newNames: settings.newNames,
    minConfidence: settings.minConfidence ?? state.minConfidence ?? DEFAULT_MIN_CONFIDENCE,
  };
}

function collectWarnings({ classes }: Extractor, { relationTypes }: ExtractSettings): Message[] {
  const named = new Set(relationTypes.map(({ relation }) => String(relation)));
  const unknown = [...named].filter((name) => classes.findRelation(name) === undefined);
  return unknown.length > 0 ? [messages.unknownTypedRelations({ relations: unknown })] : [];
}

export async function extractGraph(
  extractor: Extractor,
  documents: Documents,
  settings: ExtractSettings,
): Promise<Extraction> {
  const { splitter, finder } = extractor;
  const criteria = buildCriteria(extractor, settings);
  const graph = new GraphBuilder(criteria.symmetric);
  const counts = { documents: 0, sentences: 0, passes: 0 };

  async function readSentences(sentences: readonly LinkedSentence[]): Promise<void> {
    const triples = sentences.map((): TripleCandidate[] => []);
    const windows = sentences.flatMap(({ text, known }, at) =>
      splitter
        .split(
          text,
          known.map(({ pos }) => pos),
        )
        .map((window) => ({ window, sentence: sentences[at], at })),
    );
    for (const batch of batchByPassageLength(windows, ({ window }) => window.passage)) {
      await reportProgress(settings, { stage: messages.readingSentences(), done: counts.passes });
      const found = await finder.findTriples(batch, criteria);
      batch.forEach(({ at }, index) => (triples[at] = triples[at].concat(found[index])));
      counts.passes += batch.length;
    }
    sentences.forEach((sentence, at) =>
      graph.add(sentence, selectConsistentTriples(triples[at], finder.isMultiLabel)),
    );
  }

  const pending: LinkedSentence[] = [];
  for await (const document of checkDocuments(documents)) {
    settings.signal?.throwIfAborted();
    counts.documents++;
    for (const sentence of linkSentences(document, criteria.index, settings)) {
      counts.sentences++;
      if (settings.newNames || sentence.known.length > 1) pending.push(sentence);
      if (pending.length === SENTENCES_IN_GROUP) await readSentences(pending.splice(0));
    }
  }
  await readSentences(pending);
  return {
    ...graph.build(),
    ...counts,
    minConfidence: criteria.minConfidence,
    ...createWarningFields(collectWarnings(extractor, settings)),
  };
}
