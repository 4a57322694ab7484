// Converts examples into multiple-instance bags: segments of a recording with segment-level
// labels.
import { FewlabelError, type Random } from '@fewlabel/core';
import { formatTime, getSegmentLength, subtractSegments, type Segment } from '@fewlabel/video-io';
import type { FeatureTrack } from '../features/track.js';
import { readSequences, countSnippets, type Sequence, type Span } from '../features/sequences.js';
import type { FeatureMoments } from '../features/scaler.js';
import { messages } from '../messages.js';
import { hasTimes, type IndexedExample } from './examples.js';

const SPAN_SNIPPETS = 512;
/** The snippets sampled from one bag per step. A longer bag yields a random subset of its spans. */
export const MAX_BAG_SNIPPETS = 4096;
/** Annotated times are approximate, so the unmarked bag excludes this margin around them. */
const MARGIN_SECONDS = 1;
/** The loss weight of unmarked footage, which may contain unannotated actions. */
const UNMARKED_WEIGHT = 0.3;
/** An `absent` example with a `time` covers this many seconds on each side. */
const ABSENT_RADIUS_SECONDS = 0.5;

export interface Bag {
  readonly track: FeatureTrack;
  readonly spans: readonly Span[];
  /** Indices into the model's labels. */
  readonly labels: readonly number[];
  /** The loss weight of each label, which is 0 if it is unknown whether the label occurs. */
  readonly weights: readonly number[];
  /** `unmarked` is the rest of a recording whose examples all have a start or an end. */
  readonly kind: 'recording' | 'segment' | 'unmarked';
  /** The snippets at which a label occurs, in ascending order. */
  readonly points: readonly { readonly label: number; readonly snippet: number }[];
  /** The labels of which `points` has every occurrence. */
  readonly fullyPointed: readonly number[];
  /** The snippets in which a label does not occur. */
  readonly absences: readonly { readonly label: number; readonly span: Span }[];
}

export function toSpan({ kind, rows }: FeatureTrack, [start, end]: Segment): Span {
  return [
    Math.max(0, Math.floor(start / kind.snippetSeconds + 1e-6)),
    Math.min(rows.length, Math.ceil(end / kind.snippetSeconds - 1e-6)),
  ];
}

export function toSnippet({ kind, rows }: FeatureTrack, time: number): number {
  return Math.min(rows.length - 1, Math.floor(time / kind.snippetSeconds + 1e-6));
}

function splitIntoSpans(track: FeatureTrack, segment: Segment): Span[] {
  const [first, end] = toSpan(track, segment);
  const count = Math.max(0, Math.ceil((end - first) / SPAN_SNIPPETS));
  const getBoundary = (i: number): number => first + Math.round((i * (end - first)) / count);
  return Array.from({ length: count }, (_, i) => [getBoundary(i), getBoundary(i + 1)]);
}

/** The seconds that an example covers. Throws if they are after the end of the recording. */
export function getExampleSegment(track: FeatureTrack, example: IndexedExample): Segment {
  const { duration } = track.coverage;
  const { time, start = 0, end = duration } = example;
  if (time === undefined ? start >= duration : time > duration) {
    const times = { start: formatTime(time ?? start), duration: formatTime(duration) };
    throw new FewlabelError('INVALID_DATA', messages.startAfterVideoEnd(times), {
      file: track.file,
    });
  }
  if (time === undefined) return [start, Math.min(end, duration)];
  const radius = example.absent ? ABSENT_RADIUS_SECONDS : track.kind.snippetSeconds / 2;
  return [Math.max(0, time - radius), Math.min(duration, time + radius)];
}

type Row = IndexedExample & { readonly segment: Segment };

/** The parts of a row's segment in which no later row contradicts it about `label`. */
function subtractLaterRows(rows: readonly Row[], index: number, label: number): Segment[] {
  const row = rows[index];
  const contradicting = rows
    .slice(index + 1)
    .filter((later) => !later.absent !== !row.absent && later.labels.includes(label))
    // A tag does not say where its action occurs, so it contradicts no absence with times.
    .filter((later) => later.absent || hasTimes(later) || !hasTimes(row));
  return subtractSegments(
    row.segment,
    contradicting.map(({ segment }) => segment),
  );
}

function isOverlapping(a: Segment, b: Segment): boolean {
  return a[0] < b[1] && b[0] < a[1];
}

