// Writes a knowledge graph in the format of a file's extension. `GRAPH_FORMATS` lists the formats.
import { writeFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { parseOptions, withMessage, writeOutputFile } from '@fewlabel/core';
import { writeTable } from '@fewlabel/table-io';
import * as z from 'zod';
import { messages } from '../messages/index.js';
import { checkOutputFiles, writeOptions, type WriteOptions } from '../output.js';
import type { KnowledgeGraph } from './graph.js';
import { formatNodes, formatRelationships } from './neo4j.js';

/** The options of `writeGraph`. */
export interface GraphOptions extends WriteOptions {
  /** The prefix of the IRIs of entities, relations and types in Turtle. Default: `urn:fewlabel:graph/`. */
  readonly baseIri?: string;
}

const BASE_IRI = /^[a-z][a-z\d+.-]*:[^\s\p{C}<>"{}|\\^`]*[/#:]$/iu;
const CHUNK_LENGTH = 2 ** 16;

const graphOptions = writeOptions.extend({
  baseIri: z
    .string()
    .refine((iri) => BASE_IRI.test(iri), withMessage(messages.invalidBaseIri()))
    .default('urn:fewlabel:graph/'),
});

type GraphSettings = z.output<typeof graphOptions>;

interface GraphFormat {
  /** The paths of the side files, which are checked and written with the main file. */
  getSideFiles?(file: string): string[];
  /** `files` is the main file, then the side files. */
  write(files: readonly string[], graph: KnowledgeGraph, settings: GraphSettings): Promise<void>;
}

/** Concatenates short strings, since `writeFile` makes one system call per string. */
function* joinIntoChunks(strings: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const string of strings) {
    chunk += string;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

/** Flushes every file before renaming any, so that a full disk leaves all the old files. */
function writeTextFiles(
  [file, ...otherFiles]: readonly string[],
  [content, ...otherContents]: readonly Iterable<string>[],
  settings: GraphSettings,
): Promise<void> {
  return writeOutputFile(
    file,
    async (handle) => {
      await writeFile(handle, joinIntoChunks(content));
      if (otherFiles.length === 0) return;
      await handle.sync();
      await writeTextFiles(otherFiles, otherContents, settings);
    },
    { overwrite: settings.overwrite },
  );
}

const JSONL: GraphFormat = {
  write: (files, { triples }, settings) =>
    writeTextFiles(
      files,
      [triples.values().map((triple) => `${JSON.stringify(triple)}\n`)],
      settings,
    ),
};

/** For a spreadsheet: table-io guards the cells that would be evaluated as formulas. */
const TRIPLE_TABLE: GraphFormat = {
  write: ([file], { triples }, { overwrite }) => {
    const columns = [
      'head',
      'relation',
      'tail',
      'head_type',
      'tail_type',
      'confidence',
      'document',
      'page',
      'sentence',
      ...(triples[0]?.status ? ['status'] : []),
    ];
    const rows = triples.map(({ head, relation, tail, confidence, status, evidence }) => {
      const best = evidence.find((item) => item.confidence === confidence) ?? evidence.at(0);
      const types = [head.type ?? '', tail.type ?? ''];
      return [
        head.name,
        relation,
        tail.name,
        ...types,
        confidence,
        best?.document ?? '',
        best?.page ?? '',
        best?.text ?? '',
        ...(triples[0].status ? [status ?? ''] : []),
      ];
    });
    return writeTable(file, columns, [rows], { overwrite });
  },
};

const GRAPH_FORMATS: Readonly<Record<string, GraphFormat>> = {
  '.jsonl': JSONL,
  '.ndjson': JSONL,
  '.tsv': TRIPLE_TABLE,
  '.csv': {
    getSideFiles: (file) => [file.replace(/\.csv$/i, '.nodes$&')],
    write: (files, graph, settings) =>
      writeTextFiles(files, [formatRelationships(graph), formatNodes(graph)], settings),
  },
  '.ttl': {
    write: async (files, graph, settings) => {
      const { formatTurtle } = await import('./turtle.js');
      await writeTextFiles(files, [formatTurtle(graph, settings.baseIri)], settings);
    },
  },
};

function findGraphFormat(file: string): GraphFormat | undefined {
  return GRAPH_FORMATS[extname(file).toLowerCase()];
}

/**
 * Checks a path as `writeGraph` does, so that a caller can fail before a long extraction.
 *
 * @param file - The output path.
 * @param options - As for `writeGraph`.
 * @returns The files that `writeGraph` would write, including the Neo4j nodes file.
 * @throws `UNSAFE_OUTPUT` if writing any of them would lose data; `INVALID_OPTION` for an unsupported
 * extension, an invalid `baseIri` or a path that cannot be written.
 * @example
 * await checkGraphDestination('graph.csv'); // ['graph.csv', 'graph.nodes.csv']
 */
export async function checkGraphDestination(
  file: string,
  options?: GraphOptions,
): Promise<string[]> {
  const files = [file, ...(findGraphFormat(file)?.getSideFiles?.(file) ?? [])];
  await checkOutputFiles(files, Object.keys(GRAPH_FORMATS), parseOptions(graphOptions, options));
  return files;
}

/**
 * Writes a graph atomically, in the format of the file's extension.
 *
 * @param file - `.jsonl` or `.ndjson`; `.ttl` for Turtle; `.tsv` for a spreadsheet; or `.csv` for Neo4j,
 * with the nodes in `<name>.nodes.csv`.
 * @param graph - The graph to write.
 * @param options - Which existing files may be replaced, and Turtle's base IRI.
 * @returns The files that were written.
 * @throws As `checkGraphDestination` does, before any file is changed; `DISK_FULL`.
 * @example
 * await writeGraph('graph.csv', graph); // ['graph.csv', 'graph.nodes.csv']
 */
export async function writeGraph(
  file: string,
  graph: KnowledgeGraph,
  options?: GraphOptions,
): Promise<string[]> {
  const files = await checkGraphDestination(file, options);
  await findGraphFormat(file)?.write(files, graph, parseOptions(graphOptions, options));
  return files;
}
