// Finds many names in a text at once, in time that is independent of their number.
import type { Span } from './code-points.js';
import { ABSENT, IntHashMap } from './int-hash-map.js';
import {
  AFTER_SPACE,
  tokenizeText,
  END,
  HASH_HIGH,
  HASH_LOW,
  TOKEN_SIZE,
  START,
} from './tokenize.js';

/** An occurrence of a name in a text. */
export interface Match<Value> {
  /** UTF-16 offsets into the original text. */
  readonly span: Span;
  /** The name's value. */
  readonly value: Value;
}

const ROOT = 0;

/** A name such as US or WHO, which is another word in lower case. */
const ACRONYM = /^\s*\p{Lu}{1,5}\s*$/u;
const LOWER_CASE = /\p{Ll}/u;

/** Combines a trie node with the next token's `AFTER_SPACE` flag, which is ignored at the root. */
function getBranchKey(node: number, fields: Int32Array, base: number): number {
  return node === ROOT ? ROOT : 2 * node + fields[base + AFTER_SPACE];
}

/** Of two overlapping matches, retains the longer, or else the earlier. No match contains another. */
function removeOverlaps<Value>(matches: Match<Value>[]): Match<Value>[] {
  if (matches.every(({ span }, index) => index === 0 || span[0] >= matches[index - 1].span[1]))
    return matches;
  const spans = matches.map(({ span }) => span);
  const getLength = (index: number): number => spans[index][1] - spans[index][0];
  const isRemoved = spans.map(() => false);
  for (const index of [...spans.keys()].sort((a, b) => getLength(b) - getLength(a))) {
    if (isRemoved[index]) continue;
    const [start, end] = spans[index];
    for (let other = index - 1; other >= 0 && spans[other][1] > start; other--)
      isRemoved[other] = true;
    for (let other = index + 1; other < spans.length && spans[other][0] < end; other++)
      isRemoved[other] = true;
  }
  return matches.filter((_, index) => !isRemoved[index]);
}

/**
 * A map from names to values, which can search a text for all its keys. Keys compare by `nameKey`.
 *
 * @example
 * const names = new NameMatcher<string>();
 * for (const name of ['观音', '千手观音']) names.ensure(name, () => name);
 * names.find('礼千手觀音'); // [{ span: [1, 5], value: '千手观音' }]
 */
export class NameMatcher<Value> {
  /** A trie of tokens: maps a branch key and a token's hash to the child node. */
  readonly #nodes = new IntHashMap();
  /** The value of the name that ends at each node. */
  readonly #values: (Value | undefined)[] = [undefined];
  readonly #acronyms = new Set<number>();

  /**
   * Adds a name unless it exists.
   *
   * @param name - The key.
   * @param create - Creates the value of a new name.
   * @returns The existing or new value.
   * @example
   * names.ensure('Acme', () => 'Q1');
   */
  ensure(name: string, create: () => Value): Value {
    const { fields, length } = tokenizeText(name);
    let node = ROOT;
    for (let index = 0; index < length; index += TOKEN_SIZE) {
      node = this.#nodes.getOrInsert(
        getBranchKey(node, fields, index),
        fields[index + HASH_LOW],
        fields[index + HASH_HIGH],
      );
      if (node === this.#values.length) this.#values.push(undefined);
    }
    if (!ACRONYM.test(name)) this.#acronyms.delete(node);
    else if (this.#values[node] === undefined) this.#acronyms.add(node);
    return (this.#values[node] ??= create());
  }

  #getChild(node: number, fields: Int32Array, index: number): number {
    return this.#nodes.get(
      getBranchKey(node, fields, index),
      fields[index + HASH_LOW],
      fields[index + HASH_HIGH],
    );
  }

  /**
   * Looks up a name.
   *
   * @param name - The key, in any surface form.
   * @returns Its value, or `undefined`.
   * @example
   * names.get('ACME'); // 'Q1'
   */
  get(name: string): Value | undefined {
    const { fields, length } = tokenizeText(name);
    let node = ROOT;
    for (let index = 0; index < length; index += TOKEN_SIZE) {
      node = this.#getChild(node, fields, index);
      if (node === ABSENT) return undefined;
    }
    return this.#values[node];
  }

  /**
   * Searches a text for all the names.
   *
   * @param text - The text to search.
   * @returns The matches in order, without overlap. A name inside a longer name is not matched.
   * @example
   * names.find('Acme buys Bolt'); // [{ span: [0, 4], value: 'Q1' }]
   */
  find(text: string): Match<Value>[] {
    const { fields, length } = tokenizeText(text);
    const matches: Match<Value>[] = [];
    let coveredEnd = 0;
    for (let start = 0; start < length; start += TOKEN_SIZE) {
      let longestMatch: Match<Value> | undefined;
      for (let index = start, node = ROOT; index < length; index += TOKEN_SIZE) {
        node = this.#getChild(node, fields, index);
        if (node === ABSENT) break;
        const value = fields[index + END] > coveredEnd ? this.#values[node] : undefined;
        if (value === undefined) continue;
        const span: Span = [fields[start + START], fields[index + END]];
        if (this.#acronyms.has(node) && LOWER_CASE.test(text.slice(...span))) continue;
        longestMatch = { span, value };
      }
      if (!longestMatch) continue;
      matches.push(longestMatch);
      coveredEnd = longestMatch.span[1];
    }
    return removeOverlaps(matches);
  }
}
