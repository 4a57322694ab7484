// Detects the actions of the people who stand in one zone.
import type { RunControls } from '@fewlabel/core';
import { isInZone, type Action, type Zone, type ZoneDetection } from '@fewlabel/inspection';
import {
  getSegmentLength,
  markUnread,
  mergeSegments,
  roundToMillisecond,
  subtractSegments,
  type Coverage,
  type Segment,
} from '@fewlabel/video-io';
import type { Detector } from '../detection/detector.js';
import { POSE_RATE } from '../features/feature-kind.js';
import { describePeople, findInViewSegments } from '../features/pose/people.js';
import { MAX_PEOPLE, PERSON_WIDTH } from '../features/pose/pose-rows.js';
import type { FeatureTrack } from '../features/track.js';
import { messages } from '../messages.js';

/** Estimated feet jitter. A shorter absence from the zone is ignored, and so is a shorter presence. */
const JITTER_SECONDS = { absence: 1, presence: 0.5 };
/** The model sees a person for this long before they enter the zone, and after they leave. */
const CONTEXT_SECONDS = 1;
/** A shadow precedes and follows its person by up to this long. */
const PERSON_MARGIN_SECONDS = 5;
/** Bounds the memory of `describePeople`. */
const SECONDS_PER_READ = 300;

function maskPeople(
  track: FeatureTrack,
  isVisible: (step: number, slot: number) => boolean,
): FeatureTrack {
  const { length, width } = track.rows;
  const read = (start: number, count: number): Float32Array => {
    const values = track.rows.read(start, count).slice();
    for (let person = 0; person < count * MAX_PEOPLE; person++) {
      const offset = person * PERSON_WIDTH;
      const step = start + Math.floor(person / MAX_PEOPLE);
      if (values[offset] !== 0 && !isVisible(step, person % MAX_PEOPLE))
        values.fill(0, offset, offset + PERSON_WIDTH);
    }
    return values;
  };
  return { ...track, rows: { length, width, read } };
}

/** When the person in `slot` stands in the zone. */
function findPresence(track: FeatureTrack, slot: number, zone: Zone): Segment[] {
  const slotTrack = maskPeople(track, (_, other) => other === slot);
  const { duration } = track.coverage;
  const steps: Segment[] = [];
  for (let start = 0; start < duration; start += SECONDS_PER_READ)
    for (const { samples } of describePeople(slotTrack, [start, start + SECONDS_PER_READ]).people)
      for (const { time, position } of samples)
        if (time < duration && isInZone(position, zone))
          steps.push([time, roundToMillisecond(Math.min(duration, time + 1 / POSE_RATE))]);
  return mergeSegments(steps, JITTER_SECONDS.absence).filter(
    (segment) => getSegmentLength(segment) >= JITTER_SECONDS.presence,
  );
}

/**
 * A crop of a plain wall looks like a lost signal, so decoding is judged on the full frame. A limb or
 * shadow that enters the crop looks like a small figure, so those count only while the full frame has no person.
 */
function computeZoneCoverage(track: FeatureTrack, fullTrack: FeatureTrack): Coverage {
  if (track === fullTrack || !track.coverageParts || !fullTrack.coverageParts)
    return track.coverage;
  const nearPerson = findInViewSegments(fullTrack).map(([start, end]): Segment => [
    start - PERSON_MARGIN_SECONDS,
    end + PERSON_MARGIN_SECONDS,
  ]);
  const segments = track.coverageParts.smallFigureSegments.flatMap((segment) =>
    subtractSegments(segment, nearPerson),
  );
  return markUnread(fullTrack.coverageParts.decoded, segments, messages.smallFigure());
}

/** The part of each action within each of the disjoint, sorted `segments`. */
function clipActions(actions: readonly Action[], segments: readonly Segment[]): Action[] {
  return actions
    .flatMap((action) =>
      segments.flatMap(([start, end]) => {
        const [from, to] = [Math.max(start, action.segment[0]), Math.min(end, action.segment[1])];
        return from < to ? { ...action, segment: [from, to] as const } : [];
      }),
    )
    .sort((a, b) => a.segment[0] - b.segment[0]);
}

/** `track` is that of the zone's crop or, if it has none, `fullTrack`. */
export async function detectInZone(
  zone: Zone,
  track: FeatureTrack,
  fullTrack: FeatureTrack,
  detector: Pick<Detector, 'detectActions'>,
  controls: RunControls,
): Promise<ZoneDetection> {
  const coverage = computeZoneCoverage(track, fullTrack);
  const presenceBySlot = Array.from({ length: MAX_PEOPLE }, (_, slot) =>
    findPresence(track, slot, zone),
  );
  const masks = presenceBySlot.map((segments) => {
    const mask = new Uint8Array(track.rows.length);
    for (const [start, end] of segments) {
      const first = Math.max(0, Math.round((start - CONTEXT_SECONDS) * POSE_RATE));
      mask.fill(1, first, Math.round((end + CONTEXT_SECONDS) * POSE_RATE));
    }
    return mask;
  });
  const { timeline, candidates } = await detector.detectActions(
    { ...maskPeople(track, (step, slot) => masks[slot][step] === 1), coverage },
    controls,
  );
  const inView = mergeSegments(presenceBySlot.flat());
  const { unread, problem, problemDetail } = coverage;
  return {
    ...{ name: zone.name, polygon: zone.polygon, inView, unread, problem, problemDetail },
    timeline: clipActions(timeline, inView),
    candidates: candidates && clipActions(candidates, inView),
  };
}
