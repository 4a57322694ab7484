// Messages about a table's columns, cells and labels.
import { message, type Message } from '@fewlabel/core/messages';

export const columnTemplates = {
  invalidReports: message({
    en: () => 'reports must be an array of objects, or a table from openTable',
    zh: () => 'reports 必须是对象数组，或由 openTable 打开的表格',
  }),
  labelIsId: message({
    en: (_, f) => `the column of ${f.option('label')} cannot also be ${f.option('id')}`,
    zh: (_, f) => `${f.option('label')} 的列不能同时用作 ${f.option('id')}`,
  }),
  labelIsInput: message({
    en: (_, f) => `the column of ${f.option('label')} cannot also be an input`,
    zh: (_, f) => `${f.option('label')} 的列不能同时用作输入`,
  }),
  inputIsIgnored: message({
    en: (_, f) => `the column is named both as an input and in ${f.option('ignore')}`,
    zh: (_, f) => `该列既被指定为输入，又出现在 ${f.option('ignore')} 中`,
  }),
  noVaryingInput: message<{ excluded: readonly { name: string; reason: Message }[] }>({
    en: (p, f) =>
      [
        'no input column is both usable and different between the rows',
        ...p.excluded.map(({ name, reason }) => `${f.quote(name)}: ${f.message(reason)}`),
      ].join('; ') +
      (p.excluded.length > 0 ? `. To use one, name it in ${f.option('features')}` : ''),
    zh: (p, f) =>
      [
        '没有既可用、又在各行之间存在差异的输入列',
        ...p.excluded.map(({ name, reason }) => `${f.quote(name)}：${f.message(reason)}`),
      ].join('；') +
      (p.excluded.length > 0 ? `。如需使用，请在 ${f.option('features')} 中指定` : ''),
  }),

  // The values of `leftOut[].reason`.
  reasonEmpty: message({ en: () => 'empty', zh: () => '为空' }),
  reasonId: message({ en: () => 'looks like an id', zh: () => '疑似编号' }),
  reasonPrediction: message({ en: () => 'written by predict', zh: () => '由预测写入' }),
  reasonExport: message({ en: () => 'written by a review desk', zh: () => '由复核导出写入' }),
  reasonLabelLeak: message({ en: () => 'reveals the label', zh: () => '泄露了标签' }),

  possibleId: message<{ name: string }>({
    en: (p, f) =>
      `Column ${f.quote(p.name)} looks like an id. If it is one, add it to ${f.option('ignore')}.`,
    zh: (p, f) => `列 ${f.quote(p.name)} 疑似编号。若确是编号，请将其加入 ${f.option('ignore')}。`,
  }),
  labelLeakExcluded: message<{ names: readonly string[] }>({
    en: (p, f) =>
      `Excluded for revealing the label: ${f.list(p.names.map(f.quote), 8)}. If new reports have such a column before they are categorized, name it in ${f.option('features')}.`,
    zh: (p, f) =>
      `以下列因泄露标签而被排除：${f.list(p.names.map(f.quote), 8)}。若新报告在分类前已有该列，请在 ${f.option('features')} 中指定。`,
  }),
  labelLeakUsed: message<{ name: string }>({
    en: (p, f) =>
      `Column ${f.quote(p.name)} looks like a copy of the label, and is used because it was named. The scores hold only for reports that have it.`,
    zh: (p, f) =>
      `列 ${f.quote(p.name)} 疑似标签的副本，因被指定而使用。得分仅适用于含有该列的报告。`,
  }),
  emptyInputColumns: message<{ names: readonly string[] }>({
    en: (p, f) =>
      `no row has a value for ${f.list(p.names.map(f.quote), 8)}, which every training row had, so the training scores do not apply`,
    zh: (p, f) =>
      `所有行的 ${f.list(p.names.map(f.quote), 8)} 均为空，而每个训练行都有值，因此训练得分不适用`,
  }),

  // Cells
  invalidNumber: message<{ value: string; name: string }>({
    en: (p, f) => `${f.quote(p.value)} in ${f.quote(p.name)} is not a number`,
    zh: (p, f) => `${f.quote(p.name)} 中的 ${f.quote(p.value)} 不是数字`,
  }),
  invalidDate: message<{ value: string; name: string }>({
    en: (p, f) => `${f.quote(p.value)} in ${f.quote(p.name)} is not a date`,
    zh: (p, f) => `${f.quote(p.name)} 中的 ${f.quote(p.value)} 不是日期`,
  }),
  absentFields: message<{ names: readonly string[] }>({
    en: (p, f) => `no value for ${p.names.map(f.quote).join(', ')}`,
    zh: (p, f) => `缺少 ${f.list(p.names.map(f.quote))} 的值`,
  }),
  cellsReadAsMissing: message<{ row: number; first: Message; otherCount: number }>({
    en: (p, f) =>
      `Row ${p.row}: ${f.message(p.first)}. It was read as missing${p.otherCount > 0 ? `, like ${f.number(p.otherCount)} more` : ''}.`,
    zh: (p, f) =>
      `第 ${p.row} 行：${f.message(p.first)}。已按缺失值处理${p.otherCount > 0 ? `，另有 ${f.number(p.otherCount)} 处相同` : ''}。`,
  }),
  ambiguousNumber: message<{ value: string }>({
    en: (p, f) =>
      `${f.quote(p.value)} could have a decimal or a thousands separator. Set the decimal mark with ${f.option('decimalMark')}`,
    zh: (p, f) =>
      `${f.quote(p.value)} 中的符号可能是小数点，也可能是千位分隔符。请设置 ${f.option('decimalMark')}`,
  }),
  ambiguousDate: message<{ value: string }>({
    en: (p, f) =>
      `${f.quote(p.value)} could have the day or the month first. Set the date order with ${f.option('dateOrder')}: dmy or mdy`,
    zh: (p, f) =>
      `${f.quote(p.value)} 可能是日在前，也可能是月在前。请将 ${f.option('dateOrder')} 设为 dmy 或 mdy`,
  }),

  // Labels
  noLabelledRows: message({ en: () => 'no row has a label', zh: () => '没有任何行带有标签' }),
  singleCategory: message<{ label: string }>({
    en: (p, f) =>
      `every labelled row is ${f.quote(p.label)}; training needs at least two categories`,
    zh: (p, f) => `所有带标签的行都是 ${f.quote(p.label)}；训练至少需要两个类别`,
  }),
  tooManyLabels: message<{ count: number; limit: number }>({
    en: (p, f) =>
      `${f.number(p.count)} different labels are over the limit of ${f.number(p.limit)}. Check that this is the label column`,
    zh: (p, f) =>
      `${f.number(p.count)} 个不同的标签超过了 ${f.number(p.limit)} 的上限。请确认这是标签列`,
  }),
  labelsLookLikeLists: message<{ separator: string }>({
    en: (p, f) =>
      `Some labels look like lists. If they are, train with ${f.option('multiLabel')} '${p.separator}'.`,
    zh: (p, f) =>
      `部分标签疑似列表。若是，请将 ${f.option('multiLabel')} 设为 '${p.separator}' 后训练。`,
  }),
  mostlyUniqueLabels: message<{ labelCount: number; rowCount: number }>({
    en: (p, f) =>
      `${f.count(p.rowCount, 'row')} have ${f.number(p.labelCount)} different labels. Check that this is the label column.`,
    zh: (p, f) =>
      `${f.number(p.rowCount)} 行中有 ${f.number(p.labelCount)} 个不同的标签。请确认这是标签列。`,
  }),
  placeholderLabels: message<{ labels: readonly string[] }>({
    en: (p, f) =>
      `Learned as categories: ${f.list(p.labels.map(f.quote))}. If they mean "not reviewed", empty those cells.`,
    zh: (p, f) =>
      `以下值被当作类别学习：${f.list(p.labels.map(f.quote))}。若其表示“未复核”，请清空这些单元格。`,
  }),
  labelIsPrediction: message({
    en: (_, f) =>
      `the column holds the model's predictions, and unreviewed ones are not labels. Put the reviewed categories in another column, or set ${f.option('allReviewed')} if every row was checked`,
    zh: (_, f) =>
      `该列是模型的预测，未经复核的预测不能作为标签。请把复核后的类别放入另一列；若每一行都已核对，请设置 ${f.option('allReviewed')}`,
  }),
  unreviewedPredictions: message<{ count: number }>({
    en: (p, f) =>
      `Skipped ${f.count(p.count, 'row')} whose prediction is unchanged. If every row was checked, set ${f.option('allReviewed')}.`,
    zh: (p, f) =>
      `已跳过 ${f.number(p.count)} 个预测未被修改的行。若每一行都已核对，请设置 ${f.option('allReviewed')}。`,
  }),
  renamedColumn: message<{ name: string; expected: string }>({
    en: (p, f) =>
      `The table has no column ${f.quote(p.expected)}; ${f.quote(p.name)} is read instead.`,
    zh: (p, f) => `表格中没有列 ${f.quote(p.expected)}；改为读取 ${f.quote(p.name)}。`,
  }),
  renamedLabelColumn: message<{ name: string; expected: string }>({
    en: (p, f) =>
      `The table has no column ${f.quote(p.expected)}, so no row was learned. If ${f.quote(p.name)} holds the categories, rename it and add the table again.`,
    zh: (p, f) =>
      `表格中没有列 ${f.quote(p.expected)}，因此未学习任何行。若 ${f.quote(p.name)} 是类别列，请重命名后再次添加该表格。`,
  }),
};
