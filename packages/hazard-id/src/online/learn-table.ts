// Updates a model from a table: new rows are added, and changed rows are replaced.
import {
  createWarningFields,
  FewlabelError,
  reportProgress,
  type Message,
  type WarningFields,
} from '@fewlabel/core';
import type { SparseMatrix } from '@fewlabel/linalg-core';
import { findColumn, type Table } from '@fewlabel/table-io';
import { checkLabelCount } from '../columns/label-checks.js';
import { areLabelsEqual } from '../columns/labels.js';
import type { ConflictAnswers } from '../identity/conflicts.js';
import type { TableRowIdentity } from '../identity/known-rows.js';
import { RowReader, type RowReaderOptions } from '../identity/row-reader.js';
import { messages } from '../messages/index.js';
import type { Pipeline } from '../pipeline.js';
import { TableScan } from './match-table.js';
import { addRows, removeRows, type Addition, type Removal } from './partial-fit.js';
import type { TrainedRow } from './training-row-index.js';

/** The result of `HazardModel.learn`. */
export interface LearnReport extends WarningFields {
  /** Rows that were new to the model. */
  readonly learned: number;
  /** Known reports whose labels or inputs had changed. The new version replaces the old one. */
  readonly corrected: number;
  /** Known reports that were as before, and rows that a later row of the table repeats. */
  readonly unchanged: number;
  /** Rows that were skipped for having no label. */
  readonly unlabelled: number;
  /** Rows that were skipped because their label is the model's own, unchanged prediction. */
  readonly unreviewed: number;
  /** The categories that the model did not have before. */
  readonly newLabels: string[];
  /** Whether the learned rows have doubled since a text model's settings were fitted, so that it should be refitted. */
  readonly refitDue: boolean;
}

export type LearnSettings = RowReaderOptions & ConflictAnswers;

/** Up to 128 MB of encoded rows are cached between the two passes. A larger table is encoded twice. */
const MAX_CACHED_ENTRIES = 16_000_000;

/** An update in two passes: `plan` validates the whole table, and `apply` changes the model. */
export class IncrementalUpdate {
  readonly #reader: RowReader;
  readonly #labelsBefore: readonly string[];
  readonly #counts = { learned: 0, corrected: 0, unchanged: 0 };
  #identities: readonly TableRowIdentity[] = [];
  /** By row index, the known row of each report's last row. Other rows are skipped. */
  readonly #knownByIndex = new Map<number, TrainedRow | undefined>();
  #cachedChunks?: SparseMatrix[] = [];
  #readerWarnings: Message[] = [];
  #irremovableCount = 0;

  constructor(
    private readonly pipeline: Pipeline,
    private readonly table: Table,
    private readonly settings: LearnSettings,
  ) {
    this.#labelsBefore = pipeline.classifier.labels;
    this.#reader = new RowReader(pipeline, table, { ...settings, labelledOnly: true });
  }

