// Keeps a model's asynchronous calls from interleaving.
import { FewlabelError } from './errors.js';
import { messages } from './messages/catalog.js';

/** A serial queue: it runs tasks one at a time, in the order of submission. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();
  #closed = false;

  /**
   * Enqueues a task. It runs after all earlier tasks have settled.
   *
   * @param task - The function to run.
   * @returns The task's result.
   * @throws `DISPOSED` after `close`.
   * @example
   * const predictions = await queue.take(() => predictRows(rows));
   */
  take<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    if (this.#closed) return Promise.reject(new FewlabelError('DISPOSED', messages.disposed()));
    const runTask = (): Result | Promise<Result> => task();
    const result = this.#last.then(runTask, runTask);
    this.#last = result;
    return result.then(); // a separate promise, so that an unhandled rejection is still reported
  }

  /**
   * Rejects new tasks. Pending tasks still run.
   *
   * @param free - Runs after the last pending task. Its failure is ignored.
   * @example
   * queue.close(() => session.release());
   */
  close(free?: () => unknown): void {
    if (free) this.take(free).catch(() => undefined);
    this.#closed = true;
  }
}
