// Times how long a dependency has been unavailable.
import { FewlabelError, type Message } from '@fewlabel/core';
import { messages } from './messages.js';
import type { QueueSettings } from './options.js';

/** A shorter outage, such as a restart, causes no notice. */
const NOTICE_DELAY_MS = 3000;

export class AvailabilityTimeout {
  /** Accumulated per check, which excludes time during which this process was suspended or blocked. */
  #outageMs = 0;
  #hasNotified = false;

  constructor(
    private readonly notices: { readonly outage: Message; readonly recovery: Message },
    private readonly settings: QueueSettings,
  ) {}

  #sendNotice(notice: Message): void {
    this.settings.onNotice?.(notice.text, notice);
  }

  markAvailable(): void {
    if (this.#hasNotified) this.#sendNotice(this.notices.recovery);
    [this.#outageMs, this.#hasNotified] = [0, false];
  }

  /** Adds `elapsedMs` to the outage. Returns an error once it exceeds `waitSeconds`. */
  markUnavailable(elapsedMs: number): FewlabelError | undefined {
    const params = { cause: this.notices.outage, seconds: this.settings.waitSeconds };
    this.#outageMs += elapsedMs;
    if (this.#outageMs > 1000 * params.seconds)
      return new FewlabelError('UNAVAILABLE', messages.timedOut(params));
    if (this.#outageMs >= NOTICE_DELAY_MS && !this.#hasNotified) {
      this.#hasNotified = true;
      this.#sendNotice(messages.waiting(params));
    }
    return undefined;
  }
}
