// Evaluates members with each form of objective, and applies the constraints.
import { FewlabelError } from '@fewlabel/core';
import type { Member } from '../member.js';
import { messages } from '../messages.js';
import type { Constraints, Settings } from '../options.js';
import type { EventLoopYielder } from './event-loop-yielder.js';
import {
  checkNumber,
  type BatchObjective,
  type Evaluator,
  type Objective,
  type PointObjective,
} from './objective.js';

function createPointEvaluator(
  objective: PointObjective,
  concurrency: number,
  yielder: EventLoopYielder,
): Evaluator {
  let next = 0;

  /** Takes members off the shared queue. It awaits only what is not already a number. */
  async function drainQueue(members: readonly Member[]): Promise<void> {
    try {
      while (next < members.length) {
        const member = members[next++];
        const value = objective(member.x);
        member.value = typeof value === 'number' ? value : checkNumber(await value, 'objective');
        if (yielder.isDue()) await yielder.pause();
      }
    } finally {
      // After a failure, the other consumers must start no more calls.
      next = members.length;
    }
  }

  return {
    async evaluate(members) {
      next = 0;
      if (concurrency === 1) return drainQueue(members);
      const consumers = members.slice(0, concurrency).map(() => drainQueue(members));
      // No call may still be running when the failure is reported.
      for (const consumer of await Promise.allSettled(consumers)) {
        if (consumer.status === 'rejected') throw consumer.reason;
      }
    },
  };
}

function createBatchEvaluator(objective: BatchObjective): Evaluator {
  return {
    async evaluate(members) {
      const values = await objective.batch(members.map(({ x }) => x));
      if (values?.length !== members.length) {
        const detail = messages.batchLengthMismatch({
          expected: members.length,
          length: values?.length ?? 0,
        });
        throw new FewlabelError('SHAPE_MISMATCH', detail);
      }
      members.forEach((member, i) => (member.value = checkNumber(values[i], 'batch')));
    },
  };
}

export async function createEvaluator(
  objective: Objective,
  { concurrency, signal }: Settings,
  yielder: EventLoopYielder,
): Promise<Evaluator> {
  if (typeof objective === 'function') return createPointEvaluator(objective, concurrency, yielder);
  if (typeof objective === 'object' && objective !== null) {
    if ('module' in objective) {
      const { createWorkerEvaluator } = await import('./worker-pool.js');
      return createWorkerEvaluator(objective, signal);
    }
    if (typeof objective.batch === 'function') return createBatchEvaluator(objective);
  }
  const detail = messages.invalidObjective();
  throw new FewlabelError('INVALID_OPTION', detail);
}

function sumViolations(values: Iterable<number>): number {
  if (typeof values?.[Symbol.iterator] !== 'function') {
    throw new FewlabelError(
      'INVALID_DATA',
      messages.constraintsNotIterable({ type: typeof values }),
    );
  }
  let total = 0;
  for (const constraintValue of values)
    total += Math.max(0, checkNumber(constraintValue, 'constraints'));
  return total;
}

/** Sets the `violation` of members whose `value` is known. */
export function applyConstraints(members: readonly Member[], constraints?: Constraints): void {
  for (const member of members) {
    if (Number.isNaN(member.value)) member.violation = NaN;
    else member.violation = constraints ? sumViolations(constraints(member.x)) : 0;
  }
}
