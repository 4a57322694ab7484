// Distributes a generation over worker threads. Imported only for a `WorkerObjective`.
import { availableParallelism } from 'node:os';
import { FewlabelError, parseOptions } from '@fewlabel/core';
import { Piscina } from 'piscina';
import * as z from 'zod';
import type { Member } from '../member.js';
import { checkNumber, type Evaluator, type WorkerObjective } from './objective.js';
import type { WorkerReply, WorkerSetup } from './worker.js';

/** Several tasks per thread even out objectives whose cost varies from point to point. */
const TASKS_PER_THREAD = 4;

const workerObjectiveSchema = z.strictObject({
  module: z.instanceof(URL),
  exportName: z.string().default('default'),
  data: z.unknown().optional(),
  threads: z.int().positive().default(availableParallelism),
});

export function createWorkerEvaluator(objective: WorkerObjective, signal?: AbortSignal): Evaluator {
  const { module, exportName, data, threads } = parseOptions(workerObjectiveSchema, objective);
  const pool = new Piscina<Float64Array[], WorkerReply>({
    // Threads need the compiled file, also when this one runs from source.
    filename: new URL('../../dist/evaluation/worker.js', import.meta.url).href,
    workerData: { href: module.href, exportName, data } satisfies WorkerSetup,
    minThreads: threads,
    maxThreads: threads,
  });
  // An error outside any task, such as a timer of the objective that throws, fails the next one.
  let uncaughtError: unknown;
  pool.on('error', (error: unknown) => (uncaughtError ??= error));
  // Destroying the pool rejects the tasks in flight, even those stuck in a loop.
  const interrupt = (): void => void pool.destroy();
  signal?.addEventListener('abort', interrupt);

  async function evaluateChunk(members: readonly Member[]): Promise<void> {
    const reply = await pool.run(members.map(({ x }) => x));
    if ('loadError' in reply) {
      throw new FewlabelError('INVALID_OPTION', reply.loadError);
    }
    members.forEach((member, i) => (member.value = checkNumber(reply.values[i], 'objective')));
  }

  return {
    async evaluate(members) {
      signal?.throwIfAborted();
      if (uncaughtError) throw uncaughtError;
      const chunkSize = Math.ceil(members.length / (threads * TASKS_PER_THREAD));
      const tasks: Promise<void>[] = [];
      for (let start = 0; start < members.length; start += chunkSize) {
        tasks.push(evaluateChunk(members.slice(start, start + chunkSize)));
      }
      await Promise.all(tasks).finally(() => signal?.throwIfAborted());
    },
    async close() {
      signal?.removeEventListener('abort', interrupt);
      await pool.destroy();
    },
  };
}
