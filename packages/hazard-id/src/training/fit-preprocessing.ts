// Fits everything in a model except its output weights, from a sample of labelled rows.
import { FewlabelError } from '@fewlabel/core';
import type { SparseMatrix } from '@fewlabel/linalg-core';
import { stratifiedSplit, type Split } from '@fewlabel/metrics';
import type { Table, TableRow } from '@fewlabel/table-io';
import { chooseColumns, type ColumnChoice, type ColumnRoles } from '../columns/column-choice.js';
import {
  checkLabelCount,
  checkTrainingLabels,
  findLabelWarnings,
} from '../columns/label-checks.js';
import {
  findCanonicalLabels,
  LabelReader,
  normalizeDeclared,
  type LabelledRow,
} from '../columns/labels.js';
import { readId } from '../columns/reports.js';
import { fitEncoder } from '../encoding/fit-encoder.js';
import { TableEncoder } from '../encoding/table-encoder.js';
import { messages } from '../messages/index.js';
import type { DesignSettings } from '../options.js';
import { Pipeline } from '../pipeline.js';
import { createRecipe } from '../recipes/index.js';
import { designClassifier, type ClassifierFactory } from './design-classifier.js';
import type { RowSample } from './sample.js';

export interface FittedPreprocessing {
  /** Its classifier has learned no rows. */
  readonly pipeline: Pipeline;
  readonly createClassifier: ClassifierFactory;
  readonly choice: ColumnChoice;
  readonly canonicalLabels: readonly string[];
  readonly rows: readonly LabelledRow[];
  /** The encodings of `rows`, and then of any unlabelled rows. */
  readonly encoded: SparseMatrix;
  /** The labels of the held-out rows were not used for tuning. */
  readonly split: Split;
  /** For each of `rows`, a key that only copies of the same report share. */
  readonly duplicateKeys: readonly number[];
}

/** With fewer held-out reports, there is no held-out score. */
const MIN_HELD_OUT_ROWS = 10;
/** With fewer labelled rows, the unlabelled ones are also used to choose the columns. */
const MIN_COLUMN_CHOICE_ROWS = 200;

/** Of rows that share an id, the last. Rows that the user declared to be new reports all stay. */
function dropEarlierVersions(
  rows: readonly TableRow[],
  idColumn: number | undefined,
  { conflicts, newRows }: DesignSettings,
): readonly TableRow[] {
  if (idColumn === undefined || conflicts === 'new' || newRows?.length) return rows;
  return [...new Map(rows.map((row) => [readId(row, idColumn) || row, row])).values()];
}

/** A stratified split in which rows with the same key stay together, so that no duplicate is scored. */
function splitRows(
  rows: readonly LabelledRow[],
  keys: readonly number[],
  fraction: number,
  seed: number,
): Split {
  const distinct = [...new Map(keys.map((key, row) => [key, row])).values()];
  const strata = distinct.map((row) => JSON.stringify(rows[row].labels));
  const { heldOut } = stratifiedSplit(
    strata,
    distinct.length * fraction < MIN_HELD_OUT_ROWS ? 0 : fraction,
    seed,
  );
  const heldOutKeys = new Set(heldOut.map((i) => keys[distinct[i]]));
  const selectRows = (isHeldOut: boolean): number[] =>
    [...rows.keys()].filter((row) => heldOutKeys.has(keys[row]) === isHeldOut);
  return { training: selectRows(false), heldOut: selectRows(true) };
}

export async function fitPreprocessing(
  table: Table,
  { rows: sample, unlabelledRows, total }: RowSample,
  roles: ColumnRoles,
  settings: DesignSettings,
  holdOut: number,
): Promise<FittedPreprocessing> {
  const { multiLabel, forgetting = 1, seed } = settings;
  const recipe = createRecipe(settings);
  const taxonomy = normalizeDeclared(settings.taxonomy ?? []);
  const declaredNames = taxonomy.map(({ name }) => name);
  const foundLabels = new LabelReader(multiLabel, declaredNames).normalizeLabels(
    findCanonicalLabels(sample, roles.label, multiLabel),
  );
  const canonicalLabels = [...new Set([...declaredNames, ...foundLabels])];
  const location = { file: table.file, column: table.columns[roles.label] };
  if (settings.taxonomy) checkLabelCount(canonicalLabels, location);
  else checkTrainingLabels(canonicalLabels, location);
  const rows = new LabelReader(multiLabel, canonicalLabels).selectLabelled(
    dropEarlierVersions(sample, roles.id, settings),
    roles.label,
  );
  const allRows = [...rows, ...unlabelledRows.map((row) => ({ ...row, labels: [] }))];
  if (allRows.length === 0)
    throw new FewlabelError('INVALID_DATA', messages.noLabelledRows(), location);
  const choice = chooseColumns(
    table,
    rows.length >= MIN_COLUMN_CHOICE_ROWS ? rows : allRows.toSorted((a, b) => a.line - b.line),
    roles,
  );
  const labelCells = rows.map(({ cells }) => cells[roles.label]);
  choice.warnings.push(
    ...findLabelWarnings(
      labelCells,
      settings.taxonomy
        ? foundLabels.filter((label) => !declaredNames.includes(label))
        : canonicalLabels,
      multiLabel !== undefined,
    ),
  );

  const plan = { ...recipe.encoding, labelCount: canonicalLabels.length };
  const encoder = await fitEncoder(table, allRows, choice, plan, settings);
  if (settings.taxonomy && !encoder.ngrams)
    throw new FewlabelError('INVALID_OPTION', messages.taxonomyNeedsTextModel(), {
      file: table.file,
    });
  if (encoder.width === 0)
    throw new FewlabelError('INVALID_DATA', messages.emptyEncoding(), { file: table.file });
  // Equal texts are duplicates. Equal fields alone are often different reports.
  const hasText = encoder.state.textColumns.length > 0;
  const { encoded, fingerprints } = await new TableEncoder(encoder, table, settings).encodeRows(
    allRows,
    hasText,
  );
  const duplicateKeys = hasText ? fingerprints.slice(0, rows.length) : [...rows.keys()];
  const split = splitRows(rows, duplicateKeys, holdOut, seed);
  const labels = split.training.map((row) => rows[row].labels);
  const otherLabels = [
    ...new Set(rows.flatMap((row) => row.labels)).difference(new Set(declaredNames)),
  ];
  const designRows = {
    encoder,
    encoded,
    training: split.training,
    labels,
    taxonomy,
    otherLabels,
    rowCount: total,
  };
  const createClassifier = await designClassifier(designRows, recipe, settings);
  const schema = {
    label: table.columns[roles.label],
    multiLabel,
    id: roles.id === undefined ? undefined : table.columns[roles.id],
    probableIds: roles.id === undefined ? choice.probableIds : [],
    columns: choice.columns,
    recipe: settings.recipe,
  };
  const pipeline = new Pipeline(schema, encoder, await createClassifier(forgetting));
  return {
    pipeline,
    createClassifier,
    choice,
    canonicalLabels,
    rows,
    encoded,
    split,
    duplicateKeys,
  };
}
