// The encoder's stages of training, each with its own checkpoint.
import { createHash } from 'node:crypto';
import { FewlabelError, stageFolder, type Message, type RunControls } from '@fewlabel/core';
import { createEngine, type Engine, type FitOptions } from '@fewlabel/nn-runtime';
import { labelKey } from '@fewlabel/relation-data';
import { addFallbackTokens, loadPretrained, truncateEncoder } from '@fewlabel/text-encoder';
import type { Encoder, Pretrained } from '@fewlabel/text-encoder';
import type { Representation } from '../classifier/pair-encoder.js';
import type { PairNetwork, TrainingSample } from '../classifier/pair-network.js';
import { createNetwork, type NetworkSettings } from '../create-network.js';
import { messages } from '../messages.js';
import type { Settings } from '../options.js';
import { getDefaultLearningRate, RECIPES } from '../recipes.js';
import { Learner } from './learner.js';
import { getSpanBatchSize, planTraining, type TrainingPlan } from './plan.js';
import type { StageReport } from './report.js';
import type { TrainingSet } from './training-set.js';

const DROPOUT = 0.1;
/** The span heads start from random weights, and need the adapters' default rate also under full tuning. */
const FULL_TUNING_HEAD_FACTOR = 25;
/** With a stage's rows and epochs, these determine its result. Other settings do not invalidate its checkpoint. */
const WEIGHT_SETTINGS = [
  'tuning',
  'learningRate',
  'batchSize',
  'accumulation',
  'biasCorrection',
  'seed',
  'engine',
  'precision',
] as const;

/** A limit on the size of the type head. Rarer types are stored with known names, but not predicted. */
const MAX_ENTITY_TYPES = 500;

/** The distinct types of the entities, most frequent first. */
function collectEntityTypes({ examples }: TrainingSet): string[] {
  const types = examples.flatMap(({ h, t }) => [h.type, t.type].filter((type) => type) as string[]);
  return [...Map.groupBy(types, labelKey).values()]
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_ENTITY_TYPES)
    .map(([type]) => type);
}

function hasUnknownCharacters({ examples }: TrainingSet, { tokenizer }: Pretrained): boolean {
  const texts = new Set(examples.map(({ text }) => text));
  const characters = new Set(texts.values().flatMap((text) => new Set(text)));
  return characters
    .values()
    .some((character) => tokenizer.encode(character).some((id) => id === tokenizer.unknown));
}

export class Stages {
  readonly learner: Learner;
  readonly networkSettings: Omit<NetworkSettings, 'representation'> & { entityTypes: string[] };
  readonly controls: RunControls;

  private constructor(
    readonly data: TrainingSet,
    readonly settings: Settings,
    readonly engine: Engine,
    readonly plan: TrainingPlan,
    readonly pretrained: Pretrained,
    fallbackStart: number | undefined,
    readonly reports: StageReport[] = [],
    /** A running hash of all inputs that have affected the weights so far. */
    private readonly history = createHash('sha256'),
  ) {
    const { signal, onProgress } = settings;
    this.controls = { signal, onProgress };
    this.networkSettings = {
      tokenizer: pretrained.tokenizer,
      maxTokens: Math.min(settings.maxTokens, pretrained.weights['embedding.positions'].shape[0]),
      fallbackStart,
      classes: data.classes,
      entityTypes: collectEntityTypes(data),
    };
    const network = this.createNetwork(settings.representation);
    this.learner = this.createLearner(pretrained, network, settings.tuning);
    const weightSettings = WEIGHT_SETTINGS.map((name) => settings[name]);
    this.history
      .update(JSON.stringify([weightSettings, { ...plan, seconds: 0, epochs: 0 }, data.labels]))
      .update(JSON.stringify([settings.layers, data.classes.negativeLabels]))
      .update(pretrained.weights['layer0.mix.weight'].data);
    for (const encoding of network.encodings) this.history.update(JSON.stringify(encoding));
  }

