// The relations that a classifier's labels name, without the direction that SemEval writes into a label.
import { labelKey } from '@fewlabel/relation-data';
import type { ClassList } from '../classifier/class-list.js';

/** SemEval writes the direction into the label, as in Cause-Effect(e2,e1). */
const DIRECTED_LABEL = /^(.+?)\s*\(\s*e([12])\s*,\s*e[12]\s*\)$/i;

/**
 * Separates a label's relation from the direction that SemEval writes into it.
 *
 * @param label - Any label.
 * @returns The relation, and whether it runs from the example's `t` to its `h`.
 * @example
 * readLabel('Cause-Effect(e2,e1)'); // { relation: 'Cause-Effect', reversed: true }
 */
export function readLabel(label: string): { relation: string; reversed: boolean } {
  const [, relation = label, first] = DIRECTED_LABEL.exec(label) ?? [];
  return { relation, reversed: first === '2' };
}

export class PairClasses {
  /** The distinct relations, in the order of their first labels. */
  readonly relations: readonly string[];
  /** For each label, its relation and direction, or `undefined` for "no relation". */
  readonly directedRelations: readonly (ReturnType<typeof readLabel> | undefined)[];

  constructor(readonly labels: ClassList) {
    const relationsByKey = new Map<string, string>();
    this.directedRelations = labels.names.map((label) => {
      if (labels.isNoRelation(label)) return undefined;
      const { relation, reversed } = readLabel(label);
      return { relation: relationsByKey.getOrInsert(labelKey(relation), relation), reversed };
    });
    this.relations = [...relationsByKey.values()];
  }

  /** The relation that `name` means, in any case or spacing. */
  findRelation(name: string): string | undefined {
    return this.relations.find((relation) => labelKey(relation) === labelKey(name));
  }
}
