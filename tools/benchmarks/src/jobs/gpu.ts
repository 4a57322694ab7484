// Training steps and prediction of a BERT encoder with random weights, on any device.
import { Random } from '@fewlabel/core';
import {
  createEngine,
  Parameters,
  tf,
  Trainer,
  zeros,
  type EngineOptions,
  type Feed,
  type Values,
} from '@fewlabel/nn-runtime';
import {
  batchByPassageLength,
  EncoderPass,
  packPassages,
  PASSAGE_INPUTS,
  type Encoder,
} from '@fewlabel/text-encoder';
import { computeMedian, measureMedian, timeCall, type Timed } from '../harness/timing.js';

const [VOCABULARY_SIZE, MAX_LENGTH, RANK, HEAD_COUNT] = [1000, 64, 16, 12];
const SENTENCES_PER_STEP = 16;

export interface EncoderTask {
  readonly layerCount: number;
  readonly width: number;
  /** The token count of each sentence. */
  readonly lengths: readonly number[];
  readonly engine: EngineOptions;
}

function createRandomModel({ layerCount, width, lengths }: EncoderTask): {
  encoder: Encoder;
  adapters: Record<string, Values>;
  passages: number[][];
} {
  const random = new Random(0);
  const createMatrix = (...shape: number[]): Values => ({
    shape,
    data: zeros(...shape).data.map(() => random.uniform(-0.03, 0.03)),
  });
  const createNorm = (name: string): Record<string, Values> => ({
    [`${name}.weight`]: { shape: [width], data: new Float32Array(width).fill(1) },
    [`${name}.bias`]: zeros(width),
  });
  const weights: Record<string, Values> = {
    'embedding.words': createMatrix(VOCABULARY_SIZE, width),
    'embedding.positions': createMatrix(MAX_LENGTH, width),
    ...createNorm('embedding.norm'),
  };
  const adapters: Record<string, Values> = {};
  const sizes = { attention: [3, 1], mix: [1, 1], expand: [4, 1], contract: [1, 4] };
  for (let layer = 0; layer < layerCount; layer++) {
    Object.assign(
      weights,
      createNorm(`layer${layer}.mixNorm`),
      createNorm(`layer${layer}.outputNorm`),
    );
    for (const [dense, factors] of Object.entries(sizes)) {
      const [name, [outputs, inputs]] = [
        `layer${layer}.${dense}`,
        factors.map((factor) => factor * width),
      ];
      weights[`${name}.weight`] = createMatrix(outputs, inputs);
      weights[`${name}.bias`] = zeros(outputs);
      adapters[`${name}.down`] = createMatrix(RANK, inputs);
      adapters[`${name}.up`] = zeros(outputs, RANK);
    }
  }
  const architecture = { layers: layerCount, heads: HEAD_COUNT, width, epsilon: 1e-12 };
  const passages = lengths.map((length) =>
    Array.from({ length }, () => random.integer(VOCABULARY_SIZE)),
  );
  return { encoder: { architecture, weights }, adapters, passages };
}

/** `seconds` is the median time of a LoRA step after the first, and `result` is the mean loss. */
export async function timeSteps(task: EncoderTask): Promise<Timed<number>> {
  const { encoder, adapters, passages } = createRandomModel(task);
  const trainer = await Trainer.create(createEngine(task.engine), {
    parameters: new Parameters(adapters),
    inputs: PASSAGE_INPUTS,
    loss: (scope) => tf.sum(tf.square(tf.mean(new EncoderPass(scope, encoder, 0.1).run(), 0))),
  });
  const startTimes: number[] = [];
  const feeds = (items: number[]): Feed[] => {
    startTimes.push(performance.now());
    return [packPassages(items.map((item) => passages[item])).feed];
  };
  const options = { epochs: 1, learningRate: 1e-3, batchSize: SENTENCES_PER_STEP };
  const [{ loss }] = await trainer.fit({ items: passages.length, feeds }, options);
  await trainer.dispose();
  const durations = startTimes.slice(2).map((time, i) => (time - startTimes[i + 1]) / 1000);
  return { seconds: computeMedian(durations), result: loss };
}

/** `seconds` is the time for all sentences once the shaders are compiled, and `result` is the batch count. */
export async function timePrediction(task: EncoderTask): Promise<Timed<number>> {
  const { encoder, passages } = createRandomModel(task);
  const program = await createEngine(task.engine).compile({
    inputs: PASSAGE_INPUTS,
    build: (scope) => ({ scores: tf.mean(new EncoderPass(scope, encoder).run(), 1) }),
  });
  const predict = async (): Promise<number> => {
    const batches = [...batchByPassageLength(passages, (passage) => passage)];
    for (const batch of batches) await program.run(packPassages(batch).feed);
    return batches.length;
  };
  await predict();
  return measureMedian(() => timeCall(predict)).finally(program.dispose);
}
