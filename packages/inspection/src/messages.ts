// The errors and round problems of @fewlabel/inspection.
import { defineMessages, message, type Message } from '@fewlabel/core/messages';
import { liveMessages } from './live/messages.js';
import { roundMessages } from './rounds/messages.js';

const MAX_LISTED = 20;

/** The messages of this package, under the namespace `inspection`. */
export const messages = defineMessages('inspection', {
  ...roundMessages,
  ...liveMessages,

  // Tables
  unknownColumn: message<{ columns: readonly string[] }>({
    en: (p, f) => `unknown column. The columns are ${f.list([...p.columns, 'note'])}`,
    zh: (p, f) => `未知的列。可用的列为 ${f.list([...p.columns, 'note'])}`,
  }),
  emptyTable: message({ en: () => 'the table has no rows', zh: () => '表格没有数据行' }),
  excelTime: message<{ value: string }>({
    en: (p) =>
      `Excel stored this cell as ${p.value}, because it reads a time such as 1:10 as hours and minutes. Enter a number of seconds`,
    zh: (p) => `Excel 会把 1:10 这样的输入当作时和分，此单元格被存为 ${p.value}。请改填秒数`,
  }),
  emptyAction: message({
    en: () => 'expected the name of an action, but the cell is empty',
    zh: () => '应填写动作名称，但单元格为空',
  }),
  invalidSeconds: message<{ value: string }>({
    en: (p, f) => `expected a number of seconds, not ${f.quote(p.value)}`,
    zh: (p, f) => `应为秒数，而不是 ${f.quote(p.value)}`,
  }),
  invalidInteger: message<{ value: string }>({
    en: (p, f) => `expected an integer of at least 0, not ${f.quote(p.value)}`,
    zh: (p, f) => `应为不小于 0 的整数，而不是 ${f.quote(p.value)}`,
  }),
  invalidYesOrNo: message<{ value: string }>({
    en: (p, f) => `expected yes, no or an empty cell, not ${f.quote(p.value)}`,
    zh: (p, f) => `应为“是”、“否”或留空，而不是 ${f.quote(p.value)}`,
  }),
  invalidWeekdays: message<{ value: string }>({
    en: (p, f) =>
      `expected names of days, such as "Mon-Fri" or "Sat, Sun", not ${f.quote(p.value)}`,
    zh: (p, f) => `应为星期名称（如“周一至周五”或“周六、周日”），而不是 ${f.quote(p.value)}`,
  }),
  weekdayMismatch: message<{ value: string; start: string }>({
    en: (p, f) => `the round starts at ${p.start}, which is not on ${f.quote(p.value)}`,
    zh: (p, f) => `巡检开始于 ${p.start}，与 ${f.quote(p.value)} 不符`,
  }),
  invalidDate: message<{ value: string }>({
    en: (p, f) => `expected a date such as 2027-01-04, not ${f.quote(p.value)}`,
    zh: (p, f) => `应为日期（如 2027-01-04），而不是 ${f.quote(p.value)}`,
  }),
  invalidDateTime: message<{ value: string }>({
    en: (p, f) =>
      `expected an unambiguous date and time such as 2027-01-04 08:00, not ${f.quote(p.value)}`,
    zh: (p, f) => `应为月、日无歧义的日期和时间（如 2027-01-04 08:00），而不是 ${f.quote(p.value)}`,
  }),
  invalidScheduleTime: message<{ value: string }>({
    en: (p, f) =>
      `expected an unambiguous date and time such as 2027-01-04 08:00, or a daily time such as 08:00, not ${f.quote(p.value)}`,
    zh: (p, f) =>
      `应为月、日无歧义的日期和时间（如 2027-01-04 08:00）或每日时刻（如 08:00），而不是 ${f.quote(p.value)}`,
  }),
  invalidTimeOfDay: message<{ value: string }>({
    en: (p, f) => `expected a time such as 08:30, not ${f.quote(p.value)}`,
    zh: (p, f) => `应为时刻（如 08:30），而不是 ${f.quote(p.value)}`,
  }),
  endBeforeStart: message<{ start: string; end: string }>({
    en: (p, f) =>
      `end ${f.quote(p.end)} must be after start ${f.quote(p.start)} on a 24-hour clock. Without dates, a round that passes midnight must start after noon and last at most 18 hours`,
    zh: (p, f) =>
      `按 24 小时制，结束时间 ${f.quote(p.end)} 必须晚于开始时间 ${f.quote(p.start)}。未写日期时，跨午夜的巡检须在中午之后开始，且不超过 18 小时`,
  }),

  // Checklists and rounds
  duplicateRequirement: message<{ action: string }>({
    en: (p, f) =>
      `the checklist has ${f.quote(p.action)} twice. Use one row with a count, or give the rows different orders`,
    zh: (p, f) =>
      `检查表中 ${f.quote(p.action)} 出现了两次。请合并为一行并填写次数，或填写不同的顺序`,
  }),
  forbiddenWithAmount: message<{ action: string }>({
    en: (p, f) =>
      `the checklist forbids ${f.quote(p.action)}, so that row must have no seconds, count or order`,
    zh: (p, f) => `检查表禁止 ${f.quote(p.action)}，该行不得填写秒数、次数或顺序`,
  }),
  requiredAndForbidden: message<{ action: string }>({
    en: (p, f) => `the checklist both requires and forbids ${f.quote(p.action)} on the same camera`,
    zh: (p, f) => `检查表在同一摄像头上既要求又禁止 ${f.quote(p.action)}`,
  }),
  unknownAction: message<{ action: string; labels: readonly string[] }>({
    en: (p, f) =>
      `the checklist requires ${f.quote(p.action)}, but the model's labels are ${f.list(p.labels.map(f.quote), MAX_LISTED)}`,
    zh: (p, f) =>
      `检查表要求 ${f.quote(p.action)}，但模型的标签只有 ${f.list(p.labels.map(f.quote), MAX_LISTED)}`,
  }),
  noRecordings: message({
    en: () => 'there is no recording to check',
    zh: () => '没有可检查的录像',
  }),
  noTimedRecordings: message({
    en: () => 'no recording is both readable and has a start time',
    zh: () => '没有既可读取又有开始时间的录像',
  }),
  missingStartTime: message({
    en: (_, f) =>
      `a schedule needs this recording's start time, which is not in its name or metadata. Name it like cam1_20270104_080000.mp4, or set ${f.option('placements')}`,
    zh: (_, f) =>
      `按计划表检查需要此录像的开始时间，但文件名和元数据中都没有。请按 cam1_20270104_080000.mp4 的格式命名，或设置 ${f.option('placements')}`,
  }),
  ambiguousFileDate: message({
    en: (_, f) =>
      `the date in the file name may have the day or the month first. Set ${f.option('dateOrder')} to dmy or mdy`,
    zh: (_, f) => `无法确定文件名中日期的月、日顺序。请将 ${f.option('dateOrder')} 设为 dmy 或 mdy`,
  }),
  ambiguousFileTime: message({
    en: (_, f) =>
      `the file name may be hours and minutes, or minutes and seconds of the hour in its directory. Set ${f.option('namePattern')}, such as "%Y-%m-%d/%H/{camera}/%M.%S{utc}" for Frigate`,
    zh: (_, f) =>
      `文件名可能是时和分，也可能是目录所示小时内的分和秒。请设置 ${f.option('namePattern')}，例如 Frigate 为 "%Y-%m-%d/%H/{camera}/%M.%S{utc}"`,
  }),
  unknownPlaceholder: message<{ value: string; placeholders: readonly string[] }>({
    en: (p, f) =>
      `${f.option('namePattern')} has the unknown placeholder ${f.quote(p.value)}. Use ${f.choices(p.placeholders)}`,
    zh: (p, f) =>
      `${f.option('namePattern')} 含有未知的占位符 ${f.quote(p.value)}。请使用 ${f.choices(p.placeholders)}`,
  }),
  incompleteNamePattern: message({
    en: (_, f) =>
      `${f.option('namePattern')} must have %s, or else the year, month, day, hour and minute, as in "%Y%m%d_%H%M". %I also needs %p`,
    zh: (_, f) =>
      `${f.option('namePattern')} 必须含有 %s，或含有年、月、日、时、分（如 "%Y%m%d_%H%M"）。%I 须与 %p 同用`,
  }),
  namePatternMismatch: message<{ pattern: string }>({
    en: (p, f) =>
      `the end of the path does not match ${f.option('namePattern')} ${f.quote(p.pattern)} with a valid date and time`,
    zh: (p, f) =>
      `路径末尾与 ${f.option('namePattern')} ${f.quote(p.pattern)} 不匹配，或其中的日期和时间无效`,
  }),
  ambiguousNamePattern: message<{ pattern: string }>({
    en: (p, f) =>
      `${f.option('namePattern')} ${f.quote(p.pattern)} gives this path more than one camera or start time. Replace a * with fixed text, or separate the fields`,
    zh: (p, f) =>
      `按 ${f.option('namePattern')} ${f.quote(p.pattern)}，此路径可读出不止一种摄像头或开始时间。请把 * 换成固定文字，或分隔各字段`,
  }),
  ambiguousPlacement: message<{ count: number }>({
    en: (p) => `${p.count} recordings have this name. Add its directory in the recordings table`,
    zh: (p) => `有 ${p.count} 个录像同名。请在录像表中加上所在目录`,
  }),
  missingPlacement: message({
    en: () => 'the recordings table has no row for this file, and its name has no start time',
    zh: () => '录像表中没有此文件，文件名中也没有开始时间',
  }),
  overlappingRecordings: message<{ other: string; camera: string }>({
    en: (p, f) =>
      `its time overlaps that of ${f.quote(p.other)}, although both are assigned to camera ${f.quote(p.camera)}. Give each file's camera and start in ${f.option('placements')}`,
    zh: (p, f) =>
      `其时间与 ${f.quote(p.other)} 重叠，但两者都被归入摄像头 ${f.quote(p.camera)}。请通过 ${f.option('placements')} 指定每个文件的摄像头和开始时间`,
  }),
  recordingProblem: message<{ id: string; problem: Message }>({
    en: (p, f) => `${p.id}: ${f.message(p.problem)}`,
    zh: (p, f) => `${p.id}：${f.message(p.problem)}`,
  }),
  missingCamera: message<{ name: string; cameras: readonly string[] }>({
    en: (p, f) =>
      `no recording is from camera ${f.quote(p.name)}, only from ${f.list(p.cameras.map(f.quote), MAX_LISTED)}`,
    zh: (p, f) =>
      `没有摄像头 ${f.quote(p.name)} 的录像，现有录像来自 ${f.list(p.cameras.map(f.quote), MAX_LISTED)}`,
  }),
  ambiguousCamera: message<{ name: string; cameras: readonly string[] }>({
    en: (p, f) =>
      `the checklist's camera ${f.quote(p.name)} matches ${f.list(p.cameras.map(f.quote), MAX_LISTED)}. Use the full name of one`,
    zh: (p, f) =>
      `检查表中的摄像头 ${f.quote(p.name)} 同时匹配 ${f.list(p.cameras.map(f.quote), MAX_LISTED)}。请填写其中一个的全名`,
  }),
  incompleteCamera: message<{ camera: string }>({
    en: (p, f) => `camera ${f.quote(p.camera)} does not have usable footage of the whole round`,
    zh: (p, f) => `摄像头 ${f.quote(p.camera)} 的可用录像未覆盖整次巡检`,
  }),
  cameraWithoutRounds: message<{ name: string }>({
    en: (p, f) =>
      `the checklist names camera ${f.quote(p.name)}, but a recording that is checked by itself has no camera. Use checkRounds or "video check"`,
    zh: (p, f) =>
      `检查表指定了摄像头 ${f.quote(p.name)}，但单独检查的录像没有摄像头信息。请使用 checkRounds 或 "video check"`,
  }),
  routeNeedsStartTime: message({
    en: (_, f) =>
      `a round through several cameras needs this recording's start time, which is not in its name or metadata. Set ${f.option('namePattern')} or ${f.option('placements')}`,
    zh: (_, f) =>
      `跨摄像头的巡检需要此录像的开始时间，但文件名和元数据中都没有。请设置 ${f.option('namePattern')} 或 ${f.option('placements')}`,
  }),
  scheduledCameraInRoute: message<{ name: string }>({
    en: (p, f) =>
      `the schedule names camera ${f.quote(p.name)}, which is one of several in the checklist's round. Give that round one row, with an empty camera`,
    zh: (p, f) =>
      `计划表指定了摄像头 ${f.quote(p.name)}，但检查表中的巡检经过包括它在内的多个摄像头。请为该巡检只写一行，并将摄像头留空`,
  }),
  scheduledCameraWithoutRows: message<{ name: string }>({
    en: (p, f) =>
      `the schedule names camera ${f.quote(p.name)}, but every row of the checklist names another camera`,
    zh: (p, f) => `计划表指定了摄像头 ${f.quote(p.name)}，但检查表的每一行都指定了其他摄像头`,
  }),
  missingFiles: message<{ earlier: string; later: string }>({
    en: (p) => `files seem to be missing between ${p.earlier} and ${p.later}`,
    zh: (p) => `${p.earlier} 与 ${p.later} 之间似乎缺少文件`,
  }),
  unreadableNeighbor: message<{ id: string }>({
    en: (p) => `the adjacent file ${p.id} could not be read`,
    zh: (p) => `相邻文件 ${p.id} 无法读取`,
  }),
  possibleSameCamera: message<{ id: string }>({
    en: (p, f) =>
      `${p.id} is adjacent in time. If one camera recorded both, say so in ${f.option('placements')}`,
    zh: (p, f) =>
      `${p.id} 在时间上与之相接。若两者来自同一摄像头，请通过 ${f.option('placements')} 指明`,
  }),
  repeatedHour: message<{ id: string }>({
    en: (p, f) =>
      `the start time of ${p.id} occurs twice, because daylight saving time ended. Give it with a UTC offset in ${f.option('placements')}`,
    zh: (p, f) =>
      `夏令时结束，${p.id} 的开始时间出现了两次。请通过 ${f.option('placements')} 给出带 UTC 偏移的时间`,
  }),
  scheduledRoundsLimit: message<{ value: number; limit: number }>({
    en: (p, f) =>
      `at least ${f.number(p.value)} rounds are due, over the limit of ${f.number(p.limit)} scheduled rounds`,
    zh: (p, f) => `计划巡检至少 ${f.number(p.value)} 次，超过 ${f.number(p.limit)} 次的上限`,
  }),

  // Reports
  capturingStills: message({ en: () => 'capturing stills', zh: () => '正在截取画面' }),
  missingStills: message<{ cause: Message }>({
    en: (p, f) => `the report has no stills from ${f.message(p.cause)}`,
    zh: (p, f) => `报告中缺少以下录像的截图：${f.message(p.cause)}`,
  }),
  tooManyStills: message<{ count: number; limit: number }>({
    en: (p, f) =>
      `the report has stills for ${f.number(p.limit)} of ${f.number(p.count)} pieces of evidence. Check a shorter period to get all`,
    zh: (p, f) =>
      `共 ${f.number(p.count)} 条证据，报告只含其中 ${f.number(p.limit)} 条的截图。请缩短检查的时间范围`,
  }),

  // Detections
  duplicateVideo: message<{ indices: readonly number[] }>({
    en: (p, f) => `duplicate path in videos, at indices ${f.list(p.indices)}`,
    zh: (p, f) => `视频列表中的路径重复，索引为 ${f.list(p.indices)}`,
  }),
  noDetectionForVideo: message({
    en: () => 'the detections have no entry for this video',
    zh: () => '检测结果中没有此视频',
  }),
  truthFormat: message({ en: () => 'ActivityNet truth JSON', zh: () => 'ActivityNet 真值 JSON' }),
  detectionsFormat: message({
    en: () => 'ActivityNet detections JSON',
    zh: () => 'ActivityNet 检测结果 JSON',
  }),
  invalidJsonFile: message<{ format: Message; path: string; issue: Message }>({
    en: (p, f) =>
      `not ${f.message(p.format)}. At ${p.path || 'the top level'}: ${f.message(p.issue)}`,
    zh: (p, f) => `不是 ${f.message(p.format)}。${p.path || '顶层'}：${f.message(p.issue)}`,
  }),
  expectedVideoObject: message({
    en: () => 'expected an object with a key for each video',
    zh: () => '应为以各视频为键的对象',
  }),
  reversedSegment: message({
    en: () => 'a segment must not end before it starts',
    zh: () => '片段的结束时间不得早于开始时间',
  }),
  unsupportedVersion: message<{ supported: number }>({
    en: (p) => `expected format version ${p.supported}. Upgrade fewlabel to read a later one`,
    zh: (p) => `应为格式版本 ${p.supported}。请升级 fewlabel 以读取更高版本`,
  }),
  detectionsNotUtf8: message({
    en: () => 'a detections file must be encoded in UTF-8',
    zh: () => '检测结果文件必须使用 UTF-8 编码',
  }),
  missingTimelines: message({
    en: () => 'the file has no fewlabel.recordings key. Use a .json file that fewlabel wrote',
    zh: () => '文件中没有 fewlabel.recordings 键。请使用 fewlabel 写出的 .json 文件',
  }),
  jsonBytesLimit: message<{ value: number; limit: number }>({
    en: (p, f) =>
      `${f.number(p.value)} bytes is over the limit of ${f.number(p.limit)} bytes of JSON`,
    zh: (p, f) => `JSON 共 ${f.number(p.value)} 字节，超过 ${f.number(p.limit)} 字节的上限`,
  }),
  detectionsTooLarge: message<{ value: number; limit: number }>({
    en: (p, f) =>
      `the detections take ${f.number(p.value)} bytes, over the limit of ${f.number(p.limit)} for one JSON file. Put {id} in the file name to write one for each video`,
    zh: (p, f) =>
      `检测结果共 ${f.number(p.value)} 字节，超过单个 JSON 文件 ${f.number(p.limit)} 字节的上限。请在文件名中加入 {id}，为每个视频各写一个文件`,
  }),
  subtitlesNeedId: message<{ count: number }>({
    en: (p) =>
      `a .vtt file holds one video, not ${p.count}. Put {id} in the file name to write one for each`,
    zh: (p) => `一个 .vtt 文件只能对应一个视频，现有 ${p.count} 个。请在文件名中加入 {id}`,
  }),
  outputCollision: message({
    en: () => 'the ids of two videos give this output path. Rename one of the videos',
    zh: () => '两个视频的 id 对应同一输出路径。请重命名其中一个视频',
  }),
  noCommonVideo: message({
    en: () =>
      'the detections and the truth have no video in common. An id is a file name without its extension',
    zh: () => '检测结果与真值没有共同的视频。id 是不含扩展名的文件名',
  }),
  onlyTrainingVideos: message<{ count: number }>({
    en: (p, f) =>
      `there is nothing to score: the model was trained on every video that is in both the detections and the truth (${f.count(p.count, 'video')}). Evaluate on other videos`,
    zh: (p) =>
      `没有可评分的视频：检测结果与真值共有的 ${p.count} 个视频都用于过训练。请改用其他视频评估`,
  }),
  noTrueIntervals: message<{ count: number }>({
    en: (p, f) => `the truth has no interval in the ${f.count(p.count, 'video')} to score`,
    zh: (p) => `待评分的 ${p.count} 个视频在真值中没有任何区间`,
  }),
});
