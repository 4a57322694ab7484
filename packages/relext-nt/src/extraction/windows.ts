// A sentence as passages without markers, whose words can be traced back to the text.
import { splitWords, type Entity, type RelationExample, type Word } from '@fewlabel/relation-data';
import { encodeWithFallback, type Passage, type TextTokenizer } from '@fewlabel/text-encoder';

export type Pos = Entity['pos'];
/** A half-open range of a window's words. */
export type WordSpan = readonly [number, number];

const START_AND_END = 2;
const MAX_TOKENS_IN_WORD = 16;
const MAX_CACHED_WORDS = 200_000;

export function isOverlapping(a: Pos | WordSpan, b: Pos | WordSpan): boolean {
  return a[0] < b[1] && b[0] < a[1];
}

/** As much of a sentence as one pass of the encoder reads. */
export class Window {
  readonly passage: Passage;
  /** Where each word starts in the passage, and where the last one ends. */
  readonly tokenStarts = [1];

  constructor(
    readonly words: readonly Word[],
    ids: readonly (readonly number[])[],
    { start, end }: TextTokenizer,
  ) {
    this.passage = [start, ...ids.flat(), end];
    ids.forEach(({ length }, word) => this.tokenStarts.push(this.tokenStarts[word] + length));
  }

  /** Returns `undefined` unless both code point offsets are word boundaries in this window. */
  findSpan([start, end]: Pos): WordSpan | undefined {
    const first = this.words.findIndex(({ pos }) => pos[0] === start);
    const last = this.words.findIndex(({ pos }) => pos[1] === end);
    return first < 0 || last < 0 ? undefined : [first, last + 1];
  }

  getPosition([start, end]: WordSpan): Pos {
    return [this.words[start].pos[0], this.words[end - 1].pos[1]];
  }
}

/** An example's entities in a window. */
export interface WindowPair {
  readonly window: Window;
  readonly head: WordSpan;
  readonly tail: WordSpan;
}

/** Returns the pair in the window in which it is furthest from an end, if any window has both entities. */
function findCenteredPair(
  windows: readonly Window[],
  { h, t }: RelationExample,
): WindowPair | undefined {
  const [start, end] = [Math.min(h.pos[0], t.pos[0]), Math.max(h.pos[1], t.pos[1])];
  const getMargin = (window: Window): number => {
    const [from, to] = window.getPosition([0, window.words.length]);
    return Math.min(start - from, to - end);
  };
  const window = windows.reduce((best, other) =>
    getMargin(other) > getMargin(best) ? other : best,
  );
  const [head, tail] = [window.findSpan(h.pos), window.findSpan(t.pos)];
  return head && tail && { window, head, tail };
}

export class WindowSplitter {
  readonly #idsByWord = new Map<string, number[]>();
  readonly #maxContentTokens: number;
  /** The token that SentencePiece puts before a word that it cannot join a space to. */
  readonly #space: number | undefined;

  constructor(
    private readonly tokenizer: TextTokenizer,
    maxTokens: number,
    /** From `addFallbackTokens`. Without it, a word outside the vocabulary is the unknown token. */
    private readonly fallbackStart?: number,
  ) {
    this.#maxContentTokens = maxTokens - START_AND_END;
    const probe = tokenizer.encodeExact('\ue000');
    this.#space = probe.length === 2 ? probe[0] : undefined;
  }

  #tokenizeWord({ text, afterSpace }: Word): number[] {
    const key = afterSpace ? ` ${text}` : text;
    let ids = this.#idsByWord.get(key);
    if (ids) return ids;
    ids = this.tokenizer.encode(key);
    if (this.fallbackStart !== undefined && ids.some((id) => id === this.tokenizer.unknown))
      ids = encodeWithFallback(this.tokenizer, text, this.fallbackStart);
    if (!afterSpace && ids.length > 1 && ids[0] === this.#space) ids = ids.slice(1);
    ids = ids.slice(0, Math.min(MAX_TOKENS_IN_WORD, this.#maxContentTokens));
    // The tokenizer drops some characters, but each word needs a token.
    if (ids.length === 0) ids = [this.tokenizer.end];
    if (this.#idsByWord.size === MAX_CACHED_WORDS) this.#idsByWord.clear();
    this.#idsByWord.set(key, ids);
    return ids;
  }

  /** One window, or for a long sentence several that overlap by half. Words end where `names` do. */
  split(sentence: string, names: readonly Pos[]): Window[] {
    const words = splitWords(sentence, new Set(names.flat()));
    const ids = words.map((word) => this.#tokenizeWord(word));
    const windows: Window[] = [];
    for (let start = 0, end = 0; end < words.length; start = Math.ceil((start + end) / 2)) {
      let tokens = 0;
      for (
        end = start;
        end < words.length && tokens + ids[end].length <= this.#maxContentTokens;
        end++
      )
        tokens += ids[end].length;
      windows.push(new Window(words.slice(start, end), ids.slice(start, end), this.tokenizer));
    }
    return windows;
  }

  /** A window of the words nearest to the ends of both entities. It omits the middle of a long distance between them. */
  #cropAroundPair({ text, h, t }: RelationExample): WindowPair {
    const words = splitWords(text, new Set([...h.pos, ...t.pos]));
    const ends = [h, t].flatMap(({ pos }) => {
      const last = Math.max(
        0,
        words.findLastIndex((word) => word.pos[0] < pos[1]),
      );
      const first = words.findIndex((word) => word.pos[1] > pos[0]);
      return [first < 0 ? last : Math.min(first, last), last];
    });
    const getDistance = (word: number): number =>
      Math.min(...ends.map((end) => Math.abs(word - end)));
    // The four boundary words come first, and each has at most a quarter of the tokens, so they always fit.
    const maxWordTokens = Math.floor(this.#maxContentTokens / ends.length);
    const idsByWord = new Map<number, number[]>();
    let tokenCount = 0;
    for (const word of [...words.keys()].sort((a, b) => getDistance(a) - getDistance(b))) {
      const ids = this.#tokenizeWord(words[word]).slice(0, maxWordTokens);
      if ((tokenCount += ids.length) > this.#maxContentTokens) break;
      idsByWord.set(word, ids);
    }
    const retained = [...idsByWord].sort(([a], [b]) => a - b);
    const [a, b, c, d] = ends.map((end) => retained.findIndex(([word]) => word === end));
    const window = new Window(
      retained.map(([word]) => words[word]),
      retained.map(([, ids]) => ids),
      this.tokenizer,
    );
    return { window, head: [a, b + 1], tail: [c, d + 1] };
  }

  /** Locates each example in a window that depends on no other example. Examples of one text share windows where they can. */
  locatePairs(examples: readonly RelationExample[]): WindowPair[] {
    const windowsByText = new Map<string, Window[]>();
    return examples.map((example) => {
      const windows = windowsByText.getOrInsertComputed(example.text, (text) =>
        this.split(text, []),
      );
      return findCenteredPair(windows, example) ?? this.#cropAroundPair(example);
    });
  }
}
