// The types of a relation example, before and after validation.

/** An entity mention in a text. */
export interface Entity {
  /** Exactly the text at `pos`. */
  readonly name: string;
  /** A half-open range of Unicode code points, as Python counts them. */
  readonly pos: readonly [number, number];
  /** The entity's type, such as `PERSON`. */
  readonly type?: string;
}

/** A text, two entities in it, and optionally the relation between them. */
export interface RelationExample {
  /** Usually one sentence. */
  readonly text: string;
  /** The head entity, which is the subject of the relation. */
  readonly h: Entity;
  /** The tail entity, which is its object. */
  readonly t: Entity;
  /** The label. Absent in an unlabelled example. */
  readonly relation?: string;
  /** The id in the source file. */
  readonly id?: string;
  /** The row or line in the source file, or the index in a JSON array, from 1. */
  readonly line?: number;
  /** The source's other fields, which `writeExamples` writes back. */
  readonly extra?: Record<string, unknown>;
}

/** An entity whose position is optional. */
export interface EntityInput extends Omit<Entity, 'pos'> {
  /** Default: found by searching the text for `name`. */
  readonly pos?: Entity['pos'];
}

/** An example as `checkExamples` accepts it. */
export interface ExampleInput extends Omit<RelationExample, 'h' | 't'> {
  /** The head entity. */
  readonly h: EntityInput;
  /** The tail entity. */
  readonly t: EntityInput;
}

/** An unvalidated example. An entity is a name, or `{ name?, pos?, start?, type? }`. */
export interface RawExample extends Pick<RelationExample, 'line' | 'extra'> {
  readonly text?: unknown;
  readonly h?: unknown;
  readonly t?: unknown;
  readonly relation?: unknown;
  readonly id?: unknown;
}

/**
 * Identifies a row apart from its label.
 *
 * @param example - The row.
 * @returns A key that is equal for rows with the same sentence and the same two mentions.
 * @example
 * const rowsByPair = Map.groupBy(examples, getMentionKey);
 */
export function getMentionKey({ text, h, t }: RelationExample): string {
  return `${h.pos} ${t.pos} ${text}`;
}
