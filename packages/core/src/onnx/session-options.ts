// The thread and telemetry settings of every ONNX Runtime session.
import { availableParallelism } from 'node:os';

/** Covers the gap between two graph nodes. A longer spin takes CPU time from other processes. */
const SPIN_MICROSECONDS = 50;

/**
 * Creates the thread options of a session. Each session has a thread pool, which sleeps between runs.
 *
 * @param threads - The size of the pool. The default is the number of cores.
 * @returns Options to spread into those of `InferenceSession.create`.
 * @example
 * await InferenceSession.create(bytes, onnxThreadOptions(2));
 */
export function onnxThreadOptions(threads: number = availableParallelism()): {
  intraOpNumThreads: number;
  extra: Record<string, unknown>;
} {
  return {
    intraOpNumThreads: threads,
    extra: {
      session: { force_spinning_stop: '1', intra_op: { spin_duration_us: `${SPIN_MICROSECONDS}` } },
    },
  };
}

/**
 * Disables ONNX Runtime's telemetry, unless `ORT_DISABLE_TELEMETRY` is already set. Call it on the
 * main thread, before the first session.
 *
 * @example
 * optOutOfTelemetry();
 * new Worker('./training.js');
 */
export function optOutOfTelemetry(): void {
  process.env.ORT_DISABLE_TELEMETRY ||= '1';
}
