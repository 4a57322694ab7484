// Entity linking: resolves each name in a document to an entity.
import { entityId, scanSentences, tidyName } from '@fewlabel/relation-data';
import type {
  EntityIndex,
  GraphEntity,
  EntityCandidates,
  Sentence,
  SplitOptions,
  TextDocument,
} from '@fewlabel/relation-data';
import type { Pos } from './windows.js';

export interface LinkedName {
  readonly name: string;
  readonly pos: Pos;
  readonly entity: GraphEntity;
}

export interface LinkedSentence extends Sentence, Pick<TextDocument, 'pageOffsets'> {
  readonly document: string;
  readonly known: readonly LinkedName[];
}

/** The entity of a name that is in no list. */
function createEntity(name: string): GraphEntity {
  return { id: entityId(name), name: tidyName(name), aliases: [] };
}

/** A tagged name may be a known one that the matcher skipped in favor of a longer, overlapping name. */
export function resolveTaggedName(name: string, index: EntityIndex): GraphEntity {
  const entities = index.names.get(name)?.entities;
  return entities?.length === 1 ? entities[0] : createEntity(name);
}

/**
 * The document's sentences with their known names. A name that several entities share means the one
 * that the document last named unambiguously, else the one whose main name it is, else none of them.
 */
export function* linkSentences(
  { id: document, text, pageOffsets }: TextDocument,
  index: EntityIndex,
  options: SplitOptions,
): Generator<LinkedSentence> {
  const lastNamed = new Map<GraphEntity, number>();
  let clock = 0;
  const linkName = (name: string, { entities, mainCount }: EntityCandidates): GraphEntity => {
    if (entities.length === 1) lastNamed.set(entities[0], ++clock);
    const getMentionTime = (entity: GraphEntity): number => lastNamed.get(entity) ?? 0;
    const latest = entities.reduce((best, entity) =>
      getMentionTime(entity) > getMentionTime(best) ? entity : best,
    );
    return getMentionTime(latest) > 0 || mainCount === 1 ? latest : createEntity(name);
  };
  for (const { mentions, ...sentence } of scanSentences(text, index.names, options)) {
    const known = mentions.map(({ name, pos, value }) => ({
      name,
      pos,
      entity: linkName(name, value),
    }));
    yield { ...sentence, document, pageOffsets, known };
  }
}
