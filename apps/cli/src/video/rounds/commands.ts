// The arguments of the commands that give verdicts on rounds.
/* eslint-disable @typescript-eslint/explicit-function-return-type -- commander infers the flag types from each chain */
import { Option, type Command, type CommandUnknownOpts } from '@commander-js/extra-typings';
import {
  addLayoutOptions,
  addRuntimeOptions,
  addTableLayoutOptions,
  collectValues,
  createJsonOption,
  createOverwriteOption,
  parseNumber,
} from '../../shared-options.js';
import { addFeatureOptions, addQueueOptions, HELP } from '../options.js';

const EXIT_STATUS_HELP = 'Exits with 3 if any fails or is missed, or else 4 if any is unknown';
const CHECKLIST_OPTION = [
  '--checklist <table>',
  'the columns action and optional seconds, count, order, camera, zone and forbidden',
] as const;
const SCHEDULE_OPTION = [
  '--schedule <table>',
  'when rounds are due: the columns start, end and optional date, weekdays and camera',
] as const;
const ZONES_OPTION = [
  '--zones <table>',
  "the checklist's zones: the columns zone, polygon and optional camera",
] as const;
const OVERRIDES_OPTION = [
  '--overrides <table>',
  "a supervisor's verdicts: the columns time, camera, verdict, note and optional author",
] as const;
const OUT_OPTION = [
  '--out <file>',
  'a report with a row for each round: .csv, .xlsx, or .html with stills. Repeat it for several',
] as const;

const createDateOrderOption = () =>
  new Option('--date-order <order>', 'for dates such as 04-01-2027 in file names').choices([
    'dmy',
    'mdy',
  ] as const);

const createNamePatternOption = () =>
  new Option(
    '--name-pattern <pattern>',
    "where a path has the camera and the start time, such as '{camera}/%Y%m%d/%H%M%S' (default: the known layouts)",
  ).conflicts('dateOrder');

/** `TableReader` reads these flags by name. */
function addOtherTableOptions(command: CommandUnknownOpts, tables: readonly string[]): void {
  command.optionsGroup(
    'Those apply to the checklist, and --encoding to every table. For the other tables:',
  );
  for (const table of tables) addTableLayoutOptions(command, table);
}

function addCheckCommand(video: Command): void {
  const command = video
    .command('check')
    .description(`check each round against a checklist. ${EXIT_STATUS_HELP}`)
    .argument(
      '<inputs...>',
      'the .json files of detect or, with --model, videos, as files, directories or glob patterns',
    )
    .addOption(createJsonOption())
    .requiredOption(...CHECKLIST_OPTION)
    .option(...SCHEDULE_OPTION)
    .option(...ZONES_OPTION)
    .option(
      '--corrections <table>',
      'actions that did or did not occur: the columns video, labels, start and end or time, and optional absent and zone',
    )
    .option(...OVERRIDES_OPTION)
    .option(
      '--recordings <table>',
      'the columns video, start and camera, for files whose names do not contain them',
    )
    .addOption(createDateOrderOption())
    .addOption(createNamePatternOption())
    .option(...OUT_OPTION, collectValues)
    .addOption(createOverwriteOption())
    .option('--model <directory>', `${HELP.model}, for videos and for zones`);
  addLayoutOptions(addQueueOptions(addFeatureOptions(command))).action(async (inputs, flags) =>
    (await import('./check.js')).checkRecordings(inputs, flags),
  );
  addOtherTableOptions(command, ['schedule', 'zones', 'corrections', 'overrides', 'recordings']);
}

function addWatchCommand(video: Command): void {
  const command = video
    .command('watch')
    .description(
      "follow RTSP cameras or a recorder's directory, and give each round's verdict as it closes, until stopped",
    )
    .argument(
      '[sources...]',
      'cameras as name=rtsp://user@host/path, with the password in FEWLABEL_CAMERA_PASSWORD, and at most one directory',
    )
    .option('--json', 'print a line of JSON for each round, change of a camera and warning')
    .requiredOption('--model <directory>', HELP.model)
    .requiredOption(
      '--state <directory>',
      'where the reported rounds and the footage are retained. Restart with the same one',
    )
    .requiredOption(...CHECKLIST_OPTION)
    .option(...SCHEDULE_OPTION)
    .option(...ZONES_OPTION)
    .option('--cameras <table>', 'more cameras: the columns camera and url')
    .addOption(
      new Option('--webhook <url>', 'post each round to this address as JSON').env(
        'FEWLABEL_WEBHOOK',
      ),
    )
    .addOption(
      new Option(
        '--idle-seconds <seconds>',
        'without a schedule, the time without a person that ends a round (default: 60, or 300 through several cameras)',
      )
        .argParser(parseNumber)
        .conflicts('schedule'),
    )
    .option(
      '--retention-days <days>',
      'when footage and rounds are deleted from --state (default: 7)',
      parseNumber,
    )
    .option('--max-gigabytes <size>', 'the most footage in --state (default: 10)', parseNumber)
    .optionsGroup("For a recorder's directory:")
    .option(
      '--since <time>',
      'on the first start, include the files from this date and time on (default: now)',
    )
    .option(
      '--max-delay-seconds <seconds>',
      'how late a file may be before its camera is offline (default: 60, or twice the longest file)',
      parseNumber,
    )
    .addOption(createDateOrderOption())
    .addOption(createNamePatternOption())
    .optionsGroup('Features, and where they are computed:')
    .option('--backbone <directory>', "the model's own pose networks, if they have moved");
  const threadsHelp = "the thread count of ONNX Runtime and of each camera's decoder (default: 1)";
  addLayoutOptions(addRuntimeOptions(command, threadsHelp)).action(async (sources, flags) =>
    (await import('./watch.js')).watchSources(sources, flags),
  );
  addOtherTableOptions(command, ['schedule', 'zones', 'cameras']);
  // Commander quotes an invalid argument, which may be an address with a password.
  command.configureOutput({
    outputError: (text, write) => write(text.replace(/:\/\/.*/g, '://…')),
  });
}

function addReportCommand(video: Command): void {
  const command = video
    .command('report')
    .description(
      `list the rounds that watch has reported, and write a shift report. ${EXIT_STATUS_HELP}`,
    )
    .argument('<state>', 'the --state directory of watch, which may be running')
    .addOption(createJsonOption())
    .option(
      '--from <time>',
      'the earliest start, such as "2027-01-04 08:00" (default: all retained rounds)',
    )
    .option('--to <time>', 'only rounds that start before this date and time')
    .option(...OVERRIDES_OPTION)
    .option(...OUT_OPTION, collectValues)
    .addOption(createOverwriteOption());
  command.action(async (state, flags) =>
    (await import('./watch.js')).reportWatchedRounds(state, flags),
  );
  addLayoutOptions(command);
}

export function addRoundCommands(video: Command): void {
  addCheckCommand(video);
  addWatchCommand(video);
  addReportCommand(video);
}
