// Error messages and progress stages of metrics, in English and Chinese.
import { defineMessages, message } from '@fewlabel/core/messages';

/** Message factories of metrics. Their codes start with `metrics.`. */
export const messages = defineMessages('metrics', {
  lengthMismatch: message<{ predictedCount: number; truthCount: number }>({
    en: (p) =>
      `truth and predicted must have equal lengths, got ${p.predictedCount} predictions for ${p.truthCount} true labels`,
    zh: (p) =>
      `truth 与 predicted 的长度必须相等，实际为 ${p.predictedCount} 个预测、${p.truthCount} 个真实标签`,
  }),
  notSemEvalLabel: message<{ label: string }>({
    en: (p, f) => `${f.quote(p.label)} is not a label of SemEval-2010 Task 8`,
    zh: (p, f) => `${f.quote(p.label)} 不是 SemEval-2010 Task 8 的标签`,
  }),
  invalidFraction: message<{ fraction: string }>({
    en: (p) => `the held-out fraction must be in [0, 1), got ${p.fraction}`,
    zh: (p) => `留出比例必须在 [0, 1) 内，实际为 ${p.fraction}`,
  }),
  streaming: message({ en: () => 'streaming', zh: () => '正在逐行评估' }),
});
