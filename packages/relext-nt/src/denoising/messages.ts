// Errors, warnings and progress stages of denoising and review.
import { message } from '@fewlabel/core/messages';

const MAX_LISTED_LABELS = 30;

export const denoisingTemplates = {
  scoringLabels: message({ en: () => 'scoring the labels', zh: () => '正在为标签评分' }),
  learningReviews: message({ en: () => 'learning the reviews', zh: () => '正在学习审核结果' }),
  invalidPlaceholders: message<{ description: string }>({
    en: (p, f) =>
      `${f.option('descriptions')} must contain {head} and {tail} once each, or neither, but has ${f.quote(p.description)}`,
    zh: (p, f) =>
      `${f.option('descriptions')} 须各包含一次 {head} 和 {tail}，或两者都不包含，而当前为 ${f.quote(p.description)}`,
  }),
  defaultRecipeOnly: message<{ option: string; recipe: string }>({
    en: (p, f) =>
      `${f.option(p.option)} requires ${f.option('recipe')} "default", but it is ${f.quote(p.recipe)}`,
    zh: (p, f) =>
      `${f.option(p.option)} 要求 ${f.option('recipe')} 为 "default"，而当前为 ${f.quote(p.recipe)}`,
  }),
  conflictingNoiseOptions: message<{ pairOption: string; rowOption: string }>({
    en: (p, f) =>
      `${f.option(p.pairOption)} selects denoising by entity pair and ${f.option(p.rowOption)} selects denoising by row; remove one of them`,
    zh: (p, f) =>
      `${f.option(p.pairOption)} 选择按实体对去噪，而 ${f.option(p.rowOption)} 选择按行去噪；请去掉其中一个`,
  }),
  pairNoiseWithoutNegatives: message<{ option: string }>({
    en: (p, f) =>
      `${f.option(p.option)} selects denoising by entity pair, which requires rows labelled "no relation", but there are none. If a label has that meaning, declare it with ${f.option('negativeLabel')}`,
    zh: (p, f) =>
      `${f.option(p.option)} 选择按实体对去噪，这需要标为“无关系”的行，但数据中没有。如果某个标签有此含义，请用 ${f.option('negativeLabel')} 声明`,
  }),
  noReviewedRows: message<{ rowCount: number }>({
    en: (p, f) =>
      `none of the ${f.count(p.rowCount, 'row')} is reviewed. Write the correct label in "relation"; a label that predict or denoise wrote counts only if it was changed`,
    zh: (p, f) =>
      `${f.number(p.rowCount)} 行中没有已审核的行。请在 "relation" 中填写正确的标签；predict 或 denoise 写入的标签只有在修改后才算数`,
  }),
  tooManyReviews: message<{ rowCount: number; maxRows: number }>({
    en: (p, f) =>
      `${f.number(p.rowCount)} reviewed rows exceed the limit of ${f.number(p.maxRows)} for updating a model; train a new one with them as ${f.option('gold')}`,
    zh: (p, f) =>
      `已审核的行有 ${f.number(p.rowCount)} 行，超过更新模型的上限 ${f.number(p.maxRows)}；请将它们作为 ${f.option('gold')} 训练新模型`,
  }),
  extractorNotUpdated: message({
    en: () =>
      'this model extracts with a separate network, which reviews do not update; train again with them as gold rows to change its triples',
    zh: () =>
      '此模型使用单独的网络进行抽取，审核结果不会更新该网络；如需改变抽取结果，请将审核结果作为金标准行重新训练',
  }),
  invalidSamplingWeight: message<{ value: string }>({
    en: (p, f) => `"samplingWeight" must be a positive number or empty, but is ${f.quote(p.value)}`,
    zh: (p, f) => `"samplingWeight" 必须是正数或留空，而当前为 ${f.quote(p.value)}`,
  }),
  contradictoryReviews: message<{ label: string; negativeLabel: string }>({
    en: (p, f) =>
      `this sentence and entity pair is reviewed both as ${f.quote(p.label)} and as ${f.quote(p.negativeLabel)}, which means "no relation"; remove one of the rows`,
    zh: (p, f) =>
      `此句子和实体对既被审核为 ${f.quote(p.label)}，又被审核为表示“无关系”的 ${f.quote(p.negativeLabel)}；请删除其中一行`,
  }),
  unknownReviewLabels: message<{ labels: readonly string[] }>({
    en: (p, f) =>
      `Rows with these labels were not learned, because the model does not have them: ${f.list(p.labels, MAX_LISTED_LABELS)}. Correct the spelling, or train a new model with the reviews as ${f.option('gold')}.`,
    zh: (p, f) =>
      `模型没有以下标签，相应的行未被学习：${f.list(p.labels, MAX_LISTED_LABELS)}。请更正拼写，或将审核结果作为 ${f.option('gold')} 训练新模型。`,
  }),
  noReviewScore: message<{ rowCount: number; minRows: number }>({
    en: (p, f) =>
      `A score requires ${p.minRows} reviewed rows that were not among the training examples; there are ${f.number(p.rowCount)}.`,
    zh: (p, f) =>
      `评估分数需要 ${p.minRows} 个不在训练样本中的已审核行；目前有 ${f.number(p.rowCount)} 个。`,
  }),
};
