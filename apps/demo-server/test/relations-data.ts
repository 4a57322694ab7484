// Synthetic documents and triples for the relation tests, in the words that the tiny encoder knows.
import * as builders from '../../../packages/relation-data/test/document-builders.js';

const THINGS = 'storm flood fire smoke virus fever box bag'.split(' ');

const PAIRS = THINGS.flatMap((first, i) =>
  THINGS.slice(i + 1).map((second, j) => ({
    names: j % 4 < 2 ? [first, second] : [second, first],
    isRelated: j % 2 === 0,
  })),
);

export function createSentences(start: string): string[] {
  return PAIRS.map(
    ({ names, isRelated }) => `${start} ${names.join(isRelated ? ' caused the ' : ' and the ')}.`,
  );
}

export function createTriples(relation: string): string {
  const rows = PAIRS.filter(({ isRelated }) => isRelated).map(
    ({ names }) => `${names},${relation}`,
  );
  return ['head,tail,relation', ...rows].join('\n');
}

/** The PDF's third page has no text, as if it were scanned. */
export async function createDocuments() {
  const { buildDocx, buildPdf, createParagraph, createRun, drawLines } = builders;
  const lines = createSentences('The');
  const paragraphs = createSentences('A').map((text) => createParagraph(createRun(text)));
  return {
    'a.pdf': buildPdf([drawLines(lines.slice(0, 14)), drawLines(lines.slice(14)), '']),
    'b.docx': await buildDocx(paragraphs.join('')),
    'c.md': `# Notes\n\n${createSentences('Today **the**').join('\n\n')}`,
  };
}
