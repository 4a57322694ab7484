// The state of a run, and the step from one generation to the next.
import { Random, type RandomState } from '@fewlabel/core';
import type { Algorithm } from './algorithms/algorithm.js';
import { TrialVectorGenerator } from './algorithms/trial-vector.js';
import { LShade } from './algorithms/lshade.js';
import { compareMembers, restoreOrder, type Member } from './member.js';
import { getEvaluationBound, type Settings } from './options.js';
import { Sade } from './algorithms/sade.js';
import type { SearchSpace } from './search-space.js';

/** Everything that a run's future depends on, between generations. */
export interface Snapshot {
  readonly evaluations: number;
  readonly generations: number;
  readonly lastImprovement: number;
  readonly random: RandomState;
  /** Each member's value, violation and genes. */
  readonly members: Float64Array[];
  readonly algorithm: Float64Array[];
}

/** Alternate `ask` and `tell`. All randomness is here, so results do not depend on the evaluator. */
export class Evolution {
  /** Sorted best first. Empty until the first `tell`. */
  readonly population: Member[] = [];
  evaluations = 0;
  generations = 0;
  /** The generation that last found a better point. */
  lastImprovement = 0;
  readonly #random: Random;
  readonly #algorithm: Algorithm;
  /** Reused in every generation: a winning trial and its parent are swapped. */
  readonly #trials: Member[] = [];

  constructor(
    private readonly settings: Settings,
    private readonly space: SearchSpace,
    snapshot?: Snapshot,
  ) {
    const { algorithm, populationSize, seed } = settings;
    const random = (this.#random = new Random(snapshot?.random ?? seed));
    const generator = new TrialVectorGenerator(space, random);
    this.#algorithm =
      algorithm === 'lshade'
        ? new LShade(
            populationSize,
            getEvaluationBound(settings) / space.dimension,
            generator,
            random,
          )
        : new Sade(algorithm, populationSize, generator, random);
    if (snapshot) this.#restore(snapshot);
  }

  get best(): Member {
    return this.population[0];
  }

  /** The members to score next: the first population, and after that one trial per member. */
  ask(): readonly Member[] {
    const { population, settings, space } = this;
    const trials = this.#trials;
    const populationSize = population.length || settings.populationSize;
    const count = Math.min(populationSize, settings.maxEvaluations - this.evaluations);
    while (trials.length < count) trials.push(space.createMember());
    trials.length = count;
    if (population.length > 0)
      this.#algorithm.createTrials(population, trials, this.#budgetFraction);
    else this.#sampleInitialPopulation();
    for (const trial of trials) space.decode(trial);
    return trials;
  }

  /** Applies selection to the members of the last `ask`, which must be evaluated. */
  tell(): void {
    const { population } = this;
    this.evaluations += this.#trials.length;
    if (population.length > 0) {
      this.generations++;
      this.#select();
      restoreOrder(population);
      population.length = Math.min(population.length, this.#algorithm.adapt(this.#budgetFraction));
    } else {
      for (const member of this.#trials.splice(0).sort(compareMembers)) population.push(member);
    }
  }

  snapshot(): Snapshot {
    const { evaluations, generations, lastImprovement } = this;
    const members = this.population.map(({ value, violation, genes }) => {
      const packed = new Float64Array(2 + genes.length);
      packed.set([value, violation]);
      packed.set(genes, 2);
      return packed;
    });
    const random = this.#random.state;
    const algorithm = this.#algorithm.state;
    return { evaluations, generations, lastImprovement, random, members, algorithm };
  }

  /** The fraction used of whichever budget runs out first. */
  get #budgetFraction(): number {
    const { maxEvaluations, maxGenerations } = this.settings;
    return Math.max(this.evaluations / maxEvaluations, this.generations / maxGenerations);
  }

  #sampleInitialPopulation(): void {
    const { initialPopulation: initialPoints, initialSpread } = this.settings;
    this.#trials.forEach(({ genes }, i) => {
      if (i < initialPoints.length) genes.set(initialPoints[i]);
      else this.space.sample(genes, this.#random, initialPoints[0], initialSpread);
    });
  }

  #select(): void {
    const { population, best } = this;
    const trials = this.#trials;
    for (let i = 0; i < trials.length; i++) {
      const parent = population[i];
      const trial = trials[i];
      const order = compareMembers(trial, parent);
      if (order > 0) continue;
      if (order < 0) {
        this.#algorithm.recordImprovement(i, parent, trial);
        if (compareMembers(trial, best) < 0) this.lastImprovement = this.generations;
      }
      // A tie also replaces the parent, so that the population can drift across plateaus.
      population[i] = trial;
      trials[i] = parent;
    }
  }

  #restore(snapshot: Snapshot): void {
    this.evaluations = snapshot.evaluations;
    this.generations = snapshot.generations;
    this.lastImprovement = snapshot.lastImprovement;
    this.#algorithm.state = snapshot.algorithm;
    for (const packed of snapshot.members) {
      const member = this.space.createMember();
      [member.value, member.violation] = packed;
      member.genes.set(packed.subarray(2));
      this.space.decode(member);
      this.population.push(member);
    }
  }
}
