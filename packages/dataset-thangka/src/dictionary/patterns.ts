// The formulaic phrases with which the dictionary states a relation, such as 又作 and 之略.
import type { Relation } from '../relations.js';

/** Particles and verbs of saying, which end a name. */
const NOT_IN_NAMES = '之者也曰云謂故即乃為與而以此其或又亦則皆於于焉矣訛是';
const NAME = `(?:(?![${NOT_IN_NAMES}])\\p{sc=Han}){2,30}`;
const ROMAN = "[\\p{sc=Latin}][\\p{sc=Latin}\\p{M}－'-]+[\\p{sc=Latin}\\p{M}]";
const NUMERAL = '[一二三四五六七八九十]';
const SAYS = '(?:[曰云言作為]|[名稱號][曰為]?)';
const SANSKRIT = '正?梵(?:[語名音][曰云言為]?|[曰云言])';
const TRANSLATES =
  '(?:[舊新又或一義正此]?[譯翻][曰言為作云名]|此[云言翻]|[秦唐漢晉隋梁宋魏華][云言])';

export interface RelationPattern {
  readonly relation: Relation;
  /** Matches a complete clause, and captures the `name` in it. */
  readonly pattern: RegExp;
  /** Whether the name is the head, and the subject the tail. */
  readonly inverted?: boolean;
  /** Whether bare names in the following clauses continue the list. */
  readonly startsList?: boolean;
}

function createClausePattern(before: string, after = '', name = NAME): RegExp {
  return new RegExp(`^(?:${before})(?<name>${name})(?:${after})也?$`, 'u');
}

const MAYBE_ROMAN = `(?:${ROMAN})?`;
const ALSO = '[又或即為是]?';

/** The first that matches a clause decides. */
export const RELATION_PATTERNS: readonly RelationPattern[] = [
  { relation: '梵意译', pattern: createClausePattern(TRANSLATES), startsList: true },
  {
    relation: '梵意译',
    pattern: createClausePattern(`(?:${SANSKRIT})?`, `${MAYBE_ROMAN}之譯[名語]?`),
    inverted: true,
  },
  { relation: '梵音译', pattern: createClausePattern(SANSKRIT, MAYBE_ROMAN) },
  { relation: '梵音译', pattern: createClausePattern(ALSO, '之梵[名語]'), inverted: true },
  { relation: '简称', pattern: createClausePattern(`[常又或]?[略單]${SAYS}`), startsList: true },
  { relation: '简称', pattern: createClausePattern(`具${SAYS}`, MAYBE_ROMAN), inverted: true },
  {
    relation: '简称',
    pattern: createClausePattern(ALSO, `${MAYBE_ROMAN}之略[名稱語]?`),
    inverted: true,
  },
  {
    relation: '别称',
    pattern: createClausePattern(`[又亦或一舊新古俗常正]${SAYS}`, MAYBE_ROMAN),
    startsList: true,
  },
  { relation: '别称', pattern: createClausePattern('密號[曰云為]?|同於') },
  { relation: '别称', pattern: createClausePattern('與', '同') },
  {
    relation: '别称',
    pattern: createClausePattern(ALSO, '之(?:[異別][名稱號譯]|[尊德][號稱]|[新舊][稱譯])'),
  },
  {
    relation: '合称',
    pattern: createClausePattern(ALSO, `之(?:隨?一|第${NUMERAL}+)`, `(?=${NUMERAL})${NAME}`),
  },
  { relation: '合称', pattern: createClausePattern(`[合併並總][稱名][曰為]?(?=${NUMERAL})`) },
  {
    relation: '化身',
    pattern: createClausePattern(
      `(?:.*[為是即乃謂])?`,
      '[之所](?:變?化身|化現|垂迹|教令輪身|忿怒身|變身)',
    ),
    inverted: true,
  },
];

/** 、 separates the names of a list, but not a member from its number. */
export const CLAUSE_BREAK = new RegExp(`[，。；：「」（）]|(?<!(?:^|[，；：])${NUMERAL}+)、`);
/** A headword that counts its members, such as 三寶. */
export const GROUP = new RegExp(`^${NUMERAL}`);
export const BARE_NAME = createClausePattern('', '者?');
/** Clauses that look like a name in a list, but are a category or a cross-reference. */
export const REMARK = /^[見出在有如巴]|[名卷義等譯]$/;
/** A romanised name, optionally after its Chinese form. */
export const ROMANIZATION = new RegExp(
  `^(?<cue>${SANSKRIT}|[又亦或舊新具]?${SAYS}|梵)?(?<name>${NAME})?(?<roman>${ROMAN})$`,
  'u',
);
/** A clause that names its subject before the formulaic phrase. */
export const SUBJECT_AND_REST = new RegExp(
  `^(?:${SANSKRIT})?(?<name>${NAME}?)${MAYBE_ROMAN}者?(?<rest>(?:${TRANSLATES}|[又亦]名|[舊新][曰云]).+)$`,
  'u',
);
/** Such as 二、法寶. A number at the end would make it a citation. */
export const NUMBERED_MEMBER = new RegExp(
  `^十?${NUMERAL}[、者曰名]?(?<name>${NAME})(?<!${NUMERAL})(?<roman>${ROMAN})?也?$`,
  'u',
);
export const JOINED_MEMBERS = new RegExp(`^(${NAME})與(${NAME})(?:之[併並合總]?稱)?也?$`, 'u');
