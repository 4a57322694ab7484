// The time to read PDF and DOCX files into a project graph, and the latency of its pages with 100,000 triples.
import { execFileSync } from 'node:child_process';
import { copyFileSync, createWriteStream, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Random } from '@fewlabel/core';
import { entityId, isNoRelation, ProjectGraph, readExamples } from '@fewlabel/relation-data';
import type { GraphEntity, GraphTriple, ReviewedTriple } from '@fewlabel/relation-data';
import { ZipFile } from 'yazl';
import { readDataset } from '../data/relations.js';
import { argv } from '../harness/arguments.js';
import { createOutputPath, createTempDirectory } from '../harness/files.js';
import { CLI_PATH, runCommand } from '../harness/processes.js';
import { isSelected, resolveInput } from '../harness/settings.js';
import { computeMedian, timeCall } from '../harness/timing.js';
import { formatNumber, formatValue, toSeconds, type Rows } from '../reporting/values.js';
import { createTimingRow } from './comparison.js';
import { ServerProcess } from './server-process.js';

const [FILE_COUNT, PAGES_PER_FILE] = [20, 50];
/** About 550 words on a page. */
const [PARAGRAPHS_PER_PAGE, SENTENCES_PER_PARAGRAPH] = [6, 5];
const [TRIPLE_COUNT, SENTENCES_PER_DOCUMENT, REQUEST_COUNT] = [100_000, 50, 15];

/** The paragraphs of each page, as XML text. */
async function createPages(): Promise<string[][]> {
  const { train } = await readDataset('SemEval');
  const sentences = train.map(({ text }) => text.replace(/[&<]/g, (c) => `&#${c.charCodeAt(0)};`));
  return Array.from({ length: PAGES_PER_FILE }, () =>
    Array.from({ length: PARAGRAPHS_PER_PAGE }, () =>
      sentences.splice(0, SENTENCES_PER_PARAGRAPH).join(' '),
    ),
  );
}

/** Chromium prints the PDF, so that it has embedded fonts and positioned glyphs. */
async function writePdf(file: string, pages: string[][]): Promise<void> {
  const html = createOutputPath('pages.html');
  const body = pages.map((page) => `<div style="break-after:page"><p>${page.join('<p>')}</div>`);
  writeFileSync(html, `<meta charset="utf-8"><body style="font:10pt serif">${body.join('')}`);
  const flags = [
    '--headless',
    '--no-sandbox',
    '--disable-gpu',
    `--user-data-dir=${createTempDirectory()}`,
  ];
  execFileSync(process.env.CHROMIUM ?? 'chromium', [...flags, `--print-to-pdf=${file}`, html], {
    stdio: 'ignore',
  });
}

/** Every five words are a formatted run, as in an edited Word file. */
async function writeDocx(file: string, pages: string[][]): Promise<void> {
  const formatRun = (text: string): string =>
    `<w:r><w:rPr><w:rFonts w:ascii="Calibri"/><w:lang w:val="en-US"/></w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
  const body = pages
    .flat()
    .map((text) => `<w:p>${text.replace(/(?:\S+\s*){1,5}/g, formatRun)}</w:p>`);
  const xml = `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body.join('')}</w:body></w:document>`;
  const archive = new ZipFile();
  archive.addBuffer(Buffer.from(xml), 'word/document.xml');
  archive.end();
  await pipeline(archive.outputStream, createWriteStream(file));
}

async function* measureReading(): Rows {
  for (const [format, writeDocument] of Object.entries({ PDF: writePdf, DOCX: writeDocx })) {
    const task = `\`relext graph add\`, ${formatNumber(FILE_COUNT * PAGES_PER_FILE)} pages of ${format}`;
    if (!isSelected(task)) continue;
    const directory = createTempDirectory();
    const getPath = (index: number): string => join(directory, `${index}.${format.toLowerCase()}`);
    await writeDocument(getPath(0), await createPages());
    for (let index = 1; index < FILE_COUNT; index++) copyFileSync(getPath(0), getPath(index));
    const run = runCommand(
      argv`relext graph add ${directory} --graph ${createOutputPath(`${format}.graph`)}`,
    );
    yield createTimingRow(task, run, `${FILE_COUNT} files`);
  }
}

