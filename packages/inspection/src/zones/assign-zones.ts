// Matches zones with the rows of a checklist and with cameras.
import { FewlabelError, parseOptions } from '@fewlabel/core';
import { normalizeLabel } from '@fewlabel/table-io';
import * as z from 'zod';
import { requirementSchema, type Requirement } from '../checklists/rules.js';
import type { Detection } from '../detections/detection.js';
import { INSPECTION_LIMITS } from '../limits.js';
import { messages } from '../messages.js';
import { identifyRecordings, recordingOptionsSchema } from '../recordings/recordings.js';
import { matchCameras } from '../rounds/routes.js';
import { zoneSchema, type Zone } from './zone.js';

export const zonesSchema = z.array(zoneSchema).max(INSPECTION_LIMITS.zones).readonly();

const zoneOptionsSchema = recordingOptionsSchema.extend({
  /** The zones, as from `readZones`. */
  zones: zonesSchema,
  /** Selects the zones that its rows name. By default all the zones are used. */
  checklist: z.array(requirementSchema).readonly().optional(),
});

/** The options of `findMissingZones`. */
export type ZoneOptions = z.input<typeof zoneOptionsSchema>;

function mayBeSameCamera(first?: string, second?: string): boolean {
  if (first === undefined || second === undefined) return true;
  return matchCameras(first, [second]).length + matchCameras(second, [first]).length > 0;
}

function validateZones(zones: readonly Zone[]): void {
  for (const group of Map.groupBy(zones, ({ name }) => normalizeLabel(name)).values()) {
    const duplicate = group.find((zone, i) =>
      group.slice(0, i).some(({ camera }) => mayBeSameCamera(camera, zone.camera)),
    );
    if (duplicate)
      throw new FewlabelError('INVALID_DATA', messages.duplicateZone({ name: duplicate.name }));
  }
}

function findRowZone(name: string, camera: string | undefined, zones: readonly Zone[]): Zone {
  const matches = zones.filter(
    (zone) =>
      normalizeLabel(zone.name) === normalizeLabel(name) && mayBeSameCamera(zone.camera, camera),
  );
  if (matches.length === 1) return matches[0];
  const names = zones.map((zone) => (zone.camera ? `${zone.name} (${zone.camera})` : zone.name));
  throw new FewlabelError(
    'INVALID_DATA',
    matches.length > 1
      ? messages.ambiguousZone({ name, cameras: matches.flatMap((zone) => zone.camera ?? []) })
      : messages.unknownZone({ name: camera ? `${name} (${camera})` : name, zones: names }),
  );
}

/** Gives each row its zone's spelling and camera, and returns the zones that rows use, with those rows' cameras. */
export function resolveZones(
  rows: readonly Requirement[],
  zones: readonly Zone[] = [],
): { checklist: Requirement[]; zones: Zone[] } {
  validateZones(zones);
  const usedZones: Zone[] = [];
  const checklist = rows.map((row) => {
    if (row.zone === undefined) return row;
    const zone = findRowZone(row.zone, row.camera, zones);
    const camera = row.camera ?? zone.camera;
    usedZones.push({ ...zone, camera });
    return { ...row, zone: zone.name, camera };
  });
  return { checklist, zones: usedZones };
}

/** Each zone once. */
export function selectCameraZones(camera: string, zones: readonly Zone[]): Zone[] {
  const selected = zones.filter(
    (zone) => zone.camera === undefined || matchCameras(zone.camera, [camera]).length > 0,
  );
  return [...new Map(selected.map((zone) => [zone.name, zone])).values()];
}

/** The zones of `camera` for which `detection` has no result with the same polygon. */
export function listMissingZones(
  detection: Detection,
  camera: string,
  zones: readonly Zone[],
): Zone[] {
  if (detection.duration === 0) return [];
  return selectCameraZones(camera, zones).filter(
    ({ name, polygon }) =>
      !detection.zones?.some((zone) => zone.name === name && `${zone.polygon}` === `${polygon}`),
  );
}

/**
 * Finds the zones in which each recording has yet to be detected: those of its camera that it does
 * not have, or has with another polygon. File names are read only if a zone has a camera.
 *
 * @param detections - One detection for each recording.
 * @param options - The zones and, optionally, the checklist, placements, a date order and a name pattern.
 * @returns One list for each detection, which is empty for an unreadable recording.
 * @throws `INVALID_OPTION`, and `INVALID_DATA` for a zone that is unknown or duplicated, or an ambiguous file name.
 * @example
 * const isComplete = findMissingZones(detections, { zones }).flat().length === 0;
 */
export function findMissingZones(detections: readonly Detection[], options: ZoneOptions): Zone[][] {
  const { zones, checklist, ...recordingOptions } = parseOptions(zoneOptionsSchema, options);
  validateZones(zones);
  const usedZones = checklist ? resolveZones(checklist, zones).zones : zones;
  const files = detections.map(({ file }) => file);
  const recordings = usedZones.some(({ camera }) => camera)
    ? identifyRecordings(files, recordingOptions)
    : [];
  return detections.map((detection, i) =>
    listMissingZones(detection, recordings.at(i)?.camera ?? '', usedZones),
  );
}
