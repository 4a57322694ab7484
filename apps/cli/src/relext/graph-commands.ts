// The arguments of `fewlabel relext graph`.
/* eslint-disable @typescript-eslint/explicit-function-return-type -- commander infers the flag types from each chain */
import type { Command } from '@commander-js/extra-typings';
import {
  addLayoutOptions,
  collectValues,
  createJsonOption,
  createOverwriteOption,
  parseNumber,
} from '../shared-options.js';
import { addEngineOptions, addExtractionOptions, MODEL_OPTION } from './options.js';

const loadActions = () => import('./graph-actions.js');

export function addGraphCommands(relext: Command): void {
  const graph = relext
    .command('graph')
    .description('keep one graph for a project, with decisions that outlast retraining');
  const addCommand = (name: string, description: string) =>
    graph
      .command(name)
      .description(description)
      .requiredOption('--graph <file>', "the project graph's file")
      .addOption(createJsonOption());

  addLayoutOptions(
    addCommand('add', 'read documents into the graph, or read them again').argument(
      '<text...>',
      'text, Markdown, HTML, DOCX or PDF files, or tables with a text column; may be directories or patterns',
    ),
  )
    .option('--text-column <name>', "the column of a table's documents")
    .option('--id-column <name>', 'the column of their ids')
    .action(async (files, flags) => (await loadActions()).addDocuments(files, flags));

  addCommand('remove', 'remove documents, and the triples that only they state')
    .argument('<document...>', 'the paths of files, or the ids of documents')
    .action(async (ids, flags) => (await loadActions()).removeDocuments(ids, flags));

  addEngineOptions(
    addLayoutOptions(
      addExtractionOptions(
        addCommand(
          'extract',
          'extract the documents that this model has not extracted with these options',
        ).requiredOption(...MODEL_OPTION),
      )
        .option(
          '--entities <file>',
          'a list of names, or a table with name, aliases, type and id; may be repeated',
          collectValues,
        )
        .option('--by-line', 'treat each line as one sentence'),
    ),
  ).action(async (flags) => (await loadActions()).extractDocuments(flags));

  addLayoutOptions(
    addCommand('decide', 'apply a file of decisions').argument(
      '<file>',
      'a table with the column action: accept, reject, relabel, add, merge or split',
    ),
  ).action(async (file, flags) => (await loadActions()).applyDecisions(file, flags));

  addCommand('history', 'list the decisions with their ids').action(async (flags) =>
    (await loadActions()).printHistory(flags),
  );

  addCommand('undo', 'delete decisions')
    .argument('<id...>', 'ids that history lists', (text, ids: number[] = []) => [
      ...ids,
      parseNumber(text),
    ])
    .action(async (ids, flags) => (await loadActions()).undoDecisions(ids, flags));

  addCommand('status', 'count the triples, and show which model extracted each file').action(
    async (flags) => (await loadActions()).printStatus(flags),
  );

  addCommand('export', 'write the graph without its rejected triples, or its decisions')
    .option(
      '--out <file>',
      '.jsonl, .csv for Neo4j, .tsv for spreadsheets, or .ttl; may be repeated',
      collectValues,
    )
    .option('--accepted-only', 'omit the triples that have not been reviewed')
    .option(
      '--min-confidence <fraction>',
      'omit unreviewed triples with a lower confidence',
      parseNumber,
    )
    .option('--base-iri <iri>', "the prefix of Turtle's IRIs (default: urn:fewlabel:graph/)")
    .option('--gold-out <file>', 'the reviewed sentences, as examples for the next training')
    .option('--decisions-out <file>', 'the decisions, as a table that decide reads')
    .addOption(createOverwriteOption())
    .action(async (flags) => (await loadActions()).exportGraph(flags));
}
