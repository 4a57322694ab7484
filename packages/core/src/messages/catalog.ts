// The messages of @fewlabel/core.
import { defineMessages, message, type Message } from './message.js';

interface Bound {
  /** What is bounded: the number itself, a string's length or an array's length. */
  quantity: 'value' | 'characters' | 'items';
  limit: number;
  inclusive: boolean;
  actual: number;
}

const BOUND_UNITS = {
  en: { value: '', characters: 'a length of ', items: 'an item count of ' },
  zh: { value: '', characters: '长度', items: '项数' },
};

/** The message factories of @fewlabel/core. */
export const messages = defineMessages('core', {
  text: message<{ text: string }>({ en: (p) => p.text, zh: (p) => p.text }),
  unexpectedError: message<{ cause: string }>({
    en: (p) => p.cause,
    zh: (p) => `意外错误：${p.cause}`,
  }),
  disposed: message({ en: () => 'the model is disposed', zh: () => '模型已释放' }),

  // Validation
  issues: message<{ issues: readonly Message[] }>({
    en: (p, f) => p.issues.map(f.message).join('; '),
    zh: (p, f) => p.issues.map(f.message).join('；'),
  }),
  invalidOption: message<{ option?: string; path: string; issue: Message }>({
    en: (p, f) => `${p.option ? f.option(p.option) : 'options'}${p.path}: ${f.message(p.issue)}`,
    zh: (p, f) => `${p.option ? f.option(p.option) : '选项'}${p.path}：${f.message(p.issue)}`,
  }),
  invalidStoredState: message<{ path: string; issue: Message }>({
    en: (p, f) => `the stored state is corrupt at ${f.quote(p.path)}: ${f.message(p.issue)}`,
    zh: (p, f) => `已保存的状态在 ${f.quote(p.path)} 处损坏：${f.message(p.issue)}`,
  }),
  missingValue: message({ en: () => 'a value is required', zh: () => '必须提供一个值' }),
  wrongType: message<{ expected: string; actual: string }>({
    en: (p) => `expected ${p.expected}, received ${p.actual}`,
    zh: (p) => `应为 ${p.expected}，实际为 ${p.actual}`,
  }),
  expectedFunction: message({ en: () => 'expected a function', zh: () => '应为函数' }),
  belowMinimum: message<Bound>({
    en: (p, f) =>
      `expected ${BOUND_UNITS.en[p.quantity]}${p.inclusive ? 'at least' : 'more than'} ${f.number(p.limit)}, received ${f.number(p.actual)}`,
    zh: (p, f) =>
      `${BOUND_UNITS.zh[p.quantity]}应${p.inclusive ? '不小于' : '大于'} ${f.number(p.limit)}，实际为 ${f.number(p.actual)}`,
  }),
  aboveMaximum: message<Bound>({
    en: (p, f) =>
      `expected ${BOUND_UNITS.en[p.quantity]}${p.inclusive ? 'at most' : 'less than'} ${f.number(p.limit)}, received ${f.number(p.actual)}`,
    zh: (p, f) =>
      `${BOUND_UNITS.zh[p.quantity]}应${p.inclusive ? '不大于' : '小于'} ${f.number(p.limit)}，实际为 ${f.number(p.actual)}`,
  }),
  invalidChoice: message<{ choices: readonly string[]; actual: string }>({
    en: (p, f) => `expected ${f.choices(p.choices.map(f.quote))}, received ${f.quote(p.actual)}`,
    zh: (p, f) => `应为 ${f.choices(p.choices.map(f.quote))}，实际为 ${f.quote(p.actual)}`,
  }),
  unknownKeys: message<{ keys: readonly string[] }>({
    en: (p, f) => `unknown ${p.keys.length > 1 ? 'keys' : 'key'} ${f.list(p.keys.map(f.quote))}`,
    zh: (p, f) => `未知的键 ${f.list(p.keys.map(f.quote))}`,
  }),
  invalidFormat: message<{ format: string }>({
    en: (p) => `expected text in the format ${p.format}`,
    zh: (p) => `文本格式应为 ${p.format}`,
  }),
  invalidValue: message<{ actual: string }>({
    en: (p) => `the value (${p.actual}) is not one of the accepted forms`,
    zh: (p) => `该值（${p.actual}）不是可接受的形式`,
  }),

  // Writing files
  diskFull: message<{ systemCode: string }>({
    en: (p) =>
      `write failed with ${p.systemCode}, because the disk is full: free disk space or use another output path`,
    zh: (p) => `写入失败（${p.systemCode}），磁盘已满：请释放磁盘空间或改用其他输出路径`,
  }),
  invalidOutputPath: message<{ systemCode: string }>({
    en: (p) =>
      `cannot be written (${p.systemCode}): the path must be in an existing, writable directory`,
    zh: (p) => `无法写入（${p.systemCode}）：路径必须位于已存在且可写的目录中`,
  }),
  outputNotWritable: message<{ systemCode: string }>({
    en: (p) =>
      `cannot be written (${p.systemCode}): its directory is read-only, or another program has it open`,
    zh: (p) => `无法写入（${p.systemCode}）：所在目录为只读，或文件正被其他程序占用`,
  }),
  outputExists: message({
    en: (_, f) =>
      `the file exists, and fewlabel has no record of writing it. Use another path, or set ${f.option('overwrite')} to replace it`,
    zh: (_, f) =>
      `文件已存在，且没有由 fewlabel 写入的记录。请改用其他路径，或设置 ${f.option('overwrite')} 以替换`,
  }),
  outputModified: message({
    en: (_, f) =>
      `the file has been modified since fewlabel wrote it. Use another path, or set ${f.option('overwrite')} to discard the changes`,
    zh: (_, f) =>
      `文件在 fewlabel 写入后已被修改。请改用其他路径，或设置 ${f.option('overwrite')} 以放弃这些修改`,
  }),

  // The model store
  emptyModelPath: message({
    en: () => 'the path of the model directory is empty',
    zh: () => '模型目录的路径为空',
  }),
  notModelDirectory: message({
    en: () => 'the path exists and is not a model directory; use a new or empty directory',
    zh: () => '该路径已存在且不是模型目录；请使用新目录或空目录',
  }),
  otherModelAtDestination: message<{ existing: string; format: string }>({
    en: (p) =>
      `the directory holds a ${p.existing} model, which a ${p.format} model would replace; use another directory`,
    zh: (p) => `该目录中已有 ${p.existing} 模型，会被 ${p.format} 模型替换；请改用其他目录`,
  }),
  updatedModelAtDestination: message({
    en: (_, f) =>
      `the model in this directory has learned since it was trained. Use another directory, or set ${f.option('overwrite')} to discard what it learned`,
    zh: (_, f) =>
      `该目录中的模型在训练后又学习过。请改用其他目录，或设置 ${f.option('overwrite')} 以放弃其所学内容`,
  }),
  untrackedModelAtDestination: message({
    en: (_, f) =>
      `the model in this directory does not record whether it has learned since it was trained. Use another directory, or set ${f.option('overwrite')} to replace it`,
    zh: (_, f) =>
      `该目录中的模型未记录训练后是否又学习过。请改用其他目录，或设置 ${f.option('overwrite')} 以替换`,
  }),
  modelChanged: message({
    en: () =>
      'another process saved the model after it was loaded; load it again and repeat the change',
    zh: () => '模型加载后已被其他进程保存；请重新加载并重做更改',
  }),
  missingManifest: message({
    en: () => 'no model is here (model.json is missing)',
    zh: () => '此处没有模型（缺少 model.json）',
  }),
  corruptManifest: message({
    en: () => 'model.json is corrupt, unreadable or not a fewlabel manifest',
    zh: () => 'model.json 已损坏、无法读取或不是 fewlabel 清单',
  }),
  wrongModelFormat: message<{ actual: string; expected: string }>({
    en: (p) => `this is a ${p.actual} model, not a ${p.expected} model`,
    zh: (p) => `这是 ${p.actual} 模型，而不是 ${p.expected} 模型`,
  }),
  unknownModelVersion: message<{ version: number; supportedVersion: number }>({
    en: (p) =>
      `format version ${p.version} is unknown to this release, which writes version ${p.supportedVersion}; upgrade fewlabel to open it`,
    zh: (p) =>
      `当前版本不支持格式版本 ${p.version}（其写入版本为 ${p.supportedVersion}）；请升级 fewlabel`,
  }),
  unreadableTensorFile: message<{ tensorFile: string }>({
    en: (p) => `the model is corrupt: ${p.tensorFile} cannot be read`,
    zh: (p) => `模型已损坏：无法读取 ${p.tensorFile}`,
  }),
  checksumMismatch: message({
    en: () => 'the model is corrupt: its checksum does not match',
    zh: () => '模型已损坏：校验和不匹配',
  }),
  unserializableState: message<{ type: string; key: string }>({
    en: (p, f) => `cannot save the ${p.type} at key ${f.quote(p.key)}`,
    zh: (p, f) => `无法保存键 ${f.quote(p.key)} 处的 ${p.type}`,
  }),
  tensorFileTooLarge: message<{ byteCount: number; maxBytes: number }>({
    en: (p, f) =>
      `${f.number(p.byteCount)} bytes are over the limit of ${p.maxBytes / 1e9} GB of tensors`,
    zh: (p, f) => `${f.number(p.byteCount)} 字节超过了 ${p.maxBytes / 1e9} GB 的张量上限`,
  }),
});

/**
 * Wraps text that has no template, such as a warning in a version-1 model. It is not translated.
 *
 * @param text - The text to display in every language.
 * @returns A message with the code `core.text`.
 * @example
 * createTextMessage('3 rows were skipped');
 */
export function createTextMessage(text: string): Message {
  return messages.text({ text });
}
