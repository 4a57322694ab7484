// Parses the <e1> and <e2> tags of a sentence.
import type { ErrorLocation } from '@fewlabel/core';
import { createDataError } from '../input/errors.js';
import type { Fields } from '../input/fields.js';
import { messages } from '../messages/index.js';
import { CodePoints } from '../text/code-points.js';

const TAG = /<\/?e[12]>/gi;

export function hasMarkup(text: string): boolean {
  return text.search(TAG) >= 0;
}

/** Returns the text without tags, e1 as the head and e2 as the tail. The two may nest or overlap. */
export function parseMarkup(
  taggedText: string,
  location: ErrorLocation,
): { text: string; h: Fields; t: Fields } {
  const offsets = new Map<string, number>();
  let removedLength = 0;
  const text = taggedText.replace(TAG, (tag, offset: number) => {
    if (offsets.has(tag.toLowerCase()))
      throw createDataError(messages.duplicateTag({ tag }), location);
    offsets.set(tag.toLowerCase(), offset - removedLength);
    removedLength += tag.length;
    return '';
  });
  const points = new CodePoints(text);
  const [h, t] = ['e1', 'e2'].map((tagName) => {
    const [start, end] = [offsets.get(`<${tagName}>`), offsets.get(`</${tagName}>`)];
    if (start !== undefined && end !== undefined && start < end)
      return { pos: points.toPos([start, end]) };
    throw createDataError(messages.missingTag({ tagName }), location);
  });
  return { text, h, t };
}
