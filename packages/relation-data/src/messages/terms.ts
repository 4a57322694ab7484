// Display names of the enumerated message parameters.

/** The fields of examples, triples and entities. */
export const FIELD_NAMES = {
  id: { en: 'the id', zh: 'id' },
  text: { en: 'the text', zh: '文本' },
  relation: { en: 'the relation', zh: '关系' },
  head: { en: 'the head', zh: '头实体' },
  tail: { en: 'the tail', zh: '尾实体' },
  headName: { en: "the head's name", zh: '头实体的名称' },
  tailName: { en: "the tail's name", zh: '尾实体的名称' },
  headType: { en: "the head's type", zh: '头实体的类型' },
  tailType: { en: "the tail's type", zh: '尾实体的类型' },
  entityId: { en: "an entity's id", zh: '实体的 id' },
  entityName: { en: "the entity's name", zh: '实体的名称' },
  entityType: { en: "the entity's type", zh: '实体的类型' },
  description: { en: 'the description', zh: '描述' },
  alias: { en: 'an alias', zh: '别名' },
} as const;

export type FieldName = keyof typeof FIELD_NAMES;
export type EntityRole = 'head' | 'tail';

/** The accepted alternatives to half-open ranges of code points. */
export const OFFSET_CONVENTIONS = {
  utf16: { en: 'UTF-16 units', zh: 'UTF-16 码元' },
  inclusive: { en: 'including their end', zh: '包含结束位置' },
  utf16Inclusive: { en: 'UTF-16 units, including their end', zh: 'UTF-16 码元，且包含结束位置' },
  words: { en: 'word indices', zh: '词序号' },
} as const;

export type OffsetConvention = keyof typeof OFFSET_CONVENTIONS;

/** What each limit counts, and how to get below it. */
export const LIMIT_DESCRIPTIONS = {
  textLength: {
    en: 'characters in a text. Split it into sentences',
    zh: '个字符（单条文本）。请将其拆分为句子',
  },
  occurrences: {
    en: "occurrences of a name. Give the entity's position",
    zh: '次（同一名称的出现次数）。请给出实体的位置',
  },
  jsonBytes: {
    en: 'bytes in a JSON file. Save it as JSONL, with one object per line',
    zh: '字节（JSON 文件）。请另存为每行一个对象的 JSONL',
  },
  nameLength: { en: 'characters in a name', zh: '个字符（名称）' },
  documentBytes: {
    en: 'bytes in a document. Split it into several files',
    zh: '字节（单个文档）。请拆分为多个文件',
  },
  markupBytes: {
    en: 'bytes of uncompressed markup in a document. Split it into several files',
    zh: '字节（文档中未压缩的标记内容）。请拆分为多个文件',
  },
  docxEntries: { en: 'entries in a DOCX archive', zh: '个条目（DOCX 压缩包）' },
  htmlDepth: { en: 'levels of nesting in HTML', zh: '层（HTML 嵌套）' },
  markdownDepth: { en: 'levels of nesting in Markdown', zh: '层（Markdown 嵌套）' },
  pdfPages: {
    en: 'pages in a PDF. Split it into several files',
    zh: '页（PDF）。请拆分为多个文件',
  },
} as const;

export type LimitName = keyof typeof LIMIT_DESCRIPTIONS;
