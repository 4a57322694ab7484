// Generates the reference of commands and options from the CLI's declarations.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Command, Option } from 'commander';
import { formatCode, formatPage, formatTable } from './markdown.js';
import { ROOT } from './source-program.js';

function listLeafCommands(command: Command): Command[] {
  return command.commands.length > 0 ? command.commands.flatMap(listLeafCommands) : [command];
}

function getFullName(command: Command): string {
  return command.parent?.parent
    ? `${getFullName(command.parent)} ${command.name()}`
    : command.name();
}

function describeCommand(command: Command): string[] {
  const help = command.createHelp();
  const describeOption = (option: Option): string[] => [
    formatCode(option.flags),
    (option.mandatory ? '**Required:** ' : '') + help.optionDescription(option),
  ];
  return [
    `## ${getFullName(command)}`,
    `${command.description().replace(/^./, (letter) => letter.toUpperCase())}.`,
    `\`\`\`text\n${help.commandUsage(command)}\n\`\`\``,
    formatTable(
      ['Argument or option', 'Meaning'],
      [
        ...command.registeredArguments.map((argument) => [
          formatCode(argument.name()),
          help.argumentDescription(argument),
        ]),
        ...command.options.filter(({ hidden }) => !hidden).map(describeOption),
      ],
    ),
  ];
}

/** The CLI's commands that have no subcommands, by their full name, such as `hazard train`. */
export async function loadCommands(): Promise<Map<string, Command>> {
  const { createProgram } = await import(
    pathToFileURL(join(ROOT, 'apps/cli/dist/program.js')).href
  );
  return new Map(
    listLeafCommands(createProgram()).map((command) => [getFullName(command), command]),
  );
}

export function generateCliPage(commands: ReadonlyMap<string, Command>): string {
  return formatPage([
    '# Commands',
    '`fewlabel COMMAND --help` prints the same. [Conventions of the command line](cli-conventions.md) has the exit statuses and environment variables, and [JSON results](json.md) the output of `--json`.',
    formatTable(
      ['Command', 'Purpose'],
      [...commands].map(([name, command]) => [
        `[\`${name}\`](#${name.replace(' ', '-')})`,
        command.description(),
      ]),
    ),
    ...commands.values().flatMap(describeCommand),
  ]);
}
