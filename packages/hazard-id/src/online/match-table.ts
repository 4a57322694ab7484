// Matches a whole table against the rows that a model has learned, before anything changes.
import type { Message } from '@fewlabel/core';
import { SparseBuilder, type SparseMatrix } from '@fewlabel/linalg-core';
import type { EncodedRow } from '../encoding/row-encoder.js';
import type { TableRowIdentity } from '../identity/known-rows.js';
import { matchRows, type MatchOptions, type RowMatch } from '../identity/match-rows.js';
import type { RowChunk, RowReader } from '../identity/row-reader.js';
import type { Pipeline } from '../pipeline.js';
import type { TrainedRow } from './training-row-index.js';

export type TrainedRowMatchOptions = Omit<
  MatchOptions<TrainedRow>,
  'areSimilar' | 'getIdHash' | 'file'
>;

/** Matches rows of `reader`'s table against the model's. `getInputs` may omit rows whose id is not known. */
export function matchTrainedRows(
  pipeline: Pipeline,
  reader: RowReader,
  identities: readonly TableRowIdentity[],
  getInputs: (index: number) => EncodedRow | undefined,
  options: TrainedRowMatchOptions,
): RowMatch<TrainedRow>[] {
  const [{ rowIndex }, { probableIdIndex }] = [pipeline, reader];
  return matchRows(identities, rowIndex.known, {
    ...options,
    file: reader.table.file,
    areSimilar(index, known) {
      const [inputs, storedInputs] = [getInputs(index), rowIndex.getStoredInputs(known)];
      return !!inputs && !!storedInputs && pipeline.areSimilar(inputs, storedInputs);
    },
    getIdHash:
      probableIdIndex < 0 ? undefined : (known) => rowIndex.getIdHash(known, probableIdIndex),
  });
}

/** Collects the identities of a table's chunks, and the inputs of only those rows that may be edits. */
export class TableScan {
  readonly identities: TableRowIdentity[] = [];
  readonly #changedInputs: SparseBuilder;
  readonly #changedRows = new Map<number, number>();

  constructor(
    private readonly pipeline: Pipeline,
    private readonly reader: RowReader,
  ) {
    this.#changedInputs = new SparseBuilder(pipeline.encoder.width, 'float32');
  }

  /** Reads the table, and yields each chunk once it is recorded. */
  async *readChunks(stage: Message): AsyncGenerator<RowChunk> {
    const { known } = this.pipeline.rowIndex;
    for await (const chunk of this.reader.readChunks(stage)) {
      chunk.identities.forEach((identity, row) => {
        const index = this.identities.push(identity) - 1;
        const sameId = [...known.findById(identity.id), ...known.findById(identity.unformattedId)];
        if (sameId.every(({ fingerprint }) => fingerprint === identity.fingerprint)) return;
        this.#changedRows.set(index, this.#changedInputs.rows);
        this.#changedInputs.copyRow(chunk.encoded, row);
      });
      yield chunk;
    }
  }

  match(options: TrainedRowMatchOptions): RowMatch<TrainedRow>[] {
    const matrix: SparseMatrix = this.#changedInputs.build();
    const getInputs = (index: number): EncodedRow | undefined => {
      const row = this.#changedRows.get(index);
      return row === undefined ? undefined : { matrix, row };
    };
    return matchTrainedRows(this.pipeline, this.reader, this.identities, getInputs, options);
  }
}
