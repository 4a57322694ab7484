// The file that a format reads, and the sink that validates its examples and skips the invalid ones.
import { FewlabelError } from '@fewlabel/core';
import { checkExample } from '../examples/check-examples.js';
import type { RawExample, RelationExample } from '../examples/example.js';
import { RowWarnings } from '../input/errors.js';
import type { LayoutOptions, RequestedColumns } from '../input/named-rows.js';
import { checkSkippedRows, EARLY_CHECK_INTERVAL } from './skipped-rows.js';

export interface SourceSettings {
  readonly layout: LayoutOptions;
  readonly columns: RequestedColumns<string>;
  readonly labelled: boolean;
  readonly unlinkedPairs: boolean;
  readonly maxInvalidRows?: number;
}

export class ExampleSource {
  readonly warnings = new RowWarnings();
  readonly examples: RelationExample[] = [];
  /** The items of `examples` that stand for an unlinked pair. They have no label yet. */
  readonly unlinkedExamples = new Set<RelationExample>();
  /** The error of each skipped row. */
  readonly errors: FewlabelError[] = [];
  readonly layout: LayoutOptions;
  #isRejected = false;

  constructor(
    readonly file: string,
    readonly settings: SourceSettings,
  ) {
    this.layout = settings.layout;
  }

  /** The number of valid examples that the file states itself. */
  get statedCount(): number {
    return this.examples.length - this.unlinkedExamples.size;
  }

  skipRow(error: FewlabelError): void {
    const { maxInvalidRows } = this.settings;
    const errorCount = this.errors.push(error);
    // A file in another format stops here, before its errors fill the memory.
    const isMostlyInvalid =
      errorCount % EARLY_CHECK_INTERVAL === 0 && errorCount > this.statedCount;
    this.#isRejected = maxInvalidRows === undefined ? isMostlyInvalid : errorCount > maxInvalidRows;
    if (this.#isRejected) checkSkippedRows(this.errors, this.statedCount, maxInvalidRows);
  }

  /** Returns `undefined`, and skips the row, if `parseRow` throws `INVALID_DATA`. */
  tryRow<Result>(parseRow: () => Result): Result | undefined {
    try {
      return parseRow();
    } catch (error) {
      const isRowError = error instanceof FewlabelError && error.code === 'INVALID_DATA';
      if (!isRowError || this.#isRejected) throw error;
      this.skipRow(error);
      return undefined;
    }
  }

  /** Validates an example and appends it, or skips it and returns `undefined`. */
  addExample(raw: RawExample, line: number): RelationExample | undefined {
    const location = { file: this.file, row: line };
    const example = this.tryRow(() =>
      checkExample({ ...raw, line }, this.settings.labelled, location, this.warnings),
    );
    if (example) this.examples.push(example);
    return example;
  }

  addUnlinkedExample(example: RelationExample): void {
    this.examples.push(example);
    this.unlinkedExamples.add(example);
  }
}
