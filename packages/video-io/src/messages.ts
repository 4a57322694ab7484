// The errors, coverage problems and progress stages of @fewlabel/video-io.
import { defineMessages, message, type Message } from '@fewlabel/core/messages';

const INSTALL_COMMANDS = ['apt install ffmpeg', 'brew install ffmpeg', 'winget install ffmpeg'];

/** The messages of this package, under the namespace `videoIo`. */
export const messages = defineMessages('videoIo', {
  programNotFound: message<{ program: string }>({
    en: (p, f) =>
      `${p.program} was not found on PATH. Install ffmpeg 5.1 or later: ${f.choices(INSTALL_COMMANDS)}`,
    zh: (p, f) =>
      `PATH 中找不到 ${p.program}。请安装 ffmpeg 5.1 或更高版本：${f.choices(INSTALL_COMMANDS)}`,
  }),
  programOutdated: message<{ program: string }>({
    en: (p, f) =>
      `${p.program} is too old. Install ffmpeg 5.1 or later: ${f.choices(INSTALL_COMMANDS)}`,
    zh: (p, f) =>
      `${p.program} 版本过旧。请安装 ffmpeg 5.1 或更高版本：${f.choices(INSTALL_COMMANDS)}`,
  }),
  programCrashed: message<{ program: string; signal: string }>({
    en: (p) => `${p.program} crashed with ${p.signal} while reading this file`,
    zh: (p) => `${p.program} 读取此文件时崩溃（${p.signal}）`,
  }),
  missingGlyph: message<{ character: string }>({
    en: (p, f) =>
      `no installed font has the character ${f.quote(p.character)}. Install one: apt install fonts-wqy-microhei`,
    zh: (p, f) =>
      `已安装的字体均不含字符 ${f.quote(p.character)}。请安装字体：apt install fonts-wqy-microhei`,
  }),
  transcodingFailed: message<{ cause: string }>({
    en: (p) => `ffmpeg could not transcode the file: ${p.cause}`,
    zh: (p) => `ffmpeg 无法转码此文件：${p.cause}`,
  }),
  cropTooSmall: message<{ minFraction: number }>({
    en: (p) => `right − left and bottom − top must each be at least ${p.minFraction}`,
    zh: (p) => `right − left 和 bottom − top 均不得小于 ${p.minFraction}`,
  }),
  rendering: message({ en: () => 'rendering', zh: () => '正在渲染' }),

  emptyFile: message({ en: () => 'the file is empty', zh: () => '文件为空' }),
  missingMp4Index: message({
    en: () => 'the MP4 file has no index (moov atom), as when a recorder stops before closing it',
    zh: () => 'MP4 文件缺少索引（moov），录像机在关闭文件前中断时会出现这种情况',
  }),
  unknownContainer: message({
    en: () => 'not a video file in a supported container, such as MP4, MKV or AVI',
    zh: () => '不是受支持的视频文件（如 MP4、MKV 或 AVI）',
  }),
  noVideoStream: message({
    en: () => 'the file has no video stream',
    zh: () => '文件中没有视频流',
  }),
  missingFrameRate: message({
    en: (_, f) =>
      `the raw H.264 or H.265 stream states no frame rate. Convert it to MP4 first, with "video convert" and ${f.option('frameRate')}`,
    zh: (_, f) =>
      `此 H.264 或 H.265 裸流未标明帧率。请先用 "video convert" 并指定 ${f.option('frameRate')} 将其转为 MP4`,
  }),
  frameRateForContainer: message({
    en: (_, f) =>
      `${f.option('frameRate')} applies only to raw H.264 and H.265 streams, and this file has its own timestamps`,
    zh: (_, f) => `${f.option('frameRate')} 仅适用于 H.264 和 H.265 裸流，而此文件自带时间戳`,
  }),
  frameRateRange: message<{ min: number; max: number; value: string }>({
    en: (p, f) => `${f.option('frameRate')} must be from ${p.min} to ${p.max}, not ${p.value}`,
    zh: (p, f) => `${f.option('frameRate')} 必须在 ${p.min} 到 ${p.max} 之间，而不是 ${p.value}`,
  }),
  noDecodableFrame: message<{ cause?: string }>({
    en: (p) => `no frame could be decoded${p.cause ? ` (${p.cause})` : ''}`,
    zh: (p) => `无法解码任何一帧${p.cause ? `（${p.cause}）` : ''}`,
  }),
  framePixelsLimit: message<{ value: number; limit: number }>({
    en: (p, f) =>
      `a frame of ${f.number(p.value)} pixels is over the limit of ${f.number(p.limit)} pixels`,
    zh: (p, f) => `单帧 ${f.number(p.value)} 像素，超过 ${f.number(p.limit)} 像素的上限`,
  }),
  videoHoursLimit: message<{ value: number; limit: number }>({
    en: (p, f) =>
      `a duration of at least ${f.number(p.value)} hours is over the limit of ${p.limit} hours in one file`,
    zh: (p, f) => `时长至少 ${f.number(p.value)} 小时，超过单个文件 ${p.limit} 小时的上限`,
  }),

  problemList: message<{ problems: readonly Message[] }>({
    en: (p, f) => p.problems.map(f.message).join('; '),
    zh: (p, f) => p.problems.map(f.message).join('；'),
  }),
  unreadSegments: message<{ reason: Message; times: readonly string[]; segmentCount: number }>({
    en: (p, f) =>
      `${f.message(p.reason)} in ${p.times.join(', ')}${p.segmentCount > p.times.length ? ` and ${f.number(p.segmentCount - p.times.length)} more` : ''}`,
    zh: (p, f) =>
      `${p.times.join('、')}${p.segmentCount > p.times.length ? ` 等 ${f.number(p.segmentCount)} 段` : ''}：${f.message(p.reason)}`,
  }),
  noFootage: message({ en: () => 'no footage', zh: () => '没有录像' }),
  noSignal: message({ en: () => 'no camera signal', zh: () => '没有摄像头信号' }),
  frozenImage: message({ en: () => 'a frozen image', zh: () => '画面冻结' }),
  lowFrameRate: message<{ minFrameRate: number }>({
    en: (p) => `a frame rate below ${p.minFrameRate} fps`,
    zh: (p) => `帧率低于每秒 ${p.minFrameRate} 帧`,
  }),
  decodingErrors: message({ en: () => 'decoding errors', zh: () => '解码错误' }),
  truncatedStream: message<{ time: string }>({
    en: (p) => `the file is truncated at ${p.time}`,
    zh: (p) => `文件在 ${p.time} 处被截断`,
  }),
  stoppedEarly: message<{ time: string; duration: string }>({
    en: (p) => `reading stopped at ${p.time} of ${p.duration}`,
    zh: (p) => `读取在 ${p.time} 处中止，文件标明的时长为 ${p.duration}`,
  }),
});
