// The worker tasks that read a video project's results. They load no neural runtime.
import { existsSync } from 'node:fs';
import { FewlabelError, parseOptions, type Message } from '@fewlabel/core';
import * as inspection from '@fewlabel/inspection';
import { EXCLUDED_DIRECTORIES, needsTranscoding, VIDEO_EXTENSION } from '@fewlabel/video-io';
import { requireFound } from '../../http/http-error.js';
import type { Requirement } from '../../projects/schemas.js';
import type { InputFile } from '../../storage/data-directory.js';
import type { ProjectInput } from '../project-input.js';
import { UNDATED, type Board, type Round, type RoundDetails } from '../round-schemas.js';
import type { Correction, Overview, Recording } from '../schemas.js';
import type { ScheduledRound, Zone } from '../site-schemas.js';
import {
  collectError,
  evaluateProject,
  listLibraryZones,
  markUnchecked,
  type EvaluatedRecording,
} from './evaluation.js';
import { loadRecordings, readDetection } from './recordings.js';
import { listRounds, toResponse, type ProjectRound } from './rounds.js';

/** Checks a recording as one round, unless the checklist names a camera or a zone. */
function checkAlone(
  recording: EvaluatedRecording,
  input: ProjectInput,
  errors: Message[],
): inspection.Round | undefined {
  if (input.checklist.some(({ camera, zone }) => camera ?? zone)) return undefined;
  const detection = inspection.applyCorrections(
    markUnchecked(recording, input),
    recording.corrections,
  );
  // Without candidates, no probability is estimated, which would take most of the time.
  return collectError(errors, () =>
    inspection.checkRecording({ ...detection, candidates: undefined }, input.checklist),
  );
}

/** The last result of `checkAlone` for each detection. The key is the timeline of its cached summary. */
const verdictCache = new WeakMap<
  object,
  { key: string; verdict?: Round['verdict']; errors: Message[] }
>();

function getVerdictAlone(
  recording: EvaluatedRecording,
  input: ProjectInput,
  errors: Message[],
): Round['verdict'] | undefined {
  const key = JSON.stringify([input.checklist, input.labels, recording.corrections]);
  let cached = verdictCache.get(recording.detection.timeline);
  if (cached?.key !== key) {
    cached = { key, errors: [] };
    cached.verdict = checkAlone(recording, input, cached.errors)?.verdict;
    verdictCache.set(recording.detection.timeline, cached);
  }
  errors.push(...cached.errors);
  return cached.verdict;
}

export async function listVerdicts(
  input: ProjectInput,
): Promise<Pick<Overview, 'recordings' | 'checklistProblem' | 'checklistProblemDetail'>> {
  const evaluation = await evaluateProject(input);
  const verdictsById = new Map<string, Set<Round['verdict']>>();
  for (const { round, uploads } of await listRounds(input, evaluation, false))
    for (const { id } of uploads) verdictsById.getOrInsert(id, new Set()).add(round.verdict);
  const errors: Message[] = [];
  const recordings = evaluation.recordings.map((recording) => {
    const { id, camera, model, detection, corrections, missingZones, needsPresence } = recording;
    const { duration, timeline, problem, problemDetail } = inspection.applyCorrections(
      detection,
      corrections,
    );
    return {
      ...{ upload: id, duration, camera, problem, problemDetail },
      found: [...new Set(timeline.map(({ label }) => label))],
      modelVersion: model.version,
      needsZones: missingZones.length > 0 || needsPresence,
      verdict: getVerdictAlone(recording, input, errors),
      roundVerdicts: [...(verdictsById.get(id) ?? [])],
    };
  });
  const error = errors.at(0) ?? evaluation.errors.at(0);
  return { recordings, checklistProblem: error?.text, checklistProblemDetail: error };
}

export async function getRecording({
  upload,
  ...input
}: ProjectInput & { upload: string }): Promise<Omit<Recording, 'edits'>> {
  const evaluation = await evaluateProject(input);
  const recording = requireFound(
    evaluation.recordings.find(({ id }) => id === upload),
    'detection',
    upload,
  );
  const { camera, model, corrections, cameraZoneNames } = recording;
  const { zones = [], ...detection } = inspection.applyCorrections(
    await readDetection(recording),
    corrections,
  );
  const cameraZones = input.zones.filter(({ name }) => cameraZoneNames.includes(name));
  return {
    ...{ ...detection, camera, cameraZones },
    modelVersion: model.version,
    zones: zones.filter(({ name, polygon }) =>
      cameraZones.some((zone) => zone.name === name && `${zone.polygon}` === `${polygon}`),
    ),
    round: checkAlone(recording, input, []),
    rounds: (await listRounds(input, evaluation, false))
      .filter(({ uploads }) => uploads.includes(recording))
      .map(toResponse),
  };
}

