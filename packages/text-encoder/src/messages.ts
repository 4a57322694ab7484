// Errors of the text encoders.
import { defineMessages, message, type Message } from '@fewlabel/core/messages';

/** The message catalog of this package. Codes start with `encoder.`. */
export const messages = defineMessages('encoder', {
  unsupportedFile: message<{ reason: Message }>({
    en: (p, f) => `this file is not from a supported encoder: ${f.message(p.reason)}`,
    zh: (p, f) => `此文件不属于受支持的编码器：${f.message(p.reason)}`,
  }),
  unsupportedSetting: message<{ key: string; value: string; supported: readonly string[] }>({
    en: (p, f) =>
      `${p.key} must be ${f.choices(p.supported.map(f.quote))}, not ${f.quote(p.value)}`,
    zh: (p, f) =>
      `${p.key} 必须是 ${f.choices(p.supported.map(f.quote))}，而不是 ${f.quote(p.value)}`,
  }),
  weightMissing: message<{ name: string }>({
    en: (p) => `the weights have no tensor ${p.name}`,
    zh: (p) => `权重中缺少张量 ${p.name}`,
  }),
  embeddingRowsMissing: message<{ rowCount: number }>({
    en: (p, f) =>
      `a static model needs one row of embeddings per token, but this one has ${f.number(p.rowCount)}; quantized vocabularies are not supported`,
    zh: (p, f) =>
      `静态模型的每个标记都需要一行嵌入向量，但该模型只有 ${f.number(p.rowCount)} 行；不支持量化词表`,
  }),
  boundaryTokensMissing: message({
    en: () => "the tokenizer's post_processor must add a start token and an end token",
    zh: () => '分词器的 post_processor 必须添加起始标记和结束标记',
  }),
});
