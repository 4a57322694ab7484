// A trained relation classifier, which can also extract triples from plain text.
import {
  checkModelDestination,
  controlSchema,
  FewlabelError,
  loadModel,
  parseOptions,
  saveModel,
  Turns,
  writeOutputFile,
} from '@fewlabel/core';
import type { ModelRevision, OverwriteOptions, RunControls } from '@fewlabel/core';
import { createEngine, exportOnnx, mapRecord } from '@fewlabel/nn-runtime';
import type { Engine, EngineOptions, NamedValues, Program } from '@fewlabel/nn-runtime';
import { checkDestination, checkExamples } from '@fewlabel/relation-data';
import type { Documents, ExampleInput, RelationExample } from '@fewlabel/relation-data';
import { packPassages, TextTokenizer } from '@fewlabel/text-encoder';
import * as z from 'zod';
import { ClassList } from './classifier/class-list.js';
import { selectLabels } from './classifier/label-sets.js';
import type { RelationPrediction } from './classifier/network.js';
import { infer } from './classifier/pair-network.js';
import { hasPhraseColumns } from './classifier/phrases.js';
import { createNetwork, type NetworkSettings } from './create-network.js';
import { evaluateExtraction, evaluateExtractionSchema } from './evaluation/evaluate-extraction.js';
import type {
  EvaluateExtractionOptions,
  ExtractionEvaluation,
} from './evaluation/evaluate-extraction.js';
import { evaluateExamples, evaluateSchema, getLearnedRowHashes } from './evaluation/evaluate.js';
import type { EvaluateOptions, EvaluationResult } from './evaluation/evaluate.js';
import { extractGraph, extractSchema } from './extraction/extract.js';
import type { Extraction, ExtractOptions } from './extraction/extract.js';
import { compileExtractor, type Extractor } from './extraction/extractor.js';
import { messages } from './messages.js';
import { MODEL_FORMAT, type ModelState } from './model-state.js';
import type { TrainOptions } from './options.js';
import { pickHead } from './review/head-update.js';
import { addReviews, removeReviews, type LearnResult, type ModelUpdate } from './review/learn.js';
import { queueSchema, selectQueue, type QueueEntry, type QueueOptions } from './review/queue.js';
import { checkResultRows } from './review/result-rows.js';
import type { ReviewScore } from './review/review-state.js';
import type { ReviewedExample } from './review/reviewed-rows.js';
import type { TrainingReport } from './training/report.js';
import { planTraining, type TrainingPlan } from './training/plan.js';
import { parseTrainingInputs, trainModelState } from './training/train-model.js';
import type { RelationData } from './training/training-set.js';

const overwriteSchema = z.strictObject({ overwrite: z.boolean().optional() });
const saveSchema = overwriteSchema.extend({ shared: z.boolean().optional() });

/**
 * Classifies the relation between two entities, and extracts triples from text.
 *
 * @example
 * const model = await RelationModel.train({ gold, distant });
 * await model.predict([{ text: 'Smoke came from the fire.', h: { name: 'fire' }, t: { name: 'Smoke' } }]);
 */
export class RelationModel {
  readonly #queue = new Turns();
  readonly #updates = new Turns();
  #program?: Program;
  #extractor?: Extractor;

  private constructor(
    private state: ModelState,
    private readonly tokenizer: TextTokenizer,
    private readonly engine: Engine,
    private revision?: ModelRevision,
  ) {}

  /**
   * Denoises the distant examples, trains on all examples, and fine-tunes on the gold ones.
   *
   * @param examples - `gold`, `distant` or both. Rows that `denoise` marked as dropped are excluded.
   * @param options - The recipe, the encoder and overrides of the recipe's settings.
   * @returns The trained model. Its `training` property is the report.
   * @throws `INVALID_OPTION`; `INVALID_DATA` for an invalid example or under two labels; `UNREADABLE_FILE`
   * or `INVALID_MODEL` if the encoder does not load; `NO_CONVERGENCE`.
   * @example
   * const model = await RelationModel.train({ gold, distant }, { encoderSize: 'small' });
   */
  static async train(examples: RelationData, options?: TrainOptions): Promise<RelationModel> {
    const [data, settings] = parseTrainingInputs(examples, options);
    const { state, tokenizer, engine, withheldGold } = await trainModelState(data, settings);
    const model = new RelationModel(state, tokenizer, engine);
    const { signal, onProgress } = settings;
    if (withheldGold.length > 0) await model.#learnGold(withheldGold, { signal, onProgress });
    return model;
  }

