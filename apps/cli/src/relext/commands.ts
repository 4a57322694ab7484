// The arguments of `fewlabel relext`. The libraries load only when a command runs.
/* eslint-disable @typescript-eslint/explicit-function-return-type -- commander infers the flag types from each chain */
import { Option, type Command, type OptionValues } from '@commander-js/extra-typings';
import {
  addLayoutOptions,
  CHECKPOINTS_OPTION,
  collectValues,
  createJsonOption,
  createOverwriteOption,
  parseNumber,
} from '../shared-options.js';
import { addGraphCommands } from './graph-commands.js';
import {
  addEngineOptions,
  addExtractionOptions,
  MODEL_OPTION,
  NEGATIVE_LABEL_OPTION,
} from './options.js';

const EXAMPLES = 'examples in a table, a data set such as OpenNRE or DuIE, or an annotation export';
const DENOISING_RECIPES = ['default', 'paper', 'sent'] as const;
const RECIPE_DESCRIPTION = 'the default method, or a published one';
function addTrainingOptions<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
) {
  return command
    .addOption(createOverwriteOption())
    .option(
      '--gold <file>',
      'examples that a person has checked; may be repeated, or a pattern',
      collectValues,
    )
    .option(...NEGATIVE_LABEL_OPTION)
    .option(
      '--encoder <name-or-directory>',
      'a BERT, RoBERTa, MiniLM or XLM-R model (default: by the language of the text)',
    )
    .addOption(
      new Option(
        '--encoder-size <size>',
        'auto uses as many layers as suit the data; base is the most accurate, and small the fastest (default: auto)',
      ).choices(['auto', 'base', 'small'] as const),
    )
    .option(
      '--descriptions <file>',
      'a table with relation and description, such as "{tail}, the founder of {head}", for denoising by pair',
    )
    .option('--seed <integer>', 'the same seed gives the same result (default: 0)', parseNumber)
    .option(...CHECKPOINTS_OPTION);
}

/** It is separate from `addTrainingOptions`, because a longer generic chain exceeds TypeScript's instantiation depth. */
function addRecipeOptions<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
) {
  return command
    .optionsGroup("Changing the recipe's settings:")
    .addOption(
      new Option('--tuning <kind>', 'low-rank adapters, or the weights themselves').choices([
        'lora',
        'full',
      ] as const),
    )
    .option(
      '--encoder-layers <count>',
      "retain only this many of the encoder's first layers",
      parseNumber,
    )
    .option('--layers <count>', 'tune only this many top layers', parseNumber)
    .option('--learning-rate <rate>', 'the peak learning rate', parseNumber)
    .option('--batch-size <sentences>', 'sentences in a batch', parseNumber)
    .option(
      '--max-tokens <count>',
      'longer sentences are truncated around both entities (default: 256)',
      parseNumber,
    )
    .addOption(
      new Option(
        '--noise <kind>',
        'whether wrong labels follow the entity pair, as in distant supervision, or occur row by row (default: detected)',
      ).choices(['pair', 'row'] as const),
    )
    .option('--negative-training', 'denoise by negative training')
    .option('--no-negative-training', 'denoise by cross-entropy instead, as an ablation')
    .option('--rounds <count>', 'rounds of filtering and relabelling', parseNumber)
    .option(
      '--denoise-epochs <count>',
      'epochs before features are cached, or else in each round',
      parseNumber,
    )
    .option('--cached-features', 'run the rounds on cached features')
    .option('--no-cached-features', 'retrain the encoder in every round');
}

/** Adds the options of every command that reads examples. */
function addExampleOptions<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
) {
  return addLayoutOptions(
    addEngineOptions(command.optionsGroup('Options:').addOption(createJsonOption())),
  )
    .option('--format <name>', 'the format of the examples (default: detected from the content)')
    .option('--text-column <name>', "a table's column of sentences")
    .option('--head-column <name>', 'its column of head entities')
    .option('--tail-column <name>', 'its column of tail entities')
    .option('--relation-column <name>', 'its column of relation labels')
    .option('--head-offset-column <name>', "its column of the heads' offsets")
    .option('--tail-offset-column <name>', "its column of the tails' offsets")
    .option('--id-column <name>', 'its column of ids')
    .option(
      '--no-unlinked-pairs',
      'do not read unlinked pairs of annotated entities as "no relation"',
    )
    .option(
      '--max-invalid-rows <count>',
      'skip up to this many invalid rows in a file (default: 5 or 10%, whichever is more)',
      parseNumber,
    );
}

