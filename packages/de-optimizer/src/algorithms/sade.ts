// Self-adaptive differential evolution (Qin, Huang and Suganthan 2009), and the paper's variant.
import type { Random } from '@fewlabel/core';
import type { Algorithm } from './algorithm.js';
import type { TrialVectorGenerator } from './trial-vector.js';
import type { Member } from '../member.js';
import { Strategy, StrategyMemory } from './strategy-memory.js';

const SCALE_DEVIATION = 0.3;
const RATE_DEVIATION = 0.1;

/**
 * Chooses among four strategies by their recent success, with F ~ N(m_F, 0.3), CR ~ N(m_CR, 0.1).
 *
 * | Strategy | Mutant |
 * |---|---|
 * | rand/1/bin | r₁ + F(r₂ − r₃) |
 * | rand-to-best/2/bin | x + F(best − x) + F(r₁ − r₂) + F(r₃ − r₄) |
 * | rand/2/bin | r₁ + F(r₂ − r₃) + F(r₄ − r₅) |
 * | current-to-rand/1, no crossover | x + K(r₁ − x) + F(r₂ − r₃), K ~ U(0, 1) |
 *
 * `sade` samples the strategy and learns both means. `paper` takes the most probable strategy and
 * keeps both means at 0.5.
 */
export class Sade implements Algorithm {
  readonly #memory = new StrategyMemory();
  readonly #strategies: Uint8Array;
  readonly #scales: Float64Array;
  readonly #rates: Float64Array;
  /** The parent's index, then five distinct others. */
  readonly #picked = new Int32Array(6);

  constructor(
    private readonly variant: 'sade' | 'paper',
    private readonly size: number,
    private readonly generator: TrialVectorGenerator,
    private readonly random: Random,
  ) {
    this.#strategies = new Uint8Array(size);
    this.#scales = new Float64Array(size);
    this.#rates = new Float64Array(size);
  }

  get state(): Float64Array[] {
    return this.#memory.state;
  }

  set state(state: Float64Array[]) {
    this.#memory.state = state;
  }

  createTrials(population: readonly Member[], trials: readonly Member[]): void {
    const { random } = this;
    const memory = this.#memory;
    for (let i = 0; i < trials.length; i++) {
      const strategy = memory.sampleStrategy(random, this.variant === 'paper');
      let rate: number;
      do rate = random.normal(memory.rateMeans[strategy], RATE_DEVIATION);
      while (rate < 0 || rate > 1);
      this.#strategies[i] = strategy;
      this.#rates[i] = strategy === Strategy.CurrentToRand1 ? 1 : rate;
      this.#scales[i] = random.normal(memory.scaleMeans[strategy], SCALE_DEVIATION);
      memory.recordTrial(strategy);
      this.#mutate(population, i).applyCrossover(
        population[i].genes,
        this.#rates[i],
        trials[i].genes,
      );
    }
  }

  recordImprovement(index: number): void {
    this.#memory.recordSuccess(this.#strategies[index], this.#scales[index], this.#rates[index]);
  }

  adapt(): number {
    this.#memory.endGeneration(this.variant === 'sade');
    return this.size;
  }

  #mutate(population: readonly Member[], index: number): TrialVectorGenerator {
    const { generator } = this;
    const picked = this.#pickOthers(index);
    const scale = this.#scales[index];
    const x = population[index].genes;
    const r1 = population[picked[1]].genes;
    const r2 = population[picked[2]].genes;
    const r3 = population[picked[3]].genes;
    const r4 = population[picked[4]].genes;
    const r5 = population[picked[5]].genes;
    switch (this.#strategies[index]) {
      case Strategy.Rand1:
        return generator.from(r1).add(scale, r2, r3);
      case Strategy.RandToBest2:
        return generator
          .from(x)
          .add(scale, population[0].genes, x)
          .add(scale, r1, r2)
          .add(scale, r3, r4);
      case Strategy.Rand2:
        return generator.from(r1).add(scale, r2, r3).add(scale, r4, r5);
      default:
        return generator.from(x).add(this.random.uniform(), r1, x).add(scale, r2, r3);
    }
  }

  #pickOthers(parent: number): Int32Array {
    const picked = this.#picked;
    picked[0] = parent;
    for (let count = 1; count < picked.length;) {
      picked[count] = this.random.integer(this.size);
      let first = 0;
      while (picked[first] !== picked[count]) first++;
      if (first === count) count++;
    }
    return picked;
  }
}