  /**
   * Reports what `train` would do with the same arguments, and about how long it would take. It downloads
   * nothing but the config.json of an `encoder` that is not a default one.
   *
   * @param examples - As for `train`.
   * @param options - As for `train`.
   * @returns The encoder, its depth, the number of epochs and the estimated seconds on this machine's CPU.
   * @throws The errors of `train` for invalid examples or options.
   * @example
   * const { seconds } = await RelationModel.estimateTraining({ gold, distant });
   */
  static async estimateTraining(
    examples: RelationData,
    options?: TrainOptions,
  ): Promise<TrainingPlan> {
    return planTraining(...parseTrainingInputs(examples, options));
  }

  /**
   * Checks that `save` would accept a directory, so that a caller can fail before training.
   *
   * @param directory - The intended output directory.
   * @param options - `overwrite`, as for `save`.
   * @returns A promise that resolves if the directory can be written.
   * @throws `UNSAFE_OUTPUT` if it holds other files, or a model that requires `overwrite`.
   * @example
   * await RelationModel.checkDestination('relations');
   */
  static async checkDestination(directory: string, options?: OverwriteOptions): Promise<void> {
    await checkModelDestination(
      directory,
      MODEL_FORMAT.name,
      parseOptions(overwriteSchema, options),
    );
  }

  /**
   * Loads a saved model, which includes its encoder and tokenizer.
   *
   * @param directory - The model's directory.
   * @param options - The engine's options.
   * @returns The model.
   * @throws `INVALID_MODEL` for a missing or corrupt model, or one of another kind; `INVALID_OPTION`.
   * @example
   * const model = await RelationModel.load('relations', { threads: 2 });
   */
  static async load(directory: string, options?: EngineOptions): Promise<RelationModel> {
    const engine = createEngine(options);
    const { state, revision } = await loadModel(directory, MODEL_FORMAT);
    const tokenizer = new TextTokenizer(new TextDecoder().decode(state.tokenizer));
    return new RelationModel(state, tokenizer, engine, revision);
  }

  /** The labels that the model predicts, including "no relation". */
  get relations(): readonly string[] {
    return this.state.relations;
  }

  /** The training report. */
  get training(): TrainingReport {
    return this.state.training;
  }

