// The classes of a model. Labels match in any case or spacing.
import { FewlabelError } from '@fewlabel/core';
import { createNoRelationPredicate, labelKey } from '@fewlabel/relation-data';
import * as z from 'zod';
import { messages } from '../messages.js';

const MAX_CLASSES = 2000;

/** One label or several, as a list. */
export const negativeLabelOption = z
  .union([z.string().min(1), z.array(z.string().min(1)).readonly()])
  .default([])
  .transform((value): string[] => [value].flat());

/** Rejects a declared label that is not among `labels`, as a typing error would change the scores. */
export function checkNegativeLabels(
  negativeLabels: readonly string[],
  labels: readonly string[],
): void {
  if (negativeLabels.length === 0) return;
  const distinct = [...new Set(labels)];
  const keys = new Set(distinct.map(labelKey));
  const label = negativeLabels.find((declared) => !keys.has(labelKey(declared)));
  if (label !== undefined)
    throw new FewlabelError(
      'INVALID_OPTION',
      messages.unknownOptionLabel({ option: 'negativeLabel', label, labels: distinct }),
    );
}

export class ClassList {
  readonly #indices: Map<string, number>;
  /** True for the standard forms of "no relation", such as NA, and for `negativeLabels`. */
  readonly isNoRelation: (label: string) => boolean;
  /** The index of the first class that means "no relation", or −1. */
  readonly noRelation: number;

  constructor(
    readonly names: readonly string[],
    readonly negativeLabels: readonly string[] = [],
  ) {
    this.#indices = new Map(names.map((name, index) => [labelKey(name), index]));
    this.isNoRelation = createNoRelationPredicate(negativeLabels);
    this.noRelation = names.findIndex((name) => this.isNoRelation(name));
  }

  /** Creates a class for each distinct label, named by its first occurrence. */
  static fromLabels(labels: readonly string[], negativeLabels: readonly string[]): ClassList {
    const namesByKey = new Map(
      [...new Set(labels)].reverse().map((label) => [labelKey(label), label]),
    );
    const names = [...namesByKey.values()].sort();
    if (names.length < 2)
      throw new FewlabelError('INVALID_DATA', messages.singleLabel({ label: names[0] }));
    if (names.length > MAX_CLASSES)
      throw new FewlabelError(
        'LIMIT_EXCEEDED',
        messages.tooManyLabels({ labelCount: names.length, maxLabels: MAX_CLASSES }),
      );
    return new ClassList(names, negativeLabels);
  }

  /** Counts the occurrences of each class in `indices`. */
  countClasses(indices: readonly number[]): number[] {
    const counts = this.names.map(() => 0);
    for (const index of indices) counts[index]++;
    return counts;
  }

  /** Returns −1 for an unknown label. Any form of "no relation" finds the model's class for it. */
  findIndex(label: string): number {
    return this.#indices.get(labelKey(label)) ?? (this.isNoRelation(label) ? this.noRelation : -1);
  }
}
