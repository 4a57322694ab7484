// The public interface of @fewlabel/video-queue.
export type { JobReport, QueueOptions, WorkerOptions } from './options.js';
export { VideoQueue } from './video-queue.js';
export { runWorker } from './worker.js';
