// The row-identity rule of train, learn, unlearn, evaluate and review sessions:
// 1. A row with a known report's id and inputs, or without an id its whole content, is that report.
// 2. A row with a known report's id (without an id, its position) and similar inputs is an edit.
// 3. A row that shares neither is new. Any other row is a conflict, which the user must answer.
import type { RowConflict } from '../messages/learning.js';
import { selectEdits, type ConflictAnswers, type PossibleEdit } from './conflicts.js';
import {
  findAlignedRun,
  measureDistinctFraction,
  MIN_DISTINCT_FRACTION,
  pairByContent,
  pairByPosition,
} from './content-matching.js';
import {
  areCompatible,
  hashIdentityText,
  type KnownRows,
  type RowIdentity,
  type TableRowIdentity,
} from './known-rows.js';

export interface MatchOptions<Known> extends ConflictAnswers {
  readonly file?: string;
  /** Whether row `index` could be an edit of `known`; false if the inputs of `known` are not stored. */
  areSimilar(index: number, known: Known): boolean;
  /** For a known row without an id, the hash of its cell in the table's id column, or 0. */
  getIdHash?(known: Known): number;
  /** Excludes known rows from matching. */
  isAvailable?(known: Known): boolean;
  /** Adds fields to a conflict between row `index` and a known row, or another row's index. */
  describeConflict?(index: number, other: Known | number): Partial<RowConflict>;
  /** The rows are stated to be known, so equal content and labels match even if many rows share them. */
  readonly expectsKnownRows?: boolean;
  /** Rows that repeat an id are already known to be different reports. */
  readonly allowsRepeatedIds?: boolean;
}

export interface RowMatch<Known> {
  /** The same number for all rows of the table that are one report. The last of them is current. */
  readonly reportIndex: number;
  readonly known?: Known;
}

interface Candidate<Known> extends PossibleEdit {
  readonly index: number;
  readonly reason: RowConflict['reason'];
  /** A known row, or the index of another row of the table. */
  readonly other: Known | number;
}

/** From this many rows, a change to most of them suggests that the table was renumbered. */
const MIN_RENUMBERED_ROWS = 5;
/** If this fraction of the changed rows is not similar, the others may be similar by chance. */
const MAX_DISSIMILAR_FRACTION = 0.1;
const MIN_POSITION_ANCHORS = 3;

class RowMatcher<Known extends RowIdentity> {
  /** The rows that are neither matched nor a candidate nor a copy of an earlier row, by index. */
  readonly #pending = new Map<number, TableRowIdentity>();
  readonly #reportIndices: number[];
  readonly #matches: (Known | undefined)[];
  readonly #claimed = new Set<Known>();
  readonly #candidates: Candidate<Known>[] = [];
  #byIdHash?: Map<number, Known[]>;

