// The arguments of `fewlabel video` and `fewlabel worker`. The libraries load only when a command runs.
/* eslint-disable @typescript-eslint/explicit-function-return-type -- commander infers the flag types from each chain */
import { Option, type Command } from '@commander-js/extra-typings';
import {
  addLayoutOptions,
  addRuntimeOptions,
  CHECKPOINTS_OPTION,
  collectValues,
  createJsonOption,
  createOverwriteOption,
  parseNumber,
} from '../shared-options.js';
import { addFeatureOptions, addQueueOptions, HELP } from './options.js';
import { addRoundCommands } from './rounds/commands.js';

const loadActions = () => import('./actions.js');

function addTrainCommand(video: Command): void {
  const command = video
    .command('train')
    .description('train on videos that are tagged with their actions')
    .argument(
      '<manifests...>',
      'tables with the columns video, labels (separated by ;) and optional start, end, time, absent and partial, as files or glob patterns',
    )
    .addOption(createJsonOption())
    .requiredOption('--out <directory>', 'where to save the model')
    .addOption(createOverwriteOption())
    .option('--from <model>', "start from this model's weights, with the same or new labels")
    .addOption(
      new Option('--recipe <name>', "fewlabel's own method, or the published one").choices([
        'default',
        'paper',
      ] as const),
    )
    .option('--seed <integer>', 'the same seed gives the same result (default: 0)', parseNumber)
    .option(
      '--epochs <count>',
      'passes over the examples (default: it depends on their number)',
      parseNumber,
    )
    .option(...CHECKPOINTS_OPTION)
    .option('--cvae', 'train with the conditional VAE (default: for paper only)')
    .option('--no-cvae', 'train without the conditional VAE')
    .option(
      '--snippet-seconds <seconds>',
      'for .npy features, the time between rows (default: 0.64)',
      parseNumber,
    )
    .option(
      '--streams <count>',
      'for .npy features, 2 if a row is RGB followed by flow (default: 2 for 2,048 columns)',
      // The library rejects any other number.
      (text) => parseNumber(text) as 1 | 2,
    );
  addLayoutOptions(addQueueOptions(addFeatureOptions(command))).action(async (manifests, flags) =>
    (await loadActions()).trainModel(manifests, flags),
  );
}

function addLearnCommand(video: Command): void {
  const command = video
    .command('learn')
    .description('apply corrections to a model in seconds, without training')
    .argument('<manifests...>', 'tables as for train, with the labels of the model')
    .addOption(createJsonOption())
    .requiredOption('--model <directory>', HELP.model)
    .option('--out <directory>', 'where to save the corrected model (default: --model)')
    .addOption(createOverwriteOption());
  addLayoutOptions(addFeatureOptions(command)).action(async (manifests, flags) =>
    (await loadActions()).learnCorrections(manifests, flags),
  );
}

function addPosturesCommand(video: Command): void {
  video
    .command('postures')
    .description(
      'write a model that detects sitting, squatting, standing and walking without training',
    )
    .addOption(createJsonOption())
    .requiredOption('--out <directory>', 'where to save the model')
    .addOption(createOverwriteOption())
    .action(async (flags) => (await loadActions()).savePostureModel(flags));
}

function addDetectCommand(video: Command): void {
  const command = video
    .command('detect')
    .description('find the timeline of actions in each video')
    .argument('<videos...>', 'videos or .npy features, as files, directories or glob patterns')
    .addOption(createJsonOption())
    .requiredOption('--model <directory>', HELP.model)
    .option(
      '--out <file>',
      '.json, .csv, .xlsx, .vtt or .svg. Repeat it for several. {id} in the name writes a file for each video',
      collectValues,
    )
    .addOption(createOverwriteOption());
  addQueueOptions(addFeatureOptions(command)).action(async (videos, flags) =>
    (await loadActions()).detectActions(videos, flags),
  );
}

function addEvaluateCommand(video: Command): void {
  video
    .command('evaluate')
    .description('score detections against true intervals, excluding videos used in training')
    .argument('<detections...>', 'ActivityNet JSON, as files or glob patterns')
    .addOption(createJsonOption())
    .requiredOption('--truth <file>', 'the true intervals, as ActivityNet JSON')
    .option('--encoding <name>', "the truth's text encoding, such as gb18030 (default: utf-8)")
    .option('--subset <name>', "the truth's subset to score (default: those with detections)")
    .action(async (files, flags) => (await loadActions()).evaluateResults(files, flags));
}

function addOutputVideoCommands(video: Command): void {
  const render = video
    .command('render')
    .description('write a copy of a video with the time, label and confidence at top left')
    .argument('<video>', HELP.video)
    .addOption(createJsonOption())
    .requiredOption('--out <file>', HELP.outputVideo)
    .addOption(createOverwriteOption())
    .option('--model <directory>', HELP.model)
    .addOption(
      new Option('--detections <file>', 'instead of --model, the .json file of detect').conflicts(
        'model',
      ),
    );
  addFeatureOptions(render).action(async (file, flags) =>
    (await loadActions()).renderCaptions(file, flags),
  );
  video
    .command('convert')
    .description('write a plain H.264 copy of a video, which any browser plays')
    .argument('<video>', HELP.video)
    .addOption(createJsonOption())
    .requiredOption('--out <file>', HELP.outputVideo)
    .addOption(createOverwriteOption())
    .option(
      '--frame-rate <fps>',
      'for a raw H.264 or H.265 stream (default: the rate that it states)',
      parseNumber,
    )
    .action(async (file, flags) => (await loadActions()).convertVideo(file, flags));
}

function addWorkerCommand(program: Command): void {
  const command = program
    .command('worker')
    .description('run the jobs of video commands that use --queue, until stopped')
    .requiredOption('--queue <url>', HELP.queue)
    .option('--shared <directory>', HELP.shared)
    .option(
      '--lock-seconds <seconds>',
      'how long an unresponsive worker keeps its job (default: 30)',
      parseNumber,
    )
    .option('--json', 'print a line of JSON when each job starts and ends');
  addRuntimeOptions(command, HELP.threads).action(async (flags) =>
    (await import('./queue.js')).serveQueue(flags),
  );
}

export function addVideoCommands(program: Command): void {
  const video = program
    .command('video')
    .description('find when actions happen in recordings, and check inspection rounds');
  addTrainCommand(video);
  addLearnCommand(video);
  addPosturesCommand(video);
  addDetectCommand(video);
  addEvaluateCommand(video);
  addRoundCommands(video);
  addOutputVideoCommands(video);
  addWorkerCommand(program);
}
