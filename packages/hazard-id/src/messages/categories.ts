// Messages about categories, scores, audits, clusters and trends.
import { message } from '@fewlabel/core/messages';

export const categoryTemplates = {
  unknownCategory: message<{ name: string; categories: readonly string[] }>({
    en: (p, f) =>
      `the model has no category ${f.quote(p.name)}. It has ${f.list(p.categories.map(f.quote), 12) || 'none'}`,
    zh: (p, f) =>
      `模型中没有类别 ${f.quote(p.name)}。现有类别：${f.list(p.categories.map(f.quote), 12) || '无'}`,
  }),
  categoryExists: message<{ name: string }>({
    en: (p, f) =>
      `the category ${f.quote(p.name)} already exists. To combine two categories, merge them`,
    zh: (p, f) => `类别 ${f.quote(p.name)} 已存在。如需合为一个类别，请使用合并`,
  }),
  separatorInCategory: message<{ name: string; separator: string }>({
    en: (p, f) =>
      `the category ${f.quote(p.name)} contains the label separator ${f.quote(p.separator)}`,
    zh: (p, f) => `类别 ${f.quote(p.name)} 含有标签分隔符 ${f.quote(p.separator)}`,
  }),
  similarCategory: message<{ name: string; similar: readonly string[] }>({
    en: (p, f) =>
      `The new category ${f.quote(p.name)} resembles ${f.list(p.similar.map(f.quote), 3)}. If it is a misspelling, merge them.`,
    zh: (p, f) =>
      `新类别 ${f.quote(p.name)} 与 ${f.list(p.similar.map(f.quote), 3)} 相近。如果是拼写错误，请合并它们。`,
  }),
  emptyTaxonomy: message({
    en: () => 'the taxonomy has no row with a value in its "category" column',
    zh: () => '分类表的 "category" 列没有任何值',
  }),
  conflictingParents: message<{ name: string; parents: readonly string[] }>({
    en: (p, f) =>
      `the category ${f.quote(p.name)} has the parents ${f.list(p.parents.map(f.quote))}, but can have only one. Give each category a distinct name`,
    zh: (p, f) =>
      `类别 ${f.quote(p.name)} 有多个上级类别 ${f.list(p.parents.map(f.quote))}，但只能有一个。请为每个类别使用不同的名称`,
  }),
  noParents: message({
    en: (_, f) => `${f.option('byParent')} needs a model whose taxonomy has a "parent" column`,
    zh: (_, f) => `${f.option('byParent')} 要求模型的分类表含有 "parent" 列`,
  }),
  labelOrTaxonomy: message({
    en: (_, f) =>
      `set ${f.option('label')} to the column of categories, or give a ${f.option('taxonomy')}`,
    zh: (_, f) => `请将 ${f.option('label')} 设为类别所在的列，或提供 ${f.option('taxonomy')}`,
  }),
  refitNeedsTextModel: message({
    en: () =>
      'only the default model of a table with text can be refitted. Train this model again on all its rows',
    zh: () => '只有含文本表格的默认模型可以重新拟合。请用全部行重新训练此模型',
  }),
  noPrecisionThreshold: message<{ minPrecision: number; rowCount: number }>({
    en: (p, f) =>
      `No row is accepted: on the model's ${f.count(p.rowCount, 'held-out row')}, no confidence threshold reaches ${f.option('minPrecision')} ${p.minPrecision} with statistical confidence. Learn more rows, or lower it.`,
    zh: (p, f) =>
      `没有可直接接受的行：在模型的 ${f.number(p.rowCount)} 个留出行上，没有任何置信度阈值能以足够的统计把握达到 ${f.option('minPrecision')} ${p.minPrecision}。请学习更多行，或降低该值。`,
  }),
  noHeldOutRows: message({
    en: (_, f) =>
      `${f.option('minPrecision')} needs held-out predictions, and this model has none. Train it again, with ${f.option('holdOut')} above 0`,
    zh: (_, f) =>
      `${f.option('minPrecision')} 需要留出行的预测结果，而此模型没有。请将 ${f.option('holdOut')} 设为大于 0 后重新训练`,
  }),
  invalidPeriod: message({
    en: () => 'expected a year, month or day, such as 2024, 2024-03 or 2024-03-31',
    zh: () => '应为年、月或日，例如 2024、2024-03 或 2024-03-31',
  }),
  reversedRange: message<{ from: string; to: string }>({
    en: (p, f) => `${f.option('from')} ${p.from} is after ${f.option('to')} ${p.to}`,
    zh: (p, f) => `${f.option('from')} ${p.from} 晚于 ${f.option('to')} ${p.to}`,
  }),
  unitTooFine: message<{ unit: string; precision: string }>({
    en: (p, f) =>
      `${f.option('unit')} ${f.quote(p.unit)} is finer than the dates, which need at least ${f.quote(p.precision)}`,
    zh: (p, f) =>
      `${f.option('unit')} ${f.quote(p.unit)} 比日期的精度更细，至少应为 ${f.quote(p.precision)}`,
  }),
  tooManyPeriods: message<{ count: number; limit: number }>({
    en: (p, f) =>
      `the trend would have ${f.number(p.count)} periods, over the limit of ${f.number(p.limit)}. Set a larger ${f.option('unit')}, or ${f.option('from')} and ${f.option('to')}`,
    zh: (p, f) =>
      `趋势将有 ${f.number(p.count)} 个时段，超过上限 ${f.number(p.limit)}。请设置更大的 ${f.option('unit')}，或设置 ${f.option('from')} 和 ${f.option('to')}`,
  }),
  auditing: message({ en: () => 'auditing labels', zh: () => '正在核查标签' }),
  clustering: message({ en: () => 'clustering reports', zh: () => '正在聚类报告' }),
};
