// Gives one round its verdict.
import type { Message } from '@fewlabel/core';
import { normalizeLabel } from '@fewlabel/table-io';
import {
  getProblemDetail,
  getSegmentLength,
  mergeSegments,
  roundToMillisecond,
  type Segment,
} from '@fewlabel/video-io';
import {
  evaluateForbidden,
  evaluateRequired,
  type Evidence,
  type Finding,
  type Footage,
  type ForbiddenFinding,
} from '../checklists/evaluate-checklist.js';
import { PRESENCE_LABEL, type Requirement } from '../checklists/rules.js';
import { estimateVerdictConfidence } from '../detections/verdict-confidence.js';
import { messages } from '../messages.js';
import { getCorrectionSegment } from '../reviews/corrections.js';
import { formatClockTime } from '../schedules/clock.js';
import {
  listPresence,
  readCameraFootage,
  toRoundTime,
  type CameraFootage,
  type CameraInput,
} from './camera-footage.js';
import { formatRoundId, type Round, type RoundCorrection } from './round.js';

export interface RoundInput {
  readonly cameras: readonly CameraInput[];
  readonly window: Segment;
  readonly isScheduled: boolean;
  /** Whether the window starts at a known time, which the result then has together with the camera. */
  readonly isStartKnown: boolean;
}

/** The full frame of one camera, or one of its zones. */
type View = CameraInput & CameraFootage & { readonly zone?: string; readonly isComplete: boolean };

/** A row without a camera, or whose camera is not in the round, depends on every camera. */
function dependsOnCamera(row: { camera?: string }, camera: string, input: RoundInput): boolean {
  return row.camera === camera || input.cameras.every((other) => other.camera !== row.camera);
}

function readViews(input: RoundInput, checklist: readonly Requirement[]): View[] {
  const { cameras, window, isScheduled } = input;
  return cameras.flatMap((cameraInput) => {
    const { camera, recordings, ambiguities } = cameraInput;
    const rows = checklist.filter((row) => dependsOnCamera(row, camera, input));
    const hasAllFiles =
      ambiguities.length === 0 &&
      (isScheduled ||
        (recordings.length > 0 && recordings.every(({ detection }) => detection.duration > 0)));
    return [...Map.groupBy(rows, ({ zone }) => zone)].map(([zone, zoneRows]): View => {
      const labels = new Set(zoneRows.map(({ action }) => normalizeLabel(action)));
      const allowsLateStart = isScheduled || cameras.length > 1;
      const footage = readCameraFootage(cameraInput, { zone, labels }, window, allowsLateStart);
      const isComplete = hasAllFiles && footage.unread.length === 0;
      return { ...cameraInput, ...footage, zone, isComplete };
    });
  });
}

function collectEvidence(
  views: readonly View[],
  kind: 'actions' | 'candidates',
  { cameras }: RoundInput,
): Evidence[] {
  return views
    .flatMap(({ camera, [kind]: actions = [] }) =>
      cameras.length > 1 ? actions.map((action) => ({ ...action, camera })) : actions,
    )
    .sort((a, b) => a.segment[0] - b.segment[0]);
}

function createFootage(views: readonly View[], actions: readonly Evidence[]): Footage {
  const getUnread = ({ camera, zone }: Evidence): readonly Segment[] =>
    views.find((view) => view.zone === zone && view.camera === (camera ?? view.camera))?.unread ??
    [];
  return { actions, getUnread };
}

function decideVerdict(
  findings: readonly Finding[],
  forbidden: readonly ForbiddenFinding[],
  views: readonly View[],
  input: RoundInput,
): Round['verdict'] {
  const { isScheduled } = input;
  const areAllComplete = views.every((view) => view.isComplete);
  const isComplete = (row: Finding | ForbiddenFinding): boolean =>
    views.every(
      (view) =>
        view.isComplete || view.zone !== row.zone || !dependsOnCamera(row, view.camera, input),
    );
  // A recording in the repeated hour may belong to the other occurrence of a scheduled window.
  const uncertainFiles = new Set(
    input.cameras
      .flatMap(({ recordings }) => recordings)
      .filter(({ alternativeStart }) => isScheduled && alternativeStart !== undefined)
      .map(({ detection }) => detection.file),
  );
  const isViolated = forbidden.some(({ evidence }) =>
    evidence.some(({ source }) => source && !uncertainFiles.has(source.file)),
  );
  if (isViolated) return 'fail';
  const unmet = findings.filter(({ shortfall }) => shortfall);
  if (unmet.length === 0)
    return forbidden.every((row) => !row.occurred && isComplete(row)) ? 'pass' : 'unknown';
  if (isScheduled && areAllComplete && findings.every(({ evidence }) => evidence.length === 0))
    return 'missed';
  // The order of an action also depends on the cameras of the actions before it.
  const isFailureProven = unmet.some((row) =>
    row.shortfall === 'out of order' ? areAllComplete : isComplete(row),
  );
  return isFailureProven ? 'fail' : 'unknown';
}

