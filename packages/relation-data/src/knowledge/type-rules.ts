// The entity types that each relation may join.
import { labelKey } from '../examples/labels.js';
import { checkList, checkRelationTypes, type RelationTypes } from './records.js';

/** Relations and types are stored as their `labelKey`. */
interface RuleIndex {
  readonly rulesByRelation: Map<string, { head?: string; tail?: string }[]>;
  readonly types: Set<string | undefined>;
}

function getTypeKey(type: string | undefined): string | undefined {
  return type && labelKey(type);
}

function indexRules(list: readonly RelationTypes[]): RuleIndex {
  const index: RuleIndex = { rulesByRelation: new Map(), types: new Set() };
  for (const { relation, headType, tailType } of checkList(list, checkRelationTypes)) {
    const rule = { head: getTypeKey(headType), tail: getTypeKey(tailType) };
    index.rulesByRelation.getOrInsert(labelKey(relation), []).push(rule);
    index.types.add(rule.head).add(rule.tail);
  }
  return index;
}

/** Decides whether a relation may join two entity types. */
export class TypeRules {
  readonly #declared: RuleIndex;
  readonly #observed: RuleIndex;

  /**
   * Indexes the rules.
   *
   * @param declared - The user's rules.
   * @param observed - Rules from training data. They apply only to relations without a declared rule,
   * and only to the types that occur in them.
   * @throws `INVALID_DATA` for a rule without a relation.
   * @example
   * const rules = new TypeRules([{ relation: 'in', tailType: 'city' }], relationTypesOf(examples));
   */
  constructor(declared: readonly RelationTypes[], observed: readonly RelationTypes[] = []) {
    this.#declared = indexRules(declared);
    this.#observed = indexRules(observed);
  }

  /**
   * Tests a relation between two types.
   *
   * @param candidate - The relation and the types. An absent type matches every rule.
   * @returns Whether some rule matches, or the relation has no rules.
   * @example
   * rules.allows({ relation: 'in', headType: 'firm', tailType: 'city' }); // true
   */
  allows(candidate: RelationTypes): boolean {
    const relationKey = labelKey(candidate.relation);
    const declaredRules = this.#declared.rulesByRelation.get(relationKey);
    const rules = declaredRules ?? this.#observed.rulesByRelation.get(relationKey);
    const matchesType = (expected: string | undefined, actual: string | undefined): boolean =>
      !expected ||
      !actual ||
      expected === actual ||
      (!declaredRules && !this.#observed.types.has(actual));
    const [headType, tailType] = [getTypeKey(candidate.headType), getTypeKey(candidate.tailType)];
    return (
      rules?.some(({ head, tail }) => matchesType(head, headType) && matchesType(tail, tailType)) ??
      true
    );
  }
}
