// Classifies the tokens of `splitWords`, and groups those of Chinese and Japanese into whole words.
import { splitWords, UNSPACED } from '../columns/words.js';

/** A word of a script with spaces, or one or two characters of a script without. */
export type TokenKind = 'word' | 'character' | 'pair';

const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');
const FIRST_UNSPACED_CODE = 0x2e80;
const FUNCTION_CHARACTERS =
  '的了未无有在与和及或对为是不等已被把将按于内上下中个处时且并应需没也都从向到';
const NOUN_SUFFIXES =
  '器机箱柜栓室性员罩牌阀证书表品灯间池站车口帽带架线管门物剂区泵罐炉梯栏盒瓶板房库图率度';
const MAX_COMPOUND_LENGTH = 3;

let segmenter: Intl.Segmenter | undefined;

export function getTokenKind(token: string): TokenKind {
  const code = token.charCodeAt(0);
  if (code < FIRST_UNSPACED_CODE) return 'word';
  const isCommonHan = code >= 0x4e00 && code <= 0x9fff;
  if (!isCommonHan && !STARTS_UNSPACED.test(token)) return 'word';
  const isSurrogate = code >= 0xd800 && code < 0xdc00;
  return token.length === (isSurrogate ? 2 : 1) ? 'character' : 'pair';
}

/** ICU splits compounds that are not in its dictionary, such as 灭火|器 and 配|电|箱, so single characters are joined again. */
function segmentRun(run: string): string[] {
  segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' });
  const words: string[] = [];
  let isOpenCompound = false;
  for (const { segment } of segmenter.segment(run)) {
    const previous = words.at(-1) ?? '';
    const isMorpheme = segment.length === 1 && !FUNCTION_CHARACTERS.includes(segment);
    const isSuffix = isMorpheme && previous.length > 1 && NOUN_SUFFIXES.includes(segment);
    if (isSuffix || (isMorpheme && isOpenCompound && previous.length < MAX_COMPOUND_LENGTH))
      words[words.length - 1] += segment;
    else words.push(segment);
    isOpenCompound = isMorpheme && !isSuffix;
  }
  return words;
}

/** Groups the tokens into whole words, each with the index of its first and last token. */
export function* groupTokens(tokens: readonly string[]): Generator<[string, number, number]> {
  for (let index = 0; index < tokens.length; index++) {
    if (getTokenKind(tokens[index]) === 'word') {
      yield [tokens[index], index, index];
      continue;
    }
    // In a run without spaces, characters alternate with pairs.
    let [first, run] = [index, tokens[index]];
    while (index + 2 < tokens.length && getTokenKind(tokens[index + 1]) === 'pair')
      run += tokens[(index += 2)];
    for (const segment of segmentRun(run)) {
      const last = first + 2 * ([...segment].length - 1);
      yield [segment, first, last];
      first = last + 2;
    }
  }
}

/** The lower-case words of a text. Chinese and Japanese are segmented by ICU's dictionary. */
export function segmentWords(text: string): string[] {
  return Array.from(groupTokens(splitWords(text)), ([word]) => word);
}
