// The command `video check`.
import { FewlabelError } from '@fewlabel/core';
import type { LoadOptions } from '@fewlabel/cvae-loc';
import { findVideos } from '@fewlabel/cvae-loc/results';
import * as inspection from '@fewlabel/inspection';
import type { Detection, RecordingOptions, ZoneOptions } from '@fewlabel/inspection';
import { clearProgress, createRunControls, printWarning } from '../../terminal.js';
import { readAllDetections, type ModelFlags } from '../actions.js';
import { messages } from '../messages.js';
import { withQueue } from '../queue.js';
import { checkOutputs, reportRounds, type ReportFlags } from './output.js';
import { TableReader } from './tables.js';

interface CheckFlags extends ReportFlags, ModelFlags, Omit<RecordingOptions, 'placements'> {
  readonly checklist: string;
}

/** Loads the model only if there are videos, or stored detections that are missing a zone. */
async function completeDetections(
  stored: readonly Detection[],
  videos: readonly string[],
  zoneOptions: ZoneOptions,
  flags: ModelFlags,
): Promise<readonly Detection[]> {
  const {
    model: directory,
    queue,
    shared,
    wait,
    backbone,
    cache,
    split,
    engine,
    device,
    threads,
  } = flags;
  if (videos.length === 0) {
    const isComplete = inspection.findMissingZones(stored, zoneOptions).flat().length === 0;
    if (isComplete || directory === undefined) return stored;
  }
  if (directory === undefined) throw new FewlabelError('INVALID_OPTION', messages.modelRequired());
  const { ActionModel } = await import('@fewlabel/cvae-loc');
  const modelFlags = { queue, shared, wait, backbone, cache, split, engine, device, threads };
  return withQueue(modelFlags, async (options) => {
    const model = await ActionModel.load(directory, options as LoadOptions);
    const controls = createRunControls();
    const detections = await model.detectZones(
      [...stored, ...(await model.predict(videos, controls))],
      { ...zoneOptions, ...controls },
    );
    clearProgress();
    for (const labels of model.training.inseparable)
      printWarning(messages.inseparableLabels({ labels }));
    return detections;
  });
}

export async function checkRecordings(inputs: string[], flags: CheckFlags): Promise<void> {
  const tables = new TableReader(flags);
  const zoneOptions = {
    dateOrder: flags.dateOrder,
    namePattern: flags.namePattern,
    checklist: await tables.readRequired(flags.checklist, inspection.readChecklist),
    placements: await tables.readOptional('recordings', inspection.readPlacements),
    zones: (await tables.readOptional('zones', inspection.readZones)) ?? [],
  };
  const options = {
    ...zoneOptions,
    schedule: await tables.readOptional('schedule', inspection.readSchedule),
    corrections: await tables.readOptional('corrections', inspection.readCorrections),
    overrides: await tables.readOptional('overrides', inspection.readOverrides),
  };
  const { detectionFiles = [], videos = [] } = Object.groupBy(await findVideos(inputs), (file) =>
    /\.json$/i.test(file) ? 'detectionFiles' : 'videos',
  );
  await checkOutputs(flags, tables.files);
  const stored = await readAllDetections(detectionFiles);
  if (videos.length > 0)
    inspection.validateRoundInputs([...stored.map(({ file }) => file), ...videos], options);
  const detections = await completeDetections(stored, videos, zoneOptions, flags);
  const rounds = inspection.checkRounds(detections, options);
  for (const warning of inspection.findUnusedReviews(rounds, detections, options).warningDetails)
    printWarning(warning);
  await reportRounds(rounds, flags, tables.files);
}
