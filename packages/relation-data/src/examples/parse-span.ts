// Checks an entity's offsets against its name, under each offset convention.
import type { OffsetConvention } from '../messages/terms.js';
import type { CodePoints, Span } from '../text/code-points.js';
import { splitWords } from '../text/words.js';
import { isSameText } from './labels.js';

export interface SpanInput {
  readonly name?: string;
  readonly start: number;
  readonly end?: number;
}

interface SpanCandidate {
  readonly span: Span;
  /** Absent for the default, a half-open range of code points. */
  readonly convention?: OffsetConvention;
}

function listCandidates(points: CodePoints, { name, start, end }: SpanInput): SpanCandidate[] {
  const startUnit = points.toUnit(start);
  if (end === undefined) {
    return [name ?? '', name?.trim() ?? ''].flatMap(({ length }): SpanCandidate[] => [
      { span: [startUnit, startUnit + length] },
      { span: [start, start + length], convention: 'utf16' },
    ]);
  }
  const defaultCandidate: SpanCandidate = { span: [startUnit, points.toUnit(end)] };
  if (name === undefined) return [defaultCandidate];
  return [
    defaultCandidate,
    { span: [start, end], convention: 'utf16' },
    { span: [startUnit, points.toUnit(end + 1)], convention: 'inclusive' },
    { span: [start, end + 1], convention: 'utf16Inclusive' },
  ];
}

/** Words are separated by white space, or else also by punctuation. `end` may be inclusive. */
function listWordCandidates(
  points: CodePoints,
  { name = '', start, end }: SpanInput,
): SpanCandidate[] {
  const { text } = points;
  const { length } = name.trim();
  const wordLists = [
    Array.from(text.matchAll(/\S+/g), ({ 0: word, index }): Span => [index, index + word.length]),
    splitWords(text).map(({ pos }): Span => [points.toUnit(pos[0]), points.toUnit(pos[1])]),
  ];
  return wordLists.flatMap((words) => {
    if (start >= words.length) return [];
    const punctuationLength = Math.max(text.slice(...words[start]).search(/[^\p{P}]/u), 0);
    return [words[start][0], words[start][0] + punctuationLength]
      .map((offset): SpanCandidate => ({ span: [offset, offset + length], convention: 'words' }))
      .filter(({ span }) => {
        const lastIndex = words.findIndex((word) => word[1] >= span[1]);
        return end === undefined || end === lastIndex + 1 || end === lastIndex;
      });
  });
}

function findMatch(
  points: CodePoints,
  input: SpanInput,
  allCandidates: readonly SpanCandidate[],
): SpanCandidate | undefined {
  const getText = ({ span }: SpanCandidate): string => points.text.slice(...span);
  const candidates = allCandidates.filter(
    (candidate) => points.isValidSpan(candidate.span) && getText(candidate).trim() !== '',
  );
  const name = input.name?.trim();
  const match =
    name === undefined
      ? candidates.at(0)
      : (candidates.find((candidate) => getText(candidate).trim() === name) ??
        candidates.find((candidate) => isSameText(getText(candidate), name)));
  if (!match) return undefined;
  const matchedText = getText(match);
  const start = match.span[1] - matchedText.trimStart().length;
  return { span: [start, start + matchedText.trim().length], convention: match.convention };
}

/** The first candidate whose text equals `input.name`, with white space trimmed from its span. */
export function parseSpan(points: CodePoints, input: SpanInput): SpanCandidate | undefined {
  const match = findMatch(points, input, listCandidates(points, input));
  if (match || input.name === undefined) return match;
  return findMatch(points, input, listWordCandidates(points, input));
}
