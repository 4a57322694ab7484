// Extracts the dictionary's triples, and labels its sentences with those and the other sources' triples.
import { Random, reportProgress, type RunControls } from '@fewlabel/core';
import { labelTexts, type DistantExample } from '@fewlabel/relation-data';
import { getPairKey, getSentenceKey, type ThangkaExample } from '../examples/example.js';
import {
  getTripleKey,
  mergeTriples,
  type ThangkaTriple,
  type SourcedTriple,
  type SourceName,
} from '../triples.js';
import { messages } from '../messages.js';
import { findDefinition, NO_RELATION, type Label } from '../relations.js';
import type { Sense } from '../sources/dingfubao.js';
import { getProvenance, splitDefinition, type DictionarySentence } from './sentences.js';
import { extractTriples } from './extract-triples.js';

/** "No relation" rows for each row with a relation. */
const NEGATIVE_RATIOS = {
  /** From any sentence. */
  anywhere: 0.1,
  /** From the sentences that state a relation, where a false positive is most likely. */
  hardNegatives: 0.25,
  /** A directed triple reversed, without which a model cannot learn direction. */
  reversed: 0.2,
};
const SENSES_PER_REPORT = 2000;

interface ParsedSentence extends DictionarySentence {
  /** The triples that the sentence's wording states. */
  readonly stated: readonly ThangkaTriple[];
}

/** A single character matches inside too many words to be a name. */
function isMatchableName(name: string): boolean {
  return /^[^\r\n]{2,100}$/u.test(name);
}

async function parseSentences(
  senses: readonly Sense[],
  controls: RunControls,
): Promise<ParsedSentence[]> {
  const sentences: ParsedSentence[] = [];
  for (const [done, sense] of senses.entries()) {
    if (done % SENSES_PER_REPORT === 0)
      await reportProgress(controls, {
        stage: messages.readingEntries(),
        done,
        total: senses.length,
      });
    for (const sentence of splitDefinition(sense))
      sentences.push({ ...sentence, stated: extractTriples(sentence.body, sentence.headword) });
  }
  return sentences;
}

/** Of several labels for one pair, retains those that the sentence's wording states, or else the first. */
function resolveConflicts(
  candidates: readonly DistantExample[],
  { stated }: ParsedSentence,
): DistantExample[] {
  if (candidates.length === 1) return [...candidates];
  const keys = stated.map(({ head, relation, tail }) => getTripleKey(head, relation, tail));
  const statedCandidates = candidates.filter(({ h, relation, t }) =>
    keys.includes(getTripleKey(h.name, relation as Label, t.name)),
  );
  const byHead = Map.groupBy(
    statedCandidates.length > 0 ? statedCandidates : [candidates[0]],
    ({ h }) => h.pos[0],
  );
  return Array.from(byHead.values(), ([first]) => first);
}

function createRows(
  sentence: ParsedSentence,
  matches: readonly DistantExample[],
  random: Random,
): ThangkaExample[] {
  const extra = { ...getProvenance(sentence.reference), labelled: 'distant' };
  return [...Map.groupBy(matches, getPairKey).values()].flatMap((candidates) => {
    const rows = resolveConflicts(candidates, sentence).map(
      ({ text, h, t, relation }): ThangkaExample => ({
        text,
        h,
        t,
        relation: relation as Label,
        extra,
      }),
    );
    const [row] = rows;
    const isOneWay = rows.length === 1 && findDefinition(row.relation)?.symmetric === false;
    if (isOneWay && random.uniform() < NEGATIVE_RATIOS.reversed)
      rows.push({ ...row, h: row.t, t: row.h, relation: NO_RELATION });
    return rows;
  });
}

export async function labelDictionary(
  senses: readonly Sense[],
  otherTriples: readonly (readonly [SourceName, readonly ThangkaTriple[]])[],
  { seed, ...controls }: RunControls & { readonly seed: number },
): Promise<{ allTriples: SourcedTriple[]; examples: ThangkaExample[] }> {
  const allSentences = await parseSentences(senses, controls);
  const allTriples = mergeTriples([
    ...otherTriples,
    ['dingfubao', allSentences.flatMap(({ stated }) => stated)],
  ]);
  const sentences = Array.from(
    Map.groupBy(allSentences, getSentenceKey).values(),
    ([first]) => first,
  );
  const triples = allTriples.filter(
    ({ head, tail }) => isMatchableName(head) && isMatchableName(tail),
  );
  // Every headword is a name, so that none is matched as a shorter name inside it.
  const entities = senses
    .map(({ headword }) => ({ name: headword }))
    .filter(({ name }) => isMatchableName(name));
  const labelSentences = async (
    indices: Iterable<number>,
    negatives: number,
  ): Promise<DistantExample[]> => {
    const documents = Array.from(indices, (index) => ({
      id: String(index),
      text: sentences[index].text,
    }));
    const options = { triples, entities, negatives, byLine: true, seed, ...controls };
    return (await labelTexts(documents, options)).examples;
  };
  const getSentenceIndex = ({ extra }: DistantExample): number => Number(extra.document);

  const matches = await labelSentences(sentences.keys(), NEGATIVE_RATIOS.anywhere);
  const positiveIndices = new Set(
    matches.filter(({ relation }) => relation !== NO_RELATION).map(getSentenceIndex),
  );
  const hardNegatives = (
    await labelSentences(positiveIndices, NEGATIVE_RATIOS.hardNegatives)
  ).filter(({ relation }) => relation === NO_RELATION);
  const random = new Random(seed);
  const examples = [...Map.groupBy([...matches, ...hardNegatives], getSentenceIndex)].flatMap(
    ([index, rows]) => createRows(sentences[index], rows, random),
  );
  return { allTriples, examples };
}
