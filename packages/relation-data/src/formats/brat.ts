// brat's standoff format: an .ann file of entities and relations, beside the .txt file that they index.
import { stat } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { FewlabelError } from '@fewlabel/core';
import { readLines } from '@fewlabel/table-io';
import { isSameText } from '../examples/labels.js';
import { createDataError, truncateValue } from '../input/errors.js';
import { readFullText } from '../input/text-files.js';
import { messages } from '../messages/index.js';
import { CodePoints, type Span } from '../text/code-points.js';
import { splitSentences } from '../text/sentences.js';
import { addDocument, type AnnotatedRelation } from './annotated-document.js';
import type { ExampleSource } from './example-source.js';
import type { FormatDefinition } from './format.js';

interface TextBound {
  readonly id: string;
  readonly type: string;
  /** Several for a discontinuous entity. */
  readonly fragments: readonly Span[];
  readonly name: string;
  readonly line: number;
}

interface Annotations {
  readonly textBounds: TextBound[];
  readonly relations: { relation: string; ids: [string, string]; line: number }[];
  /** The id of each event's trigger. */
  readonly triggers: Map<string, string>;
  /** The ids in each event and each equivalence set. */
  readonly linkedGroups: string[][];
}

/** A valid entity, with the span from its first fragment to its last. */
interface LocatedBound extends TextBound {
  readonly span: Span;
  sentenceIndex: number;
}

export const ANNOTATION_EXTENSION = /\.ann$/i;

