// Change detection for a fixed camera, on a coarse brightness grid.
import type { Frame } from '@fewlabel/video-io';
import type { Box } from './region.js';

export const CELL_SIZE = 4;
/** The minimum change of a cell's mean, in gray levels. It exceeds sensor and compression noise. */
const MIN_CHANGE = 8;
const MIN_CELLS = 6;
/** Changed cells within this many cells of each other form one cluster. */
const CLUSTER_RADIUS = 3;
const MAX_COOLDOWN = 32;

export class Grid {
  readonly columns: number;
  readonly rows: number;
  readonly cells: Uint8Array;

  /** Averages the green channel of four pixels in each cell. */
  constructor({ pixels, width, height }: Frame) {
    const columns = (this.columns = Math.floor(width / CELL_SIZE));
    const rows = (this.rows = Math.floor(height / CELL_SIZE));
    const cells = (this.cells = new Uint8Array(columns * rows));
    const below = 6 * width;
    for (let row = 0, cell = 0; row < rows; row++) {
      for (
        let at = 3 * CELL_SIZE * width * row + 1, end = cell + columns;
        cell < end;
        at += 3 * CELL_SIZE
      )
        cells[cell++] =
          (pixels[at] + pixels[at + 6] + pixels[at + below] + pixels[at + below + 6]) >> 2;
    }
  }

  /** The first and end cell of each grid row that the box touches. */
  *iterateSpans({ left, top, right, bottom }: Box): Generator<[number, number]> {
    const clamp = (cells: number, max: number): number => Math.max(0, Math.min(max, cells));
    const first = clamp(Math.floor(left / CELL_SIZE), this.columns);
    const end = clamp(Math.ceil(right / CELL_SIZE), this.columns);
    for (
      let row = clamp(Math.floor(top / CELL_SIZE), this.rows);
      row < clamp(bottom / CELL_SIZE, this.rows);
      row++
    )
      yield [row * this.columns + first, row * this.columns + end];
  }

  /** Returns the fraction of the cells in `box` that differ from `other` by more than `levels`. */
  getChangedFraction(other: Uint8Array, box: Box, levels = MIN_CHANGE): number {
    let [changed, total] = [0, 0];
    for (const [first, end] of this.iterateSpans(box)) {
      total += end - first;
      for (let cell = first; cell < end; cell++)
        if (Math.abs(this.cells[cell] - other[cell]) > levels) changed++;
    }
    return total && changed / total;
  }

  /** Copies the cells in `box` from `from` to `to`. */
  copyBox(box: Box, from: Uint8Array, to: Uint8Array): void {
    for (const [first, end] of this.iterateSpans(box)) to.set(from.subarray(first, end), first);
  }
}

/** Takes ascending cell indices. Returns the boxes of their clusters of at least `minCells` cells, largest first. */
export function clusterCells(changed: readonly number[], columns: number, minCells: number): Box[] {
  const clusters: (Box & { count: number })[] = [];
  const isPending = new Uint8Array((changed.at(-1) ?? 0) + 1);
  for (const cell of changed) isPending[cell] = 1;
  for (const seed of changed) {
    if (!isPending[seed]) continue;
    const members = [seed];
    isPending[seed] = 0;
    let [left, top, right, bottom] = [Infinity, Infinity, 0, 0];
    for (const cell of members) {
      const [column, row] = [cell % columns, Math.floor(cell / columns)];
      [left, right] = [
        Math.min(left, CELL_SIZE * column),
        Math.max(right, CELL_SIZE * (column + 1)),
      ];
      [top, bottom] = [Math.min(top, CELL_SIZE * row), Math.max(bottom, CELL_SIZE * (row + 1))];
      for (let y = row - CLUSTER_RADIUS; y <= row + CLUSTER_RADIUS; y++) {
        for (
          let x = Math.max(0, column - CLUSTER_RADIUS);
          x <= Math.min(columns - 1, column + CLUSTER_RADIUS);
          x++
        ) {
          const neighbor = y * columns + x;
          if (neighbor < 0 || neighbor >= isPending.length || !isPending[neighbor]) continue;
          isPending[neighbor] = 0;
          members.push(neighbor);
        }
      }
    }
    if (members.length >= minCells)
      clusters.push({ left, top, right, bottom, count: members.length });
  }
  return clusters.sort((a, b) => b.count - a.count);
}

/**
 * Detects changed regions. Cells that change repeatedly (a clock, a fan) get an exponential
 * cooldown.
 */
export class ChangeDetector {
  readonly #reference: Uint8Array;
  readonly #cooldownLength: Uint8Array;
  readonly #cooldownRemaining: Uint8Array;

  constructor({ cells }: Grid) {
    this.#reference = cells.slice();
    this.#cooldownLength = new Uint8Array(cells.length);
    this.#cooldownRemaining = new Uint8Array(cells.length);
  }

  /** Updates the reference cells in `box`, so that they are not reported as changed. */
  acknowledgeBox(grid: Grid, box: Box): void {
    grid.copyBox(box, grid.cells, this.#reference);
  }

  #findChangedCells({ cells }: Grid): number[] {
    const changed: number[] = [];
    const [reference, cooldownLength, cooldownRemaining] = [
      this.#reference,
      this.#cooldownLength,
      this.#cooldownRemaining,
    ];
    for (let cell = 0; cell < cells.length; cell++) {
      if (cooldownRemaining[cell] > 0) cooldownRemaining[cell]--;
      else if (Math.abs(cells[cell] - reference[cell]) > MIN_CHANGE) {
        changed.push(cell);
        reference[cell] = cells[cell];
        cooldownRemaining[cell] = cooldownLength[cell];
        cooldownLength[cell] = Math.min(MAX_COOLDOWN, 2 * cooldownLength[cell] + 1);
      } else if (cooldownLength[cell] > 0) cooldownLength[cell]--;
    }
    return changed;
  }

  /** Returns the bounding boxes of the clusters changed since the last call, largest first. */
  findChanges(grid: Grid): Box[] {
    return clusterCells(this.#findChangedCells(grid), grid.columns, MIN_CELLS);
  }
}
