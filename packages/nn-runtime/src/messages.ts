// Errors and progress stages of the neural runtime.
import { defineMessages, message, type Message } from '@fewlabel/core/messages';

/** The message catalog of this package. Codes start with `runtime.`. */
export const messages = defineMessages('runtime', {
  training: message({ en: () => 'training', zh: () => '正在训练' }),
  downloading: message<{ name: string }>({
    en: (p) => `downloading ${p.name}`,
    zh: (p) => `正在下载 ${p.name}`,
  }),

  // Engines
  tensorFlowMissing: message<{ name: string }>({
    en: (p, f) =>
      `${f.option('engine')} "tensorflow" requires ${p.name}, which is not installed. Run: npm install ${p.name}`,
    zh: (p, f) =>
      `${f.option('engine')} "tensorflow" 需要 ${p.name}，但尚未安装。请运行：npm install ${p.name}`,
  }),
  packageLoadFailed: message<{ name: string; reason: string }>({
    en: (p) => `${p.name} failed to load: ${p.reason}`,
    zh: (p) => `${p.name} 加载失败：${p.reason}`,
  }),
  onnxBinaryMissing: message<{ platform: string }>({
    en: (p) =>
      `onnxruntime-node has no binary for ${p.platform}, so neural networks cannot run. It supports Linux and Windows on x64 and arm64, and macOS on arm64. On one of those, reinstall onnxruntime-node`,
    zh: (p) =>
      `onnxruntime-node 没有适用于 ${p.platform} 的二进制文件，无法运行神经网络。它支持 x64 和 arm64 的 Linux、Windows，以及 arm64 的 macOS。若属于上述平台，请重新安装 onnxruntime-node`,
  }),
  intelMacUnsupported: message({
    en: () =>
      'onnxruntime-node has no binary for Intel Macs (darwin-x64), so neural networks cannot run. On an Intel Mac, run fewlabel in a Linux container; on Apple silicon, install the arm64 build of Node.js',
    zh: () =>
      'onnxruntime-node 没有适用于 Intel Mac（darwin-x64）的二进制文件，无法运行神经网络。在 Intel Mac 上请使用 Linux 容器；在 Apple 芯片上请安装 arm64 版 Node.js',
  }),
  onnxOnlyOptions: message({
    en: (_, f) =>
      `${f.option('device')}, ${f.option('threads')} and ${f.option('precision')} "int8" or "float16" are for the onnx engine; the tensorflow engine selects its own device`,
    zh: (_, f) =>
      `${f.option('device')}、${f.option('threads')} 和 ${f.option('precision')} "int8" 或 "float16" 仅适用于 onnx 引擎；tensorflow 引擎会自行选择设备`,
  }),
  deviceUnavailable: message<{ device: string; reason: string }>({
    en: (p, f) =>
      `${f.option('device')} ${p.device} cannot be used here. ONNX Runtime reports: ${p.reason}`,
    zh: (p, f) => `此处无法使用 ${f.option('device')} ${p.device}。ONNX Runtime 报告：${p.reason}`,
  }),
  softwareAdapter: message({
    en: (_, f) =>
      `${f.option('device')} webgpu found only a software adapter, which is much slower than ${f.option('device')} cpu. Install the Vulkan driver of a GPU, or name the software driver in VK_DRIVER_FILES`,
    zh: (_, f) =>
      `${f.option('device')} webgpu 只找到软件适配器，其速度远低于 ${f.option('device')} cpu。请安装 GPU 的 Vulkan 驱动，或在 VK_DRIVER_FILES 中指定该软件驱动`,
  }),
  cudaUnavailable: message<{ installer: string; reason: string }>({
    en: (p, f) =>
      `${f.option('device')} cuda cannot be used here. It requires Linux x64, an NVIDIA GPU, CUDA and cuDNN on the library path, and ONNX Runtime's CUDA provider, which \`node "${p.installer}"\` downloads. ONNX Runtime reports: ${p.reason}`,
    zh: (p, f) =>
      `此处无法使用 ${f.option('device')} cuda。它需要 Linux x64、NVIDIA GPU、库路径中的 CUDA 和 cuDNN，以及 ONNX Runtime 的 CUDA 提供程序（可用 \`node "${p.installer}"\` 下载）。ONNX Runtime 报告：${p.reason}`,
  }),
  onlySoftwareAdapter: message({
    en: () => 'the only adapter is a software one, which is much slower than the cpu device',
    zh: () => '唯一的适配器是软件适配器，其速度远低于 cpu 设备',
  }),
  float16Unsupported: message({
    en: (_, f) => `this WebGPU adapter has no float16; set ${f.option('precision')} to "float32"`,
    zh: (_, f) => `此 WebGPU 适配器不支持 float16；请将 ${f.option('precision')} 设为 "float32"`,
  }),
  noAdapter: message({ en: () => 'no GPU adapter was found', zh: () => '未找到 GPU 适配器' }),
  noNvidiaGpu: message({
    en: () => 'no NVIDIA GPU with a driver was found',
    zh: () => '未找到已安装驱动的 NVIDIA GPU',
  }),
  unsupportedPlatform: message<{ platform: string }>({
    en: (p) => `it is not available for ${p.platform}`,
    zh: (p) => `不适用于 ${p.platform}`,
  }),
  packageMissing: message<{ name: string }>({
    en: (p) => `${p.name} is not installed`,
    zh: (p) => `未安装 ${p.name}`,
  }),
  randomRequired: message({
    en: () => 'run() requires the option "random" for a graph with dropout',
    zh: () => '含 dropout 的计算图在调用 run() 时必须提供 "random" 选项',
  }),
  inputMissing: message<{ name: string; expected: string }>({
    en: (p) => `input ${p.name} needs shape [${p.expected}], but is missing`,
    zh: (p) => `缺少输入 ${p.name}，其形状应为 [${p.expected}]`,
  }),
  inputShapeMismatch: message<{
    name: string;
    expected: string;
    valueCount: number;
    actual: string;
  }>({
    en: (p) =>
      `input ${p.name} needs shape [${p.expected}], but got ${p.valueCount} values as [${p.actual}]`,
    zh: (p) =>
      `输入 ${p.name} 的形状应为 [${p.expected}]，实际为 [${p.actual}]，共 ${p.valueCount} 个值`,
  }),
  constantsTooLarge: message<{ byteCount: number; maxBytes: number }>({
    en: (p, f) =>
      `the constant weights take ${f.number(p.byteCount)} bytes; an ONNX model holds at most ${f.number(p.maxBytes)} (2 GB)`,
    zh: (p, f) =>
      `常量权重占 ${f.number(p.byteCount)} 字节，而 ONNX 模型最多容纳 ${f.number(p.maxBytes)} 字节（2 GB）`,
  }),
  diverged: message<{ step: number }>({
    en: (p, f) =>
      `training diverged: the gradient is not finite at step ${p.step}; lower ${f.option('learningRate')}`,
    zh: (p, f) => `训练发散：第 ${p.step} 步的梯度不是有限值；请降低 ${f.option('learningRate')}`,
  }),

  // Imported networks and weights
  networkLoadFailed: message<{ reason: Message }>({
    en: (p, f) => `cannot load this network: ${f.message(p.reason)}`,
    zh: (p, f) => `无法加载此网络：${f.message(p.reason)}`,
  }),
  invalidNetworkInputs: message<{ inputCount: number }>({
    en: (p, f) =>
      `the network must have exactly one input, of type float32; it has ${f.count(p.inputCount, 'input')}`,
    zh: (p) => `网络必须恰有一个 float32 类型的输入；实际有 ${p.inputCount} 个输入`,
  }),
  outputOutOfRange: message<{ index: number; outputCount: number }>({
    en: (p) =>
      `output index ${p.index} must be less than the network's output count, ${p.outputCount}`,
    zh: (p) => `输出下标 ${p.index} 必须小于网络的输出数 ${p.outputCount}`,
  }),
  wrongFileIdentifier: message<{ identifier: string }>({
    en: (p, f) => `the file does not have the FlatBuffers identifier ${f.quote(p.identifier)}`,
    zh: (p, f) => `文件没有 FlatBuffers 标识符 ${f.quote(p.identifier)}`,
  }),
  fileTruncated: message<{ end: number; size: number }>({
    en: (p) => `the file is truncated: a vector ends at byte ${p.end} of ${p.size}`,
    zh: (p) => `文件被截断：某向量结束于第 ${p.end} 字节，而文件只有 ${p.size} 字节`,
  }),
  unsupportedTfliteValue: message<{ field: string; value: number }>({
    en: (p) => `TensorFlow Lite ${p.field} = ${p.value} is not supported`,
    zh: (p) => `不支持 TensorFlow Lite 的 ${p.field} = ${p.value}`,
  }),
  unsupportedSparsity: message({
    en: () => 'only the last axis of a weight tensor may be sparse',
    zh: () => '权重张量只有最后一个轴可以是稀疏的',
  }),
  weightsUnreadable: message<{ reason: Message }>({
    en: (p, f) => `cannot read these weights: ${f.message(p.reason)}`,
    zh: (p, f) => `无法读取权重：${f.message(p.reason)}`,
  }),
  tensorSizeMismatch: message<{ name: string; valueCount: number; shape: string }>({
    en: (p) =>
      `tensor ${p.name} has ${p.valueCount} values, which does not match its shape [${p.shape}]`,
    zh: (p) => `张量 ${p.name} 有 ${p.valueCount} 个值，与其形状 [${p.shape}] 不符`,
  }),

  // Pretrained models
  invalidModelName: message({
    en: () => 'this is neither a directory nor a Hugging Face name such as owner/model',
    zh: () => '这既不是目录，也不是 owner/model 形式的 Hugging Face 名称',
  }),
  invalidFileName: message<{ name: string }>({
    en: (p, f) => `file name ${f.quote(p.name)} must be a relative path inside the model`,
    zh: (p, f) => `文件名 ${f.quote(p.name)} 必须是模型内部的相对路径`,
  }),
  modelFileMissing: message<{ names: readonly string[] }>({
    en: (p, f) => `the model has no ${f.choices(p.names)}`,
    zh: (p, f) => `模型中没有 ${f.choices(p.names)}`,
  }),
  notCachedOffline: message<{ names: readonly string[]; directory: string }>({
    en: (p, f) =>
      `${f.choices(p.names)} is not cached in ${p.directory}, and HF_HUB_OFFLINE forbids a download`,
    zh: (p, f) => `${p.directory} 中没有缓存 ${f.choices(p.names)}，且 HF_HUB_OFFLINE 禁止下载`,
  }),
  downloadFailed: message<{ name: string; reason: Message }>({
    en: (p, f) =>
      `there is no such directory, and ${p.name} could not be downloaded (${f.message(p.reason)}). Check the name and the connection. HF_ENDPOINT sets a mirror, HTTPS_PROXY a proxy, and HF_TOKEN the token for a private model`,
    zh: (p, f) =>
      `没有此目录，且无法下载 ${p.name}（${f.message(p.reason)}）。请检查名称和网络连接。HF_ENDPOINT 可指定镜像，HTTPS_PROXY 可指定代理，HF_TOKEN 可提供私有模型的令牌`,
  }),
  revisionUnavailable: message<{ revision: string; directory: string }>({
    en: (p) =>
      `the server no longer has the pinned revision ${p.revision}; delete ${p.directory} to download the current one`,
    zh: (p) => `服务器上已没有固定的版本 ${p.revision}；请删除 ${p.directory} 以下载当前版本`,
  }),
  httpStatus: message<{ status: number }>({
    en: (p) => `the server responded with HTTP ${p.status}`,
    zh: (p) => `服务器返回 HTTP ${p.status}`,
  }),
  htmlResponse: message({
    en: () => 'the server sent an HTML page, such as a login or error page, instead of the file',
    zh: () => '服务器返回的是 HTML 页面（如登录页或错误页），而不是该文件',
  }),
  tooManyRedirects: message<{ maxRedirects: number }>({
    en: (p) => `the server redirected more than ${p.maxRedirects} times`,
    zh: (p) => `服务器重定向超过 ${p.maxRedirects} 次`,
  }),
  sizeUnknown: message({
    en: () => 'the response has neither Content-Range nor Content-Length',
    zh: () => '响应中既没有 Content-Range 也没有 Content-Length',
  }),
  remoteFileChanged: message({
    en: () => 'the file changed on the server during the download',
    zh: () => '下载过程中服务器上的文件发生了变化',
  }),
  downloadTruncated: message<{ received: number; size: number }>({
    en: (p) => `got ${p.received} of ${p.size} bytes`,
    zh: (p) => `只收到 ${p.size} 字节中的 ${p.received} 字节`,
  }),
  checksumMismatch: message<{ expected: string; actual: string }>({
    en: (p) => `the checksum is ${p.actual}, but the server declares ${p.expected}`,
    zh: (p) => `校验和为 ${p.actual}，而服务器声明的是 ${p.expected}`,
  }),
});
