// Without a schedule, makes a round of each run, or of neighboring runs of a route's cameras.
import { FewlabelError } from '@fewlabel/core';
import type { Requirement } from '../checklists/rules.js';
import { messages } from '../messages.js';
import { getTimeSpan, type Recording } from '../recordings/merge-recordings.js';
import { evaluateRound } from './evaluate-round.js';
import type { Round } from './round.js';
import { planRoutes, type Route } from './routes.js';
import { findRuns, getRunSpan, type Run } from './runs.js';

/** Runs of a route's cameras that are at most this far apart are one round. */
export const MAX_TRANSIT_SECONDS = 300;

export function checkRun(run: Run, checklist: readonly Requirement[]): Round {
  const [{ camera, start, isStartFromMetadata }] = run.recordings;
  // One creation time may be the time of an export. Several consecutive ones are not.
  const isStartKnown = start !== undefined && (!isStartFromMetadata || run.recordings.length > 1);
  const cameras = [{ camera, ...run }];
  return evaluateRound(
    { cameras, window: getRunSpan(run), isScheduled: false, isStartKnown },
    checklist,
  );
}

function groupNeighboringRuns(runs: readonly Run[]): Run[][] {
  const groups: Run[][] = [];
  let groupEnd = -Infinity;
  for (const run of runs.toSorted((a, b) => getRunSpan(a)[0] - getRunSpan(b)[0])) {
    const [start, end] = getRunSpan(run);
    if (start - groupEnd > MAX_TRANSIT_SECONDS) groups.push([]);
    groups[groups.length - 1].push(run);
    groupEnd = Math.max(groupEnd, end);
  }
  return groups;
}

function checkRoute(route: Route, runs: readonly Run[], knownCameras: readonly string[]): Round[] {
  const untimed = runs.find(({ recordings }) => recordings[0].start === undefined);
  if (untimed) {
    const { file } = untimed.recordings[0].detection;
    throw new FewlabelError('INVALID_DATA', messages.routeNeedsStartTime(), { file });
  }
  return groupNeighboringRuns(runs).map((group) => {
    const cameras = route.cameras.map((camera) => {
      const cameraRuns = group.filter(({ recordings }) => recordings[0].camera === camera);
      return {
        camera,
        recordings: cameraRuns.flatMap(({ recordings }) => recordings),
        ambiguities: knownCameras.includes(camera)
          ? cameraRuns.flatMap(({ ambiguities }) => ambiguities)
          : [messages.missingCamera({ name: camera, cameras: knownCameras })],
      };
    });
    const start = getTimeSpan(group[0].recordings[0])[0];
    const end = group.reduce((max, run) => Math.max(max, getRunSpan(run)[1]), start);
    return evaluateRound(
      { cameras, window: [start, end], isScheduled: false, isStartKnown: true },
      route.checklist,
    );
  });
}

export function checkUnscheduledRounds(
  recordings: readonly Recording[],
  checklist: readonly Requirement[],
): Round[] {
  const cameras = [...new Set(recordings.map(({ camera }) => camera))];
  const routes = planRoutes(checklist, cameras);
  const [firstRoute] = routes;
  if (!firstRoute.cameras.some((camera) => cameras.includes(camera)))
    throw new FewlabelError(
      'INVALID_DATA',
      messages.missingCamera({ name: firstRoute.cameras[0], cameras }),
    );
  const routesByCamera = new Map(
    routes.flatMap((route) => route.cameras.map((camera) => [camera, route] as const)),
  );
  const rounds: Round[] = [];
  const routeRuns: Run[] = [];
  for (const run of findRuns(recordings)) {
    const [{ camera, start, detection }] = run.recordings;
    const route = routesByCamera.get(camera);
    // An unreadable file without a start may be from any camera, so it is always reported.
    if (start === undefined && detection.duration === 0) rounds.push(checkRun(run, checklist));
    else if (route?.cameras.length === 1) rounds.push(checkRun(run, route.checklist));
    else if (route) routeRuns.push(run);
  }
  return [...checkRoute(firstRoute, routeRuns, cameras), ...rounds];
}
