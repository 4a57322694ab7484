// Divides detections into inspection rounds, and gives each round a verdict.
import { FewlabelError, parseOptions } from '@fewlabel/core';
import * as z from 'zod';
import { validateChecklist, validateRows } from '../checklists/evaluate-checklist.js';
import { requirementSchema, type Requirement } from '../checklists/rules.js';
import { videoIds, type Detection } from '../detections/detection.js';
import { messages } from '../messages.js';
import type { Recording } from '../recordings/merge-recordings.js';
import {
  createRecordings,
  identifyFiles,
  recordingOptionsSchema,
} from '../recordings/recordings.js';
import { applyCorrections, correctionSchema, type Correction } from '../reviews/corrections.js';
import { groupCorrections } from '../reviews/match-reviews.js';
import { applyOverrides, overrideSchema } from '../reviews/overrides.js';
import { scheduledRoundSchema } from '../schedules/schedule.js';
import { listMissingZones, resolveZones, zonesSchema } from '../zones/assign-zones.js';
import type { Zone } from '../zones/zone.js';
import { createUniqueId, type Round } from './round.js';
import { findRuns } from './runs.js';
import { checkScheduledRounds } from './scheduled-rounds.js';
import { checkRun, checkUnscheduledRounds } from './unscheduled-rounds.js';

export const checkOptionsSchema = z.strictObject({
  /** What each round must contain, as from `readChecklist`. */
  checklist: z.array(requirementSchema).min(1).readonly(),
  /** When rounds are due, as from `readSchedule`. By default each run of consecutive files is a round. */
  schedule: z.array(scheduledRoundSchema).readonly().optional(),
  /** Checks only the scheduled rounds that start between two times, in seconds since 1970. The default is the days of the footage. */
  period: z.tuple([z.number(), z.number()]).readonly().optional(),
  ...recordingOptionsSchema.shape,
  /** The zones that the checklist names, as from `readZones`. The default is none. */
  zones: zonesSchema.optional(),
  /** Corrections of the detections, which apply in order, as from `readCorrections`. The default is none. */
  corrections: z.array(correctionSchema).readonly().optional(),
  /** Verdicts that replace the computed ones, as from `readOverrides`. The default is none. */
  overrides: z.array(overrideSchema).readonly().optional(),
});

/** The options of `checkRounds`. */
export type CheckOptions = z.input<typeof checkOptionsSchema>;

/** Rejects a recording that is missing the result in a zone, and applies each one's corrections. */
function prepareRecordings(
  recordings: readonly Recording[],
  zones: readonly Zone[],
  allCorrections?: readonly Correction[],
): Recording[] {
  const detections = recordings.map(({ detection }) => detection);
  const correctionsByIndex = groupCorrections(detections, allCorrections);
  return recordings.map((recording, i) => {
    const { detection, camera } = recording;
    const [missing] = listMissingZones(detection, camera, zones);
    if (missing) {
      const detail = messages.missingZoneDetection({ name: missing.name });
      throw new FewlabelError('INVALID_DATA', detail, { file: detection.file });
    }
    const corrections = correctionsByIndex.get(i);
    if (!corrections) return recording;
    return { ...recording, detection: applyCorrections(detection, corrections), corrections };
  });
}

function assignUniqueIds(rounds: readonly Round[]): Round[] {
  const usedIds = new Set<string>();
  return rounds.map((round) => {
    const id = createUniqueId(round.id, (candidate) => usedIds.has(candidate));
    usedIds.add(id);
    return { ...round, id };
  });
}

/**
 * Checks that `checkRounds` can read these files' names and apply the checklist's rows, so that a long
 * detection is not wasted. It opens no file.
 *
 * @param files - The recordings' paths.
 * @param options - The options that `checkRounds` will get.
 * @throws `INVALID_OPTION`, and `INVALID_DATA` for rows that repeat or contradict each other, or for a
 * name that is ambiguous or does not match `namePattern`.
 * @example
 * validateRoundInputs(await findVideos(['monday']), { checklist, namePattern: '%Y%m%d/%H%M%S' });
 */
export function validateRoundInputs(files: readonly string[], options: CheckOptions): void {
  const parsed = parseOptions(checkOptionsSchema, options);
  validateRows(resolveZones(parsed.checklist, parsed.zones).checklist);
  identifyFiles(files, parsed);
}

/**
 * Checks inspection rounds against a checklist. A round is a window of the schedule or, without a
 * schedule, a run of consecutive files. It passes through the cameras that the checklist names. Any
 * other camera is judged alone, on the rows that name none.
 *
 * @param detections - One detection for each recording.
 * @param options - The checklist and, optionally, a schedule, zones, corrections, overrides and how to read file names.
 * @returns The rounds with their verdicts. The list is empty if the schedule makes none due.
 * @throws `INVALID_OPTION`; `INVALID_DATA` if the checklist has an action that is not a label of the model, if
 * one camera's files overlap, or if a start time, a camera or a zone is ambiguous or missing; and `LIMIT_EXCEEDED`.
 * @example
 * const [round] = checkRounds(detections, { checklist: [{ action: 'walking', seconds: 5 }] });
 * console.log(round.verdict);
 */
export function checkRounds(detections: readonly Detection[], options: CheckOptions): Round[] {
  const settings = parseOptions(checkOptionsSchema, options);
  const { schedule, period, corrections, overrides = [] } = settings;
  const { checklist, zones } = resolveZones(settings.checklist, settings.zones);
  if (detections.length === 0) throw new FewlabelError('INVALID_DATA', messages.noRecordings());
  validateChecklist(checklist, detections);
  const recordings = prepareRecordings(createRecordings(detections, settings), zones, corrections);
  const untimed = recordings.filter(({ start }) => start === undefined);
  const rounds = schedule
    ? [
        ...checkScheduledRounds(recordings, checklist, schedule, period),
        ...findRuns(untimed).map((run) => checkRun(run, checklist)),
      ]
    : checkUnscheduledRounds(recordings, checklist);
  return applyOverrides(assignUniqueIds(rounds), overrides);
}

/**
 * Checks one recording as one round, without reading a camera or a time from its name.
 *
 * @param detection - The recording's detection.
 * @param checklist - What the round must contain.
 * @param options - `zones` without cameras, and `corrections`.
 * @returns The round, without `camera` and `start`.
 * @throws `INVALID_OPTION` for an invalid checklist, and `INVALID_DATA` if it repeats a row, names a
 * camera, or has an action that is not a label of the model.
 * @example
 * checkRecording(detection, [{ action: 'walking' }]).verdict; // 'pass'
 */
export function checkRecording(
  detection: Detection,
  checklist: readonly Requirement[],
  options: Pick<CheckOptions, 'zones' | 'corrections'> = {},
): Round {
  const settings = parseOptions(checkOptionsSchema, { ...options, checklist });
  const resolved = resolveZones(settings.checklist, settings.zones);
  validateChecklist(resolved.checklist, [detection]);
  const name = resolved.checklist.find(({ camera }) => camera !== undefined)?.camera;
  if (name !== undefined)
    throw new FewlabelError('INVALID_DATA', messages.cameraWithoutRounds({ name }));
  const [id] = videoIds([detection.file]);
  const recording = { id, detection, camera: '', isStartFromMetadata: false, hasPlacement: false };
  const recordings = prepareRecordings([recording], resolved.zones, settings.corrections);
  return checkRun({ recordings, ambiguities: [] }, resolved.checklist);
}
