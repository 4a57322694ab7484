// Prunes the word embedding table to the tokens in the training data. No other row gets a gradient, and
// in a multilingual encoder the table holds most of the parameters.
import { zeros, type Values } from '@fewlabel/nn-runtime';
import { packPassages, type Passage } from '@fewlabel/text-encoder';
import type { PassagePacker } from '../classifier/pair-network.js';

export interface PrunedEmbeddings {
  readonly table: Values;
  /** Packs passages with rows of `table` for token ids. */
  readonly pack: PassagePacker;
  /** Writes a trained `table` back into the full table, and returns that. */
  restoreTable(table: Values): Values;
}

export function pruneEmbeddings(fullTable: Values, passages: Iterable<Passage>): PrunedEmbeddings {
  const width = fullTable.shape[1];
  const rowById = new Map<number, number>();
  for (const passage of passages) for (const id of passage) rowById.getOrInsert(id, rowById.size);
  const table = zeros(rowById.size, width);
  for (const [id, row] of rowById)
    table.data.set(fullTable.data.subarray(id * width, (id + 1) * width), row * width);
  return {
    table,
    pack(batch) {
      const packed = packPassages(batch);
      const tokens = packed.feed.tokens.data;
      for (const [passage, start] of packed.starts)
        passage.forEach((id, index) => (tokens[start + index] = rowById.get(id) as number));
      return packed;
    },
    restoreTable({ data }) {
      for (const [id, row] of rowById)
        fullTable.data.set(data.subarray(row * width, (row + 1) * width), id * width);
      return fullTable;
    },
  };
}
