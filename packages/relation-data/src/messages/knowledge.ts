// Messages about documents, triples, entities, distant labelling and graphs.
import { message } from '@fewlabel/core/messages';

export const knowledgeMessages = {
  expectedDocuments: message<{ type: string }>({
    en: (p) => `expected an iterable of documents, but the type is ${p.type}`,
    zh: (p) => `应为可迭代的文档集合，实际类型为 ${p.type}`,
  }),
  invalidDocument: message<{ type: string }>({
    en: (p) =>
      `a document must be a string, or an object with a text string, but the text's type is ${p.type}`,
    zh: (p) => `文档必须是字符串或含有 text 字符串的对象，实际文本类型为 ${p.type}`,
  }),
  unsupportedDocument: message<{ extension: string }>({
    en: (p) =>
      `${p.extension} documents are not supported. Save it as DOCX, PDF, HTML or plain text, or as a table with a text column`,
    zh: (p) => `不支持 ${p.extension} 文档。请另存为 DOCX、PDF、HTML、纯文本，或含有 text 列的表格`,
  }),
  noRows: message({ en: () => 'the file has no rows', zh: () => '文件中没有数据行' }),
  conflictingTypes: message<{ name: string; types: readonly string[] }>({
    en: (p, f) =>
      `${f.quote(p.name)} has the types ${f.list(p.types.map((type) => f.quote(type)))}. Keep one, or give the two entities different ids`,
    zh: (p, f) =>
      `${f.quote(p.name)} 同时具有类型 ${f.list(p.types.map((type) => f.quote(type)))}。请只保留一个，或为两个实体指定不同的 id`,
  }),
  separatorInAlias: message<{ alias: string }>({
    en: (p, f) =>
      `the alias ${f.quote(p.alias)} contains a separator (; ； | 、 or a line break), so it would be read back as several aliases`,
    zh: (p, f) => `别名 ${f.quote(p.alias)} 含有分隔符（; ； | 、 或换行），读回时会被拆成多个别名`,
  }),
  noRelationInTriples: message<{ label: string }>({
    en: (p, f) =>
      `${f.option('noRelation')} must not be a relation of the triples, but is ${f.quote(p.label)}`,
    zh: (p, f) => `${f.option('noRelation')} 不能是三元组中的关系，实际为 ${f.quote(p.label)}`,
  }),
  labellingSentences: message({ en: () => 'labelling sentences', zh: () => '正在标注句子' }),
  invalidBaseIri: message({
    en: () => 'expected an IRI that ends in /, # or :, such as https://example.org/graph/',
    zh: () => '应为以 /、# 或 : 结尾的 IRI，例如 https://example.org/graph/',
  }),
};
