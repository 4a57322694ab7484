// Operations on single-channel images.

/** A single-channel image. */
export interface Plane {
  /** `width * height` values in row-major order. */
  readonly data: Float32Array;
  /** The width in pixels. */
  readonly width: number;
  /** The height in pixels. */
  readonly height: number;
}

export function createPlane({ width, height }: Omit<Plane, 'data'>): Plane {
  return { data: new Float32Array(width * height), width, height };
}

function clamp(value: number, max: number): number {
  return value < 0 ? 0 : value > max ? max : value;
}

/**
 * Bilinear resize that multiplies values by `gain`. One output pixel spans `step` source pixels.
 */
export function resizePlane(
  source: Plane,
  size: Omit<Plane, 'data'>,
  gain = 1,
  step?: number,
): Plane {
  const { data, width, height } = source;
  const result = createPlane(size);
  for (let row = 0, out = 0; row < size.height; row++) {
    const y = clamp((row + 0.5) * (step ?? height / size.height) - 0.5, height - 1);
    const [above, below, down] = [(y | 0) * width, Math.ceil(y) * width, y % 1];
    for (let column = 0; column < size.width; column++) {
      const x = clamp((column + 0.5) * (step ?? width / size.width) - 0.5, width - 1);
      const [left, right, across] = [x | 0, Math.ceil(x), x % 1];
      const upper = data[above + left] + across * (data[above + right] - data[above + left]);
      const lower = data[below + left] + across * (data[below + right] - data[below + left]);
      result.data[out++] = gain * (upper + down * (lower - upper));
    }
  }
  return result;
}

/** Central differences in x and y. */
export function computeGradients({ data, width, height }: Plane): [Float32Array, Float32Array] {
  const [across, down] = [new Float32Array(data.length), new Float32Array(data.length)];
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      across[i] = (data[x + 1 < width ? i + 1 : i] - data[x > 0 ? i - 1 : i]) / 2;
      down[i] = (data[y + 1 < height ? i + width : i] - data[y > 0 ? i - width : i]) / 2;
    }
  }
  return [across, down];
}

/** Keys' cubic kernel with a = −0.75. */
function getCubicWeight(distance: number): number {
  const d = Math.abs(distance);
  return d <= 1 ? (1.25 * d - 2.25) * d * d + 1 : ((3.75 - 0.75 * d) * d - 6) * d + 3;
}

/** Samples three images bicubically at each pixel displaced by (u, v), with zero padding. */
export function warpImages(images: readonly Float32Array[], u: Plane, v: Plane): Float32Array[] {
  const { width, height } = u;
  const [first, second, third] = images;
  const results = images.map(() => new Float32Array(width * height));
  const across = new Float64Array(4);
  for (let i = 0; i < width * height; i++) {
    const [x, y] = [(i % width) + u.data[i], Math.floor(i / width) + v.data[i]];
    const [left, top] = [Math.floor(x) - 1, Math.floor(y) - 1];
    for (let tap = 0; tap < 4; tap++) across[tap] = getCubicWeight(left + tap - x);
    let [a, b, c] = [0, 0, 0];
    for (let row = Math.max(0, top); row < Math.min(height, top + 4); row++) {
      const down = getCubicWeight(row - y);
      for (let column = Math.max(0, left); column < Math.min(width, left + 4); column++) {
        const weight = down * across[column - left];
        a += weight * first[row * width + column];
        b += weight * second[row * width + column];
        c += weight * third[row * width + column];
      }
    }
    results[0][i] = a;
    results[1][i] = b;
    results[2][i] = c;
  }
  return results;
}

/** Quickselect (Hoare). Reorders `values`. */
function selectMedian(values: Float32Array): number {
  const middle = values.length >> 1;
  for (let low = 0, high = values.length - 1; low < high;) {
    const pivot = values[middle];
    let [i, j] = [low, high];
    while (i <= j) {
      while (values[i] < pivot) i++;
      while (values[j] > pivot) j--;
      if (i > j) break;
      const swapped = values[i];
      values[i++] = values[j];
      values[j--] = swapped;
    }
    if (j < middle) low = i;
    if (middle < i) high = j;
  }
  return values[middle];
}

/** In-place 5 × 5 median filter. */
export function applyMedianFilter({ data, width, height }: Plane): void {
  const [source, window] = [data.slice(), new Float32Array(25)];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      for (let dy = -2, tap = 0; dy <= 2; dy++) {
        const line = clamp(y + dy, height - 1) * width;
        for (let dx = -2; dx <= 2; dx++) window[tap++] = source[line + clamp(x + dx, width - 1)];
      }
      data[y * width + x] = selectMedian(window);
    }
  }
}