/** Repeats DuIE's annotated sentences, with a number after each name, and gives their triples random confidences. */
async function writeLargeGraph(file: string): Promise<void> {
  const { examples } = await readExamples(resolveInput('data', 'relext/duie/train.jsonl'));
  const related = examples.filter(({ relation = '' }) => !isNoRelation(relation));
  const sentences = [...Map.groupBy(related, ({ text }) => text)];
  const [random, keys] = [new Random(0), new Set<string>()];
  const documents: { id: string; text: string; triples: GraphTriple[] }[] = [];
  for (let index = 0; keys.size < TRIPLE_COUNT; index++) {
    if (index % SENTENCES_PER_DOCUMENT === 0)
      documents.push({ id: `${documents.length}.txt`, text: '', triples: [] });
    const [[text, rows], document] = [
      sentences[index % sentences.length],
      documents[documents.length - 1],
    ];
    const createEntity = (form: string): GraphEntity => {
      const name = `${form} ${Math.floor(index / sentences.length)}`;
      return { id: entityId(name), name, aliases: [] };
    };
    for (const { h, relation = '', t } of rows) {
      const [head, tail, confidence] = [
        createEntity(h.name),
        createEntity(t.name),
        random.uniform(),
      ];
      const evidence = [
        { document: document.id, offset: [...document.text].length, text, h, t, confidence },
      ];
      document.triples.push({ head, relation, tail, confidence, evidence });
      if (head.id !== tail.id) keys.add(`${head.id} ${relation} ${tail.id}`);
    }
    document.text += `${text}\n\n`;
  }
  const graph = await ProjectGraph.open(file, { create: true });
  await graph.setSource({ id: 'duie' }, documents);
  await graph.extract({
    model: 'annotations',
    extract: async (batch) => ({
      entities: [],
      triples: batch.flatMap(({ id }) => documents[parseInt(id)].triples),
    }),
  });
}

async function* measurePages(): Rows {
  const data = createTempDirectory();
  await using server = await ServerProcess.start(
    argv`${process.execPath} ${CLI_PATH} serve --port 0 --json --data ${data}`,
  );
  const project = await server.createProject('relations');
  await writeLargeGraph(join(data, 'projects', project, 'graph.sqlite'));
  const path = `/relations/${project}/project-graph`;
  const getJson = <Result>(route: string, query = {}): Promise<Result> =>
    server.sendRequest('GET', `${path}${route}?${new URLSearchParams(query)}`);
  const opening = await timeCall(() =>
    getJson<{ triples: ReviewedTriple[] }>('/triples', { count: 100 }),
  );
  yield createTimingRow(
    'Open a graph of 100,000 triples',
    { seconds: opening.seconds, megabytes: server.megabytes },
    'once',
  );
  const { triples } = opening.result;
  const decideTriple = (
    { head, relation, tail }: ReviewedTriple,
    fields: object,
  ): Promise<unknown> =>
    server.sendRequest('POST', `${path}/decisions`, {
      decisions: [{ head: head.id, relation, tail: tail.id, ...fields }],
    });
  const undoDecision = (id: number): Promise<unknown> =>
    server.sendRequest('DELETE', `${path}/decisions/${id}`).then(() => getJson('/triples'));
  const requests: Record<string, (index: number) => Promise<unknown>> = {
    'A page of triples': (index) =>
      getJson('/triples', { offset: 5000 * index, order: 'ascending' }),
    'The counts': () => getJson(''),
    'Search by name': (index) =>
      getJson('/triples', { search: triples[index].head.name.slice(0, 2) }),
    'A neighbourhood of distance 2': (index) =>
      getJson('/view', { entity: triples[index].tail.id, depth: 2 }),
    '5,000 triples to draw': () => getJson('/view'),
    'A page of sentences': (index) => getJson('/sentences', { offset: 20 * index }),
    'Reject, and the next page': (index) =>
      decideTriple(triples[index], { action: 'reject' }).then(() => getJson('/triples')),
    'Relabel, and the next page': (index) =>
      decideTriple(triples[REQUEST_COUNT + index], { action: 'relabel', newRelation: 'new' }).then(
        () => getJson('/triples'),
      ),
    'Undo a relabelling, and the next page': (index) => undoDecision(2 * REQUEST_COUNT - index),
    'Undo a rejection, and the next page': (index) => undoDecision(REQUEST_COUNT - index),
  };
  for (const [task, sendRequest] of Object.entries(requests)) {
    const times: number[] = [];
    for (let index = 0; index < REQUEST_COUNT; index++)
      times.push((await timeCall(() => sendRequest(index))).seconds);
    const note = `median of ${REQUEST_COUNT}; slowest ${formatValue(toSeconds(Math.max(...times)))}`;
    yield createTimingRow(task, { seconds: computeMedian(times) }, note);
  }
}

export async function* measureProjectGraph(): Rows {
  yield* measureReading();
  if (isSelected('100,000 triples')) yield* measurePages();
}
