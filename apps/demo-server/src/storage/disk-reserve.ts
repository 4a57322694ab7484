// A file that reserves disk space for the database writes that must succeed on a full disk:
// deletions, and the final status of a job.
import { randomBytes } from 'node:crypto';
import { appendFileSync, rmSync, statSync } from 'node:fs';
import { PRIVATE_FILE_MODE } from '@fewlabel/core';
import { isDiskFull } from '../http/http-error.js';

const RESERVED_BYTES = 2 ** 20;

export class DiskReserve {
  constructor(private readonly file: string) {}

  /** Extends the file to `RESERVED_BYTES`, or as far as the free space allows. */
  refill(): void {
    const missingBytes =
      RESERVED_BYTES - (statSync(this.file, { throwIfNoEntry: false })?.size ?? 0);
    try {
      // Random bytes occupy their full size on a compressing file system too.
      if (missingBytes > 0)
        appendFileSync(this.file, randomBytes(missingBytes), { mode: PRIVATE_FILE_MODE });
    } catch (error) {
      if (!isDiskFull(error)) throw error;
    }
  }

  /** Calls `write`. If the disk is full, releases the reserved space and calls it again. */
  runWrite<Result>(write: () => Result): Result {
    try {
      return write();
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      rmSync(this.file, { force: true });
      try {
        return write();
      } finally {
        this.refill();
      }
    }
  }
}
