// Converts offsets between code points, which `pos` counts, and UTF-16 units, which strings count.

/** A half-open range of UTF-16 units. */
export type Span = readonly [number, number];

const SURROGATE_PAIRS = /[\uD800-\uDBFF][\uDC00-\uDFFF]/g;

export class CodePoints {
  /** The UTF-16 offset of each surrogate pair. */
  readonly #pairs: number[] = [];

  constructor(readonly text: string) {
    if (text.search(SURROGATE_PAIRS) < 0) return;
    for (const { index } of text.matchAll(SURROGATE_PAIRS)) this.#pairs.push(index);
  }

  toUnit(codePoint: number): number {
    let unit = codePoint;
    for (const pair of this.#pairs) {
      if (pair >= unit) break;
      unit++;
    }
    return unit;
  }

  toCodePoint(unit: number): number {
    let [pairsBefore, upperBound] = [0, this.#pairs.length];
    while (pairsBefore < upperBound) {
      const middle = (pairsBefore + upperBound) >>> 1;
      if (this.#pairs[middle] < unit) pairsBefore = middle + 1;
      else upperBound = middle;
    }
    return unit - pairsBefore;
  }

  toPos([start, end]: Span): [number, number] {
    return [this.toCodePoint(start), this.toCodePoint(end)];
  }

  /** Whether `span` is non-empty, is inside the text, and splits no surrogate pair. */
  isValidSpan([start, end]: Span): boolean {
    const splitsPair = (unit: number): boolean => (this.text.codePointAt(unit - 1) ?? 0) > 0xffff;
    return start >= 0 && start < end && end <= this.text.length && ![start, end].some(splitsPair);
  }
}
