// A uniform random sample of the reports that arrived without a label, on which a session is scored.
// It is derived from the report keys and the current labels, so it has no stored state.
import type { Pipeline } from '../pipeline.js';
import { createCopyCounter } from '../scores/held-out.js';
import type { ReportStore, StoredReport } from './report-store.js';

export interface RandomSample {
  /** The reports that arrived without a label and have been labelled, but are not in the sample. */
  readonly excluded: readonly StoredReport[];
  /** The number of labelled reports in the sample. */
  readonly size: number;
  /** The number of distinct reports that arrived without a label and have been labelled. */
  readonly labelledCount: number;
  /** The pending reports that extend the sample, in the order in which to review them. */
  readonly candidates: Iterator<StoredReport, undefined>;
}

/** A table's reports in random order, and the index of the first one after its sample. */
interface TableCursor {
  readonly order: readonly StoredReport[];
  index: number;
}

/** The sample extends past an unlabelled report once more than this many labelled ones follow it. */
const GAP_PENALTY = 4;
/** No random report is queued before this many reviews, since those change the model most. */
const INITIAL_REVIEW_COUNT = 12;
/** One review in this many is of a random report. */
const SAMPLING_PERIOD = 4;

/** The length of the prefix that is labelled, apart from isolated skipped reports and undone reviews. */
function findPrefixLength(isLabelled: readonly boolean[]): number {
  let [length, sum, maxSum] = [0, 0, 0];
  for (const [i, value] of isLabelled.entries()) {
    sum += value ? 1 : -GAP_PENALTY;
    if (sum > maxSum) [length, maxSum] = [i + 1, sum];
  }
  return length;
}

/** Draws from the table with the lowest sampled fraction, so that the sample becomes proportional to the tables. */
function* drawCandidates(
  cursors: readonly TableCursor[],
  isLabelled: (report: StoredReport) => boolean,
): Generator<StoredReport, undefined> {
  const getFraction = ({ order, index }: TableCursor): number => index / order.length;
  for (;;) {
    const remaining = cursors.filter(({ order, index }) => index < order.length);
    if (remaining.length === 0) return;
    const cursor = remaining.reduce((a, b) => (getFraction(b) < getFraction(a) ? b : a));
    const report = cursor.order[cursor.index++];
    if (!isLabelled(report)) yield report;
  }
}

/**
 * The sample is the labelled prefix of each table's random order, so adding a table does not shrink it.
 * A report whose text the model has learned counts as labelled: without ids, `learn` leaves no other record.
 */
export function findRandomSample(pipeline: Pipeline, store: ReportStore): RandomSample {
  const countCopies = createCopyCounter(pipeline);
  const isLabelled = (report: StoredReport): boolean =>
    store.getLabels(report).length > 0 || countCopies(report.fingerprint) > 0;
  const countDistinct = (reports: readonly StoredReport[]): number =>
    new Set(
      reports.map((report) => (countCopies(report.fingerprint) > 0 ? report.fingerprint : report)),
    ).size;
  const cursors = store.randomOrders.map((order) => ({
    order,
    index: findPrefixLength(order.map(isLabelled)),
  }));
  const sampled = cursors.flatMap(({ order, index }) => order.slice(0, index).filter(isLabelled));
  const excluded = cursors.flatMap(({ order, index }) => order.slice(index).filter(isLabelled));
  return {
    excluded,
    size: countDistinct(sampled),
    labelledCount: countDistinct([...sampled, ...excluded]),
    candidates: drawCandidates(cursors, isLabelled),
  };
}

/** Whether review `reviewIndex` is of a random report: the last of each period, and the last two while `sampleSize` is too low. */
function isSamplingDue(reviewIndex: number, sampleSize: number): boolean {
  const isSampleTooSmall = sampleSize < Math.floor(reviewIndex / SAMPLING_PERIOD);
  return (
    reviewIndex >= INITIAL_REVIEW_COUNT &&
    reviewIndex % SAMPLING_PERIOD >= SAMPLING_PERIOD - (isSampleTooSmall ? 2 : 1)
  );
}

/** A queue as long as `ranked`, with the sample's next reports at the indices where one is due. */
export function interleaveSample(
  ranked: readonly StoredReport[],
  { size, labelledCount, candidates }: RandomSample,
): StoredReport[] {
  const queue = new Set<StoredReport>();
  let [rankedIndex, sampleSize] = [0, size];
  while (queue.size < ranked.length) {
    const candidate = isSamplingDue(labelledCount + queue.size, sampleSize)
      ? candidates.next().value
      : undefined;
    if (candidate) sampleSize++;
    queue.add(candidate ?? ranked[rankedIndex++]);
  }
  return [...queue];
}
