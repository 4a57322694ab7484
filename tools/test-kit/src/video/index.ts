export { encodeNpy } from './npy-file.js';
export { TestRedis } from './redis-server.js';
export { WorkerProcess, type WorkerEvent } from './worker-process.js';
export { TestRtspServer } from './rtsp-server.js';
