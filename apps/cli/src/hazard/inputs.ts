// Opens the table and the model that a hazard command names, and converts its flags to options.
import type { RunControls } from '@fewlabel/core';
import { HazardModel, readFactorTable, sampleTexts } from '@fewlabel/hazard-id';
import type { ReadingOptions, Schema, SentenceEncoder, StreamOptions } from '@fewlabel/hazard-id';
import { openTable, type Table } from '@fewlabel/table-io';
import {
  prefixFlagNames,
  splitLayoutFlags,
  type LayoutFlags,
  type TableLayoutFlags,
} from '../table-flags.js';
import { clearProgress, createRunControls } from '../terminal.js';

export interface CommonFlags extends LayoutFlags, Omit<ReadingOptions, keyof RunControls> {
  readonly json?: boolean;
}

export interface ModelFlags extends CommonFlags {
  readonly model: string;
}

/** The flags that `train` and `stream` share. */
export interface DesignFlags
  extends
    CommonFlags,
    TableLayoutFlags<'factors'>,
    Pick<
      StreamOptions,
      'text' | 'ignore' | 'multiLabel' | 'recipe' | 'nodes' | 'seed' | 'forgetting' | 'allReviewed'
    > {
  readonly label?: string;
  readonly feature?: string[];
  readonly category?: string[];
  readonly factors?: string;
  /** `false` for --no-encoder. */
  readonly encoder?: string | false;
  readonly overwrite?: boolean;
}

/** Opens the table. `expectColumns` helps to find its header row and sheet. */
export async function openInput(
  file: string,
  flags: CommonFlags,
  expectColumns: readonly string[],
): Promise<{ table: Table; options: ReadingOptions }> {
  const [layout, { decimalMark, dateOrder }] = splitLayoutFlags(flags);
  const table = await openTable(file, { ...layout, expectColumns });
  return { table, options: { decimalMark, dateOrder, ...createRunControls() } };
}

/** The neural runtime loads only for a model that has a sentence encoder. */
export async function loadEncoder(name: string): Promise<SentenceEncoder> {
  const { loadSentenceEncoder } = await import('@fewlabel/text-encoder');
  return loadSentenceEncoder(name, createRunControls());
}

/** Announces the download before it starts. */
export async function loadStaticEncoder(texts: readonly string[]): Promise<SentenceEncoder> {
  const { chooseStaticEncoder } = await import('@fewlabel/text-encoder');
  const { name, megabytes } = chooseStaticEncoder(texts);
  clearProgress();
  process.stderr.write(
    `Using the encoder ${name}, a download of ${megabytes} MB unless it is cached. --no-encoder works without it.\n`,
  );
  return loadEncoder(name);
}

/** With a `taxonomy`, the default encoder is a static one, and the label column need not exist. */
export async function openTrainingInput(
  file: string,
  flags: DesignFlags,
  taxonomy?: StreamOptions['taxonomy'],
): Promise<{ table: Table; options: Omit<StreamOptions, 'warmUp' | 'label'> }> {
  const {
    label,
    text = [],
    ignore,
    multiLabel,
    recipe,
    nodes,
    seed,
    forgetting,
    allReviewed,
  } = flags;
  const { feature: features = [], category: categories, encoding } = flags;
  const [factorLayout] = splitLayoutFlags(flags, 'factors');
  const factors =
    flags.factors === undefined
      ? undefined
      : await readFactorTable(flags.factors, { encoding, ...factorLayout }).catch(
          prefixFlagNames('factors'),
        );
  const { table, options } = await openInput(file, flags, [
    ...(taxonomy || label === undefined ? [] : [label]),
    ...text,
    ...features,
  ]);
  let encoder = flags.encoder ? await loadEncoder(flags.encoder) : undefined;
  if (taxonomy && flags.encoder === undefined)
    encoder = await loadStaticEncoder([
      ...(await sampleTexts(table, text)),
      ...taxonomy.map(({ name }) => name),
    ]);
  const columns = { text, features, categories, ignore, multiLabel, allReviewed };
  return {
    table,
    options: {
      ...options,
      ...columns,
      recipe,
      nodes,
      seed,
      forgetting,
      factors,
      encoder,
      taxonomy,
    },
  };
}

export function listInputNames({ columns }: Schema): string[] {
  return columns.map(({ name }) => name);
}

export function loadModel(directory: string): Promise<HazardModel> {
  return HazardModel.load(directory, { loadEncoder });
}
