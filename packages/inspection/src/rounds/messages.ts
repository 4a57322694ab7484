// The messages about zones, corrections and overrides, which are part of the package's catalog.
import { message } from '@fewlabel/core/messages';

const MAX_LISTED = 5;

export const roundMessages = {
  emptyCell: message({ en: () => 'the cell must not be empty', zh: () => '单元格不得为空' }),
  emptyPolygon: message<{ minFraction: number }>({
    en: (p) => `a polygon must cover at least ${p.minFraction} of the frame`,
    zh: (p) => `多边形面积至少应为画面的 ${p.minFraction}`,
  }),
  invalidPolygon: message<{ value: string }>({
    en: (p, f) =>
      `expected 3 to 100 points that enclose an area, in fractions of the frame from 0 to 1, such as "0.1,0.8 0.4,0.8 0.4,1", not ${f.quote(p.value)}`,
    zh: (p, f) =>
      `应为围成一个区域的 3 至 100 个点，坐标为 0 至 1 的画面比例（如 "0.1,0.8 0.4,0.8 0.4,1"），而不是 ${f.quote(p.value)}`,
  }),
  duplicateZone: message<{ name: string }>({
    en: (p, f) => `zone ${f.quote(p.name)} is defined twice for one camera`,
    zh: (p, f) => `区域 ${f.quote(p.name)} 在同一摄像头上定义了两次`,
  }),
  unknownZone: message<{ name: string; zones: readonly string[] }>({
    en: (p, f) =>
      `the checklist names zone ${f.quote(p.name)}, but ${f.option('zones')} has ${f.list(p.zones.map(f.quote), 20) || 'none'}`,
    zh: (p, f) =>
      `检查表指定了区域 ${f.quote(p.name)}，但 ${f.option('zones')} 中的区域为：${f.list(p.zones.map(f.quote), 20) || '无'}`,
  }),
  ambiguousZone: message<{ name: string; cameras: readonly string[] }>({
    en: (p, f) =>
      `cameras ${f.list(p.cameras.map(f.quote), MAX_LISTED)} each have a zone ${f.quote(p.name)}. Name the camera in the checklist`,
    zh: (p, f) =>
      `摄像头 ${f.list(p.cameras.map(f.quote), MAX_LISTED)} 都有区域 ${f.quote(p.name)}。请在检查表中指定摄像头`,
  }),
  missingZoneDetection: message<{ name: string }>({
    en: (p, f) =>
      `the recording has no detections for the current polygon of zone ${f.quote(p.name)}. They need ${f.option('model')} and the video`,
    zh: (p, f) =>
      `此录像没有区域 ${f.quote(p.name)} 当前多边形的检测结果。检测需要 ${f.option('model')} 和视频文件`,
  }),
  missingInView: message({
    en: () =>
      'the checklist has "present", but this detection does not say when a person was in view. Detect again, with a model that reads poses',
    zh: () =>
      '检查表含有 "present"，但此检测结果未记录何时有人在画面中。请用基于姿态的模型重新检测',
  }),
  incompleteCorrection: message({
    en: () =>
      'a correction needs labels, and either a time or a start before an end. With absent, the labels and the times are optional',
    zh: () =>
      '更正须填写标签，以及一个时刻或先后有序的开始、结束时间。标记 absent 时，标签和时间可省略',
  }),
  invalidVerdict: message<{ value: string; verdicts: readonly string[] }>({
    en: (p, f) => `expected ${f.choices(p.verdicts)}, not ${f.quote(p.value)}`,
    zh: (p, f) => `应为 ${f.choices(p.verdicts)}，而不是 ${f.quote(p.value)}`,
  }),
  invalidNote: message<{ maxLength: number }>({
    en: (p, f) => `an override needs a note of 1 to ${f.number(p.maxLength)} characters`,
    zh: (p, f) => `改判须附 1 至 ${f.number(p.maxLength)} 个字符的说明`,
  }),
  unusedCorrections: message<{ videos: readonly string[] }>({
    en: (p, f) =>
      `${f.option('corrections')} names recordings that were not checked: ${f.list(p.videos.map(f.quote), MAX_LISTED)}`,
    zh: (p, f) =>
      `${f.option('corrections')} 中的以下录像不在检查范围内：${f.list(p.videos.map(f.quote), MAX_LISTED)}`,
  }),
  unknownCorrectionName: message<{ video: string; name: string }>({
    en: (p, f) =>
      `a correction of ${p.video} names ${f.quote(p.name)}, which is neither a label nor a zone of its detection`,
    zh: (p, f) => `${p.video} 的一条更正指定了 ${f.quote(p.name)}，但其检测结果中没有此标签或区域`,
  }),
  correctionWithoutZone: message<{ id: string; action: string; zone: string }>({
    en: (p, f) =>
      `a correction adds ${f.quote(p.action)} to round ${f.quote(p.id)}, but not to zone ${f.quote(p.zone)}. If it happened there, give the correction that zone`,
    zh: (p, f) =>
      `一条更正为巡检 ${f.quote(p.id)} 添加了 ${f.quote(p.action)}，但未指定区域 ${f.quote(p.zone)}。若动作发生在该区域，请在更正中填写`,
  }),
  correctionAfterEnd: message<{ video: string; seconds: number; duration: number }>({
    en: (p) =>
      `a correction of ${p.video} is at ${p.seconds} s, after its end at ${p.duration} s. Times count from the start of the recording`,
    zh: (p) =>
      `${p.video} 的一条更正位于 ${p.seconds} 秒，晚于录像结束的 ${p.duration} 秒。时间应从录像开头算起`,
  }),
  unusedOverrides: message<{ ids: readonly string[] }>({
    en: (p, f) =>
      `${f.option('overrides')} names rounds that were not checked: ${f.list(p.ids.map(f.quote), MAX_LISTED)}`,
    zh: (p, f) =>
      `${f.option('overrides')} 中的以下巡检不在检查范围内：${f.list(p.ids.map(f.quote), MAX_LISTED)}`,
  }),
};
