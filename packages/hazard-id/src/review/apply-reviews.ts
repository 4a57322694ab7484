// Validates reviews and records them in a session, all or none.
import { FewlabelError } from '@fewlabel/core';
import * as z from 'zod';
import { checkLabelCount } from '../columns/label-checks.js';
import { areLabelsEqual, LabelReader, splitLabels } from '../columns/labels.js';
import { messages } from '../messages/index.js';
import type { Pipeline } from '../pipeline.js';
import type { ReportStore, StoredReport } from './report-store.js';

/** A person's decision on one report. */
export interface Review {
  /** The report's key, from `queue`. */
  readonly key: string;
  /** Its categories. An empty list undoes the review. */
  readonly labels: readonly string[];
  /** Any name or token for the person. An undo that names one removes only that person's review. */
  readonly reviewer?: string;
}

export const reviewSchema = z.object({
  key: z.string(),
  labels: z.array(z.string()).readonly(),
  reviewer: z.string().optional(),
});

/** Returns each review as it was recorded: with canonical labels, and no reviewer if two people agree. */
export function applyReviews(
  { schema: { multiLabel, formerNames }, classifier }: Pipeline,
  store: ReportStore,
  reviews: readonly Review[],
  keepDecided: boolean,
): (Review & { report: StoredReport })[] {
  const reader = new LabelReader(multiLabel, classifier.labels, formerNames);
  const checked = reviews.map(({ key, labels: input, reviewer }) => {
    if (input.length > 1 && !multiLabel)
      throw new FewlabelError(
        'INVALID_DATA',
        messages.tooManyReviewLabels({ count: input.length }),
      );
    const labels = reader.normalizeLabels(input.flatMap((label) => splitLabels(label, multiLabel)));
    if (labels.length === 0 && input.length > 0)
      throw new FewlabelError('INVALID_DATA', messages.emptyReviewLabel());
    const report = store.getReport(key);
    const [current, decided] = [store.reviews.get(report), store.getLabels(report)];
    if (keepDecided && decided.length > 0 && !areLabelsEqual(decided, labels))
      throw new FewlabelError('INVALID_DATA', messages.alreadyDecided({ labels: decided }));
    const isByOther = current !== undefined && current.reviewer !== reviewer;
    if (isByOther && labels.length === 0 && reviewer !== undefined)
      throw new FewlabelError('INVALID_DATA', messages.reviewByOtherReviewer({ labels: decided }));
    const isShared = isByOther && areLabelsEqual(decided, labels);
    return {
      report,
      key: report.key,
      labels,
      ...(reviewer !== undefined && !isShared && { reviewer }),
    };
  });
  checkLabelCount([...classifier.labels, ...checked.flatMap(({ labels }) => labels)]);
  for (const { report, labels, reviewer } of checked) {
    store.reviews.delete(report);
    store.supersededReviews.delete(report);
    if (labels.length > 0)
      store.reviews.set(report, { labels, reviewer, tables: store.tables.length });
  }
  return checked;
}
