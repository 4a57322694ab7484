// Thangka examples, and the keys for comparing their sentences and entity pairs.
import { nameKey, type RelationExample } from '@fewlabel/relation-data';
import type { Label } from '../relations.js';

/** An example with a canonical label. */
export interface ThangkaExample extends RelationExample {
  /** One of `LABELS`. */
  readonly relation: Label;
}

export function getSentenceKey({ text }: Pick<RelationExample, 'text'>): string {
  return nameKey(text);
}

/** The same in either order, and in either Chinese script. */
export function getNamePairKey(first: string, second: string): string {
  return [nameKey(first), nameKey(second)].sort().join('\n');
}

export function getPairKey({ h, t }: RelationExample): string {
  return getNamePairKey(h.name, t.name);
}
