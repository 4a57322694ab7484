// Normalizes entity names, for display and for comparison.
import { foldCharacter } from './fold.js';
import { AFTER_SPACE, END, START, TOKEN_SIZE, tokenizeText } from './tokenize.js';

/**
 * Normalizes the white space in a name, for display.
 *
 * @param name - A name as it appears in a text, possibly across a line break.
 * @returns The name on one line, with single spaces. A line break within Chinese is removed.
 * @example
 * tidyName(' Acme\n  Corp'); // 'Acme Corp'
 */
export function tidyName(name: string): string {
  const { fields, length } = tokenizeText(name);
  let normalized = '';
  for (let base = 0; base < length; base += TOKEN_SIZE)
    normalized +=
      (fields[base + AFTER_SPACE] ? ' ' : '') +
      name.slice(fields[base + START], fields[base + END]);
  return normalized;
}

/**
 * Computes the key by which entity names are compared.
 *
 * @param name - An entity's name or alias.
 * @returns A key that ignores Chinese script, case, character width, Unicode form and white space runs.
 * @example
 * nameKey('千手觀音') === nameKey('千手观音'); // true
 */
export function nameKey(name: string): string {
  let key = '';
  for (const character of tidyName(name))
    key += foldCharacter(character.codePointAt(0) as number).folded;
  return key.normalize('NFC');
}
