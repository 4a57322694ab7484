// Assigns sequential ids to keys of three 32-bit integers. Open addressing in one Int32Array, so that
// lookups allocate nothing.
import { mixBits } from '@fewlabel/core';

/** What `get` returns for an unknown key. Ids start at 1. */
export const ABSENT = 0;

/** Each slot holds the key's three integers and its id. */
const SLOT_SIZE = 4;

export class IntHashMap {
  #slots = new Int32Array(SLOT_SIZE * 1024);
  #mask = 1023;
  #size = 0;

  /** The offset of the key's slot, or of the empty slot to insert it in. */
  #findOffset(a: number, b: number, c: number): number {
    const slots = this.#slots;
    for (let slot = mixBits(Math.imul(a, 0x9e3779b1) + b + c); ; slot++) {
      const offset = SLOT_SIZE * (slot & this.#mask);
      if (
        slots[offset + 3] === ABSENT ||
        (slots[offset] === a && slots[offset + 1] === b && slots[offset + 2] === c)
      )
        return offset;
    }
  }

  #setEntry(a: number, b: number, c: number, id: number): void {
    const offset = this.#findOffset(a, b, c);
    this.#slots[offset] = a;
    this.#slots[offset + 1] = b;
    this.#slots[offset + 2] = c;
    this.#slots[offset + 3] = id;
  }

  #grow(): void {
    const oldSlots = this.#slots;
    this.#slots = new Int32Array(2 * oldSlots.length);
    this.#mask = 2 * this.#mask + 1;
    for (let offset = 0; offset < oldSlots.length; offset += SLOT_SIZE) {
      if (oldSlots[offset + 3] !== ABSENT)
        this.#setEntry(
          oldSlots[offset],
          oldSlots[offset + 1],
          oldSlots[offset + 2],
          oldSlots[offset + 3],
        );
    }
  }

  get(a: number, b: number, c = 0): number {
    return this.#slots[this.#findOffset(a, b, c) + 3];
  }

  /** The key's id. A new key gets the next id. */
  getOrInsert(a: number, b: number, c = 0): number {
    const existingId = this.get(a, b, c);
    if (existingId !== ABSENT) return existingId;
    if (2 * ++this.#size > this.#mask) this.#grow();
    this.#setEntry(a, b, c, this.#size);
    return this.#size;
  }
}