/** Throws INVALID_DATA for a correction that would have no effect on the recording. */
export async function validateCorrections({
  upload,
  corrections,
  ...input
}: ProjectInput & { upload: string; corrections: readonly Correction[] }): Promise<void> {
  const [recording] = await loadRecordings({
    ...input,
    recordings: input.recordings.filter(({ id }) => id === upload),
  });
  const { detection } = requireFound(recording, 'detection', upload);
  const parsed = corrections.map((correction) =>
    parseOptions(inspection.correctionSchema, { ...correction, video: detection.file.slice(1) }),
  );
  const [warning] = inspection.findUnusedReviews([], [detection], {
    corrections: parsed,
  }).warningDetails;
  if (warning) throw new FewlabelError('INVALID_DATA', warning);
}

export async function getBoard({
  day: requestedDay,
  ...input
}: ProjectInput & { day?: string }): Promise<Board> {
  const evaluation = await evaluateProject(input);
  const roundsByDay = Map.groupBy(await listRounds(input, evaluation), ({ day }) => day);
  const days = [...roundsByDay]
    .map(([day, rounds]) => ({
      day,
      rounds: rounds.length,
      needsReview: rounds.filter(({ round }) => round.needsReview).length,
    }))
    .sort(
      (a, b) => Number(a.day === UNDATED) - Number(b.day === UNDATED) || b.day.localeCompare(a.day),
    );
  const day = requestedDay ?? days.at(0)?.day;
  const rounds = (roundsByDay.get(day ?? '') ?? [])
    .map(toResponse)
    .sort(
      (a, b) =>
        Number(b.needsReview) - Number(a.needsReview) ||
        (a.startTime ?? 0) - (b.startTime ?? 0) ||
        a.id.localeCompare(b.id),
    );
  return {
    days,
    day,
    rounds,
    problems: evaluation.errors.map(({ text }) => text),
    problemDetails: evaluation.errors,
  };
}

async function findRound(input: ProjectInput, key: string): Promise<ProjectRound> {
  const rounds = await listRounds(input, await evaluateProject(input));
  return requireFound(
    rounds.find((round) => round.key === key),
    'round',
    key,
  );
}

export async function getRound({
  key,
  ...input
}: ProjectInput & { key: string }): Promise<RoundDetails> {
  const found = await findRound(input, key);
  const retained = found.round.recordings.filter(
    ({ file, duration }) => found.isLive && duration > 0 && existsSync(file),
  );
  const footage = [...Map.groupBy(retained, ({ camera = '' }) => camera)].map(
    ([camera, [{ offset }]]) => ({ camera, offset }),
  );
  return { ...toResponse(found), footage };
}

/** Joins one camera's footage of a live round. */
export async function writeLiveFootage({
  key,
  camera,
  file,
  ...input
}: ProjectInput & { key: string; camera: string; file: string }): Promise<void> {
  const { round, isLive } = await findRound(input, key);
  await inspection.writeRoundVideo(
    file,
    requireFound(isLive ? round : undefined, 'footage', round.id),
    { camera, overwrite: true },
  );
}

export async function writeReport({
  day,
  file,
  ...input
}: ProjectInput & { day: string; file: string }): Promise<void> {
  const evaluation = await evaluateProject(input);
  const rounds = (await listRounds(input, evaluation)).filter((round) => round.day === day);
  // An empty report would be mistaken for a day without rounds.
  if (rounds.length === 0 && evaluation.errors.length > 0)
    throw new FewlabelError('INVALID_DATA', evaluation.errors[0]);
  const files = new Map(evaluation.recordings.map(({ detection, file }) => [detection.file, file]));
  await inspection.writeReport(
    file,
    rounds.map(({ round }) => round),
    { resolveFile: (path) => files.get(path) ?? path },
  );
}

/** Writes the corrected detections under the user's file names. A repeated name gets a number. */
export async function writeDetections({
  file,
  ...input
}: ProjectInput & { file: string }): Promise<void> {
  const detections: inspection.Detection[] = [];
  for (const recording of await loadRecordings(input)) {
    const detection = inspection.applyCorrections(
      await readDetection(recording),
      recording.corrections,
    );
    detections.push({ ...detection, file: recording.detection.file.slice(1) });
  }
  await inspection.writeDetections(file, detections);
}

export function readChecklist({ file, layout }: InputFile): Promise<Requirement[]> {
  return inspection.readChecklist(file, layout);
}

export function readSchedule({ file, layout }: InputFile): Promise<ScheduledRound[]> {
  return inspection.readSchedule(file, layout);
}

export function validateZone(zone: Zone): void {
  parseOptions(inspection.zoneSchema, zone);
}

export function validateNamePattern(namePattern: string): void {
  inspection.identifyRecordings([], { namePattern });
}

export function writeZones({
  file,
  ...input
}: Pick<ProjectInput, 'zones'> & { file: string }): Promise<void> {
  return inspection.writeZones(file, listLibraryZones(input));
}

export function selectRecordings(paths: readonly string[]): string[] {
  const isExcluded = (segment: string): boolean =>
    segment.startsWith('.') || EXCLUDED_DIRECTORIES.includes(segment);
  return paths.filter(
    (path) => VIDEO_EXTENSION.test(path) && !path.split('/').slice(1).some(isExcluded),
  );
}

export function needsConversion(file: string): Promise<boolean> {
  return needsTranscoding(file);
}
