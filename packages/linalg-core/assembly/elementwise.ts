// Functions applied to every element in place. Each may touch one element past an odd length.

// Constants are loaded from memory, because V8 rebuilds a vector literal on every loop iteration.
const LIMITS = memory.data<f64>([-708, 709, -200, 200]);
/** log₂e; 1.5 · 2⁵² plus the exponent's bias; ln 2 as the difference of a short and a tiny part. */
const REDUCTION = memory.data<f64>([
  1.4426950408889634, 6755399441056767, 0.693359375, 2.1219444005469057e-4,
]);
const EVEN_TERMS = memory.data<f64>([840, 75600, 665280]);
const ODD_TERMS = memory.data<f64>([42, 10080, 332640]);

function loadConstant(table: usize, index: usize): v128 {
  return v128.load64_splat(table + (index << 3));
}

/** eˣ = 2ᵏ · eʳ with |r| ≤ ln 2 / 2, where eʳ is its [6/6] Padé approximant. */
function computeExp(x: v128): v128 {
  x = f64x2.pmin(f64x2.pmax(x, loadConstant(LIMITS, 0)), loadConstant(LIMITS, 1));
  // Adding 1.5 · 2⁵² rounds to an integer, which lands in the low bits with the exponent's bias.
  const rounder = loadConstant(REDUCTION, 1);
  const shifted = f64x2.add(f64x2.mul(x, loadConstant(REDUCTION, 0)), rounder);
  const k = f64x2.sub(shifted, rounder);
  const coarse = f64x2.sub(x, f64x2.mul(k, loadConstant(REDUCTION, 2)));
  const r = f64x2.add(coarse, f64x2.mul(k, loadConstant(REDUCTION, 3)));
  const square = f64x2.mul(r, r);
  let even = f64x2.add(square, loadConstant(EVEN_TERMS, 0));
  even = f64x2.add(f64x2.mul(even, square), loadConstant(EVEN_TERMS, 1));
  even = f64x2.add(f64x2.mul(even, square), loadConstant(EVEN_TERMS, 2));
  let odd = f64x2.add(f64x2.mul(square, loadConstant(ODD_TERMS, 0)), loadConstant(ODD_TERMS, 1));
  odd = f64x2.mul(r, f64x2.add(f64x2.mul(odd, square), loadConstant(ODD_TERMS, 2)));
  return f64x2.mul(f64x2.div(f64x2.add(even, odd), f64x2.sub(even, odd)), i64x2.shl(shifted, 52));
}

export function exp(length: usize, x: usize): void {
  for (const end = x + (length << 3); x < end; x += 16) {
    const value = v128.load(x);
    // Results too small to matter become zero: their products would be slow subnormal numbers.
    v128.store(
      x,
      v128.andnot(inline.always(computeExp(value)), f64x2.lt(value, loadConstant(LIMITS, 2))),
    );
  }
}

export function sigmoid(length: usize, x: usize): void {
  const one = f64x2.splat(1);
  for (const end = x + (length << 3); x < end; x += 16) {
    const negated = f64x2.pmin(f64x2.neg(v128.load(x)), loadConstant(LIMITS, 3));
    v128.store(x, f64x2.div(one, f64x2.add(one, inline.always(computeExp(negated)))));
  }
}

export function relu(length: usize, x: usize): void {
  for (const end = x + (length << 3); x < end; x += 16) {
    v128.store(x, f64x2.pmax(v128.load(x), f64x2.splat(0)));
  }
}
