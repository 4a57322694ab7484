// Sparse n-gram features of the words around an entity pair. The entities' names are masked.

/** A vector with few non-zero components. */
export interface SparseVector {
  readonly indices: Int32Array;
  readonly values: Float32Array;
}

/** A sentence with the code point offsets of two entities. */
export interface MarkedText {
  /** The sentence. */
  readonly text: string;
  /** The head. */
  readonly h: {
    /** Its start and end. */
    readonly pos: readonly [number, number];
  };
  /** The tail. */
  readonly t: MarkedText['h'];
}

/** A sentence without its two entities. */
export interface PairContext {
  readonly before: string;
  readonly between: string;
  readonly after: string;
  readonly isHeadFirst: boolean;
}

/** A character of a script that has no spaces, a word of another script, or a punctuation mark. */
const TOKEN =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[[\p{L}\p{M}\p{N}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]]+|\S/gv;
/** Up to this many tokens between the entities are also one feature, as a complete phrase. */
const MAX_PHRASE_TOKENS = 6;
/** Characters read on each side of the pair, and from each end of the text between its entities. */
const [MAX_OUTER_LENGTH, MAX_INNER_LENGTH] = [60, 400];
const OUTER_WEIGHT = 0.35;
const MIN_FEATURE_ROWS = 2;

export function getPairContext({ text, h, t }: MarkedText): PairContext {
  const isHeadFirst = (h.pos[0] - t.pos[0] || t.pos[1] - h.pos[1]) <= 0;
  const [first, second] = isHeadFirst ? [h.pos, t.pos] : [t.pos, h.pos];
  const codePoints = Array.from(text);
  return {
    before: codePoints.slice(0, first[0]).join(''),
    between: codePoints.slice(first[1], second[0]).join(''),
    after: codePoints.slice(Math.max(first[1], second[1])).join(''),
    isHeadFirst,
  };
}

export function splitTokens(text: string): string[] {
  const tokens = text.normalize('NFKC').toLowerCase().match(TOKEN) ?? [];
  return tokens.map((token) => (/^\d/.test(token) ? '0' : token));
}

/** The n-grams between the entities have the weight 1/√n, so that a long span does not get a larger norm. */
export function listFeatures({
  before,
  between,
  after,
  isHeadFirst,
}: PairContext): Map<string, number> {
  const left = splitTokens(before.slice(-MAX_OUTER_LENGTH));
  const right = splitTokens(after.slice(0, MAX_OUTER_LENGTH));
  const inner = splitTokens(
    between.length > 2 * MAX_INNER_LENGTH
      ? `${between.slice(0, MAX_INNER_LENGTH)} ${between.slice(-MAX_INNER_LENGTH)}`
      : between,
  );
  const features = new Map<string, number>();
  const addFeature = (kind: string, tokens: readonly string[], weight: number): void =>
    void features.set(`${isHeadFirst ? '>' : '<'}${kind} ${tokens.join(' ')}`, weight);

  const { length } = inner;
  addFeature('length', [String(Math.floor(2 * Math.log2(length + 1)))], 1);
  if (length <= MAX_PHRASE_TOKENS) addFeature('phrase', inner, 1);
  for (const token of inner) addFeature('unigram', [token], 1 / Math.sqrt(length));
  for (let i = 0; i <= length; i++)
    addFeature('bigram', [inner[i - 1] ?? '', inner[i] ?? ''], 1 / Math.sqrt(length + 1));
  const edgeWeight = 1 / Math.sqrt(Math.max(1, length / 2));
  for (const size of [1, 2]) {
    addFeature('prefix', inner.slice(0, size), edgeWeight);
    addFeature('suffix', inner.slice(-size), edgeWeight);
    addFeature('left', left.slice(-size), OUTER_WEIGHT);
    addFeature('right', right.slice(0, size), OUTER_WEIGHT);
  }
  return features;
}

/** Encodes each context over the `maxFeatureCount` most frequent features that occur in two rows or more. */
export function encodeContexts(
  contexts: readonly PairContext[],
  maxFeatureCount: number,
): { vectors: SparseVector[]; featureCount: number } {
  const idsByName = new Map<string, number>();
  const rowCounts: number[] = [];
  const rows = contexts.map((context) => {
    const features = listFeatures(context);
    const ids = [...features.keys()].map((name) => idsByName.getOrInsert(name, idsByName.size));
    for (const id of ids) rowCounts[id] = (rowCounts[id] ?? 0) + 1;
    return { ids, values: [...features.values()] };
  });
  const retained = [...rowCounts.keys()]
    .filter((id) => rowCounts[id] >= MIN_FEATURE_ROWS)
    .sort((a, b) => rowCounts[b] - rowCounts[a])
    .slice(0, maxFeatureCount);
  const indexById = new Int32Array(rowCounts.length).fill(-1);
  retained.forEach((id, index) => (indexById[id] = index));
  const vectors = rows.map(({ ids, values }) => ({
    indices: new Int32Array(ids.map((id) => indexById[id]).filter((index) => index >= 0)),
    values: new Float32Array(values.filter((_, i) => indexById[ids[i]] >= 0)),
  }));
  return { vectors, featureCount: retained.length };
}
