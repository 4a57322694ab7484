// Gives a long command a checkpoint directory from which it can resume.
import { existsSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { FewlabelError, removeCheckpoints, type RunControls } from '@fewlabel/core';
import { messages } from './messages.js';
import { clearProgress, createRunControls, printWarning } from './terminal.js';

/** Removes the checkpoints only after `work` has stored its result. The default directory is `<out>.checkpoints`. */
export async function withCheckpoints<Result>(
  out: string,
  checkpointDirectory: string | undefined,
  work: (controls: RunControls & { checkpoints: string }) => Promise<Result>,
): Promise<Result> {
  const checkpoints = resolve(checkpointDirectory ?? `${resolve(out)}.checkpoints`);
  if (`${checkpoints}${sep}`.startsWith(`${resolve(out)}${sep}`))
    throw new FewlabelError(
      'INVALID_OPTION',
      messages.checkpointsInsideOutput({ checkpoints, out }),
    );
  const result = await work({ checkpoints, ...createRunControls() }).catch((error) => {
    clearProgress();
    if (existsSync(checkpoints)) printWarning(messages.checkpointsRetained({ checkpoints }));
    throw error;
  });
  await removeCheckpoints(checkpoints);
  return result;
}
