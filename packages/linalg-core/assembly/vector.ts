// SIMD loops over vectors. Pointers and strides are in bytes, lengths in elements.

export function dot(length: usize, x: usize, y: usize): f64 {
  const end = length << 3;
  let sum0 = f64x2.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  let at: usize = 0;
  for (; at + 64 <= end; at += 64) {
    const p = x + at;
    const q = y + at;
    sum0 = f64x2.add(sum0, f64x2.mul(v128.load(p), v128.load(q)));
    sum1 = f64x2.add(sum1, f64x2.mul(v128.load(p, 16), v128.load(q, 16)));
    sum2 = f64x2.add(sum2, f64x2.mul(v128.load(p, 32), v128.load(q, 32)));
    sum3 = f64x2.add(sum3, f64x2.mul(v128.load(p, 48), v128.load(q, 48)));
  }
  const lanes = f64x2.add(f64x2.add(sum0, sum1), f64x2.add(sum2, sum3));
  let rest: f64 = 0;
  for (; at < end; at += 8) rest += load<f64>(x + at) * load<f64>(y + at);
  return f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1) + rest;
}

/** y += factor · x */
export function addScaled(length: usize, factor: f64, x: usize, y: usize): void {
  const end = length << 3;
  const factors = f64x2.splat(factor);
  let at: usize = 0;
  for (; at + 32 <= end; at += 32) {
    const p = x + at;
    const q = y + at;
    v128.store(q, f64x2.add(v128.load(q), f64x2.mul(factors, v128.load(p))));
    v128.store(q, f64x2.add(v128.load(q, 16), f64x2.mul(factors, v128.load(p, 16))), 16);
  }
  for (; at < end; at += 8) store<f64>(y + at, load<f64>(y + at) + factor * load<f64>(x + at));
}

export function scale(length: usize, factor: f64, x: usize): void {
  const end = x + (length << 3);
  const factors = f64x2.splat(factor);
  for (; x + 16 <= end; x += 16) v128.store(x, f64x2.mul(factors, v128.load(x)));
  if (x < end) store<f64>(x, factor * load<f64>(x));
}

/** (x, y) ← (cosine · x + sine · y, cosine · y − sine · x) */
export function rotate(length: usize, cosine: f64, sine: f64, x: usize, y: usize): void {
  const end = length << 3;
  const cosines = f64x2.splat(cosine);
  const sines = f64x2.splat(sine);
  let at: usize = 0;
  for (; at + 16 <= end; at += 16) {
    const first = v128.load(x + at);
    const second = v128.load(y + at);
    v128.store(x + at, f64x2.add(f64x2.mul(cosines, first), f64x2.mul(sines, second)));
    v128.store(y + at, f64x2.sub(f64x2.mul(cosines, second), f64x2.mul(sines, first)));
  }
  if (at < end) {
    const first = load<f64>(x + at);
    const second = load<f64>(y + at);
    store<f64>(x + at, cosine * first + sine * second);
    store<f64>(y + at, cosine * second - sine * first);
  }
}

/** y += Σ factors[i] · (row indices[i] of `rows`), four rows at a time. */
export function addRows(
  count: usize,
  indices: usize,
  factors: usize,
  width: usize,
  rows: usize,
  y: usize,
): void {
  const stride = width << 3;
  const vectorBytes = stride & ~15;
  for (; count >= 4; count -= 4, indices += 16, factors += 32) {
    const row0 = rows + <usize>load<u32>(indices) * stride;
    const row1 = rows + <usize>load<u32>(indices, 4) * stride;
    const row2 = rows + <usize>load<u32>(indices, 8) * stride;
    const row3 = rows + <usize>load<u32>(indices, 12) * stride;
    const factor0 = v128.load64_splat(factors);
    const factor1 = v128.load64_splat(factors, 8);
    const factor2 = v128.load64_splat(factors, 16);
    const factor3 = v128.load64_splat(factors, 24);
    for (let at: usize = 0; at < stride; at += 16) {
      const sum = f64x2.add(
        f64x2.add(
          f64x2.mul(factor0, v128.load(row0 + at)),
          f64x2.mul(factor1, v128.load(row1 + at)),
        ),
        f64x2.add(
          f64x2.mul(factor2, v128.load(row2 + at)),
          f64x2.mul(factor3, v128.load(row3 + at)),
        ),
      );
      const total = f64x2.add(v128.load(y + at), sum);
      if (at < vectorBytes) v128.store(y + at, total);
      else v128.store64_lane(y + at, total, 0);
    }
  }
  for (; count > 0; count--, indices += 4, factors += 8) {
    addScaled(width, load<f64>(factors), rows + <usize>load<u32>(indices) * stride, y);
  }
}

/** Lists the non-zero entries of x as indices and values, and returns their count. */
export function listNonZeros(length: usize, x: usize, indices: usize, values: usize): usize {
  let count: usize = 0;
  for (let i: usize = 0; i < length; i++) {
    const value = load<f64>(x + (i << 3));
    store<u32>(indices + (count << 2), <u32>i);
    store<f64>(values + (count << 3), value);
    count += <usize>(value != 0);
  }
  return count;
}
