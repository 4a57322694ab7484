// Reads label cells. Labels that differ only in case or spacing are one category.
import { normalizeLabel, type TableRow } from '@fewlabel/table-io';
import { memoize } from './memoize.js';
import { stripZeroFraction } from './reports.js';

export interface LabelledRow extends TableRow {
  /** Sorted canonical labels. Empty if the row has none. */
  readonly labels: readonly string[];
}

/** What a spreadsheet shows where a lookup found no label. */
const FORMULA_ERROR = /^#(?:N\/A|(?:DIV\/0|VALUE|REF|NUM|NULL)!|NAME\?)$/;

/** The key under which two labels, or two values of a category column, are equal. */
export function normalizeCategory(text: string): string {
  return stripZeroFraction(normalizeLabel(text));
}

/** Compares two sorted label lists. */
export function areLabelsEqual(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((label, i) => label === b[i]);
}

/** Converts `\n`, `\r\n` and `\t`, as a shell or a form passes them, to the characters. */
export function unescapeSeparator(separator: string): string {
  return separator.replace(/(?:\\r|\r)?(?:\\n|\n)/g, '\n').replaceAll('\\t', '\t');
}

function trimLabels(labels: readonly string[]): string[] {
  return labels
    .map((label) => stripZeroFraction(label.trim().replace(/\s+/g, ' ')))
    .filter((label) => label !== '' && !FORMULA_ERROR.test(label));
}

/** The labels in a cell, as written. The full-width form of `separator` also separates. */
export function splitLabels(cell: string, separator?: string): string[] {
  if (!separator) return trimLabels([cell]);
  const unified = cell.replace(/[！-～]/g, (mark) =>
    mark.normalize('NFKC') === separator.normalize('NFKC') ? separator : mark,
  );
  return trimLabels(unified.split(separator));
}

/** In a multi-label table, each element of an array cell is one label, whatever the separator. */
function getArrayLabels(row: TableRow, column: number, separator?: string): string[] | undefined {
  const elements = separator === undefined ? undefined : row.lists?.get(column);
  return elements && trimLabels(elements);
}

/** The most frequent surface form of each label in `rows`. */
export function findCanonicalLabels(
  rows: readonly TableRow[],
  column: number,
  separator?: string,
): string[] {
  const splitCell = memoize((cell) => splitLabels(cell, separator));
  const counts = new Map<string, number>();
  for (const row of rows) {
    for (const form of getArrayLabels(row, column, separator) ?? splitCell(row.cells[column]))
      counts.set(form, (counts.get(form) ?? 0) + 1);
  }
  const rarestFirst = [...counts].reverse().sort((a, b) => a[1] - b[1]);
  return [...new Map(rarestFirst.map(([form]) => [normalizeCategory(form), form])).values()];
}

/** Maps labels to their form in `knownLabels`, or to their new name in `formerNames`, or else to the first form that it reads. */
export class LabelReader {
  readonly #canonicalByKey: Map<string, string>;
  readonly #readCell: (cell: string) => readonly string[];

  constructor(
    private readonly separator: string | undefined,
    knownLabels: readonly string[] = [],
    formerNames: readonly (readonly [string, string])[] = [],
  ) {
    const forms = [...formerNames, ...knownLabels.map((label) => [label, label] as const)];
    this.#canonicalByKey = new Map(forms.map(([form, label]) => [normalizeCategory(form), label]));
    this.#readCell = memoize((cell) => this.normalizeLabels(splitLabels(cell, separator)));
  }

  /** The distinct canonical forms of `labels`, sorted. */
  normalizeLabels(labels: readonly string[]): string[] {
    const canonical = trimLabels(labels).map((label) =>
      this.#canonicalByKey.getOrInsert(normalizeCategory(label), label),
    );
    return [...new Set(canonical)].sort();
  }

  readLabels(row: TableRow, column: number): readonly string[] {
    const elements = getArrayLabels(row, column, this.separator);
    return elements ? this.normalizeLabels(elements) : this.#readCell(row.cells[column]);
  }

  /** The rows that have a label in `column`. */
  selectLabelled(rows: readonly TableRow[], column: number): LabelledRow[] {
    const labelled: LabelledRow[] = [];
    for (const row of rows) {
      const labels = this.readLabels(row, column);
      if (labels.length > 0) labelled.push({ ...row, labels });
    }
    return labelled;
  }
}

/** Gives each category the canonical form of its name. Of two with the same name, the last stays. */
export function normalizeDeclared<Category extends { readonly name: string }>(
  categories: readonly Category[],
  knownLabels: readonly string[] = [],
): Category[] {
  const reader = new LabelReader(undefined, knownLabels);
  const named = categories.flatMap((category) =>
    reader.normalizeLabels([category.name]).map((name) => ({ ...category, name })),
  );
  return [...new Map(named.map((category) => [category.name, category])).values()];
}
