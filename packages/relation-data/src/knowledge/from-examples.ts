// Derives entity records and relation types from labelled examples.
import type { RelationExample } from '../examples/example.js';
import { createNoRelationPredicate, labelKey } from '../examples/labels.js';
import { nameKey, tidyName } from '../text/names.js';
import { entityId } from './entity-index.js';
import { isValidName, type EntityRecord, type RelationTypes } from './records.js';

interface EntityAccumulator {
  readonly name: string;
  readonly id?: string;
  /** By `nameKey`. */
  readonly aliases: Map<string, string>;
  /** By `labelKey`. */
  readonly types: Map<string, string>;
}

/**
 * Lists the entities that examples mention.
 *
 * @param examples - Validated examples. Names that `labelTexts` linked to one entity become its aliases.
 * @returns One record per entity, with a type if all its mentions agree on one.
 * @example
 * await writeEntities('names.csv', entitiesOf(examples));
 */
export function entitiesOf(examples: readonly RelationExample[]): EntityRecord[] {
  const mentions = examples.flatMap((example) =>
    (['h', 't'] as const).map((role) => {
      const [mainName, id] = [example.extra?.[`${role}.entity`], example.extra?.[`${role}.id`]];
      const isLinked =
        typeof mainName === 'string' && typeof id === 'string' && isValidName(mainName);
      return { ...example[role], link: isLinked ? { name: mainName, id } : undefined };
    }),
  );
  const byId = new Map<string, EntityAccumulator>();
  const byName = new Map<string, EntityAccumulator>();
  // Linked mentions sort first, so that an unlinked mention of the same name finds their entity.
  for (const { name, type, link } of mentions.sort((a, b) => Number(!a.link) - Number(!b.link))) {
    if (!isValidName(name)) continue;
    const key = nameKey(name);
    let entity = link ? byId.get(link.id) : byName.get(key);
    if (!entity) {
      entity = { name: tidyName(name), ...link, aliases: new Map(), types: new Map() };
      byId.set(link?.id ?? entityId(name), entity);
      byName.set(nameKey(entity.name), entity);
    }
    byName.set(key, entity);
    if (key !== nameKey(entity.name)) entity.aliases.set(key, tidyName(name));
    if (type !== undefined) entity.types.set(labelKey(type), type);
  }
  return Array.from(byId.values(), ({ name, id, aliases, types }) => ({
    name,
    ...(id !== undefined && id !== entityId(name) && { id }),
    ...(aliases.size > 0 && { aliases: [...aliases.values()] }),
    ...(types.size === 1 && { type: [...types.values()][0] }),
  }));
}

/**
 * Lists the combinations of a relation and entity types that occur in examples.
 *
 * @param examples - Validated examples. Those without a relation or without any type are ignored.
 * @param options - `noRelationLabels` are additional labels that mean "no relation".
 * @returns Each combination once.
 * @example
 * relationTypesOf(examples); // [{ relation: 'in', headType: 'firm', tailType: 'city' }]
 */
export function relationTypesOf(
  examples: readonly RelationExample[],
  options: { readonly noRelationLabels?: readonly string[] } = {},
): RelationTypes[] {
  const isNoRelation = createNoRelationPredicate(options.noRelationLabels);
  const rules = new Map<string, RelationTypes>();
  for (const { relation, h, t } of examples) {
    if (relation === undefined || (h.type ?? t.type) === undefined || isNoRelation(relation))
      continue;
    const rule = {
      relation,
      ...(h.type && { headType: h.type }),
      ...(t.type && { tailType: t.type }),
    };
    rules.set(JSON.stringify(rule), rule);
  }
  return [...rules.values()];
}
