// Encodes float32 rows as a NumPy .npy file.

export function encodeNpy(rows: Float32Array, width: number): Buffer {
  const header = `{'descr': '<f4', 'fortran_order': False, 'shape': (${rows.length / width}, ${width}), }`;
  const start = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header.padEnd(117)}\n`, 'latin1');
  return Buffer.concat([start, new Uint8Array(rows.buffer, rows.byteOffset, rows.byteLength)]);
}
