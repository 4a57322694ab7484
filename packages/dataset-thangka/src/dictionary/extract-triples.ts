// Extracts the triples of a dictionary sentence, clause by clause.
import type { ThangkaTriple } from '../triples.js';
import type { Relation } from '../relations.js';
import {
  BARE_NAME,
  CLAUSE_BREAK,
  RELATION_PATTERNS,
  GROUP,
  JOINED_MEMBERS,
  NUMBERED_MEMBER,
  REMARK,
  ROMANIZATION,
  SUBJECT_AND_REST,
  type RelationPattern,
} from './patterns.js';

class ClauseParser {
  readonly triples: ThangkaTriple[] = [];
  /** The implicit subject of a clause. */
  #subject?: string;
  /** The most recent transliteration, which is the head of a following translation. */
  #transliteration?: string;
  /** The relation that a bare name would continue. */
  #listRelation?: Relation;

  constructor(private readonly headword?: string) {
    this.#subject = headword;
  }

  parseClause(clause: string, isFirst: boolean): void {
    const listRelation = this.#listRelation;
    this.#listRelation = undefined;
    if (this.#parseMembers(clause)) return;
    const chineseName = this.#parseRomanization(clause, isFirst);
    if (this.#parsePattern(clause) || this.#parseSubjectAndPattern(clause)) return;

    const bareName = BARE_NAME.exec(clause)?.groups?.name;
    if (this.headword === undefined) {
      [this.#subject, this.#transliteration] = [bareName ?? chineseName, undefined];
    } else if (listRelation && bareName === clause && !REMARK.test(clause)) {
      this.#addTail(listRelation, bareName);
      this.#listRelation = listRelation;
    } else {
      this.#transliteration = chineseName ?? this.#transliteration;
    }
  }

  #addTriple(head: string | undefined, relation: Relation, tail: string | undefined): void {
    if (head && tail && head !== tail) this.triples.push({ head, relation, tail });
  }

  #addTail(relation: Relation, tail: string): void {
    this.#addTriple(
      (relation === '梵意译' && this.#transliteration) || this.#subject,
      relation,
      tail,
    );
    if (relation === '梵音译') this.#transliteration = tail;
  }

  #parseMembers(clause: string): boolean {
    if (!GROUP.test(this.headword ?? '') || matchPattern(clause)) return false;
    const numbered = NUMBERED_MEMBER.exec(clause)?.groups;
    const members = numbered ? [numbered.name] : (JOINED_MEMBERS.exec(clause)?.slice(1) ?? []);
    for (const member of members) this.#addTriple(member, '合称', this.headword);
    if (numbered) {
      this.#addTriple(numbered.name, '梵文', numbered.roman);
      [this.#subject, this.#transliteration] = [numbered.name, undefined];
    }
    return members.length > 0;
  }

  /** Returns the Chinese name that precedes a romanised one. */
  #parseRomanization(clause: string, isFirst: boolean): string | undefined {
    const { cue, name, roman } = ROMANIZATION.exec(clause)?.groups ?? {};
    if (!name) this.#addTriple(cue || isFirst ? this.#subject : undefined, '梵文', roman);
    else if (!REMARK.test(name)) this.#addTriple(name, '梵文', roman);
    return name;
  }

  #parsePattern(clause: string): boolean {
    const match = matchPattern(clause);
    if (!match) return false;
    const { relation, inverted, startsList, name } = match;
    if (inverted) this.#addTriple(name, relation, this.#subject);
    else this.#addTail(relation, name);
    if (startsList) this.#listRelation = relation;
    return true;
  }

  #parseSubjectAndPattern(clause: string): boolean {
    const groups = SUBJECT_AND_REST.exec(clause)?.groups;
    if (!groups) return false;
    [this.#subject, this.#transliteration] = [groups.name, undefined];
    return this.#parsePattern(groups.rest);
  }
}

function matchPattern(clause: string): (RelationPattern & { name: string }) | undefined {
  for (const candidate of RELATION_PATTERNS) {
    const name = candidate.pattern.exec(clause)?.groups?.name;
    if (name) return { ...candidate, name };
  }
  return undefined;
}

/**
 * A clause without a subject is about the `headword`, or without one, about the name just before it.
 *
 * @example
 * extractTriples('又名七眼佛母。', '白度母'); // [{ head: '白度母', relation: '别称', tail: '七眼佛母' }]
 */
export function extractTriples(sentence: string, headword?: string): ThangkaTriple[] {
  const parser = new ClauseParser(headword);
  sentence.split(CLAUSE_BREAK).forEach((clause, index) => parser.parseClause(clause, index === 0));
  return parser.triples;
}
