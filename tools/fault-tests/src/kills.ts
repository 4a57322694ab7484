// Signals each command, checks its outputs, and runs it again.
import { deepStrictEqual } from 'node:assert';
import { rmSync, watch } from 'node:fs';
import { join } from 'node:path';
import { Random } from '@fewlabel/core';
import { runCommand, runTrial, startCommand, type CommandResult } from './commands.js';
import { runCount, seed, tempDirectory } from './settings.js';
import { assertAtomicOutputs, assertNoStaleFiles, takeSnapshot } from './snapshot.js';
import { createWriteCases, type WriteCase } from './write-cases.js';

const MAX_FILE_EVENTS = 6;

/** Writing is a small fraction of the run time, so half of the signals follow a file system event instead of a timer. */
async function runAndSignal(
  { args, seconds, after }: WriteCase,
  directory: string,
  signal: NodeJS.Signals,
  random: Random,
): Promise<CommandResult> {
  const { child, result } = startCommand(args, directory);
  if (random.uniform() < 0.5) {
    const timer = setTimeout(() => child.kill(signal), 1000 * seconds * random.uniform());
    return result.finally(() => clearTimeout(timer));
  }
  let remainingEvents = 1 + random.integer(MAX_FILE_EVENTS);
  const subdirectory = 'model' in after ? 'model' : 'corpus/corpus.json' in after ? 'corpus' : '';
  const watcher = watch(
    join(directory, subdirectory),
    () => --remainingEvents === 0 && child.kill(signal),
  );
  return result.finally(() => watcher.close());
}

export async function testKills(): Promise<object[]> {
  const rows = [];
  for await (const writeCase of createWriteCases()) {
    const { name, args, before, after } = writeCase;
    const random = new Random(seed);
    let [signalCount, duringWriteCount, passedCount] = [0, 0, 0];
    while (signalCount < runCount) {
      const directory = await writeCase.prepareDirectory(tempDirectory);
      const signal = signalCount % 4 === 3 ? 'SIGINT' : 'SIGKILL';
      const wasInterrupted =
        (await runAndSignal(writeCase, directory, signal, random)).status !== 0;
      if (wasInterrupted) signalCount++;
      const passed = await runTrial(`${name}, ${signal}`, async () => {
        const actual = await takeSnapshot(directory);
        if (Object.keys(actual).some((file) => !(file in after))) duringWriteCount++;
        assertAtomicOutputs(actual, before, after);
        if (signal === 'SIGINT') assertNoStaleFiles(actual, after);
        if (wasInterrupted) await runCommand(args, directory);
        deepStrictEqual(await takeSnapshot(directory), after);
      });
      if (passed && wasInterrupted) passedCount++;
      rmSync(directory, { recursive: true });
    }
    rows.push({ command: name, signalCount, duringWriteCount, passedCount });
  }
  return rows;
}
