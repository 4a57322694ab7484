// The state of `Trainer.fit`, and its stored form in a checkpoint.
import { tensorSchemas } from '@fewlabel/core';
import * as z from 'zod';
import { adamStateSchema, type AdamState } from './adamw.js';
import type { StoppingState } from './early-stopping.js';

/** The result of one epoch. */
export interface EpochReport {
  /** The mean loss per item. */
  readonly loss: number;
  /** The result of `validate` after the epoch. */
  readonly score?: number;
}

export interface FitState {
  readonly weights: Float32Array;
  readonly epochs: EpochReport[];
  /** Absent once training has finished. */
  readonly running?: {
    readonly adam: AdamState;
    readonly stopping?: StoppingState;
    epochLoss: number;
  };
}

/** A loss or score may be NaN or infinite, which `z.number()` rejects. */
const floatSchema = z.custom<number>((value) => typeof value === 'number');

/** Validates a stored `EpochReport`. */
export const epochReportSchema: z.ZodType<EpochReport> = z.object({
  loss: floatSchema,
  score: floatSchema.optional(),
});

export const storedFitSchema = z.object({
  weights: tensorSchemas.float32,
  epochs: z.array(epochReportSchema),
  running: z
    .object({
      adam: adamStateSchema,
      stopping: z
        .object({ best: floatSchema, keptWeights: tensorSchemas.float32, setbacks: z.int() })
        .optional(),
      epochLoss: floatSchema,
    })
    .optional(),
});
type StoredFit = z.output<typeof storedFitSchema>;

export function serializeFitState({ weights, epochs, running }: FitState): StoredFit {
  const stopping = running?.stopping && {
    best: running.stopping.bestScore,
    keptWeights: running.stopping.bestWeights,
    setbacks: running.stopping.epochsWithoutImprovement,
  };
  return { weights, epochs, running: running && { ...running, stopping } };
}

export function deserializeFitState({ weights, epochs, running }: StoredFit): FitState {
  const stopping = running?.stopping && {
    bestScore: running.stopping.best,
    bestWeights: running.stopping.keptWeights,
    epochsWithoutImprovement: running.stopping.setbacks,
  };
  return { weights, epochs, running: running && { ...running, stopping } };
}
