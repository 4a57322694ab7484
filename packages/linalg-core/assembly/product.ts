// Cache-blocked matrix products. Operands are copied into panels that the tile loop reads in order.

const TILE_ROWS: usize = 4;
const TILE_BYTES: usize = 32;
const BLOCK_DEPTH: usize = 256;
const BLOCK_ROWS: usize = 64;
const BLOCK_COLUMNS: usize = 256;

// The first kilobyte is for constants.
const EDGE_TILE: usize = 1024;
const LEFT_PANELS: usize = 2048;
const RIGHT_PANELS: usize = LEFT_PANELS + BLOCK_ROWS * BLOCK_DEPTH * 8;

/** Callers own the memory from here on. */
export const HEAP_START: usize = RIGHT_PANELS + BLOCK_COLUMNS * BLOCK_DEPTH * 8;

/** Interleaves `count` lines of `depth` elements, `group` lines at a time, padding with zeros. */
function pack<T>(
  count: usize,
  depth: usize,
  group: usize,
  source: usize,
  lineStride: usize,
  depthStride: usize,
  panels: usize,
): void {
  const size = <usize>sizeof<T>();
  const step = group * size;
  for (let first: usize = 0; first < count; first += group, panels += step * depth) {
    const lines = min(group, count - first);
    const end = panels + step * depth;
    if (lines < group) memory.fill(panels, 0, step * depth);
    if (lines == group && lineStride == size) {
      for (
        let from = source + first * size, to = panels;
        to < end;
        from += depthStride, to += step
      ) {
        v128.store(to, v128.load(from));
        if (step == 32) v128.store(to, v128.load(from, 16), 16);
      }
      continue;
    }
    for (let line: usize = 0; line < lines; line++) {
      let from = source + (first + line) * lineStride;
      for (let to = panels + line * size; to < end; from += depthStride, to += step) {
        store<T>(to, load<T>(from));
      }
    }
  }
}

function addToRow<T>(row: usize, factor: v128, low: v128, high: v128): void {
  v128.store(row, v128.add<T>(v128.load(row), v128.mul<T>(factor, low)));
  v128.store(row, v128.add<T>(v128.load(row, 16), v128.mul<T>(factor, high)), 16);
}

/** Adds one tile of the product to `out`, with its eight sums held in registers. */
function addTile<T>(
  depth: usize,
  factor: T,
  left: usize,
  right: usize,
  out: usize,
  stride: usize,
): void {
  let low0 = i32x4.splat(0);
  let low1 = low0;
  let low2 = low0;
  let low3 = low0;
  let high0 = low0;
  let high1 = low0;
  let high2 = low0;
  let high3 = low0;
  const end = right + depth * TILE_BYTES;
  do {
    const low = v128.load(right);
    const high = v128.load(right, 16);
    let value = v128.load_splat<T>(left);
    low0 = v128.add<T>(low0, v128.mul<T>(value, low));
    high0 = v128.add<T>(high0, v128.mul<T>(value, high));
    value = v128.load_splat<T>(left, sizeof<T>());
    low1 = v128.add<T>(low1, v128.mul<T>(value, low));
    high1 = v128.add<T>(high1, v128.mul<T>(value, high));
    value = v128.load_splat<T>(left, 2 * sizeof<T>());
    low2 = v128.add<T>(low2, v128.mul<T>(value, low));
    high2 = v128.add<T>(high2, v128.mul<T>(value, high));
    value = v128.load_splat<T>(left, 3 * sizeof<T>());
    low3 = v128.add<T>(low3, v128.mul<T>(value, low));
    high3 = v128.add<T>(high3, v128.mul<T>(value, high));
    left += TILE_ROWS * sizeof<T>();
    right += TILE_BYTES;
  } while (right < end);
  const factors = v128.splat<T>(factor);
  addToRow<T>(out, factors, low0, high0);
  addToRow<T>(out + stride, factors, low1, high1);
  addToRow<T>(out + 2 * stride, factors, low2, high2);
  addToRow<T>(out + 3 * stride, factors, low3, high3);
}

/** Adds the part of the edge tile that lies inside `out`. */
function addEdge<T>(rows: usize, columns: usize, out: usize, stride: usize): void {
  for (let row: usize = 0; row < rows; row++) {
    for (let at: usize = 0; at < columns * sizeof<T>(); at += sizeof<T>()) {
      const to = out + row * stride + at;
      store<T>(to, add<T>(load<T>(to), load<T>(EDGE_TILE + row * TILE_BYTES + at)));
    }
  }
}

/**
 * C += factor · A B, for A of rows × depth and B of depth × columns. Swapping an operand's two
 * strides transposes it. `upperOnly` skips the tiles that lie entirely below C's diagonal.
 */
export function addProduct<T>(
  rows: usize,
  columns: usize,
  depth: usize,
  factor: T,
  a: usize,
  aRowStride: usize,
  aColumnStride: usize,
  b: usize,
  bRowStride: usize,
  bColumnStride: usize,
  c: usize,
  cStride: usize,
  upperOnly: bool,
): void {
  const size = <usize>sizeof<T>();
  const tileColumns = TILE_BYTES / size;
  for (let left: usize = 0; left < columns; left += BLOCK_COLUMNS) {
    const width = min(BLOCK_COLUMNS, columns - left);
    const lastRow = upperOnly ? min(rows, left + width) : rows;
    for (let depthStart: usize = 0; depthStart < depth; depthStart += BLOCK_DEPTH) {
      const blockDepth = min(BLOCK_DEPTH, depth - depthStart);
      const bBlock = b + depthStart * bRowStride + left * bColumnStride;
      pack<T>(width, blockDepth, tileColumns, bBlock, bColumnStride, bRowStride, RIGHT_PANELS);
      for (let top: usize = 0; top < lastRow; top += BLOCK_ROWS) {
        const height = min(BLOCK_ROWS, lastRow - top);
        const aBlock = a + top * aRowStride + depthStart * aColumnStride;
        pack<T>(height, blockDepth, TILE_ROWS, aBlock, aRowStride, aColumnStride, LEFT_PANELS);
        for (let i: usize = 0; i < height; i += TILE_ROWS) {
          const leftPanel = LEFT_PANELS + i * blockDepth * size;
          for (let j: usize = 0; j < width; j += tileColumns) {
            if (upperOnly && left + j + tileColumns <= top + i) continue;
            const rightPanel = RIGHT_PANELS + j * blockDepth * size;
            const out = c + (top + i) * cStride + (left + j) * size;
            if (i + TILE_ROWS <= height && j + tileColumns <= width) {
              addTile<T>(blockDepth, factor, leftPanel, rightPanel, out, cStride);
            } else {
              memory.fill(EDGE_TILE, 0, TILE_ROWS * TILE_BYTES);
              addTile<T>(blockDepth, factor, leftPanel, rightPanel, EDGE_TILE, TILE_BYTES);
              addEdge<T>(min(TILE_ROWS, height - i), min(tileColumns, width - j), out, cStride);
            }
          }
        }
      }
    }
  }
}
