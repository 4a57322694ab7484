// An encoder's training steps and prediction on WebGPU, against PyTorch on the same GPU.
import { Random } from '@fewlabel/core';
import { checkRuntime } from '@fewlabel/nn-runtime';
import { runJob, runPeerJob } from '../harness/processes.js';
import { isSelected, selectPeers } from '../harness/settings.js';
import type { Rows } from '../reporting/values.js';
import { createComparisonRows } from './comparison.js';

const ENCODER_SIZES = {
  MiniLM: { layerCount: 6, width: 384 },
  base: { layerCount: 12, width: 768 },
};
const WORKLOADS = [
  { name: 'a LoRA step', job: 'timeSteps', peerJob: 'time_steps', sentenceCount: 30 * 16 },
  {
    name: '1,000 sentences',
    job: 'timePrediction',
    peerJob: 'time_prediction',
    sentenceCount: 1000,
  },
];

export async function* compareGpu(): Rows {
  const { works, reason } = await checkRuntime('webgpu');
  if (!works) throw new Error(`speed/gpu needs a GPU: ${reason?.text}`);
  for (const [encoder, size] of Object.entries(ENCODER_SIZES)) {
    for (const { name, job, peerJob, sentenceCount } of WORKLOADS) {
      if (!isSelected(`${encoder}, ${name}`)) continue;
      const random = new Random(0);
      const input = {
        ...size,
        lengths: Array.from({ length: sentenceCount }, () => 12 + random.integer(33)),
      };
      const peers = selectPeers(['PyTorch, bfloat16']).map((peer) => ({
        ...runPeerJob('gpu', peerJob, input),
        name: peer,
      }));
      for (const precision of ['float32', 'float16']) {
        const run = runJob('gpu', job, { ...input, engine: { device: 'webgpu', precision } });
        yield* createComparisonRows(`${encoder}, ${name}, ${precision}`, run, peers);
      }
    }
  }
}
