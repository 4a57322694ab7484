// Converts an array of tokens to text, and token ranges to code point ranges.
import type { ErrorLocation, FewlabelError } from '@fewlabel/core';
import { createDataError, formatValue } from '../input/errors.js';
import { checkLimit } from '../input/limits.js';
import { messages } from '../messages/index.js';
import { CodePoints, type Span } from '../text/code-points.js';
import { getTokenSeparator } from '../text/words.js';

const BRACKETS: Readonly<Record<string, string>> = {
  lrb: '(',
  rrb: ')',
  lsb: '[',
  rsb: ']',
  lcb: '{',
  rcb: '}',
};

/** Unescapes the Penn Treebank's brackets, such as `-LRB-`. */
export function restoreBrackets(text: string): string {
  return text.replace(/-([lr][rsc]b)-/gi, (_, name: string) => BRACKETS[name.toLowerCase()]);
}

export interface TokenEntity {
  readonly name: string;
  readonly pos: readonly [number, number];
  readonly type?: unknown;
}

/** The head and tail mentions with the shortest distance, without overlap if possible. */
export function chooseClosestPair(
  heads: readonly TokenEntity[],
  tails: readonly TokenEntity[],
): [TokenEntity, TokenEntity] {
  let bestPair: [TokenEntity, TokenEntity] = [heads[0], tails[0]];
  let minGap = Infinity;
  for (const head of heads) {
    for (const tail of tails) {
      const gap = Math.max(head.pos[0] - tail.pos[1], tail.pos[0] - head.pos[1]);
      if (gap >= 0 && gap < minGap) [bestPair, minGap] = [[head, tail], gap];
    }
  }
  return bestPair;
}

export class JoinedTokens {
  readonly text: string = '';
  readonly #spans: Span[] = [];

  constructor(tokens: unknown, location: ErrorLocation) {
    if (!Array.isArray(tokens) || !tokens.every((token) => typeof token === 'string'))
      throw createDataError(messages.invalidStringArray({ key: 'token' }), location);
    let previousToken: string | undefined;
    for (const token of tokens.map(restoreBrackets)) {
      if (previousToken !== undefined) this.text += getTokenSeparator(previousToken, token);
      this.#spans.push([this.text.length, this.text.length + token.length]);
      this.text += token;
      previousToken = token;
      checkLimit('textLength', this.text.length, location);
    }
  }

  get tokenCount(): number {
    return this.#spans.length;
  }

  /** The tokens from index `first` to index `last` inclusive, or `undefined` for an invalid range. */
  getEntity(first: unknown, last: unknown): TokenEntity | undefined {
    if (typeof first !== 'number' || typeof last !== 'number' || first > last) return undefined;
    if (!(first in this.#spans && last in this.#spans)) return undefined;
    const span: Span = [this.#spans[first][0], this.#spans[last][1]];
    return { name: this.text.slice(...span), pos: new CodePoints(this.text).toPos(span) };
  }

  /** The entity at a half-open range of tokens, or the error for a relation that refers to it. */
  parseRange(range: unknown, type: unknown, location: ErrorLocation): TokenEntity | FewlabelError {
    const [start, end] = Array.isArray(range) ? range : [];
    const entity = typeof end === 'number' ? this.getEntity(start, end - 1) : undefined;
    if (entity) return { ...entity, type };
    const params = { range: formatValue(range), tokenCount: this.tokenCount };
    return createDataError(messages.invalidEntityRange(params), location);
  }
}
