// The server's messages about video projects, a part of ../messages.ts. The pages bundle this file.
import { message, type Message } from '@fewlabel/core/messages';

export const videoMessages = {
  noTags: message({
    en: () => 'no recording has a tag: tag some recordings first',
    zh: () => '还没有录像带有标签：请先给录像打标签',
  }),
  taggedByAnotherPerson: message<{ tags: readonly string[] }>({
    en: (p, f) =>
      `another person has tagged this recording with ${f.list(p.tags.map(f.quote))}, so it was not marked as having no action`,
    zh: (p, f) => `其他人已给这段录像加上标签 ${f.list(p.tags.map(f.quote))}，因此未标为无动作`,
  }),
  checklistChanged: message({
    en: () =>
      'another person has changed the checklist, so yours was not saved: save again to replace theirs, or discard your edits',
    zh: () =>
      '其他人已更改检查清单，因此未保存你的修改：再次保存将覆盖对方的版本，也可以放弃你的修改',
  }),
  scheduleChanged: message({
    en: () =>
      'another person has changed the schedule, so yours was not saved: save again to replace theirs, or discard your edits',
    zh: () =>
      '其他人已更改巡检计划，因此未保存你的修改：再次保存将覆盖对方的版本，也可以放弃你的修改',
  }),
  invalidScheduleRow: message({
    en: () =>
      'expected end to be after start and, for a daily round, start within a day and end at most 24 hours later',
    zh: () => '结束时间应晚于开始时间；每日巡检的开始时间应在一天之内，且时长不超过 24 小时',
  }),
  overrideChanged: message<{ note: string }>({
    en: (p, f) =>
      `another person has overridden this verdict with the note ${f.quote(p.note)}: save again to replace it`,
    zh: (p, f) => `其他人已更改此结论，备注为 ${f.quote(p.note)}：再次保存将覆盖它`,
  }),
  duplicateZone: message<{ name: string }>({
    en: (p, f) => `this project already has a zone named ${f.quote(p.name)}`,
    zh: (p, f) => `本项目已有名为 ${f.quote(p.name)} 的区域`,
  }),
  tooManyZones: message<{ maxCount: number }>({
    en: (p) => `the limit of ${p.maxCount} zones in a project is reached`,
    zh: (p) => `项目中的区域已达 ${p.maxCount} 个的上限`,
  }),
  zoneInUse: message<{ name: string }>({
    en: (p, f) =>
      `the checklist names the zone ${f.quote(p.name)}, so it cannot be renamed or deleted: change that step first`,
    zh: (p, f) => `检查清单用到了区域 ${f.quote(p.name)}，因此不能重命名或删除：请先修改相应步骤`,
  }),
  zoneNotChecked: message<{ name: string }>({
    en: (p, f) => `the zone ${f.quote(p.name)} has not been checked since it was added or changed`,
    zh: (p, f) => `区域 ${f.quote(p.name)} 在添加或更改后尚未检查`,
  }),
  presenceNotChecked: message({
    en: () => 'the recording has not yet been checked for when a person is in view',
    zh: () => '尚未检查这段录像中何时有人',
  }),
  outdatedModel: message<{ version: number; actions: readonly string[] }>({
    en: (p, f) =>
      `it was checked by model ${p.version}, which cannot detect ${f.list(p.actions.map(f.quote))}: check it again`,
    zh: (p, f) =>
      `它由模型 ${p.version} 检查，而该模型无法检测 ${f.list(p.actions.map(f.quote))}：请重新检查`,
  }),
  untimedRecordings: message<{ name: string; count: number }>({
    en: (p, f) =>
      `the checklist needs a camera and a start time, which are missing from the name of ${f.count(p.count, 'recording')}, such as ${f.quote(p.name)}: no round includes such a recording`,
    zh: (p, f) =>
      `检查清单需要摄像头和开始时间，但有 ${f.number(p.count)} 段录像的文件名中没有这些信息（如 ${f.quote(p.name)}），因此不属于任何巡检`,
  }),
  correctionNotLearned: message<{ cause: Message }>({
    en: (p, f) => `a correction applies to its verdict, but was not learned: ${f.message(p.cause)}`,
    zh: (p, f) => `有一处更正已用于结论，但模型未能学习：${f.message(p.cause)}`,
  }),
  invalidPoseRange: message<{ maxSeconds: number }>({
    en: (p) => `expected to to be after from, by at most ${p.maxSeconds} seconds`,
    zh: (p) => `to 应大于 from，且相差不超过 ${p.maxSeconds} 秒`,
  }),
  noCameras: message({
    en: () => 'this server has no cameras: its operator sets them when starting it',
    zh: () => '此服务器没有摄像头：需由管理员在启动时设置',
  }),
  camerasInUse: message<{ project: string }>({
    en: (p, f) => `the project ${f.quote(p.project)} is watching the cameras: stop it there first`,
    zh: (p, f) => `项目 ${f.quote(p.project)} 正在监看摄像头：请先在该项目中停止`,
  }),
  detecting: message({ en: () => 'detecting actions', zh: () => '正在检测动作' }),
};
