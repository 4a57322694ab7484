// Errors, warnings and progress stages of relation extraction.
import { defineMessages, message } from '@fewlabel/core/messages';
import { denoisingTemplates } from './denoising/messages.js';

const MAX_LISTED_LABELS = 30;

/** The message catalog of this package. Codes start with `relext.`. */
export const messages = defineMessages('relext', {
  ...denoisingTemplates,

  // Stages
  warmingUp: message<{ half: number }>({
    en: (p) => `warming up, half ${p.half} of 2`,
    zh: (p) => `正在预热（第 ${p.half} 半，共 2 半）`,
  }),
  denoising: message<{ round: number; roundCount: number }>({
    en: (p) => `denoising, round ${p.round} of ${p.roundCount}`,
    zh: (p) => `正在去噪（第 ${p.round} 轮，共 ${p.roundCount} 轮）`,
  }),
  encoding: message({ en: () => 'encoding', zh: () => '正在编码' }),
  training: message({ en: () => 'training', zh: () => '正在训练' }),
  transferring: message({ en: () => 'transferring', zh: () => '正在迁移学习' }),
  validating: message({ en: () => 'validating', zh: () => '正在验证' }),
  relabelling: message({ en: () => 'relabelling', zh: () => '正在重新标注' }),
  trainingExtractor: message({ en: () => 'learning to extract', zh: () => '正在学习抽取' }),
  predicting: message({ en: () => 'predicting', zh: () => '正在预测' }),
  readingSentences: message({ en: () => 'reading sentences', zh: () => '正在读取句子' }),

  // Options
  denoisingDisabled: message<{ option: string }>({
    en: (p, f) =>
      `${f.option(p.option)} has no effect: training does not denoise with ${f.option('recipe')} "plain" or with ${f.option('reviewed')}`,
    zh: (p, f) =>
      `${f.option(p.option)} 无效：使用 ${f.option('recipe')} "plain" 或 ${f.option('reviewed')} 时不进行去噪`,
  }),
  denoiseEpochsZero: message({
    en: (_, f) =>
      `${f.option('denoiseEpochs')} must be at least 1 without cached features, but is 0`,
    zh: (_, f) => `不缓存特征时，${f.option('denoiseEpochs')} 至少为 1，而当前为 0`,
  }),
  unknownOptionLabel: message<{ option: string; label: string; labels: readonly string[] }>({
    en: (p, f) =>
      `${f.option(p.option)} ${f.quote(p.label)} is not among the labels: ${f.list(p.labels, MAX_LISTED_LABELS)}`,
    zh: (p, f) =>
      `${f.option(p.option)} ${f.quote(p.label)} 不在标签之中：${f.list(p.labels, MAX_LISTED_LABELS)}`,
  }),

  // Data
  invalidDataKeys: message({
    en: () => 'the examples must be an object { gold, distant }',
    zh: () => '样本必须是 { gold, distant } 形式的对象',
  }),
  noTrainingExamples: message({
    en: () => 'there are no gold or distant examples to train on',
    zh: () => '没有可用于训练的人工核对样本或远程监督样本',
  }),
  noDistantExamples: message({
    en: () => 'there are no distant examples to denoise',
    zh: () => '没有可供去噪的远程监督样本',
  }),
  singleLabel: message<{ label: string }>({
    en: (p, f) =>
      `every row has the label ${f.quote(p.label)}; training needs at least two labels, such as a relation and "no relation"`,
    zh: (p, f) =>
      `所有行的标签都是 ${f.quote(p.label)}；训练至少需要两种标签，例如一种关系和“无关系”`,
  }),
  tooManyLabels: message<{ labelCount: number; maxLabels: number }>({
    en: (p, f) =>
      `${f.number(p.labelCount)} distinct labels exceed the limit of ${f.number(p.maxLabels)}`,
    zh: (p, f) => `共有 ${f.number(p.labelCount)} 种标签，超过上限 ${f.number(p.maxLabels)}`,
  }),
  tooFewSentences: message({
    en: (_, f) =>
      `too few distinct sentences remain to denoise; add examples, or set ${f.option('recipe')} to "plain"`,
    zh: (_, f) =>
      `剩余的不同句子太少，无法去噪；请增加样本，或将 ${f.option('recipe')} 设为 "plain"`,
  }),
  lengthMismatch: message<{ name: string; rowCount: number; labelCount: number }>({
    en: (p, f) =>
      `${p.name} has ${f.count(p.rowCount, 'row')}, but labels has ${f.number(p.labelCount)}`,
    zh: (p) => `${p.name} 有 ${p.rowCount} 行，而 labels 有 ${p.labelCount} 行`,
  }),
  invalidProbabilities: message<{ width: number }>({
    en: (p) => `expected ${p.width} probabilities from 0 to 1`,
    zh: (p) => `应为 ${p.width} 个介于 0 和 1 之间的概率`,
  }),
  invalidFeatures: message<{ width: number }>({
    en: (p) => `expected ${p.width || 'one or more'} finite features`,
    zh: (p) => `应为 ${p.width || '至少 1'} 个有限的特征值`,
  }),
  labelNotInClasses: message<{ label: string }>({
    en: (p, f) => `the label ${f.quote(p.label)} is not in ${f.option('classes')}`,
    zh: (p, f) => `标签 ${f.quote(p.label)} 不在 ${f.option('classes')} 之中`,
  }),
  noExtractor: message({
    en: () =>
      'this model only classifies marked pairs. To extract, train it again with extraction on, which is the default',
    zh: () => '此模型只能对已标出的实体对分类。如需抽取，请在开启抽取（默认开启）的情况下重新训练',
  }),

  // Evaluation
  noEvaluationExamples: message({
    en: () => 'there are no examples to score',
    zh: () => '没有可评估的样本',
  }),
  allRowsExcluded: message<{ trained: number; unlabelled: number }>({
    en: (p, f) =>
      `no row can be scored. Rows that the model was trained on: ${f.number(p.trained)}. Rows with a prediction but no true label: ${f.number(p.unlabelled)}. Evaluate on labelled examples that were not used in training`,
    zh: (p, f) =>
      `没有可评估的行。模型训练过的行：${f.number(p.trained)}。只有预测而没有真实标签的行：${f.number(p.unlabelled)}。请使用未参与训练且带标签的样本`,
  }),
  predictionsExcluded: message<{ rowCount: number }>({
    en: (p, f) =>
      `Rows excluded because "relation" is an unchanged prediction: ${f.number(p.rowCount)}. To score such a row, write its true label in a "given" field.`,
    zh: (p, f) =>
      `因 "relation" 是未经修改的预测而被排除的行：${f.number(p.rowCount)}。如需评估这些行，请在 "given" 字段中填写真实标签。`,
  }),
  trainingRowsUnknown: message({
    en: () =>
      'This model was saved without a record of its training rows, so they cannot be excluded from the score. A retrained model has that record.',
    zh: () => '此模型保存时没有记录训练行，因此评估时无法排除这些行。重新训练的模型会包含该记录。',
  }),
  unknownLabels: message<{ labels: readonly string[] }>({
    en: (p, f) =>
      `Rows with these labels count as errors, because the model does not have them: ${f.list(p.labels, MAX_LISTED_LABELS)}.`,
    zh: (p, f) => `模型没有以下标签，相应的行按错误计：${f.list(p.labels, MAX_LISTED_LABELS)}。`,
  }),

  // Warnings
  droppedRowsExcluded: message<{ rowCount: number }>({
    en: (p, f) => `Rows excluded because their verdict is "dropped": ${f.number(p.rowCount)}.`,
    zh: (p, f) => `因判定为 "dropped" 而被排除的行：${f.number(p.rowCount)}。`,
  }),
  goldPredictionsExcluded: message<{ rowCount: number }>({
    en: (p, f) =>
      `Gold rows excluded because "relation" is an unchanged prediction: ${f.number(p.rowCount)}. To train on such a row, write its true label in a "given" field.`,
    zh: (p, f) =>
      `因 "relation" 是未经修改的预测而被排除的人工核对行：${f.number(p.rowCount)}。如需用这些行训练，请在 "given" 字段中填写真实标签。`,
  }),
  rareRelations: message<{ minExamples: number; relations: readonly string[] }>({
    en: (p, f) =>
      `These relations have under ${p.minExamples} training examples, and will seldom be predicted: ${f.list(p.relations)}.`,
    zh: (p, f) =>
      `以下关系的训练样本少于 ${p.minExamples} 个，很少会被预测到：${f.list(p.relations)}。`,
  }),
  noHeldOutScore: message<{ minSentences: number }>({
    en: (p) =>
      `Under ${p.minSentences} sentences could be held out, so all were trained on and there is no score.`,
    zh: (p) => `可留出的句子不足 ${p.minSentences} 个，因此全部用于训练，没有评估分数。`,
  }),
  noNegativeLabel: message({
    en: (_, f) =>
      `No label means "no relation", so every pair is predicted to have a relation. If one does, such as 0, declare it with ${f.option('negativeLabel')}.`,
    zh: (_, f) =>
      `没有表示“无关系”的标签，因此每个实体对都会被预测为有关系。如果有这样的标签（例如 0），请用 ${f.option('negativeLabel')} 声明。`,
  }),
  unknownTypedRelations: message<{ relations: readonly string[] }>({
    en: (p, f) =>
      `${f.option('relationTypes')} names relations that the model does not have: ${f.list(p.relations)}`,
    zh: (p, f) => `${f.option('relationTypes')} 中有模型不具备的关系：${f.list(p.relations)}`,
  }),
});