/** Creates the bags of one recording's examples. Where examples contradict, the later one holds. */
export function createBags(
  track: FeatureTrack,
  examples: readonly IndexedExample[],
  labelCount: number,
): Bag[] {
  const { duration } = track.coverage;
  const input = examples.map((example) => ({
    ...example,
    segment: getExampleSegment(track, example),
  }));
  const absences = input.flatMap(({ absent, labels }, i) =>
    (absent ? labels : []).flatMap((label) =>
      subtractLaterRows(input, i, label).map((segment) => ({ label, segment })),
    ),
  );
  // A label is retracted once later rows deny half of its segment or, for a tag, all of it.
  const rows = input.flatMap((row, i) => {
    const isRetained = (label: number): boolean =>
      subtractLaterRows(input, i, label).reduce((sum, part) => sum + getSegmentLength(part), 0) >
      (hasTimes(row) ? getSegmentLength(row.segment) / 2 : 0);
    return row.absent ? [] : { ...row, labels: row.labels.filter(isRetained) };
  });
  const isSegmentRow = ({ start, end }: Row): boolean => (start ?? end) !== undefined;
  const segmentRows = rows.filter(isSegmentRow);
  const recordingRows = rows.filter((row) => !isSegmentRow(row));
  const collectLabels = (items: readonly Row[]): number[] => [
    ...new Set(items.flatMap(({ labels }) => labels)),
  ];
  const points = recordingRows
    .flatMap(({ time, labels }) =>
      time === undefined ? [] : labels.map((label) => ({ label, snippet: toSnippet(track, time) })),
    )
    .sort((a, b) => a.snippet - b.snippet);
  const shared = {
    track,
    points,
    fullyPointed: [],
    absences: absences.map(({ label, segment }) => ({ label, span: toSpan(track, segment) })),
  };
  const createWeights = (getWeight: (label: number) => number): number[] =>
    Array.from({ length: labelCount }, (_, label) => getWeight(label));

  const createBag = (group: readonly Row[], segment: Segment, kind: Bag['kind']): Bag => {
    const labels = collectLabels(group);
    const core: Segment = [segment[0] + MARGIN_SECONDS, segment[1] - MARGIN_SECONDS];
    // A label of an overlapping example may also occur in this segment, so its weight is 0.
    const ambiguous = collectLabels(
      rows.filter(
        (other) =>
          hasTimes(other) &&
          (kind === 'recording' ||
            isOverlapping(other.segment, isSegmentRow(other) ? core : segment)),
      ),
    );
    const isComplete = group.some(({ partial }) => !partial);
    const weights = createWeights((label) =>
      Number(labels.includes(label) || (isComplete && !ambiguous.includes(label))),
    );
    return { ...shared, spans: splitIntoSpans(track, segment), labels, weights, kind };
  };
  const bags = [...Map.groupBy(segmentRows, ({ segment }) => String(segment)).values()].map(
    (group) => createBag(group, group[0].segment, 'segment'),
  );
  if (recordingRows.length > 0) {
    const bag = createBag(recordingRows, [0, duration], 'recording');
    const incomplete = collectLabels([
      ...segmentRows,
      ...recordingRows.filter(({ time, partial }) => time === undefined || partial),
    ]);
    bags.unshift({
      ...bag,
      fullyPointed: bag.labels.filter((label) => !incomplete.includes(label)),
    });
  }
  // An absence is also a bag of its own, so that a short one is not outweighed by its recording.
  for (const group of Map.groupBy(absences, ({ segment }) => String(segment)).values())
    bags.push({
      ...shared,
      spans: splitIntoSpans(track, group[0].segment),
      labels: [],
      weights: createWeights((label) => Number(group.some((absence) => absence.label === label))),
      kind: 'segment',
    });
  if (
    segmentRows.some(({ partial }) => !partial) &&
    recordingRows.every(({ partial }) => partial)
  ) {
    const marked = rows.map(({ segment: [start, end] }): Segment => [
      start - MARGIN_SECONDS,
      end + MARGIN_SECONDS,
    ]);
    const spans = subtractSegments([0, duration], marked).flatMap((segment) =>
      splitIntoSpans(track, segment),
    );
    bags.push({
      ...shared,
      spans,
      labels: [],
      weights: createWeights(() => UNMARKED_WEIGHT),
      kind: 'unmarked',
    });
  }
  return bags.filter(({ weights }) => weights.some((weight) => weight > 0));
}

/**
 * Adds the features of `bag` to `moments`, and returns the bag without the spans that have no
 * sequence.
 */
export function accumulateMoments(bag: Bag, moments: FeatureMoments): Bag {
  const spans = bag.spans.filter((span) => {
    const sequences = readSequences(bag.track, span);
    for (const { views } of sequences) for (const rows of views) moments.add(rows);
    return sequences.length > 0;
  });
  return { ...bag, spans };
}

/** Reads a bag's spans in random order, until they have `MAX_BAG_SNIPPETS`. */
export function sampleSequences(
  { spans }: Bag,
  random: Random,
  readSpan: (span: Span) => readonly Sequence[],
): Sequence[] {
  const sequences: Sequence[] = [];
  for (const span of random.permutation(spans.length)) {
    if (countSnippets(sequences) >= MAX_BAG_SNIPPETS) break;
    sequences.push(...readSpan(spans[span]));
  }
  return sequences.sort((a, b) => a.first - b.first);
}
