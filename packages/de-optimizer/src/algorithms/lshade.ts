// L-SHADE (Tanabe and Fukunaga 2014) with two refinements from its descendants.
import type { Random } from '@fewlabel/core';
import type { Algorithm } from './algorithm.js';
import type { TrialVectorGenerator } from './trial-vector.js';
import { computeImprovement, type Member } from '../member.js';

const FINAL_SIZE = 4;
const MEMORY_SIZE = 5;
/** p: the fraction of the population that counts as best. */
const ELITE_FRACTION = 0.11;
/** The scale of the distributions of F and CR around a value in memory. */
const SPREAD = 0.1;

/** The memory's first F and CR, and the weight w of the random difference. */
const DEFAULT_TUNING = { scale: 0.5, rate: 0.8, differenceWeight: 1 };
/** A run too short to adapt reaches lower values with a higher weight on the p-best member. */
const SHORT_RUN_TUNING = { scale: 0.7, rate: 0.65, differenceWeight: 0.7 };
const SHORT_RUN_EVALUATIONS_PER_VARIABLE = 100;

/**
 * Mutates by current-to-pbest/1: x + F(pbest − x) + wF(r₁ − r₂), where r₂ may also be an archived
 * parent that was replaced. F ~ Cauchy(M_F, 0.1) and CR ~ N(M_CR, 0.1) come from a random memory slot. The
 * population shrinks linearly to 4 as the budget is spent.
 *
 * As in L-SHADE-RSP, r₁ favors better members. As in jSO, a slot moves only halfway to its new
 * value, which matters when a small population has few successes to average.
 */
export class LShade implements Algorithm {
  #scaleMemory: Float64Array;
  #rateMemory: Float64Array;
  readonly #differenceWeight: number;
  #nextSlot = 0;
  #archive: Float64Array[] = [];
  /** This generation's population size, and each trial's F, CR and improvement. */
  #size = 0;
  readonly #scales: Float64Array;
  readonly #rates: Float64Array;
  readonly #gains: Float64Array;

  constructor(
    private readonly initialSize: number,
    evaluationsPerVariable: number,
    private readonly generator: TrialVectorGenerator,
    private readonly random: Random,
  ) {
    const isShort = evaluationsPerVariable <= SHORT_RUN_EVALUATIONS_PER_VARIABLE;
    const tuning = isShort ? SHORT_RUN_TUNING : DEFAULT_TUNING;
    this.#scaleMemory = new Float64Array(MEMORY_SIZE).fill(tuning.scale);
    this.#rateMemory = new Float64Array(MEMORY_SIZE).fill(tuning.rate);
    this.#differenceWeight = tuning.differenceWeight;
    this.#scales = new Float64Array(initialSize);
    this.#rates = new Float64Array(initialSize);
    this.#gains = new Float64Array(initialSize);
  }

  get state(): Float64Array[] {
    return [Float64Array.of(this.#nextSlot), this.#scaleMemory, this.#rateMemory, ...this.#archive];
  }

  set state([[nextSlot], scaleMemory, rateMemory, ...archive]: Float64Array[]) {
    this.#nextSlot = nextSlot;
    this.#scaleMemory = scaleMemory;
    this.#rateMemory = rateMemory;
    this.#archive = archive;
  }

  createTrials(population: readonly Member[], trials: readonly Member[]): void {
    this.#size = population.length;
    for (let i = 0; i < trials.length; i++) {
      this.#sampleParameters(i);
      this.#mutate(population, i).applyCrossover(
        population[i].genes,
        this.#rates[i],
        trials[i].genes,
      );
    }
  }

  recordImprovement(index: number, parent: Member, trial: Member): void {
    this.#gains[index] = computeImprovement(parent, trial);
    const archive = this.#archive;
    if (archive.length < this.#size) archive.push(parent.genes.slice());
    else archive[this.random.integer(archive.length)].set(parent.genes);
  }

  adapt(budgetFraction: number): number {
    if (this.#gains.some((gain) => gain > 0)) {
      this.#updateMemory(this.#scaleMemory, this.#scales);
      this.#updateMemory(this.#rateMemory, this.#rates);
      this.#nextSlot = (this.#nextSlot + 1) % MEMORY_SIZE;
      this.#gains.fill(0);
    }
    const size = Math.round(this.initialSize + (FINAL_SIZE - this.initialSize) * budgetFraction);
    if (this.#archive.length > size) this.#archive.length = size;
    return size;
  }

  #sampleParameters(index: number): void {
    const { random } = this;
    const slot = random.integer(MEMORY_SIZE);
    let scale: number;
    do scale = this.#scaleMemory[slot] + SPREAD * Math.tan(Math.PI * (random.uniform() - 0.5));
    while (scale <= 0);
    this.#scales[index] = Math.min(1, scale);
    this.#rates[index] = Math.min(1, Math.max(0, random.normal(this.#rateMemory[slot], SPREAD)));
  }

  #mutate(population: readonly Member[], index: number): TrialVectorGenerator {
    const { random } = this;
    const size = population.length;
    const elite = random.integer(Math.max(2, Math.round(ELITE_FRACTION * size)));
    // The better of two random ranks: the chance falls linearly from the best to the worst.
    let first: number;
    do first = Math.min(random.integer(size), random.integer(size));
    while (first === index);
    let second: number;
    do second = random.integer(size + this.#archive.length);
    while (second === index || second === first);

    const x = population[index].genes;
    const r1 = population[first].genes;
    const r2 = second < size ? population[second].genes : this.#archive[second - size];
    const scale = this.#scales[index];
    return this.generator
      .from(x)
      .add(scale, population[elite].genes, x)
      .add(scale * this.#differenceWeight, r1, r2);
  }

  /** Moves the next slot halfway to the Lehmer mean Σ w s² / Σ w s, weighted by improvement. */
  #updateMemory(memory: Float64Array, samples: Float64Array): void {
    let sum = 0;
    let squares = 0;
    for (let i = 0; i < this.#size; i++) {
      const weighted = this.#gains[i] * samples[i];
      sum += weighted;
      squares += weighted * samples[i];
    }
    if (sum === Infinity) return;
    memory[this.#nextSlot] = (memory[this.#nextSlot] + (sum > 0 ? squares / sum : 0)) / 2;
  }
}
