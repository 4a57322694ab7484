// Adds the results in zones to the detections of recordings.
import { FewlabelError, Turns, type RunControls } from '@fewlabel/core';
import {
  findMissingZones,
  getZoneCrop,
  type Detection,
  type ZoneDetection,
  type ZoneOptions,
} from '@fewlabel/inspection';
import type { Detector } from '../detection/detector.js';
import type { RecordingReader } from '../jobs/recording-reader.js';
import { messages } from '../messages.js';
import { detectInZone } from './detect-zone.js';

/** The options of `model.detectZones`. */
export type DetectZonesOptions = ZoneOptions & RunControls;

export function requirePoses({ featureSet }: RecordingReader): void {
  if (featureSet.kind.name !== 'pose')
    throw new FewlabelError('INVALID_OPTION', messages.poseModelRequired());
}

/** If a recording cannot be read again, it is unread in its missing zones. */
export async function addZoneDetections(
  detections: readonly Detection[],
  { signal, onProgress, ...options }: DetectZonesOptions,
  reader: RecordingReader,
  detector: Detector,
): Promise<Detection[]> {
  const missingZones = findMissingZones(detections, options);
  const zonesByFile = new Map(
    detections
      .map(({ file }, i) => [file, missingZones[i]] as const)
      .filter(([, zones]) => zones.length > 0),
  );
  const files = [...zonesByFile.keys()];
  if (files.length > 0) requirePoses(reader);
  await reader.prepareRunner(files);
  // With a remote runner several recordings are read at once, and the detector's calls must not overlap.
  const queue = new Turns();
  const results = await reader.mapRecordings(
    files,
    { signal, onProgress },
    async (recording, controls) => {
      const fullTrack = await reader.readTrack(recording, { signal: controls.signal });
      const added: ZoneDetection[] = [];
      for (const zone of zonesByFile.get(recording.file) ?? []) {
        const crop = getZoneCrop(zone);
        const track = crop ? await reader.readTrack({ ...recording, crop }, controls) : fullTrack;
        added.push(
          await queue.take(() => detectInZone(zone, track, fullTrack, detector, controls)),
        );
      }
      return added;
    },
  );
  const resultsByFile = new Map(files.map((file, i) => [file, results[i]]));
  return detections.map((detection, i) => {
    const result = resultsByFile.get(detection.file);
    if (!result) return detection;
    const added = result.failure
      ? missingZones[i].map(({ name, polygon }): ZoneDetection => ({
          ...{ name, polygon, timeline: [], inView: [], unread: [[0, detection.duration]] },
          ...{ problem: result.failure.text, problemDetail: result.failure },
        }))
      : result.value;
    const retained = detection.zones?.filter(({ name }) =>
      added.every((zone) => zone.name !== name),
    );
    return { ...detection, zones: [...(retained ?? []), ...added] };
  });
}
