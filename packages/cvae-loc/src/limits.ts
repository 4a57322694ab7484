// The maximum input sizes.
import { FewlabelError, type ErrorLocation } from '@fewlabel/core';
import { INSPECTION_LIMITS } from '@fewlabel/inspection';
import { VIDEO_LIMITS } from '@fewlabel/video-io';
import { messages } from './messages.js';

/** The maximum input sizes. A larger input is rejected with `LIMIT_EXCEEDED`. */
export const LIMITS = {
  ...VIDEO_LIMITS,
  ...INSPECTION_LIMITS,
  /** Features per snippet. */
  featureWidth: 16_384,
  /** Labels per model. */
  labels: 1000,
  /** Snippets that a model stores for the corrections that it has learned. */
  correctedSnippets: 50_000,
} as const;

const LIMIT_MESSAGES = {
  featureWidth: messages.tooManyFeatures,
  labels: messages.tooManyLabels,
  correctedSnippets: messages.tooManyCorrectedSnippets,
};

export function checkLimit(
  name: keyof typeof LIMIT_MESSAGES,
  count: number,
  location?: ErrorLocation,
): void {
  const limit = LIMITS[name];
  if (count > limit)
    throw new FewlabelError('LIMIT_EXCEEDED', LIMIT_MESSAGES[name]({ count, limit }), location);
}