  /** Whether `apply` can be aborted after it has changed the model. */
  get hasSeveralChunks(): boolean {
    return (this.#cachedChunks?.length ?? Infinity) > 1;
  }

  #checkRows(identities: readonly TableRowIdentity[], labels: Set<string>): void {
    const [{ table, pipeline }, { idColumn, labelColumn = -1 }] = [this, this.#reader];
    const { file, columns } = table;
    if (pipeline.schema.id !== undefined && idColumn === undefined)
      findColumn(table, pipeline.schema.id);
    for (const identity of identities) {
      for (const label of identity.labels) labels.add(label);
      if (idColumn === undefined || identity.id !== undefined) continue;
      const location = { file, row: identity.line, column: columns[idColumn] };
      throw new FewlabelError('INVALID_DATA', messages.missingId(), location);
    }
    checkLabelCount(labels, { file, column: columns[labelColumn] });
  }

  async plan(): Promise<void> {
    const scan = new TableScan(this.pipeline, this.#reader);
    const labels = new Set(this.#labelsBefore);
    let entryCount = 0;
    for await (const { identities, encoded } of scan.readChunks(messages.readingReports())) {
      this.#checkRows(identities, labels);
      entryCount += encoded.values.length;
      if (entryCount > MAX_CACHED_ENTRIES) this.#cachedChunks = undefined;
      this.#cachedChunks?.push(encoded);
    }
    this.#readerWarnings = this.#reader.warnings;
    this.#identities = scan.identities;
    const matches = scan.match(this.settings);
    const lastIndices = new Map(matches.map(({ reportIndex }, index) => [reportIndex, index]));
    for (const index of lastIndices.values()) this.#knownByIndex.set(index, matches[index].known);
  }

  async #applyChunk(matrix: SparseMatrix, firstIndex: number): Promise<void> {
    const { pipeline } = this;
    const additions: Addition[] = [];
    const removals: Removal[] = [];
    for (let row = 0; row < matrix.rows; row++) {
      const [index, inputs] = [firstIndex + row, { matrix, row }];
      const [identity, known] = [this.#identities[index], this.#knownByIndex.get(index)];
      if (!known) {
        const isLast = this.#knownByIndex.has(index);
        this.#counts[isLast ? 'learned' : 'unchanged']++;
        if (isLast) additions.push({ identity, inputs });
        continue;
      }
      const hasSameInputs = known.fingerprint === identity.fingerprint;
      const oldInputs =
        pipeline.rowIndex.getStoredInputs(known) ?? (hasSameInputs ? inputs : undefined);
      if (!oldInputs) this.#irremovableCount++;
      // If the old version cannot be removed and has the same labels, it represents the report.
      if (areLabelsEqual(known.labels, identity.labels) && (hasSameInputs || !oldInputs)) {
        this.#counts.unchanged++;
        if (hasSameInputs) pipeline.rowIndex.updateIdentity(known, identity, inputs);
        continue;
      }
      this.#counts.corrected++;
      if (oldInputs) removals.push({ row: known, inputs: oldInputs });
      additions.push({ identity, inputs });
    }
    await removeRows(pipeline, removals);
    await addRows(pipeline, additions);
  }

  async apply(): Promise<LearnReport> {
    const { pipeline, settings } = this;
    const [stage, total] = [messages.learning(), this.#identities.length];
    let done = 0;
    for await (const chunk of this.#cachedChunks ?? this.#reader.readChunks(stage, total)) {
      if (this.#cachedChunks) await reportProgress(settings, { stage, done, total });
      const matrix = 'encoded' in chunk ? chunk.encoded : chunk;
      await this.#applyChunk(matrix, done);
      done += matrix.rows;
    }
    const { idColumn } = this.#reader;
    if (idColumn !== undefined && total > 0)
      pipeline.schema = {
        ...pipeline.schema,
        id: pipeline.schema.id ?? this.table.columns[idColumn],
      };
    return this.#createReport();
  }

  /** Learns every labelled row in one pass and constant memory, for an untrained model without an id. */
  async applyWithoutMatching(total: number): Promise<LearnReport> {
    const labels = new Set<string>();
    for await (const { identities, encoded } of this.#reader.readChunks(
      messages.learning(),
      total,
    )) {
      this.#checkRows(identities, labels);
      await addRows(
        this.pipeline,
        identities.map((identity, row) => ({ identity, inputs: { matrix: encoded, row } })),
      );
      this.#counts.learned += identities.length;
    }
    this.#readerWarnings = this.#reader.warnings;
    return this.#createReport();
  }

  #createReport(): LearnReport {
    const { unlabelledCount, unreviewedCount } = this.#reader;
    const warnings = [...this.#readerWarnings];
    if (unreviewedCount > 0)
      warnings.push(messages.unreviewedPredictions({ count: unreviewedCount }));
    if (this.#irremovableCount > 0)
      warnings.push(messages.oldVersionsRemain({ count: this.#irremovableCount }));
    return {
      ...this.#counts,
      unlabelled: unlabelledCount,
      unreviewed: unreviewedCount,
      newLabels: this.pipeline.classifier.labels.filter(
        (label) => !this.#labelsBefore.includes(label),
      ),
      refitDue: this.pipeline.isRefitDue,
      ...createWarningFields(warnings),
    };
  }
}
