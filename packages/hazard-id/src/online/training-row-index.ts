// The rows that a model has learned, so that each report counts once and can be corrected or removed.
import { selectSparseRows, SparseBuilder, type SparseMatrix } from '@fewlabel/linalg-core';
import type { EncodedRow, RowEncoder } from '../encoding/row-encoder.js';
import type { ReferenceColumns } from '../identity/identity-columns.js';
import { KnownRows, type RowIdentity, type TableRowIdentity } from '../identity/known-rows.js';

export interface RowIndexState {
  /** These four have one entry per position of the classifier. A removed row has zeros. */
  readonly fingerprints: Float64Array;
  readonly dateHashes: Int32Array;
  readonly contextHashes: Int32Array;
  /** An index into `labelSets`, or −1 for a removed row. */
  readonly labelSetIndices: Int32Array;
  readonly labelSets: readonly (readonly string[])[];
  /** For each of the schema's `probableIds`, the hash of each position's cell, or 0. */
  readonly idHashes: readonly Int32Array[];
  /** These three have one entry per row that has an id. */
  readonly ids: readonly string[];
  readonly positions: Int32Array;
  readonly encodings: SparseMatrix;
  /** How many rows use each column before the n-grams. Format version 1 did not store it. */
  readonly columnCounts?: Int32Array;
  readonly referenceColumns?: ReferenceColumns;
}

export interface TrainedRow extends RowIdentity {
  /** The row's position in the classifier's sequence of learned rows. */
  readonly position: number;
}

const REMOVED = -1;

export function createEmptyRowIndexState(
  { width, firstNgram }: RowEncoder,
  probableIdCount: number,
): RowIndexState {
  const none = new Int32Array(0);
  return {
    fingerprints: new Float64Array(0),
    dateHashes: none,
    contextHashes: none,
    labelSetIndices: none,
    labelSets: [],
    idHashes: new Array<Int32Array>(probableIdCount).fill(none),
    ids: [],
    positions: none,
    encodings: new SparseBuilder(width, 'float32').build(),
    columnCounts: new Int32Array(firstNgram),
  };
}

export class TrainingRowIndex {
  referenceColumns?: ReferenceColumns;
  readonly #fingerprints: number[];
  readonly #dateHashes: number[];
  readonly #contextHashes: number[];
  readonly #idHashes: number[][];
  /** `undefined` for a removed row. Equal lists are one object. */
  readonly #labels: (readonly string[] | undefined)[];
  readonly #labelSets: Map<string, readonly string[]>;
  /** By position. Only rows with an id have stored inputs. */
  readonly #identified = new Map<number, { id: string; encodingRow: number }>();
  readonly #encodings: SparseBuilder;
  readonly #columnCounts?: Int32Array;
  #rowCount: number;
  /** Built on first use, since training without an id needs no lookup. */
  #lookup?: { known: KnownRows<TrainedRow>; byPosition: Map<number, TrainedRow> };

  /** Inputs are stored up to column `identityWidth`. */
  constructor(
    state: RowIndexState,
    private readonly identityWidth: number,
  ) {
    const { encodings, ids } = state;
    this.referenceColumns = state.referenceColumns;
    this.#fingerprints = Array.from(state.fingerprints);
    this.#dateHashes = Array.from(state.dateHashes);
    this.#contextHashes = Array.from(state.contextHashes);
    this.#idHashes = state.idHashes.map((hashes) => Array.from(hashes));
    this.#labels = Array.from(state.labelSetIndices, (index) => state.labelSets[index]);
    this.#labelSets = new Map(state.labelSets.map((labels) => [JSON.stringify(labels), labels]));
    this.#rowCount = this.#labels.filter(Boolean).length;
    this.#encodings = new SparseBuilder(encodings.columns, 'float32');
    ids.forEach((id, row) =>
      this.#storeInputs(state.positions[row], id, { matrix: encodings, row }),
    );
    this.#columnCounts = state.columnCounts?.slice();
    if (!state.columnCounts && !this.hasAnonymousRows) {
      this.#columnCounts = new Int32Array(encodings.columns);
      for (const column of encodings.indices) this.#columnCounts[column]++;
    }
  }

  /** The number of rows that have not been removed. */
  get rowCount(): number {
    return this.#rowCount;
  }

  get hasAnonymousRows(): boolean {
    return this.#identified.size < this.#rowCount;
  }

  /** How many rows use each column of the encoding, if that is known. */
  get columnCounts(): Int32Array | undefined {
    return this.#columnCounts;
  }

  get known(): KnownRows<TrainedRow> {
    return this.#getLookup().known;
  }

  #getLookup(): { known: KnownRows<TrainedRow>; byPosition: Map<number, TrainedRow> } {
    if (this.#lookup) return this.#lookup;
    this.#lookup = { known: new KnownRows(), byPosition: new Map() };
    for (const position of this.#labels.keys()) this.#addToLookup(position);
    return this.#lookup;
  }

  #addToLookup(position: number): void {
    const labels = this.#labels[position];
    if (!labels || !this.#lookup) return;
    const row = {
      position,
      id: this.#identified.get(position)?.id,
      fingerprint: this.#fingerprints[position],
      dateHash: this.#dateHashes[position],
      contextHash: this.#contextHashes[position],
      labels,
    };
    this.#lookup.known.add(row);
    this.#lookup.byPosition.set(position, row);
  }

  #storeInputs(position: number, id: string, { matrix, row }: EncodedRow): void {
    this.#identified.set(position, { id, encodingRow: this.#encodings.rows });
    for (let at = matrix.rowStarts[row]; at < matrix.rowStarts[row + 1]; at++)
      if (matrix.indices[at] < this.identityWidth)
        this.#encodings.add(matrix.indices[at], matrix.values[at]);
    this.#encodings.endRow();
  }

