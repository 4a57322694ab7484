// Timing and summary statistics. peers/harness.py applies the same repetition rule.

export interface Timed<Result> {
  readonly seconds: number;
  readonly result: Result;
}

const WARM_RUNS_SECONDS = 0.5;
const SINGLE_RUN_SECONDS = 1;
const MIN_WARM_RUNS = 3;

export function computeSum(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}

export function computeMean(values: readonly number[]): number {
  return computeSum(values) / values.length;
}

export function computeMedian(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export async function timeCall<Result>(
  call: () => Result | Promise<Result>,
): Promise<Timed<Result>> {
  const start = performance.now();
  return { result: await call(), seconds: (performance.now() - start) / 1000 };
}

/** The median of at least 3 warm runs over 0.5 s, or the first run if it takes more than 1 s. */
export async function measureMedian<Result>(
  measure: () => Promise<Timed<Result>>,
): Promise<Timed<Result>> {
  const first = await measure();
  if (first.seconds > SINGLE_RUN_SECONDS) return first;
  const times: number[] = [];
  const deadline = performance.now() + 1000 * WARM_RUNS_SECONDS;
  while (times.length < MIN_WARM_RUNS || performance.now() < deadline)
    times.push((await measure()).seconds);
  return { result: first.result, seconds: computeMedian(times) };
}

export function timeRepeatedly<Result>(
  call: () => Result | Promise<Result>,
): Promise<Timed<Result>> {
  return measureMedian(() => timeCall(call));
}
