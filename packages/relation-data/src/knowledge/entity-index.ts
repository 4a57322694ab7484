// Indexes entities by id, name and alias.
import { hash } from 'node:crypto';
import { labelKey } from '../examples/labels.js';
import { createDataError, truncateValue } from '../input/errors.js';
import { messages } from '../messages/index.js';
import { NameMatcher } from '../text/name-matcher.js';
import { nameKey } from '../text/names.js';
import { checkEntity, checkList, type EntityRecord } from './records.js';

const ID_DIGITS = 16;

/**
 * Computes the default id of an entity.
 *
 * @param name - The entity's main name.
 * @returns `e` and 16 hexadecimal digits, equal for names with the same `nameKey`.
 * @example
 * entityId('觀音') === entityId('观音'); // true
 */
export function entityId(name: string): string {
  return `e${hash('sha256', nameKey(name)).slice(0, ID_DIGITS)}`;
}

/** An entity in an `EntityIndex`, which creates these. */
export class IndexedEntity {
  /** The entity's other names. */
  readonly aliases: string[] = [];
  /** The entity type, if any source gave one. */
  type?: string;

  /** @internal */
  constructor(
    /** An integer that is unique among the entities and names of its index. */
    readonly serial: number,
    /** The main name. */
    readonly name: string,
    /** The user's id, or the cached default id. */
    public knownId?: string,
  ) {}

  /** The user's id, or else `entityId(name)`. */
  get id(): string {
    return (this.knownId ??= entityId(this.name));
  }
}

/** The entities that one name may refer to. */
export interface EntityCandidates {
  /** An integer that is unique among the entities and names of its index. */
  readonly serial: number;
  /** First those whose main name it is, then those whose alias it is. */
  entities: readonly IndexedEntity[];
  /** The number of entities whose main name it is. */
  mainCount: number;
}

/** Known entities, by id, name and alias. */
export class EntityIndex {
  /** Every name and alias, for searching a text. */
  readonly names = new NameMatcher<EntityCandidates>();
  readonly #byId = new Map<string, IndexedEntity>();
  #nextSerial = 0;

  /**
   * Indexes records. Those with the same id are one entity. So are those with the same name, unless
   * their ids differ.
   *
   * @param records - The known entities.
   * @throws `INVALID_DATA` for an invalid record, or an entity with two types.
   * @example
   * const index = new EntityIndex([{ name: 'Acme', aliases: ['Acme Corp'] }]);
   */
  constructor(records: readonly EntityRecord[] = []) {
    const checked = checkList(records, checkEntity);
    // All main names are added before any alias, so that the order of the records does not matter.
    const entities = checked.map((record) => this.#getOrCreateEntity(record));
    checked.forEach(({ name, aliases = [], type }, row) => {
      const entity = entities[row];
      for (const alias of [name, ...aliases]) this.#addAlias(entity, alias);
      if (type !== undefined && labelKey((entity.type ??= type)) !== labelKey(type)) {
        const types = [entity.type, type].map(truncateValue);
        throw createDataError(messages.conflictingTypes({ name: truncateValue(name), types }));
      }
    });
  }

  /**
   * Looks up a name, and registers it without entities if it is new.
   *
   * @param name - A name or an alias.
   * @returns The entities that it may refer to.
   * @example
   * index.getCandidates('ACME corp').entities[0].name; // 'Acme'
   */
  getCandidates(name: string): EntityCandidates {
    return this.names.ensure(name, () => ({
      serial: this.#nextSerial++,
      entities: [],
      mainCount: 0,
    }));
  }

  /**
   * Adds entities from a source with lower priority. For a known id or name, a record only adds a
   * missing type and unused aliases.
   *
   * @param records - Validated records, such as those stored in a model.
   * @example
   * index.supplement(entitiesOf(examples));
   */
  supplement(records: readonly EntityRecord[]): void {
    const addedEntities = new Set<IndexedEntity>();
    const isPreexisting = (entity: IndexedEntity): boolean => !addedEntities.has(entity);
    const entities = records.map(({ name, id }) => {
      const candidates = this.getCandidates(name);
      const entityWithId = id === undefined ? undefined : this.#byId.get(id);
      const existing = entityWithId ?? candidates.entities.find(isPreexisting);
      if (existing) return existing;
      const entity = this.#createEntity(name, candidates, id);
      addedEntities.add(entity);
      return entity;
    });
    records.forEach(({ name, aliases = [], type }, row) => {
      entities[row].type ??= type;
      for (const alias of [name, ...aliases]) {
        if (!this.getCandidates(alias).entities.some(isPreexisting))
          this.#addAlias(entities[row], alias);
      }
    });
  }

  /**
   * Finds the entity that one end of a triple refers to, or creates it.
   *
   * @param name - An id, a main name, or an alias of exactly one entity. Anything else is a new entity.
   * @param type - Selects among entities with the same name, and is set on an entity without a type.
   * @returns The entity.
   * @example
   * index.resolve('Acme Corp').name; // 'Acme'
   */
  resolve(name: string, type?: string): IndexedEntity {
    const entity = this.#byId.get(name) ?? this.#resolveName(name, type);
    entity.type ??= type;
    return entity;
  }

  #resolveName(name: string, type?: string): IndexedEntity {
    const candidates = this.getCandidates(name);
    const { entities, mainCount } = candidates;
    if (entities.length === 1) return entities[0];
    const sameType = entities.filter(
      (entity) => type && entity.type && labelKey(entity.type) === labelKey(type),
    );
    if (sameType.length === 1) return sameType[0];
    return mainCount > 0 ? entities[0] : this.#createEntity(name, candidates);
  }

  #createEntity(name: string, candidates: EntityCandidates, id?: string): IndexedEntity {
    const entity = new IndexedEntity(this.#nextSerial++, name, id);
    candidates.entities = candidates.entities.toSpliced(candidates.mainCount++, 0, entity);
    return entity;
  }

  #getOrCreateEntity({ name, id }: EntityRecord): IndexedEntity {
    const candidates = this.getCandidates(name);
    if (id === undefined) return candidates.entities[0] ?? this.#createEntity(name, candidates);
    const entity =
      this.#byId.get(id) ??
      candidates.entities.find(({ knownId }) => knownId === undefined) ??
      this.#createEntity(name, candidates);
    entity.knownId = id;
    this.#byId.set(id, entity);
    return entity;
  }

  #addAlias(entity: IndexedEntity, alias: string): void {
    const candidates = this.getCandidates(alias);
    if (candidates.entities.includes(entity)) return;
    candidates.entities = candidates.entities.concat(entity);
    entity.aliases.push(alias);
  }
}
