// The errors and progress stages of this package, in English and Chinese.
import { defineMessages, message } from '@fewlabel/core/messages';

/** The message catalog. Every code starts with `exampleData.`. */
export const messages = defineMessages('exampleData', {
  renderingVideos: message({ en: () => 'rendering videos', zh: () => '正在生成视频' }),
  writingFiles: message({ en: () => 'writing example files', zh: () => '正在写入示例文件' }),
  ffmpegMissing: message({
    en: () => 'ffmpeg is not on the PATH. Install it to write the synthetic videos',
    zh: () => 'PATH 中没有 ffmpeg。请先安装，才能生成合成视频',
  }),
  ffmpegFailed: message<{ output: string }>({
    en: (p) => `ffmpeg failed to encode the video: ${p.output}`,
    zh: (p) => `ffmpeg 编码视频失败：${p.output}`,
  }),
});
