// Error messages and progress stages of os-elm, in English and Chinese.
import { defineMessages, message } from '@fewlabel/core/messages';

/** Message factories of os-elm. Their codes start with `elm.`. */
export const messages = defineMessages('elm', {
  missingLabels: message({
    en: () => 'labels must be an array with one entry per row',
    zh: () => 'labels 必须是数组，每行对应一项',
  }),
  expectedLabelArray: message({
    en: () => 'a multi-label model needs an array of labels for each row, got a single value',
    zh: () => '多标签模型的每行必须是标签数组，实际为单个值',
  }),
  expectedSingleLabel: message({
    en: () => 'a single-label model needs one string for each row, got an array',
    zh: () => '单标签模型的每行必须是一个字符串，实际为数组',
  }),
  labelNotString: message<{ value: string }>({
    en: (p) => `a label must be a string, got ${p.value}`,
    zh: (p) => `标签必须是字符串，实际为 ${p.value}`,
  }),
  tooManyLabels: message<{ max: number }>({
    en: (p, f) => `over the limit of ${f.number(p.max)} different labels`,
    zh: (p, f) => `不同标签的数量超过上限 ${f.number(p.max)}`,
  }),
  unknownLabel: message<{ label: string }>({
    en: (p, f) => `label ${f.quote(p.label)} is not one of the model's labels`,
    zh: (p, f) => `标签 ${f.quote(p.label)} 不在模型的标签之中`,
  }),
  columnCountMismatch: message<{ name: string; expected: number; columnCount: number }>({
    en: (p) => `${p.name} must have ${p.expected} values per row, got ${p.columnCount}`,
    zh: (p) => `${p.name} 每行必须有 ${p.expected} 个值，实际为 ${p.columnCount}`,
  }),
  lengthMismatch: message<{ name: string; rowCount: number; length: number }>({
    en: (p) => `${p.name} must have one entry per row of inputs (${p.rowCount}), got ${p.length}`,
    zh: (p) => `${p.name} 的项数必须等于 inputs 的行数（${p.rowCount}），实际为 ${p.length}`,
  }),
  valueOutOfRange: message<{ name: string; max: number; value: string }>({
    en: (p) => `${p.name} must be finite and at most ${p.max} in magnitude, got ${p.value}`,
    zh: (p) => `${p.name} 必须是有限数且绝对值不超过 ${p.max}，实际为 ${p.value}`,
  }),
  invalidWeight: message<{ max: number; value: string }>({
    en: (p) => `weights must be from 0 to ${p.max}, got ${p.value}`,
    zh: (p) => `weights 必须在 0 到 ${p.max} 之间，实际为 ${p.value}`,
  }),
  emptyTrainingData: message<{ rowCount: number; inputCount: number }>({
    en: (p, f) =>
      `training needs at least one row with a positive weight and one input, got ${f.count(p.rowCount, 'row')} and ${f.count(p.inputCount, 'input')}`,
    zh: (p) =>
      `训练至少需要一行权重为正的数据和一个输入，实际为 ${p.rowCount} 行、${p.inputCount} 个输入`,
  }),
  layerTooWide: message<{ width: number; max: number }>({
    en: (p, f) =>
      `nodes, direct links and the intercept total ${f.number(p.width)}, over the limit of ${f.number(p.max)}`,
    zh: (p, f) => `节点、直连输入和截距共 ${f.number(p.width)} 个，超过上限 ${f.number(p.max)}`,
  }),
  invalidPosition: message<{ position: string; nextPosition: number }>({
    en: (p) =>
      `with forgetting below 1, positions must give the position at which each row was learned, from 0 to ${p.nextPosition - 1}, got ${p.position}`,
    zh: (p) =>
      `forgetting 小于 1 时，positions 必须给出每行被学习时的位置（0 到 ${p.nextPosition - 1}），实际为 ${p.position}`,
  }),
  excessUnlearnedRows: message<{ label: string; learnedCount: number; rowCount: number }>({
    en: (p, f) =>
      `cannot unlearn ${f.count(p.rowCount, 'row')} with label ${f.quote(p.label)}: the model learned fewer rows (${p.learnedCount})`,
    zh: (p, f) =>
      `无法撤销 ${p.rowCount} 行标签为 ${f.quote(p.label)} 的数据：模型只学习过 ${p.learnedCount} 行`,
  }),
  rowsNotLearned: message({
    en: () => 'these rows cannot all have been learned: without them, HᵀH is not positive definite',
    zh: () => '这些行不可能都被学习过：减去它们后 HᵀH 不再正定',
  }),
  mergeLayerMismatch: message({
    en: () =>
      'cannot merge: the hidden layers differ. Create every shard with blank() of one model',
    zh: () => '无法合并：隐藏层不同。每个分片都应由同一模型的 blank() 创建',
  }),
  mergeWithForgetting: message<{ forgetting: number }>({
    en: (p) => `cannot merge: forgetting must be 1 in both models, got ${p.forgetting}`,
    zh: (p) => `无法合并：两个模型的 forgetting 都必须为 1，实际为 ${p.forgetting}`,
  }),
  mergeLabelTypeMismatch: message({
    en: () => 'cannot merge: only one of the models is multi-label',
    zh: () => '无法合并：只有一个模型是多标签模型',
  }),
  mergeOffsetMismatch: message({
    en: () =>
      'cannot merge: the target offsets differ. Create every shard with blank() of one model',
    zh: () => '无法合并：目标偏移量不同。每个分片都应由同一模型的 blank() 创建',
  }),
  inconsistentState: message({
    en: () => 'the dimensions of the layer, the readout and the outputs do not agree',
    zh: () => '隐藏层、输出层和输出的维度不一致',
  }),
  invalidSparseRow: message<{ featureCount: number; outputCount: number }>({
    en: (p) =>
      `a row needs feature indices from 0 to ${p.featureCount - 1}, finite values, a positive ridge and ${p.outputCount} finite targets`,
    zh: (p) =>
      `每行的特征索引必须在 0 到 ${p.featureCount - 1} 之间，值必须是有限数，ridge 必须为正，且有 ${p.outputCount} 个有限的目标值`,
  }),
  unknownRowKey: message<{ key: string }>({
    en: (p, f) => `no row has the key ${f.quote(p.key)}`,
    zh: (p, f) => `没有键为 ${f.quote(p.key)} 的行`,
  }),
  cannotMergeLabels: message<{ label: string }>({
    en: (p, f) =>
      `cannot merge labels into ${f.quote(p.label)}: this multi-label model does not record which rows have both. Change the labels in the table and train again`,
    zh: (p, f) =>
      `无法将多个标签合并为 ${f.quote(p.label)}：该多标签模型未记录哪些行同时具有这些标签。请在表格中修改标签后重新训练`,
  }),
  solving: message({ en: () => 'solving for the weights', zh: () => '正在求解权重' }),
  choosingRidge: message({ en: () => 'choosing the ridge', zh: () => '正在选择岭系数' }),
  learning: message({ en: () => 'learning', zh: () => '正在学习' }),
});
