// The errors, warnings and progress stages of this package, in English and Chinese.
import { defineMessages, message, type Message } from '@fewlabel/core/messages';

const SCRIPT_NAMES = {
  chinese: { en: 'Chinese characters', zh: '汉字' },
  sanskrit: { en: 'Latin or Indic letters', zh: '拉丁字母或印度系文字' },
  tibetan: { en: 'Tibetan or Latin letters', zh: '藏文或拉丁字母' },
};

/** The message catalog. Every code starts with `thangka.`. */
export const messages = defineMessages('thangka', {
  readingEntries: message({ en: () => 'reading entries', zh: () => '正在读取词条' }),
  sampleSentencesMissing: message<{ missingCount: number; totalCount: number }>({
    en: (p, f) =>
      `${f.number(p.missingCount)} of the ${f.number(p.totalCount)} model-labelled sentences are not in this edition, and are excluded from the gold and test rows`,
    zh: (p, f) =>
      `${f.number(p.totalCount)} 个由模型标注的句子中有 ${f.number(p.missingCount)} 个不在此版本中，已从金标数据和测试数据中排除`,
  }),
  unsafeCorpusFile: message({
    en: (_, f) =>
      `the file was not written by a corpus build, or has changed since. Move it, choose another directory, or set ${f.option('overwrite')}`,
    zh: (_, f) =>
      `该文件不是语料构建生成的，或此后已被修改。请移走它、另选目录，或设置 ${f.option('overwrite')}`,
  }),
  corpusPathNotFile: message({
    en: () => 'a corpus file has this name, but the path is not a regular file',
    zh: () => '语料文件需要使用此名称，但该路径不是普通文件',
  }),

  sourceNotFound: message({ en: () => 'no such file', zh: () => '文件不存在' }),
  sourceUnreadable: message<{ systemCode: string }>({
    en: (p) => `read failed with ${p.systemCode}`,
    zh: (p) => `读取失败：${p.systemCode}`,
  }),
  sourceNotFile: message({
    en: () => 'expected a regular file, not a directory or a pipe',
    zh: () => '应为普通文件，而不是目录或管道',
  }),
  sourceTooLarge: message<{ byteCount: number; maxByteCount: number }>({
    en: (p, f) =>
      `the source has ${f.number(p.byteCount)} bytes, over the limit of ${p.maxByteCount / 1e6} MB`,
    zh: (p, f) => `来源文件有 ${f.number(p.byteCount)} 字节，超过上限 ${p.maxByteCount / 1e6} MB`,
  }),
  sourceNotUtf8: message({
    en: () => 'not UTF-8 text. If it is an archive, extract it first',
    zh: () => '不是 UTF-8 文本。若是压缩包，请先解压',
  }),
  xmlTooDeep: message({
    en: () => 'the XML elements are nested too deeply to parse',
    zh: () => 'XML 元素嵌套过深，无法解析',
  }),
  invalidXml: message<{ parserMessage: string }>({
    en: (p) => `not well-formed XML: ${p.parserMessage}`,
    zh: (p) => `XML 格式不正确：${p.parserMessage}`,
  }),
  notTeiDictionary: message({
    en: () => 'not a TEI dictionary: no <entry> has a <form> and a <sense> with a <def>',
    zh: () => '不是 TEI 词典：没有任何 <entry> 同时含有 <form> 和带 <def> 的 <sense>',
  }),
  mahavyutpattiFormat: message({
    en: () => 'a JSON list of records with a Chinese term in "s" and notes in "n"',
    zh: () => 'JSON 记录列表，其中 "s" 为汉语词条，"n" 为注释',
  }),
  ntiFormat: message({
    en: () => 'tab-separated rows with a Chinese term in column 2 and notes in column 15',
    zh: () => '以制表符分隔的行，第 2 列为汉语词条，第 15 列为注释',
  }),
  invalidGlossary: message<{ expected: Message }>({
    en: (p, f) => `expected ${f.message(p.expected)}`,
    zh: (p, f) => `应为${f.message(p.expected)}`,
  }),
  emptyGlossary: message<{ expected: Message }>({
    en: (p, f) => `no Sanskrit or Tibetan names found. Expected ${f.message(p.expected)}`,
    zh: (p, f) => `未找到梵文或藏文名称。应为${f.message(p.expected)}`,
  }),

  unknownRelation: message<{ label: string; labels: readonly string[] }>({
    en: (p, f) =>
      `${f.quote(p.label)} is not a Thangka relation. Use one of ${p.labels.join(', ')}`,
    zh: (p, f) => `${f.quote(p.label)} 不是唐卡关系。请使用以下之一：${p.labels.join('、')}`,
  }),
  sentenceLeak: message({
    en: () => 'its sentence is in the test set',
    zh: () => '其句子出现在测试集中',
  }),
  pairLeak: message({
    en: () => 'its entity pair is in the test set',
    zh: () => '其实体对出现在测试集中',
  }),
  entitiesOverlap: message<{ head: readonly number[]; tail: readonly number[] }>({
    en: (p) => `the head at [${p.head.join(', ')}] and the tail at [${p.tail.join(', ')}] overlap`,
    zh: (p) => `位于 [${p.head.join(', ')}] 的头实体与位于 [${p.tail.join(', ')}] 的尾实体重叠`,
  }),
  wrongScript: message<{ relation: string; script: keyof typeof SCRIPT_NAMES; tail: string }>({
    en: (p, f) =>
      `the tail of ${p.relation} should be in ${SCRIPT_NAMES[p.script].en}, but is ${f.quote(p.tail)}. The head and the tail may be swapped`,
    zh: (p, f) =>
      `${p.relation} 的尾实体应使用${SCRIPT_NAMES[p.script].zh}，实际为 ${f.quote(p.tail)}。头尾实体可能颠倒了`,
  }),
  duplicateRow: message<{ firstRow: number }>({
    en: (p) => `duplicate of row ${p.firstRow}`,
    zh: (p) => `与第 ${p.firstRow} 行重复`,
  }),
  conflictingLabels: message<{ label: string; firstLabel: string; firstRow: number }>({
    en: (p) => `the label is ${p.label} here, but ${p.firstLabel} in row ${p.firstRow}`,
    zh: (p) => `此处标签为 ${p.label}，但第 ${p.firstRow} 行为 ${p.firstLabel}`,
  }),
});
