// The untrained model, whose scores are the posture columns of the pose descriptor.
import { createWarningFields, FewlabelError } from '@fewlabel/core';
import { generateProposals, findOccurrences } from '../detection/proposals.js';
import { POSE_RATE, type FeatureKind } from '../features/feature-kind.js';
import { DESCRIPTOR_WIDTH } from '../features/pose/descriptor.js';
import { POSTURE_LABELS, SPEED_RADIUS } from '../features/pose/postures.js';
import { messages } from '../messages.js';
import type { ModelState } from '../model-state.js';
import type { Localizer } from './recipe.js';

/** The typical duration of a posture, in snippets. */
const TIME_SCALE = 2 * POSE_RATE;

export function createPostureState(features: FeatureKind): ModelState {
  if (features.name !== 'pose') throw new FewlabelError('INVALID_OPTION', messages.posesRequired());
  const mean = new Float32Array(DESCRIPTOR_WIDTH);
  return {
    labels: POSTURE_LABELS,
    features,
    scaler: { mean, gain: mean.map(() => 1), clipLimit: Number.MAX_VALUE },
    streams: ['rgb'],
    recipe: 'postures',
    isVersion1: false,
    networks: [],
    corrections: [],
    training: {
      labels: POSTURE_LABELS.map((label) => ({ label, examples: 0 })),
      ...{ inseparable: [], videos: 0, seconds: 0, skipped: [], moments: [] },
      ...createWarningFields([]),
    },
    trainingFiles: { isComplete: true, files: [] },
  };
}

export const postureLocalizer: Localizer = {
  window: { length: 1024, margin: SPEED_RADIUS },
  minScore: 0.5,
  createScorer: async () => ({
    async score({ length, views: [rows] }) {
      const count = POSTURE_LABELS.length;
      const scores = new Float32Array(length * count);
      for (let i = 1; i <= length; i++)
        scores.set(
          rows.subarray(i * DESCRIPTOR_WIDTH - count, i * DESCRIPTOR_WIDTH),
          (i - 1) * count,
        );
      return { streams: [scores] };
    },
    dispose: async () => undefined,
  }),
  locateActions: ({ streams: [curve] }) => ({
    proposals: generateProposals(curve, TIME_SCALE),
    occurrences: findOccurrences(curve, TIME_SCALE),
  }),
};
