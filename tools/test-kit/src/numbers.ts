// Compares results whose numbers may differ by rounding.
import { expect } from 'vitest';

/** Expects the same structure and text, and every number within `tolerance`. */
export function expectClose(
  actual: unknown,
  expected: unknown,
  tolerance = 1e-6,
  path = 'result',
): void {
  if (typeof expected === 'number' && typeof actual === 'number') {
    if (!(Math.abs(actual - expected) <= tolerance))
      expect.fail(`${path} is ${actual}, not ${expected}`);
  } else if (typeof expected === 'object' && typeof actual === 'object' && expected && actual) {
    const [actualEntries, expectedEntries] = [
      Object.entries(actual),
      new Map(Object.entries(expected)),
    ];
    expect(actualEntries.length, `entries of ${path}`).toBe(expectedEntries.size);
    for (const [key, value] of actualEntries)
      expectClose(value, expectedEntries.get(key), tolerance, `${path}.${key}`);
  } else {
    expect(actual, path).toBe(expected);
  }
}
