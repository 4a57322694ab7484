// Chooses the encoder, its depth and the number of epochs from the data, and estimates the training time.
import { availableParallelism } from 'node:os';
import { defaultEncoderFor, readEncoderSize } from '@fewlabel/text-encoder';
import type { Settings } from '../options.js';
import { getDefaultEpochs } from '../recipes.js';
import { canCacheLayers } from './frozen-layers.js';
import { splitTrainingSet } from './hold-out.js';
import { selectNoiseKind } from './noise-kind.js';
import type { TrainingSet } from './training-set.js';

/** What a training run will do. */
export interface TrainingPlan {
  /** The pretrained encoder's name or directory. */
  readonly encoder: string;
  /** The number of its first layers that the model retains. */
  readonly encoderLayers: number;
  /** The number of top layers, of those, that are tuned. */
  readonly tunedLayers: number;
  /** Epochs over all rows. Without extraction, a warm-up by denoising replaces a third of the default. */
  readonly epochs: number;
  /** A rough estimate of the duration on this many CPU threads, without downloads. */
  readonly seconds: number;
}

type Depth = Pick<TrainingPlan, 'encoderLayers' | 'tunedLayers'>;

/** Seconds per token and layer of hidden size 768, in int8, on one thread of an AMD EPYC (Zen 3). */
const LAYER_SECONDS = { frozen: 2e-4, lora: 4.5e-4, full: 1.1e-3 };
const [BASE_WIDTH, WIDTH_EXPONENT, THREAD_EXPONENT] = [768, 1.75, 0.8];
const MAX_USEFUL_THREADS = 8;
const START_UP_SECONDS = 15;
/** Each match is about one token: up to eight letters of a script with spaces, or any other character. */
const TOKEN_PATTERN = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]{1,8}|\S/gu;
const [MAX_SPAN_EPOCHS, MAX_TRANSFER_EPOCHS] = [30, 8];
/** The span heads start from random weights, so batches are as small as a stage needs for this many steps. */
const [TARGET_STEP_COUNT, MIN_BATCH_SIZE, MAX_BATCH_SIZE] = [2000, 4, 16];

/** The approximate number of tokens that the encoder reads in one epoch over `rows`. */
function estimateTokenCount(
  data: TrainingSet,
  rows: readonly number[],
  { representation, maxTokens }: Pick<Settings, 'representation' | 'maxTokens'>,
): number {
  let total = 0;
  for (const [text, textRows] of Map.groupBy(rows, (row) => data.examples[row].text)) {
    const tokenCount = (text.match(TOKEN_PATTERN)?.length ?? 0) + 2;
    const markedCount = textRows.length * Math.min(tokenCount + 4, maxTokens);
    total += representation === 'spans' ? Math.min(tokenCount, markedCount) : markedCount;
  }
  return total;
}

export function countSentences({ examples }: TrainingSet, rows: readonly number[]): number {
  return new Set(rows.map((row) => examples[row].text)).size;
}

const isMostlyDistant = ({ goldCount, labels }: TrainingSet): boolean =>
  goldCount < labels.length / 2;

/** 30 epochs for 6,000 tokens, 9 for 36,000 and 4 for 120,000. From 490,000, mostly distant rows get only one. */
export function getSpanEpochs(
  data: TrainingSet,
  rows: readonly number[],
  { maxTokens }: Settings,
): number {
  const tokenCount = estimateTokenCount(data, rows, { representation: 'spans', maxTokens });
  const epochs = Math.round(4 * (120_000 / tokenCount) ** 0.7);
  return Math.min(MAX_SPAN_EPOCHS, Math.max(isMostlyDistant(data) ? 1 : 2, epochs));
}

export function getSpanBatchSize(
  data: TrainingSet,
  rows: readonly number[],
  epochs: number,
): number {
  const batchSize = Math.round((epochs * countSentences(data, rows)) / TARGET_STEP_COUNT);
  return Math.min(MAX_BATCH_SIZE, Math.max(MIN_BATCH_SIZE, batchSize));
}

