// The tasks of a worker process that run a relation model.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createWarningFields, type Message, type RunControls } from '@fewlabel/core';
import { ProjectGraph, textMarker, writeGraph } from '@fewlabel/relation-data';
import type { DocumentOptions, GraphExtraction } from '@fewlabel/relation-data';
import type { KnowledgeGraph, TextDocument } from '@fewlabel/relation-data';
import * as relext from '@fewlabel/relext-nt';
import { messages } from '../messages.js';
import type { InputFile } from '../storage/data-directory.js';
import { readJson, writeJson } from '../storage/json-files.js';
import { writeDenoisedRows } from './denoised-rows.js';
import { storedGraph } from './schemas.js';
import type { Denoising, Extraction, Model, Update } from './schemas.js';
import { loadRunRows, readReviewedRows, type TrainingInputs } from './training-rows.js';
import { readEntityUploads, readUpload } from './uploads.js';

export interface RunRequest {
  readonly inputs: TrainingInputs;
  readonly options: Pick<
    relext.DenoiseOptions,
    'negativeLabel' | 'encoder' | 'encoderSize' | 'learningRate'
  >;
  /** Holds the run's rows and checkpoints, from which the same request resumes. */
  readonly runDirectory: string;
  /** The job's output directory. */
  readonly directory: string;
}

const GRAPH_FILE = 'graph.json';
/** Below the limit of `learn`, which also counts the gold rows that training has withheld. */
const MAX_UPDATE_ROWS = 1500;
const MAX_DISPLAYED_TRIPLES = 300;
const MAX_DISPLAYED_CHARACTERS = 100_000;

/** Returns the library options of a run, and a record that says whether it has resumed. */
function createRunOptions(
  { options, runDirectory }: RunRequest,
  { signal, onProgress }: RunControls,
): [RunRequest['options'] & RunControls & { checkpoints: string }, { resumed: boolean }] {
  const state = { resumed: false };
  const controls: RunControls = {
    signal,
    onProgress(progress) {
      state.resumed ||= progress.resumed === true;
      onProgress?.(progress);
    },
  };
  return [{ ...options, ...controls, checkpoints: join(runDirectory, 'stages') }, state];
}

export async function denoiseExamples(
  request: RunRequest,
  controls: RunControls,
): Promise<Omit<Denoising, 'choices'>> {
  const { distant, gold, warnings, ...provenance } = await loadRunRows(
    'denoise',
    request,
    controls,
  );
  const [options, state] = createRunOptions(request, controls);
  const verdicts = await relext.denoise({ distant, gold }, options);
  const rows = distant.map((example, row) => relext.withVerdict(example, verdicts[row]));
  await writeDenoisedRows(request.directory, rows);
  const labels = [...new Set(verdicts.flatMap(({ given, suggested }) => [given, suggested]))];
  return {
    ...provenance,
    ...state,
    ...relext.countVerdicts(verdicts),
    labels: labels.sort(),
    ...createWarningFields(warnings),
  };
}

export async function trainModel(
  request: RunRequest,
  controls: RunControls,
): Promise<Omit<Model, 'choices'>> {
  const rows = await loadRunRows('train', request, controls);
  const { distant, gold, isDenoised: reviewed, inputHashes, files } = rows;
  const [options, state] = createRunOptions(request, controls);
  const model = await relext.RelationModel.train({ distant, gold }, { ...options, reviewed });
  await model.save(join(request.directory, 'model'));
  const { goldRows, distantRows, encoder, heldOut, extraction, warningDetails } = model.training;
  return {
    inputHashes,
    files,
    ...state,
    rows: goldRows + distantRows,
    goldRows,
    encoder,
    relations: model.relations,
    heldOut,
    tripleScores: extraction?.heldOut,
    ...createWarningFields([...rows.warnings, ...warningDetails]),
  };
}

