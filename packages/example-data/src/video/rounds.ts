// Synthetic inspection rounds of a rendered figure, and the files of the video quickstart.
import { join } from 'node:path';
import {
  checkOverwrite,
  reportProgress,
  type OverwriteOptions,
  type RunControls,
} from '@fewlabel/core';
import { writeTable } from '@fewlabel/table-io';
import type { FileSet } from '../file-set.js';
import { messages } from '../messages.js';
import { writeSyntheticVideo, type Scene } from './synthetic-video.js';

const LABELS = { squat: 'squatting check', reach: 'overhead check' };
type Action = keyof typeof LABELS;

interface Round {
  readonly name: string;
  readonly actions: readonly Action[];
  readonly isTagged: boolean;
}

const TAGGED_ACTIONS: Action[][] = [['squat'], ['reach'], ['squat', 'reach'], []];
const ROUNDS: readonly Round[] = [
  ...[...TAGGED_ACTIONS, ...TAGGED_ACTIONS].map((actions, index) => ({
    name: `tagged-${index}.mp4`,
    actions,
    isTagged: true,
  })),
  { name: 'monday.mp4', actions: ['reach', 'squat'], isTagged: false },
  { name: 'tuesday.mp4', actions: ['squat'], isTagged: false },
];

/** The checklist of the synthetic rounds: both actions, each for at least 2 seconds. */
export const ROUND_CHECKLIST = Object.values(LABELS).map((action) => ({ action, seconds: 2 }));

function getLabels({ actions }: Round): string[] {
  return actions.map((action) => LABELS[action]);
}

/** The figure stands between its actions. Its position, size and pauses vary with `index`. */
function writeRound(path: string, index: number, options: OverwriteOptions): Promise<void> {
  const pause: Scene = ['stand', 2 + (index % 3)];
  const script: Scene[] = [
    ['empty', 1],
    pause,
    ...ROUNDS[index].actions.flatMap((action): Scene[] => [[action, 4], pause]),
  ];
  const actor = { script, x: 0.3 + 0.1 * (index % 5), size: 0.55 + 0.02 * index };
  return writeSyntheticVideo(path, [actor], undefined, options);
}

/**
 * Writes eight tagged videos and two untagged rounds, of which the second fails `ROUND_CHECKLIST`.
 *
 * @param directory - An existing directory.
 * @param options - `overwrite`, `signal` and `onProgress`.
 * @returns Each video's file name, with `labels` for the tagged ones.
 * @throws As `writeSyntheticVideo` does.
 * @example
 * const videos = await writeSyntheticRounds('videos');
 */
export async function writeSyntheticRounds(
  directory: string,
  options: RunControls & OverwriteOptions = {},
): Promise<{ name: string; labels?: string[] }[]> {
  const { overwrite } = options;
  for (const { name } of ROUNDS) await checkOverwrite(join(directory, name), overwrite);
  for (const [index, { name }] of ROUNDS.entries()) {
    await reportProgress(options, {
      stage: messages.renderingVideos(),
      done: index,
      total: ROUNDS.length,
    });
    await writeRound(join(directory, name), index, { overwrite });
  }
  return ROUNDS.map((round) => ({
    name: round.name,
    labels: round.isTagged ? getLabels(round) : undefined,
  }));
}

export function createVideoFiles(): FileSet {
  const tags = ROUNDS.filter(({ isTagged }) => isTagged).map((round) => [
    round.name,
    getLabels(round).join(';'),
  ]);
  const requirements = ROUND_CHECKLIST.map(({ action, seconds }) => [action, seconds]);
  return {
    synthetic: true,
    source:
      'Synthetic videos of a rendered figure. They demonstrate the commands, and scores on them say nothing about accuracy on real recordings.',
    files: [
      ...ROUNDS.map((round, index) => ({
        name: round.name,
        description: `${round.isTagged ? 'for training' : 'a new round'}: ${getLabels(round).join(', ') || 'no action'}`,
        write: (path: string, options: OverwriteOptions) => writeRound(path, index, options),
      })),
      {
        name: 'tags.csv',
        description: 'the actions in each training video, without times',
        write: (path, options) => writeTable(path, ['video', 'labels'], [tags], options),
      },
      {
        name: 'checklist.csv',
        description: 'the actions that a round requires',
        write: (path, options) => writeTable(path, ['action', 'seconds'], [requirements], options),
      },
    ],
  };
}
