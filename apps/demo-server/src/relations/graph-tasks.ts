// The tasks of a worker process that read and change a project graph. They load no model.
import { hash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { FewlabelError, reportProgress, type Message, type RunControls } from '@fewlabel/core';
import * as data from '@fewlabel/relation-data';
import { ProjectGraph } from '@fewlabel/relation-data';
import { messages } from '../messages.js';
import type { InputFile } from '../storage/data-directory.js';
import { MAX_VIEW_TRIPLES } from './graph-schemas.js';
import type { ExportQuery, GraphView, TripleKey } from './graph-schemas.js';
import { readUpload } from './uploads.js';

type Request<Fields> = Fields & { readonly graphFile: string };

const MAX_CACHED_GRAPHS = 4;
const MAX_EVIDENCE = { list: 1, single: 100 };

/** By file, the least recently used first. */
const graphs = new Map<string, ProjectGraph>();

async function openGraph(file: string): Promise<ProjectGraph> {
  const graph = graphs.get(file) ?? (await ProjectGraph.open(file, { create: true }));
  graphs.delete(file);
  graphs.set(file, graph);
  if (graphs.size > MAX_CACHED_GRAPHS) graphs.delete([...graphs.keys()][0]);
  return graph;
}

/** An unreadable upload is stored with its error, so that it does not stop the others. */
export async function readUploads(
  request: Request<{ uploads: (InputFile & { id: string; version: string })[]; forcedId?: string }>,
  controls: RunControls,
): Promise<void> {
  const graph = await openGraph(request.graphFile);
  const versions = new Map(graph.listSources().map(({ id, version }) => [id, version]));
  const uploads = request.uploads.filter(
    ({ id, version }) => id === request.forcedId || versions.get(id) !== version,
  );
  // An upload that was deleted while an earlier job read it again has left its source.
  const deletedIds = new Set(versions.keys()).difference(
    new Set(request.uploads.map(({ id }) => id)),
  );
  if (deletedIds.size > 0) graph.removeDocuments([...deletedIds]);
  await using parser = new data.DocumentParser();
  for (const [done, { id, version, ...upload }] of uploads.entries()) {
    const stage = messages.readingDocuments();
    await reportProgress(controls, { stage, done, total: uploads.length });
    const warnings: Message[] = [];
    const onWarning = (warning: Message): void => void warnings.push(warning);
    let [documents, error]: [data.TextDocument[], Message?] = [[]];
    try {
      const options = { signal: controls.signal, onWarning, parser };
      documents = await Array.fromAsync(readUpload(upload, options));
    } catch (cause) {
      if (!(cause instanceof FewlabelError && cause.causedByInput)) throw cause;
      error = cause.detail;
    }
    await graph.setSource({ id, version, warnings, error }, documents);
  }
}

export async function removeSource({ graphFile, id }: Request<{ id: string }>): Promise<boolean> {
  const graph = await openGraph(graphFile);
  const isPresent = graph.listSources().some((source) => source.id === id);
  if (isPresent) graph.removeDocuments([id]);
  return isPresent;
}

export async function getStatus(file: string): Promise<data.GraphStatus & { goldRows: number }> {
  const graph = await openGraph(file);
  return { ...graph.getStatus(), goldRows: graph.exportGoldRows().length };
}

/** Changes with the decisions and their documents, but not with an extraction. Empty if there are no gold rows. */
export async function hashDecisions(file: string): Promise<string> {
  const graph = await openGraph(file);
  const rows = graph.exportGoldRows();
  const sentences = new Set(
    rows.filter(({ relation }) => relation !== 'NA').map(({ text }) => text),
  );
  const key = JSON.stringify([graph.listDecisions().map(({ id }) => id), [...sentences].sort()]);
  return rows.length === 0 ? '' : hash('sha256', key).slice(0, 16);
}

export function findNoRelationLabels(request: {
  labels: string[];
  negativeLabel?: string;
}): string[] {
  const { labels, negativeLabel = 'NA' } = request;
  return [...new Set(labels)].filter(data.createNoRelationPredicate([negativeLabel]));
}

export async function findTriples({
  graphFile,
  ...query
}: Request<data.TripleQuery>): Promise<ReturnType<ProjectGraph['findTriples']>> {
  return (await openGraph(graphFile)).findTriples({ ...query, evidenceCount: MAX_EVIDENCE.list });
}

export async function findTriple({
  graphFile,
  ...key
}: Request<TripleKey>): Promise<data.ReviewedTriple | undefined> {
  return (await openGraph(graphFile)).findTriple(key, MAX_EVIDENCE.single);
}

export async function getView({
  graphFile,
  ...filter
}: Request<data.TripleFilter>): Promise<GraphView> {
  const query = { ...filter, count: MAX_VIEW_TRIPLES, evidenceCount: 0 };
  const { total, triples } = (await openGraph(graphFile)).findTriples(query);
  const [indices, entities] = [new Map<string, number>(), [] as { id: string; name: string }[]];
  const getIndex = ({ id, name }: data.GraphEntity): number =>
    indices.getOrInsertComputed(id, () => entities.push({ id, name }) - 1);
  return {
    total,
    entities,
    triples: triples.map(({ head, relation, tail, status }) => ({
      head: getIndex(head),
      relation,
      tail: getIndex(tail),
      status,
    })),
  };
}

export async function findEntities({
  graphFile,
  search,
}: Request<{ search: string }>): Promise<data.EntitySummary[]> {
  return (await openGraph(graphFile)).findEntities(search);
}

export async function getEntity({
  graphFile,
  entity,
}: Request<{ entity: string }>): Promise<data.EntityDetails> {
  return (await openGraph(graphFile)).getEntity(entity);
}

export async function findSentences({
  graphFile,
  ...query
}: Request<data.SentenceQuery>): Promise<data.SentencePage> {
  return (await openGraph(graphFile)).findSentences(query);
}

export async function listDecisions({
  graphFile,
  offset,
  count,
}: Request<{ offset: number; count: number }>): Promise<{
  total: number;
  decisions: data.DecisionRecord[];
}> {
  const records = (await openGraph(graphFile)).listDecisions().reverse();
  return { total: records.length, decisions: records.slice(offset, offset + count) };
}

export async function storeDecisions({
  graphFile,
  decisions,
}: Request<{ decisions: data.GraphDecision[] }>): Promise<data.DecisionResult> {
  return (await openGraph(graphFile)).decide(decisions);
}

export async function undoDecision({ graphFile, id }: Request<{ id: number }>): Promise<void> {
  (await openGraph(graphFile)).undo([id]);
}

export async function setRelations({
  graphFile,
  relations,
}: Request<{ relations: readonly string[] }>): Promise<void> {
  (await openGraph(graphFile)).setRelations(relations);
}

async function writeNeo4jArchive(file: string, graph: data.KnowledgeGraph): Promise<void> {
  const { ZipFile } = await import('yazl');
  const [relationships, nodes] = await data.writeGraph(`${file}.csv`, graph);
  try {
    const archive = new ZipFile();
    archive.addFile(relationships, 'graph.csv');
    archive.addFile(nodes, 'graph.nodes.csv');
    archive.end();
    await pipeline(archive.outputStream, createWriteStream(file));
  } finally {
    await Promise.all([relationships, nodes].map((path) => rm(path, { force: true })));
  }
}

export async function writeExport({
  graphFile,
  file,
  format,
  baseIri,
  ...filter
}: Request<ExportQuery & { file: string }>): Promise<void> {
  const graph = await openGraph(graphFile);
  if (format === 'gold') await data.writeExamples(file, graph.exportGoldRows());
  else if (format === 'decisions') await data.writeDecisions(file, graph.exportDecisions());
  else if (format === 'neo4j') await writeNeo4jArchive(file, graph.exportGraph(filter));
  else await data.writeGraph(file, graph.exportGraph(filter), { baseIri });
}
