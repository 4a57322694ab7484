// The options that several files of relext commands share.
/* eslint-disable @typescript-eslint/explicit-function-return-type -- commander infers the flag types from each chain */
import { Option, type Command, type OptionValues } from '@commander-js/extra-typings';
import { addRuntimeOptions, collectValues, parseNumber } from '../shared-options.js';

export const MODEL_OPTION = ['--model <directory>', 'a trained model'] as const;
export const NEGATIVE_LABEL_OPTION = [
  '--negative-label <label>',
  'a label that means "no relation", such as 0, besides NA and the like; may be repeated',
  collectValues,
] as const;

export function addEngineOptions<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
) {
  return addRuntimeOptions(command.optionsGroup('Where it runs:')).addOption(
    new Option('--precision <type>', 'for frozen weights (default: int8 on the CPU)').choices([
      'int8',
      'float16',
      'float32',
    ] as const),
  );
}

type ExtractionFlags = {
  minConfidence?: number;
  relationTypes?: string[];
  symmetric?: string[];
  negativeLabel?: string[];
  newNames: boolean;
};

/** Adds the options that select which triples a model extracts. Its inferred type is too long to emit. */
export function addExtractionOptions<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): Command<Args, Flags & ExtractionFlags> {
  command
    .option(
      '--min-confidence <fraction>',
      'omit triples with a lower confidence (default: the threshold fitted in training)',
      parseNumber,
    )
    .option(
      '--relation-types <file>',
      'a table with relation, head_type and tail_type; may be repeated',
      collectValues,
    )
    .option(
      '--symmetric <relation>',
      'a relation that holds in both directions; may be repeated',
      collectValues,
    )
    .option(...NEGATIVE_LABEL_OPTION)
    .option('--no-new-names', 'only use the names in the model or in --entities');
  return command as Command<Args, Flags & ExtractionFlags>;
}
