// The WASM module's exports. src/wasm/heap.ts declares their types.
import { addProduct } from './product';

export { exp, relu, sigmoid } from './elementwise';
export { HEAP_START } from './product';
export { gatherRows, scatterRows } from './sparse';
export {
  downdate,
  factorize,
  solveBackward,
  solveForward,
  solveVectorBackward,
  solveVectorForward,
  update,
} from './triangular';
export { addRows, addScaled, dot, listNonZeros, rotate, scale } from './vector';

/** C += A B for contiguous C, in elements of `size` bytes (4 or 8). */
export function multiply(
  size: usize,
  rows: usize,
  columns: usize,
  depth: usize,
  a: usize,
  transposeA: bool,
  b: usize,
  transposeB: bool,
  c: usize,
  upperOnly: bool,
): void {
  const aRow = transposeA ? size : depth * size;
  const aColumn = transposeA ? rows * size : size;
  const bRow = transposeB ? size : columns * size;
  const bColumn = transposeB ? depth * size : size;
  const cRow = columns * size;
  if (size == 4) {
    addProduct<f32>(
      rows,
      columns,
      depth,
      1,
      a,
      aRow,
      aColumn,
      b,
      bRow,
      bColumn,
      c,
      cRow,
      upperOnly,
    );
  } else {
    addProduct<f64>(
      rows,
      columns,
      depth,
      1,
      a,
      aRow,
      aColumn,
      b,
      bRow,
      bColumn,
      c,
      cRow,
      upperOnly,
    );
  }
}
