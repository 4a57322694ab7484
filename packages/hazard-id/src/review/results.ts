// The results of a review session's queries.
import type { HazardPrediction } from '../prediction/predict-rows.js';
import type { Review } from './apply-reviews.js';
import type { CachedPrediction } from './prediction-cache.js';
import type { ReportCell, ReportSummary } from './report-view.js';
import type { Trend } from './trend.js';

/** The result of `ReviewDesk.queue`. */
export interface Queue {
  /** The number of reports without a label. */
  readonly waiting: number;
  /** The number of reports with a review. */
  readonly reviewed: number;
  /** The latest current review: the one that an undo would remove. */
  readonly lastReview?: Review;
  /** The reports that are most informative to review, best first. After 12 reviews, about every fourth is random, for the scores. */
  readonly reports: readonly (ReportSummary & CachedPrediction)[];
}

/** The result of `ReviewDesk.details`. */
export interface ReportDetails extends ReportSummary {
  /** Its review, or else the table's labels. */
  readonly labels: readonly string[];
  /** Its input cells, with the evidence marked. */
  readonly cells: readonly ReportCell[];
  /** The current model's prediction. */
  readonly prediction: HazardPrediction;
  /** Up to 3 labelled reports, the most similar first. */
  readonly similar: readonly (ReportSummary & {
    /** Its review, or else the table's labels. */
    readonly labels: readonly string[];
  })[];
}

/** The result of `ReviewDesk.searchReviews`. */
export interface ReviewSearch {
  /** The number of matching reviews. */
  readonly total: number;
  /** The requested page of them, the latest first. */
  readonly reviews: readonly (ReportSummary & Omit<Review, 'key'>)[];
}

/** The result of `ReviewDesk.countAccepted`. */
export interface AcceptedCount {
  /** The number of reports without a label. */
  readonly waiting: number;
  /** How many of them can be accepted unread. */
  readonly accepted: number;
  /** The confidence from which they are. Absent if the scored rows support none. */
  readonly threshold?: number;
}

/** The result of `ReviewDesk.writeQueue`. */
export interface WrittenQueue {
  /** The number of reports without a label. */
  readonly waiting: number;
  /** The number of reports written. */
  readonly rows: number;
}

/** The result of `ReviewDesk.trend`. */
export interface SessionTrend extends Trend {
  /** The date column that the reports were counted by, if there is one. */
  readonly column?: string;
}
