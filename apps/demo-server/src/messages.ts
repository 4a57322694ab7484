// The server's errors and progress stages. The pages bundle this file.
import { defineMessages, message } from '@fewlabel/core/messages';
import { hazardMessages } from './hazard/messages.js';
import { relationMessages } from './relations/messages.js';
import { videoMessages } from './video/messages.js';

/** What a request can refer to by id, with its English and Chinese name. */
const RESOURCE_NAMES = {
  project: ['project', '项目'],
  job: ['job', '任务'],
  upload: ['upload', '上传文件'],
  table: ['uploaded table', '已上传的表格'],
  examples: ['uploaded file of examples', '已上传的样本文件'],
  gold: ['uploaded file of gold examples', '已上传的核对样本文件'],
  text: ['uploaded text', '已上传的文本'],
  triples: ['uploaded table of triples', '已上传的三元组表'],
  entities: ['uploaded list of entities', '已上传的实体表'],
  recording: ['recording', '录像'],
  taxonomy: ['uploaded taxonomy', '已上传的分类表'],
  checklist: ['uploaded checklist', '已上传的检查清单'],
  schedule: ['uploaded schedule', '已上传的巡检计划'],
  round: ['round', '巡检'],
  zone: ['zone', '区域'],
  footage: ['retained footage of the round', '仍保留的巡检录像'],
  detection: ['detection for the recording', '检测结果'],
  extraction: ['extraction', '抽取结果'],
  row: ['row', '行'],
  triple: ['triple', '三元组'],
} as const;

export type ResourceType = keyof typeof RESOURCE_NAMES;

