// Reads the files that the relext commands' flags specify. It loads no neural runtime.
import { readDocuments, readEntities, readExampleFiles } from '@fewlabel/relation-data';
import type {
  ColumnOptions,
  EntityRecord,
  LayoutOptions,
  ReadOptions,
  RelationExample,
  TextDocument,
} from '@fewlabel/relation-data';
import type { LoadOptions } from '@fewlabel/relext-nt';
import { expandFilePatterns } from '@fewlabel/table-io';
import { splitLayoutFlags, type LayoutFlags } from '../table-flags.js';
import { createRunControls, printWarning } from '../terminal.js';

/** The library validates `device`. */
export interface EngineFlags extends Omit<LoadOptions, 'device'> {
  readonly device?: string;
}

export interface ExampleFlags
  extends LayoutFlags, ColumnOptions, Pick<ReadOptions, 'unlinkedPairs' | 'maxInvalidRows'> {
  /** The library validates it. */
  readonly format?: string;
}

export interface TextFlags extends LayoutFlags, Pick<ColumnOptions, 'textColumn' | 'idColumn'> {
  readonly entities?: readonly string[];
  readonly tableEncoding?: string;
  readonly byLine?: boolean;
  readonly overwrite?: boolean;
  readonly json?: boolean;
}

export function getEngineOptions({
  engine,
  device,
  precision,
  threads,
}: EngineFlags): LoadOptions & { device: LoadOptions['device'] } {
  return { engine, device: device as LoadOptions['device'], precision, threads };
}

/** Returns the options that describe a table of examples, and the flags that do not read examples. */
export function splitExampleFlags<Flags extends ExampleFlags>(
  flags: Flags,
): [LayoutFlags & ColumnOptions, Omit<Flags, keyof ExampleFlags>] {
  const [layout, otherFlags] = splitLayoutFlags(flags);
  const { columns = [], remainder = [] } = Object.groupBy(Object.entries(otherFlags), ([name]) => {
    if (name.endsWith('Column')) return 'columns';
    return ['format', 'unlinkedPairs', 'maxInvalidRows'].includes(name) ? 'reading' : 'remainder';
  });
  return [{ ...layout, ...Object.fromEntries(columns) }, Object.fromEntries(remainder) as Flags];
}

/** Reads files, directories and patterns, and prints the warnings. */
export function loadDocuments(
  paths: readonly string[],
  flags: TextFlags,
): AsyncIterable<TextDocument> {
  return readDocuments(paths, {
    ...splitLayoutFlags(flags)[0],
    textColumn: flags.textColumn,
    idColumn: flags.idColumn,
    signal: createRunControls().signal,
    onWarning: printWarning,
  });
}

/** Reads all `files`, which may be patterns, and prints the warnings. */
export async function loadExamples(
  files: readonly string[],
  flags: ExampleFlags,
  { labelled }: { labelled: boolean },
): Promise<RelationExample[]> {
  const { unlinkedPairs, maxInvalidRows } = flags;
  const format = flags.format as ReadOptions['format'];
  const { examples, warningDetails } = await readExampleFiles([...files], {
    ...splitExampleFlags(flags)[0],
    unlinkedPairs,
    maxInvalidRows,
    format,
    labelled,
  });
  warningDetails.forEach(printWarning);
  return examples;
}

/** Concatenates the records of the tables that a repeatable option specifies. */
export async function loadTables<Item>(
  patterns: readonly string[],
  flags: TextFlags,
  readTable: (file: string, layout: LayoutOptions) => Promise<Item[]>,
): Promise<Item[]> {
  const layout = { ...splitLayoutFlags(flags)[0], encoding: flags.tableEncoding ?? flags.encoding };
  const tables: Item[][] = [];
  for (const file of await expandFilePatterns([...patterns]))
    tables.push(await readTable(file, layout));
  return tables.flat();
}

export async function loadEntities(flags: TextFlags): Promise<EntityRecord[] | undefined> {
  return flags.entities && loadTables(flags.entities, flags, readEntities);
}
