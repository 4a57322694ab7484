// Adam with decoupled weight decay (Loshchilov and Hutter 2019), and clipping by the global norm.
import { FewlabelError, tensorSchemas } from '@fewlabel/core';
import * as z from 'zod';
import { messages } from '../messages.js';
import { computeNorm, updateWeights } from './adam-kernel.js';
import type { Parameters } from './parameters.js';

export const [FIRST_DECAY, SECOND_DECAY, EPSILON] = [0.9, 0.999, 1e-8];

export interface AdamSettings {
  /** Applies to matrices, not to biases or scales. */
  readonly weightDecay: number;
  readonly clipNorm: number;
  /** BertAdam is AdamW without it. */
  readonly biasCorrection: boolean;
}

/** The optimizer's state. */
export interface AdamState {
  /** The number of updates so far. */
  steps: number;
  /** The moving average of each parameter's gradient. */
  readonly firstMoments: Float32Array;
  /** The moving average of each parameter's squared gradient. */
  readonly secondMoments: Float32Array;
}

/** Validates a stored `AdamState`. */
export const adamStateSchema: z.ZodType<AdamState> = z.object({
  steps: z.int().min(0),
  firstMoments: tensorSchemas.float32,
  secondMoments: tensorSchemas.float32,
});

export function createAdamState({ data }: Parameters): AdamState {
  return {
    steps: 0,
    firstMoments: new Float32Array(data.length),
    secondMoments: new Float32Array(data.length),
  };
}

export function checkNorm(norm: number, { steps }: AdamState): void {
  if (!Number.isFinite(norm))
    throw new FewlabelError('NO_CONVERGENCE', messages.diverged({ step: steps + 1 }));
}

/** The bias corrections of update number `steps`: of the first moment, and of the root of the second. */
export function getBiasCorrections(
  steps: number,
  { biasCorrection }: AdamSettings,
): [number, number] {
  return biasCorrection ? [1 - FIRST_DECAY ** steps, Math.sqrt(1 - SECOND_DECAY ** steps)] : [1, 1];
}

/** Applies one update with the gradient `gradientSum / count` and the learning rate `rate`. */
export function stepAdam(
  parameters: Parameters,
  gradientSum: Float32Array,
  count: number,
  rate: number,
  state: AdamState,
  settings: AdamSettings,
): void {
  const { weightDecay, clipNorm } = settings;
  const norm = computeNorm(gradientSum) / count;
  checkNorm(norm, state);
  const scale = (norm > clipNorm ? clipNorm / norm : 1) / count;
  const [firstCorrection, secondCorrection] = getBiasCorrections(++state.steps, settings);
  const epsilon = EPSILON * secondCorrection;
  const arrays = [gradientSum, parameters.data, state.firstMoments, state.secondMoments] as const;
  let start = 0;
  for (const { data, shape, rateFactor = 1 } of Object.values(parameters.values)) {
    const stepSize = (rate * rateFactor * secondCorrection) / firstCorrection;
    const decayFactor = shape.length > 1 ? 1 - rate * rateFactor * weightDecay : 1;
    const factors = [
      scale,
      1 - FIRST_DECAY,
      1 - SECOND_DECAY,
      decayFactor,
      stepSize,
      epsilon,
    ] as const;
    updateWeights(arrays, start, start + data.length, factors);
    start += data.length;
  }
}

/** The fraction of the peak learning rate at `step`: linear warm-up, then linear decay to zero. */
export function getLearningRateFactor(step: number, steps: number, warmUpFraction: number): number {
  const warmUp = Math.ceil(steps * warmUpFraction);
  return step < warmUp ? (step + 1) / warmUp : (steps - step) / (steps - warmUp);
}
