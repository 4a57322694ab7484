// Runs concurrent `hazard learn` commands on one model. Every second round starts with a stale lock.
import { strictEqual } from 'node:assert';
import { mkdirSync, mkdtempSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { HazardModel } from '@fewlabel/hazard-id';
import { openTable } from '@fewlabel/table-io';
import { runCommand, runTrial } from './commands.js';
import { writeReports } from './inputs.js';
import { runCount, tempDirectory } from './settings.js';
import { getHazardTrainArguments } from './write-cases.js';

const [INITIAL_ROW_COUNT, PROCESS_COUNT, ROWS_PER_PROCESS] = [60, 4, 3];
/** At this age, the lock becomes stale while all processes are waiting for it. */
const LOCK_AGE_MS = 2000;

async function runRound(hasStaleLock: boolean): Promise<void> {
  const directory = mkdtempSync(join(tempDirectory, 'race-'));
  await runCommand(getHazardTrainArguments(INITIAL_ROW_COUNT, directory), tempDirectory);
  if (hasStaleLock) {
    const [lock, lockTime] = [
      join(directory, 'model.json.lock'),
      new Date(Date.now() - LOCK_AGE_MS),
    ];
    mkdirSync(lock);
    utimesSync(lock, lockTime, lockTime);
  }
  const tables = Array.from({ length: PROCESS_COUNT }, (_, i) =>
    writeReports(ROWS_PER_PROCESS, 100 * (i + 1)),
  );
  await Promise.all(
    tables.map((table) =>
      runCommand(['hazard', 'learn', table, '--model', directory], tempDirectory),
    ),
  );
  // `unlearn` removes only rows that the model has, so its count shows whether an update was lost.
  const model = await HazardModel.load(directory);
  for (const table of tables)
    strictEqual((await model.unlearn(await openTable(table))).removed, ROWS_PER_PROCESS);
  model.dispose();
}

export async function testRaces(): Promise<object[]> {
  let passedCount = 0;
  for (let round = 0; round < runCount; round++)
    if (await runTrial(`round ${round}`, () => runRound(round % 2 === 1))) passedCount++;
  return [{ roundCount: runCount, processCount: PROCESS_COUNT, passedCount }];
}
