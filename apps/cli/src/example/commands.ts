// The arguments of `fewlabel example`. The library loads only when the command runs.
import { Argument, type Command } from '@commander-js/extra-typings';
import { createJsonOption, createOverwriteOption } from '../shared-options.js';

export function addExampleCommand(program: Command): void {
  program
    .command('example')
    .description('write the example files that a quickstart uses')
    .addArgument(
      new Argument('<job>', 'the job to write files for').choices([
        'hazard',
        'relations',
        'video',
      ] as const),
    )
    .requiredOption('--out <directory>', 'the directory to write the files to')
    .addOption(createOverwriteOption())
    .addOption(createJsonOption())
    .action(async (job, flags) => (await import('./actions.js')).runExample(job, flags));
}
