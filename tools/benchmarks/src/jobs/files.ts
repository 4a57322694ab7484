// Reads and writes tables. Each result is a row count.
import { rmSync } from 'node:fs';
import { openTable, writeTable } from '@fewlabel/table-io';
import {
  computeSum,
  measureMedian,
  timeCall,
  timeRepeatedly,
  type Timed,
} from '../harness/timing.js';

export function readRows({ file }: { file: string }): Promise<Timed<number>> {
  return timeRepeatedly(async () => {
    let rowCount = 0;
    for await (const batch of (await openTable(file)).batches()) rowCount += batch.length;
    return rowCount;
  });
}

export async function writeRows({
  file,
  out,
}: {
  file: string;
  out: string;
}): Promise<Timed<number>> {
  const table = await openTable(file);
  const batches = await Array.fromAsync(table.batches(), (batch) =>
    batch.map(({ cells }) => cells),
  );
  return measureMedian(() => {
    rmSync(out, { force: true });
    return timeCall(async () => {
      await writeTable(out, table.columns, batches);
      return computeSum(batches.map(({ length }) => length));
    });
  });
}
