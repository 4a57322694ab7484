// The softmax function, outside the neural runtime.

/** Replaces logits by probabilities, and returns the logarithm of the sum of their exponentials. */
export function applySoftmax(values: Float64Array): number {
  let [max, total] = [-Infinity, 0];
  for (let k = 0; k < values.length; k++) max = Math.max(max, values[k]);
  for (let k = 0; k < values.length; k++) total += values[k] = Math.exp(values[k] - max);
  for (let k = 0; k < values.length; k++) values[k] /= total;
  return max + Math.log(total);
}
