// The arguments of `fewlabel hazard`. The libraries load only when a command runs.
/* eslint-disable @typescript-eslint/explicit-function-return-type -- commander infers the flag types from each chain */
import {
  InvalidArgumentError,
  Option,
  type Command,
  type OptionValues,
} from '@commander-js/extra-typings';
import {
  addLayoutOptions,
  addTableLayoutOptions,
  collectValues,
  createJsonOption,
  createOverwriteOption,
  parseNumber,
} from '../shared-options.js';

const MAX_ROW_NUMBER = 10_000_000;

const LABEL = [
  '--label <column>',
  'the column of categories; rows without one are skipped',
] as const;
const RENAMED_LABEL = [
  '--label <column>',
  'the column of categories, if its name has changed',
] as const;
const RENAMED_ID = [
  '--id <column>',
  'the column that identifies a report, if the model has none or its name has changed',
] as const;
const ALL_REVIEWED = [
  '--all-reviewed',
  'the label column is `predicted`, and every row of it was checked',
] as const;

/** Parses "2,5-7" as [2, 5, 6, 7]. */
function parseRowNumbers(text: string): number[] {
  return text.split(',').flatMap((range) => {
    const [, first, last = first] = /^\s*(\d+)(?:-(\d+))?\s*$/.exec(range) ?? [];
    if (!(+first >= 1 && +last >= +first && +last <= MAX_ROW_NUMBER))
      throw new InvalidArgumentError('Expected row numbers and ranges, such as 2,5-7.');
    return Array.from({ length: +last - +first + 1 }, (_, i) => +first + i);
  });
}

function addDesignOptions<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
) {
  return command

    .option(
      '--text <column>',
      'a free-text column; with any named, others are used only through --feature (repeatable)',
      collectValues,
    )
    .option(
      '--feature <column>',
      'a column to use, even if it looks like an id or reveals the label (repeatable)',
      collectValues,
    )
    .option(
      '--category <column>',
      'a column to use as categories, such as codes made of digits (repeatable)',
      collectValues,
    )
    .option('--ignore <column>', 'a column to exclude (repeatable)', collectValues)
    .option(
      '--multi-label <separator>',
      "the separator of several labels in a cell; '\\n' is a line break",
    )
    .addOption(
      new Option(
        '--recipe <name>',
        'the best that we can measure, or the paper as published',
      ).choices(['default', 'paper'] as const),
    )
    .option(
      '--factors <table>',
      'for the paper recipe: a factor table, with the columns domain and term',
    )
    .option(
      '--encoder <name-or-directory>',
      'a sentence encoder that adds an embedding of the text, such as sentence-transformers/all-MiniLM-L6-v2',
    )
    .option('--nodes <count>', 'the number of hidden nodes', parseNumber)
    .option('--seed <integer>', 'the same seed gives the same model (default: 0)', parseNumber)
    .option(...ALL_REVIEWED);
}

function addConflictOptions<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
) {
  return command
    .addOption(
      new Option(
        '--conflicts <answer>',
        'whether rows that may be either are edits of known reports or new reports (default: stop and list them)',
      ).choices(['edit', 'new'] as const),
    )
    .option(
      '--edited-rows <numbers>',
      'which of those rows are edits, such as 2,5-7',
      parseRowNumbers,
    )
    .option('--new-rows <numbers>', 'which of those rows are new reports', parseRowNumbers);
}

/** Adds the table argument, --json, and the options for reading the table. */
function addCommonOptions<Flags extends OptionValues>(command: Command<[], Flags>) {
  return addLayoutOptions(
    command.argument('<table>', 'a CSV, TSV, XLSX or JSONL file').addOption(createJsonOption()),
  )
    .addOption(
      new Option('--decimal-mark <mark>', 'how to read 1.234').choices(['.', ','] as const),
    )
    .addOption(
      new Option('--date-order <order>', 'how to read 01/02/2024').choices(['dmy', 'mdy'] as const),
    );
}

