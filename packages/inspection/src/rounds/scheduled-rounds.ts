// Checks each window of a schedule on each route.
import { FewlabelError } from '@fewlabel/core';
import type { Segment } from '@fewlabel/video-io';
import type { Requirement } from '../checklists/rules.js';
import { checkLimit } from '../limits.js';
import { messages } from '../messages.js';
import {
  createOverlapError,
  getTimeSpan,
  groupByCamera,
  overlapInTime,
  type Recording,
} from '../recordings/merge-recordings.js';
import { describeAmbiguousStarts } from '../recordings/repeated-hour.js';
import { listDueWindows, type ScheduledRound } from '../schedules/schedule.js';
import type { CameraInput } from './camera-footage.js';
import { evaluateRound } from './evaluate-round.js';
import type { Round } from './round.js';
import { matchCameras, planRoutes, type Route } from './routes.js';

/** A round with two possible windows gets the first of these verdicts that either window has, unless one has a forbidden action. */
const VERDICT_PRECEDENCE: readonly Round['verdict'][] = ['pass', 'unknown', 'fail', 'missed'];

type Cameras = ReadonlyMap<string, readonly Recording[]>;

interface DueRound {
  readonly route: Route;
  readonly windows: readonly Segment[];
}

function groupAndValidate(recordings: readonly Recording[]): Cameras {
  const untimed = recordings.find(
    ({ start, detection }) => start === undefined && detection.duration > 0,
  );
  if (untimed) {
    const { file } = untimed.detection;
    throw new FewlabelError('INVALID_DATA', messages.missingStartTime(), { file });
  }
  const cameras = groupByCamera(recordings);
  if (cameras.size === 0) throw new FewlabelError('INVALID_DATA', messages.noTimedRecordings());
  for (const files of cameras.values()) {
    const index = files.findIndex((file, i) => i > 0 && overlapInTime(files[i - 1], file));
    if (index >= 0) throw createOverlapError(files[index - 1], files[index]);
  }
  return cameras;
}

/** The routes on which a row of the schedule with this `camera` is due. */
export function selectRoutes(
  camera: string | undefined,
  routes: readonly Route[],
  checklist: readonly Requirement[],
): readonly Route[] {
  if (!camera) return routes;
  const matches = routes.filter((route) => matchCameras(camera, route.cameras).length > 0);
  if (matches.some((route) => route.cameras.length > 1))
    throw new FewlabelError('INVALID_DATA', messages.scheduledCameraInRoute({ name: camera }));
  if (matches.length > 0) return matches;
  const commonRows = checklist.filter((row) => row.camera === undefined);
  if (commonRows.length > 0) return [{ cameras: [camera], checklist: commonRows }];
  throw new FewlabelError('INVALID_DATA', messages.scheduledCameraWithoutRows({ name: camera }));
}

function listDueRounds(
  cameras: Cameras,
  checklist: readonly Requirement[],
  schedule: readonly ScheduledRound[],
  period?: Segment,
): DueRound[] {
  const footage =
    period ??
    [...cameras.values()]
      .flat()
      .map(getTimeSpan)
      .reduce((total, span): Segment => [Math.min(total[0], span[0]), Math.max(total[1], span[1])]);
  const allRoutes = planRoutes(checklist, [...cameras.keys()]);
  let dueCount = 0;
  const dueRounds = schedule.flatMap((round) => {
    const routes = selectRoutes(round.camera, allRoutes, checklist);
    const dueWindows = listDueWindows(round, footage).filter(
      ([[start]]) => !period || (start >= period[0] && start < period[1]),
    );
    dueCount += routes.length * dueWindows.length;
    checkLimit('scheduledRounds', dueCount);
    return routes.flatMap((route) => dueWindows.map((windows) => ({ route, windows })));
  });
  return dueRounds.sort(
    (a, b) =>
      a.route.cameras[0].localeCompare(b.route.cameras[0]) || a.windows[0][0] - b.windows[0][0],
  );
}

function selectRecordings(cameras: Cameras, camera: string, window: Segment): CameraInput {
  const cameraRecordings = cameras.get(camera);
  const recordings = (cameraRecordings ?? []).filter((recording) => {
    const [start, end] = getTimeSpan(recording);
    return start < window[1] && (end > window[0] || start >= window[0]);
  });
  const ambiguities = cameraRecordings
    ? describeAmbiguousStarts(cameraRecordings, window)
    : [messages.missingCamera({ name: camera, cameras: [...cameras.keys()] })];
  return { camera, recordings, ambiguities };
}

function getRank({ verdict, forbidden = [] }: Round): number {
  return forbidden.some(({ occurred }) => occurred) ? -1 : VERDICT_PRECEDENCE.indexOf(verdict);
}

/** `windows` are the one or two times at which the round may take place. */
export function checkDueWindows(
  windows: readonly Segment[],
  route: Route,
  selectInput: (camera: string, window: Segment) => CameraInput,
): Round {
  const rounds = windows.map((window) => {
    const cameras = route.cameras.map((camera) => selectInput(camera, window));
    return evaluateRound(
      { cameras, window, isScheduled: true, isStartKnown: true },
      route.checklist,
    );
  });
  return rounds.sort((a, b) => getRank(a) - getRank(b))[0];
}

export function checkScheduledRounds(
  recordings: readonly Recording[],
  checklist: readonly Requirement[],
  schedule: readonly ScheduledRound[],
  period?: Segment,
): Round[] {
  const cameras = groupAndValidate(recordings);
  return listDueRounds(cameras, checklist, schedule, period).map(({ route, windows }) =>
    checkDueWindows(windows, route, (camera, window) => selectRecordings(cameras, camera, window)),
  );
}