  constructor(
    private readonly rows: readonly TableRowIdentity[],
    private readonly known: KnownRows<Known>,
    private readonly options: MatchOptions<Known>,
  ) {
    const firstIndices = new Map<string, number>();
    this.#matches = rows.map(() => undefined);
    this.#reportIndices = rows.map((row, index) => {
      const first =
        row.id === undefined
          ? index
          : firstIndices.getOrInsert(`${row.fingerprint} ${row.id}`, index);
      if (first === index) this.#pending.set(index, row);
      return first;
    });
  }

  readonly #isUnclaimed = (known: Known): boolean =>
    !this.#claimed.has(known) && (this.options.isAvailable?.(known) ?? true);

  /** A row and a known row whose ids differ are never matched by content. */
  readonly #mayMatchByContent = (row: TableRowIdentity, known: Known): boolean =>
    this.#isUnclaimed(known) &&
    (row.id === undefined || (known.id === undefined && !this.options.getIdHash?.(known)));

  #findById({ id, unformattedId }: TableRowIdentity): Known[] {
    const { known, options } = this;
    const found = [id, unformattedId].flatMap((form) => {
      if (form === undefined) return [];
      if (known.anonymousCount === 0 || !options.getIdHash) return known.findById(form);
      this.#byIdHash ??= Map.groupBy(known.rows, (row) =>
        row.id === undefined ? (options.getIdHash?.(row) ?? 0) : 0,
      );
      return [...(this.#byIdHash.get(hashIdentityText(form)) ?? []), ...known.findById(form)];
    });
    return found.filter(this.#isUnclaimed);
  }

  #addMatch(index: number, known: Known): void {
    this.#pending.delete(index);
    this.#claimed.add(known);
    this.#matches[index] = known;
  }

  #addCandidate(candidate: Omit<Candidate<Known>, 'line'>): void {
    this.#pending.delete(candidate.index);
    if (typeof candidate.other !== 'number') this.#claimed.add(candidate.other);
    this.#candidates.push({ ...candidate, line: this.rows[candidate.index].line });
  }

  #isLikelyEdit(index: number, known: Known): boolean {
    const { fingerprint, dateHash } = this.rows[index];
    if (fingerprint === known.fingerprint) return true;
    return areCompatible(dateHash, known.dateHash) && this.options.areSimilar(index, known);
  }

  #matchIdenticalById(): void {
    for (const [index, row] of this.#pending) {
      const known = this.#findById(row).find(
        ({ fingerprint, dateHash }) =>
          fingerprint === row.fingerprint && areCompatible(dateHash, row.dateHash),
      );
      if (known) this.#addMatch(index, known);
    }
  }

  #matchByContent(): void {
    const { known, options } = this;
    let pairs = pairByContent(this.#pending, known, this.#mayMatchByContent);
    if (pairs.size === 0) return;
    const pending = [...this.#pending];
    const rows = pending.map(([, row]) => row);
    const distinctFraction = measureDistinctFraction(rows, known);
    if (distinctFraction < MIN_DISTINCT_FRACTION) {
      // Many different reports have equal content, so only the order of the rows is evidence.
      const ordered = [...known.rows].filter((other) => this.#mayMatchByContent(rows[0], other));
      const run = findAlignedRun(rows, ordered);
      if (run) pairs = new Map(run.map((other, i) => [pending[i][0], other]));
      else if (options.expectsKnownRows)
        pairs = pairByContent(this.#pending, known, this.#mayMatchByContent, true);
      else {
        const isLikelyEdit = distinctFraction >= 0.5 && pairs.size > rows.length / 2;
        const coversKnownRows = pairs.size >= MIN_DISTINCT_FRACTION * ordered.length;
        for (const [index, other] of pairs) {
          const { id, hasLongText } = this.rows[index];
          if (hasLongText && isLikelyEdit) this.#addMatch(index, other);
          else if (isLikelyEdit || coversKnownRows || id !== undefined)
            this.#addCandidate({
              index,
              other,
              reason: 'sameInputs',
              isLikelyEdit,
              isConflict: true,
            });
        }
        return;
      }
    }
    for (const [index, other] of pairs) this.#addMatch(index, other);
  }

  #findChangedById(identicalCount: number): void {
    const changed: Omit<Candidate<Known>, 'line' | 'isConflict'>[] = [];
    for (const isLikelyEdit of [true, false]) {
      for (const [index, row] of this.#pending) {
        const other = this.#findById(row).findLast(
          (known) =>
            !isLikelyEdit ||
            this.#isLikelyEdit(index, known) ||
            (row.dateHash !== 0 && row.dateHash === known.dateHash),
        );
        if (!other) continue;
        this.#pending.delete(index);
        this.#claimed.add(other);
        changed.push({ index, other, reason: 'changedInputs', isLikelyEdit });
      }
    }
    const dissimilarCount = changed.filter(({ isLikelyEdit }) => !isLikelyEdit).length;
    const mayBeRenumbered =
      dissimilarCount >= MAX_DISSIMILAR_FRACTION * changed.length ||
      (changed.length >= MIN_RENUMBERED_ROWS && changed.length > identicalCount);
    for (const candidate of changed)
      this.#addCandidate({ ...candidate, isConflict: mayBeRenumbered || !candidate.isLikelyEdit });
  }

  #findChangedByPosition(): void {
    const hasAnonymousRow = this.#pending.values().some(({ id }) => id === undefined);
    if (!hasAnonymousRow || this.#claimed.size < MIN_POSITION_ANCHORS) return;
    for (const { index, known, isEnclosed } of pairByPosition(this.#matches, [
      ...this.known.rows,
    ])) {
      const row = this.#pending.get(index);
      if (!row || row.id !== undefined || !this.#isUnclaimed(known)) continue;
      const isSameDate = areCompatible(row.dateHash, known.dateHash);
      const isSimilar = isSameDate && this.#isLikelyEdit(index, known);
      const isSameContext =
        isSameDate && row.contextHash !== 0 && row.contextHash === known.contextHash;
      if (!isEnclosed && !isSimilar && !isSameContext) continue;
      const isLikelyEdit = isEnclosed && isSimilar;
      this.#addCandidate({
        index,
        other: known,
        reason: 'changedInputs',
        isLikelyEdit,
        isConflict: !isLikelyEdit,
      });
    }
  }

  /** Most of the remaining rows have known inputs under other ids, dates or cells. */
  #findRenumbered(): void {
    const { known } = this;
    if (this.#pending.size < MIN_RENUMBERED_ROWS || known.distinctFraction < MIN_DISTINCT_FRACTION)
      return;
    const inputsOnly = new Map(
      this.#pending
        .entries()
        .filter(([, row]) => known.findByFingerprint(row.fingerprint).length > 0)
        .map(([index, row]) => [index, { ...row, dateHash: 0, contextHash: 0 }]),
    );
    const pairs = pairByContent(inputsOnly, known, (_, other) => this.#isUnclaimed(other));
    const maxCount = Math.min(this.#pending.size, known.rows.size - this.#claimed.size);
    if (pairs.size < MIN_RENUMBERED_ROWS || pairs.size <= maxCount / 2) return;
    for (const [index, other] of pairs)
      this.#addCandidate({
        index,
        other,
        reason: 'sameInputs',
        isLikelyEdit: false,
        isConflict: true,
      });
  }

  #findRepeatedIds(): void {
    const firstIndices = new Map<string | undefined, number>();
    this.rows.forEach(({ id }, index) => {
      if (this.#reportIndices[index] === index && !this.#pending.has(index))
        firstIndices.getOrInsert(id, index);
    });
    for (const [index, { id }] of this.#pending) {
      const other = id === undefined ? index : firstIndices.getOrInsert(id, index);
      if (other !== index)
        this.#addCandidate({
          index,
          other,
          reason: 'repeatedId',
          isLikelyEdit: false,
          isConflict: true,
        });
    }
  }

  match(): RowMatch<Known>[] {
    const { rows, options } = this;
    this.#matchIdenticalById();
    const identicalCount = this.#claimed.size;
    this.#matchByContent();
    this.#findChangedById(identicalCount);
    this.#findChangedByPosition();
    this.#findRenumbered();
    if (!options.allowsRepeatedIds) this.#findRepeatedIds();
    const describeConflict = ({ index, line, reason, other }: Candidate<Known>): RowConflict => ({
      row: line,
      reason,
      id: rows[index].id,
      knownRow: typeof other === 'number' ? rows[other].line : undefined,
      ...options.describeConflict?.(index, other),
    });
    for (const { index, other } of selectEdits(
      this.#candidates,
      options,
      describeConflict,
      options.file,
    )) {
      if (typeof other === 'number') this.#reportIndices[index] = other;
      else this.#matches[index] = other;
    }
    // Without an id, only the user knows that a row equal to a known report is another report.
    const newRows = new Set(options.newRows);
    rows.forEach(({ id, line }, index) => {
      if (id === undefined && newRows.has(line)) this.#matches[index] = undefined;
    });
    // A copy of a row refers to that row, which may refer to another row with its id.
    return this.#reportIndices.map((first) => {
      const reportIndex = this.#reportIndices[first];
      return { reportIndex, known: this.#matches[reportIndex] };
    });
  }
}

/** For each row, the known report that it is, if any. Throws `hazard.rowConflicts` instead of guessing. */
export function matchRows<Known extends RowIdentity>(
  rows: readonly TableRowIdentity[],
  known: KnownRows<Known>,
  options: MatchOptions<Known>,
): RowMatch<Known>[] {
  return new RowMatcher(rows, known, options).match();
}
