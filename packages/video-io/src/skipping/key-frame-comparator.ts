// Tests whether anything in the scene changed between two key frames.
import { FrameGrid, getChangedFraction, type Frame } from '../coverage/frame-grid.js';
import { MIN_DETAIL_FRACTION } from '../coverage/frame-analyzer.js';

const CELL_SIZE = 4;
/**
 * A cell has changed if its mean differs by `noiseFactor` times the frame's mean difference, clamped
 * to [`minLevels`, `maxLevels`], plus `contrastFactor` times the local contrast. The last term covers
 * the quantization error at edges, which differs between key frames.
 */
const CHANGE = { minLevels: 6, maxLevels: 12, noiseFactor: 5, contrastFactor: 0.25 };
/** An overlay, such as a clock, is at most `maxRows` cells tall, which is less than a readable person. */
const OVERLAY = { maxRows: 10, maxTotalRows: 20, marginColumns: 48, maxIntervalSeconds: 2.5 };

/** How a key frame differs from the previous one. */
export interface KeyFrameChange {
  /** Whether only an overlay changed, if anything did. */
  readonly isSameScene: boolean;
  /** The samples that differ at all, divided by those with detail. Absent for an image without detail. */
  readonly noise?: number;
}

/** The first and last changed column in each row of cells that has a change. */
type RowSpans = Map<number, readonly [first: number, last: number]>;

interface Summary {
  readonly means: Float32Array;
  readonly samples: Uint8Array;
  readonly time: number;
}

/** Averages the green channel over each cell. */
function averageCells({ pixels, width }: Frame, columns: number, rows: number): Float32Array {
  const means = new Float32Array(columns * rows);
  for (let y = 0; y < rows * CELL_SIZE; y++) {
    let cell = Math.floor(y / CELL_SIZE) * columns;
    for (let i = 3 * width * y + 1, end = cell + columns; cell < end; i += 3 * CELL_SIZE)
      means[cell++] += (pixels[i] + pixels[i + 3] + pixels[i + 6] + pixels[i + 9]) / CELL_SIZE ** 2;
  }
  return means;
}

/** The range of the values in a cell and its eight neighbors. */
function getLocalContrast(means: Float32Array, cell: number, columns: number): number {
  let [min, max] = [means[cell], means[cell]];
  for (let center = cell - columns; center <= cell + columns; center += columns) {
    const isFirst = cell % columns === 0;
    const isLast = cell % columns === columns - 1;
    for (let i = isFirst ? center : center - 1; i <= (isLast ? center : center + 1); i++) {
      if (i < 0 || i >= means.length) continue;
      min = Math.min(min, means[i]);
      max = Math.max(max, means[i]);
    }
  }
  return max - min;
}

/** Finds the changed cells that are adjacent to another changed cell. */
function findChangedRows(means: Float32Array, previous: Float32Array, columns: number): RowSpans {
  let differenceSum = 0;
  for (let i = 0; i < means.length; i++) differenceSum += Math.abs(means[i] - previous[i]);
  const noise = (CHANGE.noiseFactor * differenceSum) / means.length;
  const threshold = Math.max(CHANGE.minLevels, Math.min(CHANGE.maxLevels, noise));
  const changed = new Set<number>();
  for (let i = 0; i < means.length; i++) {
    const excess = Math.abs(means[i] - previous[i]) - threshold;
    if (excess > 0 && excess > CHANGE.contrastFactor * getLocalContrast(previous, i, columns))
      changed.add(i);
  }
  const offsets = [1, columns - 1, columns, columns + 1];
  const spans: RowSpans = new Map();
  for (const cell of changed) {
    if (!offsets.some((offset) => changed.has(cell + offset) || changed.has(cell - offset)))
      continue;
    const [row, column] = [Math.floor(cell / columns), cell % columns];
    spans.set(row, [spans.get(row)?.[0] ?? column, column]);
  }
  return spans;
}

function isOverlayShaped(spans: RowSpans): boolean {
  const isTallRun = (row: number): boolean =>
    Array.from({ length: OVERLAY.maxRows }).every((_, i) => spans.has(row + 1 + i));
  return spans.size <= OVERLAY.maxTotalRows && ![...spans.keys()].some(isTallRun);
}

/** The margin covers the rows of other digits, and the columns of a clock's slower digits. */
function isWithinOverlay(spans: RowSpans, overlay: RowSpans): boolean {
  return [...spans].every(([row, [first, last]]) =>
    [0, -1, 1, -2, 2].some((offset) => {
      const span = overlay.get(row + offset);
      return (
        span && first >= span[0] - OVERLAY.marginColumns && last <= span[1] + OVERLAY.marginColumns
      );
    }),
  );
}

export class KeyFrameComparator {
  #grid?: FrameGrid;
  #previous?: Summary;
  /** What changed in the last fully decoded interval, if it has the shape of an overlay. */
  #overlay: RowSpans = new Map();

  #compareFrame(
    frame: Frame,
    time: number,
  ): KeyFrameChange & { summary: Summary; spans?: RowSpans } {
    const [columns, rows] = [frame.width, frame.height].map((side) => Math.floor(side / CELL_SIZE));
    const means = averageCells(frame, columns, rows);
    this.#grid ??= new FrameGrid(frame.width, frame.height);
    const { center: samples, detailFraction } = this.#grid.measure(frame);
    const [summary, previous] = [{ means, samples, time }, this.#previous];
    if (!previous) return { summary, isSameScene: false };
    const spans = findChangedRows(means, previous.means, columns);
    const isSameScene = isOverlayShaped(spans) && isWithinOverlay(spans, this.#overlay);
    const hasDetail = detailFraction >= MIN_DETAIL_FRACTION;
    const noise = hasDetail
      ? getChangedFraction(samples, previous.samples, 0) / detailFraction
      : undefined;
    return { summary, spans, isSameScene, noise };
  }

  /** Takes the key frame after a fully decoded interval. Only such an interval can establish an overlay. */
  addDecodedFrame(frame: Frame, time: number): KeyFrameChange {
    const { summary, spans, ...change } = this.#compareFrame(frame, time);
    const isShort = time - (this.#previous?.time ?? 0) <= OVERLAY.maxIntervalSeconds;
    this.#overlay = spans && isShort && isOverlayShaped(spans) ? spans : new Map();
    this.#previous = summary;
    return change;
  }

  /** Takes the key frame after a skipped interval if `accept` returns true, and returns that result. */
  addSkippedFrame(
    frame: Frame,
    time: number,
    accept: (change: KeyFrameChange) => boolean,
  ): boolean {
    const { summary, ...change } = this.#compareFrame(frame, time);
    if (!accept(change)) return false;
    this.#previous = summary;
    return true;
  }
}
