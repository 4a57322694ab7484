// Maps the option names in a library's message to the flags that set them.

/** The options whose flag is not their name in kebab case. */
const IRREGULAR_FLAGS = new Map([
  ['features', '--feature'],
  ['categories', '--category'],
  ['noRelation', '--negative-label'],
  ['placements', '--recordings'],
  ['waitSeconds', '--wait'],
  ['token', 'FEWLABEL_TOKEN'],
]);

/** The options that describe how one table is read. */
export const LAYOUT_OPTIONS = ['encoding', 'sheet', 'delimiter', 'headerRow'] as const;

/** Errors from reading a secondary table, with that table's flag prefix. */
export const tablePrefixes = new WeakMap<object, string>();

/** The flag of `option`. With `tablePrefix` "schedule", `sheet` gives `--schedule-sheet`. */
export function getFlagName(option: string, tablePrefix?: string): string {
  const isPrefixed = tablePrefix && LAYOUT_OPTIONS.some((name) => name === option);
  const kebabCase = option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  return IRREGULAR_FLAGS.get(option) ?? `--${isPrefixed ? `${tablePrefix}-` : ''}${kebabCase}`;
}
