// Adds encoded rows to a model and removes them, in its classifier and its row index together.
import { SparseBuilder, type SparseMatrix } from '@fewlabel/linalg-core';
import type { EncodedRow } from '../encoding/row-encoder.js';
import type { RowIdentity, TableRowIdentity } from '../identity/known-rows.js';
import type { Pipeline } from '../pipeline.js';
import type { TrainedRow } from './training-row-index.js';

export interface Addition {
  readonly identity: RowIdentity & Pick<TableRowIdentity, 'idHashes'>;
  readonly inputs: EncodedRow;
}

export interface Removal {
  readonly row: TrainedRow;
  /** The inputs that the row was learned with. */
  readonly inputs: EncodedRow;
}

/** Each block costs one Cholesky factorization. */
const REMOVAL_BLOCK_ROWS = 16_384;

function stackInputs(items: readonly { inputs: EncodedRow }[]): SparseMatrix {
  const { matrix } = items[0].inputs;
  const selectsAllRows =
    items.length === matrix.rows &&
    items.every(({ inputs }, i) => inputs.matrix === matrix && inputs.row === i);
  if (selectsAllRows) return matrix;
  const builder = new SparseBuilder(matrix.columns, 'float32');
  for (const { inputs } of items) builder.copyRow(inputs.matrix, inputs.row);
  return builder.build();
}

/** Returns the position of each added row. */
export async function addRows(
  pipeline: Pipeline,
  additions: readonly Addition[],
): Promise<number[]> {
  if (additions.length === 0) return [];
  const labels = additions.map(({ identity }) => identity.labels);
  await pipeline.classifier.learn({ encoded: stackInputs(additions), labels });
  pipeline.isUpdated = true;
  return additions.map(({ identity, inputs }) => pipeline.rowIndex.append(identity, inputs));
}

export async function removeRows(pipeline: Pipeline, removals: readonly Removal[]): Promise<void> {
  for (let start = 0; start < removals.length; start += REMOVAL_BLOCK_ROWS) {
    const block = removals.slice(start, start + REMOVAL_BLOCK_ROWS);
    await pipeline.classifier.unlearn({
      encoded: stackInputs(block),
      labels: block.map(({ row }) => row.labels),
      positions: block.map(({ row }) => row.position),
    });
    pipeline.isUpdated = true;
    for (const { row, inputs } of block) pipeline.rowIndex.remove(row, inputs);
  }
}