const loadActions = () => import('./actions.js');
const loadCategoryActions = () => import('./category-actions.js');
const loadReviewActions = () => import('./review-actions.js');

export function addHazardCommands(program: Command): void {
  const hazard = program
    .command('hazard')
    .description('sort incident reports into hazard categories');
  const addModelCommand = (name: string, description: string) =>
    hazard
      .command(name)
      .description(description)
      .requiredOption('--model <directory>', 'a trained model');

  const train = addDesignOptions(
    hazard
      .command('train')
      .description('train a model on the labelled rows, the names of a taxonomy, or both')
      .option(LABEL[0], `${LABEL[1]}; required without --taxonomy (default with it: category)`)
      .option(
        '--taxonomy <table>',
        'the categories, in the columns category and optionally description and parent; it needs few labels or none, and downloads a static encoder',
      ),
  )
    .option('--no-encoder', 'with --taxonomy: download no encoder, and compare words only')
    .requiredOption('--out <directory>', 'where to save the model')
    .addOption(createOverwriteOption())
    .option(
      '--id <column>',
      'the column that identifies a report, so that it can be corrected later',
    )
    .option(
      '--forgetting <factor>',
      "multiplies a row's weight with each later row, such as 0.999 (default: 1)",
      parseNumber,
    )
    .option(
      '--hold-out <fraction>',
      'the fraction of rows that is scored before it is learned (default: 0.2, or cross-validation with under 500 rows)',
      parseNumber,
    );
  addTableLayoutOptions(
    addTableLayoutOptions(addCommonOptions(addConflictOptions(train)), 'factors'),
    'taxonomy',
  ).action(async (file, flags, command) => {
    if (flags.label === undefined && flags.taxonomy === undefined)
      command.error(
        "error: required option '--label <column>' not specified, nor '--taxonomy <table>'",
      );
    return (await loadActions()).runTrain(file, flags);
  });

  addCommonOptions(
    hazard
      .command('clusters')
      .description('group similar reports, to find categories where there is no taxonomy')
      .requiredOption('--text <column>', 'a free-text column (repeatable)', collectValues)
      .option('--count <clusters>', 'how many clusters (default: 8)', parseNumber)
      .option(
        '--encoder <name-or-directory>',
        'a sentence encoder (default: a static one, which is downloaded)',
      )
      .option('--no-encoder', 'download no encoder, and compare words only')
      .option('--out <table>', 'write a taxonomy file in which to name the clusters')
      .addOption(createOverwriteOption()),
  ).action(async (file, flags) => (await loadCategoryActions()).runClusters(file, flags));

  addCommonOptions(
    addModelCommand('predict', 'categorize every row')
      .option(
        '--out <table>',
        'write the table with prediction columns to a .csv, .tsv, .xlsx or .jsonl file',
      )
      .addOption(createOverwriteOption())
      .option(
        '--evidence <count>',
        'words and fields to give for each prediction (default: 5)',
        parseNumber,
      )
      .option(
        '--min-precision <fraction>',
        'add the column accepted, for the rows that can be accepted unread at this precision, such as 0.95',
        parseNumber,
      ),
  ).action(async (file, flags) => (await loadActions()).runPredict(file, flags));

  addCommonOptions(
    addConflictOptions(
      addModelCommand('learn', 'update the model with the labelled rows, without retraining')
        .option(...RENAMED_ID)
        .option(...RENAMED_LABEL)
        .option(...ALL_REVIEWED),
    ),
  ).action(async (file, flags) => (await loadActions()).runLearn(file, flags));

  addModelCommand('refit', "fit a text model's settings again, to the rows that it has learned")
    .addOption(createJsonOption())
    .action(async (flags) => (await loadActions()).runRefit(flags));

  addCommonOptions(
    addConflictOptions(
      addModelCommand(
        'unlearn',
        'remove the rows from the model, with the words, labels and ids that only they had',
      )
        .option(...RENAMED_ID)
        .option(...RENAMED_LABEL),
    ),
  ).action(async (file, flags) => (await loadActions()).runUnlearn(file, flags));

  const queue = addModelCommand(
    'queue',
    'list the unlabelled rows that are most informative to review',
  )
    .option('--out <table>', 'write them to a table, to fill in and pass to learn')
    .addOption(createOverwriteOption())
    .option('--past <table>', 'labelled reports, of which the most similar are shown')
    .option('--count <rows>', 'how many to list (default: 20)', parseNumber);
  addTableLayoutOptions(addCommonOptions(addConflictOptions(queue)), 'past').action(
    async (file, flags) => (await loadReviewActions()).runQueue(file, flags),
  );

  addCommonOptions(
    addConflictOptions(
      addModelCommand('trend', 'count categories over time, predicting those that are missing')
        .option(
          '--date <column>',
          'the column to count by (default: the first with dates that vary)',
        )
        .option('--no-predicted', 'count labelled rows only')
        .addOption(
          new Option(
            '--unit <unit>',
            'the length of a period (default: by the range and the number of reports)',
          ).choices(['day', 'week', 'month', 'quarter', 'year'] as const),
        )
        .option('--from <date>', 'the first year, month or day to count, such as 2024-03')
        .option('--to <date>', 'the last year, month or day to count')
        .option('--by-parent', 'count each category under its parent in the taxonomy'),
    ),
  ).action(async (file, flags) => (await loadReviewActions()).runTrend(file, flags));

  addCommonOptions(
    addModelCommand('evaluate', 'score the model on the labelled rows that it has not learned')
      .option(...RENAMED_ID)
      .option(...RENAMED_LABEL)
      .option(...ALL_REVIEWED),
  ).action(async (file, flags) => (await loadActions()).runEvaluate(file, flags));

  addCommonOptions(
    addModelCommand('audit', 'rank the labels that are probably wrong')
      .option('--count <rows>', 'how many to list (default: 20)', parseNumber)
      .option(...RENAMED_ID)
      .option(...RENAMED_LABEL)
      .option(...ALL_REVIEWED),
  ).action(async (file, flags) => (await loadCategoryActions()).runAudit(file, flags));

  addModelCommand('categories', "list the model's categories")
    .addOption(createJsonOption())
    .action(async (flags) => (await loadCategoryActions()).runCategories(flags));

  addModelCommand('rename', 'rename a category, keeping its learned rows')
    .argument('<category>', 'its current name')
    .argument('<name>', 'its new name')
    .addOption(createJsonOption())
    .action(async (from, to, flags) =>
      (await loadCategoryActions()).runCategoryChange({ kind: 'rename', from, to }, flags),
    );

  addModelCommand('merge', 'merge categories, keeping their learned rows')
    .argument('<categories...>', 'the categories to merge')
    .requiredOption('--into <category>', 'an existing or a new category, which gets their rows')
    .addOption(createJsonOption())
    .action(async (from, flags) =>
      (await loadCategoryActions()).runCategoryChange(
        { kind: 'merge', from, to: flags.into },
        flags,
      ),
    );

  const stream = addDesignOptions(
    hazard
      .command('stream')
      .description('predict each row, then learn it')
      .requiredOption(...LABEL),
  )
    .option(
      '--forgetting <factor>',
      "multiplies a row's weight with each later row, such as 0.99 (default: the best on the warm-up)",
      parseNumber,
    )
    .option(
      '--warm-up <rows>',
      'the first rows, which are not scored (default: a fifth, up to 1,000)',
      parseNumber,
    )
    .option('--out <directory>', 'where to save the final model')
    .addOption(createOverwriteOption());
  addTableLayoutOptions(addCommonOptions(stream), 'factors').action(async (file, flags) =>
    (await loadActions()).runStream(file, flags),
  );
}
