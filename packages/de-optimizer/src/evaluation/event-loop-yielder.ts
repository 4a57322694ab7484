// Yields to the event loop every 20 ms during a long computation.
import { setImmediate } from 'node:timers/promises';

const MILLISECONDS_BETWEEN_PAUSES = 20;
/** How many checks skip the clock after one that found it unchanged. */
const CHECKS_TO_SKIP = 7;

/** Pauses by elapsed time: a pause per generation would dominate a cheap objective. */
export class EventLoopYielder {
  #lastPause = Date.now();
  #lastTime = 0;
  #checksToSkip = 0;

  constructor(private readonly signal?: AbortSignal) {}

  /** Whether it is time to `pause`. Throws the signal's reason once it is aborted. */
  isDue(): boolean {
    this.signal?.throwIfAborted();
    if (this.#checksToSkip-- > 0) return false;
    const now = Date.now();
    this.#checksToSkip = now === this.#lastTime ? CHECKS_TO_SKIP : 0;
    this.#lastTime = now;
    // The absolute value handles a clock that is set back.
    return Math.abs(now - this.#lastPause) >= MILLISECONDS_BETWEEN_PAUSES;
  }

  async pause(): Promise<void> {
    await setImmediate();
    this.#lastPause = Date.now();
    this.signal?.throwIfAborted();
  }
}
