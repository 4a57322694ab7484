// `fewlabel relext label`. It has its own file so that it does not load the neural runtime.
import { FewlabelError } from '@fewlabel/core';
import {
  checkExamplesDestination,
  labelTexts,
  listDocumentFiles,
  readTriples,
  writeExamples,
  type ColumnOptions,
} from '@fewlabel/relation-data';
import { formatCount } from '../format.js';
import { createRunControls, printResult, printWarning } from '../terminal.js';
import { loadDocuments, loadEntities, loadTables, type TextFlags } from './inputs.js';
import { messages } from './messages.js';
import { describeLabelling } from './summaries.js';

interface LabelFlags extends TextFlags, ColumnOptions {
  readonly triples: readonly string[];
  readonly out: string;
  readonly negatives?: number;
  readonly negativeLabel?: string;
  readonly seed?: number;
}

export async function labelDocuments(files: string[], flags: LabelFlags): Promise<void> {
  const { out, overwrite, negatives, negativeLabel: noRelation, byLine, seed } = flags;
  const inputs = [...(await listDocumentFiles(files)), ...flags.triples, ...(flags.entities ?? [])];
  await checkExamplesDestination(out, inputs, { overwrite });
  const entities = await loadEntities(flags);
  const { headColumn, relationColumn, tailColumn } = flags;
  const triples = await loadTables(flags.triples, flags, (file, layout) =>
    readTriples(file, { ...layout, headColumn, relationColumn, tailColumn }),
  );
  const documents = loadDocuments(files, flags);
  const options = {
    triples,
    entities,
    negatives,
    noRelation,
    byLine,
    seed,
    ...createRunControls(),
  };
  const { examples, counts } = await labelTexts(documents, options);
  if (examples.length === 0)
    throw new FewlabelError(
      'INVALID_DATA',
      messages.noTripleMatched({ sentenceCount: counts.sentences }),
    );
  if (counts.unrelatedPairs === 0 && negatives !== 0) printWarning(messages.noUnrelatedPairs());
  await writeExamples(out, examples, { inputs, overwrite });
  await printResult(flags.json, counts, [
    ...describeLabelling(counts),
    `Wrote ${formatCount(counts.rows, 'row')} to ${out}.`,
  ]);
}
