// Extracts the text layer of a PDF with PDF.js. Nothing is rendered, and no script is loaded.
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { FewlabelError } from '@fewlabel/core';
import { getDocument, VerbosityLevel } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { checkLimit } from '../../input/limits.js';
import { messages } from '../../messages/index.js';
import { joinPages, type ParsedDocument } from './parsed-document.js';
import { removeRunningHeaders } from './pdf-headers.js';
import { groupLines, type PdfLine } from './pdf-lines.js';
import { reflowPages } from './pdf-paragraphs.js';

/** The text that scanning software adds to an image: a page number or its own name. */
const SCANNER_STAMP = /^(?:[\d\s\p{P}]*|scanned (?:by|with) .{1,30}|.{0,10}扫描全能王.{0,10})$/iu;
const UNMAPPED_CHARACTERS = /[\p{Cc}\p{Co}\uFFFD]/gu;
const MAX_UNMAPPED_FRACTION = 0.3;

/** PDF.js requires a trailing slash on every platform. */
function getAssetDirectory(name: string): string {
  return `${fileURLToPath(new URL(name, import.meta.resolve('pdfjs-dist/package.json')))}/`;
}

async function readPages(file: string, onPageRead: () => void): Promise<PdfLine[][]> {
  const { buffer, byteOffset, length } = await readFile(file);
  const task = getDocument({
    data: new Uint8Array(buffer, byteOffset, length),
    // Chinese fonts that are not embedded need the predefined character maps.
    cMapUrl: getAssetDirectory('cmaps'),
    standardFontDataUrl: getAssetDirectory('standard_fonts'),
    useWorkerFetch: false,
    enableXfa: false,
    verbosity: VerbosityLevel.ERRORS,
  });
  try {
    const pdf = await task.promise;
    checkLimit('pdfPages', pdf.numPages, { file });
    const pages: PdfLine[][] = [];
    for (let pageIndex = 0; pageIndex < pdf.numPages; pageIndex++) {
      const page = await pdf.getPage(pageIndex + 1);
      const { items } = await page.getTextContent();
      const textItems = items.filter((item) => 'str' in item);
      pages.push(groupLines(textItems, page.view, pageIndex));
      page.cleanup();
      onPageRead();
    }
    return pages;
  } catch (error) {
    if (error instanceof Error && error.name === 'PasswordException')
      throw new FewlabelError('UNREADABLE_FILE', messages.encryptedPdf(), { file });
    throw error;
  } finally {
    await task.destroy();
  }
}

function classifyPage(lines: readonly PdfLine[]): 'text' | 'empty' | 'unmapped' {
  if (lines.every(({ text }) => SCANNER_STAMP.test(text))) return 'empty';
  const text = lines.map((line) => line.text).join('');
  const mappedFraction = text.replace(UNMAPPED_CHARACTERS, '').length / text.length;
  return 1 - mappedFraction > MAX_UNMAPPED_FRACTION ? 'unmapped' : 'text';
}

export async function parsePdf(file: string, onPageRead: () => void): Promise<ParsedDocument> {
  const pages = removeRunningHeaders(await readPages(file, onPageRead));
  const kinds = pages.map(classifyPage);
  if (!kinds.includes('text')) {
    const detail = kinds.includes('unmapped')
      ? messages.undecodablePdf()
      : messages.scannedPdf({ pageCount: pages.length });
    throw new FewlabelError('UNREADABLE_FILE', detail, { file });
  }
  const unreadPages = kinds.flatMap((kind, index) => (kind === 'text' ? [] : index + 1));
  return {
    ...joinPages(reflowPages(pages.map((lines, index) => (kinds[index] === 'text' ? lines : [])))),
    ...(unreadPages.length > 0 && { warning: messages.pagesWithoutText({ pages: unreadPages }) }),
  };
}
