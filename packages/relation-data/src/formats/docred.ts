// DocRED: a document of tokenized sentences. Only the relations within one sentence are read.
import { FewlabelError, type ErrorLocation } from '@fewlabel/core';
import { createDataError, formatValue, type RowWarnings } from '../input/errors.js';
import { isObject, parseObjectArray, parseScalar, type Fields } from '../input/fields.js';
import { messages } from '../messages/index.js';
import type { AnnotatedDocument, AnnotatedRelation } from './annotated-document.js';
import { getIndexedEntity } from './annotated-spans.js';
import type { FormatDefinition } from './format.js';
import { chooseClosestPair, JoinedTokens, type TokenEntity } from './tokens.js';

/** A vertex's mentions, by the index of their sentence. */
type Vertex = Map<number, TokenEntity[]>;

function parseArray(value: unknown, name: string, location: ErrorLocation): unknown[] {
  if (Array.isArray(value)) return value;
  throw createDataError(messages.expectedArray({ name }), location);
}

/** The Hugging Face copy has an object of parallel arrays in place of an array of objects. */
function parseLabels(labels: unknown, location: ErrorLocation): Fields[] {
  if (!isObject(labels)) return parseObjectArray(labels, 'labels', location);
  const getItem = (key: string, index: number): unknown =>
    Array.isArray(labels[key]) ? labels[key][index] : undefined;
  return parseArray(labels.head, 'labels.head', location).map((h, index) => ({
    h,
    t: getItem('tail', index),
    r: getItem('relation_id', index),
    evidence: getItem('evidence', index),
  }));
}

/** A vertex without a valid mention is an error for each label that refers to it. */
function parseVertex(
  value: unknown,
  sentences: readonly JoinedTokens[],
  location: ErrorLocation,
): Vertex | FewlabelError {
  const vertex: Vertex = new Map();
  let error: FewlabelError | undefined;
  for (const { sent_id: index, pos, type } of parseObjectArray(value, 'vertexSet', location)) {
    const entity =
      typeof index === 'number' && index in sentences
        ? sentences[index].parseRange(pos, type, location)
        : createDataError(messages.unknownSentenceIndex({ index: formatValue(index) }), location);
    if (entity instanceof FewlabelError) error = entity;
    else vertex.getOrInsert(index as number, []).push(entity);
  }
  return vertex.size === 0 && error ? error : vertex;
}

function parseDocument(
  record: Fields,
  location: ErrorLocation,
  warnings: RowWarnings,
): AnnotatedDocument[] {
  const sentences = parseArray(record.sents, 'sents', location).map(
    (tokens) => new JoinedTokens(tokens, location),
  );
  if (sentences.length === 0) return [];
  const vertices = parseArray(record.vertexSet, 'vertexSet', location).map((value) =>
    parseVertex(value, sentences, location),
  );
  const entities = sentences.map((): TokenEntity[] => []);
  const vertexIndices = new Map<unknown, number>();
  for (const [vertexIndex, vertex] of vertices.entries()) {
    for (const [sentenceIndex, mentions] of vertex instanceof Map ? vertex : []) {
      for (const mention of mentions) {
        entities[sentenceIndex].push(mention);
        vertexIndices.set(mention, vertexIndex);
      }
    }
  }

  const relations = sentences.map((): AnnotatedRelation[] => []);
  const linkedKeys = new Set<string>();
  for (const { h, t, r: relation, evidence } of parseLabels(record.labels, location)) {
    const [head, tail] = [h, t].map((index) => getIndexedEntity(vertices, index, location));
    if (head instanceof FewlabelError || tail instanceof FewlabelError) {
      relations[0].push({ h: head, t: tail, relation });
      continue;
    }
    linkedKeys.add(`${h} ${t}`).add(`${t} ${h}`);
    const hasEvidence = Array.isArray(evidence) && evidence.length > 0;
    const sentenceIndices = [...head.keys()].filter(
      (index) => tail.has(index) && (!hasEvidence || evidence.includes(index)),
    );
    if (sentenceIndices.length === 0) warnings.add(messages.crossSentenceRelations(), location);
    for (const index of sentenceIndices) {
      const pair = chooseClosestPair(head.get(index) ?? [], tail.get(index) ?? []);
      relations[index].push({ h: pair[0], t: pair[1], relation });
    }
  }

  const title = parseScalar(record.title, 'id', location);
  const isLinked = (...mentions: unknown[]): boolean => {
    const [first, second] = mentions.map((mention) => vertexIndices.get(mention));
    return first === second || linkedKeys.has(`${first} ${second}`);
  };
  return sentences.map(({ text }, index) => ({
    text,
    id: title && `${title}:${index}`,
    entities: entities[index],
    relations: relations[index],
    isSingleSentence: true,
    isLinked,
  }));
}

export const docRed: FormatDefinition = {
  json: { matchesRecord: (record) => 'vertexSet' in record, createParser: () => parseDocument },
};
