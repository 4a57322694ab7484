// Joins the rounds of uploads and of live cameras, applies the overrides, and describes them for the API.
import { hash } from 'node:crypto';
import { describeError } from '@fewlabel/core';
import * as inspection from '@fewlabel/inspection';
import { messages as inspectionMessages } from '@fewlabel/inspection/messages';
import type { ProjectInput } from '../project-input.js';
import { UNDATED, type Round, type StoredOverride } from '../round-schemas.js';
import type { EvaluatedRecording, Evaluation } from './evaluation.js';

const CACHE_TIME_FACTOR = 10;

export interface ProjectRound {
  readonly key: string;
  readonly day: string;
  /** With its override applied. */
  readonly round: inspection.Round;
  readonly isLive: boolean;
  readonly overrideId?: number;
  /** The upload of each of `round.recordings`. A live round has none. */
  readonly uploads: readonly EvaluatedRecording[];
}

function findOverride(
  candidates: readonly StoredOverride[],
  round: inspection.Round,
  uploads: readonly EvaluatedRecording[],
): StoredOverride | undefined {
  return candidates.findLast(({ round: roundId, upload }) =>
    upload === undefined ? roundId === round.id : uploads.some(({ id }) => id === upload),
  );
}

let cachedLiveRounds: { directory: string; expiry: number; rounds: inspection.Round[] } | undefined;

/** A week of a large site's rounds is slow to parse, so polling reuses them for a multiple of that time. */
async function readLiveRounds(directory: string): Promise<inspection.Round[]> {
  const start = performance.now();
  if (cachedLiveRounds?.directory === directory && start < cachedLiveRounds.expiry)
    return cachedLiveRounds.rounds;
  const rounds = await inspection.readWatchedRounds(directory).catch((error) => {
    if (describeError(error).code === inspectionMessages.missingState().code) return [];
    throw error;
  });
  const end = performance.now();
  cachedLiveRounds = { directory, rounds, expiry: end + CACHE_TIME_FACTOR * (end - start) };
  return rounds;
}

/** Whether more than half of the live round is within the uploaded one, on the same camera. */
function isImported(
  live: inspection.Round,
  { camera, startTime = 0, duration }: inspection.Round,
): boolean {
  const liveStart = live.startTime ?? 0;
  const overlap =
    Math.min(liveStart + live.duration, startTime + duration) - Math.max(liveStart, startTime);
  return overlap > live.duration / 2 && `/${camera}`.endsWith(`/${live.camera}`);
}

/** A live round replaces an uploaded one without footage, and is replaced by one that has its footage. */
export async function listRounds(
  input: ProjectInput,
  evaluation: Evaluation,
  includesLive = true,
): Promise<ProjectRound[]> {
  const liveRounds = includesLive ? await readLiveRounds(input.liveDirectory) : [];
  const liveIds = new Set(liveRounds.map(({ id }) => id));
  const uploadedRounds = evaluation.rounds.filter(
    ({ id, recordings }) => recordings.length > 0 || !liveIds.has(id),
  );
  const withFootage = uploadedRounds.filter(({ recordings }) => recordings.length > 0);
  const isReplaced = (live: inspection.Round): boolean =>
    withFootage.some((round) => round.id === live.id || isImported(live, round));
  const uploadByFile = new Map(
    evaluation.recordings.map((recording) => [recording.detection.file, recording]),
  );
  const overridesByStart = Map.groupBy(input.overrides, ({ startTime }) => startTime);
  const describe = (round: inspection.Round, isLive: boolean): ProjectRound => {
    const uploads = isLive
      ? []
      : round.recordings.flatMap(({ file }) => uploadByFile.get(file) ?? []);
    const stored = findOverride(overridesByStart.get(round.startTime) ?? [], round, uploads);
    return {
      // Two uploads without a start can have the same id, if one of them is unreadable.
      key: hash(
        'sha256',
        round.start === undefined ? (uploads[0]?.id ?? round.id) : round.id,
      ).slice(0, 16),
      day: round.start?.slice(0, 10) ?? UNDATED,
      round: stored
        ? inspection.applyOverrides([round], [{ ...stored.override, round: round.id }])[0]
        : round,
      overrideId: stored?.id,
      isLive,
      uploads,
    };
  };
  return [
    ...uploadedRounds.map((round) => describe(round, false)),
    ...liveRounds.filter((round) => !isReplaced(round)).map((round) => describe(round, true)),
  ];
}

/** The response schema removes the fields that hold paths. */
export function toResponse({ key, round, isLive, overrideId = 0, uploads }: ProjectRound): Round {
  const { needsReview = false, forbidden = [], moments = [], override, recordings } = round;
  return {
    ...round,
    ...{ key, isLive, needsReview, forbidden, moments },
    override: override && { ...override, id: overrideId },
    models: [...new Set(uploads.map(({ model }) => model.version))].sort((a, b) => a - b),
    recordings: uploads.map(({ id }, i) => ({ ...recordings[i], upload: id })),
  };
}
