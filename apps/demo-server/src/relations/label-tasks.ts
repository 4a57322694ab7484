// The tasks of a worker process that serve the label review.
import { labelKey, nameKey, splitAtEntities, writeExamples } from '@fewlabel/relation-data';
import { cleanedRows, flaggedRows, scoreVerdicts, type JudgedExample } from '@fewlabel/relext-nt';
import type { StoredReview } from '../storage/review-store.js';
import { indexReviews, readDenoisedRows, toLabelDecision } from './denoised-rows.js';
import type { DenoisingInput } from './denoised-rows.js';
import type { LabelRows, RowQuery } from './schemas.js';
import { getRowKey } from './training-rows.js';

const searchKeys = new WeakMap<JudgedExample, string>();

export async function findRows({
  query: { filter, search = '', label, offset, count },
  ...input
}: DenoisingInput & { query: RowQuery }): Promise<LabelRows> {
  const { rows, queue } = await readDenoisedRows(input);
  const reviews = indexReviews(input);
  const listCandidates = {
    queue: () => [...queue.keys()].filter((index) => !reviews.has(index)),
    flagged: () => flaggedRows(rows),
    reviewed: () => [...reviews.keys()].reverse(),
    all: () => [...rows.keys()],
  };
  const text = nameKey(search);
  const indices = listCandidates[filter]()
    .filter(
      (index) =>
        label === undefined || rows[index].given === label || reviews.get(index)?.includes(label),
    )
    .filter(
      (index) =>
        text === '' ||
        text === String(index + 1) ||
        searchKeys.getOrInsertComputed(rows[index], (row) => nameKey(row.text)).includes(text),
    );
  const labels = new Set([...reviews.values()].flat());
  for (const { given, suggested } of rows) labels.add(given).add(suggested);
  const agreements = [...reviews].filter(([index, [first]]) =>
    rows[index].verdict === 'dropped'
      ? labelKey(first ?? '') !== labelKey(rows[index].given)
      : labelKey(first ?? '') === labelKey(rows[index].proposed),
  );
  return {
    total: indices.length,
    reviewed: reviews.size,
    agreed: agreements.length,
    labels: [...labels].sort(),
    score: scoreVerdicts(rows, reviews, { negativeLabel: input.negativeLabel }),
    rows: indices.slice(offset, offset + count).map((row) => {
      const { verdict, given, suggested, score } = rows[row];
      const reviewed = reviews.get(row);
      const decision = reviewed && toLabelDecision(reviewed);
      return {
        row,
        pieces: splitAtEntities(rows[row]),
        verdict,
        given,
        suggested,
        score,
        decision,
      };
    }),
  };
}

/** A pair with several reviewed relations has a row for each. */
export async function writeCleanedRows({
  file,
  ...input
}: DenoisingInput & { file: string }): Promise<void> {
  const { rows } = await readDenoisedRows(input);
  const reviews = indexReviews(input);
  const cleaned = rows.flatMap((row, index) => {
    const labels = reviews.get(index);
    if (!labels) return cleanedRows([row], new Map());
    return labels.flatMap((label) => cleanedRows([row], new Map([[0, label]])));
  });
  await writeExamples(file, cleaned);
}

/** Gives the reviews of an earlier denoising the indices of the same rows in `directory`. */
export async function transferReviews({
  previous,
  directory,
}: {
  previous: DenoisingInput;
  directory: string;
}): Promise<StoredReview[]> {
  const { rows: previousRows } = await readDenoisedRows(previous);
  const { rows } = await readDenoisedRows({ ...previous, directory });
  const indicesByKey = Map.groupBy(rows.keys(), (index) =>
    getRowKey(rows[index], rows[index].given),
  );
  return previous.reviews.flatMap(({ key, labels }) => {
    const row = previousRows[Number(key)];
    const index = indicesByKey.get(getRowKey(row, row.given))?.shift();
    return index === undefined ? [] : { key: String(index), labels };
  });
}
