// The model-written knowledge base of the main Thangka figures.
import type { EntityRecord } from '@fewlabel/relation-data';
import * as z from 'zod';
import type { ThangkaTriple } from '../triples.js';
import { readDataLines } from './data-files.js';
import { RELATION_NAMES, type Relation } from '../relations.js';

/** An entry of the knowledge base. */
export interface Figure {
  /** The canonical name in simplified Chinese, which is the head of the figure's triples. */
  readonly name: string;
  /** The figure's entity type. */
  readonly type:
    'buddha' | 'bodhisattva' | 'goddess' | 'meditation deity' | 'protector' | 'teacher';
  /** The tails, by relation. */
  readonly facts: Readonly<Partial<Record<Relation, readonly string[]>>>;
}

const figureSchema: z.ZodType<Figure> = z.object({
  name: z.string(),
  type: z.enum(['buddha', 'bodhisattva', 'goddess', 'meditation deity', 'protector', 'teacher']),
  facts: z.partialRecord(z.enum(RELATION_NAMES), z.array(z.string())),
});

/**
 * Loads the model-written knowledge base, which no specialist has reviewed.
 *
 * @returns The figures.
 * @example
 * const tara = (await loadKnowledgeBase()).find(({ name }) => name === '度母');
 */
export async function loadKnowledgeBase(): Promise<Figure[]> {
  return (await readDataLines('knowledge-base.jsonl')).map((line) =>
    figureSchema.parse(JSON.parse(line)),
  );
}

/**
 * Lists a figure's triples.
 *
 * @param figure - An entry of the knowledge base.
 * @returns The triples whose head is the figure's name.
 * @example
 * const triples = (await loadKnowledgeBase()).flatMap(factsOf);
 */
export function factsOf(figure: Figure): ThangkaTriple[] {
  const { name, facts } = figure;
  return RELATION_NAMES.flatMap((relation) =>
    (facts[relation] ?? []).map((tail) => ({ head: name, relation, tail })),
  );
}

/**
 * The names that identify a figure or a group. Each is a separate entity, since the relations join
 * names. Translations are excluded, because most are also common words, such as 清净 and 增长.
 */
export function listEntities(figures: readonly Figure[]): EntityRecord[] {
  const types = new Map(figures.map(({ name, type }) => [name, type]));
  const tails = figures
    .flatMap(factsOf)
    .filter(({ relation }) => !['梵意译', '藏意译'].includes(relation));
  const names = new Set([...types.keys(), ...tails.map(({ tail }) => tail)]);
  return Array.from(names, (name) => ({ name, type: types.get(name) }));
}
