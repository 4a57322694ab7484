// Cholesky factors (upper triangular, A = RᵀR, row-major). Halving turns most work into products.
import { addProduct } from './product';
import { addScaled, dot, rotate, scale } from './vector';

const BASE_CASE_SIZE: usize = 12;

function getSplitIndex(size: usize): usize {
  return ((size >> 1) + 3) & ~3;
}

/** B ← R⁻ᵀB */
export function solveForward(
  size: usize,
  r: usize,
  stride: usize,
  width: usize,
  b: usize,
  bStride: usize,
): void {
  if (size > BASE_CASE_SIZE) {
    const half = getSplitIndex(size);
    const rest = b + half * bStride;
    solveForward(half, r, stride, width, b, bStride);
    addProduct<f64>(
      size - half,
      width,
      half,
      -1,
      r + (half << 3),
      8,
      stride,
      b,
      bStride,
      8,
      rest,
      bStride,
      false,
    );
    solveForward(size - half, r + half * (stride + 8), stride, width, rest, bStride);
    return;
  }
  for (let i: usize = 0; i < size; i++) {
    const row = b + i * bStride;
    for (let j: usize = 0; j < i; j++) {
      addScaled(width, -load<f64>(r + j * stride + (i << 3)), b + j * bStride, row);
    }
    scale(width, 1 / load<f64>(r + i * (stride + 8)), row);
  }
}

/** B ← R⁻¹B */
export function solveBackward(
  size: usize,
  r: usize,
  stride: usize,
  width: usize,
  b: usize,
  bStride: usize,
): void {
  if (size > BASE_CASE_SIZE) {
    const half = getSplitIndex(size);
    const rest = b + half * bStride;
    solveBackward(size - half, r + half * (stride + 8), stride, width, rest, bStride);
    addProduct<f64>(
      half,
      width,
      size - half,
      -1,
      r + (half << 3),
      stride,
      8,
      rest,
      bStride,
      8,
      b,
      bStride,
      false,
    );
    solveBackward(half, r, stride, width, b, bStride);
    return;
  }
  for (let i = size; i-- > 0;) {
    const row = b + i * bStride;
    for (let j = i + 1; j < size; j++) {
      addScaled(width, -load<f64>(r + i * stride + (j << 3)), b + j * bStride, row);
    }
    scale(width, 1 / load<f64>(r + i * (stride + 8)), row);
  }
}

/** x ← R⁻ᵀx */
export function solveVectorForward(size: usize, r: usize, x: usize): void {
  for (let rest = size; rest-- > 0; r += (size + 1) << 3, x += 8) {
    const value = load<f64>(x) * (1 / load<f64>(r));
    store<f64>(x, value);
    addScaled(rest, -value, r + 8, x + 8);
  }
}

/** x ← R⁻¹x */
export function solveVectorBackward(size: usize, r: usize, x: usize): void {
  let newest: f64 = 0; // excluded from the dot product, to break the dependency on the last store
  for (let i = size; i-- > 0;) {
    const diagonal = r + ((i * (size + 1)) << 3);
    const entry = x + (i << 3);
    let value = load<f64>(entry);
    if (i + 2 < size) value -= dot(size - i - 2, diagonal + 16, entry + 16);
    if (i + 1 < size) value -= load<f64>(diagonal, 8) * newest;
    newest = value * (1 / load<f64>(diagonal));
    store<f64>(entry, newest);
  }
}

/** Overwrites A's upper triangle with R. False when a pivot is not positive. */
export function factorize(size: usize, a: usize, stride: usize): bool {
  if (size > BASE_CASE_SIZE) {
    const half = getSplitIndex(size);
    const rest = size - half;
    const side = a + (half << 3);
    const corner = side + half * stride;
    if (!factorize(half, a, stride)) return false;
    solveForward(half, a, stride, rest, side, stride);
    addProduct<f64>(rest, rest, half, -1, side, 8, stride, side, stride, 8, corner, stride, true);
    return factorize(rest, corner, stride);
  }
  for (let i: usize = 0; i < size; i++) {
    const diagonal = a + i * (stride + 8);
    for (let j: usize = 0; j < i; j++) {
      const above = a + j * stride + (i << 3);
      addScaled(size - i, -load<f64>(above), above, diagonal);
    }
    const pivot = load<f64>(diagonal);
    if (!(pivot > 0)) return false;
    scale(size - i, 1 / sqrt(pivot), diagonal);
  }
  return true;
}

/** RᵀR += xxᵀ by Givens rotations, leaving R⁻ᵀx (for the new R) in x. */
export function update(size: usize, r: usize, x: usize): void {
  let cosines: f64 = 1;
  for (let rest = size; rest-- > 0; r += (size + 1) << 3, x += 8) {
    const pivot = load<f64>(r);
    const entry = load<f64>(x);
    const radius = sqrt(pivot * pivot + entry * entry);
    const cosine = pivot / radius;
    const sine = entry / radius;
    store<f64>(r, radius);
    store<f64>(x, sine * cosines);
    cosines *= cosine;
    rotate(rest, cosine, sine, r + 8, x + 8);
  }
}

/** RᵀR −= xxᵀ, given p = R⁻ᵀx with ‖p‖ < 1 and `size` zeros at `carry`. */
export function downdate(size: usize, r: usize, p: usize, carry: usize): void {
  let remainder = sqrt(1 - dot(size, p, p));
  for (let i = size; i-- > 0;) {
    const entry = load<f64>(p + (i << 3));
    const radius = sqrt(remainder * remainder + entry * entry);
    rotate(
      size - i,
      remainder / radius,
      entry / radius,
      carry + (i << 3),
      r + ((i * (size + 1)) << 3),
    );
    remainder = radius;
  }
}
