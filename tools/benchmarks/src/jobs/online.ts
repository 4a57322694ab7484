// Extreme learning machines on a numeric table. Each result is the test accuracy.
import { readNumericRows, sliceRows } from '../data/tables.js';
import { measureMedian, timeCall, timeRepeatedly, type Timed } from '../harness/timing.js';
import {
  computeAccuracy,
  learnRemainingRows,
  trainElm,
  trainHiOsElm,
  type ElmOptions,
} from '../hazard/elm.js';

const RIDGE = 0.1;

export interface OnlineTask {
  readonly train: string;
  readonly test: string;
  readonly nodeCount: number;
  readonly initialRowCount: number;
  readonly blockSize: number;
  readonly lazy?: boolean;
}

function toElmOptions(task: OnlineTask): ElmOptions {
  return { ...task, getBlockSize: () => task.blockSize, seed: 0 };
}

/** `seconds` is the time per row. */
export async function learnRows(task: OnlineTask): Promise<Timed<number>> {
  const [data, options] = [await readNumericRows(task.train), toElmOptions(task)];
  const { seconds, result } = await measureMedian(async () => {
    const model = await trainElm(sliceRows(data, 0, task.initialRowCount), options, RIDGE);
    return timeCall(() => learnRemainingRows(model, data, options));
  });
  return {
    seconds: seconds / (data.inputs.rows - task.initialRowCount),
    result: await computeAccuracy(result, await readNumericRows(task.test)),
  };
}

export async function trainPaperRecipe(task: OnlineTask): Promise<Timed<number>> {
  const data = await readNumericRows(task.train);
  const { seconds, result } = await timeRepeatedly(() => trainHiOsElm(data, toElmOptions(task)));
  return { seconds, result: await computeAccuracy(result, await readNumericRows(task.test)) };
}
