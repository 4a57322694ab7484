// Packs passages into rows, so that almost no work goes into padding.
import type { Feed } from '@fewlabel/nn-runtime';

/** The token ids of one sequence, with its start and end tokens. Passages are compared by identity. */
export type Passage = readonly number[];

/** The result of `packPassages`. */
export interface PackedPassages {
  /** The `PASSAGE_INPUTS` of one run. */
  readonly feed: Feed;
  /** The index of each passage's first token in the row-major grid. */
  readonly starts: Map<Passage, number>;
}

/** The row length at which attention costs about as much as the rest of a layer. */
const BALANCED_LENGTH = 600;
/** The token count of a batch, which bounds the memory of one run. */
export const MAX_BATCH_TOKENS = 1024;

interface Layout {
  readonly rows: number;
  readonly length: number;
  readonly slots: readonly { readonly row: number; readonly column: number }[];
}

/** Appends each passage, in order of decreasing length, to the shortest of `rows` rows. */
function assignRows(passages: readonly Passage[], rows: number): Layout {
  const rowLengths = new Array<number>(rows).fill(0);
  const slots = passages.map(({ length }) => {
    const column = Math.min(...rowLengths);
    const row = rowLengths.indexOf(column);
    rowLengths[row] += length;
    return { row, column };
  });
  return { rows, length: Math.max(...rowLengths), slots };
}

function chooseLayout(passages: readonly Passage[]): Layout {
  const tokens = passages.reduce((sum, { length }) => sum + length, 0);
  const maxRows = Math.min(passages.length, Math.ceil(tokens / passages[0].length));
  const estimateCost = ({ rows, length }: Layout): number =>
    rows * length * (BALANCED_LENGTH + length);
  return Array.from({ length: maxRows }, (_, index) => assignRows(passages, index + 1)).reduce(
    (best, layout) => (estimateCost(layout) < estimateCost(best) ? layout : best),
  );
}

/**
 * Packs passages into the grid of rows with the lowest estimated cost. A repeated passage is packed once.
 *
 * @param unsorted - At least one passage.
 * @returns The encoder's inputs, and the offset of each passage.
 * @example
 * const { feed, starts } = packPassages([[101, 7, 102], [101, 102]]);
 */
export function packPassages(unsorted: Iterable<Passage>): PackedPassages {
  const sorted = [...new Set(unsorted)].sort((a, b) => b.length - a.length);
  const { rows, length, slots } = chooseLayout(sorted);
  const createGrid = (): { data: Int32Array; shape: number[] } => ({
    data: new Int32Array(rows * length),
    shape: [rows, length],
  });
  const [tokens, positions, passages] = [createGrid(), createGrid(), createGrid()];
  const starts = new Map<Passage, number>();
  sorted.forEach((passage, index) => {
    const start = slots[index].row * length + slots[index].column;
    starts.set(passage, start);
    tokens.data.set(passage, start);
    positions.data.set([...passage.keys()], start);
    passages.data.fill(index + 1, start, start + passage.length);
  });
  return { feed: { tokens, positions, passages }, starts };
}

/**
 * Splits items into batches of similar passage length, with at most `MAX_BATCH_TOKENS` tokens each.
 *
 * @param items - The items.
 * @param getPassage - Returns an item's passage.
 * @returns The batches, longest passages first. A passage over the limit is a batch by itself.
 * @example
 * for (const batch of batchByPassageLength(passages, (passage) => passage)) packPassages(batch);
 */
export function* batchByPassageLength<Item>(
  items: readonly Item[],
  getPassage: (item: Item) => Passage,
): Generator<Item[]> {
  let [batch, tokens] = [[] as Item[], 0];
  for (const item of items.toSorted((a, b) => getPassage(b).length - getPassage(a).length)) {
    if (batch.length > 0 && tokens + getPassage(item).length > MAX_BATCH_TOKENS) {
      yield batch;
      [batch, tokens] = [[], 0];
    }
    batch.push(item);
    tokens += getPassage(item).length;
  }
  if (batch.length > 0) yield batch;
}