/** The span network trains longer, because relations and phrasings that only gold rows have need their own steps. */
export function planTransfer(
  data: TrainingSet,
  goldRows: readonly number[],
  settings: Settings,
): { epochs: number; learningRateFactor: number } {
  if (settings.representation !== 'spans') return { epochs: 2, learningRateFactor: 0.25 };
  const epochs = Math.ceil(getSpanEpochs(data, goldRows, settings) / 2);
  return { epochs: Math.min(MAX_TRANSFER_EPOCHS, epochs), learningRateFactor: 0.5 };
}

/** The depth for `encoderSize: 'auto'`. It does not depend on the machine, so that a seed gives one model. */
function selectDepth(data: TrainingSet, tokenCount: number): Depth {
  if (tokenCount <= 15_000) return { encoderLayers: 12, tunedLayers: 6 };
  if (tokenCount <= 60_000) return { encoderLayers: 10, tunedLayers: 4 };
  if (tokenCount <= 400_000 || !isMostlyDistant(data)) return { encoderLayers: 8, tunedLayers: 3 };
  return { encoderLayers: 6, tunedLayers: 2 };
}

/** The epochs over the distant and gold rows that denoising by the encoder costs. */
function countDenoisingEpochs(data: TrainingSet, settings: Settings, rowCount: number): number {
  const { rule, cachedFeatures, denoiseEpochs, rounds } = settings;
  if (!rule || data.goldCount === data.labels.length) return 0;
  if (selectNoiseKind(data, settings) === 'pair') return 0;
  const epochs = getDefaultEpochs(rowCount);
  return cachedFeatures ? (denoiseEpochs ?? epochs / 2) + 1 : rounds * (denoiseEpochs ?? epochs);
}

export async function planTraining(data: TrainingSet, settings: Settings): Promise<TrainingPlan> {
  const { encoderSize, tuning, signal, onProgress } = settings;
  const texts = data.examples.map(({ text }) => text);
  const encoder =
    settings.encoder ?? defaultEncoderFor(texts, encoderSize === 'small' ? 'small' : 'base');
  const { layers, width } = await readEncoderSize(encoder, { signal, onProgress });
  const { training } = splitTrainingSet(data, settings.holdOut ?? 0, settings.seed);
  const gold = training.filter((row) => row < data.goldCount);
  const isSpans = settings.representation === 'spans';
  const epochs =
    settings.epochs ??
    (isSpans ? getSpanEpochs(data, training, settings) : getDefaultEpochs(training.length));
  const tokenCount = estimateTokenCount(data, training, settings);
  const transferEpochs =
    settings.transfer && gold.length < training.length
      ? planTransfer(data, gold, settings).epochs
      : 0;
  const tunedTokenCount =
    tokenCount * epochs +
    estimateTokenCount(data, training, { ...settings, representation: 'markers' }) *
      countDenoisingEpochs(data, settings, training.length) +
    transferEpochs * estimateTokenCount(data, gold, settings);
  const frozenTokenCount = canCacheLayers(tokenCount, width) ? tokenCount : tunedTokenCount;

  const depth = encoderSize === 'auto' ? selectDepth(data, tokenCount) : undefined;
  const encoderLayers = Math.min(layers, settings.encoderLayers ?? depth?.encoderLayers ?? layers);
  const tunedLayers = Math.min(encoderLayers, settings.layers ?? depth?.tunedLayers ?? layers);
  const threadSeconds =
    (width / BASE_WIDTH) ** WIDTH_EXPONENT *
    (tunedTokenCount * tunedLayers * LAYER_SECONDS[tuning] +
      frozenTokenCount * (encoderLayers - tunedLayers) * LAYER_SECONDS.frozen);
  const threads = Math.min(
    settings.threads ?? Infinity,
    availableParallelism(),
    MAX_USEFUL_THREADS,
  );
  const seconds = Math.round(START_UP_SECONDS + threadSeconds / threads ** THREAD_EXPONENT);
  return { encoder, encoderLayers, tunedLayers, epochs, seconds };
}
