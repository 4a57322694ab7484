// Runs each command on a small disk, doubling the free space until the command succeeds.
import { deepStrictEqual, match, strictEqual } from 'node:assert';
import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runTrial, startCommand } from './commands.js';
import { smallDiskDirectory } from './settings.js';
import { assertAtomicOutputs, assertNoStaleFiles, takeSnapshot } from './snapshot.js';
import { createWriteCases, type WriteCase } from './write-cases.js';

const MAX_DISK_BYTES = 64e6;
const PAGE_BYTES = 4096;

/** Returns whether the command ran out of space. */
async function runWithFreeSpace(
  writeCase: WriteCase,
  disk: string,
  freeBytes: number,
): Promise<boolean> {
  const [directory, paddingFile] = [
    await writeCase.prepareDirectory(disk),
    join(disk, `padding-${process.pid}`),
  ];
  try {
    const { bavail, bsize } = statfsSync(disk);
    writeFileSync(paddingFile, Buffer.alloc(bavail * bsize - freeBytes));
    const { status, stderr } = await startCommand(writeCase.args, directory).result;
    const actual = await takeSnapshot(directory);
    if (status === 0) {
      deepStrictEqual(actual, writeCase.after);
      return false;
    }
    strictEqual(status, 1, stderr);
    match(stderr, /^error: .*ENOSPC/m);
    assertAtomicOutputs(actual, writeCase.before, writeCase.after);
    assertNoStaleFiles(actual, writeCase.before);
    return true;
  } finally {
    for (const path of [directory, paddingFile]) rmSync(path, { recursive: true, force: true });
  }
}

export async function testFullDisk(): Promise<object[]> {
  const disk = smallDiskDirectory;
  if (disk === undefined) return [{ skipped: 'this suite requires --disk' }];
  const { blocks, bsize } = statfsSync(disk);
  if (blocks * bsize > MAX_DISK_BYTES)
    throw new Error(
      `--disk must be a file system of at most ${MAX_DISK_BYTES} bytes, but ${disk} has ${blocks * bsize}`,
    );
  const rows = [];
  for await (const writeCase of createWriteCases()) {
    let [trialCount, passedCount, isFull] = [0, 0, true];
    for (
      let freeBytes = 0;
      isFull && freeBytes < blocks * bsize;
      freeBytes = 2 * freeBytes + PAGE_BYTES
    ) {
      const passed = await runTrial(`${writeCase.name}, ${freeBytes} bytes free`, async () => {
        isFull = await runWithFreeSpace(writeCase, disk, freeBytes);
      });
      if (isFull) trialCount++;
      if (isFull && passed) passedCount++;
    }
    rows.push({ command: writeCase.name, trialCount, passedCount });
  }
  return rows;
}