  #getNetworkSettings(): NetworkSettings {
    const { representation, maxTokens, fallbackStart, relations, negativeLabels } = this.state;
    const classes = new ClassList(relations, negativeLabels);
    const hasPhrases = hasPhraseColumns(this.state.weights);
    return {
      representation,
      maxTokens,
      fallbackStart,
      classes,
      hasPhrases,
      tokenizer: this.tokenizer,
    };
  }

  #runNetwork(
    examples: readonly RelationExample[],
    output: 'features' | 'probabilities',
    options?: RunControls,
  ): Promise<Float32Array[]> {
    const controls = parseOptions(controlSchema, options);
    return this.#queue.take(async () => {
      const network = createNetwork(examples, this.#getNetworkSettings());
      // The head is an input, so that `learn` can replace it without compiling again.
      const head = pickHead(this.state.weights);
      this.#program ??= await this.engine.compile(
        network.createInferenceGraph(
          this.state,
          mapRecord(head, ({ shape }) => ({ shape })),
        ),
      );
      return infer(
        this.#program,
        network.createBatches([...examples.keys()], packPassages),
        output,
        {
          ...controls,
          stage: messages.predicting(),
          rowCount: examples.length,
          trainable: head,
        },
      );
    });
  }

  async #predictRows(
    examples: readonly RelationExample[],
    options?: RunControls,
  ): Promise<RelationPrediction[]> {
    return (await this.#runNetwork(examples, 'probabilities', options)).map((row) => {
      const ranking = this.relations
        .map((label, index) => ({ label, probability: row[index] }))
        .sort((a, b) => b.probability - a.probability);
      const relations = selectLabels(row, this.state.compatibleLabels).map(
        (k) => this.relations[k],
      );
      return { relation: ranking[0].label, confidence: ranking[0].probability, relations, ranking };
    });
  }

  /**
   * Computes the classifier's input features.
   *
   * @param examples - The examples. Labels are ignored.
   * @param options - Cancellation and progress.
   * @returns For each example, the input of the softmax layer. Without extraction, that is the vectors of the
   * sentence, the head and the tail, concatenated.
   * @throws `INVALID_DATA` for an invalid example; `DISPOSED`.
   * @example
   * const features = await model.embed(examples);
   */
  async embed(examples: readonly ExampleInput[], options?: RunControls): Promise<Float32Array[]> {
    return this.#runNetwork(checkExamples(examples), 'features', options);
  }

  /**
   * Predicts the relation from `h` to `t`.
   *
   * @param examples - The examples. An entity without `pos` is located by its name.
   * @param options - Cancellation and progress.
   * @returns A prediction for each example.
   * @throws `INVALID_DATA` for an invalid example; `DISPOSED`.
   * @example
   * const [{ relation }] = await model.predict([{ text: 'Acme buys Bolt.', h: { name: 'Acme' }, t: { name: 'Bolt' } }]);
   */
  async predict(
    examples: readonly ExampleInput[],
    options?: RunControls,
  ): Promise<RelationPrediction[]> {
    return this.#predictRows(checkExamples(examples), options);
  }

  /**
   * Scores the model on labelled examples, excluding those that it was trained on. A row of `withPrediction`
   * is scored against its corrected `relation` or its `given` label, and excluded if it has neither.
   *
   * @param labelled - The examples, each with a `relation`.
   * @param options - Further "no relation" labels, `includeTrained`, cancellation and progress.
   * @returns The overall and per-label scores, the confusion counts and the numbers of excluded rows.
   * @throws `INVALID_DATA` for an invalid example, or if every row is excluded; `INVALID_OPTION`; `DISPOSED`.
   * @example
   * const { microF1, excluded } = await model.evaluate(test);
   */
  async evaluate(
    labelled: readonly ExampleInput[],
    options?: EvaluateOptions,
  ): Promise<EvaluationResult> {
    const settings = parseOptions(evaluateSchema, options);
    const { signal, onProgress } = settings;
    const examples = checkResultRows(labelled);
    return evaluateExamples(this.state, examples, settings, (rows) =>
      this.#predictRows(rows, { signal, onProgress }),
    );
  }

  /** The score of the last `learn`, once 60 reviewed rows were not among the training examples. */
  get reviewScore(): ReviewScore | undefined {
    return this.state.reviews?.score;
  }

  /**
   * Selects the examples whose review improves the model most. Those that it was not trained on come first.
   *
   * @param examples - The candidates. Labels are ignored, and rows that `learn` has received are excluded.
   * @param options - The number of rows, the seed, cancellation and progress.
   * @returns At most `count` entries.
   * @throws `INVALID_DATA` for an invalid example; `INVALID_OPTION`; `DISPOSED`.
   * @example
   * const [{ index, relation }] = await model.queue(examples, { count: 20 });
   */
  async queue(examples: readonly ExampleInput[], options?: QueueOptions): Promise<QueueEntry[]> {
    const settings = parseOptions(queueSchema, options);
    const { signal, onProgress } = settings;
    const embed = (rows: readonly RelationExample[]): Promise<Float32Array[]> =>
      this.#runNetwork(rows, 'features', { signal, onProgress });
    return selectQueue(this.state, checkExamples(examples), embed, settings);
  }

  /**
   * Refits the classifier's last layer to these reviews and all earlier ones. A review replaces any earlier one
   * of the same sentence and entity pair. Call `save` to store the result.
   *
   * @param reviewed - Examples with their correct `relation`; one row for each relation of a pair. Rows without one are skipped.
   * @param options - Cancellation and progress. A cancelled call leaves the model unchanged.
   * @returns The counts, and the cross-validated score.
   * @throws `INVALID_DATA` for an invalid example or if none is reviewed; `LIMIT_EXCEEDED` over 2,000 reviews; `DISPOSED`.
   * @example
   * const { score } = await model.learn([{ ...examples[index], relation: 'acquired', samplingWeight }]);
   */
  async learn(reviewed: readonly ReviewedExample[], options?: RunControls): Promise<LearnResult> {
    const controls = parseOptions(controlSchema, options);
    const embed = (rows: readonly RelationExample[]): Promise<Float32Array[]> =>
      this.#runNetwork(rows, 'features', controls);
    return this.#applyUpdate(() => addReviews(this.state, reviewed, embed, controls));
  }

  /**
   * Removes reviews, which gives the model that would have resulted without them.
   *
   * @param examples - Examples that `learn` has received. Labels and other examples are ignored.
   * @param options - Cancellation and progress.
   * @returns The counts, and the cross-validated score.
   * @throws `INVALID_DATA` for an invalid example; `DISPOSED`.
   * @example
   * await model.unlearn([examples[index]]);
   */
  async unlearn(examples: readonly ExampleInput[], options?: RunControls): Promise<LearnResult> {
    const controls = parseOptions(controlSchema, options);
    return this.#applyUpdate(() => removeReviews(this.state, examples, controls));
  }

  async #learnGold(gold: readonly RelationExample[], controls: RunControls): Promise<void> {
    await this.learn(gold, controls);
    const { reviews } = this.state;
    this.state = { ...this.state, reviews: reviews && { ...reviews, isFromTraining: true } };
  }

  #applyUpdate(computeUpdate: () => Promise<ModelUpdate>): Promise<LearnResult> {
    return this.#updates.take(async () => {
      const { head, reviews, result } = await computeUpdate();
      await this.#queue.take(async () => {
        this.state = { ...this.state, weights: { ...this.state.weights, ...head }, reviews };
      });
      return result;
    });
  }

  #runExtractor<Result>(use: (extractor: Extractor) => Promise<Result>): Promise<Result> {
    const { extractor: state, architecture, weights } = this.state;
    if (!state) throw new FewlabelError('INVALID_MODEL', messages.noExtractor());
    return this.#queue.take(async () => {
      const getSoftmaxHead = (): NamedValues => pickHead(this.state.weights);
      const source = { ...this.#getNetworkSettings(), architecture, weights, getSoftmaxHead };
      this.#extractor ??= await compileExtractor(this.engine, source, state);
      return use(this.#extractor);
    });
  }

  /**
   * Extracts the triples that documents state.
   *
   * @param documents - Strings or `{ id, text }`, in any iterable or async iterable.
   * @param options - Known entities, type constraints and the confidence threshold.
   * @returns The merged entities and triples, each triple with its evidence.
   * @throws `INVALID_MODEL` if trained with `extraction: false`; `INVALID_OPTION`; `INVALID_DATA`; `DISPOSED`.
   * @example
   * const { triples } = await model.extract(['The fire filled the hall with smoke.']);
   */
  async extract(documents: Documents, options?: ExtractOptions): Promise<Extraction> {
    const settings = parseOptions(extractSchema, options);
    return this.#runExtractor((extractor) => extractGraph(extractor, documents, settings));
  }

  /**
   * Scores `extract` on the raw texts of labelled examples, each read as one sentence. Every triple that is not
   * labelled counts as wrong. Sentences that the model was trained on are excluded.
   *
   * @param labelled - The examples, with a row for every triple of each text.
   * @param options - The options of `extract` except `byLine`, and `includeTrained`.
   * @returns Exact-triple precision, recall and F1, overall and for each relation.
   * @throws The errors of `extract`; `INVALID_DATA` if every sentence is excluded.
   * @example
   * const { precision, recall, f1 } = await model.evaluateExtraction(test);
   */
  async evaluateExtraction(
    labelled: readonly ExampleInput[],
    options?: EvaluateExtractionOptions,
  ): Promise<ExtractionEvaluation> {
    const settings = parseOptions(evaluateExtractionSchema, options);
    const examples = checkResultRows(labelled);
    return this.#runExtractor((extractor) =>
      evaluateExtraction(
        extractor,
        this.state.trainedRowHashes && getLearnedRowHashes(this.state),
        examples,
        settings,
      ),
    );
  }

  /**
   * Saves the model atomically.
   *
   * @param directory - A new or empty directory, or one that holds a relation model.
   * @param options - `overwrite` also replaces a model saved by version 0.1. With `shared`, the umask sets the
   * permissions; by default only the owner can read the model.
   * @returns A promise that resolves once the model is on disk.
   * @throws `UNSAFE_OUTPUT`; `DISK_FULL`; `DISPOSED`.
   * @example
   * await model.save('relations');
   */
  async save(
    directory: string,
    options?: OverwriteOptions & { readonly shared?: boolean },
  ): Promise<void> {
    const settings = parseOptions(saveSchema, options);
    await this.#queue.take(async () => {
      this.revision = await saveModel(directory, MODEL_FORMAT, this.state, this.revision, {
        ...settings,
        updated: this.state.reviews !== undefined && !this.state.reviews.isFromTraining,
      });
    });
  }

  /**
   * Writes the classifier as a float32 ONNX file with standard operators. The README describes its inputs.
   *
   * @param file - A path that ends in `.onnx`.
   * @param options - `overwrite` replaces a file that fewlabel did not write, or that has changed since.
   * @returns A promise that resolves once the file is on disk.
   * @throws `INVALID_OPTION` for another extension; `UNSAFE_OUTPUT`; `LIMIT_EXCEEDED` over 2 GB; `DISK_FULL`.
   * @example
   * await model.exportOnnx('model.onnx');
   */
  async exportOnnx(file: string, options?: OverwriteOptions): Promise<void> {
    const { overwrite } = parseOptions(overwriteSchema, options);
    await checkDestination(file, { extensions: ['.onnx'], overwrite });
    const network = createNetwork([], this.#getNetworkSettings());
    await this.#queue.take(() =>
      writeOutputFile(
        file,
        (output) => output.writeFile(exportOnnx(network.createInferenceGraph(this.state))),
        { overwrite },
      ),
    );
  }

  /**
   * Releases the compiled networks after the pending calls. Later calls reject with `DISPOSED`.
   *
   * @example
   * model.dispose();
   */
  dispose(): void {
    this.#queue.close(() =>
      Promise.all([this.#program?.dispose(), this.#extractor?.finder.dispose()]),
    );
  }
}
