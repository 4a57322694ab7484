// Error messages and progress stages of de-optimizer, in English and Chinese.
import { defineMessages, message, type Message } from '@fewlabel/core/messages';

/** Message factories of de-optimizer. Their codes start with `optimizer.`. */
export const messages = defineMessages('optimizer', {
  invalidOption: message<{ option: string; reason: Message }>({
    en: (p, f) => `${f.option(p.option)}: ${f.message(p.reason)}`,
    zh: (p, f) => `${f.option(p.option)}：${f.message(p.reason)}`,
  }),
  expectedArray: message({ en: () => 'expected an array', zh: () => '应为数组' }),
  populationTooSmall: message<{ algorithm: string; min: number; size: number }>({
    en: (p) => `${p.algorithm} needs at least ${p.min} members, got ${p.size}`,
    zh: (p) => `${p.algorithm} 至少需要 ${p.min} 个个体，实际为 ${p.size}`,
  }),
  tooManyInitialPoints: message<{ count: number; size: number }>({
    en: (p) => `has ${p.count} points, but populationSize is ${p.size}`,
    zh: (p) => `含有 ${p.count} 个点，但 populationSize 为 ${p.size}`,
  }),
  missingInitialPoint: message({
    en: () => 'needs at least one point in initialPopulation',
    zh: () => '要求 initialPopulation 中至少有一个点',
  }),
  emptyBounds: message({
    en: () => 'expected at least one [low, high]',
    zh: () => '至少应有一个 [low, high]',
  }),
  invalidRange: message<{ range: string }>({
    en: (p) => `expected finite [low, high] with low <= high, got [${p.range}]`,
    zh: (p) => `应为有限的 [low, high] 且 low <= high，实际为 [${p.range}]`,
  }),
  integerIndexOutOfRange: message<{ index: number; dimension: number }>({
    en: (p) =>
      `an index must be less than the number of variables (${p.dimension}), got ${p.index}`,
    zh: (p) => `索引必须小于变量个数（${p.dimension}），实际为 ${p.index}`,
  }),
  rangeWithoutInteger: message<{ low: number; high: number }>({
    en: (p) => `the range [${p.low}, ${p.high}] of an integer variable contains no integer`,
    zh: (p) => `整数变量的范围 [${p.low}, ${p.high}] 内没有整数`,
  }),
  pointLengthMismatch: message<{ dimension: number; length: number }>({
    en: (p) => `expected ${p.dimension} numbers, got ${p.length}`,
    zh: (p) => `应为 ${p.dimension} 个数，实际为 ${p.length} 个`,
  }),
  pointOutOfBounds: message<{ value: string }>({
    en: (p) => `expected a number within the bounds, got ${p.value}`,
    zh: (p) => `应为边界内的数，实际为 ${p.value}`,
  }),

  notCheckpoint: message({
    en: () => 'not a checkpoint: formatVersion is missing',
    zh: () => '不是检查点：缺少 formatVersion',
  }),
  unsupportedCheckpointVersion: message<{ version: number; expected: number }>({
    en: (p) => `the checkpoint has format version ${p.version}, expected ${p.expected}`,
    zh: (p) => `检查点的格式版本为 ${p.version}，应为 ${p.expected}`,
  }),
  corruptCheckpoint: message({
    en: () => 'the checkpoint is corrupt: its schema or checksum does not match',
    zh: () => '检查点已损坏：结构或校验和不符',
  }),
  checkpointMismatch: message<{ name: string; stored: string; value: string }>({
    en: (p) =>
      `the checkpoint is from a run with different ${p.name} (${p.stored}, now ${p.value})`,
    zh: (p) => `检查点所属运行的 ${p.name} 不同（原为 ${p.stored}，现为 ${p.value}）`,
  }),
  incompletePopulation: message<{ count: number; size: number }>({
    en: (p) =>
      `the initial population is incomplete: the checkpoint has ${p.count} of ${p.size} members`,
    zh: (p) => `初始种群不完整：检查点只有 ${p.size} 个个体中的 ${p.count} 个`,
  }),

  invalidObjective: message({
    en: () => 'objective must be a function, { batch } or { module }',
    zh: () => 'objective 必须是函数、{ batch } 或 { module }',
  }),
  notNumber: message<{ source: 'objective' | 'batch' | 'constraints'; type: string }>({
    en: (p) => `${p.source} must return numbers, got ${p.type}`,
    zh: (p) => `${p.source} 必须返回数值，实际为 ${p.type}`,
  }),
  batchLengthMismatch: message<{ expected: number; length: number }>({
    en: (p) => `batch must return one value per point (${p.expected}), got ${p.length}`,
    zh: (p) => `batch 必须为每个点返回一个值（共 ${p.expected} 个），实际为 ${p.length} 个`,
  }),
  constraintsNotIterable: message<{ type: string }>({
    en: (p) => `constraints must return an array of numbers, got ${p.type}`,
    zh: (p) => `constraints 必须返回数值数组，实际为 ${p.type}`,
  }),
  moduleNotLoaded: message<{ href: string; reason: string }>({
    en: (p) => `the objective module ${p.href} cannot be loaded: ${p.reason}`,
    zh: (p) => `无法加载目标函数模块 ${p.href}：${p.reason}`,
  }),
  exportNotFunction: message<{ href: string; exportName: string }>({
    en: (p, f) =>
      `export ${f.quote(p.exportName)} of the objective module ${p.href} is not a function`,
    zh: (p, f) => `目标函数模块 ${p.href} 的导出 ${f.quote(p.exportName)} 不是函数`,
  }),
  allPointsNaN: message<{ evaluations: number }>({
    en: (p) => `the objective or a constraint was NaN at all ${p.evaluations} evaluated points`,
    zh: (p) => `在全部 ${p.evaluations} 个求值点上，目标函数或约束都为 NaN`,
  }),
  evolving: message({ en: () => 'evolving', zh: () => '正在进化' }),
});
