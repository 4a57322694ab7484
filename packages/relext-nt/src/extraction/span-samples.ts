// The span network's training samples: for each window, its names, its labelled pairs and sampled negative pairs.
import type { Random } from '@fewlabel/core';
import type { Entity } from '@fewlabel/relation-data';
import type { Target } from '../classifier/loss.js';
import type { SpanSelection } from './span-inputs.js';
import { isOverlapping, type Window, type WindowPair, type WordSpan } from './windows.js';

const MAX_NEGATIVE_PAIRS = 32;
const MAX_RANDOM_SPAN_LENGTH = 4;

export interface LabelledPair extends WindowPair {
  readonly target: Target;
}

/** One step's spans and pairs of a window. The labelled pairs come first. */
export interface SampledWindow extends SpanSelection {
  readonly sample: WindowSample;
  /** For each labelled pair, its target. */
  readonly targets: readonly Target[];
}

export class WindowSample {
  /** The entities' spans, followed by the other occurrences of their names. */
  readonly names: WordSpan[] = [];
  /** For each of the entities' spans, its type. */
  readonly types: (string | undefined)[] = [];
  readonly #pairs: [number, number][];
  /** For each ordered pair of names, the targets of all its rows. */
  readonly #targetsByNames: Map<string, Target[]>;

  /** `entities` are those of all rows of the window's text. */
  constructor(
    readonly window: Window,
    private readonly rows: readonly LabelledPair[],
    entities: readonly Entity[],
  ) {
    for (const { pos, type } of entities) {
      const span = window.findSpan(pos);
      if (span) this.types[this.#addName(span)] ??= type;
    }
    this.#pairs = rows.map(({ head, tail }) => [this.#addName(head), this.#addName(tail)]);
    this.#addRepeatedNames();
    this.#targetsByNames = new Map();
    for (const { head, tail, target } of rows)
      this.#targetsByNames.getOrInsert(this.#getPairKey(head, tail), []).push(target);
  }

  #addName(span: WordSpan): number {
    const index = this.names.findIndex(([start, end]) => start === span[0] && end === span[1]);
    return index >= 0 ? index : this.names.push(span) - 1;
  }

  /** A list of triples locates a name once, but its other occurrences are names too. */
  #addRepeatedNames(): void {
    const { words } = this.window;
    for (const [start, end] of [...this.names]) {
      const nameWords = words.slice(start, end);
      for (let from = 0; from + nameWords.length <= words.length; from++) {
        if (!nameWords.every(({ text }, index) => words[from + index].text === text)) continue;
        const span: WordSpan = [from, from + nameWords.length];
        if (!this.names.some((name) => isOverlapping(name, span))) this.names.push(span);
      }
    }
  }

  #getPairKey(head: WordSpan, tail: WordSpan): string {
    const getText = (span: WordSpan): string =>
      this.window.words
        .slice(...span)
        .map(({ text }) => text)
        .join(' ');
    return `${getText(head)}\n${getText(tail)}`;
  }

  /** The targets of all rows on the labelled pair of index `pair`, which may have several relations. */
  getPairTargets(pair: number): readonly Target[] {
    const { head, tail } = this.rows[pair];
    return this.#targetsByNames.get(this.#getPairKey(head, tail)) as Target[];
  }

  /** Simulates the errors of span detection: a name with one boundary moved by a word, and a random span. */
  #sampleWrongSpans(random: Random): WordSpan[] {
    const wordCount = this.window.words.length;
    const [start, end] = this.names[random.integer(this.names.length)];
    const step = random.integer(2) ? 1 : -1;
    const from = random.integer(wordCount);
    const spans: WordSpan[] = [
      random.integer(2) ? [start + step, end] : [start, end + step],
      [from, from + 1 + random.integer(MAX_RANDOM_SPAN_LENGTH)],
    ];
    return spans.filter(
      ([a, b]) =>
        a >= 0 && a < b && b <= wordCount && !this.names.some(([c, d]) => a === c && b === d),
    );
  }

  /** Adds up to MAX_NEGATIVE_PAIRS pairs whose names no row of this window has in that order. */
  drawPairs(random: Random): SampledWindow {
    const spans = [...this.names, ...this.#sampleWrongSpans(random)];
    const negatives: [number, number][] = [];
    for (const index of random.permutation(spans.length ** 2)) {
      if (negatives.length === MAX_NEGATIVE_PAIRS) break;
      const [head, tail] = [Math.floor(index / spans.length), index % spans.length];
      if (isOverlapping(spans[head], spans[tail])) continue;
      if (!this.#targetsByNames.has(this.#getPairKey(spans[head], spans[tail])))
        negatives.push([head, tail]);
    }
    return {
      sample: this,
      window: this.window,
      spans,
      pairs: [...this.#pairs, ...negatives],
      targets: this.rows.map(({ target }) => target),
    };
  }
}
