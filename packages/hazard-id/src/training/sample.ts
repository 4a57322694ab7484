// Draws the rows that the preprocessing is fitted on, from a table of any length.
import { Random, reportProgress } from '@fewlabel/core';
import type { Table, TableRow } from '@fewlabel/table-io';
import { LabelReader } from '../columns/labels.js';
import { copyString } from '../columns/memoize.js';
import { readChunks } from '../columns/reports.js';
import { messages } from '../messages/index.js';
import type { DesignSettings } from '../options.js';

const MAX_SAMPLED_ROWS = 10_000;
const MAX_SAMPLED_CELLS = 5_000_000;

export interface RowSample {
  /** A sample of the labelled rows, in table order. */
  readonly rows: readonly TableRow[];
  /** With a taxonomy, a sample of the other rows. */
  readonly unlabelledRows: readonly TableRow[];
  /** The number of labelled rows in the table. */
  readonly total: number;
}

class Reservoir {
  readonly #rows: TableRow[] = [];
  total = 0;

  constructor(
    private readonly size: number,
    private readonly random: Random,
  ) {}

  addRow(row: TableRow): void {
    const { size, total } = this;
    const index = total < size ? total : this.random.integer(total + 1);
    if (index < size)
      this.#rows[index] =
        total < size ? row : { ...row, lists: row.lists, cells: row.cells.map(copyString) };
    this.total++;
  }

  getSortedRows(): TableRow[] {
    return this.#rows.toSorted((a, b) => a.line - b.line);
  }
}

export async function sampleRows(
  table: Table,
  labelColumn: number,
  settings: DesignSettings,
): Promise<RowSample> {
  const size = Math.min(MAX_SAMPLED_ROWS, Math.ceil(MAX_SAMPLED_CELLS / table.columns.length));
  const [labelled, unlabelled] = [size, Math.ceil(size / 2)].map(
    (count) => new Reservoir(count, new Random(settings.seed)),
  );
  const reader = new LabelReader(settings.multiLabel);
  for await (const chunk of readChunks(table)) {
    await reportProgress(settings, {
      stage: messages.reading(),
      done: labelled.total + unlabelled.total,
    });
    for (const row of chunk) {
      if (reader.readLabels(row, labelColumn).length > 0) labelled.addRow(row);
      else if (settings.taxonomy) unlabelled.addRow(row);
    }
  }
  return {
    rows: labelled.getSortedRows(),
    unlabelledRows: unlabelled.getSortedRows(),
    total: labelled.total,
  };
}
