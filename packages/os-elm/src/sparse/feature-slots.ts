// Numbers the features that occur consecutively, so that a weight table has no row for an unused hash bucket.

const INITIAL_CAPACITY = 4096;

export class FeatureSlots {
  /** The number of slots that have been assigned. A slot is never reused. */
  size = 0;
  /** By feature, 1 + its slot, or 0. */
  readonly #slots: Int32Array;
  /** These two are by slot. */
  #features = new Int32Array(INITIAL_CAPACITY);
  #rowCounts = new Int32Array(INITIAL_CAPACITY);

  constructor(featureCount: number) {
    this.#slots = new Int32Array(featureCount);
  }

  /** Returns −1 for a feature that no row has had. */
  findSlot(feature: number): number {
    return (this.#slots[feature] ?? 0) - 1;
  }

  countRows(feature: number): number {
    const slot = this.#slots[feature];
    return slot > 0 ? this.#rowCounts[slot - 1] : 0;
  }

  #reserveSlots(count: number): void {
    if (count <= this.#features.length) return;
    const [features, rowCounts] = [new Int32Array(2 * count), new Int32Array(2 * count)];
    features.set(this.#features);
    rowCounts.set(this.#rowCounts);
    this.#features = features;
    this.#rowCounts = rowCounts;
  }

  /** Counts a row, and returns the slots of its features. */
  addRow(features: Int32Array): Int32Array {
    this.#reserveSlots(this.size + features.length);
    const slots = this.#slots;
    const rowCounts = this.#rowCounts;
    const rowSlots = new Int32Array(features.length);
    for (let at = 0; at < features.length; at++) {
      let slot = slots[features[at]];
      if (slot === 0) {
        this.#features[this.size] = features[at];
        slot = slots[features[at]] = ++this.size;
      }
      rowSlots[at] = slot - 1;
      rowCounts[slot - 1]++;
    }
    return rowSlots;
  }

  removeRow(rowSlots: Int32Array): void {
    for (let at = 0; at < rowSlots.length; at++) this.#rowCounts[rowSlots[at]]--;
  }

  getFeatures(rowSlots: Int32Array): Int32Array {
    const slotFeatures = this.#features;
    const features = new Int32Array(rowSlots.length);
    for (let at = 0; at < features.length; at++) features[at] = slotFeatures[rowSlots[at]];
    return features;
  }

  /** The slots of the features that some row has, in increasing order of feature. */
  listUsedSlots(): Int32Array {
    return this.#slots
      .filter((slot) => slot > 0 && this.#rowCounts[slot - 1] > 0)
      .map((slot) => slot - 1);
  }
}
