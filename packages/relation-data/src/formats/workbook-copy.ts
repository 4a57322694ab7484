// Writes examples into a copy of the workbook that they were read from.
import { writeTableWithColumns, type RowUpdate } from '@fewlabel/table-io';
import type { RelationExample } from '../examples/example.js';
import { EXAMPLE_COLUMNS, findRoles } from '../input/named-rows.js';
import type { LayoutOptions, RequestedColumns } from '../input/named-rows.js';
import { openExampleTable } from './deepke.js';
import { getExtraFields, toCell } from './output-rows.js';

export interface SourceTable {
  readonly file: string;
  readonly layout: LayoutOptions;
  readonly columns: RequestedColumns<string>;
}

/** Each example updates the row at its `line`. A row without an example is unchanged. */
export async function writeWorkbookCopy(
  file: string,
  examples: readonly RelationExample[],
  source: SourceTable,
  overwrite: boolean,
): Promise<void> {
  const table = await openExampleTable(source.file, source.layout, source.columns);
  const roles = findRoles(table.columns, EXAMPLE_COLUMNS, source.columns, source.file);
  const roleColumns = Array.from(roles.values(), (index) => table.columns[index]);
  const labelColumn = table.columns[roles.get('relation') ?? -1] ?? 'relation';
  const fieldsByLine = new Map(
    examples.map((example) => [
      example.line,
      new Map([[labelColumn, example.relation], ...getExtraFields(example, roleColumns)]),
    ]),
  );
  const names = new Set([
    labelColumn,
    ...table.columns.filter((name) => !roleColumns.includes(name)),
  ]);
  for (const fields of fieldsByLine.values()) for (const name of fields.keys()) names.add(name);
  const columns = Array.from(names, (name) => ({ name, index: table.columns.indexOf(name) }));

  async function* createUpdates(): AsyncGenerator<RowUpdate[]> {
    for await (const rows of table.batches()) {
      yield rows.map((row) => {
        const fields = fieldsByLine.get(row.line);
        const values = columns.map(({ name, index }) => {
          // A field that was only renamed to `source_<name>` keeps its original column too.
          if (!fields || (!fields.has(name) && fields.has(`source_${name}`))) return undefined;
          const cell = toCell(fields.get(name));
          return String(cell).trim() === (row.cells[index] ?? '').trim() ? undefined : cell;
        });
        return { row, values };
      });
    }
  }
  await writeTableWithColumns(file, table, [...names], createUpdates(), { overwrite });
}
