// The arguments of `fewlabel doctor`. The checks load only when the command runs.
import type { Command } from '@commander-js/extra-typings';
import { createJsonOption } from '../shared-options.js';

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('test which devices, engines and programs work here')
    .addOption(createJsonOption())
    .action(async (flags) => (await import('./actions.js')).runDoctor(flags));
}
