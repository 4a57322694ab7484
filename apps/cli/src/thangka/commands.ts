// The arguments of `fewlabel thangka`. The libraries load only when a command runs.
import { Option, type Command } from '@commander-js/extra-typings';
import type { ExampleFormat } from '@fewlabel/relation-data';
import {
  addLayoutOptions,
  collectValues,
  createJsonOption,
  createOverwriteOption,
  parseNumber,
} from '../shared-options.js';

const FILES_ARGUMENT = [
  '<files...>',
  'labelled examples, in any format that `relext train` reads (paths or patterns)',
] as const;

/** The library validates the value, so that parsing the arguments does not load it. */
function createFormatOption(): Option<'--format <name>', undefined, undefined, ExampleFormat> {
  return new Option('--format <name>', 'the format of the files (default: detected)').argParser(
    (name) => name as ExampleFormat,
  );
}

export function addThangkaCommands(program: Command): void {
  const thangka = program
    .command('thangka')
    .description('build and check relation data about Thangka figures and Buddhist terms');

  thangka
    .command('build')
    .description('generate triples and labelled sentences from the specified sources')
    .requiredOption('--out <directory>', 'the directory to write the corpus to')
    .addOption(createOverwriteOption())
    .option(
      '--dictionary <xml>',
      "Ding Fubao's dictionary (without it: only the model-written data)",
    )
    .option('--mahavyutpatti <json>', 'adds Sanskrit and Tibetan names')
    .option('--nti <tsv>', 'adds names from an NTI glossary file (repeatable)', collectValues)
    .option(
      '--per-relation <rows>',
      'sample at most this many distant rows per relation, for faster training',
      parseNumber,
    )
    .option('--seed <integer>', 'the same seed gives the same rows (default: 0)', parseNumber)
    .addOption(createJsonOption())
    .action(async (flags) => (await import('./actions.js')).runBuild(flags));

  addLayoutOptions(
    thangka
      .command('stats')
      .description('count rows, sentences and entity pairs, by relation')
      .argument(...FILES_ARGUMENT)
      .addOption(createJsonOption()),
  )
    .addOption(createFormatOption())
    .action(async (files, flags) => (await import('./actions.js')).runStats(files, flags));

  addLayoutOptions(
    thangka
      .command('validate')
      .description('find unknown relations, conflicting labels, and leaks into a test set')
      .argument(...FILES_ARGUMENT)
      .option(
        '--test <file>',
        'must share no sentence or entity pair with the other files (repeatable)',
        collectValues,
      )
      .addOption(createJsonOption()),
  )
    .addOption(createFormatOption())
    .action(async (files, flags) => (await import('./actions.js')).runValidate(files, flags));
}
