// The ten relations. Each says what the tail is to the head.

/** One relation of the schema. */
export interface RelationDefinition {
  /** The label, in simplified Chinese. */
  readonly name: string;
  /** The English name, which is also accepted as a label. */
  readonly english: string;
  /** What the tail is to the head. */
  readonly definition: string;
  /** Whether it holds from tail to head as well. */
  readonly symmetric: boolean;
  /** The script that a tail is expected in. Sanskrit and Tibetan may be romanised. */
  readonly tailScript: 'chinese' | 'sanskrit' | 'tibetan';
}

/** The ten relations, with their definitions. */
export const RELATIONS = [
  {
    name: '梵文',
    english: 'sanskrit_name',
    definition: 'The tail is the head in Sanskrit.',
    symmetric: false,
    tailScript: 'sanskrit',
  },
  {
    name: '梵音译',
    english: 'sanskrit_transliteration',
    definition: "The tail gives the sound of the head's Sanskrit name in Chinese characters.",
    symmetric: false,
    tailScript: 'chinese',
  },
  {
    name: '梵意译',
    english: 'sanskrit_translation',
    definition: "The tail gives the meaning of the head's Sanskrit name in Chinese.",
    symmetric: false,
    tailScript: 'chinese',
  },
  {
    name: '藏文',
    english: 'tibetan_name',
    definition: 'The tail is the head in Tibetan.',
    symmetric: false,
    tailScript: 'tibetan',
  },
  {
    name: '藏音译',
    english: 'tibetan_transliteration',
    definition: "The tail gives the sound of the head's Tibetan name in Chinese characters.",
    symmetric: false,
    tailScript: 'chinese',
  },
  {
    name: '藏意译',
    english: 'tibetan_translation',
    definition: "The tail gives the meaning of the head's Tibetan name in Chinese.",
    symmetric: false,
    tailScript: 'chinese',
  },
  {
    name: '别称',
    english: 'alias',
    definition: 'The tail is another name or spelling of the head.',
    symmetric: true,
    tailScript: 'chinese',
  },
  {
    name: '简称',
    english: 'abbreviation',
    definition: 'The tail is a short form of the head.',
    symmetric: false,
    tailScript: 'chinese',
  },
  {
    name: '合称',
    english: 'collective_name',
    definition: 'The tail names a group of which the head is a member.',
    symmetric: false,
    tailScript: 'chinese',
  },
  {
    name: '化身',
    english: 'emanation',
    definition: 'The tail is an emanation or incarnation of the head.',
    symmetric: false,
    tailScript: 'chinese',
  },
] as const satisfies readonly RelationDefinition[];

/** The label of a pair between which a sentence states none of the ten relations. */
export const NO_RELATION = 'NA';

/** The name of one of the ten relations. */
export type Relation = (typeof RELATIONS)[number]['name'];
/** A relation, or `NA`. */
export type Label = Relation | typeof NO_RELATION;

export const RELATION_NAMES: readonly Relation[] = RELATIONS.map(({ name }) => name);
/** The names of the ten relations, then `NA`. */
export const LABELS: readonly Label[] = [...RELATION_NAMES, NO_RELATION];

export function findDefinition(label: Label): RelationDefinition | undefined {
  return RELATIONS.find(({ name }) => name === label);
}
