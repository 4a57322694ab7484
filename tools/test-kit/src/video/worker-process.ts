// A `fewlabel worker` process, and the events that it has printed.
import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { createInterface } from 'node:readline';

export interface WorkerEvent {
  readonly state: 'ready' | 'started' | 'done' | 'failed';
  readonly kind?: string;
  readonly video?: string;
  readonly first?: number;
  readonly seconds?: number;
}

export class WorkerProcess {
  readonly events: WorkerEvent[] = [];
  readonly process: ChildProcess;
  /** Resolves when the process exits. It is null after a signal that the process did not handle. */
  readonly exitStatus: Promise<number | null>;
  readonly #emitter = new EventEmitter();

  /** `command` is the path of fewlabel.js. `spawnOptions` can select another user. */
  constructor(command: string, options: readonly string[], spawnOptions: SpawnOptions = {}) {
    const args = [command, 'worker', '--json', '--threads', '1', ...options];
    const child = spawn(process.execPath, args, {
      ...spawnOptions,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    createInterface({ input: child.stdout }).on('line', (line) =>
      this.#emitter.emit('event', this.events.push(JSON.parse(line))),
    );
    this.process = child;
    this.exitStatus = once(child, 'close').then(([status]) => status);
  }

  /** Resolves once the worker has printed an event that satisfies `predicate`. */
  async waitUntil(predicate: (event: WorkerEvent) => boolean): Promise<this> {
    while (!this.events.some(predicate)) {
      const result = await Promise.race([once(this.#emitter, 'event'), this.exitStatus]);
      if (!Array.isArray(result)) throw new Error(`the worker exited with status ${result}`);
    }
    return this;
  }

  stop(signal: NodeJS.Signals = 'SIGKILL'): Promise<number | null> {
    this.process.kill(signal);
    return this.exitStatus;
  }
}
