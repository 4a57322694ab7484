// The `relext graph` commands. Only `extract` loads the neural runtime.
import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { FewlabelError } from '@fewlabel/core';
import * as data from '@fewlabel/relation-data';
import { ProjectGraph, type GraphDecision, type GraphStatus } from '@fewlabel/relation-data';
import type { ExtractOptions } from '@fewlabel/relext-nt';
import { alignColumns, formatCount } from '../format.js';
import { splitLayoutFlags, type LayoutFlags } from '../table-flags.js';
import { createRunControls, printResult, printWarning } from '../terminal.js';
import type { GraphJsonResults } from './graph-results.js';
import { getEngineOptions, loadEntities, loadTables } from './inputs.js';
import type { EngineFlags, TextFlags } from './inputs.js';
import { messages } from './messages.js';

interface GraphFlags {
  readonly graph: string;
  readonly json?: boolean;
}

interface ExtractFlags
  extends
    GraphFlags,
    TextFlags,
    EngineFlags,
    Pick<ExtractOptions, 'minConfidence' | 'symmetric' | 'negativeLabel' | 'newNames'> {
  readonly model: string;
  readonly relationTypes?: readonly string[];
}

interface ExportFlags extends GraphFlags {
  readonly out?: readonly string[];
  readonly acceptedOnly?: boolean;
  readonly minConfidence?: number;
  readonly baseIri?: string;
  readonly goldOut?: string;
  readonly decisionsOut?: string;
  readonly overwrite?: boolean;
}

function describeCounts({ triples, entities, documents, ...counts }: GraphStatus): string {
  return (
    `The graph has ${formatCount(triples, 'triple')} among ${formatCount(entities, 'entity', 'entities')}, from ${formatCount(documents, 'document')}: ` +
    `${counts.accepted} accepted and ${counts.unreviewed} unreviewed. It omits ${counts.rejected} rejected.`
  );
}

function describeDecision(decision: GraphDecision): string {
  if (decision.action === 'merge') return `${decision.entity} into ${decision.into}`;
  if (decision.action === 'split') return `${decision.newName} from ${decision.entity}`;
  const { head, relation, tail } = decision;
  const triple = [head, relation, tail].join(' → ');
  if (decision.action !== 'relabel') return triple;
  return `${triple} as ${decision.newRelation}${decision.reverse ? ', reversed' : ''}`;
}

export async function addDocuments(files: string[], flags: GraphFlags & TextFlags): Promise<void> {
  // A wrong path must not leave an empty graph.
  await data.listDocumentFiles(files);
  const graph = await ProjectGraph.open(flags.graph, { create: true });
  const documents = await graph.addFiles(files, {
    ...splitLayoutFlags(flags)[0],
    textColumn: flags.textColumn,
    idColumn: flags.idColumn,
    signal: createRunControls().signal,
    onWarning: printWarning,
  });
  await printResult(flags.json, { documents } satisfies GraphJsonResults['relext graph add'], [
    `Read ${formatCount(documents, 'document')} into ${flags.graph}. To find their triples, run "fewlabel relext graph extract".`,
  ]);
}

export async function removeDocuments(ids: string[], flags: GraphFlags): Promise<void> {
  const documents = (await ProjectGraph.open(flags.graph)).removeDocuments(ids);
  await printResult(flags.json, { documents }, [`Removed ${formatCount(documents, 'document')}.`]);
}

export async function extractDocuments(flags: ExtractFlags): Promise<void> {
  const { minConfidence, symmetric, negativeLabel, newNames, byLine } = flags;
  const graph = await ProjectGraph.open(flags.graph);
  const options = {
    entities: await loadEntities(flags),
    relationTypes: await loadTables(flags.relationTypes ?? [], flags, data.readRelationTypes),
    ...{ minConfidence, symmetric, negativeLabel, newNames, byLine },
  };
  const { RelationModel } = await import('@fewlabel/relext-nt');
  const model = await RelationModel.load(flags.model, getEngineOptions(flags));
  // The manifest changes with every save of the model.
  const manifest = await readFile(join(flags.model, 'model.json'), 'utf8');
  const fingerprint = hash('sha256', manifest + JSON.stringify(options)).slice(0, 8);
  const controls = createRunControls();
  const result = await graph.extract({
    model: `${basename(resolve(flags.model))}@${fingerprint}`,
    extract: (documents) => model.extract(documents, { ...options, signal: controls.signal }),
    symmetric,
    ...controls,
  });
  result.warningDetails.forEach(printWarning);
  const status = graph.getStatus();
  await printResult(flags.json, { ...result, ...status }, [
    `Extracted ${formatCount(result.extractedDocuments, 'document')}.`,
    describeCounts(status),
  ]);
}

