// Distant supervision: a sentence that names both ends of a triple becomes an example of its relation.
import {
  controlOptions,
  FewlabelError,
  parseOptions,
  Random,
  reportProgress,
  seedOption,
} from '@fewlabel/core';
import type { RunControls } from '@fewlabel/core';
import * as z from 'zod';
import type { Entity, RelationExample } from '../examples/example.js';
import {
  EntityIndex,
  type IndexedEntity,
  type EntityCandidates,
} from '../knowledge/entity-index.js';
import {
  checkList,
  checkTriple,
  listOption,
  type EntityRecord,
  type Triple,
} from '../knowledge/records.js';
import { isNoRelation, labelKey } from '../examples/labels.js';
import { messages } from '../messages/index.js';
import { checkDocuments, findPageNumber } from '../documents/document.js';
import type { Documents, TextDocument } from '../documents/document.js';
import { scanSentences } from '../text/sentences.js';
import type { Mention, SentenceWithNames, SplitOptions } from '../text/sentences.js';
import { TripleIndex, type ResolvedTriple } from './triple-index.js';
import { classifyPairs, type Pair, type SentencePairs } from './sentence-pairs.js';

/** The options of `labelTexts`. */
export interface LabelOptions extends SplitOptions, RunControls {
  /** The known triples. */
  readonly triples: readonly Triple[];
  /** Aliases, types and ids. A listed name also prevents matches of shorter names inside it. */
  readonly entities?: readonly EntityRecord[];
  /** The number of "no relation" rows to sample per row with a relation. Default: 1. */
  readonly negatives?: number;
  /** The label of those rows: any text that is not a relation of `triples`. Default: `NA`. */
  readonly noRelation?: string;
  /** The seed for sampling those rows. Default: 0. */
  readonly seed?: number;
}

/** An example that distant supervision labelled. */
export interface DistantExample extends RelationExample {
  /** The matched triple's relation, or the "no relation" label. */
  readonly relation: string;
  /** The sentence's origin, and the entities that its names were linked to. */
  readonly extra: {
    /** The document's id. */
    readonly document: string;
    /** The page of the earlier entity, from 1. Absent in a document without pages. */
    readonly page?: number;
    /** The sentence's offset in its document, in code points. */
    readonly offset: number;
    /** The head's entity id. */
    readonly 'h.id': string;
    /** The head's main name. */
    readonly 'h.entity': string;
    /** The tail's entity id. */
    readonly 't.id': string;
    /** The tail's main name. */
    readonly 't.entity': string;
  };
}

/** What `labelTexts` read and produced. */
export interface LabelCounts {
  /** The number of documents read. */
  readonly documents: number;
  /** The number of sentences read. */
  readonly sentences: number;
  /** The number of examples produced. */
  readonly rows: number;
  /** The number of distinct known triples. */
  readonly triples: number;
  /** The number of those that matched at least one sentence. */
  readonly matchedTriples: number;
  /** The number of pairs that the "no relation" rows were sampled from. */
  readonly unrelatedPairs: number;
  /** The number of examples with each label. */
  readonly relations: {
    /** The relation. */
    readonly relation: string;
    /** The number of rows with that label. */
    readonly rows: number;
  }[];
}

/** The result of `labelTexts`. */
export interface Labelling {
  /** The examples, in text order. */
  readonly examples: DistantExample[];
  /** The numbers of documents, sentences, triples and rows. */
  readonly counts: LabelCounts;
}

type DocumentReference = Omit<TextDocument, 'text'>;

interface MatchedSentence {
  readonly sentence: SentenceWithNames<EntityCandidates>;
  readonly document: DocumentReference;
  readonly related: readonly DistantExample[];
  readonly unrelatedCount: number;
}

const SENTENCES_PER_REPORT = 5000;

const labelOptions = z.strictObject({
  triples: listOption<Triple>('triples'),
  entities: listOption<EntityRecord>('entities').default([]),
  negatives: z.number().min(0).default(1),
  noRelation: z.string().trim().min(1).default('NA'),
  byLine: z.boolean().default(false),
  seed: seedOption,
  ...controlOptions,
});

function toEntity({ name, pos }: Mention<EntityCandidates>, { type }: IndexedEntity): Entity {
  return type === undefined ? { name, pos } : { name, pos, type };
}

