// The options that several video commands have.
/* eslint-disable @typescript-eslint/explicit-function-return-type -- commander infers the flag types from each chain */
import type { Command, CommandUnknownOpts, OptionValues } from '@commander-js/extra-typings';
import { addRuntimeOptions, parseNumber } from '../shared-options.js';

type FeatureFlags = {
  readonly backbone?: string;
  readonly cache?: string;
  readonly split: boolean;
  readonly engine?: 'onnx' | 'tensorflow';
  readonly device?: string;
  readonly threads?: number;
};

export const HELP = {
  threads:
    "the thread count of ONNX Runtime, and of ffmpeg's decoder and filters but not its encoder (default: the number of cores)",
  queue: 'redis://host:port, or rediss:// for TLS. The password can be in FEWLABEL_REDIS_PASSWORD',
  shared: "this machine's path of the directory that all machines share (default: the current one)",
  model: 'a trained model',
  video: 'a video, or a glob pattern that matches one',
  outputVideo: 'the video to write: .mp4, .mov or .mkv',
};

export function addFeatureOptions<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): Command<Args, Flags & FeatureFlags> {
  const result: CommandUnknownOpts = addRuntimeOptions(
    command
      .optionsGroup('Features, and where they are computed:')
      .option('--backbone <directory>', 'your own pose or I3D-style networks (default: BlazePose)')
      .option('--cache <directory>', 'the feature cache (default: ~/.cache/fewlabel/video)')
      .option(
        '--no-split',
        'decode a long video in one pass, not in chunks; the result is the same',
      ),
    HELP.threads,
  );
  return result as Command<Args, Flags & FeatureFlags>;
}

export function addQueueOptions<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
) {
  return command
    .optionsGroup('Distributing the work to machines that run `fewlabel worker`:')
    .option('--queue <url>', HELP.queue)
    .option('--shared <directory>', `${HELP.shared}. The cache is then .fewlabel-cache in it`)
    .option('--wait <seconds>', 'the timeout without a worker or Redis (default: 60)', parseNumber);
}