  static async open(data: TrainingSet, settings: Settings): Promise<Stages> {
    const { engine: kind, device, precision, threads } = settings;
    const engine = createEngine({ engine: kind, device, precision, threads });
    const plan = await planTraining(data, settings);
    const pretrained = truncateEncoder(
      await loadPretrained(plan.encoder, settings),
      plan.encoderLayers,
    );
    const { encoder, fallbackStart } =
      settings.extraction && hasUnknownCharacters(data, pretrained)
        ? addFallbackTokens(pretrained)
        : { encoder: pretrained, fallbackStart: undefined };
    return new Stages(data, settings, engine, plan, encoder, fallbackStart);
  }

  /** Runs stages on a classifier of marked pairs, which fits a few epochs of noisy labels better than the span network. */
  async withMarkedPairs<Result>(use: (stages: Stages) => Promise<Result>): Promise<Result> {
    if (this.settings.representation !== 'spans') return use(this);
    const { data, engine, plan, pretrained, reports, history } = this;
    const { batchSize = RECIPES[this.settings.recipe].batchSize } = this.settings;
    const settings = { ...this.settings, representation: 'markers', batchSize } as const;
    const stages = new Stages(
      data,
      settings,
      engine,
      plan,
      pretrained,
      undefined,
      reports,
      history,
    );
    return use(stages).finally(() => stages.learner.dispose());
  }

  createNetwork(representation: Representation): PairNetwork {
    return createNetwork(this.data.examples, { ...this.networkSettings, representation });
  }

  createLearner(encoder: Encoder, network: PairNetwork, tuning: Settings['tuning']): Learner {
    const { labels, classes } = this.data;
    const { encoderLayers, tunedLayers } = this.plan;
    const { representation, learningRate } = this.settings;
    const isDefaultSpanRate = representation === 'spans' && learningRate === undefined;
    return new Learner(this.engine, encoder, network, {
      tuning,
      layers: tunedLayers < encoderLayers ? tunedLayers : this.settings.layers,
      seed: this.settings.seed,
      headRateFactor: tuning === 'full' && isDefaultSpanRate ? FULL_TUNING_HEAD_FACTOR : 1,
      exampleCount: labels.length,
      dropout: { features: DROPOUT, encoder: tuning === 'full' ? DROPOUT : 0 },
      classPriors: classes.countClasses(labels).map((count) => count / labels.length),
    });
  }

  /** The controls, seed and checkpoint of a new stage. `dependencies` are the other inputs that determine its result. */
  startStage(stage: Message, dependencies: readonly unknown[]): Partial<FitOptions> {
    const { checkpoints, seed } = this.settings;
    const fingerprint = this.history
      .update(JSON.stringify([stage.text, ...dependencies]))
      .copy()
      .digest('hex');
    const directory = checkpoints && stageFolder(checkpoints, this.reports.length + 1);
    return {
      ...this.controls,
      stage,
      seed: seed + this.reports.length * 7919,
      checkpoint: directory ? { folder: directory, fingerprint } : undefined,
    };
  }

  /** Continues training from the current weights. `learningRateFactor` scales the learning rate. */
  async fit(
    stage: Message,
    samples: readonly TrainingSample[],
    {
      learningRateFactor = 1,
      ...options
    }: Pick<FitOptions, 'epochs' | 'validate' | 'tolerance'> & { learningRateFactor?: number },
  ): Promise<void> {
    if (options.epochs === 0) return;
    if (samples.length === 0) throw new FewlabelError('INVALID_DATA', messages.tooFewSentences());
    const { accumulation, biasCorrection } = this.settings;
    const rows = samples.map(({ example }) => example);
    const batchSize = this.settings.batchSize ?? getSpanBatchSize(this.data, rows, options.epochs);
    const epochs = await this.learner.fit(samples, {
      ...options,
      ...this.startStage(stage, [samples, options.epochs, options.tolerance, learningRateFactor]),
      batchSize,
      accumulation,
      biasCorrection,
      learningRate:
        learningRateFactor *
        (this.settings.learningRate ??
          getDefaultLearningRate(this.settings, this.pretrained.architecture.width)),
    });
    this.reports.push({ stage: stage.text, stageDetail: stage, rows: samples.length, epochs });
  }
}

/** Calls `use` with new stages, and disposes them afterwards. */
export async function withStages<Result>(
  data: TrainingSet,
  settings: Settings,
  use: (stages: Stages) => Promise<Result>,
): Promise<Result> {
  const stages = await Stages.open(data, settings);
  return use(stages).finally(() => stages.learner.dispose());
}