/** Presence has no calibrated score, so a checklist with no other action gets no probability. */
function estimateConfidence(
  views: readonly View[],
  { actions }: Footage,
  input: RoundInput,
  checklist: readonly Requirement[],
): Pick<Round, 'needsReview' | 'probability' | 'moments'> {
  const isCalibrated =
    views.every(({ candidates }) => candidates) &&
    checklist.some(({ action }) => normalizeLabel(action) !== PRESENCE_LABEL);
  if (!isCalibrated) return {};
  const { probability, needsReview, moments } = estimateVerdictConfidence<Evidence>({
    actions: [...actions],
    candidates: collectEvidence(views, 'candidates', input),
    passes(hypothesis) {
      const footage = createFootage(views, hypothesis);
      return (
        evaluateRequired(checklist, footage).every(({ shortfall }) => !shortfall) &&
        evaluateForbidden(checklist, footage).every(({ occurred }) => !occurred)
      );
    },
  });
  return {
    needsReview,
    probability,
    moments: moments.map(({ action, ...moment }) => ({ ...action, ...moment })),
  };
}

function listIssues(
  views: readonly View[],
  input: RoundInput,
  verdict: Round['verdict'],
): Message[] {
  const issues = views.flatMap(({ camera, zone, recordings, unread, ambiguities }) => [
    ...(input.cameras.length > 1 && unread.length > 0
      ? [messages.incompleteCamera({ camera })]
      : []),
    ...recordings.flatMap(({ id, detection }) => {
      // A long file's unread segments may all lie outside the round.
      if (unread.length === 0 && detection.unread.length > 0) return [];
      const problem = getProblemDetail(detection);
      const name = zone === undefined ? id : `${id} (${zone})`;
      return problem ? [messages.recordingProblem({ id: name, problem })] : [];
    }),
    ...(verdict === 'pass' ? [] : ambiguities),
  ]);
  return [...new Map(issues.map((detail) => [detail.text, detail])).values()];
}

function listCorrections({ cameras, window }: RoundInput): RoundCorrection[] {
  return cameras.flatMap(({ camera, recordings }) =>
    recordings.flatMap(({ start = 0, detection, corrections = [] }) =>
      corrections.flatMap((correction) => {
        const { labels, absent = false, zone } = correction;
        const [from, to] = getCorrectionSegment(correction, detection.duration);
        const segment = toRoundTime([start + from, start + to], window);
        if (getSegmentLength(segment) < 0) return [];
        return { labels, absent, segment, zone, ...(cameras.length > 1 && { camera }) };
      }),
    ),
  );
}

function findInView({ cameras, window }: RoundInput): Segment[] | undefined {
  const readable = cameras
    .flatMap(({ recordings }) => recordings)
    .filter(({ detection }) => detection.duration > 0);
  if (readable.length === 0 || readable.some(({ detection }) => !detection.inView))
    return undefined;
  return listPresence(readable)
    .map((segment) => toRoundTime(segment, window))
    .filter((segment) => getSegmentLength(segment) > 0);
}

export function evaluateRound(input: RoundInput, checklist: readonly Requirement[]): Round {
  const { cameras, window, isStartKnown } = input;
  const views = readViews(input, checklist);
  const footage = createFootage(views, collectEvidence(views, 'actions', input));
  const findings = evaluateRequired(checklist, footage);
  const forbidden = evaluateForbidden(checklist, footage);
  const verdict = decideVerdict(findings, forbidden, views, input);
  const problemDetails = listIssues(views, input, verdict);
  const [corrections, inView] = [listCorrections(input), findInView(input)];
  const names = cameras.map(({ camera }) => camera);
  const recordings = cameras.flatMap(({ camera, recordings: cameraRecordings }) =>
    cameraRecordings.map(({ id, start = 0, detection: { file, duration } }) => ({
      ...{ id, file, ...(isStartKnown && { camera }) },
      ...{ offset: roundToMillisecond(start - window[0]), duration },
    })),
  );
  const [camera, start] = [names.join(', '), formatClockTime(window[0])];
  return {
    id: isStartKnown ? formatRoundId(camera, start) : recordings[0].id,
    verdict,
    ...(verdict === 'unknown'
      ? { needsReview: true }
      : estimateConfidence(views, footage, input, checklist)),
    ...(isStartKnown && { camera, start, startTime: roundToMillisecond(window[0]) }),
    ...(names.length > 1 && { cameras: names }),
    duration: roundToMillisecond(window[1] - window[0]),
    videos: recordings.map(({ id }) => id),
    recordings,
    findings,
    ...(forbidden.length > 0 && { forbidden }),
    ...(corrections.length > 0 && { corrections }),
    ...(inView && { inView }),
    unread: mergeSegments(views.flatMap(({ unread }) => unread)),
    problems: problemDetails.map(({ text }) => text),
    problemDetails,
  };
}
