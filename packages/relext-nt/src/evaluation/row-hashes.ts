// Recognizes the rows that a model was trained on, without storing their text.
import { hash } from 'node:crypto';
import type { RelationExample } from '@fewlabel/relation-data';

/** With 64 bits, a million test rows against a million training rows collide with probability 5e-8. */
export const HASH_BYTES = 8;

/** Stored models depend on this normalization, so it must not change. */
export function normalizeText(text: string): string {
  return text.normalize('NFKC').toLowerCase().replace(/\s+/g, '');
}

/** A row is identified by its sentence, head and tail. Its label, id, case and white space are ignored. */
function hashRow({ text, h, t }: RelationExample): string {
  return hash('sha256', [text, h.name, t.name].map(normalizeText).join('\n')).slice(
    0,
    2 * HASH_BYTES,
  );
}

/** Returns the distinct hashes, sorted and concatenated. */
export function hashRows(examples: readonly RelationExample[]): Uint8Array {
  return Uint8Array.fromHex([...new Set(examples.map(hashRow))].sort().join(''));
}

/** Creates a membership test for the result of `hashRows`. */
export function createRowMatcher(hashes: Uint8Array): (example: RelationExample) => boolean {
  const known = new Set<string>();
  for (let start = 0; start < hashes.length; start += HASH_BYTES)
    known.add(hashes.subarray(start, start + HASH_BYTES).toHex());
  return (example) => known.has(hashRow(example));
}
