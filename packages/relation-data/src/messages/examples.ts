// Messages about the fields, entities and labels of one row.
import { message, type Message } from '@fewlabel/core/messages';
import {
  FIELD_NAMES,
  LIMIT_DESCRIPTIONS,
  OFFSET_CONVENTIONS,
  type EntityRole,
  type FieldName,
  type LimitName,
  type OffsetConvention,
} from './terms.js';

export const exampleMessages = {
  rowWarning: message<{
    file: string;
    rows: readonly number[];
    rowCount: number;
    warning: Message;
  }>({
    en: (p, f) => {
      const remainder = p.rowCount > p.rows.length ? ` and ${p.rowCount - p.rows.length} more` : '';
      return `${p.file}, ${p.rowCount > 1 ? 'rows' : 'row'} ${p.rows.join(', ')}${remainder}: ${f.message(p.warning)}`;
    },
    zh: (p, f) => {
      const remainder = p.rowCount > p.rows.length ? `等 ${f.number(p.rowCount)} 行` : '';
      return `${p.file}，第 ${p.rows.join('、')} 行${remainder}：${f.message(p.warning)}`;
    },
  }),
  limitExceeded: message<{ limit: LimitName; max: number; value: number }>({
    en: (p, f) =>
      `${f.number(p.value)} is over the limit of ${f.number(p.max)} ${LIMIT_DESCRIPTIONS[p.limit].en}`,
    zh: (p, f) =>
      `${f.number(p.value)} 超过上限 ${f.number(p.max)} ${LIMIT_DESCRIPTIONS[p.limit].zh}`,
  }),
  missingField: message<{ field: FieldName }>({
    en: (p) => `${FIELD_NAMES[p.field].en} is missing`,
    zh: (p) => `缺少${FIELD_NAMES[p.field].zh}`,
  }),
  nonScalarField: message<{ field: FieldName; type: string }>({
    en: (p) => `${FIELD_NAMES[p.field].en} must be text or a number, but its type is ${p.type}`,
    zh: (p) => `${FIELD_NAMES[p.field].zh}必须是文本或数字，实际类型为 ${p.type}`,
  }),
  invalidObjectArray: message<{ key: string }>({
    en: (p, f) => `${f.quote(p.key)} must be an array of objects`,
    zh: (p, f) => `${f.quote(p.key)} 必须是对象数组`,
  }),
  invalidStringArray: message<{ key: string }>({
    en: (p, f) => `${f.quote(p.key)} must be an array of strings`,
    zh: (p, f) => `${f.quote(p.key)} 必须是字符串数组`,
  }),
  expectedArray: message<{ name: string }>({
    en: (p) => `expected an array of ${p.name}`,
    zh: (p) => `${p.name} 必须是数组`,
  }),
  expectedObject: message<{ type: string }>({
    en: (p) => `expected an object, but the type is ${p.type}`,
    zh: (p) => `应为对象，实际类型为 ${p.type}`,
  }),
  expectedExample: message<{ type: string }>({
    en: (p) => `expected an object with text, h and t, but the type is ${p.type}`,
    zh: (p) => `应为含有 text、h 和 t 的对象，实际类型为 ${p.type}`,
  }),
  missingLabel: message({
    en: () => 'the relation label is missing. Write NA where there is no relation',
    zh: () => '缺少关系标签。没有关系时请填写 NA',
  }),
  labelNormalized: message<{ label: string; canonicalLabel: string }>({
    en: (p, f) => `the label ${f.quote(p.label)} was read as ${f.quote(p.canonicalLabel)}`,
    zh: (p, f) => `标签 ${f.quote(p.label)} 已按 ${f.quote(p.canonicalLabel)} 读取`,
  }),
  missingEntity: message<{ role: EntityRole }>({
    en: (p) => `the ${p.role} entity is missing`,
    zh: (p) => `缺少${FIELD_NAMES[p.role].zh}`,
  }),
  invalidPosition: message<{ role: EntityRole; value: string }>({
    en: (p) => `the ${p.role}'s position must be [start, end], two integers from 0, not ${p.value}`,
    zh: (p) =>
      `${FIELD_NAMES[p.role].zh}的位置必须是 [start, end]（两个非负整数），实际为 ${p.value}`,
  }),
  invalidOffset: message<{ role: EntityRole; value: string }>({
    en: (p, f) => `the ${p.role}'s offset must be an integer from 0, not ${f.quote(p.value)}`,
    zh: (p, f) => `${FIELD_NAMES[p.role].zh}的偏移量必须是非负整数，实际为 ${f.quote(p.value)}`,
  }),
  emptySpan: message<{ role: EntityRole; offsets: readonly number[] }>({
    en: (p) => `the ${p.role} at [${p.offsets.join(', ')}] is empty or outside the text`,
    zh: (p) => `位于 [${p.offsets.join(', ')}] 的${FIELD_NAMES[p.role].zh}为空或超出文本范围`,
  }),
  spanMismatch: message<{
    role: EntityRole;
    name: string;
    offsets: readonly number[];
    actual: string;
  }>({
    en: (p, f) => {
      const position =
        p.offsets.length > 1 ? `[${p.offsets.join(', ')}]` : `offset ${p.offsets[0]}`;
      return `the ${p.role} ${f.quote(p.name)} is not at ${position}, where the text has ${f.quote(p.actual)}. Correct or omit the offsets`;
    },
    zh: (p, f) =>
      `${FIELD_NAMES[p.role].zh} ${f.quote(p.name)} 不在位置 [${p.offsets.join(', ')}]，该处文本为 ${f.quote(p.actual)}。请更正或省略偏移量`,
  }),
  nameNotInText: message<{ role: EntityRole; name: string; text: string }>({
    en: (p, f) => `the ${p.role} ${f.quote(p.name)} is not in the text ${f.quote(p.text)}`,
    zh: (p, f) => `${FIELD_NAMES[p.role].zh} ${f.quote(p.name)} 不在文本 ${f.quote(p.text)} 中`,
  }),
  identicalEntities: message<{ name: string }>({
    en: (p, f) =>
      `the head and the tail are both ${f.quote(p.name)}, which occurs only once in the text`,
    zh: (p, f) => `头实体和尾实体都是 ${f.quote(p.name)}，但它在文本中只出现一次`,
  }),
  offsetConvention: message<{ convention: OffsetConvention }>({
    en: (p) => `offsets were read as ${OFFSET_CONVENTIONS[p.convention].en}`,
    zh: (p) => `偏移量已按“${OFFSET_CONVENTIONS[p.convention].zh}”读取`,
  }),
  ambiguousOffsets: message({
    en: () => 'offsets were read as code points, but may be UTF-16 units. Check the entity names',
    zh: () => '偏移量已按码点读取，但也可能是 UTF-16 码元。请检查实体名称',
  }),
};
