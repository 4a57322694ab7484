// Detects with the default models of format version 1, exactly as that version did: the trunk of the
// temporal network, multi-threshold proposals scored by outer-inner contrast, and hysteresis.
import { computeSigmoid } from '../detection/calibration.js';
import {
  computeMeanScore,
  computePeakScore,
  smoothGaussian,
  findSpansAbove,
  applySoftNms,
  type Curve,
  type Interval,
} from '../detection/curves.js';
import { type Span } from '../features/sequences.js';
import { applyDense, CLASSIFIER } from '../network/layers.js';
import {
  computeContext,
  computeEmbeddings,
  NO_DROPOUT,
  type Architecture,
} from '../network/temporal-network.js';
import { averageOutputs, compileEnsemble } from './default/ensemble.js';
import type { LocatedActions, Localizer, ModelSpec } from './recipe.js';

const [DILATION_SECONDS, MAX_DILATION, EMBEDDING_SIZE] = [[0.2, 0.6], 16, 64];
const THRESHOLDS = [0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7];
const SMOOTHING_SECONDS = { proposals: 0.8, timeline: 0.5 };
/** Added to both ends of a proposal, because scores are low at the start and end of an action. */
const PADDING_SECONDS = 0.4;
const [FLANK_RATIO, INNER_WEIGHT] = [0.25, 0.3];
const [SOFT_NMS_SIGMA, MIN_SCORE] = [0.2, 0.001];
/** A timeline action peaks at `HIGH_THRESHOLD` or more and extends while above `LOW_THRESHOLD`. */
const [HIGH_THRESHOLD, LOW_THRESHOLD] = [0.65, 0.25];

function generateProposals(curve: Curve, padding: number): Interval[] {
  const spans = new Map<string, Span>();
  for (const [first, end] of THRESHOLDS.flatMap((threshold) => findSpansAbove(curve, threshold))) {
    const span: Span = [Math.max(0, first - padding), Math.min(curve.length, end + padding)];
    spans.set(String(span), span);
  }
  const candidates = [...spans.values()].map((span) => {
    const [first, end] = span;
    const flank = Math.max(1, Math.floor(FLANK_RATIO * (end - first)));
    const outer = computeMeanScore(curve, [first - flank, first], [end, end + flank]);
    return {
      span,
      score:
        (computePeakScore(curve, span) + INNER_WEIGHT * computeMeanScore(curve, span) - outer) /
        (1 + INNER_WEIGHT),
    };
  });
  return applySoftNms(
    candidates,
    (overlap) => Math.exp(-(overlap ** 2) / SOFT_NMS_SIGMA),
    MIN_SCORE,
  );
}

function locateByContrast(curve: Curve, snippetSeconds: number): LocatedActions {
  const smoothBySeconds = (seconds: number): Curve =>
    smoothGaussian(curve, Math.max(1, seconds / snippetSeconds));
  const timelineCurve = smoothBySeconds(SMOOTHING_SECONDS.timeline);
  return {
    proposals: generateProposals(
      smoothBySeconds(SMOOTHING_SECONDS.proposals),
      Math.round(PADDING_SECONDS / snippetSeconds),
    ),
    occurrences: findSpansAbove(timelineCurve, LOW_THRESHOLD).map((span) => ({
      span,
      score: computePeakScore(timelineCurve, span),
    })),
  };
}

export function getVersion1Architecture({ features, scaler }: ModelSpec): Architecture {
  return {
    streams: [{ first: 0, end: scaler.mean.length }],
    embeddingSize: EMBEDDING_SIZE,
    exclusiveWeight: 0,
    dilations: DILATION_SECONDS.map((seconds) =>
      Math.min(MAX_DILATION, Math.round(seconds / features.snippetSeconds)),
    ),
  };
}

export const version1DefaultLocalizer: Localizer = {
  window: { length: 1024, margin: MAX_DILATION * DILATION_SECONDS.length + 1 },
  minScore: HIGH_THRESHOLD,
  async createScorer(model, engine) {
    const architecture = { ...getVersion1Architecture(model), repeatsEnds: true };
    const ensemble = await compileEnsemble(model, architecture, engine, (scope) => {
      const embeddings = computeEmbeddings(scope, architecture, NO_DROPOUT);
      const context = computeContext(scope, embeddings, architecture, NO_DROPOUT);
      return { logits: applyDense(scope.inputs, CLASSIFIER, context) };
    });
    return {
      async score(sequence) {
        const outputs = await ensemble.run(await ensemble.encoder.encodeSequence(sequence));
        const logits = averageOutputs(outputs.map((output) => output.logits));
        return { streams: [logits.map(computeSigmoid)] };
      },
      dispose: async () => ensemble[Symbol.asyncDispose](),
    };
  },
  locateActions: ({ streams: [curve] }, _, { features }) =>
    locateByContrast(curve, features.snippetSeconds),
};
