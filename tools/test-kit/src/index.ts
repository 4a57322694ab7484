export { runFfmpeg, wrapFfmpeg } from './ffmpeg.js';
export { describeModelContract, type ModelContract } from './model-contract.js';
export { expectClose } from './numbers.js';
export { createSuiteDirectory, createTempDirectory } from './temp-directory.js';
export { RUNS_SLOW_TESTS, slowTest } from './slow-tests.js';