export async function applyDecisions(file: string, flags: GraphFlags & LayoutFlags): Promise<void> {
  const graph = await ProjectGraph.open(flags.graph);
  const result = graph.decide(await data.readDecisions(file, splitLayoutFlags(flags)[0]));
  result.warningDetails.forEach(printWarning);
  const unchanged = result.unchanged > 0 ? ` Already in effect: ${result.unchanged}.` : '';
  await printResult(flags.json, result, [
    `Applied ${formatCount(result.applied.length, 'decision')}.${unchanged}`,
    describeCounts(graph.getStatus()),
  ]);
}

export async function printHistory(flags: GraphFlags): Promise<void> {
  const records = (await ProjectGraph.open(flags.graph)).listDecisions();
  const rows = records.map(({ id, decision }) => [id, decision.action, describeDecision(decision)]);
  await printResult(flags.json, records, [
    rows.length > 0 ? alignColumns(rows, [0]) : 'The graph has no decisions.',
  ]);
}

export async function undoDecisions(ids: number[], flags: GraphFlags): Promise<void> {
  const graph = await ProjectGraph.open(flags.graph);
  graph.undo(ids);
  const status = graph.getStatus();
  await printResult(flags.json, status, [describeCounts(status)]);
}

export async function printStatus(flags: GraphFlags): Promise<void> {
  const status = (await ProjectGraph.open(flags.graph)).getStatus();
  const sources = status.sources.map(({ id, documents, models }) => {
    const extractedCount = models.reduce((sum, group) => sum + group.documents, 0);
    const names = models.map(({ model }) => model);
    return [id, documents, [...names, ...(extractedCount < documents ? ['none'] : [])].join(', ')];
  });
  const relations = status.relations.map(({ relation, triples }) => [relation, triples]);
  await printResult(flags.json, status, [
    describeCounts(status),
    relations.length > 0 ? alignColumns([['Relation', 'Triples'], ...relations], [1]) : '',
    sources.length > 0 ? alignColumns([['File', 'Documents', 'Model'], ...sources], [1]) : '',
  ]);
}

export async function exportGraph(flags: ExportFlags): Promise<void> {
  const { out = [], goldOut, decisionsOut, minConfidence, baseIri, overwrite } = flags;
  if (out.length === 0 && (goldOut ?? decisionsOut) === undefined)
    throw new FewlabelError('INVALID_OPTION', messages.graphOutputRequired());
  const graph = await ProjectGraph.open(flags.graph);
  const inputs = [flags.graph, ...graph.listFiles()];
  const options = { inputs, overwrite };
  const files: string[] = [];
  for (const file of out)
    files.push(...(await data.checkGraphDestination(file, { ...options, baseIri })));
  for (const file of [goldOut, decisionsOut].filter((path) => path !== undefined)) {
    await data.checkExamplesDestination(file, inputs, { overwrite });
    files.push(file);
  }
  const duplicate = files.find((file, i) =>
    files.slice(0, i).some((other) => resolve(other) === resolve(file)),
  );
  if (duplicate !== undefined)
    throw new FewlabelError('INVALID_OPTION', messages.duplicateOutput(), { file: duplicate });
  const exported = graph.exportGraph({
    minConfidence,
    statuses: flags.acceptedOnly ? ['accepted'] : undefined,
  });
  for (const file of out) await data.writeGraph(file, exported, { ...options, baseIri });
  const gold = goldOut === undefined ? undefined : graph.exportGoldRows();
  if (goldOut !== undefined) await data.writeExamples(goldOut, gold ?? [], options);
  if (decisionsOut !== undefined)
    await data.writeDecisions(decisionsOut, graph.exportDecisions(), options);
  const result: GraphJsonResults['relext graph export'] = {
    triples: exported.triples.length,
    goldRows: gold?.length,
    files,
  };
  const contents = [
    ...(out.length > 0 ? [formatCount(result.triples, 'triple')] : []),
    ...(gold ? [formatCount(gold.length, 'gold row')] : []),
    ...(decisionsOut === undefined ? [] : ['the decisions']),
  ];
  await printResult(flags.json, result, [`Wrote ${contents.join(', ')}: ${files.join(', ')}.`]);
}