/** The message catalog of the server. */
export const messages = defineMessages('server', {
  tokenRequiredForHost: message<{ host: string }>({
    en: (p) =>
      `host ${p.host} is not a loopback address, so the server needs a token: set FEWLABEL_TOKEN`,
    zh: (p) => `${p.host} 不是回环地址，服务器需要访问令牌：请设置 FEWLABEL_TOKEN`,
  }),
  tokenFormat: message({
    en: () => 'expected at least 16 letters, digits or any of _.~-',
    zh: () => '应至少包含 16 个字母、数字或 _.~- 字符',
  }),
  listenFailed: message<{ host: string; port: number; code: string }>({
    en: (p, f) =>
      `cannot listen on ${p.host}, port ${p.port} (${p.code}): set another ${f.option('port')} or ${f.option('host')}`,
    zh: (p, f) =>
      `无法监听 ${p.host} 的端口 ${p.port}（${p.code}）：请更改 ${f.option('port')} 或 ${f.option('host')}`,
  }),
  dataDirectoryFailed: message<{ code: string }>({
    en: (p) => `cannot create the data directory (${p.code})`,
    zh: (p) => `无法创建数据目录（${p.code}）`,
  }),
  databaseLocked: message({
    en: () => 'another server is using this data directory',
    zh: () => '另一个服务器正在使用此数据目录',
  }),
  databaseUnreadable: message<{ reason: string }>({
    en: (p) => `cannot open the database (${p.reason})`,
    zh: (p) => `无法打开数据库（${p.reason}）`,
  }),
  databaseTooNew: message<{ version: number; maxVersion: number }>({
    en: (p) =>
      `the database has version ${p.version}, and this fewlabel reads up to version ${p.maxVersion}: upgrade fewlabel`,
    zh: (p) =>
      `数据库的版本为 ${p.version}，此 fewlabel 最高支持版本 ${p.maxVersion}：请升级 fewlabel`,
  }),
  diskFull: message({
    en: () =>
      "the server's disk is full, so the change was not saved: delete a project or free disk space, then try again",
    zh: () => '服务器的磁盘已满，此次更改未保存：请删除项目或释放磁盘空间后重试',
  }),

  foreignHost: message<{ host: string }>({
    en: (p, f) =>
      `the Host header is ${f.quote(p.host)}, but a server without a token accepts only localhost`,
    zh: (p, f) => `Host 请求头为 ${f.quote(p.host)}，但未设置令牌的服务器只接受 localhost`,
  }),
  foreignOrigin: message({
    en: () => 'requests from other sites are rejected',
    zh: () => '不接受来自其他网站的请求',
  }),
  proxyNeedsToken: message<{ indicator: string }>({
    en: (p) =>
      `this request came through a proxy (${p.indicator}), so it needs a token: restart the server with FEWLABEL_TOKEN set`,
    zh: (p) =>
      `此请求经过了代理（${p.indicator}），因此需要访问令牌：请设置 FEWLABEL_TOKEN 后重启服务器`,
  }),
  invalidToken: message({
    en: () => 'the access token is missing or wrong',
    zh: () => '访问令牌缺失或不正确',
  }),

  unreachable: message({
    en: () => 'the server does not respond: check that it is still running',
    zh: () => '服务器没有响应，请确认它仍在运行',
  }),
  unexpectedResponse: message<{ status: number }>({
    en: (p) => `the request failed with HTTP status ${p.status}`,
    zh: (p) => `请求失败，HTTP 状态码为 ${p.status}`,
  }),
  unknownRoute: message<{ method: string; url: string }>({
    en: (p) => `there is no route ${p.method} ${p.url}`,
    zh: (p) => `不存在路由 ${p.method} ${p.url}`,
  }),
  notFound: message<{ type: ResourceType; id: string }>({
    en: (p, f) => `there is no ${RESOURCE_NAMES[p.type][0]} ${f.quote(p.id)}`,
    zh: (p, f) => `找不到${RESOURCE_NAMES[p.type][1]} ${f.quote(p.id)}`,
  }),
  malformedRequest: message<{ status: number; reason: string }>({
    en: (p) => `the request is malformed (HTTP ${p.status}): ${p.reason}`,
    zh: (p) => `请求的格式有误（HTTP ${p.status}）：${p.reason}`,
  }),
  controlCharacters: message({
    en: () => 'expected no control characters',
    zh: () => '不能包含控制字符',
  }),
  bodyTooLarge: message<{ maxBytes: number }>({
    en: (p, f) => `the JSON body exceeds the limit of ${f.number(p.maxBytes)} bytes`,
    zh: (p, f) => `JSON 请求体超过了 ${f.number(p.maxBytes)} 字节的上限`,
  }),
  uploadTooLarge: message<{ maxMegabytes: number }>({
    en: (p) => `the file exceeds the upload limit of ${p.maxMegabytes} MB`,
    zh: (p) => `文件超过了 ${p.maxMegabytes} MB 的上传上限`,
  }),
  emptyUpload: message({ en: () => 'the file is empty', zh: () => '文件是空的' }),
  uploadInUse: message({
    en: () => 'a job of this project uses this file, so it cannot be changed or deleted',
    zh: () => '本项目的任务使用了这个文件，因此不能更改或删除',
  }),

  jobRunning: message({
    en: () => 'a job of this project is still running: wait for it, or cancel it',
    zh: () => '本项目还有任务在运行：请等待它结束，或取消它',
  }),
  tooManyJobs: message<{ maxCount: number }>({
    en: (p, f) => `the limit of ${f.number(p.maxCount)} queued jobs is reached: try again later`,
    zh: (p, f) => `排队的任务已达 ${f.number(p.maxCount)} 个的上限：请稍后重试`,
  }),
  tooManyRequests: message<{ maxCount: number }>({
    en: (p, f) =>
      `the limit of ${f.number(p.maxCount)} pending requests is reached: try again later`,
    zh: (p, f) => `等待处理的请求已达 ${f.number(p.maxCount)} 个的上限：请稍后重试`,
  }),
  workerExited: message({
    en: () =>
      'the worker process exited before the task finished, possibly because it ran out of memory',
    zh: () => '工作进程在任务完成前退出，可能是内存不足',
  }),
  notTrained: message({
    en: () => 'this project has no model: train one first',
    zh: () => '本项目还没有模型：请先训练',
  }),

  ...hazardMessages,
  ...relationMessages,
  ...videoMessages,
});
