// The errors, notices and progress stages of this package, in English and Chinese.
import { defineMessages, message, type Message } from '@fewlabel/core/messages';

/** `server` is a host and port, and `cause` is the Redis client's text without the password. */
type ServerError = { server: string; cause: string };
type Workers = { server: string; directory: string };

/** The message factories of @fewlabel/video-queue. Their codes start with `queue.`. */
export const messages = defineMessages('queue', {
  runningJob: message<{ kind: string }>({
    en: (p) => `running a ${p.kind} job`,
    zh: (p) => `正在运行 ${p.kind} 任务`,
  }),
  invalidUrl: message({
    en: () =>
      'the queue must be a URL such as redis://:password@host:6379/0, or rediss:// for TLS; in a password, write / ? and # as %2F %3F and %23',
    zh: () =>
      '队列必须是 redis://:password@host:6379/0 这样的 URL，TLS 使用 rediss://；密码中的 / ? # 请写作 %2F %3F %23',
  }),
  connectionFailed: message<ServerError>({
    en: (p) => `cannot use Redis at ${p.server}: ${p.cause}`,
    zh: (p) => `无法使用 ${p.server} 上的 Redis：${p.cause}`,
  }),
  commandFailed: message<ServerError>({
    en: (p) => `a command to Redis at ${p.server} failed: ${p.cause}`,
    zh: (p) => `发往 ${p.server} 上 Redis 的命令失败：${p.cause}`,
  }),
  retryingRedis: message<ServerError>({
    en: (p) => `Redis at ${p.server}: ${p.cause}. Retrying`,
    zh: (p) => `${p.server} 上的 Redis：${p.cause}。正在重试`,
  }),
  redisUnresponsive: message<{ server: string }>({
    en: (p) => `Redis at ${p.server} does not respond`,
    zh: (p) => `${p.server} 上的 Redis 没有响应`,
  }),
  redisRecovered: message({ en: () => 'Redis responds again', zh: () => 'Redis 已恢复响应' }),
  noWorker: message<Workers>({
    en: (p) =>
      `no worker is connected to ${p.server} for the shared directory ${p.directory}; start one with "fewlabel worker"`,
    zh: (p) =>
      `没有工作进程为共享目录 ${p.directory} 连接到 ${p.server}；请用 "fewlabel worker" 启动一个`,
  }),
  workerConnected: message({ en: () => 'a worker has connected', zh: () => '已有工作进程连接' }),
  waiting: message<{ cause: Message; seconds: number }>({
    en: (p, f) => `${f.message(p.cause)}. Waiting up to ${p.seconds} s`,
    zh: (p, f) => `${f.message(p.cause)}。最多等待 ${p.seconds} 秒`,
  }),
  timedOut: message<{ cause: Message; seconds: number }>({
    en: (p, f) =>
      `${f.message(p.cause)}. Timed out after ${p.seconds} s (${f.option('waitSeconds')}); finished jobs are cached for the next run`,
    zh: (p, f) =>
      `${f.message(p.cause)}。等待 ${p.seconds} 秒后超时（${f.option('waitSeconds')}）；已完成的任务已缓存，供下次运行使用`,
  }),
  queueClosed: message({ en: () => 'the queue is closed', zh: () => '队列已关闭' }),
  workerFailed: message<{ host: string; cause: Message }>({
    en: (p, f) => `the worker on ${p.host} failed: ${f.message(p.cause)}`,
    zh: (p, f) => `${p.host} 上的工作进程失败：${f.message(p.cause)}`,
  }),
  jobStalled: message<{ count: number }>({
    en: (p) => `the worker crashed or hung in each of ${p.count} attempts to process the file`,
    zh: (p) => `处理该文件的 ${p.count} 次尝试中，工作进程均崩溃或无响应`,
  }),
  sharedDirectoryUnusable: message<{ systemCode: string }>({
    en: (p, f) => `${f.option('shared')} must be an existing, writable directory (${p.systemCode})`,
    zh: (p, f) => `${f.option('shared')} 必须是已存在且可写的目录（${p.systemCode}）`,
  }),
  outsideSharedDirectory: message<{ path: string; directory: string }>({
    en: (p, f) =>
      `${p.path} is outside the shared directory ${p.directory}; set ${f.option('shared')} to a directory that contains the videos, the cache and any backbone`,
    zh: (p, f) =>
      `${p.path} 不在共享目录 ${p.directory} 之内；请将 ${f.option('shared')} 设为包含视频、缓存和骨干网络的目录`,
  }),
});
