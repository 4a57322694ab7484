// The messages of live cameras, which are part of the package's catalog. None holds an address, which may contain a password.
import { message, type Message } from '@fewlabel/core/messages';

export const liveMessages = {
  invalidCameraUrl: message({
    en: () =>
      'expected an address such as rtsp://user:password@host/path. Percent-encode any /, ?, # or % in the password',
    zh: () =>
      '应为 rtsp://user:password@host/path 形式的地址。密码中的 /、?、# 和 % 须用百分号编码',
  }),
  invalidCameraName: message({
    en: () => 'expected a camera name of 1 to 100 characters that is not an address',
    zh: () => '摄像头名称应为 1 至 100 个字符，且不能是地址',
  }),
  invalidCameraTable: message({
    en: () => 'expected a table whose header has the columns camera and url',
    zh: () => '应为表头含 camera 和 url 两列的表格',
  }),
  duplicateCamera: message<{ name: string }>({
    en: (p, f) => `two cameras are named ${f.quote(p.name)}. Give each its own name`,
    zh: (p, f) => `有两个摄像头都名为 ${f.quote(p.name)}。请分别命名`,
  }),
  unwatchedCamera: message<{ name: string; cameras: readonly string[] }>({
    en: (p, f) =>
      `the checklist, zones or schedule name camera ${f.quote(p.name)}, but the cameras are ${f.list(p.cameras.map(f.quote))}`,
    zh: (p, f) =>
      `检查表、区域或计划表指定了摄像头 ${f.quote(p.name)}，但现有摄像头为 ${f.list(p.cameras.map(f.quote))}`,
  }),
  invalidInstant: message<{ option: string; value: string }>({
    en: (p, f) =>
      `${f.option(p.option)} must be a date with an optional time, such as 2027-01-04 08:00, not ${f.quote(p.value)}`,
    zh: (p, f) =>
      `${f.option(p.option)} 应为日期，可带时间（如 2027-01-04 08:00），而不是 ${f.quote(p.value)}`,
  }),
  noSource: message({
    en: () => "expected at least one RTSP camera, or a recorder's directory",
    zh: () => '至少需要一个 RTSP 摄像头，或一个录像目录',
  }),
  invalidWebhook: message({
    en: () => 'expected an address that starts with http:// or https://',
    zh: () => '应为以 http:// 或 https:// 开头的地址',
  }),
  notDirectory: message({
    en: () => 'expected an existing directory of recordings',
    zh: () => '应为已存在的录像目录',
  }),
  foreignState: message({
    en: (_, f) =>
      `${f.option('state')} must be a new or empty directory, or one from an earlier watch`,
    zh: (_, f) => `${f.option('state')} 必须是新目录、空目录，或此前监看所用的目录`,
  }),
  missingState: message({
    en: () => 'the directory does not hold the state of a watch',
    zh: () => '此目录中没有监看的状态数据',
  }),
  unreadableState: message<{ reason: string }>({
    en: (p) => `the state of the watch cannot be opened: ${p.reason}`,
    zh: (p) => `无法打开监看的状态数据：${p.reason}`,
  }),
  stateInUse: message({
    en: (_, f) =>
      `another watch is using this directory. Stop it, or set another ${f.option('state')}`,
    zh: (_, f) => `另一个监看进程正在使用此目录。请先停止它，或改用其他 ${f.option('state')}`,
  }),
  connectionFailed: message<{ code: string }>({
    en: (p) => `the connection failed with ${p.code}`,
    zh: (p) => `连接失败：${p.code}`,
  }),
  connectionTimeout: message<{ seconds: number }>({
    en: (p) => `there was no usable data for ${p.seconds} s`,
    zh: (p) => `${p.seconds} 秒内没有收到可用数据`,
  }),
  wrongCredentials: message({
    en: () => 'the camera rejected the user name or password',
    zh: () => '摄像头拒绝了用户名或密码',
  }),
  responseStatus: message<{ status: number }>({
    en: (p) => `the response had status ${p.status}`,
    zh: (p) => `响应状态码为 ${p.status}`,
  }),
  redirectRejected: message({
    en: () => 'the response redirects to another address, which is not opened',
    zh: () => '响应要求重定向到其他地址，该地址不会被打开',
  }),
  streamEnded: message({ en: () => 'the stream ended', zh: () => '视频流已结束' }),
  noVideoStream: message({
    en: () => 'the address gave no video that ffmpeg can store as MP4',
    zh: () => '该地址未提供 ffmpeg 可存为 MP4 的视频',
  }),
  noNewFile: message({
    en: () => 'its next file is overdue',
    zh: () => '下一个录像文件已逾期未到',
  }),
  analysisBehind: message<{ camera: string }>({
    en: (p, f) =>
      `footage of camera ${f.quote(p.camera)} was skipped, because detection was 10 minutes behind. Watch fewer cameras, or their low-resolution streams`,
    zh: (p, f) =>
      `检测已落后 10 分钟，摄像头 ${f.quote(p.camera)} 的部分录像被跳过。请减少摄像头，或改用低分辨率码流`,
  }),
  visitMayContinue: message<{ camera: string; seconds: number }>({
    en: (p, f) =>
      `the round may be longer: camera ${f.quote(p.camera)} does not show ${p.seconds} s without a person before and after it`,
    zh: (p, f) =>
      `此次巡检可能更长：摄像头 ${f.quote(p.camera)} 未拍到其前后各 ${p.seconds} 秒的无人画面`,
  }),
  skippedOldFiles: message<{ count: number }>({
    en: (p, f) =>
      `skipped ${f.count(p.count, 'recording')} from before the watch began. Set ${f.option('since')} on the first start to include earlier ones`,
    zh: (p, f) =>
      `已跳过监看开始前的 ${f.number(p.count)} 个录像。如需包含，请在首次启动时设置 ${f.option('since')}`,
  }),
  skippedFile: message<{ cause: Message }>({
    en: (p, f) => `skipped ${f.message(p.cause)}`,
    zh: (p, f) => `已跳过 ${f.message(p.cause)}`,
  }),
  noTimeInName: message({
    en: (_, f) => `its path has no start time. Set ${f.option('namePattern')}`,
    zh: (_, f) => `路径中没有开始时间。请设置 ${f.option('namePattern')}`,
  }),
  futureFile: message({
    en: () => 'it starts in the future. Check the clock and time zone of the recorder, and TZ',
    zh: () => '其开始时间在未来。请检查录像机的时钟、时区以及 TZ',
  }),
  lateFile: message({
    en: (_, f) =>
      `the rounds at its time were already reported. Raise ${f.option('maxDelaySeconds')} if the recorder writes files late`,
    zh: (_, f) =>
      `该时段的巡检已经报告。若录像机延迟写入文件，请调大 ${f.option('maxDelaySeconds')}`,
  }),
  overlappingLiveFiles: message<{ camera: string }>({
    en: (p, f) =>
      `files of camera ${f.quote(p.camera)} overlap in time. If they are from several cameras, set ${f.option('namePattern')}`,
    zh: (p, f) =>
      `摄像头 ${f.quote(p.camera)} 的文件在时间上重叠。若它们来自多个摄像头，请设置 ${f.option('namePattern')}`,
  }),
  tooManyCameras: message<{ limit: number }>({
    en: (p, f) =>
      `its camera is over the limit of ${p.limit}. If a number in the names is a counter, set ${f.option('namePattern')}`,
    zh: (p, f) =>
      `摄像头数超过 ${p.limit} 个的上限。若文件名中的数字是序号，请设置 ${f.option('namePattern')}`,
  }),
  webhookRetry: message<{ cause: Message }>({
    en: (p, f) =>
      `a round was not delivered to the webhook, and will be sent again: ${f.message(p.cause)}`,
    zh: (p, f) => `巡检结果未送达 webhook，将重试：${f.message(p.cause)}`,
  }),
  webhookRejected: message<{ id: string; status: number }>({
    en: (p, f) =>
      `the webhook rejected round ${f.quote(p.id)} with status ${p.status}. It is not sent again`,
    zh: (p, f) => `webhook 以状态码 ${p.status} 拒绝了巡检 ${f.quote(p.id)}，不再重发`,
  }),
  webhookInterrupted: message<{ id: string }>({
    en: (p, f) =>
      `the watch stopped while it sent round ${f.quote(p.id)} to the webhook. It may have arrived, so it is not sent again`,
    zh: (p, f) => `向 webhook 发送巡检 ${f.quote(p.id)} 时监看被中止。结果可能已送达，故不再重发`,
  }),
  noRoundFootage: message<{ id: string }>({
    en: (p, f) => `round ${f.quote(p.id)} has no retained footage that can be joined as MP4`,
    zh: (p, f) => `巡检 ${f.quote(p.id)} 没有可合并为 MP4 的留存录像`,
  }),
};
