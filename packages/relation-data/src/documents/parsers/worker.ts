// The entry point of the thread that parses documents. Each library loads with its first file.
import { parentPort } from 'node:worker_threads';
import { FewlabelError, serializeError } from '@fewlabel/core';
import { sizeOfFile } from '@fewlabel/table-io';
import { checkLimit } from '../../input/limits.js';
import { readFullText } from '../../input/text-files.js';
import { messages } from '../../messages/index.js';
import type { ParsedDocument, ParseReply, ParseRequest } from './parsed-document.js';

const MAX_REASON_LENGTH = 200;

function sendReply(reply: ParseReply): void {
  parentPort?.postMessage(reply);
}

async function parseFile({ format, file, encoding }: ParseRequest): Promise<ParsedDocument> {
  if (format === 'HTML' || format === 'Markdown') {
    const markup = await readFullText(file, encoding, 'markupBytes');
    const paragraphs =
      format === 'HTML'
        ? (await import('./html.js')).extractParagraphs(markup, file)
        : (await import('./markdown.js')).extractMarkdownParagraphs(markup, file);
    return { text: paragraphs.join('\n\n') };
  }
  checkLimit('documentBytes', await sizeOfFile(file), { file });
  if (format === 'DOCX') return (await import('./docx.js')).parseDocx(file);
  return (await import('./pdf.js')).parsePdf(file, () => sendReply({ kind: 'pageRead' }));
}

function explainParseError(error: unknown, { format, file }: ParseRequest): FewlabelError {
  if (error instanceof FewlabelError) return error;
  const detail = error instanceof Error ? error.message : String(error);
  const reason = detail.slice(0, MAX_REASON_LENGTH).replace(/\s+/g, ' ');
  return new FewlabelError('UNREADABLE_FILE', messages.corruptDocument({ format, reason }), {
    file,
  });
}

parentPort?.on('message', (request: ParseRequest) => {
  parseFile(request).then(
    (document) => sendReply({ kind: 'document', document }),
    (error: unknown) =>
      sendReply({ kind: 'error', error: serializeError(explainParseError(error, request)) }),
  );
});
