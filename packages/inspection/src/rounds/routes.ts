// Decides which cameras are judged together, and on which rows of the checklist.
import { FewlabelError } from '@fewlabel/core';
import { normalizeLabel } from '@fewlabel/table-io';
import { validateRows } from '../checklists/evaluate-checklist.js';
import type { Requirement } from '../checklists/rules.js';
import { messages } from '../messages.js';

/** The cameras that a round passes through, and the rows that apply to it. */
export interface Route {
  readonly cameras: readonly string[];
  /** Each row's `camera` is absent or one of `cameras`. */
  readonly checklist: readonly Requirement[];
}

/** The cameras whose name is `name`, or has it as one of its directories. */
export function matchCameras(name: string, cameras: readonly string[]): string[] {
  return cameras.filter((camera) =>
    `/${normalizeLabel(camera)}/`.includes(`/${normalizeLabel(name)}/`),
  );
}

/** Returns `name` itself if no recording is from that camera. */
function resolveCamera(name: string, cameras: readonly string[]): string {
  if (cameras.includes(name)) return name;
  const matches = matchCameras(name, cameras);
  const exactMatches = matches.filter((camera) => normalizeLabel(camera) === normalizeLabel(name));
  const candidates = exactMatches.length > 0 ? exactMatches : matches;
  if (candidates.length <= 1) return candidates[0] ?? name;
  throw new FewlabelError('INVALID_DATA', messages.ambiguousCamera({ name, cameras: candidates }));
}

/**
 * The cameras that the checklist names form one route, with all its rows. Each other camera is a
 * route by itself, with the rows that name no camera, if there are any.
 */
export function planRoutes(checklist: readonly Requirement[], cameras: readonly string[]): Route[] {
  const namesByKey = new Map<string, string>();
  const resolved = checklist.map((row) => {
    if (row.camera === undefined) return row;
    const camera = namesByKey.getOrInsert(
      normalizeLabel(row.camera),
      resolveCamera(row.camera, cameras),
    );
    return { ...row, camera };
  });
  validateRows(resolved);
  const named = [...new Set(namesByKey.values())];
  const commonRows = checklist.filter(({ camera }) => camera === undefined);
  const others = commonRows.length > 0 ? cameras.filter((camera) => !named.includes(camera)) : [];
  return [
    ...(named.length > 0 ? [{ cameras: named, checklist: resolved }] : []),
    ...others.map((camera) => ({ cameras: [camera], checklist: commonRows })),
  ];
}
