// Reads the fields of a FlatBuffers table by their index in its schema.
import { FewlabelError } from '@fewlabel/core';
import { ByteBuffer } from 'flatbuffers';
import { messages } from '../messages.js';

export class FlatTable {
  private constructor(
    private readonly buffer: ByteBuffer,
    private readonly start: number,
  ) {}

  static readRoot(bytes: Uint8Array, identifier: string): FlatTable {
    const buffer = new ByteBuffer(bytes);
    if (!buffer.__has_identifier(identifier))
      throw new FewlabelError('INVALID_MODEL', messages.wrongFileIdentifier({ identifier }));
    return new FlatTable(buffer, buffer.__indirect(0));
  }

  #findField(field: number): number | undefined {
    const offset = this.buffer.__offset(this.start, 4 + 2 * field);
    return offset === 0 ? undefined : this.start + offset;
  }

  readByte(field: number): number {
    const position = this.#findField(field);
    return position ? this.buffer.readInt8(position) : 0;
  }

  readInteger(field: number, defaultValue = 0): number {
    const position = this.#findField(field);
    return position ? this.buffer.readInt32(position) : defaultValue;
  }

  readTable(field: number): FlatTable | undefined {
    const position = this.#findField(field);
    return position ? new FlatTable(this.buffer, this.buffer.__indirect(position)) : undefined;
  }

  #findVector(field: number, itemBytes: number): [start: number, end: number] {
    const position = this.#findField(field);
    if (!position) return [0, 0];
    const start = this.buffer.__vector(position);
    const end = start + itemBytes * this.buffer.__vector_len(position);
    if (!(start <= end && end <= this.buffer.capacity()))
      throw new FewlabelError(
        'INVALID_MODEL',
        messages.fileTruncated({ end, size: this.buffer.capacity() }),
      );
    return [start, end];
  }

  /** A copy of a vector's bytes, aligned for any typed array. */
  readBytes(field: number, itemBytes = 1): ArrayBuffer {
    return new Uint8Array(this.buffer.bytes().subarray(...this.#findVector(field, itemBytes)))
      .buffer;
  }

  readIntegers(field: number): number[] {
    return [...new Int32Array(this.readBytes(field, 4))];
  }

  readTables(field: number): FlatTable[] {
    const [start, end] = this.#findVector(field, 4);
    return Array.from(
      { length: (end - start) / 4 },
      (_, i) => new FlatTable(this.buffer, this.buffer.__indirect(start + 4 * i)),
    );
  }
}