function toExample(
  { text, offset }: SentenceWithNames<EntityCandidates>,
  document: DocumentReference,
  [h, t]: Pair,
  { head, relation, tail }: ResolvedTriple,
): DistantExample {
  const page = findPageNumber(document, offset + Math.min(h.pos[0], t.pos[0]));
  return {
    text,
    h: toEntity(h, head),
    t: toEntity(t, tail),
    relation,
    extra: {
      document: document.id,
      ...(page !== undefined && { page }),
      offset,
      'h.id': head.id,
      'h.entity': head.name,
      't.id': tail.id,
      't.entity': tail.name,
    },
  };
}

/** Selection sampling: of `total` calls to the result, a uniform subset of `sampleSize` return true. */
function createSampler(sampleSize: number, total: number, random: Random): () => boolean {
  return () => {
    const isSelected = random.integer(total--) < sampleSize;
    if (isSelected) sampleSize--;
    return isSelected;
  };
}

/**
 * Labels each sentence with the known triples whose head and tail it mentions, and samples
 * "no relation" rows from the other pairs of known names.
 *
 * @param documents - Strings or `{ id, text }` objects, such as those of `readDocuments`.
 * @param options - The triples, and how to match and sample.
 * @returns The examples and their counts.
 * @throws `INVALID_DATA` for an invalid document, triple or entity; `INVALID_OPTION`; `LIMIT_EXCEEDED`.
 * @example
 * const triples = [{ head: 'Acme', relation: 'owns', tail: 'Bolt' }];
 * const { examples } = await labelTexts(['It rained. Acme bought Bolt.'], { triples });
 */
export async function labelTexts(documents: Documents, options: LabelOptions): Promise<Labelling> {
  const settings = parseOptions(labelOptions, options);
  const index = new EntityIndex(settings.entities);
  const tripleIndex = new TripleIndex(checkList(settings.triples, checkTriple), index);
  const label = settings.noRelation;
  if (!isNoRelation(label) && tripleIndex.relations.has(labelKey(label)))
    throw new FewlabelError('INVALID_OPTION', messages.noRelationInTriples({ label }));
  const sources: MatchedSentence[] = [];
  const matched = new Set<ResolvedTriple>();
  let [documentCount, sentences, relatedRows, unrelatedPairs] = [0, 0, 0, 0];
  settings.signal?.throwIfAborted();
  for await (const { text, ...document } of checkDocuments(documents)) {
    documentCount++;
    for (const sentence of scanSentences(text, index.names, settings)) {
      if (++sentences % SENTENCES_PER_REPORT === 0)
        await reportProgress(settings, { stage: messages.labellingSentences(), done: sentences });
      if (sentence.mentions.length < 2) continue;
      const pairs = classifyPairs(sentence.mentions, tripleIndex);
      const related: DistantExample[] = [];
      for (const [triple, pair] of pairs.related) {
        matched.add(triple);
        related.push(toExample(sentence, document, pair, triple));
      }
      sources.push({ sentence, document, related, unrelatedCount: pairs.unrelatedCount });
      relatedRows += related.length;
      unrelatedPairs += pairs.unrelatedCount;
    }
  }

  const random = new Random(settings.seed);
  const sampleNext = createSampler(
    Math.round(settings.negatives * relatedRows),
    unrelatedPairs,
    random,
  );
  const examples: DistantExample[] = [];
  for (const source of sources) {
    for (const example of source.related) examples.push(example);
    // Pairs are recomputed for a sampled sentence, since storing them all takes quadratic memory.
    let pairs: SentencePairs | undefined;
    for (let pairIndex = 0; pairIndex < source.unrelatedCount; pairIndex++) {
      if (!sampleNext()) continue;
      pairs ??= classifyPairs(source.sentence.mentions, tripleIndex);
      const [first, second] = pairs.getUnrelatedPair(pairIndex);
      const pair: Pair = random.integer(2) ? [first, second] : [second, first];
      const [head, tail] = pair.map(({ value }) => value.entities[0]);
      const triple = { head, relation: settings.noRelation, tail };
      examples.push(toExample(source.sentence, source.document, pair, triple));
    }
  }

  const rows = new Map([...tripleIndex.relations.values()].map((relation) => [relation, 0]));
  for (const { relation } of examples) rows.set(relation, (rows.get(relation) ?? 0) + 1);
  const counts = {
    documents: documentCount,
    sentences,
    rows: examples.length,
    triples: tripleIndex.size,
    matchedTriples: matched.size,
    unrelatedPairs,
    relations: Array.from(rows, ([relation, rows]) => ({ relation, rows })),
  };
  return { examples, counts };
}
