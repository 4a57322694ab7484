// Errors and warnings of the relext commands.
import { defineMessages, message } from '@fewlabel/core/messages';

export const messages = defineMessages('cli.relext', {
  examplesRequired: message({
    en: (_, f) => `specify the examples with ${f.option('gold')}, ${f.option('distant')} or both`,
    zh: (_, f) => `请用 ${f.option('gold')}、${f.option('distant')} 或两者指定样本`,
  }),
  graphOutputRequired: message({
    en: (_, f) =>
      `specify what to write with ${f.choices(['out', 'goldOut', 'decisionsOut'].map((name) => f.option(name)))}`,
    zh: (_, f) =>
      `请用 ${f.choices(['out', 'goldOut', 'decisionsOut'].map((name) => f.option(name)))} 指定要写入的内容`,
  }),
  duplicateOutput: message({
    en: () => 'two outputs have this path: give each its own',
    zh: () => '有两个输出使用此路径：请分别指定不同的路径',
  }),
  noTripleMatched: message<{ sentenceCount: number }>({
    en: (p, f) =>
      `none of the ${f.count(p.sentenceCount, 'sentence')} names both ends of a triple. Check the columns and the encodings, or add aliases with ${f.option('entities')}`,
    zh: (p, f) =>
      `${f.number(p.sentenceCount)} 个句子中没有一个同时包含某个三元组的头实体和尾实体。请检查列和编码，或用 ${f.option('entities')} 添加别名`,
  }),
  noUnrelatedPairs: message({
    en: (_, f) =>
      `no sentence has two unrelated names, so no row is "no relation". Add names with ${f.option('entities')}`,
    zh: (_, f) =>
      `没有句子包含两个无关的名称，因此没有“无关系”的行。请用 ${f.option('entities')} 添加名称`,
  }),
  endToEndRequired: message<{ option: string }>({
    en: (p, f) => `${f.option(p.option)} has no effect without ${f.option('endToEnd')}`,
    zh: (p, f) => `未使用 ${f.option('endToEnd')} 时，${f.option(p.option)} 无效`,
  }),
});
