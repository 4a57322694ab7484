// Picks a pretrained encoder for the language of some text.

/** The Hugging Face name of the default base-size encoder for each language. */
export const DEFAULT_ENCODERS = {
  english: 'FacebookAI/roberta-base',
  chinese: 'google-bert/bert-base-chinese',
  other: 'FacebookAI/xlm-roberta-base',
};

const MULTILINGUAL_MINI = 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2';
const SMALL_ENCODERS = {
  english: 'sentence-transformers/all-MiniLM-L6-v2',
  chinese: MULTILINGUAL_MINI,
  other: MULTILINGUAL_MINI,
};

export const DEFAULT_ENCODER_SIZES = new Map<string, { layers: number; width: number }>([
  ...Object.values(DEFAULT_ENCODERS).map((name) => [name, { layers: 12, width: 768 }] as const),
  [SMALL_ENCODERS.english, { layers: 6, width: 384 }],
  [MULTILINGUAL_MINI, { layers: 12, width: 384 }],
]);

const MAX_SAMPLED_TEXTS = 500;

function detectLanguage(texts: readonly string[]): keyof typeof DEFAULT_ENCODERS {
  const stride = Math.ceil(texts.length / MAX_SAMPLED_TEXTS);
  const sample = texts.filter((_, index) => index % stride === 0).join(' ');
  const countMatches = (pattern: RegExp): number => sample.match(pattern)?.length ?? 0;
  const [han, words] = [countMatches(/\p{sc=Han}/gu), countMatches(/(?:(?!\p{sc=Han})\p{L})+/gu)];
  const kana = countMatches(/[\p{sc=Hiragana}\p{sc=Katakana}]/gu);
  if (han > words) return kana < han / 10 ? 'chinese' : 'other';
  const commonEnglish = countMatches(/\b(?:the|of|and|to|is|was|for|with|by|that|from|has|at)\b/gi);
  const isEnglish = commonEnglish > words / 20 && han < words / 5;
  return isEnglish ? 'english' : 'other';
}

/**
 * Selects a pretrained encoder by the language of up to 500 of the texts.
 *
 * @param texts - The texts to be encoded.
 * @param size - A `small` encoder trains in minutes on a CPU, and is less accurate.
 * @returns A name on Hugging Face.
 * @example
 * defaultEncoderFor(['The fire was caused by a fault.']); // 'FacebookAI/roberta-base'
 */
export function defaultEncoderFor(
  texts: readonly string[],
  size: 'base' | 'small' = 'base',
): string {
  return (size === 'small' ? SMALL_ENCODERS : DEFAULT_ENCODERS)[detectLanguage(texts)];
}