const TEXT_BOUND = /^(T\S*)\s+(\S+) (\d+ \d+(?:;\d+ \d+)*)(?:\s(.*))?$/s;
const RELATION = /^R\S*\s+(\S+) ([^\s:]+):(\S+) ([^\s:]+):(\S+)/;
const EVENT = /^(E\S*)\s+(\S+:.*)$/s;
const EQUIVALENCE = /^\*\s+(\S+) (.+)$/s;
/** Attributes, modifications, normalizations and notes. */
const IGNORED_ANNOTATION = /^[AMN#]\S*\s/;

async function readAnnotations(source: ExampleSource): Promise<Annotations> {
  const { file, layout, warnings } = source;
  const result: Annotations = {
    textBounds: [],
    relations: [],
    triggers: new Map(),
    linkedGroups: [],
  };
  for await (const lines of readLines(file, layout.encoding)) {
    for (const { text, line } of lines) {
      const location = { file, row: line };
      const [bound, relation, event, equivalence] = [TEXT_BOUND, RELATION, EVENT, EQUIVALENCE].map(
        (pattern) => pattern.exec(text.trim()),
      );
      if (bound) {
        const [, id, type, offsets, name = ''] = bound;
        const fragments = offsets.split(';').map((range): Span => {
          const [start, end] = range.split(' ').map(Number);
          return [start, end];
        });
        result.textBounds.push({ id, type, fragments, name, line });
      } else if (relation) {
        const [, label, firstRole, first, , second] = relation;
        const ids: [string, string] = /^arg2$/i.test(firstRole) ? [second, first] : [first, second];
        result.relations.push({ relation: label, ids, line });
      } else if (event) {
        const ids = event[2].split(/\s+/).map((item) => item.slice(item.lastIndexOf(':') + 1));
        result.triggers.set(event[1], ids[0]);
        result.linkedGroups.push(ids);
        warnings.add(messages.eventsIgnored(), location);
      } else if (equivalence) {
        const [first, ...others] = equivalence[2].split(/\s+/);
        for (const other of others)
          result.relations.push({ relation: equivalence[1], ids: [first, other], line });
        result.linkedGroups.push(others);
      } else if (!IGNORED_ANNOTATION.test(text)) {
        const detail = messages.invalidBratLine({ line: truncateValue(text) });
        source.skipRow(createDataError(detail, location));
      }
    }
  }
  return result;
}

/** An entity's span in UTF-16 units, if its fragments hold its name. */
function locateBound(bound: TextBound, points: CodePoints, isUtf16: boolean): Span | undefined {
  const spans = bound.fragments.map(([start, end]): Span =>
    isUtf16 ? [start, end] : [points.toUnit(start), points.toUnit(end)],
  );
  if (!spans.every((span) => points.isValidSpan(span))) return undefined;
  const name = spans.map((span) => points.text.slice(...span)).join(' ');
  if (bound.name !== '' && name !== bound.name && !isSameText(name, bound.name)) return undefined;
  const sorted = spans.flat().sort((a, b) => a - b);
  return [sorted[0], sorted[sorted.length - 1]];
}

/** Offsets may count a byte-order mark, either line ending, and UTF-16 units. The names decide. */
function locateBounds(
  fileText: string,
  bounds: readonly TextBound[],
): { points: CodePoints; spans: (Span | undefined)[] } {
  const withLineFeeds = fileText.replaceAll('\r\n', '\n');
  const texts = [fileText, withLineFeeds, withLineFeeds.replaceAll('\n', '\r\n')];
  let best = { points: new CodePoints(''), spans: [] as (Span | undefined)[], matchCount: -1 };
  for (const text of new Set([...texts, ...texts.map((text) => `\uFEFF${text}`)])) {
    const points = new CodePoints(text);
    for (const isUtf16 of [false, true]) {
      const spans = bounds.map((bound) => locateBound(bound, points, isUtf16));
      const matchCount = spans.filter(Boolean).length;
      if (matchCount > best.matchCount) best = { points, spans, matchCount };
      if (matchCount === bounds.length) return best;
    }
  }
  return best;
}

/** Sets each `sentenceIndex`, and returns the sentences' spans. No sentence ends inside an entity. */
function assignSentences(points: CodePoints, bounds: readonly LocatedBound[]): Span[] {
  const sorted = bounds.toSorted((a, b) => a.span[0] - b.span[0]);
  const sentences: [number, number][] = [];
  let [boundIndex, entityEnd] = [0, 0];
  for (const { text, offset } of splitSentences(points.text)) {
    const start = points.toUnit(offset);
    if (entityEnd <= start) sentences.push([start, start]);
    const sentence = sentences[sentences.length - 1];
    sentence[1] = start + text.length;
    for (; sorted[boundIndex]?.span[0] < sentence[1]; boundIndex++) {
      const bound = sorted[boundIndex];
      bound.sentenceIndex = sentences.length - 1;
      entityEnd = Math.max(entityEnd, bound.span[1]);
      sentence[0] = Math.min(sentence[0], bound.span[0]);
    }
  }
  return sentences;
}

async function readAnnotatedText({ file, layout }: ExampleSource): Promise<string> {
  const textFile = `${file.slice(0, file.length - extname(file).length)}.txt`;
  if (textFile !== file && (await stat(textFile).catch(() => undefined)))
    return readFullText(textFile, layout.encoding, 'documentBytes');
  const detail = messages.missingBratText({ name: basename(textFile) });
  throw new FewlabelError('UNREADABLE_FILE', detail, { file });
}

async function readFile(source: ExampleSource): Promise<void> {
  const { file, warnings } = source;
  const fileText = await readAnnotatedText(source);
  const { textBounds, relations, triggers, linkedGroups } = await readAnnotations(source);
  const { points, spans } = locateBounds(fileText, textBounds);
  const boundsById = new Map<string, LocatedBound | undefined>();
  for (const [index, bound] of textBounds.entries()) {
    const span = spans[index];
    const isValid = span !== undefined && points.text.slice(...span).trim() !== '';
    boundsById.set(bound.id, isValid ? { ...bound, span, sentenceIndex: 0 } : undefined);
    if (bound.fragments.length > 1)
      warnings.add(messages.discontinuousEntity(), { row: bound.line });
  }
  const bounds = [...boundsById.values()].filter((bound) => bound !== undefined);
  const sentences = assignSentences(points, bounds);
  const resolveId = (id: string): string => triggers.get(id) ?? id;
  const getBound = (id: string, row: number): LocatedBound | FewlabelError =>
    boundsById.get(resolveId(id)) ??
    createDataError(
      boundsById.has(resolveId(id))
        ? messages.bratSpanMismatch({ id: truncateValue(resolveId(id)) })
        : messages.unknownEntityId({ id: truncateValue(id) }),
      { file, row },
    );
  const groupsById = new Map<string, Set<unknown>>();
  for (const group of linkedGroups)
    for (const id of group) groupsById.getOrInsert(resolveId(id), new Set()).add(group);
  const shareGroup = (...entities: unknown[]): boolean => {
    const [first, second] = entities.map((entity) => groupsById.get((entity as TextBound)?.id));
    return first !== undefined && second !== undefined && !first.isDisjointFrom(second);
  };

  // A passage is one sentence, or the run of sentences that a relation spans.
  const passages = new Map<string, { range: Span; links: AnnotatedRelation[] }>();
  const getLinks = (range: Span): AnnotatedRelation[] =>
    passages.getOrInsert(range.join('-'), { range, links: [] }).links;
  const boundsBySentence = Map.groupBy(bounds, ({ sentenceIndex }) => sentenceIndex);
  for (const index of boundsBySentence.keys()) getLinks([index, index]);
  for (const { relation, ids, line } of relations) {
    const [h, t] = ids.map((id) => getBound(id, line));
    const indices = [h, t].flatMap((end) => (end instanceof Error ? [] : end.sentenceIndex));
    if (indices.length === 0) source.skipRow(h as FewlabelError);
    else getLinks([Math.min(...indices), Math.max(...indices)]).push({ h, t, relation, line });
  }
  const sorted = [...passages.values()].sort((a, b) => a.range[0] - b.range[0]);
  for (const {
    range: [first, last],
    links,
  } of sorted) {
    const start = sentences[first][0];
    const passage = new CodePoints(points.text.slice(start, sentences[last][1]));
    const toEntity = (end: unknown): unknown => {
      if (end instanceof Error) return end;
      const { id, type, span } = end as LocatedBound;
      const spanEnd = Math.min(span[1] - start, passage.text.length);
      return { id, type, pos: passage.toPos([span[0] - start, spanEnd]) };
    };
    const sentenceBounds = first === last ? (boundsBySentence.get(first) ?? []) : [];
    const document = {
      text: passage.text,
      id: `${basename(file, extname(file))}:${first === last ? first : `${first}-${last}`}`,
      entities: sentenceBounds.map(toEntity),
      relations: links.map((link) => ({ ...link, h: toEntity(link.h), t: toEntity(link.t) })),
      isSingleSentence: true,
      isLinked: first === last ? shareGroup : () => true,
    };
    addDocument(source, document, sentenceBounds.at(0)?.line ?? 1);
  }
}

export const brat: FormatDefinition = {
  text: { matchesLine: (line) => /^T\d+\t\S+ \d+ \d+[\t;]/.test(line), readFile },
};
