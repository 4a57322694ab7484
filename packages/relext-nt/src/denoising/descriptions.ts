// Relation descriptions and example phrases, as labelled contexts for the denoiser.
import { FewlabelError } from '@fewlabel/core';
import * as z from 'zod';
import type { ClassList } from '../classifier/class-list.js';
import { messages } from '../messages.js';
import type { PairContext } from './context-features.js';

const [MAX_DESCRIPTIONS, MAX_DESCRIPTION_LENGTH] = [10_000, 1000];
const PLACEHOLDER = /\{\s*(head|tail)\s*\}/i;

export const descriptionsOption = z
  .array(
    z.strictObject({
      /** A label of the examples. */
      relation: z.string().trim().min(1),
      /** A phrase that states it, such as `{tail}, the founder of {head}`. Without placeholders, the words from head to tail. */
      description: z.string().trim().min(1).max(MAX_DESCRIPTION_LENGTH),
    }),
  )
  .max(MAX_DESCRIPTIONS)
  .readonly();

export type Descriptions = z.output<typeof descriptionsOption>;

/** An example phrase of a relation. */
export interface LabelledContext {
  readonly context: PairContext;
  readonly label: number;
}

function parseDescription(description: string): PairContext {
  const segments = description.split(PLACEHOLDER);
  if (segments.length === 1)
    return { before: '', between: description, after: '', isHeadFirst: true };
  const [before, first, between, second, after] = segments;
  if (segments.length !== 5 || first.toLowerCase() === second.toLowerCase())
    throw new FewlabelError('INVALID_OPTION', messages.invalidPlaceholders({ description }));
  return { before, between, after, isHeadFirst: first.toLowerCase() === 'head' };
}

export function parseDescriptions(
  descriptions: Descriptions,
  classes: ClassList,
): LabelledContext[] {
  return descriptions.map(({ relation, description }) => {
    const label = classes.findIndex(relation);
    if (label >= 0) return { context: parseDescription(description), label };
    throw new FewlabelError(
      'INVALID_OPTION',
      messages.unknownOptionLabel({
        option: 'descriptions',
        label: relation,
        labels: classes.names,
      }),
    );
  });
}
