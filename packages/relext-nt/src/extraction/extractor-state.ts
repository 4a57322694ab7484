// What a model stores for extraction, and its schema.
import { namedValuesSchema, type NamedValues } from '@fewlabel/nn-runtime';
import type { EntityRecord, RelationTypes } from '@fewlabel/relation-data';
import * as z from 'zod';
import type { Calibration } from './calibration.js';

interface ExtractorKnowledge {
  readonly entities: readonly EntityRecord[];
  readonly relationTypes: readonly RelationTypes[];
  /** The fitted default threshold. */
  readonly minConfidence?: number;
}

export interface SpanExtractorState extends ExtractorKnowledge {
  /** The classes of the type head. */
  readonly entityTypes: readonly string[];
  readonly calibration: Calibration;
  /** Adapters and span heads on the classifier's encoder, if the classifier is not itself the span network. */
  readonly parameters?: NamedValues;
}

/** An extractor that was trained in format 1. */
export interface TaggerState extends ExtractorKnowledge {
  readonly adapters: NamedValues;
  readonly heads: NamedValues;
}

export type ExtractorState = SpanExtractorState | TaggerState;

const optionalText = z.string().optional();
const knowledgeSchema = z.object({
  entities: z.array(
    z.object({
      name: z.string(),
      id: optionalText,
      aliases: z.array(z.string()).optional(),
      type: optionalText,
    }),
  ),
  relationTypes: z.array(
    z.object({ relation: z.string(), headType: optionalText, tailType: optionalText }),
  ),
  minConfidence: z.number().gt(0).max(1).optional(),
});

export const extractorSchema = z.union([
  knowledgeSchema.extend({
    entityTypes: z.array(z.string()),
    calibration: z.object({ slope: z.number().positive(), intercept: z.number() }),
    parameters: namedValuesSchema.optional(),
  }),
  knowledgeSchema.extend({ adapters: namedValuesSchema, heads: namedValuesSchema }),
]);
