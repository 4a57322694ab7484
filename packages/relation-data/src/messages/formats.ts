// Messages about example files and their formats.
import { message, type Message } from '@fewlabel/core/messages';
import { FIELD_NAMES, type EntityRole } from './terms.js';

export const formatMessages = {
  emptyFile: message({ en: () => 'the file is empty', zh: () => '文件为空' }),
  noExamples: message<{ warnings: readonly Message[] }>({
    en: (p, f) => ['the file has no examples', ...p.warnings.map((w) => f.message(w))].join('. '),
    zh: (p, f) => ['文件中没有样本', ...p.warnings.map((w) => f.message(w))].join('。'),
  }),
  nulInText: message({
    en: (_, f) =>
      `the file contains NUL characters, so it is binary or UTF-16. For UTF-16 text, set ${f.option('encoding')} to utf-16le`,
    zh: (_, f) =>
      `文件含有 NUL 字符，可能是二进制文件或 UTF-16 文本。若是 UTF-16，请将 ${f.option('encoding')} 设为 utf-16le`,
  }),
  formatMismatch: message<{ format: string; extension: string }>({
    en: (p, f) =>
      `${f.option('format')} is ${p.format}, but a ${p.extension} file can only be read as a table (deepke)`,
    zh: (p, f) =>
      `${f.option('format')} 为 ${p.format}，但 ${p.extension} 文件只能按表格（deepke）读取`,
  }),
  missingColumn: message<{ name: string; required: readonly string[]; columns: readonly string[] }>(
    {
      en: (p, f) =>
        `no column named ${f.quote(p.name)}. The table needs a header row with ${f.list(p.required)}, but has ${f.list(
          p.columns.map((name) => f.quote(name)),
          12,
        )}`,
      zh: (p, f) =>
        `没有名为 ${f.quote(p.name)} 的列。表头需要包含 ${f.list(p.required)}，实际为 ${f.list(
          p.columns.map((name) => f.quote(name)),
          12,
        )}`,
    },
  ),
  titleSkipped: message({
    en: () => 'skipped as a title above the first example',
    zh: () => '位于第一个样本之前，已作为标题跳过',
  }),
  expectedJsonObject: message<{ type: string }>({
    en: (p) => `expected a JSON object, but the type is ${p.type}`,
    zh: (p) => `应为 JSON 对象，实际类型为 ${p.type}`,
  }),
  jsonArray: message({ en: () => 'a JSON array', zh: () => 'JSON 数组' }),
  jsonLine: message({ en: () => 'one JSON object per line', zh: () => '每行一个 JSON 对象' }),
  unknownJsonFormat: message<{ formats: readonly string[]; keys: readonly string[] }>({
    en: (p, f) =>
      `expected an object with text, h and t, or another record of the format ${f.choices(p.formats)}. Its keys: ${
        f.list(
          p.keys.map((key) => f.quote(key)),
          12,
        ) || 'none'
      }`,
    zh: (p, f) =>
      `应为含有 text、h 和 t 的对象，或 ${f.choices(p.formats)} 格式的记录。实际的键：${
        f.list(
          p.keys.map((key) => f.quote(key)),
          12,
        ) || '无'
      }`,
  }),
  noRelationAnnotated: message({
    en: () => 'no example, because no relation is annotated',
    zh: () => '未标注任何关系，因此没有生成样本',
  }),
  unknownEntityId: message<{ id: string }>({
    en: (p, f) => `a relation refers to the id ${f.quote(p.id)}, which no entity has`,
    zh: (p, f) => `关系引用了 id ${f.quote(p.id)}，但没有实体使用该 id`,
  }),
  wrongCellCount: message<{ columns: readonly string[]; cellCount: number }>({
    en: (p) =>
      `expected ${p.columns.length} cells (${p.columns.join(', ')}), but found ${p.cellCount}`,
    zh: (p) =>
      `应有 ${p.columns.length} 个单元格（${p.columns.join('、')}），实际有 ${p.cellCount} 个`,
  }),
  tabInSentence: message({
    en: () => 'additional cells were read as part of the sentence',
    zh: () => '多出的单元格已作为句子的一部分读取',
  }),
  columnAfterSentence: message<{ rowCount: number }>({
    en: (p, f) =>
      `there is a column after the sentence in ${f.count(p.rowCount, 'row')}. Add a header row that names the columns`,
    zh: (p, f) => `有 ${f.number(p.rowCount)} 行在句子之后还有一列。请添加表头行以指明各列`,
  }),
  duplicateTag: message<{ tag: string }>({
    en: (p) => `the sentence has the tag ${p.tag} twice`,
    zh: (p) => `句子中的标记 ${p.tag} 出现了两次`,
  }),
  missingTag: message<{ tagName: string }>({
    en: (p) => `the sentence needs an entity between <${p.tagName}> and </${p.tagName}>`,
    zh: (p) => `句子需要在 <${p.tagName}> 和 </${p.tagName}> 之间标出实体`,
  }),
  invalidSemEvalLine: message<{ line: string }>({
    en: (p, f) =>
      `expected a sentence with <e1> and <e2>, its one label, or "Comment:", not ${f.quote(p.line)}`,
    zh: (p, f) =>
      `应为含 <e1> 和 <e2> 的句子、其唯一的标签或 "Comment:"，实际为 ${f.quote(p.line)}`,
  }),
  tokenMismatch: message<{ role: EntityRole; name: string; range: string; actual: string }>({
    en: (p, f) =>
      `the ${p.role} ${f.quote(p.name)} is not at tokens ${p.range}, which are ${f.quote(p.actual)}`,
    zh: (p, f) =>
      `${FIELD_NAMES[p.role].zh} ${f.quote(p.name)} 不在词元 ${p.range} 处，该处为 ${f.quote(p.actual)}`,
  }),
  invalidTokenRange: message<{ role: EntityRole; name: string; range: string; tokenCount: number }>(
    {
      en: (p, f) =>
        `the ${p.role} ${f.quote(p.name)} is not at tokens ${p.range}, which is not a range of the ${f.count(p.tokenCount, 'token')}`,
      zh: (p, f) =>
        `${FIELD_NAMES[p.role].zh} ${f.quote(p.name)} 的位置 ${p.range} 不是 ${f.number(p.tokenCount)} 个词元中的有效范围`,
    },
  ),
  invalidTacredRange: message<{ prefix: string; range: string; tokenCount: number }>({
    en: (p) =>
      `${p.prefix}_start and ${p.prefix}_end must be the indices of a first and a last token, from 0 to ${p.tokenCount - 1}, not ${p.range}`,
    zh: (p) =>
      `${p.prefix}_start 和 ${p.prefix}_end 必须是首尾词元的索引（0 到 ${p.tokenCount - 1}），实际为 ${p.range}`,
  }),
  labelStudioJsonMin: message({
    en: () => "Label Studio's JSON-MIN export has no relations. Export as JSON",
    zh: () => 'Label Studio 的 JSON-MIN 导出不含关系。请以 JSON 格式导出',
  }),
  missingTaskData: message({
    en: () => 'the task has no "data" object',
    zh: () => '任务缺少 "data" 对象',
  }),
  ambiguousTextField: message<{ keys: readonly string[] }>({
    en: (p, f) =>
      `cannot infer which field of "data" is the text (candidates: ${
        f.list(
          p.keys.map((key) => f.quote(key)),
          12,
        ) || 'none'
      }). Name it "text"`,
    zh: (p, f) =>
      `无法判断 "data" 中哪个字段是文本（候选：${
        f.list(
          p.keys.map((key) => f.quote(key)),
          12,
        ) || '无'
      }）。请将其命名为 "text"`,
  }),
  unsupportedLabelStudioProject: message<{ project: string }>({
    en: (p) =>
      `this is the export of a Label Studio ${p.project} project, whose regions are not offsets in a plain text. Only projects with a <Text> tag can be read`,
    zh: (p) =>
      `这是 Label Studio ${p.project} 项目的导出文件，其标注区域不是纯文本中的偏移量。只能读取使用 <Text> 标签的项目`,
  }),
  invalidTriple: message<{ value: string }>({
    en: (p) => `a triple must be [subject, predicate, object] or an object, not ${p.value}`,
    zh: (p) => `三元组必须是 [主语, 谓语, 宾语] 或对象，实际为 ${p.value}`,
  }),
  invalidEntityRange: message<{ range: string; tokenCount: number }>({
    en: (p, f) =>
      `an entity is at ${p.range}, which is not a range of the ${f.count(p.tokenCount, 'token')}`,
    zh: (p, f) => `实体的位置 ${p.range} 不是 ${f.number(p.tokenCount)} 个词元中的有效范围`,
  }),
  unknownSentenceIndex: message<{ index: string }>({
    en: (p) => `a mention's sent_id must be an index of "sents", not ${p.index}`,
    zh: (p) => `提及的 sent_id 必须是 "sents" 的索引，实际为 ${p.index}`,
  }),
  crossSentenceRelations: message({
    en: () => 'relations that no single sentence states were excluded',
    zh: () => '已排除不在同一个句子中的关系',
  }),
  missingBratText: message<{ name: string }>({
    en: (p, f) => `a brat .ann file needs its text in ${f.quote(p.name)}, in the same directory`,
    zh: (p, f) => `brat 的 .ann 文件需要同一目录下的文本文件 ${f.quote(p.name)}`,
  }),
  invalidBratLine: message<{ line: string }>({
    en: (p, f) => `expected a brat annotation, not ${f.quote(p.line)}`,
    zh: (p, f) => `应为 brat 标注，实际为 ${f.quote(p.line)}`,
  }),
  bratSpanMismatch: message<{ id: string }>({
    en: (p, f) => `the offsets of the entity ${f.quote(p.id)} do not match its text`,
    zh: (p, f) => `实体 ${f.quote(p.id)} 的偏移量与其文本不符`,
  }),
  discontinuousEntity: message({
    en: () => 'a discontinuous entity was read as one span, from its first fragment to its last',
    zh: () => '不连续的实体已读取为从首个片段到末个片段的一个区间',
  }),
  eventsIgnored: message({
    en: () => 'events are not read as relations',
    zh: () => '事件不会作为关系读取',
  }),
  invalidRowsSkipped: message<{ rowCount: number }>({
    en: (p, f) => `skipped ${f.count(p.rowCount, 'invalid row')}`,
    zh: (p, f) => `已跳过 ${f.number(p.rowCount)} 个无效行`,
  }),
  furtherRowsSkipped: message<{ file: string; rows: readonly number[] }>({
    en: (p) =>
      `also skipped in ${p.file}: ${p.rows.length > 1 ? 'rows' : 'row'} ${p.rows.join(', ')}`,
    zh: (p) => `${p.file} 中还跳过了第 ${p.rows.join('、')} 行`,
  }),
  tooManyInvalidRows: message<{
    invalidCount: number;
    rowCount: number;
    reasons: readonly Message[];
  }>({
    en: (p, f) =>
      `${f.number(p.invalidCount)} of the ${f.count(p.rowCount, 'row')} read are invalid. Correct them, or raise ${f.option('maxInvalidRows')} to skip them. The first: ${p.reasons.map((reason) => f.message(reason)).join('; ')}`,
    zh: (p, f) =>
      `已读取的 ${f.number(p.rowCount)} 行中有 ${f.number(p.invalidCount)} 行无效。请更正，或调高 ${f.option('maxInvalidRows')} 以跳过。最前面的几行：${p.reasons.map((reason) => f.message(reason)).join('；')}`,
  }),
  annotationsExcluded: message({
    en: () => 'excluded annotations that were cancelled or overridden by ground truth',
    zh: () => '已排除被取消或被基准标注覆盖的标注',
  }),
  annotationsMerged: message({
    en: () => 'several annotations were merged, and duplicate relations removed',
    zh: () => '已合并多份标注，并去除重复的关系',
  }),
};
