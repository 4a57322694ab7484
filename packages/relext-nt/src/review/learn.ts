// Adds or removes reviews, refits the head to all of them, and cross-validates that update.
import { createWarningFields, FewlabelError, reportProgress } from '@fewlabel/core';
import type { Message, RunControls, WarningFields } from '@fewlabel/core';
import type { NamedValues } from '@fewlabel/nn-runtime';
import { checkExamples, type ExampleInput, type RelationExample } from '@fewlabel/relation-data';
import { ClassList } from '../classifier/class-list.js';
import { selectLabels, type LabelPair } from '../classifier/label-sets.js';
import { estimateF1 } from '../evaluation/f1-interval.js';
import { createRowMatcher, hashRows, normalizeText } from '../evaluation/row-hashes.js';
import type { ExtractorState } from '../extraction/extractor-state.js';
import { messages } from '../messages.js';
import { applyHead, pickHead, pickPhraseHead, refitHead, type Head } from './head-update.js';
import type { Review, ReviewScore, ReviewState } from './review-state.js';
import { collectReviewedPairs, hashMentions, hashText } from './reviewed-rows.js';
import type { ReviewedExample } from './reviewed-rows.js';

/** With fewer rows, the interval of a score spans most of its range. */
export const MIN_SCORED_ROWS = 60;
/** Keeps an update under a minute. With more reviews, training the encoder on them is more accurate. */
const MAX_REVIEWS = 2000;
const FOLDS = 5;

/** The result of `RelationModel.learn` and `RelationModel.unlearn`. */
export interface LearnResult extends WarningFields {
  /** The number of entity pairs whose review this call added, changed or removed. */
  readonly learned: number;
  /** The number of reviewed entity pairs that the model now has. */
  readonly reviewedRows: number;
  /** The number of rows that were skipped because nobody has written or changed their `relation`. */
  readonly unreviewed: number;
  /** Labels that the model does not have. Their rows were skipped. */
  readonly unknownLabels: readonly string[];
  /** The cross-validated score. It requires 60 reviewed pairs that were not among the training examples. */
  readonly score?: ReviewScore;
}

/** The part of a model's state that the queue and the updates read. */
export interface ReviewableState {
  readonly relations: readonly string[];
  readonly negativeLabels: readonly string[];
  readonly weights: NamedValues;
  readonly trainedRowHashes?: Uint8Array;
  readonly compatibleLabels?: readonly LabelPair[];
  readonly reviews?: ReviewState;
  readonly extractor?: ExtractorState;
}

export type Embedder = (examples: readonly RelationExample[]) => Promise<Float32Array[]>;

/** What the model adopts after a change of its reviews. */
export interface ModelUpdate {
  readonly head: Head;
  readonly reviews?: ReviewState;
  readonly extractor?: ExtractorState;
  readonly result: LearnResult;
}

/** Each row is predicted by a head that was refitted without the reviews of its sentence. */
async function crossValidate(
  state: ReviewableState,
  { trainedHead, rows }: ReviewState,
  refit: (rows: readonly Review[]) => Promise<Head>,
): Promise<ReviewScore | undefined> {
  const scored = rows.filter(({ isUnseen }) => isUnseen);
  if (scored.length < MIN_SCORED_ROWS) return undefined;
  const getFold = ({ sentenceHash }: Review): number =>
    parseInt(sentenceHash.slice(0, 8), 16) % FOLDS;
  const heads: Head[] = [];
  for (let fold = 0; fold < FOLDS; fold++)
    heads.push(await refit(rows.filter((row) => getFold(row) !== fold)));
  const classes = new ClassList(state.relations, state.negativeLabels);
  const isRelation = (label: number): boolean => !classes.isNoRelation(classes.names[label]);
  const scoreHeads = (getRowHead: (row: Review) => Head): ReturnType<typeof estimateF1> =>
    estimateF1(
      scored.map((row) => ({
        expected: row.labels.filter(isRelation),
        predicted: selectLabels(
          applyHead(getRowHead(row), row.features),
          state.compatibleLabels,
        ).filter(isRelation),
        weight: row.samplingWeight,
      })),
    );
  return {
    rows: scored.length,
    ...scoreHeads((row) => heads[getFold(row)]),
    before: scoreHeads(() => trainedHead).microF1,
  };
}

