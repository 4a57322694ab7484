// Messages about project graphs and their decisions.
import { message, type Message } from '@fewlabel/core/messages';

export const projectGraphMessages = {
  graphMissing: message({
    en: () => 'the project graph does not exist: add a document to create it',
    zh: () => '项目图谱不存在：请先添加文档',
  }),
  notAGraph: message({
    en: () => 'the file is not a project graph',
    zh: () => '此文件不是项目图谱',
  }),
  graphUnreadable: message<{ reason: string }>({
    en: (p) => `cannot use the file as a project graph (${p.reason})`,
    zh: (p) => `无法将此文件用作项目图谱（${p.reason}）`,
  }),
  graphTooNew: message<{ version: number }>({
    en: (p) => `the project graph has the newer format version ${p.version}: upgrade fewlabel`,
    zh: (p) => `项目图谱的格式版本 ${p.version} 较新：请升级 fewlabel`,
  }),
  graphLocked: message({
    en: () => 'another process has locked the project graph for over a minute',
    zh: () => '另一个进程锁定项目图谱已超过一分钟',
  }),
  graphDiskFull: message({
    en: () => 'the disk is full, so the project graph was not changed: free disk space',
    zh: () => '磁盘已满，项目图谱未被更改：请释放磁盘空间',
  }),
  extractingDocuments: message({ en: () => 'extracting documents', zh: () => '正在抽取文档' }),
  invalidDecision: message<{ reason: Message }>({
    en: (p, f) => `invalid decision: ${f.message(p.reason)}`,
    zh: (p, f) => `无效的决定：${f.message(p.reason)}`,
  }),
  unknownAction: message<{ action: string; actions: readonly string[] }>({
    en: (p, f) => `the action must be ${f.choices(p.actions)}, but is ${f.quote(p.action)}`,
    zh: (p, f) => `action 必须是 ${f.choices(p.actions)}，实际为 ${f.quote(p.action)}`,
  }),
  noDecisions: message({
    en: () => 'no row has a value in the column "action"',
    zh: () => '“action”列中没有任何值',
  }),
  unknownDecision: message<{ id: number }>({
    en: (p) => `the graph has no decision with the id ${p.id}`,
    zh: (p) => `图谱中没有编号为 ${p.id} 的决定`,
  }),
  unknownDocument: message<{ id: string }>({
    en: (p, f) => `the graph has no document ${f.quote(p.id)}`,
    zh: (p, f) => `图谱中没有文档 ${f.quote(p.id)}`,
  }),
  unknownSentence: message<{ id: string; sentence: string }>({
    en: (p, f) => `the document ${f.quote(p.id)} does not contain ${f.quote(p.sentence)}`,
    zh: (p, f) => `文档 ${f.quote(p.id)} 中没有 ${f.quote(p.sentence)}`,
  }),
  unknownEntity: message<{ name: string }>({
    en: (p, f) => `the graph has no entity ${f.quote(p.name)}`,
    zh: (p, f) => `图谱中没有实体 ${f.quote(p.name)}`,
  }),
  ambiguousEntity: message<{ name: string; ids: readonly string[] }>({
    en: (p, f) => `several entities are named ${f.quote(p.name)}: give the id ${f.choices(p.ids)}`,
    zh: (p, f) => `有多个实体名为 ${f.quote(p.name)}：请给出 id ${f.choices(p.ids)}`,
  }),
  unknownTriple: message<{ head: string; relation: string; tail: string }>({
    en: (p, f) =>
      `the graph has no triple ${f.quote(p.head)} → ${f.quote(p.relation)} → ${f.quote(p.tail)}`,
    zh: (p, f) =>
      `图谱中没有三元组 ${f.quote(p.head)} → ${f.quote(p.relation)} → ${f.quote(p.tail)}`,
  }),
  relabelUnchanged: message({
    en: () => 'a relabel decision needs a different relation, or the reverse direction',
    zh: () => '改标需要不同的关系，或相反的方向',
  }),
  sentenceRequired: message({
    en: () =>
      'an add decision needs both a document and a sentence if it has either, or if its label means "no relation"',
    zh: () => '添加时，文档和句子必须同时给出；标签表示“无关系”时两者都不可省略',
  }),
  sameEntity: message<{ name: string }>({
    en: (p, f) => `the head and the tail are the same entity, ${f.quote(p.name)}`,
    zh: (p, f) => `头实体和尾实体是同一个实体 ${f.quote(p.name)}`,
  }),
  incompleteSplit: message({
    en: () => 'a split decision needs an alias, or both a document and a new name',
    zh: () => '拆分需要给出别名，或同时给出文档和新名称',
  }),
  splitNameUnchanged: message<{ name: string }>({
    en: (p, f) => `the new entity of a split needs a name other than ${f.quote(p.name)}`,
    zh: (p, f) => `拆分出的实体需要与 ${f.quote(p.name)} 不同的名称`,
  }),
  noMentionsToSplit: message<{ name: string }>({
    en: (p, f) => `no mention of ${f.quote(p.name)} matches the split's alias and document`,
    zh: (p, f) => `${f.quote(p.name)} 的提及中，没有符合所给别名和文档的`,
  }),
};
