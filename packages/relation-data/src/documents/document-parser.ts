// Runs the document parsers in a worker thread, which is terminated at a limit on time or memory.
import { Worker } from 'node:worker_threads';
import { deserializeError, FewlabelError, hasErrorCode, type Message } from '@fewlabel/core';
import { LIMITS } from '../input/limits.js';
import { messages } from '../messages/index.js';
import type { ParsedDocument, ParseReply, ParseRequest } from './parsers/parsed-document.js';

export interface ParserLimits {
  readonly parserSeconds: number;
  readonly parserMegabytes: number;
}

/** Resolves from `src` too, since a worker thread loads only compiled files. */
const WORKER_URL = new URL('../../dist/documents/parsers/worker.js', import.meta.url);
const POLL_INTERVAL_MS = 50;

/**
 * The worker thread that parses Markdown, HTML, DOCX and PDF, one file at a time. It starts with the first
 * file, and again after a failure. Share one among consecutive `readDocuments` calls to load its libraries once.
 *
 * @example
 * await using parser = new DocumentParser();
 * for (const file of files) await Array.fromAsync(readDocuments([file], { parser }));
 */
export class DocumentParser implements AsyncDisposable {
  readonly #limits: ParserLimits;
  #worker?: Worker;

  /** @internal */
  constructor(limits: ParserLimits = LIMITS) {
    this.#limits = limits;
  }

  #startWorker(): Worker {
    const worker = new Worker(WORKER_URL, {
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: this.#limits.parserMegabytes },
      // The libraries' console output is discarded.
      stdout: true,
      stderr: true,
    });
    // An error between two files has no caller to reject. The next file starts another thread.
    worker.on('error', () => {
      if (this.#worker === worker) this.#worker = undefined;
    });
    return worker;
  }

  /** @internal */
  async parseFile(request: ParseRequest, signal?: AbortSignal): Promise<ParsedDocument> {
    signal?.throwIfAborted();
    const { file, format } = request;
    const { parserSeconds, parserMegabytes: megabytes } = this.#limits;
    const worker = (this.#worker ??= this.#startWorker());
    const { promise, resolve, reject } = Promise.withResolvers<ParsedDocument>();
    const rejectAtLimit = (detail: Message): void =>
      reject(new FewlabelError('LIMIT_EXCEEDED', detail, { file }));
    const startTime = performance.now();
    let seconds = parserSeconds;
    let hasReplied = false;

    const handleReply = (reply: ParseReply): void => {
      hasReplied = reply.kind !== 'pageRead';
      if (reply.kind === 'pageRead') seconds += LIMITS.parserSecondsPerPage;
      else if (reply.kind === 'document') resolve(reply.document);
      else reject(deserializeError(reply.error));
    };
    const handleError = (cause: Error): void => {
      if (hasErrorCode(cause, 'ERR_WORKER_OUT_OF_MEMORY'))
        return rejectAtLimit(messages.parserOutOfMemory({ megabytes }));
      const detail = messages.corruptDocument({ format, reason: cause.message });
      reject(new FewlabelError('UNREADABLE_FILE', detail, { file, cause }));
    };
    const checkUsage = (): void => {
      if (signal?.aborted) reject(signal.reason);
      if (performance.now() - startTime > seconds * 1000)
        rejectAtLimit(messages.parserTimeout({ seconds: Math.ceil(seconds) }));
      // resourceLimits does not cover array buffers, which hold a PDF's inflated streams.
      worker.getHeapStatistics().then(
        (heap) => {
          if (heap.used_heap_size + heap.external_memory > megabytes * 1e6)
            rejectAtLimit(messages.parserOutOfMemory({ megabytes }));
        },
        () => undefined,
      );
    };

    const timer = setInterval(checkUsage, POLL_INTERVAL_MS);
    worker.on('message', handleReply).on('error', handleError).postMessage(request);
    try {
      return await promise;
    } finally {
      clearInterval(timer);
      worker.off('message', handleReply).off('error', handleError).unref();
      if (!hasReplied) await this[Symbol.asyncDispose]();
    }
  }

  /**
   * Stops the thread.
   *
   * @returns A promise that resolves once it has exited.
   * @example
   * await using parser = new DocumentParser();
   */
  async [Symbol.asyncDispose](): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }
}
