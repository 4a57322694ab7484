// Extracts the text of a DOCX file, with tracked changes accepted and each note after its paragraph.
import { createReadStream } from 'node:fs';
import { buffer, text as readStreamText } from 'node:stream/consumers';
import { FewlabelError } from '@fewlabel/core';
import mammoth from 'mammoth';
import yauzl from 'yauzl';
import yazl from 'yazl';
import { checkLimit } from '../../input/limits.js';
import { messages } from '../../messages/index.js';
import { extractParagraphs } from './html.js';
import { joinPages, type ParsedDocument } from './parsed-document.js';

const COMPOUND_FILE_SIGNATURE = 'd0cf11e0';
const XML_PART = /^(?!customXml\/|word\/(?:charts|diagrams|glossary|theme)\/).*\.(?:xml|rels)$/i;
const MAIN_PART = /^word\/document\d*\.xml$/i;

/** Noncharacters that carry positions through the conversion to HTML and then to text. */
const [PAGE_MARK, NOTE_MARK] = ['\uFDD0', '\uFDD1'];
const MARKED_NOTE_ID = /\uFDD1([^\uFDD1]*)\uFDD1/g;

const NOTE_REFERENCE = /<sup><a href="#((?:foot|end)note-[^"]*)"[^>]*>\[\d+\]<\/a><\/sup>/g;
const NOTE_START = /<li id="((?:foot|end)note-[^"]*)">/;
const NOTE_BACKLINK = /<a href="#(?:foot|end)note-ref-[^"]*">↑<\/a>/g;

async function readXmlParts(file: string): Promise<Map<string, string>> {
  const parts = new Map<string, string>();
  const archive = await yauzl.openPromise(file, { autoClose: false });
  try {
    checkLimit('docxEntries', archive.entryCount, { file });
    let byteCount = 0;
    for await (const entry of archive.eachEntry()) {
      if (!XML_PART.test(entry.fileName)) continue;
      // yauzl aborts a stream that exceeds its declared size, so checking that size is sufficient.
      checkLimit('markupBytes', (byteCount += entry.uncompressedSize), { file });
      parts.set(entry.fileName, await readStreamText(await archive.openReadStreamPromise(entry)));
    }
  } finally {
    archive.close();
  }
  return parts;
}

/** mammoth drops the text of simple fields and ruby, includes hidden runs, and ignores page breaks. */
function rewritePart(name: string, xml: string): string {
  return xml
    .replace(/[\uFDD0\uFDD1]/g, '')
    .replace(/<w:rt>[^]*?<\/w:rt>|<\/?w:(?:fldSimple|ruby|rubyBase)(?:\s[^<>]*)?>/g, '')
    .replace(/<w:vanish(?: w:val="(?:1|true|on)")? ?\/>/g, '<w:strike/>')
    .replace(
      /<w:lastRenderedPageBreak ?\/>/g,
      MAIN_PART.test(name) ? `<w:t>${PAGE_MARK}</w:t>` : '',
    );
}

/** mammoth inflates without a limit, so it gets an uncompressed archive of the checked parts. */
async function convertToHtml(parts: ReadonlyMap<string, string>): Promise<string> {
  const archive = new yazl.ZipFile();
  for (const [name, xml] of parts)
    archive.addBuffer(Buffer.from(rewritePart(name, xml)), name, { compress: false });
  archive.end();
  const { value } = await mammoth.convertToHtml(
    { buffer: await buffer(archive.outputStream) },
    {
      externalFileAccess: false,
      includeEmbeddedStyleMap: false,
      convertImage: mammoth.images.imgElement(() => Promise.resolve({ src: '' })),
    },
  );
  return value;
}

function extractText(html: string, file: string): string {
  const [body, ...idsAndNotes] = html
    .replace(NOTE_REFERENCE, `${NOTE_MARK}$1${NOTE_MARK}`)
    .replace(NOTE_BACKLINK, '')
    .split(NOTE_START);
  const notes = new Map<string, string[]>();
  for (let index = 0; index < idsAndNotes.length; index += 2)
    notes.set(idsAndNotes[index], extractParagraphs(idsAndNotes[index + 1], file));
  const takeNote = (id: string): string[] => {
    const note = notes.get(id) ?? [];
    notes.delete(id);
    return note;
  };
  return extractParagraphs(body, file)
    .flatMap((paragraph) => [
      paragraph,
      ...paragraph.matchAll(MARKED_NOTE_ID).flatMap(([, id]) => takeNote(id)),
    ])
    .join('\n\n')
    .replace(MARKED_NOTE_ID, '');
}

export async function parseDocx(file: string): Promise<ParsedDocument> {
  const signature = await buffer(createReadStream(file, { end: 3 }));
  if (signature.toString('hex') === COMPOUND_FILE_SIGNATURE)
    throw new FewlabelError('UNREADABLE_FILE', messages.compoundFileDocx(), { file });
  const parts = await readXmlParts(file);
  const pages = extractText(await convertToHtml(parts), file).split(PAGE_MARK);
  // Word records where its last layout broke the pages, but not always completely.
  const declaredPageCount = /<Pages>(\d+)</.exec(parts.get('docProps/app.xml') ?? '')?.[1];
  const hasPages = pages.length > 1 && pages.length === Number(declaredPageCount);
  return hasPages ? joinPages(pages) : { text: pages.join('') };
}
