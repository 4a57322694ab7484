// `fewlabel relext extract`.
import {
  checkGraphDestination,
  listDocumentFiles,
  readRelationTypes,
  writeGraph,
} from '@fewlabel/relation-data';
import { RelationModel, type ExtractOptions } from '@fewlabel/relext-nt';
import { createRunControls, printResult, printWarning } from '../terminal.js';
import {
  getEngineOptions,
  loadDocuments,
  loadEntities,
  loadTables,
  type EngineFlags,
  type TextFlags,
} from './inputs.js';
import type { JsonResults } from './json-results.js';
import { describeExtraction } from './summaries.js';

interface ExtractFlags
  extends
    TextFlags,
    EngineFlags,
    Pick<ExtractOptions, 'minConfidence' | 'symmetric' | 'negativeLabel' | 'newNames'> {
  readonly model: string;
  readonly out: readonly string[];
  readonly relationTypes?: readonly string[];
  readonly baseIri?: string;
}

export async function extractTriples(files: string[], flags: ExtractFlags): Promise<void> {
  const { minConfidence, symmetric, negativeLabel, newNames, byLine, baseIri, overwrite } = flags;
  const inputs = [
    ...(await listDocumentFiles(files)),
    ...(flags.entities ?? []),
    ...(flags.relationTypes ?? []),
  ];
  const writeOptions = { inputs, baseIri, overwrite };
  for (const out of flags.out) await checkGraphDestination(out, writeOptions);
  const entities = await loadEntities(flags);
  const relationTypes = await loadTables(flags.relationTypes ?? [], flags, readRelationTypes);
  const model = await RelationModel.load(flags.model, getEngineOptions(flags));
  const documents = loadDocuments(files, flags);
  const options = {
    entities,
    relationTypes,
    minConfidence,
    symmetric,
    negativeLabel,
    newNames,
    byLine,
  };
  const graph = await model.extract(documents, { ...options, ...createRunControls() });
  graph.warningDetails.forEach(printWarning);
  const written: string[] = [];
  for (const out of flags.out) written.push(...(await writeGraph(out, graph, writeOptions)));
  const result: JsonResults['relext extract'] = {
    ...graph,
    entities: graph.entities.length,
    triples: graph.triples.length,
    files: written,
  };
  await printResult(flags.json, result, [
    ...describeExtraction(graph),
    `Wrote ${written.join(', ')}.`,
  ]);
}
