// Checks the model-written knowledge base against the three open sources.
import {
  buildCorpus,
  factsOf,
  loadKnowledgeBase,
  RELATIONS,
  type Figure,
  type ThangkaTriple,
} from '@fewlabel/dataset-thangka';
import { nameKey } from '@fewlabel/relation-data';
import type { Rows } from '../reporting/values.js';
import { getSourceFiles } from './corpus.js';

/** Removes diacritics, hyphens, case endings and titles, in which the sources differ. */
function normalizeName(name: string): string {
  return nameKey(name)
    .normalize('NFD')
    .replace(/(?<=[a-z])\p{M}+|[\s'.-]/gu, '')
    .replace(/(?<=[aiu])[hm]$|(?<=..)(?:菩萨|如来|佛)$/, '');
}

function isNameRelation({ relation }: ThangkaTriple): boolean {
  return relation !== '合称' && relation !== '化身';
}

export async function* checkKnowledgeBase(): Rows {
  const { triples } = await buildCorpus(getSourceFiles());
  const sourceLinks = new Set(
    triples
      .filter((triple) => triple.sources.some((source) => source !== 'model-written'))
      .flatMap((triple) => {
        const [head, tail] = [triple.head, triple.tail].map(normalizeName);
        return isNameRelation(triple)
          ? [`${head}|${tail}`, `${tail}|${head}`]
          : `${head}|${triple.relation}|${tail}`;
      }),
  );
  /** Whether a source links the tail of `triple` to any name of `figure`. */
  const isConfirmed = (figure: Figure, triple: ThangkaTriple): boolean =>
    [
      figure.name,
      ...factsOf(figure)
        .filter(isNameRelation)
        .map(({ tail }) => tail),
    ].some((name) =>
      sourceLinks.has(
        [
          normalizeName(name),
          ...(isNameRelation(triple) ? [] : [triple.relation]),
          normalizeName(triple.tail),
        ].join('|'),
      ),
    );
  const checks = (await loadKnowledgeBase()).flatMap((figure) =>
    factsOf(figure).map((triple) => ({
      relation: triple.relation,
      confirmed: isConfirmed(figure, triple),
    })),
  );
  for (const { name } of RELATIONS) {
    const relationChecks = checks.filter(({ relation }) => relation === name);
    yield {
      labels: { Relation: name },
      values: {
        Triples: relationChecks.length,
        'Found in a source': relationChecks.filter(({ confirmed }) => confirmed).length,
      },
    };
  }
}
