// The messages between `DocumentParser` and its worker thread.
import type { Message, SerializedError } from '@fewlabel/core';
import { CodePoints } from '../../text/code-points.js';
import type { TextDocument } from '../document.js';

export interface ParseRequest {
  readonly format: 'PDF' | 'DOCX' | 'HTML' | 'Markdown';
  readonly file: string;
  readonly encoding?: string;
}

export interface ParsedDocument extends Omit<TextDocument, 'id'> {
  readonly warning?: Message;
}

export type ParseReply =
  | { readonly kind: 'pageRead' }
  | { readonly kind: 'document'; readonly document: ParsedDocument }
  | { readonly kind: 'error'; readonly error: SerializedError };

/** Concatenates the pages without a separator, since a page may end inside a word. */
export function joinPages(pages: readonly string[]): ParsedDocument {
  let offset = 0;
  const pageOffsets = pages.map((page) => {
    const start = offset;
    offset += new CodePoints(page).toCodePoint(page.length);
    return start;
  });
  return { text: pages.join(''), pageOffsets };
}
