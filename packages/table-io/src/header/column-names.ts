// Builds unique column names from a header of one or two rows.
import { GROUP_SEPARATOR } from './find-column.js';
import { getRowExtent, isNonEmpty, getNameFraction } from './detect-header.js';
import type { TableRow } from '../table.js';

/** In a group row, a no-break space ends the merged group before it. It marks appended columns. */
export const END_OF_GROUP = '\u00A0';

/** Whether `row` contains group names for the header's columns, not a title or a "key: value" note. */
export function isGroupRow(row: TableRow | undefined, header: TableRow): row is TableRow {
  return (
    row?.line === header.line - 1 &&
    row.cells.length >= getRowExtent(header) &&
    row.cells.filter(isNonEmpty).length > 1 &&
    getRowExtent(row) > 2 &&
    getNameFraction(row) === 1 &&
    !row.cells.some((cell) => /[:：]\s*$/.test(cell))
  );
}

/** The header's trimmed cells, as "Group / Field" where the row above names groups. */
export function getHeaderNames(header: TableRow, above?: TableRow): string[] {
  const fields = header.cells.map((cell) => cell.trim());
  if (!isGroupRow(above, header)) return fields;
  const groups = above.cells.map((cell) => cell.trim());
  // A group is either repeated over its columns, or merged and so written once.
  const merged = !groups.some((group, index) => group !== '' && group === groups[index - 1]);
  let group = '';
  return fields.map((field, index) => {
    group = groups[index] || (merged && field && above.cells[index] !== END_OF_GROUP ? group : '');
    return group && field ? group + GROUP_SEPARATOR + field : group || field;
  });
}

/** Names an unnamed third column "Column 3", and the second "note" column "note (2)". */
export function deduplicateNames(names: readonly string[]): string[] {
  const usedNames = new Set(names);
  const copies = new Map<string, number>();
  return names.map((originalName, index) => {
    const name = originalName || `Column ${index + 1}`;
    let copy = (copies.get(name) ?? 0) + 1;
    let distinct = name;
    if (copy > 1 || (!originalName && usedNames.has(name))) {
      for (copy = Math.max(copy, 2); usedNames.has(`${name} (${copy})`);) copy++;
      distinct = `${name} (${copy})`;
    }
    if (originalName) copies.set(name, copy);
    usedNames.add(distinct);
    return distinct;
  });
}
