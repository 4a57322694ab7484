// The type of a document, its validation, and the page of an offset.
import type { ErrorLocation } from '@fewlabel/core';
import { createDataError, getTypeName } from '../input/errors.js';
import { isObject, parseScalar, type Fields } from '../input/fields.js';
import { messages } from '../messages/index.js';

/** A document with its id. */
export interface TextDocument {
  /** What evidence and distant examples name as their `document`. For a file, its path. */
  readonly id: string;
  /** The text, which offsets refer to. */
  readonly text: string;
  /** The code point offset at which each page starts. Absent in a format without fixed pages. */
  readonly pageOffsets?: readonly number[];
}

/** A text, with or without an id. The default id is the document's index, from 1. */
export type DocumentInput = string | (Omit<TextDocument, 'id'> & { readonly id?: string });

/** Documents in an array or in any other iterable, which may be asynchronous. */
export type Documents = Iterable<DocumentInput> | AsyncIterable<DocumentInput>;

function isIterableObject(value: unknown): boolean {
  return (
    typeof value === 'object' &&
    value !== null &&
    (Symbol.iterator in value || Symbol.asyncIterator in value)
  );
}

function parsePageOffsets(value: unknown, location: ErrorLocation): number[] {
  const isValid =
    Array.isArray(value) &&
    value.every((offset, index) => Number.isInteger(offset) && offset >= (value[index - 1] ?? 0));
  if (isValid) return value;
  throw createDataError(messages.invalidPageOffsets(), location);
}

/**
 * Validates documents one at a time, and gives each an id.
 *
 * @param documents - Strings or `{ id?, text, pageOffsets? }` objects.
 * @returns The documents as `{ id, text, pageOffsets? }`.
 * @throws `INVALID_DATA` if `documents` is not iterable, or an item has no text or invalid `pageOffsets`.
 * @example
 * await Array.fromAsync(checkDocuments(['It rained.'])); // [{ id: '1', text: 'It rained.' }]
 */
export async function* checkDocuments(documents: Documents): AsyncGenerator<TextDocument> {
  if (!isIterableObject(documents))
    throw createDataError(messages.expectedDocuments({ type: getTypeName(documents) }));
  let row = 0;
  for await (const document of documents) {
    const location = { row: ++row };
    const { id, text, pageOffsets }: Fields = isObject(document) ? document : { text: document };
    if (typeof text !== 'string')
      throw createDataError(messages.invalidDocument({ type: getTypeName(text) }), location);
    yield {
      id: parseScalar(id, 'id', location) ?? String(row),
      text,
      ...(pageOffsets !== undefined && { pageOffsets: parsePageOffsets(pageOffsets, location) }),
    };
  }
}

/**
 * Finds the page that contains an offset.
 *
 * @param document - A document from `readDocuments`.
 * @param offset - A code point offset in its text.
 * @returns The page's number from 1, or `undefined` for a document without pages.
 * @example
 * findPageNumber({ pageOffsets: [0, 120] }, 150); // 2
 */
export function findPageNumber(
  document: Pick<TextDocument, 'pageOffsets'>,
  offset: number,
): number | undefined {
  const { pageOffsets = [] } = document;
  let [pageNumber, upperBound] = [0, pageOffsets.length];
  while (pageNumber < upperBound) {
    const middle = (pageNumber + upperBound) >>> 1;
    if (pageOffsets[middle] <= offset) pageNumber = middle + 1;
    else upperBound = middle;
  }
  return pageNumber || undefined;
}
