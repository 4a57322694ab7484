// Error messages and progress stages of linalg-core, in English and Chinese.
import { defineMessages, message, type Message } from '@fewlabel/core/messages';

/** The names of the matrices that are checked for finite entries, in English and Chinese. */
const OPERAND_NAMES = {
  matrix: ['the matrix', '矩阵'],
  left: ['the left matrix', '左矩阵'],
  right: ['the right matrix', '右矩阵'],
  product: ['the product', '乘积'],
  solution: ['the solution', '解'],
} as const;

/** Message factories of linalg-core. Their codes start with `linalg.`. Shapes are text such as `2×3`. */
export const messages = defineMessages('linalg', {
  operand: message<{ name: keyof typeof OPERAND_NAMES }>({
    en: (p) => OPERAND_NAMES[p.name][0],
    zh: (p) => OPERAND_NAMES[p.name][1],
  }),
  notFinite: message<{ value: string; row: number; column: number; name: string | Message }>({
    en: (p, f) =>
      `entries must be finite, got ${p.value} at row ${p.row}, column ${p.column} of ${typeof p.name === 'string' ? p.name : f.message(p.name)}`,
    zh: (p, f) =>
      `元素必须是有限数，但${typeof p.name === 'string' ? p.name : f.message(p.name)}的第 ${p.row} 行第 ${p.column} 列为 ${p.value}`,
  }),
  indexOutOfRange: message<{ axis: 'row' | 'column'; index: string; count: number }>({
    en: (p) => `${p.axis} index must be an integer from 0 to ${p.count - 1}, got ${p.index}`,
    zh: (p) =>
      `${p.axis === 'row' ? '行' : '列'}索引必须是 0 到 ${p.count - 1} 的整数，实际为 ${p.index}`,
  }),
  dataLengthMismatch: message<{ length: number; shape: string }>({
    en: (p) => `data of length ${p.length} does not match the shape ${p.shape}`,
    zh: (p) => `data 的长度 ${p.length} 与形状 ${p.shape} 不符`,
  }),
  invalidSparseMatrix: message<{ shape: string }>({
    en: (p) => `rowStarts, indices and values do not describe a sparse ${p.shape} matrix`,
    zh: (p) => `rowStarts、indices 和 values 不构成 ${p.shape} 的稀疏矩阵`,
  }),
  raggedRows: message<{ row: number; length: number; expected: number }>({
    en: (p) => `row ${p.row} has ${p.length} numbers, but row 1 has ${p.expected}`,
    zh: (p) => `第 ${p.row} 行有 ${p.length} 个数，而第 1 行有 ${p.expected} 个`,
  }),
  unexpectedShape: message<{ name: string; expected: string; shape: string }>({
    en: (p) => `${p.name} must have the shape ${p.expected}, got ${p.shape}`,
    zh: (p) => `${p.name} 的形状必须是 ${p.expected}，实际为 ${p.shape}`,
  }),
  productShapeMismatch: message<{ left: string; right: string }>({
    en: (p) => `cannot multiply ${p.left} by ${p.right}: the inner dimensions differ`,
    zh: (p) => `无法将 ${p.left} 与 ${p.right} 相乘：内维不同`,
  }),
  precisionMismatch: message({
    en: () => 'cannot multiply float32 by float64: convert one operand with toFloat32 or toFloat64',
    zh: () => '无法将 float32 与 float64 相乘：请用 toFloat32 或 toFloat64 转换其中一个操作数',
  }),
  overflow: message<{ operation: string }>({
    en: (p) => `the result of ${p.operation} overflows the floating-point range`,
    zh: (p) => `${p.operation} 的结果超出浮点数范围`,
  }),
  factorNotFinite: message<{ factor: string }>({
    en: (p) => `factor must be finite, got ${p.factor}`,
    zh: (p) => `factor 必须是有限数，实际为 ${p.factor}`,
  }),
  memoryLimit: message<{ byteCount: number }>({
    en: (p, f) =>
      `one operation can use at most 2 GiB of WASM memory, but needs ${f.number(p.byteCount)} bytes`,
    zh: (p, f) => `单次运算最多使用 2 GiB WASM 内存，但需要 ${f.number(p.byteCount)} 字节`,
  }),
  notPositiveDefinite: message<{ shape: string }>({
    en: (p) => `the ${p.shape} matrix is singular or not positive definite`,
    zh: (p) => `${p.shape} 矩阵是奇异的或不是正定的`,
  }),
  invalidFactor: message({
    en: () => 'the last factorization failed: call refactor first',
    zh: () => '上一次分解失败：请先调用 refactor',
  }),
  invalidDowndate: message({
    en: () => 'the downdated matrix A − xxᵀ is not positive definite',
    zh: () => '降秩更新后的矩阵 A − xxᵀ 不是正定的',
  }),
  rankDeficient: message<{ shape: string; rank: number }>({
    en: (p) => `a must have full rank, but the ${p.shape} matrix has rank ${p.rank}`,
    zh: (p) => `a 必须满秩，但该 ${p.shape} 矩阵的秩为 ${p.rank}`,
  }),
  notSymmetric: message<{ shape: string }>({
    en: (p) => `the ${p.shape} matrix is not symmetric`,
    zh: (p) => `${p.shape} 矩阵不对称`,
  }),
  noConvergence: message<{ algorithm: string; iterationCount: number }>({
    en: (p) => `the ${p.algorithm} iteration did not converge in ${p.iterationCount} iterations`,
    zh: (p) => `${p.algorithm} 迭代在 ${p.iterationCount} 次内未收敛`,
  }),
  factorizing: message({ en: () => 'factorizing', zh: () => '正在分解矩阵' }),
});
