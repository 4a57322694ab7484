// The worker tasks that watch the operator's cameras. A process runs `watchCameras` at most once.
import { join } from 'node:path';
import type { Message, RunControls } from '@fewlabel/core';
import { watchRounds } from '@fewlabel/inspection';
import type { ProjectInput } from '../project-input.js';
import type { Live } from '../round-schemas.js';
import { listLibraryZones } from './evaluation.js';

const MAX_WARNINGS = 5;

export interface WatchInput extends Pick<
  ProjectInput,
  'checklist' | 'zones' | 'schedule' | 'fileNames' | 'cache' | 'liveDirectory'
> {
  readonly trainingDirectory: string;
  readonly sources: {
    readonly cameras?: readonly { readonly name: string; readonly url: string }[];
    readonly password?: string;
    readonly directory?: string;
    readonly idleSeconds?: number;
    readonly retentionDays?: number;
    readonly maxGigabytes?: number;
  };
}

const cameraStates = new Map<string, Live['cameras'][number]>();
let warningDetails: Message[] = [];
let isReady = false;

export async function watchCameras(input: WatchInput, { signal }: RunControls): Promise<void> {
  const { trainingDirectory, cache, sources, checklist, schedule, fileNames } = input;
  const { ActionModel } = await import('@fewlabel/cvae-loc');
  await watchRounds(await ActionModel.load(join(trainingDirectory, 'model'), { cache }), {
    ...sources,
    ...(sources.directory !== undefined && fileNames),
    state: input.liveDirectory,
    checklist,
    zones: listLibraryZones(input),
    schedule: schedule.length > 0 ? schedule : undefined,
    signal,
    onEvent(event) {
      isReady = true;
      if (event.type === 'camera')
        cameraStates.set(event.camera, {
          name: event.camera,
          state: event.state,
          reasonDetail: event.reasonDetail,
        });
      if (event.type === 'warning')
        warningDetails = [...warningDetails, event.warningDetail].slice(-MAX_WARNINGS);
    },
  });
}

export function getWatchStatus(): Pick<Live, 'cameras' | 'warningDetails'> & { isReady: boolean } {
  return { isReady, cameras: [...cameraStates.values()], warningDetails };
}
