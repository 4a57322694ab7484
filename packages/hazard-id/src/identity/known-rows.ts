// What identifies a report, and the lookup tables of the reports that a model or a session has.
import { hashText } from '../columns/words.js';

export interface RowIdentity {
  readonly id?: string;
  /** The hash of the model's inputs. */
  readonly fingerprint: number;
  /** The hash of the report's date, or 0 if it is unknown. */
  readonly dateHash: number;
  /** The hash of the cells that are neither inputs, label nor date, or 0 if they are unknown. */
  readonly contextHash: number;
  /** Sorted. They only break ties between reports that are otherwise equal. */
  readonly labels: readonly string[];
}

/** The identity of a row of the table that is being read. */
export interface TableRowIdentity extends RowIdentity {
  readonly line: number;
  /** The id without its XLSX number format, as format version 1 stored it, if that differs. */
  readonly unformattedId?: string;
  /** Whether the text is long enough to identify the report by itself. */
  readonly hasLongText: boolean;
  /** The hash of the cell in each of the schema's `probableIds`, or 0. */
  readonly idHashes: readonly number[];
}

/** A non-zero 32-bit hash, since 0 means unknown. */
export function hashIdentityText(text: string): number {
  return hashText(text) | 0 || 1;
}

/** Whether two hashes are equal, or one is unknown. */
export function areCompatible(a: number, b: number): boolean {
  return a === b || a === 0 || b === 0;
}

function deleteEntry<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  const values = map.get(key) ?? [];
  values.splice(values.lastIndexOf(value), 1);
  if (values.length === 0) map.delete(key);
}

export class KnownRows<Known extends RowIdentity> {
  /** In the order in which they were added. */
  readonly rows = new Set<Known>();
  readonly #byId = new Map<string, Known[]>();
  readonly #byFingerprint = new Map<number, Known[]>();
  #anonymousCount = 0;

  /** The number of rows without an id. */
  get anonymousCount(): number {
    return this.#anonymousCount;
  }

  /** Distinct fingerprints per row: 1 if no two rows have the same inputs. */
  get distinctFraction(): number {
    return this.#byFingerprint.size / (this.rows.size || 1);
  }

  /** Any one id, as an example of their format. */
  get exampleId(): string | undefined {
    return this.#byId.keys().next().value;
  }

  findById(id: string | undefined): readonly Known[] {
    return (id !== undefined && this.#byId.get(id)) || [];
  }

  findByFingerprint(fingerprint: number): readonly Known[] {
    return this.#byFingerprint.get(fingerprint) ?? [];
  }

  #addToLookups(row: Known): void {
    if (row.id === undefined) this.#anonymousCount++;
    else this.#byId.getOrInsert(row.id, []).push(row);
    this.#byFingerprint.getOrInsert(row.fingerprint, []).push(row);
  }

  #deleteFromLookups(row: Known): void {
    if (row.id === undefined) this.#anonymousCount--;
    else deleteEntry(this.#byId, row.id, row);
    deleteEntry(this.#byFingerprint, row.fingerprint, row);
  }

  add(row: Known): void {
    this.rows.add(row);
    this.#addToLookups(row);
  }

  delete(row: Known): void {
    this.rows.delete(row);
    this.#deleteFromLookups(row);
  }

  /** Changes `row` in place, and keeps its order. */
  update(row: Known, changes: Partial<Known>): void {
    const { id = row.id, fingerprint = row.fingerprint } = changes;
    const changesKeys = id !== row.id || fingerprint !== row.fingerprint;
    if (changesKeys) this.#deleteFromLookups(row);
    Object.assign(row, changes, { id });
    if (changesKeys) this.#addToLookups(row);
  }
}
