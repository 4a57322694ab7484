// Epochs of the video paper recipe, on features in .npy files.
import { ActionModel, type VideoExample } from '@fewlabel/cvae-loc';
import { computeMedian, type Timed } from '../harness/timing.js';

/** `seconds` is the median time of an epoch, and `result` is the number of epochs timed. */
export async function timeEpochs({
  examples,
  epochs,
}: {
  examples: VideoExample[];
  epochs: number;
}): Promise<Timed<number>> {
  const startTimes: number[] = [];
  await ActionModel.train(examples, {
    recipe: 'paper',
    // An epoch is timed until the start of the next, so one more is needed.
    epochs: epochs + 1,
    onProgress({ stageDetail, done, total = 0 }) {
      if (stageDetail.code.startsWith('action.training') && done % (total / (epochs + 1)) === 0)
        startTimes.push(performance.now());
    },
  });
  const durations = startTimes.slice(1).map((time, i) => (time - startTimes[i]) / 1000);
  if (durations.length < epochs)
    throw new Error(
      `expected ${epochs} epochs in the progress events, but got ${durations.length}`,
    );
  return { seconds: computeMedian(durations), result: durations.length };
}
