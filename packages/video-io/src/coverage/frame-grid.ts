// Measures frames on a fixed grid of sample pixels, so that the cost is independent of the frame size.

const MAX_COLUMNS = 80;
const MAX_ROWS = 60;
/** The fraction of the height, at the top and at the bottom, in which recorders draw a clock. */
const OVERLAY_MARGIN = 0.15;
/** Samples within this many levels of the most frequent one have the same colour. */
const COLOR_TOLERANCE = 4;
/** A channel below this level is black. */
const BLACK_LEVEL = 12;
/** A sample is saturated if its channels span more levels than this. */
const SATURATED_RANGE = 150;
/** Analogue static differs by more levels than this between neighbouring pixels. */
const STATIC_CONTRAST = 12;

/** `minFraction` of a gradient's samples are within `tolerance` levels of profiles that change by at most `maxStep`. */
const GRADIENT = { minFraction: 0.85, tolerance: 3, maxStep: 8 };

/** A decoded frame. */
export interface Frame {
  /** Rows of red, green and blue bytes, from the top. */
  readonly pixels: Uint8Array;
  /** The width in pixels. */
  readonly width: number;
  /** The height in pixels. */
  readonly height: number;
}

/** Fractions are of the grid's samples. */
export interface FrameStatistics {
  /** The green channel of the samples outside the overlay margins. */
  readonly center: Uint8Array;
  /** Black, or a recorder's pure blue. */
  readonly blankFraction: number;
  readonly saturatedFraction: number;
  /** Different from the pixel two columns to the right. */
  readonly detailFraction: number;
  /** Different from that pixel by more than `STATIC_CONTRAST`. */
  readonly highContrastFraction: number;
  /** The most frequent green level, and the samples within `COLOR_TOLERANCE` of it. */
  readonly dominantLevel: number;
  readonly dominantFraction: number;
}

/** The first and last row of samples. */
export type RowSpan = readonly [first: number, last: number];

/** For each line, the median of three samples from its two ends, which centered text does not cover. */
function buildProfile(
  lineCount: number,
  lineLength: number,
  getSample: (line: number, index: number) => number,
): number[] {
  const indices = [0, Math.min(1, lineLength - 1), lineLength - 1];
  return Array.from(
    { length: lineCount },
    (_, line) => indices.map((index) => getSample(line, index)).sort((a, b) => a - b)[1],
  );
}

function isSmooth(profile: readonly number[]): boolean {
  return profile.every(
    (value, i) => i === 0 || Math.abs(value - profile[i - 1]) <= GRADIENT.maxStep,
  );
}

export class FrameGrid {
  /** The distance between two rows of samples, in pixels. */
  readonly rowPixels: number;
  /** The byte offset of each sample, row by row. */
  readonly #offsets: Int32Array;
  readonly #columnCount: number;
  readonly #centerStart: number;
  readonly #centerEnd: number;
  readonly #neighborOffset: number;
  readonly #histogram = new Int32Array(256);

  constructor(width: number, height: number) {
    const neighborDistance = Math.min(2, width - 1);
    const usableWidth = width - neighborDistance;
    const [columnCount, rowCount] = [
      Math.min(MAX_COLUMNS, usableWidth),
      Math.min(MAX_ROWS, height),
    ];
    this.#offsets = Int32Array.from({ length: columnCount * rowCount }, (_, i) => {
      const x = Math.floor((((i % columnCount) + 0.5) * usableWidth) / columnCount);
      const y = Math.floor(((Math.floor(i / columnCount) + 0.5) * height) / rowCount);
      return 3 * (y * width + x);
    });
    this.#columnCount = columnCount;
    this.rowPixels = height / rowCount;
    this.#centerStart = columnCount * Math.floor(OVERLAY_MARGIN * rowCount);
    this.#centerEnd = this.#offsets.length - this.#centerStart;
    this.#neighborOffset = 3 * neighborDistance;
  }

  measure({ pixels }: Frame): FrameStatistics {
    const [offsets, histogram] = [this.#offsets, this.#histogram.fill(0)];
    const neighborOffset = this.#neighborOffset;
    const sampleCount = offsets.length;
    const greens = new Uint8Array(sampleCount);
    let blankCount = 0;
    let saturatedCount = 0;
    let detailCount = 0;
    let highContrastCount = 0;
    for (let i = 0; i < sampleCount; i++) {
      const offset = offsets[i];
      const red = pixels[offset];
      const green = (greens[i] = pixels[offset + 1]);
      const blue = pixels[offset + 2];
      histogram[green]++;
      if (red < BLACK_LEVEL && green < BLACK_LEVEL && (blue < BLACK_LEVEL || blue > 128))
        blankCount++;
      if (Math.max(red, green, blue) - Math.min(red, green, blue) > SATURATED_RANGE)
        saturatedCount++;
      const contrast = Math.abs(green - pixels[offset + 1 + neighborOffset]);
      if (contrast > 0) detailCount++;
      if (contrast > STATIC_CONTRAST) highContrastCount++;
    }
    const dominantLevel = histogram.indexOf(Math.max(...histogram));
    const dominantCount = histogram
      .subarray(Math.max(0, dominantLevel - COLOR_TOLERANCE), dominantLevel + COLOR_TOLERANCE + 1)
      .reduce((sum, count) => sum + count);
    return {
      center: greens.subarray(this.#centerStart, this.#centerEnd),
      blankFraction: blankCount / sampleCount,
      saturatedFraction: saturatedCount / sampleCount,
      detailFraction: detailCount / sampleCount,
      highContrastFraction: highContrastCount / sampleCount,
      dominantLevel,
      dominantFraction: dominantCount / sampleCount,
    };
  }

  /** The rows from the first to the last sample that `isSelected` accepts, if it accepts any. */
  findRowSpan(samples: Uint8Array, isSelected: (index: number) => boolean): RowSpan | undefined {
    let [first, last] = [0, samples.length - 1];
    while (first <= last && !isSelected(first)) first++;
    if (first > last) return undefined;
    while (!isSelected(last)) last--;
    return [Math.floor(first / this.#columnCount), Math.floor(last / this.#columnCount)];
  }

  /**
   * Whether the samples are a smooth profile across plus a smooth profile down, apart from some text.
   * That describes a linear gradient, and no room with an edge between wall and floor.
   */
  isGradient(samples: Uint8Array): boolean {
    const columnCount = this.#columnCount;
    const rowCount = samples.length / columnCount;
    const across = buildProfile(columnCount, rowCount, (x, y) => samples[y * columnCount + x]);
    if (!isSmooth(across)) return false;
    const down = buildProfile(
      rowCount,
      columnCount,
      (y, x) => samples[y * columnCount + x] - across[x],
    );
    if (!isSmooth(down)) return false;
    const fitting = samples.filter(
      (value, i) =>
        Math.abs(value - across[i % columnCount] - down[Math.floor(i / columnCount)]) <=
        GRADIENT.tolerance,
    );
    return fitting.length >= GRADIENT.minFraction * samples.length;
  }
}

/** The fraction of samples that differ by more than `minLevels`. */
export function getChangedFraction(a: Uint8Array, b: Uint8Array, minLevels: number): number {
  let changedCount = 0;
  for (let i = 0; i < a.length; i++) if (Math.abs(a[i] - b[i]) > minLevels) changedCount++;
  return changedCount / a.length;
}
