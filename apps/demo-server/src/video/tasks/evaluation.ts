// Divides a project's recordings into rounds. An input error is a result here, since the pages must
// still show the recordings and the rounds that it does not affect.
import { addLocation, FewlabelError, type Message } from '@fewlabel/core';
import * as inspection from '@fewlabel/inspection';
import type { Detection, Zone } from '@fewlabel/inspection';
import { messages as inspectionMessages } from '@fewlabel/inspection/messages';
import { normalizeLabel } from '@fewlabel/table-io';
import { messages } from '../../messages.js';
import { parseImportedName } from '../imported-names.js';
import type { ProjectInput } from '../project-input.js';
import { loadRecordings, type DetectedRecording } from './recordings.js';

export interface EvaluatedRecording extends DetectedRecording {
  /** Present if the name holds a start time. */
  camera?: string;
  /** The zones that the checklist uses, and that are still to be detected. */
  missingZones: readonly Zone[];
  cameraZoneNames: readonly string[];
  /** Whether the checklist needs to know when a person was in view, and the detection is too old for that. */
  needsPresence: boolean;
}

export interface Evaluation {
  readonly recordings: readonly EvaluatedRecording[];
  readonly rounds: readonly inspection.Round[];
  readonly errors: readonly Message[];
}

/** Returns the result of `run`, or adds its input error to `errors`. */
export function collectError<Result>(errors: Message[], run: () => Result): Result | undefined {
  try {
    return run();
  } catch (error) {
    if (!(error instanceof FewlabelError && error.causedByInput)) throw error;
    const { detail } = error;
    errors.push(addLocation(detail, { file: detail.location?.file?.replace(/^\//, '') }));
    return undefined;
  }
}

export function listLibraryZones({ zones }: Pick<ProjectInput, 'zones'>): Zone[] {
  return zones.map(({ name, camera, polygon }) => ({ name, camera, polygon }));
}

/** Imported footage does not follow the project's `namePattern`, so it then needs placements. */
function getNameOptions(
  { fileNames }: ProjectInput,
  recordings: readonly DetectedRecording[],
): inspection.RecordingOptions {
  if (fileNames.namePattern === undefined) return fileNames;
  const placements = recordings.flatMap(({ detection: { file } }) => {
    const imported = parseImportedName(file.slice(1));
    return imported ? { video: file, ...imported } : [];
  });
  return { ...fileNames, placements };
}

let cachedNames:
  { key: string; names: ReturnType<typeof inspection.identifyRecordings> } | undefined;

/** Reuses the last result, since the names seldom change between requests. */
function identifyRecordings(
  recordings: readonly DetectedRecording[],
  input: ProjectInput,
): ReturnType<typeof inspection.identifyRecordings> {
  const files = recordings.map(({ detection }) => detection.file);
  const key = JSON.stringify([files, input.fileNames]);
  if (cachedNames?.key !== key)
    cachedNames = {
      key,
      names: inspection.identifyRecordings(files, getNameOptions(input, recordings)),
    };
  return cachedNames.names;
}

/**
 * Marks as unread what the detection cannot answer: a zone that is still to be detected, or an action
 * that only a later model knows. The round's verdict is then `unknown`, and its problem says why.
 */
export function markUnchecked(
  recording: EvaluatedRecording,
  { checklist, labels }: ProjectInput,
): Detection {
  const { detection, model, missingZones, needsPresence } = recording;
  const toSet = (names: readonly string[]): Set<string> => new Set(names.map(normalizeLabel));
  const [requested, known] = [
    toSet(checklist.map(({ action }) => action)),
    toSet(detection.labels),
  ];
  const newLabels = labels.filter(
    (label) => requested.has(normalizeLabel(label)) && !known.has(normalizeLabel(label)),
  );
  const createUnread = (
    detail: Message,
  ): Pick<Detection, 'unread' | 'problem' | 'problemDetail'> => ({
    unread: [[0, detection.duration]],
    problem: detail.text,
    problemDetail: detail,
  });
  const isReadable = detection.duration > 0;
  return {
    ...detection,
    labels: [...detection.labels, ...newLabels],
    zones: [
      ...(detection.zones ?? []).filter(({ name }) =>
        missingZones.every((zone) => zone.name !== name),
      ),
      ...missingZones.map(({ name, polygon }) => ({
        ...{ name, polygon, timeline: [], inView: [] },
        ...createUnread(messages.zoneNotChecked({ name })),
      })),
    ].map((zone) =>
      newLabels.length > 0 ? { ...zone, unread: [[0, detection.duration] as const] } : zone,
    ),
    ...(needsPresence && { inView: [], ...createUnread(messages.presenceNotChecked()) }),
    ...(isReadable &&
      newLabels.length > 0 &&
      createUnread(messages.outdatedModel({ version: model.version, actions: newLabels }))),
  };
}

/** Sets each recording's camera and zones, and checks the group's rounds. */
function checkGroup(
  group: readonly EvaluatedRecording[],
  input: ProjectInput,
  errors: Message[],
): inspection.Round[] {
  if (group.length === 0) return [];
  const { checklist, schedule } = input;
  const [nameOptions, zones] = [getNameOptions(input, group), listLibraryZones(input)];
  const detections = group.map(({ detection }) => detection);
  const rounds = collectError(errors, () => {
    const names = identifyRecordings(group, input);
    const cameraZones = inspection.findMissingZones(
      detections.map((detection) => ({ ...detection, zones: [] })),
      { zones, ...nameOptions },
    );
    group.forEach((recording, i) => {
      recording.camera = names[i].start === undefined ? undefined : names[i].camera;
      recording.cameraZoneNames = cameraZones[i].map(({ name }) => name);
    });
    inspection
      .findMissingZones(detections, { zones, checklist, ...nameOptions })
      .forEach((missing, i) => (group[i].missingZones = missing));
    const hasStart = group.some(
      ({ camera, detection }) => camera !== undefined || detection.createdAt,
    );
    return inspection.checkRounds(
      group.map((recording) => markUnchecked(recording, input)),
      {
        ...{ checklist, zones, ...nameOptions },
        schedule: hasStart && schedule.length > 0 ? schedule : undefined,
        corrections: group.flatMap(({ detection, corrections }) =>
          corrections.map((correction) => ({ ...correction, video: detection.file })),
        ),
      },
    );
  });
  return rounds ?? [];
}

function evaluateRecordings(
  detected: readonly DetectedRecording[],
  input: ProjectInput,
): Evaluation {
  const usesPresence = input.checklist.some(
    ({ action, zone }) =>
      zone === undefined && normalizeLabel(action) === inspection.PRESENCE_LABEL,
  );
  const recordings = detected.map((recording): EvaluatedRecording => ({
    ...recording,
    missingZones: [],
    cameraZoneNames: input.zones.filter(({ camera }) => !camera).map(({ name }) => name),
    needsPresence: usesPresence && recording.detection.duration > 0 && !recording.detection.inView,
  }));
  const footage = recordings.filter(({ tags }) => tags === undefined);
  const errors: Message[] = [];
  const names = collectError(errors, () => identifyRecordings(footage, input));
  if (!names) return { recordings, rounds: [], errors };
  // `checkRounds` rejects a schedule if any readable recording has no start, so those are checked apart.
  const { timed = [], untimed = [] } = Object.groupBy(
    footage,
    ({ detection: { duration, createdAt } }, i) =>
      names[i].start !== undefined || createdAt || duration === 0 ? 'timed' : 'untimed',
  );
  const untimedErrors: Message[] = [];
  const rounds = [
    ...checkGroup(timed, input, errors),
    ...checkGroup(untimed, input, untimedErrors),
  ];
  const cameraCodes = [
    inspectionMessages.missingCamera({ name: '', cameras: [] }),
    inspectionMessages.routeNeedsStartTime(),
  ].map(({ code }) => code);
  for (const error of untimedErrors)
    errors.push(
      cameraCodes.includes(error.code)
        ? messages.untimedRecordings({ name: untimed[0].name, count: untimed.length })
        : error,
    );
  return {
    recordings,
    rounds,
    errors: [...new Map(errors.map((error) => [error.text, error])).values()],
  };
}

let cachedEvaluation: { key: string; evaluation: Evaluation } | undefined;

/** Reuses the last result if nothing has changed, since a page sends several requests after each edit. */
export async function evaluateProject(input: ProjectInput): Promise<Evaluation> {
  const detected = await loadRecordings(input);
  const { labels, checklist, zones, schedule, fileNames, recordings } = input;
  const signatures = detected.map(({ signature }) => signature);
  const key = JSON.stringify([
    labels,
    checklist,
    zones,
    schedule,
    fileNames,
    recordings,
    signatures,
  ]);
  if (cachedEvaluation?.key !== key)
    cachedEvaluation = { key, evaluation: evaluateRecordings(detected, input) };
  const { evaluation } = cachedEvaluation;
  const isDue = ({ recordings, startTime = 0, duration }: inspection.Round): boolean =>
    recordings.length > 0 || startTime + duration <= Date.now() / 1000;
  return { ...evaluation, rounds: evaluation.rounds.filter(isDue) };
}
