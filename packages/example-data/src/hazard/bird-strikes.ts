// Real wildlife strike reports of the US Federal Aviation Administration, which are in the public domain.
import { fileURLToPath } from 'node:url';
import { openTable } from '@fewlabel/table-io';

const DAMAGE_COLUMN = 'Effect Amount of damage';
/** Only a strike with damage has costs, so these columns leak the label. */
const EXCLUDED_COLUMNS = [DAMAGE_COLUMN, 'Cost Other', 'Cost Repair', 'Cost Total $'];

/**
 * Loads 10,000 public wildlife strike reports of the US Federal Aviation Administration.
 *
 * @returns The rows in date order. The first column is the id `report`, and the last is the label
 * `outcome`: `damage` or `no damage`.
 * @example
 * const { columns, rows } = await loadBirdStrikes();
 */
export async function loadBirdStrikes(): Promise<{ columns: string[]; rows: string[][] }> {
  const table = await openTable(fileURLToPath(new URL('../birdstrikes.csv', import.meta.url)));
  const isIncluded = (_: string, index: number): boolean =>
    !EXCLUDED_COLUMNS.includes(table.columns[index]);
  const damageIndex = table.columns.indexOf(DAMAGE_COLUMN);
  const rows: string[][] = [];
  for await (const batch of table.batches()) {
    for (const { cells, line } of batch)
      rows.push([
        String(line),
        ...cells.filter(isIncluded),
        cells[damageIndex] === 'None' ? 'no damage' : 'damage',
      ]);
  }
  return { columns: ['report', ...table.columns.filter(isIncluded), 'outcome'], rows };
}
