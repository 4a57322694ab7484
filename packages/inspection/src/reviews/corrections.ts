// Applies a reviewer's corrections to a detection.
import { withMessage } from '@fewlabel/core';
import { normalizeLabel } from '@fewlabel/table-io';
import {
  getSegmentLength,
  mergeSegments,
  roundToMillisecond,
  subtractSegments,
  type Segment,
} from '@fewlabel/video-io';
import * as z from 'zod';
import { PRESENCE_LABEL } from '../checklists/rules.js';
import type { Action, Detection, ZoneDetection } from '../detections/detection.js';
import { messages } from '../messages.js';

/** The length of the action that a `time` adds where nothing was detected. */
const INSTANT_SECONDS = 1;
/** A shorter remainder of a rejected action is an imprecise boundary, and not an occurrence. */
const MIN_REMAINDER_SECONDS = 1;

const secondsSchema = z.number().min(0).optional();

/** Validates a `Correction`. */
export const correctionSchema = z
  .strictObject({
    /** The recording's path, the end of its path, or its id. */
    video: z.string(),
    /** The actions. With `absent`, an empty list means all the model's labels. */
    labels: z.array(z.string().min(1)).readonly(),
    /** The start of the interval, in seconds from the start of the recording. */
    start: secondsSchema,
    /** The end of the interval. */
    end: secondsSchema,
    /** One instant of the action, instead of an interval. */
    time: secondsSchema,
    /** Whether the actions do not occur there or, without any time, in the recording. The default is `false`. */
    absent: z.boolean().optional(),
    /** The only zone that it applies to. By default the full frame, and any zone that has such a detection. */
    zone: z.string().min(1).optional(),
  })
  .refine(
    ({ labels, start, end, time, absent }) =>
      (absent || labels.length > 0) &&
      (start === undefined && end === undefined
        ? absent || time !== undefined
        : time === undefined && start !== undefined && end !== undefined && start < end),
    withMessage(messages.incompleteCorrection()),
  );

/** A reviewer's statement that an action does or does not occur at some time. */
export type Correction = Readonly<z.output<typeof correctionSchema>>;

type Edit = Omit<Correction, 'video'>;
type Timelines = Pick<Detection, 'timeline' | 'candidates' | 'inView'>;

export function getCorrectionSegment({ start, end, time }: Edit, duration: number): Segment {
  return [start ?? time ?? 0, Math.min(duration, end ?? time ?? duration)];
}

function overlaps([start, end]: Segment, [from, to]: Segment): boolean {
  return from === to ? start <= from && from <= end : start < to && from < end;
}

/** An instant removes the segment that contains it. */
function removeInterval(segment: Segment, removed: Segment): Segment[] {
  if (!overlaps(segment, removed)) return [segment];
  if (getSegmentLength(removed) === 0) return [];
  return subtractSegments(segment, [removed]).filter(
    (remainder) => getSegmentLength(remainder) >= MIN_REMAINDER_SECONDS,
  );
}

function rejectActions(view: Timelines, labels: readonly string[], interval: Segment): Timelines {
  const removeFrom = (actions: readonly Action[]): Action[] =>
    actions
      .flatMap((action) =>
        labels.length === 0 || labels.includes(action.label)
          ? removeInterval(action.segment, interval).map((segment) => ({ ...action, segment }))
          : action,
      )
      .sort((a, b) => a.segment[0] - b.segment[0]);
  return {
    timeline: removeFrom(view.timeline),
    candidates: view.candidates && removeFrom(view.candidates),
    inView: labels.includes(PRESENCE_LABEL)
      ? view.inView?.flatMap((segment) => removeInterval(segment, interval))
      : view.inView,
  };
}

function findOverlapping(view: Timelines, label: string, interval: Segment): Segment | undefined {
  const segments = [...view.timeline, ...(view.candidates ?? [])]
    .filter((action) => action.label === label)
    .map(({ segment }) => segment);
  if (label === PRESENCE_LABEL) segments.push(...(view.inView ?? []));
  return segments.find((segment) => overlaps(segment, interval));
}

/** The new action replaces the detected ones that it overlaps, and merges with the corrected ones. */
function confirmAction(
  view: Timelines,
  label: string,
  interval: Segment,
  duration: number,
): Timelines {
  const aroundInstant: Segment = [
    roundToMillisecond(Math.max(0, interval[0] - INSTANT_SECONDS / 2)),
    roundToMillisecond(Math.min(duration, interval[0] + INSTANT_SECONDS / 2)),
  ];
  const added =
    getSegmentLength(interval) > 0
      ? interval
      : (findOverlapping(view, label, interval) ?? aroundInstant);
  const isReplaced = (action: Action): boolean =>
    action.label === label && overlaps(action.segment, added);
  const earlier = view.timeline.filter((action) => action.corrected && isReplaced(action));
  const [segment] = mergeSegments([added, ...earlier.map((action) => action.segment)]);
  const confirmed: Action = { label, score: 1, segment, corrected: true };
  return {
    timeline: [...view.timeline.filter((action) => !isReplaced(action)), confirmed].sort(
      (a, b) => a.segment[0] - b.segment[0],
    ),
    candidates: view.candidates?.filter((action) => !isReplaced(action)),
    inView: view.inView && mergeSegments([...view.inView, segment]),
  };
}

/** `zone` is undefined for the full frame. */
function correctView(
  original: Timelines,
  zone: string | undefined,
  { labels: modelLabels, duration }: Detection,
  corrections: readonly Edit[],
): Timelines {
  const spellings = new Map(
    [PRESENCE_LABEL, ...modelLabels].map((label) => [normalizeLabel(label), label]),
  );
  let view = original;
  for (const correction of corrections) {
    if (correction.zone && normalizeLabel(correction.zone) !== normalizeLabel(zone ?? '')) continue;
    const interval = getCorrectionSegment(correction, duration);
    if (interval[0] > interval[1]) continue;
    const labels = correction.labels.map((label) => spellings.get(normalizeLabel(label)) ?? label);
    if (correction.absent) view = rejectActions(view, labels, interval);
    else
      for (const label of labels) {
        // Without a zone, the action may be that of a person who stands elsewhere.
        const applies = !zone || correction.zone || findOverlapping(original, label, interval);
        if (applies) view = confirmAction(view, label, interval, duration);
      }
  }
  const { timeline, candidates, inView } = view;
  return { timeline, ...(candidates && { candidates }), ...(inView && { inView }) };
}

/**
 * Applies one recording's corrections in order, to the full frame and to each zone. An interval
 * replaces the detections of its label that it overlaps. A `time` confirms the detection or candidate
 * that contains it, or else adds one second. `absent` removes detections.
 *
 * @param detection - The model's result, which is not modified.
 * @param corrections - Valid corrections of that recording. Their `video` is not read.
 * @returns The detection with corrected timelines. Its `proposals` are still the model's.
 * @example
 * applyCorrections(detection, [{ labels: ['smoking'], time: 12, absent: true }]).timeline;
 */
export function applyCorrections(
  detection: Detection,
  corrections: readonly Omit<Correction, 'video'>[],
): Detection {
  if (corrections.length === 0) return detection;
  const zones = detection.zones?.map((zone): ZoneDetection => ({
    ...zone,
    ...correctView(zone, zone.name, detection, corrections),
  }));
  return {
    ...detection,
    ...correctView(detection, undefined, detection, corrections),
    ...(zones && { zones }),
  };
}