async function applyReviews(
  state: ReviewableState,
  reviews: Iterable<Review>,
  counts: Pick<LearnResult, 'learned' | 'unreviewed' | 'unknownLabels'>,
  controls: RunControls,
): Promise<ModelUpdate> {
  const rows = [...reviews].sort((a, b) => (a.mentionHash < b.mentionHash ? -1 : 1));
  const trainedHead = state.reviews?.trainedHead ?? pickHead(state.weights);
  const progress = { stage: messages.learningReviews(), done: 0, total: FOLDS + 1 };
  const refit = async (samples: readonly Review[]): Promise<Head> => {
    const head = await refitHead(
      trainedHead,
      samples,
      () => reportProgress(controls, progress),
      pickPhraseHead(state.weights),
    );
    progress.done++;
    return head;
  };
  const score = await crossValidate(state, { trainedHead, rows }, refit);
  const head = await refit(rows);
  await reportProgress(controls, { ...progress, done: progress.total });

  const warnings: Message[] = [];
  if (counts.unknownLabels.length > 0)
    warnings.push(messages.unknownReviewLabels({ labels: counts.unknownLabels }));
  if (state.extractor && ('adapters' in state.extractor || state.extractor.parameters))
    warnings.push(messages.extractorNotUpdated());
  if (score && !state.trainedRowHashes) warnings.push(messages.trainingRowsUnknown());
  const rowCount = rows.filter(({ isUnseen }) => isUnseen).length;
  if (!score) warnings.push(messages.noReviewScore({ rowCount, minRows: MIN_SCORED_ROWS }));
  return {
    head,
    reviews: rows.length > 0 ? { trainedHead, rows, score } : undefined,
    result: { ...counts, reviewedRows: rows.length, score, ...createWarningFields(warnings) },
  };
}

function indexReviews({ reviews }: ReviewableState): Map<string, Review> {
  return new Map(reviews?.rows.map((row) => [row.mentionHash, row]));
}

export async function addReviews(
  state: ReviewableState,
  examples: readonly ReviewedExample[],
  embed: Embedder,
  controls: RunControls,
): Promise<ModelUpdate> {
  const classes = new ClassList(state.relations, state.negativeLabels);
  const { pairs, unreviewedCount, unknownLabels } = collectReviewedPairs(examples, classes);
  const reviews = indexReviews(state);
  const added = [...pairs].filter(([mentionHash]) => !reviews.has(mentionHash));
  const rowCount = reviews.size + added.length;
  if (rowCount > MAX_REVIEWS)
    throw new FewlabelError(
      'LIMIT_EXCEEDED',
      messages.tooManyReviews({ rowCount, maxRows: MAX_REVIEWS }),
    );

  let learned = added.length;
  for (const [mentionHash, pair] of pairs) {
    pair.labels.sort((a, b) => a - b);
    const earlier = reviews.get(mentionHash);
    if (!earlier) continue;
    if (String(earlier.labels) !== String(pair.labels)) learned++;
    const samplingWeight = pair.samplingWeight ?? earlier.samplingWeight;
    reviews.set(mentionHash, { ...earlier, labels: pair.labels, samplingWeight });
  }
  const features = await embed(added.map(([, { example }]) => example));
  const isTrained = createRowMatcher(state.trainedRowHashes ?? new Uint8Array());
  added.forEach(([mentionHash, { example, labels, samplingWeight = 1 }], index) =>
    reviews.set(mentionHash, {
      mentionHash,
      sentenceHash: hashText(normalizeText(example.text)),
      rowHash: hashRows([example]).toHex(),
      samplingWeight,
      isUnseen: !isTrained(example),
      labels,
      features: features[index].slice(),
    }),
  );
  const counts = { learned, unreviewed: unreviewedCount, unknownLabels };
  return applyReviews(state, reviews.values(), counts, controls);
}

export function removeReviews(
  state: ReviewableState,
  examples: readonly ExampleInput[],
  controls: RunControls,
): Promise<ModelUpdate> {
  const reviews = indexReviews(state);
  const removed = checkExamples(examples).filter((example) =>
    reviews.delete(hashMentions(example)),
  );
  const counts = { learned: removed.length, unreviewed: 0, unknownLabels: [] };
  return applyReviews(state, reviews.values(), counts, controls);
}
