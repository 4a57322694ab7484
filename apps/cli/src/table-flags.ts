// Separates the layout flags of each table that a command reads.
import type { OpenOptions } from '@fewlabel/table-io';
import { LAYOUT_OPTIONS, tablePrefixes } from './flag-names.js';

type LayoutOption = (typeof LAYOUT_OPTIONS)[number];
type LayoutFlag<Prefix extends string> = Prefix extends ''
  ? LayoutOption
  : `${Prefix}${Capitalize<LayoutOption>}`;

/** The flags that `addLayoutOptions` adds. */
export type LayoutFlags = Pick<OpenOptions, LayoutOption>;

/** The flags that `addTableLayoutOptions` adds for the table `Prefix`. */
export type TableLayoutFlags<Prefix extends string> = {
  readonly [Name in LayoutOption as `${Prefix}${Capitalize<Name>}`]?: LayoutFlags[Name];
};

/** Returns one table's layout options and the remaining flags. Prefix "schedule" reads `--schedule-sheet` as `sheet`. */
export function splitLayoutFlags<Flags extends object, Prefix extends string = ''>(
  flags: Flags,
  prefix?: Prefix,
): [LayoutFlags, Omit<Flags, LayoutFlag<NoInfer<Prefix>>>] {
  const remaining = new Map(Object.entries(flags));
  const layout = LAYOUT_OPTIONS.flatMap((name) => {
    const flag = prefix ? prefix + name[0].toUpperCase() + name.slice(1) : name;
    const value = remaining.get(flag);
    return remaining.delete(flag) ? [[name, value]] : [];
  });
  return [Object.fromEntries(layout), Object.fromEntries(remaining) as Flags];
}

/** Creates a rejection handler that makes an error name the flags of the table `prefix`. */
export function prefixFlagNames(prefix: string): (error: Error) => never {
  return (error) => {
    tablePrefixes.set(error, prefix);
    throw error;
  };
}
