// Posts the stored rounds to a webhook, in order, and retries those that were not accepted.
import { createHash } from 'node:crypto';
import type { Message } from '@fewlabel/core';
import { messages } from '../messages.js';
import type { Round } from '../rounds/round.js';
import { createWarningEvent, type WatchEvent } from './options.js';
import type { RoundStore } from './round-store.js';
import { waitSeconds } from './source.js';

const POLL_SECONDS = 0.25;
const TIMEOUT_SECONDS = 10;
const RETRY_SECONDS = { min: 1, max: 60 };
/** These reject one request's content, so retrying it would block all later rounds. */
const FINAL_STATUSES = [400, 409, 413, 422];

/** Returns the status, or why there is none. It follows no redirect. `onConnect` runs before anything is sent. */
async function postRound(url: URL, round: Round, onConnect: () => void): Promise<number | Message> {
  const { request } = await (url.protocol === 'https:'
    ? import('node:https')
    : import('node:http'));
  // A round has hundreds of files, whose paths mean nothing to the receiver.
  const body = JSON.stringify({
    type: 'round',
    round: { ...round, videos: undefined, recordings: undefined },
  });
  const headers = {
    'content-type': 'application/json',
    'idempotency-key': createHash('sha256').update(`${round.id} ${round.startTime}`).digest('hex'),
  };
  const signal = AbortSignal.timeout(1000 * TIMEOUT_SECONDS);
  return new Promise((resolve, reject) => {
    const outgoing = request(url, { method: 'POST', headers, agent: false, signal }, (response) => {
      resolve(response.statusCode ?? 0);
      response.destroy();
    });
    outgoing.on('error', ({ code = 'EIO' }: NodeJS.ErrnoException) =>
      resolve(
        signal.aborted
          ? messages.connectionTimeout({ seconds: TIMEOUT_SECONDS })
          : messages.connectionFailed({ code }),
      ),
    );
    outgoing.on('socket', (socket) =>
      socket.once('connect', () => {
        try {
          onConnect();
          outgoing.end(body);
        } catch (error) {
          reject(error);
          outgoing.destroy();
        }
      }),
    );
  });
}

/** Resolves once `signal` has aborted and the current request has ended. */
export async function deliverRounds(
  url: URL,
  store: RoundStore,
  onEvent: (event: WatchEvent) => void,
  signal: AbortSignal,
): Promise<void> {
  const interrupted = store.findUndelivered('sending');
  if (interrupted) {
    store.setDelivery(interrupted.id, null);
    onEvent(createWarningEvent(messages.webhookInterrupted({ id: interrupted.id })));
  }
  for (let failureCount = 0; !signal.aborted;) {
    const round = store.findUndelivered('pending');
    if (!round) {
      await waitSeconds(POLL_SECONDS, signal);
      continue;
    }
    const { id } = round;
    const result = await postRound(url, round, () => store.setDelivery(id, 'sending'));
    const status = typeof result === 'number' ? result : 0;
    const isRejected = FINAL_STATUSES.includes(status);
    if (isRejected || (status >= 200 && status < 300)) {
      store.setDelivery(id, null);
      if (isRejected) onEvent(createWarningEvent(messages.webhookRejected({ id, status })));
      failureCount = 0;
      continue;
    }
    store.setDelivery(id, 'pending');
    const cause = typeof result === 'number' ? messages.responseStatus({ status }) : result;
    if (failureCount === 0) onEvent(createWarningEvent(messages.webhookRetry({ cause })));
    await waitSeconds(Math.min(RETRY_SECONDS.max, RETRY_SECONDS.min * 2 ** failureCount++), signal);
  }
}
