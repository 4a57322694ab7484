// SIMD Adam update of one chunk of weights. src/training/adam-kernel.ts copies the chunk into memory.

/** The memory holds a chunk each of gradients, weights, first moments and second moments. */
export const CHUNK_BYTES: usize = 8192;
const WEIGHTS: usize = CHUNK_BYTES;
const FIRST: usize = 2 * CHUNK_BYTES;
const SECOND: usize = 3 * CHUNK_BYTES;
/** Smaller moments become zero, before they decay into slow subnormal numbers. */
const NEGLIGIBLE: f32 = 1e-30;

function blend(moment: v128, value: v128, rate: v128, negligible: v128): v128 {
  const blended = f32x4.add(moment, f32x4.mul(rate, f32x4.sub(value, moment)));
  return v128.andnot(blended, f32x4.lt(f32x4.abs(blended), negligible));
}

export function update(
  length: usize,
  gradientScale: f32,
  firstMomentRate: f32,
  secondMomentRate: f32,
  decayFactor: f32,
  stepSize: f32,
  epsilon: f32,
): void {
  const negligible = f32x4.splat(NEGLIGIBLE);
  for (let at: usize = 0; at < length << 2; at += 16) {
    const gradient = f32x4.mul(v128.load(at), f32x4.splat(gradientScale));
    const square = f32x4.mul(gradient, gradient);
    const first = inline.always(
      blend(v128.load(at, FIRST), gradient, f32x4.splat(firstMomentRate), negligible),
    );
    const second = inline.always(
      blend(v128.load(at, SECOND), square, f32x4.splat(secondMomentRate), negligible),
    );
    const step = f32x4.div(
      f32x4.mul(first, f32x4.splat(stepSize)),
      f32x4.add(f32x4.sqrt(second), f32x4.splat(epsilon)),
    );
    v128.store(
      at,
      f32x4.sub(f32x4.mul(v128.load(at, WEIGHTS), f32x4.splat(decayFactor)), step),
      WEIGHTS,
    );
    v128.store(at, first, FIRST);
    v128.store(at, second, SECOND);
  }
}

/** Sums the squared gradients, which must be zero-padded to a multiple of four. */
export function sumOfSquares(length: usize): f64 {
  let sums = f64x2.splat(0);
  for (let at: usize = 0; at < length << 2; at += 16) {
    const low = f64x2.promote_low_f32x4(v128.load64_zero(at));
    const high = f64x2.promote_low_f32x4(v128.load64_zero(at, 8));
    sums = f64x2.add(sums, f64x2.add(f64x2.mul(low, low), f64x2.mul(high, high)));
  }
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
}
