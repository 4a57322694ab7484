// The errors and warnings that only the video commands have.
import { defineMessages, message, type Message } from '@fewlabel/core/messages';

export const messages = defineMessages('videoCli', {
  modelRequired: message({
    en: (_, f) =>
      `${f.option('model')} is required, unless you give the .json file of "video detect"`,
    zh: (_, f) => `必须指定 ${f.option('model')}，除非提供 "video detect" 生成的 .json 文件`,
  }),
  queueRequired: message<{ option: string }>({
    en: (p, f) => `${f.option(p.option)} requires ${f.option('queue')}`,
    zh: (p, f) => `${f.option(p.option)} 需要与 ${f.option('queue')} 一起使用`,
  }),
  expectedOneFile: message<{ pattern: string; files: readonly string[] }>({
    en: (p, f) =>
      `${f.quote(p.pattern)} must match one file, but matches ${p.files.length}: ${f.list(p.files, 3)}`,
    zh: (p, f) =>
      `${f.quote(p.pattern)} 必须只匹配一个文件，但匹配了 ${p.files.length} 个：${f.list(p.files, 3)}`,
  }),
  expectedOneDirectory: message<{ count: number }>({
    en: (p) =>
      `expected at most one directory, not ${p.count}. Give the directory that contains them all`,
    zh: (p) => `最多只能指定一个目录，现有 ${p.count} 个。请改为指定包含它们的上级目录`,
  }),
  noReadableVideo: message<{ count: number; cause: Message }>({
    en: (p, f) => `${f.message(p.cause)}. None of the ${f.number(p.count)} videos could be read`,
    zh: (p, f) => `${f.message(p.cause)}。${f.number(p.count)} 个视频均无法读取`,
  }),
  inseparableLabels: message<{ labels: readonly string[] }>({
    en: (p, f) => `this model cannot distinguish ${f.list(p.labels.map(f.quote))}`,
    zh: (p, f) => `该模型无法区分 ${f.list(p.labels.map(f.quote))}`,
  }),
  skippedVideo: message<{ video: string; cause: Message }>({
    en: (p, f) => `skipped ${p.video}: ${f.message(p.cause)}`,
    zh: (p, f) => `已跳过 ${p.video}：${f.message(p.cause)}`,
  }),
});
