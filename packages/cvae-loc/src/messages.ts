// The errors, warnings and progress stages of this package, in English and Chinese.
import { defineMessages, message, type Message } from '@fewlabel/core/messages';

type Labels = { labels: readonly string[] };
type Widths = { actual: number; expected: number };
type Count = { count: number; limit: number };
type Position = { index: number; count: number };

const LABEL_HINT = {
  en: 'Add short clips of one action each, or approximate start and end times',
  zh: '请添加每段只含一个动作的短视频，或给出大致的开始和结束时间',
};

/** The message factories of @fewlabel/cvae-loc. Their codes start with `action.`. */
export const messages = defineMessages('action', {
  // Progress stages
  readingVideos: message({ en: () => 'reading videos', zh: () => '正在读取视频' }),
  readingFeatures: message({ en: () => 'reading features', zh: () => '正在读取特征' }),
  detecting: message({ en: () => 'detecting', zh: () => '正在检测' }),
  trainingNetwork: message<Position>({
    en: (p) => `training network ${p.index} of ${p.count}`,
    zh: (p) => `正在训练第 ${p.index} 个网络，共 ${p.count} 个`,
  }),
  refiningNetwork: message<Position>({
    en: (p) => `refining network ${p.index} of ${p.count}`,
    zh: (p) => `正在优化第 ${p.index} 个网络，共 ${p.count} 个`,
  }),
  encodingFeatures: message({ en: () => 'encoding features', zh: () => '正在编码特征' }),
  scoringHeldOut: message({ en: () => 'scoring held-out videos', zh: () => '正在评估留出的视频' }),
  trainingStream: message<Position>({
    en: (p) => `training stream ${p.index} of ${p.count}`,
    zh: (p) => `正在训练第 ${p.index} 个特征流，共 ${p.count} 个`,
  }),

  // Recordings and the cache
  noVideoInDirectory: message({
    en: () => 'the directory contains no video or .npy file',
    zh: () => '该目录中没有视频或 .npy 文件',
  }),
  expectedNpy: message({
    en: () => 'expected a .npy file, because the model uses precomputed features',
    zh: () => '该模型使用预先计算的特征，因此需要 .npy 文件',
  }),
  expectedVideo: message({
    en: () => 'expected a video, not a .npy file, because the model computes its own features',
    zh: () => '该模型自行计算特征，因此需要视频，而不是 .npy 文件',
  }),
  fileChanged: message({
    en: () => 'the file changed while it was being read; run again after the recording has ended',
    zh: () => '文件在读取期间发生了变化；请在录制结束后重新运行',
  }),
  inconsistentRead: message<{ firstEnd: number; secondEnd: number }>({
    en: (p) =>
      `decoding failed at ${p.firstEnd} s, and at ${p.secondEnd} s when retried; check the disk or network that stores the file`,
    zh: (p) =>
      `解码在 ${p.firstEnd} 秒处失败，重试时在 ${p.secondEnd} 秒处失败；请检查存放该文件的磁盘或网络`,
  }),
  cropNeedsVideo: message({
    en: (_, f) => `${f.option('crop')} applies to videos, and the model reads .npy features`,
    zh: (_, f) => `${f.option('crop')} 只适用于视频，而此模型读取 .npy 特征`,
  }),
  posesRequired: message({
    en: () => 'the backbone must hold pose networks, and it holds I3D networks',
    zh: () => 'backbone 必须包含姿态网络，而它包含的是 I3D 网络',
  }),
  poseModelRequired: message({
    en: () => 'zones and live cameras need a model that was trained on the poses in videos',
    zh: () => '区域和实时摄像头需要基于视频姿态训练的模型',
  }),
  unusableLiveFootage: message<{ reasons: readonly Message[] }>({
    en: (p, f) => f.list(p.reasons.map((reason) => f.message(reason))),
    zh: (p, f) => f.list(p.reasons.map((reason) => f.message(reason))),
  }),
  smallFigure: message({
    en: () => 'a moving figure too small to read',
    zh: () => '移动的人形过小，无法识别',
  }),
  cacheEntryMissing: message({
    en: () =>
      'the result of a finished job is missing from the cache, which was cleared or is not shared with the workers; run again',
    zh: () => '缓存中缺少已完成任务的结果，缓存可能已被清空或未与工作进程共享；请重新运行',
  }),
  mixedResultFiles: message({
    en: () => "fewlabel's detections cannot be evaluated together with those of another program",
    zh: () => 'fewlabel 的检测结果不能与其他程序的结果一起评估',
  }),
  duplicateResultId: message<{ id: string }>({
    en: (p, f) => `the video id ${f.quote(p.id)} also occurs in another detections file`,
    zh: (p, f) => `视频编号 ${f.quote(p.id)} 也出现在另一个检测结果文件中`,
  }),
  expectedRunner: message({
    en: () => 'expected a JobRunner, with a run method',
    zh: () => '应为带有 run 方法的 JobRunner',
  }),
  featureSetMismatch: message<{ expected: string; actual: string }>({
    en: (p, f) =>
      `the job needs the features ${f.quote(p.expected)}, but this worker computes ${f.quote(p.actual)}; use the submitter's fewlabel version and networks`,
    zh: (p, f) =>
      `任务需要特征 ${f.quote(p.expected)}，但该工作进程计算的是 ${f.quote(p.actual)}；请使用与提交方相同的 fewlabel 版本和网络`,
  }),

  // .npy features
  notNpy: message({ en: () => 'not a NumPy .npy file', zh: () => '不是 NumPy 的 .npy 文件' }),
  npyType: message<{ dtype: string }>({
    en: (p, f) =>
      `the dtype must be little-endian float16, float32 or float64, not ${f.quote(p.dtype)}`,
    zh: (p, f) => `dtype 必须是小端序的 float16、float32 或 float64，而不是 ${f.quote(p.dtype)}`,
  }),
  npyShape: message<{ shape: string }>({
    en: (p) => `the shape must be a non-empty [snippets, features], not [${p.shape}]`,
    zh: (p) => `形状必须是非空的 [片段数, 特征数]，而不是 [${p.shape}]`,
  }),
  npyTruncated: message<{ size: number; expectedSize: number }>({
    en: (p, f) =>
      `the file is truncated: it has ${f.number(p.size)} bytes, but its header requires ${f.number(p.expectedSize)}`,
    zh: (p, f) =>
      `文件不完整：只有 ${f.number(p.size)} 字节，而文件头要求 ${f.number(p.expectedSize)} 字节`,
  }),
  nonFiniteFeature: message<{ column: number }>({
    en: (p) => `feature ${p.column} is NaN or infinite`,
    zh: (p) => `第 ${p.column} 个特征是 NaN 或无穷大`,
  }),
  tooManyFeatures: message<Count>({
    en: (p, f) =>
      `${f.number(p.count)} features in a snippet exceed the limit of ${f.number(p.limit)}`,
    zh: (p, f) => `每个片段有 ${f.number(p.count)} 个特征，超过上限 ${f.number(p.limit)}`,
  }),
  modelWidthMismatch: message<Widths>({
    en: (p) =>
      `the file has ${p.actual} features per snippet, but the model requires ${p.expected}`,
    zh: (p) => `该文件每个片段有 ${p.actual} 个特征，但模型需要 ${p.expected} 个`,
  }),
  exampleWidthMismatch: message<Widths>({
    en: (p) =>
      `the file has ${p.actual} features per snippet, but the previous examples have ${p.expected}`,
    zh: (p) => `该文件每个片段有 ${p.actual} 个特征，但之前的样本有 ${p.expected} 个`,
  }),

  // Backbones
  backboneFilesMissing: message<{ poseFiles: readonly string[]; streamFiles: readonly string[] }>({
    en: (p, f) =>
      `a backbone directory must contain ${f.list(p.poseFiles)}, or at least one of ${f.list(p.streamFiles)}; if it has moved, set ${f.option('backbone')} to its new path`,
    zh: (p, f) =>
      `骨干网络目录必须包含 ${f.list(p.poseFiles)}，或 ${f.list(p.streamFiles)} 中的至少一个；若目录已移动，请将 ${f.option('backbone')} 设为新路径`,
  }),
  backboneMismatch: message({
    en: (_, f) =>
      `the model was trained with another backbone; ${f.option('backbone')} must contain the same network files`,
    zh: (_, f) => `该模型是用另一个骨干网络训练的；${f.option('backbone')} 必须包含相同的网络文件`,
  }),
  poseInputShape: message<{ expected: string; shape: string }>({
    en: (p) => `the input shape of a BlazePose network must be [${p.expected}], not [${p.shape}]`,
    zh: (p) => `BlazePose 网络的输入形状必须是 [${p.expected}]，而不是 [${p.shape}]`,
  }),
  snippetInputShape: message<{ channels: number; shape: string }>({
    en: (p) =>
      `the input shape must be [1, ${p.channels}, 16, size, size] or [1, 16, size, size, ${p.channels}], not [${p.shape}]`,
    zh: (p) =>
      `输入形状必须是 [1, ${p.channels}, 16, size, size] 或 [1, 16, size, size, ${p.channels}]，而不是 [${p.shape}]`,
  }),
  streamWidthMismatch: message<{ rgb: number; flow: number }>({
    en: (p) =>
      `rgb.onnx and flow.onnx must output equally many features, not ${p.rgb} and ${p.flow}`,
    zh: (p) => `rgb.onnx 和 flow.onnx 输出的特征数必须相同，而不是 ${p.rgb} 和 ${p.flow}`,
  }),
  streamSizeMismatch: message<{ rgb: number; flow: number }>({
    en: (p) => `rgb.onnx and flow.onnx must take the same frame size, not ${p.rgb} and ${p.flow}`,
    zh: (p) => `rgb.onnx 和 flow.onnx 的输入画面尺寸必须相同，而不是 ${p.rgb} 和 ${p.flow}`,
  }),

  // Training options
  mixedFileTypes: message<{ first: string }>({
    en: (p) =>
      `the examples must be all videos or all .npy files, but this file's type differs from that of ${p.first}`,
    zh: (p) => `样本必须全是视频或全是 .npy 文件，但该文件与 ${p.first} 的类型不同`,
  }),
  optionRequiresNpy: message<{ option: string }>({
    en: (p, f) =>
      `${f.option(p.option)} applies only to .npy features, but the examples are videos`,
    zh: (p, f) => `${f.option(p.option)} 只适用于 .npy 特征，但样本是视频`,
  }),
  backboneWithNpy: message({
    en: (_, f) => `${f.option('backbone')} applies only to videos, but the examples are .npy files`,
    zh: (_, f) => `${f.option('backbone')} 只适用于视频，但样本是 .npy 文件`,
  }),
  oddWidthForTwoStreams: message<{ width: number }>({
    en: (p, f) => `${f.option('streams')} 2 requires an even number of features, not ${p.width}`,
    zh: (p, f) => `${f.option('streams')} 为 2 时特征数必须是偶数，而不是 ${p.width}`,
  }),
  baseRecipeMismatch: message<{ recipe: string; baseRecipe: string }>({
    en: (p, f) =>
      `${f.option('recipe')} is ${p.recipe}, but the model in ${f.option('from')} has the ${p.baseRecipe} recipe`,
    zh: (p, f) =>
      `${f.option('recipe')} 是 ${p.recipe}，但 ${f.option('from')} 指定的模型使用 ${p.baseRecipe} 方案`,
  }),
  baseWithoutWeights: message({
    en: (_, f) =>
      `the model in ${f.option('from')} is the posture model, which has no weights; every pose model already reads the postures`,
    zh: (_, f) => `${f.option('from')} 指定的是姿势模型，它没有权重；所有姿态模型都已使用这些姿势`,
  }),
  baseWidthMismatch: message<Widths>({
    en: (p, f) =>
      `the examples have ${p.actual} features per snippet, but the model in ${f.option('from')} requires ${p.expected}`,
    zh: (p, f) =>
      `样本每个片段有 ${p.actual} 个特征，但 ${f.option('from')} 指定的模型需要 ${p.expected} 个`,
  }),

  // Examples and manifests
  emptyVideoPath: message({
    en: () => 'the cell is empty; expected a file, a directory or a glob pattern',
    zh: () => '单元格为空；应为文件、目录或通配符模式',
  }),
  wrongLabelSeparator: message<{ label: string }>({
    en: (p, f) => `${f.quote(p.label)} looks like several labels; separate labels with ";"`,
    zh: (p, f) => `${f.quote(p.label)} 看起来是多个标签；请用 ";" 分隔标签`,
  }),
  invalidTime: message<{ value: string }>({
    en: (p, f) =>
      `expected seconds from the start of the video, or a time such as 1:15, not ${f.quote(p.value)}`,
    zh: (p, f) => `应为从视频开头算起的秒数，或 1:15 这样的时间，而不是 ${f.quote(p.value)}`,
  }),
  invalidFlag: message<{ value: string }>({
    en: (p, f) => `expected yes, no or an empty cell, not ${f.quote(p.value)}`,
    zh: (p, f) => `应为“是”、“否”或空单元格，而不是 ${f.quote(p.value)}`,
  }),
  timeWithSegment: message({
    en: () => 'an example has either a time, or a start and an end, but not both',
    zh: () => '样本只能给出一个时刻，或给出开始和结束时间，不能两者都有',
  }),
  timeWithoutLabel: message({
    en: () => 'an example with a time needs a label, unless it is absent',
    zh: () => '给出时刻的样本需要标签，除非标记为未发生',
  }),
  unknownCorrectionLabel: message<Labels & { label: string }>({
    en: (p, f) =>
      `the label ${f.quote(p.label)} is not one of the model's: ${f.list(p.labels.map(f.quote), 20)}; to add a label, train again`,
    zh: (p, f) =>
      `标签 ${f.quote(p.label)} 不在模型的标签之中：${f.list(p.labels.map(f.quote), 20)}；如需添加标签，请重新训练`,
  }),
  noPersonAtCorrection: message<{ label: string; start: string }>({
    en: (p, f) => `no person was found at ${p.start}, where ${f.quote(p.label)} is said to occur`,
    zh: (p, f) => `在 ${p.start} 处未发现人员，而标注称此处发生了 ${f.quote(p.label)}`,
  }),
  tooManyCorrectedSnippets: message<Count>({
    en: (p, f) =>
      `${f.number(p.count)} corrected snippets exceed the limit of ${f.number(p.limit)}; train again with the corrections among the examples`,
    zh: (p, f) =>
      `已更正 ${f.number(p.count)} 个片段，超过上限 ${f.number(p.limit)}；请将更正加入样本后重新训练`,
  }),
  endNotAfterStart: message<{ start: number; end: number }>({
    en: (p) => `the end (${p.end} s) must be after the start (${p.start} s)`,
    zh: (p) => `结束时间（${p.end} 秒）必须晚于开始时间（${p.start} 秒）`,
  }),
  startAfterVideoEnd: message<{ start: string; duration: string }>({
    en: (p) =>
      `an example starts at ${p.start}, but the video ends at ${p.duration}; times are seconds, m:ss or h:mm:ss from its start`,
    zh: (p) =>
      `有样本从 ${p.start} 开始，但视频在 ${p.duration} 结束；时间应为从视频开头算起的秒数、m:ss 或 h:mm:ss`,
  }),
  noPersonFound: message<{ cause: Message | undefined }>({
    en: (p, f) => `no person was found in the video${p.cause ? ` (${f.message(p.cause)})` : ''}`,
    zh: (p, f) => `视频中未发现人员${p.cause ? `（${f.message(p.cause)}）` : ''}`,
  }),
  noPersonInSegments: message<{ count: number }>({
    en: (p, f) => `no person was found in ${f.count(p.count, 'labelled segment')}`,
    zh: (p) => `有 ${p.count} 个已标注时段未发现人员`,
  }),
  noUsableVideo: message<{ video: string; cause: Message }>({
    en: (p, f) => `no video could be used. The first is ${p.video}: ${f.message(p.cause)}`,
    zh: (p, f) => `没有可用的视频。第一个是 ${p.video}：${f.message(p.cause)}`,
  }),

  // Labels
  noLabels: message({
    en: () => 'no example has a label; at least one is required',
    zh: () => '所有样本都没有标签；至少需要一个标签',
  }),
  tooManyLabels: message<Count>({
    en: (p, f) => `${f.number(p.count)} labels exceed the limit of ${f.number(p.limit)}`,
    zh: (p, f) => `有 ${f.number(p.count)} 个标签，超过上限 ${f.number(p.limit)}`,
  }),
  noUsableExample: message<Labels>({
    en: (p, f) => `no example of ${f.list(p.labels.map(f.quote))} is readable and shows a person`,
    zh: (p, f) => `${f.list(p.labels.map(f.quote))} 没有可读取且有人出现的样本`,
  }),
  allLabelsCooccur: message<Labels>({
    en: (p, f) =>
      `${f.list(p.labels.map(f.quote))} always occur together, in every example, so they cannot be distinguished. ${LABEL_HINT.en}, and add videos of people without these actions`,
    zh: (p, f) =>
      `${f.list(p.labels.map(f.quote))} 在每个样本中都同时出现，因此无法区分。${LABEL_HINT.zh}，并添加有人但没有这些动作的视频`,
  }),
  onlyLabelInEveryExample: message<{ label: string }>({
    en: (p, f) =>
      `${f.quote(p.label)} is in every example, so it cannot be distinguished from anything else. ${LABEL_HINT.en}, and add videos of people without this action`,
    zh: (p, f) =>
      `${f.quote(p.label)} 出现在每个样本中，因此无法与其他情况区分。${LABEL_HINT.zh}，并添加有人但没有该动作的视频`,
  }),
  labelsCooccur: message<Labels>({
    en: (p, f) =>
      `${f.list(p.labels.map(f.quote))} always occur together and cannot be distinguished. ${LABEL_HINT.en}`,
    zh: (p, f) => `${f.list(p.labels.map(f.quote))} 总是同时出现，无法区分。${LABEL_HINT.zh}`,
  }),
  labelInEveryExample: message<{ label: string }>({
    en: (p, f) =>
      `${f.quote(p.label)} is in every example, so it will be detected wherever a person is. ${LABEL_HINT.en}`,
    zh: (p, f) => `${f.quote(p.label)} 出现在每个样本中，因此只要有人就会被检出。${LABEL_HINT.zh}`,
  }),
  labelImpliesOthers: message<{ label: string; impliedLabels: readonly string[] }>({
    en: (p, f) =>
      `${f.quote(p.label)} never occurs without ${f.list(p.impliedLabels.map(f.quote))}, so their times may be confused. ${LABEL_HINT.en}`,
    zh: (p, f) =>
      `${f.quote(p.label)} 总是伴随 ${f.list(p.impliedLabels.map(f.quote))} 出现，因此它们的时间可能混淆。${LABEL_HINT.zh}`,
  }),
  fewExamples: message<Labels & { minimum: number }>({
    en: (p, f) => `there are fewer than ${p.minimum} examples of ${f.list(p.labels.map(f.quote))}`,
    zh: (p, f) => `${f.list(p.labels.map(f.quote))} 的样本少于 ${p.minimum} 个`,
  }),
});