/** Every update starts from the trained model, so a decision that was undone has no effect. */
export async function updateModel(
  request: { inputs: TrainingInputs; trainedDirectory: string; directory: string },
  controls: RunControls,
): Promise<Omit<Update, 'inputHashes'>> {
  const model = await relext.RelationModel.load(request.trainedDirectory);
  const reviewed = await readReviewedRows(request.inputs, model.relations);
  const latest = reviewed.slice(-MAX_UPDATE_ROWS);
  const result = latest.length > 0 ? await model.learn(latest, controls) : undefined;
  const warnings = [...(result?.warningDetails ?? [])];
  if (latest.length < reviewed.length)
    warnings.push(messages.updateLimited({ rowCount: reviewed.length, maxRows: MAX_UPDATE_ROWS }));
  await model.save(join(request.directory, 'model'));
  return {
    rows: result?.reviewedRows ?? 0,
    unknownLabels: result?.unknownLabels ?? [],
    score: result?.score,
    ...createWarningFields(warnings),
  };
}

export async function extractDocuments(
  request: {
    graphFile: string;
    modelDirectory: string;
    modelKey: string;
    entities: readonly InputFile[];
    minConfidence?: number;
  },
  controls: RunControls,
): Promise<GraphExtraction> {
  const { modelKey, minConfidence } = request;
  const entities = await readEntityUploads(request.entities);
  const model = await relext.RelationModel.load(request.modelDirectory);
  const options = { entities, minConfidence, signal: controls.signal };
  return (await ProjectGraph.open(request.graphFile, { create: true })).extract({
    model: modelKey,
    extract: (documents) => model.extract(documents, options),
    ...controls,
  });
}

/** `source` is an upload or pasted text. Document ids have the user's file name. */
async function* readSourceDocuments(
  source: InputFile | string,
  options?: DocumentOptions,
): AsyncGenerator<TextDocument> {
  if (typeof source === 'string') yield { id: 'text', text: source };
  else yield* readUpload(source, options);
}

/** Omits the triples that a reviewer has rejected in the project graph `graphFile`. */
async function omitRejected<Graph extends KnowledgeGraph>(
  graph: Graph,
  graphFile: string,
): Promise<Graph> {
  if (!existsSync(graphFile)) return graph;
  const project = await ProjectGraph.open(graphFile);
  const triples = graph.triples.filter(
    ({ head, relation, tail }) =>
      project.findTriple({ head: head.name, relation, tail: tail.name }, 0)?.status !== 'rejected',
  );
  return { ...graph, triples };
}

export async function extractGraph(
  request: {
    graphFile: string;
    modelDirectory: string;
    source: InputFile | string;
    minConfidence?: number;
    directory: string;
  },
  controls: RunControls,
): Promise<Extraction> {
  const { source, minConfidence } = request;
  const model = await relext.RelationModel.load(request.modelDirectory);
  const warnings: Message[] = [];
  const reading = {
    signal: controls.signal,
    onWarning: (warning: Message) => warnings.push(warning),
  };
  const extracted = await model.extract(readSourceDocuments(source, reading), {
    minConfidence,
    ...controls,
  });
  await writeJson(join(request.directory, GRAPH_FILE), extracted);
  const graph = await omitRejected(extracted, request.graphFile);
  const triples = graph.triples.slice(0, MAX_DISPLAYED_TRIPLES);
  const markText = textMarker({ ...graph, triples });
  const documents: Extraction['documents'][number][] = [];
  let remainingCharacters = MAX_DISPLAYED_CHARACTERS;
  for await (const { id, text } of readSourceDocuments(source)) {
    documents.push({ id, passages: markText({ id, text: text.slice(0, remainingCharacters) }) });
    if ((remainingCharacters -= text.length) < 0) break;
  }
  return {
    ...createWarningFields([...warnings, ...graph.warningDetails]),
    sentences: graph.sentences,
    totalTriples: graph.triples.length,
    isCut: remainingCharacters < 0 || triples.length < graph.triples.length,
    entities: [...new Set(triples.flatMap(({ head, tail }) => [head, tail]))].map(
      ({ id, name }) => ({ id, name }),
    ),
    triples: triples.map(({ head, relation, tail, confidence }) => ({
      head: head.id,
      relation,
      tail: tail.id,
      confidence,
    })),
    documents,
  };
}

export async function writeTriples({
  directory,
  graphFile,
  file,
}: {
  graphFile: string;
  directory: string;
  file: string;
}): Promise<void> {
  const extracted = await readJson(join(directory, GRAPH_FILE), storedGraph);
  await writeGraph(file, await omitRejected(extracted, graphFile));
}
