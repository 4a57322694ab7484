// Messages about training, loading, predicting and evaluating, and the progress stages.
import { message } from '@fewlabel/core/messages';

export const modelTemplates = {
  factorsNeedPaperRecipe: message({
    en: (_, f) => `only the paper recipe uses ${f.option('factors')}`,
    zh: (_, f) => `只有 paper 方案使用 ${f.option('factors')}`,
  }),
  encoderNeedsDefaultRecipe: message({
    en: (_, f) => `the paper recipe does not use ${f.option('encoder')}`,
    zh: (_, f) => `paper 方案不使用 ${f.option('encoder')}`,
  }),
  encoderNeedsText: message({
    en: (_, f) => `${f.option('encoder')} needs a text column; name one in ${f.option('text')}`,
    zh: (_, f) => `${f.option('encoder')} 需要文本列；请在 ${f.option('text')} 中指定`,
  }),
  expectedEncoder: message({
    en: () => 'expected a sentence encoder, with name and encode',
    zh: () => '应为带有 name 和 encode 的句子编码器',
  }),
  missingEncoderLoader: message<{ name: string }>({
    en: (p, f) =>
      `this model encodes text with ${p.name}, so loading it needs ${f.option('loadEncoder')}`,
    zh: (p, f) => `该模型使用 ${p.name} 编码文本，加载时需要 ${f.option('loadEncoder')}`,
  }),
  changedEncoder: message<{ name: string }>({
    en: (p) =>
      `this model encodes text with ${p.name}, which has changed since the model was trained`,
    zh: (p) => `该模型使用 ${p.name} 编码文本，但该编码器在训练后已发生变化`,
  }),
  emptyEncoding: message({
    en: () => 'no word or value occurs twice, so the model would have no inputs',
    zh: () => '没有任何词语或值出现两次，模型将没有输入',
  }),
  taxonomyNeedsTextModel: message({
    en: (_, f) =>
      `learning from category names needs the default recipe and a text column; name one in ${f.option('text')}`,
    zh: (_, f) => `根据类别名称学习需要 default 方案和文本列；请在 ${f.option('text')} 中指定`,
  }),
  inconsistentModel: message({
    en: () => "the dimensions of the model's encoder, rows and categories do not agree",
    zh: () => '模型的编码器、行和类别的维度不一致',
  }),
  resemblesNoCategory: message({
    en: () => 'the text resembles no category: too few of its words occurred in training',
    zh: () => '该文本与任何类别都不相似：其中在训练时出现过的词语太少',
  }),
  emptyFactorTable: message({
    en: () => 'the factor table has no terms',
    zh: () => '因素表中没有词条',
  }),
  tooManyPaperWeights: message<{ limit: number; nodeCount: number; inputCount: number }>({
    en: (p, f) =>
      `the paper recipe evolves at most ${f.number(p.limit)} weights, not ${p.nodeCount} nodes × ${p.inputCount} inputs. Lower ${f.option('nodes')}`,
    zh: (p, f) =>
      `paper 方案最多进化 ${f.number(p.limit)} 个权重，而当前为 ${p.nodeCount} 个节点 × ${p.inputCount} 个输入。请减小 ${f.option('nodes')}`,
  }),
  warmUpTooLong: message<{ rowCount: number; warmUp: number }>({
    en: (p, f) =>
      `${f.count(p.rowCount, 'labelled row')} leave none to score after ${f.option('warmUp')} ${p.warmUp}`,
    zh: (p, f) =>
      `${f.option('warmUp')} 为 ${p.warmUp} 时，${f.number(p.rowCount)} 个带标签的行中没有可评分的行`,
  }),
  warmUpHasOneCategory: message<{ warmUp: number }>({
    en: (p, f) =>
      `the first ${p.warmUp} labelled rows have one category. Raise ${f.option('warmUp')}, or sort the rows by time`,
    zh: (p, f) =>
      `前 ${p.warmUp} 个带标签的行只有一个类别。请增大 ${f.option('warmUp')}，或按时间排序`,
  }),

  noKnownWords: message({
    en: () => 'no word of the text was common in training',
    zh: () => '文本中没有训练时常见的词语',
  }),
  noWords: message({ en: () => 'the text has no usable words', zh: () => '文本中没有可用的词语' }),
  noUnseenRows: message<{ count: number }>({
    en: (p, f) =>
      `the model was trained on all ${f.count(p.count, 'labelled row')}, so none can be scored. Evaluate on other reports`,
    zh: (p, f) =>
      `全部 ${f.number(p.count)} 个带标签的行都已用于训练，无法评分。请使用其他报告评估`,
  }),
  unknownLabels: message<{ labels: readonly string[] }>({
    en: (p, f) =>
      `The model has never learned ${f.list(p.labels.map(f.quote), 5)}. Those rows count as errors.`,
    zh: (p, f) => `模型从未学习过 ${f.list(p.labels.map(f.quote), 5)}。这些行计为错误。`,
  }),

  // Progress stages
  reading: message({ en: () => 'reading', zh: () => '正在读取' }),
  readingReports: message({ en: () => 'reading reports', zh: () => '正在读取报告' }),
  encodingSentences: message({ en: () => 'encoding sentences', zh: () => '正在编码句子' }),
  weightingColumns: message({ en: () => 'weighting columns', zh: () => '正在计算各列权重' }),
  scoring: message({ en: () => 'scoring', zh: () => '正在评分' }),
  learning: message({ en: () => 'learning', zh: () => '正在学习' }),
  predicting: message({ en: () => 'predicting', zh: () => '正在预测' }),
  evaluating: message({ en: () => 'evaluating', zh: () => '正在评估' }),
};
