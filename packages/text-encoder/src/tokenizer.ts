// Text to token ids.
/* eslint-disable fewlabel/vocabulary -- WordPiece is the name of BERT's tokenization algorithm */
import { FewlabelError } from '@fewlabel/core';
import { Tokenizer } from '@huggingface/tokenizers';
import * as z from 'zod';
import { messages } from './messages.js';

/** From tokenizer_config.json. */
export const tokenizerSettingsSchema = z.object({
  do_lower_case: z.boolean().nullish(),
  strip_accents: z.boolean().nullish(),
  tokenize_chinese_chars: z.boolean().nullish(),
});

/** The tokenizer.json that matches an older model's vocab.txt. */
export function createWordPieceDefinition(
  vocabulary: string,
  settings: z.output<typeof tokenizerSettingsSchema>,
): string {
  const tokens = vocabulary.replace(/\r?\n$/, '').split(/\r?\n/);
  const findToken = (token: string): [string, number] => [token, tokens.indexOf(token)];
  return JSON.stringify({
    added_tokens: [],
    normalizer: {
      type: 'BertNormalizer',
      clean_text: true,
      handle_chinese_chars: settings.tokenize_chinese_chars ?? true,
      strip_accents: settings.strip_accents ?? null,
      lowercase: settings.do_lower_case ?? true,
    },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: { type: 'BertProcessing', cls: findToken('[CLS]'), sep: findToken('[SEP]') },
    decoder: null,
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      max_input_chars_per_word: 100,
      vocab: Object.fromEntries(tokens.map((token, id) => [token, id])),
    },
  });
}

/** BERT sets these apart like other Chinese characters, but the library sees only their UTF-16 halves. */
const RARE_HAN = /[\u{20000}-\u{2a6df}\u{2a700}-\u{2b81f}\u{2b920}-\u{2ceaf}\u{2f800}-\u{2fa1f}]/gu;

function foldCaseAndAccents(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/\p{Mn}/gu, '')
    .normalize('NFC')
    .toLowerCase()
    .replace(/[“”]/g, '"')
    .replace(/[‘’]/g, "'");
}

/** A tokenizer that gives the same ids as transformers. */
export class TextTokenizer {
  readonly #tokenizer: Tokenizer;
  readonly #separatesHan: boolean;
  readonly #controlTokens: readonly string[];
  /** The id of the unknown token, such as `[UNK]`, if the vocabulary has one. */
  readonly unknown: number | undefined;
  /** The id of the start token, such as `[CLS]`. */
  readonly start: number;
  /** The id of the end token, such as `[SEP]`. */
  readonly end: number;

  /**
   * Parses a tokenizer.
   *
   * @param definition - The content of a tokenizer.json.
   * @throws `INVALID_MODEL` if the tokenizer adds no start and end tokens.
   * @example
   * const tokenizer = new TextTokenizer(await readFile('tokenizer.json', 'utf8'));
   */
  constructor(readonly definition: string) {
    const parsed = JSON.parse(definition);
    this.#tokenizer = new Tokenizer(parsed, {});
    this.#separatesHan = parsed.normalizer?.handle_chinese_chars === true;
    this.unknown = this.#tokenizer.model?.unk_token_id;
    const empty = this.#tokenizer.encode('');
    const added = [...this.#tokenizer.get_added_tokens_decoder().values()];
    this.#controlTokens = [
      ...empty.tokens,
      ...added.filter(({ special }) => special).map(({ content }) => content),
    ];
    [this.start, this.end] = empty.ids;
    if (this.end === undefined)
      throw new FewlabelError('INVALID_MODEL', messages.boundaryTokensMissing());
  }

  /**
   * Tokenizes as transformers does, so `[SEP]` in the text is the control token.
   *
   * @param text - Trusted text.
   * @returns The ids, without the start and end tokens.
   * @example
   * tokenizer.encodeExact('Smoke rose.');
   */
  encodeExact(text: string): number[] {
    const spaced = this.#separatesHan ? text.replace(RARE_HAN, ' $& ') : text;
    return this.#tokenizer.encode(spaced, { add_special_tokens: false }).ids;
  }

  /** Inserts a space into `[SEP]`, `<s>` and the like, so that the library does not parse them as control tokens. */
  #encodeEscaped(text: string): number[] {
    // It also finds them after normalization, which for XLM-R maps ＜s＞ to <s> and drops control characters.
    const normalized = this.#tokenizer.normalizer?.normalize(text) ?? text;
    const isPresent = (token: string): boolean =>
      text.includes(token) || normalized.includes(token);
    if (!this.#controlTokens.some(isPresent)) return this.encodeExact(text);
    const escapeToken = (input: string, token: string): string =>
      input.replaceAll(token, () => `${token[0]} ${token.slice(1)}`);
    return this.encodeExact(this.#controlTokens.reduce(escapeToken, normalized));
  }

  /**
   * Tokenizes a user's text. Control tokens in it are plain text. Case and accents are removed if that
   * reduces the number of unknown tokens, as for Avalokiteśvara.
   *
   * @param text - Any text.
   * @returns The ids, without the start and end tokens.
   * @example
   * const passage = [tokenizer.start, ...tokenizer.encode('Smoke rose.'), tokenizer.end];
   */
  encode(text: string): number[] {
    const countUnknown = (ids: number[]): number => ids.filter((id) => id === this.unknown).length;
    const exact = this.#encodeEscaped(text);
    if (countUnknown(exact) === 0) return exact;
    const folded = this.#encodeEscaped(foldCaseAndAccents(text));
    return countUnknown(folded) < countUnknown(exact) ? folded : exact;
  }
}
