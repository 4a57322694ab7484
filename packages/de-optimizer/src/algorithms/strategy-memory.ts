// SaDE's success history per strategy, and the probabilities and means adapted from it.
import type { Random } from '@fewlabel/core';

export const Strategy = { Rand1: 0, RandToBest2: 1, Rand2: 2, CurrentToRand1: 3 } as const;

const STRATEGY_COUNT = 4;
/** LP: the number of generations in the history. */
const LEARNING_PERIOD = 20;
/** Added to every success rate, so that no strategy's probability reaches 0. */
const RATE_FLOOR = 0.01;

/** The sums kept for each generation and strategy. */
const Counter = { Trials: 0, Successes: 1, Scale: 2, SquaredScale: 3 } as const;
const COUNTER_COUNT = 4;
/** Successful crossover rates are counted in bins, so that their median needs no sorting. */
const RATE_BINS = 101;
const RECORD_LENGTH = COUNTER_COUNT + RATE_BINS;
const GENERATION_LENGTH = STRATEGY_COUNT * RECORD_LENGTH;

export class StrategyMemory {
  /** m_F: the Lehmer mean ΣF² / Σ|F| of successful F, which resists the drift to small steps. */
  readonly scaleMeans = new Float64Array(STRATEGY_COUNT).fill(0.5);
  /** m_CR: the median successful CR, to two decimals. */
  readonly rateMeans = new Float64Array(STRATEGY_COUNT).fill(0.5);
  /** Proportional to the strategies' probabilities. */
  readonly #weights = new Float64Array(STRATEGY_COUNT).fill(1);
  /** A ring of generations, each with one record per strategy. */
  readonly #history = new Float64Array(LEARNING_PERIOD * GENERATION_LENGTH);
  /** The sum of the ring's generations. */
  readonly #totals = new Float64Array(GENERATION_LENGTH);
  #generation = 0;

  get state(): Float64Array[] {
    return [Float64Array.of(this.#generation), ...this.#arrays];
  }

  set state([[generation], ...arrays]: Float64Array[]) {
    this.#generation = generation;
    this.#arrays.forEach((array, i) => array.set(arrays[i]));
  }

  /** Samples a strategy by its probability; when `greedy`, only among the most probable. */
  sampleStrategy(random: Random, greedy: boolean): number {
    const weights = this.#weights;
    const minWeight = greedy ? Math.max(weights[0], weights[1], weights[2], weights[3]) : 0;
    let total = 0;
    for (let k = 0; k < STRATEGY_COUNT; k++) if (weights[k] >= minWeight) total += weights[k];
    let remaining = random.uniform(0, total);
    let strategy = -1;
    while (remaining >= 0) if (weights[++strategy] >= minWeight) remaining -= weights[strategy];
    return strategy;
  }

  recordTrial(strategy: number): void {
    this.#add(strategy, Counter.Trials, 1);
  }

  recordSuccess(strategy: number, scale: number, rate: number): void {
    this.#add(strategy, Counter.Successes, 1);
    this.#add(strategy, Counter.Scale, Math.abs(scale));
    this.#add(strategy, Counter.SquaredScale, scale * scale);
    this.#add(strategy, COUNTER_COUNT + Math.round(rate * (RATE_BINS - 1)), 1);
  }

  /** Once a learning period has passed, updates the probabilities and, if asked, the means. */
  endGeneration(adaptMeans: boolean): void {
    if (++this.#generation < LEARNING_PERIOD) return;
    const totals = this.#totals;
    for (let strategy = 0; strategy < STRATEGY_COUNT; strategy++) {
      const record = strategy * RECORD_LENGTH;
      const successes = totals[record + Counter.Successes];
      this.#weights[strategy] =
        successes / Math.max(1, totals[record + Counter.Trials]) + RATE_FLOOR;
      if (!adaptMeans || successes === 0) continue;
      const lehmerMean = totals[record + Counter.SquaredScale] / totals[record + Counter.Scale];
      this.scaleMeans[strategy] = Math.min(1, lehmerMean);
      let bin = -1;
      for (let seen = 0; seen < successes / 2;) seen += totals[record + COUNTER_COUNT + ++bin];
      this.rateMeans[strategy] = bin / (RATE_BINS - 1);
    }
    // The next generation overwrites the oldest in the ring buffer.
    const oldest = this.#offset;
    for (let i = 0; i < GENERATION_LENGTH; i++) totals[i] -= this.#history[oldest + i];
    this.#history.fill(0, oldest, oldest + GENERATION_LENGTH);
  }

  get #arrays(): Float64Array[] {
    return [this.scaleMeans, this.rateMeans, this.#weights, this.#history, this.#totals];
  }

  get #offset(): number {
    return (this.#generation % LEARNING_PERIOD) * GENERATION_LENGTH;
  }

  #add(strategy: number, field: number, amount: number): void {
    const position = strategy * RECORD_LENGTH + field;
    this.#history[this.#offset + position] += amount;
    this.#totals[position] += amount;
  }
}
