// The words and fields that contribute most to a prediction.
import { rowOf } from '@fewlabel/linalg-core';
import { getDisplayText, type TableRow } from '@fewlabel/table-io';
import type { EncodedRows, TableEncoder } from '../encoding/table-encoder.js';
import { isContentWord } from '../columns/words.js';
import type { Pipeline } from '../pipeline.js';

/** A word or field that supports a prediction. */
export interface Evidence {
  /** The column of a field. `null` for a word, which may come from any text column. */
  readonly column: string | null;
  /** The field's cell, or the word. */
  readonly value: string;
  /** Approximately how much it raises the top category's score, which runs from 0 to 1. */
  readonly weight: number;
}

export interface ExplainedRows extends Pick<EncodedRows, 'encoded' | 'words'> {
  readonly rows: readonly TableRow[];
  /** The label to explain, for each row. */
  readonly labels: readonly string[];
}

/** The fields and whole words with the largest attributions. */
export async function findEvidence(
  { encoder, classifier }: Pipeline,
  source: TableEncoder,
  { rows, encoded, words, labels }: ExplainedRows,
  maxCount: number,
): Promise<Evidence[][]> {
  const { offsets, firstBucket, columnFinders, ngrams, state } = encoder;
  const { entries, baselines } = await classifier.attributeScores(encoded, labels);

  return rows.map((row, i) => {
    const [start, end] = [encoded.rowStarts[i], encoded.rowStarts[i + 1]];
    const [columns, attributions] = [
      encoded.indices.subarray(start, end),
      entries.subarray(start, end),
    ];
    const baseline = baselines && rowOf(baselines, i);
    // Entries are in field order, with the text after the fields.
    let at = 0;
    const top: Evidence[] = [];
    const isAmongTop = (weight: number): boolean => weight > (top[maxCount - 1]?.weight ?? 0);
    const insertEvidence = (evidence: Evidence): void => {
      top.splice(top.findLastIndex(({ weight }) => weight >= evidence.weight) + 1, 0, evidence);
    };
    state.fields.forEach(({ name }, field) => {
      const index = source.fieldColumns[field];
      const value = row.cells[index] ?? '';
      const column = columnFinders[field]?.(value) ?? -1;
      let weight = column >= firstBucket ? attributions[at++] : 0;
      while (columns[at] >= offsets[field] && columns[at] < offsets[field + 1])
        weight += attributions[at++];
      for (let j = offsets[field]; baseline && j < offsets[field + 1]; j++) weight -= baseline[j];
      if (isAmongTop(weight))
        insertEvidence({
          column: name,
          value: index < 0 ? '' : getDisplayText(row, index).trim(),
          weight,
        });
    });
    const wordWeights =
      ngrams?.attributeWords(words[i], attributions.subarray(at)) ??
      words[i].map(
        (word, k, { length }) => [word, attributions[end - start - length + k]] as const,
      );
    for (const [value, weight] of wordWeights)
      if (isAmongTop(weight) && isContentWord(value))
        insertEvidence({ column: null, value, weight });
    return top.slice(0, maxCount);
  });
}
