// Declares every command. A command's libraries load only when it runs.
import { readFileSync } from 'node:fs';
import { Command } from '@commander-js/extra-typings';
import { addDoctorCommand } from './doctor/commands.js';
import { addExampleCommand } from './example/commands.js';
import { addHazardCommands } from './hazard/commands.js';
import { addRelextCommands } from './relext/commands.js';
import { addServeCommand } from './serve.js';
import { rejectRepeatedOptions } from './shared-options.js';
import { addThangkaCommands } from './thangka/commands.js';
import { addVideoCommands } from './video/commands.js';

export function createProgram(): Command {
  const { version } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
  const program = new Command('fewlabel')
    .description('Machine learning from the labels that people really have.')
    .version(version)
    .exitOverride();
  addHazardCommands(program);
  addRelextCommands(program);
  addThangkaCommands(program);
  addVideoCommands(program);
  addExampleCommand(program);
  addServeCommand(program);
  addDoctorCommand(program);
  rejectRepeatedOptions(program);
  return program;
}
