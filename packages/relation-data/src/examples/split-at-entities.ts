// Splits an example's text at the boundaries of its entities.
import { CodePoints } from '../text/code-points.js';
import type { Entity, RelationExample } from './example.js';

/** A segment of an example's text. */
export interface TextPiece {
  /** The segment, which is never empty. */
  readonly text: string;
  /** Whether it is inside the head entity. */
  readonly inHead: boolean;
  /** Whether it is inside the tail entity. */
  readonly inTail: boolean;
}

/**
 * Splits a text at the start and end of both entities, for highlighting or tokenizing them.
 *
 * @param example - A validated example.
 * @returns The segments in text order. Where the entities overlap, a segment is in both.
 * @example
 * splitAtEntities(example).map(({ text }) => text); // ['Acme', ' owns ', 'Bolt']
 */
export function splitAtEntities(example: RelationExample): TextPiece[] {
  const { text, h, t } = example;
  const points = new CodePoints(text);
  const toUnits = ({ pos }: Entity): number[] => pos.map((offset) => points.toUnit(offset));
  const [head, tail] = [toUnits(h), toUnits(t)];
  const boundaries = [...new Set([0, ...head, ...tail, text.length])].sort((a, b) => a - b);
  return boundaries.slice(0, -1).map((start, index) => ({
    text: text.slice(start, boundaries[index + 1]),
    inHead: head[0] <= start && start < head[1],
    inTail: tail[0] <= start && start < tail[1],
  }));
}
