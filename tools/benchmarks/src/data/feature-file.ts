// Feature vectors as raw row-major float32, which numpy.fromfile reads.
import { readFileSync, writeFileSync } from 'node:fs';

export function writeFeatureFile(file: string, features: readonly Float32Array[]): void {
  writeFileSync(file, Buffer.concat(features.map((row) => new Uint8Array(row.slice().buffer))));
}

export function readFeatureFile(file: string, rowCount: number): Float32Array[] {
  const values = new Float32Array(new Uint8Array(readFileSync(file)).buffer);
  const width = values.length / rowCount;
  return Array.from({ length: rowCount }, (_, row) =>
    values.subarray(row * width, (row + 1) * width),
  );
}
