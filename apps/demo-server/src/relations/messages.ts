// The server's messages about relation projects, a part of ../messages.ts. The pages bundle this file.
import { message } from '@fewlabel/core/messages';

export const relationMessages = {
  notDenoised: message({
    en: () => 'the examples of this project have not been denoised: look for wrong labels first',
    zh: () => '本项目的样本尚未去噪：请先查找错误标签',
  }),
  alreadyDenoised: message({
    en: () => 'these examples have already been denoised',
    zh: () => '这些样本已经去噪',
  }),
  noLabelSource: message({
    en: () =>
      'this project has no examples: upload labelled examples or a table of known triples, or mark sentences',
    zh: () => '本项目没有样本：请上传已标注的样本或已知三元组表，或标注句子',
  }),
  noTripleMatched: message<{ sentenceCount: number }>({
    en: (p, f) =>
      `none of the documents' ${f.count(p.sentenceCount, 'sentence')} names both ends of a known triple: add documents, or a list of entities with their aliases`,
    zh: (p, f) =>
      `文档的 ${f.number(p.sentenceCount)} 个句子中，没有一个同时包含某个已知三元组的头实体和尾实体：请添加文档，或带别名的实体表`,
  }),
  updateLimited: message<{ rowCount: number; maxRows: number }>({
    en: (p, f) =>
      `the update learned only the last ${f.number(p.maxRows)} of ${f.count(p.rowCount, 'reviewed row')}: train again to use all of them`,
    zh: (p, f) =>
      `本次更新只学习了 ${f.number(p.rowCount)} 个已审核行中的最后 ${f.number(p.maxRows)} 行：请重新训练以使用全部审核结果`,
  }),
  nothingToResume: message({
    en: () => 'this project has no unfinished denoising or training',
    zh: () => '本项目没有未完成的去噪或训练',
  }),
  readingDocuments: message({ en: () => 'reading documents', zh: () => '正在读取文档' }),
  noExtraction: message({
    en: () => 'this project has no extraction: extract from a text first',
    zh: () => '本项目还没有抽取结果：请先从文本抽取',
  }),
  decisionChanged: message<{ row: number }>({
    en: (p) => `another person has changed the decision on row ${p.row}, so yours was not saved`,
    zh: (p) => `其他人已更改对第 ${p.row} 行的决定，因此未保存你的更改`,
  }),
};