/** Adds the arguments of both commands that read documents. */
function addTextOptions<Flags extends OptionValues>(command: Command<[], Flags>) {
  return addLayoutOptions(
    command
      .argument(
        '<text...>',
        'text, Markdown, HTML, DOCX or PDF files, or tables with a text column; may be directories or patterns',
      )
      .option(
        '--entities <file>',
        'a list of names, or a table with name, aliases, type and id; may be repeated',
        collectValues,
      )
      .option('--by-line', 'treat each line as one sentence')
      .addOption(createOverwriteOption())
      .addOption(createJsonOption()),
  )
    .option(
      '--table-encoding <name>',
      'the encoding of the tables in options, where it differs from --encoding',
    )
    .option('--text-column <name>', "the column of a table's documents")
    .option('--id-column <name>', 'the column of their ids');
}

export function addRelextCommands(program: Command): void {
  const relext = program
    .command('relext')
    .description('label text, learn relations from noisy labels, and extract triples');

  addTextOptions(
    relext
      .command('label')
      .description('make training examples from documents and known triples')
      .requiredOption(
        '--triples <file>',
        'a table with head, relation and tail; may be repeated',
        collectValues,
      )
      .requiredOption('--out <file>', 'the examples, as .jsonl, .csv, .tsv or .xlsx')
      .option(
        '--negatives <ratio>',
        '"no relation" rows for each other row (default: 1)',
        parseNumber,
      )
      .option('--negative-label <label>', 'the label of those rows (default: NA)')
      .option('--seed <integer>', 'the same seed samples the same rows (default: 0)', parseNumber),
  )
    .option('--head-column <name>', 'the column of head entities in --triples')
    .option('--relation-column <name>', 'the column of relations in --triples')
    .option('--tail-column <name>', 'the column of tail entities in --triples')
    .action(async (files, flags) => (await import('./label.js')).labelDocuments(files, flags));

  addExampleOptions(
    addRecipeOptions(
      addTrainingOptions(
        relext
          .command('train')
          .description('train on checked examples, automatically labelled ones, or both')
          .requiredOption('--out <directory>', 'where to save the model')
          .option(
            '--distant <file>',
            'examples that were labelled automatically; may be repeated, or a pattern',
            collectValues,
          )
          .option(
            '--reviewed',
            'the distant examples are already denoised and reviewed: skip denoising',
          )
          .addOption(
            new Option('--recipe <name>', RECIPE_DESCRIPTION).choices([
              ...DENOISING_RECIPES,
              'plain',
            ] as const),
          ),
      ),
    )
      .option('--epochs <count>', 'epochs over the denoised and gold rows', parseNumber)
      .option('--transfer', 'end by fine-tuning on the gold rows')
      .option('--no-transfer', 'skip that stage')
      .option(
        '--no-extraction',
        'only classify marked pairs, a little more accurately; extract cannot use the model',
      )
      .option(
        '--extraction-epochs <count>',
        'epochs of the network that extracts (default: as --epochs)',
        parseNumber,
      )
      .option(
        '--hold-out <fraction>',
        'sentences held out for early stopping, calibration and the score (default: 0.1, up to 500)',
        parseNumber,
      ),
  ).action(async (flags) => (await import('./actions.js')).trainModel(flags));

  addExampleOptions(
    addRecipeOptions(
      addTrainingOptions(
        relext
          .command('denoise')
          .description('decide for each row whether its label is kept, relabelled or dropped')
          .argument('<file>', EXAMPLES)
          .requiredOption(
            '--out <file>',
            'every row with its verdict, as .jsonl, .csv, .tsv or .xlsx',
          )
          .addOption(new Option('--recipe <name>', RECIPE_DESCRIPTION).choices(DENOISING_RECIPES)),
      ),
    ),
  ).action(async (file, flags) => (await import('./actions.js')).denoiseExamples(file, flags));

  addExampleOptions(
    relext
      .command('queue')
      .description('select the rows whose review improves the model most')
      .argument('<file>', EXAMPLES)
      .requiredOption(...MODEL_OPTION)
      .requiredOption('--out <file>', 'the rows to review, as .jsonl, .csv, .tsv or .xlsx')
      .addOption(createOverwriteOption())
      .option('--count <rows>', 'how many to select (default: 60)', parseNumber)
      .option('--seed <integer>', 'the same seed selects the same rows (default: 0)', parseNumber),
  ).action(async (file, flags) => (await import('./review-actions.js')).queueExamples(file, flags));

  addExampleOptions(
    relext
      .command('learn')
      .description('update the model with reviewed rows, without retraining, and score it')
      .argument('<file>', 'the output of queue with relation filled in, or other checked examples')
      .requiredOption(...MODEL_OPTION),
  ).action(async (file, flags) => (await import('./review-actions.js')).learnReviews(file, flags));

  addExampleOptions(
    relext
      .command('unlearn')
      .description('remove the reviews of these rows from the model')
      .argument('<file>', EXAMPLES)
      .requiredOption(...MODEL_OPTION),
  ).action(async (file, flags) =>
    (await import('./review-actions.js')).unlearnReviews(file, flags),
  );

  addExampleOptions(
    relext
      .command('predict')
      .description('predict the relation in every example')
      .argument('<file>', EXAMPLES)
      .requiredOption(...MODEL_OPTION)
      .option(
        '--out <file>',
        'write the examples with their relations as .jsonl, .csv, .tsv or .xlsx',
      )
      .addOption(createOverwriteOption()),
  ).action(async (file, flags) => (await import('./actions.js')).predictRelations(file, flags));

  addExampleOptions(
    relext
      .command('evaluate')
      .description('score the model on labelled examples that it was not trained on')
      .argument('<file>', EXAMPLES)
      .requiredOption(...MODEL_OPTION)
      .option(...NEGATIVE_LABEL_OPTION)
      .option('--include-trained', 'also score the rows that the model was trained on')
      .option(
        '--end-to-end',
        'score the triples that extract finds in the raw sentences, instead of marked pairs',
      )
      .option(
        '--entities <file>',
        'with --end-to-end: names to look for, as for extract; may be repeated',
        collectValues,
      )
      .option(
        '--min-confidence <fraction>',
        'with --end-to-end: the threshold (default: the one fitted in training)',
        parseNumber,
      )
      .option(
        '--symmetric <relation>',
        'with --end-to-end: a relation that holds in both directions; may be repeated',
        collectValues,
      ),
  ).action(async (file, flags) => (await import('./evaluate.js')).evaluateModel(file, flags));

  addEngineOptions(
    addTextOptions(
      addExtractionOptions(
        relext
          .command('extract')
          .description('find the triples that documents state')
          .requiredOption(...MODEL_OPTION)
          .requiredOption(
            '--out <file>',
            '.jsonl, .csv for Neo4j, .tsv for spreadsheets, or .ttl; may be repeated',
            collectValues,
          ),
      ).option('--base-iri <iri>', "the prefix of Turtle's IRIs (default: urn:fewlabel:graph/)"),
    ),
  ).action(async (files, flags) => (await import('./extract.js')).extractTriples(files, flags));

  addGraphCommands(relext);

  relext
    .command('export')
    .description('write the network as an ONNX file')
    .requiredOption(...MODEL_OPTION)
    .requiredOption('--out <file>', 'a name that ends in .onnx')
    .addOption(createOverwriteOption())
    .addOption(createJsonOption())
    .action(async (flags) => (await import('./actions.js')).exportModel(flags));
}
