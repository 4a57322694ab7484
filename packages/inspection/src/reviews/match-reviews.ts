// Matches corrections with recordings, and finds the reviews that change nothing.
import { createWarningFields, type Message, type WarningFields } from '@fewlabel/core';
import { normalizeLabel } from '@fewlabel/table-io';
import { PRESENCE_LABEL } from '../checklists/rules.js';
import { videoIds, type Detection } from '../detections/detection.js';
import { messages } from '../messages.js';
import { createVideoMatcher } from '../recordings/recordings.js';
import type { Round } from '../rounds/round.js';
import type { Correction } from './corrections.js';
import type { Override } from './overrides.js';

/** The key is the index of the detection, or `undefined` for the corrections of other recordings. */
export function groupCorrections(
  detections: readonly Detection[],
  corrections: readonly Correction[] = [],
): Map<number | undefined, Correction[]> {
  if (corrections.length === 0) return new Map();
  const files = detections.map(({ file }) => file);
  const findVideoIndex = createVideoMatcher(files, videoIds(files));
  return Map.groupBy(corrections, ({ video }) => findVideoIndex(video));
}

function describeMismatches(correction: Correction, detection: Detection): Message[] {
  const { video, zone, start, time } = correction;
  const { labels, duration, zones = [] } = detection;
  const listUnknown = (names: readonly string[], known: readonly string[]): string[] =>
    names.filter((name) => !known.map(normalizeLabel).includes(normalizeLabel(name)));
  const unknownNames = [
    ...listUnknown(correction.labels, [PRESENCE_LABEL, ...labels]),
    ...listUnknown(
      zone ? [zone] : [],
      zones.map(({ name }) => name),
    ),
  ];
  const seconds = start ?? time ?? 0;
  return [
    ...unknownNames.map((name) => messages.unknownCorrectionName({ video, name })),
    ...(seconds > duration ? [messages.correctionAfterEnd({ video, seconds, duration })] : []),
  ];
}

/** Finds the steps that are still unmet in a zone, although a correction without a zone added their action. */
function describeMissingZones({ id, findings, corrections = [] }: Round): Message[] {
  const addedLabels = corrections
    .filter(({ absent, zone }) => !absent && zone === undefined)
    .flatMap(({ labels }) => labels.map(normalizeLabel));
  return findings.flatMap(({ action, zone, shortfall, evidence }) =>
    zone &&
    shortfall &&
    addedLabels.includes(normalizeLabel(action)) &&
    !evidence.some(({ corrected }) => corrected)
      ? messages.correctionWithoutZone({ id, action, zone })
      : [],
  );
}

/**
 * Finds the corrections and overrides that had no effect, since they name another recording, label,
 * zone or round, or a time after the end of the recording, or no zone where a step needs one.
 *
 * @param rounds - The result of `checkRounds` or `readWatchedRounds`.
 * @param detections - The detections that `checkRounds` got.
 * @param reviews - The `corrections` and `overrides`.
 * @returns The warnings.
 * @throws `INVALID_DATA` if a correction's `video` matches several recordings.
 * @example
 * const { warnings } = findUnusedReviews(rounds, detections, { corrections, overrides });
 */
export function findUnusedReviews(
  rounds: readonly Round[],
  detections: readonly Detection[],
  reviews: {
    readonly corrections?: readonly Correction[];
    readonly overrides?: readonly Override[];
  },
): WarningFields {
  const warnings = [...groupCorrections(detections, reviews.corrections)].flatMap(
    ([index, corrections]) =>
      index === undefined
        ? messages.unusedCorrections({
            videos: [...new Set(corrections.map(({ video }) => video))],
          })
        : corrections.flatMap((correction) => describeMismatches(correction, detections[index])),
  );
  warnings.push(...rounds.flatMap(describeMissingZones));
  const knownIds = new Set(rounds.map(({ id }) => normalizeLabel(id)));
  const ids = (reviews.overrides ?? [])
    .map(({ round }) => round)
    .filter((id) => !knownIds.has(normalizeLabel(id)));
  if (ids.length > 0) warnings.push(messages.unusedOverrides({ ids }));
  return createWarningFields(warnings);
}
