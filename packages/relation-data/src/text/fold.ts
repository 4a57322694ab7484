// Folds each character so that the surface forms of a name compare equal.
import { Converter } from 'opencc-js/t2cn';
import { UNSPACED } from './words.js';

/** A character's role in tokenization. */
export const CHARACTER_CLASS = {
  other: 0,
  space: 1,
  letter: 2,
  unspaced: 3,
  mark: 4,
  invisible: 5,
} as const;

export interface FoldedCharacter {
  readonly folded: string;
  readonly characterClass: number;
}

const CONFUSABLES: readonly (readonly [RegExp, string])[] = [
  [/[‘’ʼ]/, "'"],
  [/[‐‑–]/, '-'],
  [/[•‧・･]/, '·'],
  [/[ς]/, 'σ'],
  [/\p{Default_Ignorable_Code_Point}/u, ''],
];

/** Pairs of a variant that OpenCC does not convert and its standard form. */
const VARIANTS = new Map(
  '毘毗 徧遍 盋钵 呪咒 竝并 麤粗 麁粗 脇胁 淸清 靑青 陁陀 廻回 疎疏 虗虚 燄焰 暎映 皷鼓 兎兔 劒剑 慙惭 犂犁 棃梨 黙默 徳德 尙尚'
    .split(' ')
    .map(([variant, standard]) => [variant, standard]),
);

let converters: ((text: string) => string)[] | undefined;
const bmpCache = new Array<FoldedCharacter | undefined>(0x10000).fill(undefined);
const supplementaryCache = new Map<number, FoldedCharacter>();

/** Converts to simplified Chinese one character at a time, so that the result is independent of context. */
function simplifyCharacter(character: string): string {
  converters ??= (['tw', 'hk'] as const).map((from) => Converter({ from, to: 'cn' }));
  const seen = new Set<string>();
  while (!seen.has(character)) {
    seen.add(character);
    character = converters.reduce(
      (text, convert) => convert(text),
      VARIANTS.get(character) ?? character,
    );
  }
  return character;
}

function classifyCharacter(folded: string): number {
  if (folded === '') return CHARACTER_CLASS.invisible;
  if (/^\s+$/.test(folded)) return CHARACTER_CLASS.space;
  if (/^\p{M}/u.test(folded)) return CHARACTER_CLASS.mark;
  if (UNSPACED.test(folded)) return CHARACTER_CLASS.unspaced;
  return /^[\p{L}\p{N}]/u.test(folded) ? CHARACTER_CLASS.letter : CHARACTER_CLASS.other;
}

function computeFolding(codePoint: number): FoldedCharacter {
  const character = String.fromCodePoint(codePoint);
  const normalized = CONFUSABLES.reduce(
    (text, [pattern, replacement]) => text.replace(pattern, replacement),
    // NFKD would expand a symbol such as ™ to letters, which would join the preceding word.
    /\p{So}/u.test(character) ? character : character.normalize('NFKD').toLowerCase(),
  );
  return {
    folded: normalized.replace(/\p{sc=Han}/gu, simplifyCharacter),
    characterClass: classifyCharacter(normalized),
  };
}

export function foldCharacter(codePoint: number): FoldedCharacter {
  if (codePoint <= 0xffff) return (bmpCache[codePoint] ??= computeFolding(codePoint));
  const folding = supplementaryCache.get(codePoint) ?? computeFolding(codePoint);
  supplementaryCache.set(codePoint, folding);
  return folding;
}
