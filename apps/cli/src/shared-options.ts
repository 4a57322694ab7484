// The options and value parsers that several commands share.
/* eslint-disable @typescript-eslint/explicit-function-return-type -- commander infers the flag types from each chain */
import {
  InvalidArgumentError,
  Option,
  type Command,
  type CommandUnknownOpts,
  type OptionValues,
} from '@commander-js/extra-typings';
import type { LayoutFlags, TableLayoutFlags } from './table-flags.js';

/** The parser of a repeatable option. */
export function collectValues(value: string, previous: readonly string[] = []): string[] {
  return [...previous, value];
}

export function parseNumber(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text)))
    throw new InvalidArgumentError('Expected a number.');
  return Number(text);
}

/** Makes a second, different value of any single-valued option a usage error, in all subcommands. */
export function rejectRepeatedOptions(command: CommandUnknownOpts): void {
  for (const option of command.options) {
    if (!(option.required || option.optional) || option.variadic) continue;
    if (option.parseArg === collectValues) continue;
    let firstValue: string | undefined;
    command.on(`option:${option.name()}`, (value: string) => {
      firstValue ??= value;
      if (value === firstValue) return;
      const values = [firstValue, value].map((text) => JSON.stringify(text)).join(' and ');
      command.error(`error: ${option.long} takes one value, but is repeated with ${values}`);
    });
  }
  command.commands.forEach(rejectRepeatedOptions);
}

export function createJsonOption() {
  return new Option('--json', 'print the result as JSON');
}

export function createOverwriteOption() {
  return new Option(
    '--overwrite',
    'replace --out even if fewlabel did not write it, or it has changed since',
  );
}

export const CHECKPOINTS_OPTION = [
  '--checkpoints <directory>',
  'where an interrupted run is stored, to resume from (default: next to --out)',
] as const;

export function addLayoutOptions<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): Command<Args, Flags & LayoutFlags> {
  (command as CommandUnknownOpts)
    .optionsGroup('Reading files (only needed when a message asks):')
    .option('--encoding <name>', 'the text encoding, such as gb18030 (default: utf-8)')
    .option('--sheet <name>', 'the sheet of a workbook, by name or number')
    .option('--delimiter <character>', 'the character between cells, or "tab"')
    .option('--header-row <number>', 'the row that holds the column names', parseNumber);
  return command as Command<Args, Flags & LayoutFlags>;
}

/** Adds the layout options of a secondary table, such as `--schedule-sheet`. */
export function addTableLayoutOptions<
  Args extends unknown[],
  Flags extends OptionValues,
  const Table extends string,
>(command: Command<Args, Flags>, table: Table): Command<Args, Flags & TableLayoutFlags<Table>> {
  (command as CommandUnknownOpts)
    .option(`--${table}-encoding <name>`, `as --encoding, for --${table}`)
    .option(`--${table}-sheet <name>`, `as --sheet, for --${table}`)
    .option(`--${table}-delimiter <character>`, `as --delimiter, for --${table}`)
    .option(`--${table}-header-row <number>`, `as --header-row, for --${table}`, parseNumber);
  return command as Command<Args, Flags & TableLayoutFlags<Table>>;
}

export function addRuntimeOptions<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
  threadsDescription = "ONNX Runtime's thread count (default: the number of cores)",
) {
  return command
    .addOption(
      new Option(
        '--engine <name>',
        'ONNX Runtime (the default), or @tensorflow/tfjs-node-gpu',
      ).choices(['onnx', 'tensorflow'] as const),
    )
    .option(
      '--device <name>',
      'for ONNX Runtime: cpu (the default), cuda, tensorrt, dml, coreml or webgpu',
    )
    .option('--threads <count>', threadsDescription, parseNumber);
}
