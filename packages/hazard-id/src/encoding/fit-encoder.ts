// Fits a model's row encoder to a sample of rows.
import { FewlabelError } from '@fewlabel/core';
import type { Table, TableRow } from '@fewlabel/table-io';
import type { ColumnChoice } from '../columns/column-choice.js';
import { ValueReader, type ParseOptions } from '../columns/value-reader.js';
import { messages } from '../messages/index.js';
import { fitCategoryFields, fitScaleField } from './fields.js';
import type { NgramState } from './ngrams.js';
import { RowEncoder } from './row-encoder.js';
import { SentenceLayer, type SentenceEncoder } from './sentences.js';
import { countTerms, type TermCount, type VocabularyState } from './vocabulary.js';

/** What a recipe decides about the encoding. */
export interface EncodingPlan {
  /** The maximum number of bins of a number or date column. */
  readonly maxBinCount: number;
  /** Whether unknown category values are hashed into buckets, or dropped. */
  readonly hashing: boolean;
  /** Chooses the terms of the text columns. Without it, text is encoded as hashed n-grams. */
  chooseVocabulary?(termCounts: TermCount[], textCount: number): VocabularyState;
}

const MAX_TOTAL_BINS = 600;
const MAX_TOTAL_LEVELS = 400;

const CATEGORY_BUCKET_COUNT = 128;
const MAX_NGRAM_BUCKETS = 2 ** 20;
/** Buckets × labels, at 8 bytes each: 512 MB if every bucket is used. */
const MAX_NGRAM_WEIGHTS = 2 ** 26;

function chooseNgrams(labelCount: number): NgramState {
  const maxBucketCount = 2 ** Math.floor(Math.log2(MAX_NGRAM_WEIGHTS / labelCount));
  return { bucketCount: Math.min(MAX_NGRAM_BUCKETS, maxBucketCount) };
}

export async function fitEncoder(
  table: Table,
  rows: readonly TableRow[],
  { columns, completeColumns }: ColumnChoice,
  plan: EncodingPlan & { readonly labelCount: number },
  options: ParseOptions & { readonly encoder?: SentenceEncoder },
): Promise<RowEncoder> {
  const indexed = columns.map((column) => ({
    ...column,
    index: table.columns.indexOf(column.name),
  }));
  const getCells = (index: number): string[] => rows.map(({ cells }) => cells[index]);
  const typed = indexed.flatMap(({ kind, ...column }) =>
    kind === 'number' || kind === 'date' ? [{ ...column, kind }] : [],
  );
  const categories = indexed.filter(({ kind }) => kind === 'category');
  const texts = indexed.filter(({ kind }) => kind === 'text');

  const values = new ValueReader(table, typed, options);
  await values.prepare(rows);
  const binCount = Math.max(
    1,
    Math.min(plan.maxBinCount, Math.floor(MAX_TOTAL_BINS / typed.length)),
  );
  const scaleFields = typed.map((column) =>
    fitScaleField(
      column.name,
      column.kind,
      getCells(column.index).map(values.createParser(column)),
      binCount,
    ),
  );
  const categoryFields = fitCategoryFields(
    categories.map(({ name, index }) => ({ name, cells: getCells(index) })),
    MAX_TOTAL_LEVELS,
  );
  const rowTexts = rows.map(({ cells }) => texts.map(({ index }) => cells[index]).join('\n'));
  if (options.encoder && texts.length === 0)
    throw new FewlabelError('INVALID_OPTION', messages.encoderNeedsText());
  const sentences = options.encoder && (await SentenceLayer.create(options.encoder));
  return new RowEncoder(
    {
      fields: [...scaleFields, ...categoryFields],
      textColumns: texts.map(({ name }) => name),
      completeColumns,
      vocabulary: plan.chooseVocabulary?.(countTerms(rowTexts), rows.length) ?? { terms: [] },
      ngrams:
        texts.length > 0 && !plan.chooseVocabulary ? chooseNgrams(plan.labelCount) : undefined,
      buckets: plan.hashing && categories.length > 0 ? CATEGORY_BUCKET_COUNT : 0,
      parseOptions: values.parseOptions,
      fingerprintSource: 'cells',
      sentences: sentences?.state,
    },
    sentences,
  );
}