  #countColumns({ matrix, row }: EncodedRow, change: 1 | -1): void {
    const counts = this.#columnCounts;
    if (!counts) return;
    for (let at = matrix.rowStarts[row]; at < matrix.rowStarts[row + 1]; at++)
      if (matrix.indices[at] < counts.length) counts[matrix.indices[at]] += change;
  }

  /** The row at `position`, unless it was removed. */
  getRow(position: number): TrainedRow | undefined {
    return this.#getLookup().byPosition.get(position);
  }

  getIdHash({ position }: TrainedRow, probableIdIndex: number): number {
    return this.#idHashes[probableIdIndex]?.[position] ?? 0;
  }

  getStoredInputs({ position }: TrainedRow): EncodedRow | undefined {
    const entry = this.#identified.get(position);
    return entry && { matrix: this.#encodings.build(), row: entry.encodingRow };
  }

  /** Records a row at the next position, and returns that position. */
  append(identity: RowIdentity & Pick<TableRowIdentity, 'idHashes'>, inputs: EncodedRow): number {
    const { id, labels } = identity;
    const position = this.#fingerprints.push(identity.fingerprint) - 1;
    this.#dateHashes.push(identity.dateHash);
    this.#contextHashes.push(identity.contextHash);
    this.#idHashes.forEach((hashes, i) => hashes.push(identity.idHashes[i] ?? 0));
    this.#labels.push(this.#labelSets.getOrInsert(JSON.stringify(labels), labels));
    if (id !== undefined) this.#storeInputs(position, id, inputs);
    this.#countColumns(inputs, 1);
    this.#rowCount++;
    this.#addToLookup(position);
    return position;
  }

  /** Records the current id, date and context of a row whose `inputs` are unchanged. */
  updateIdentity(row: TrainedRow, identity: RowIdentity, inputs: EncodedRow): void {
    const { position } = row;
    const { id } = identity;
    const dateHash = (this.#dateHashes[position] = identity.dateHash || row.dateHash);
    const contextHash = (this.#contextHashes[position] = identity.contextHash || row.contextHash);
    if (id !== undefined && id !== row.id)
      this.#storeInputs(position, id, this.getStoredInputs(row) ?? inputs);
    this.known.update(row, { id, dateHash, contextHash });
  }

  /** The number of rows of each label, if each row's labels were mapped by `transform`. */
  countLabels(transform: (labels: readonly string[]) => readonly string[]): Map<string, number> {
    const counts = new Map<string, number>();
    for (const [labels, rows] of Map.groupBy(this.#labels, (labels) => labels))
      for (const label of labels ? transform(labels) : [])
        counts.set(label, (counts.get(label) ?? 0) + rows.length);
    return counts;
  }

  /** Replaces each row's labels. `transform` must return a sorted list. */
  mapLabels(transform: (labels: readonly string[]) => readonly string[]): void {
    this.#labelSets.clear();
    this.#labels.forEach((previous, position) => {
      if (!previous) return;
      const mapped = transform(previous);
      const labels = (this.#labels[position] = this.#labelSets.getOrInsert(
        JSON.stringify(mapped),
        mapped,
      ));
      const row = this.#lookup?.byPosition.get(position);
      if (row) this.known.update(row, { labels });
    });
  }

  /** Erases everything about `row`, which was learned with `inputs`. */
  remove(row: TrainedRow, inputs: EncodedRow): void {
    const { position } = row;
    const { known, byPosition } = this.#getLookup();
    known.delete(row);
    byPosition.delete(position);
    this.#identified.delete(position);
    this.#labels[position] = undefined;
    this.#countColumns(inputs, -1);
    this.#rowCount--;
  }

  toState(): RowIndexState {
    const maskRemoved = (values: readonly number[]): number[] =>
      values.map((value, position) => (this.#labels[position] ? value : 0));
    const labelSets = new Map<readonly string[], number>();
    const identified = [...this.#identified.values()];
    return {
      fingerprints: new Float64Array(maskRemoved(this.#fingerprints)),
      dateHashes: new Int32Array(maskRemoved(this.#dateHashes)),
      contextHashes: new Int32Array(maskRemoved(this.#contextHashes)),
      labelSetIndices: Int32Array.from(this.#labels, (labels) =>
        labels ? labelSets.getOrInsert(labels, labelSets.size) : REMOVED,
      ),
      labelSets: [...labelSets.keys()],
      idHashes: this.#idHashes.map((hashes) => new Int32Array(maskRemoved(hashes))),
      ids: identified.map(({ id }) => id),
      positions: Int32Array.from(this.#identified.keys()),
      encodings: selectSparseRows(
        this.#encodings.build(),
        identified.map(({ encodingRow }) => encodingRow),
      ),
      columnCounts: this.#columnCounts?.slice(),
      referenceColumns: this.referenceColumns,
    };
  }
}
