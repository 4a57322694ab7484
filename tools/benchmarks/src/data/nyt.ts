// NYT with real distant labels (Riedel et al. 2010), and the human labels of Jia et al. 2019.
import { readExamples, type RelationExample } from '@fewlabel/relation-data';
import { resolveInput } from '../harness/settings.js';

export const NYT_ROW_COUNT = 8000;

/** Model-written phrases for the relations of the distant rows. */
const PHRASES = {
  '/location/location/contains': [
    '{tail}, {head}',
    '{tail} in {head}',
    '{tail}, a city in {head}',
    "{head}'s {tail}",
    '{tail} is part of {head}',
    '{tail}, a town in northern {head}',
  ],
  '/people/person/nationality': [
    '{head}, a citizen of {tail}',
    'President {head} of {tail}',
    "{tail}'s {head}",
    '{head}, a national of {tail}',
  ],
  '/people/person/place_lived': [
    '{head} lives in {tail}',
    '{head}, a resident of {tail}',
    '{head} of {tail}',
    '{head} moved to {tail}',
    '{head}, at home in {tail}',
  ],
  '/location/country/capital': [
    '{tail}, the capital of {head}',
    "{head}'s capital, {tail}",
    'the capital of {head} is {tail}',
  ],
  '/location/neighborhood/neighborhood_of': [
    'the {head} neighborhood of {tail}',
    'the {head} section of {tail}',
    '{head}, a neighborhood in {tail}',
  ],
  '/business/person/company': [
    '{head} works for {tail}',
    '{head}, the chief executive of {tail}',
    '{head}, an analyst at {tail}',
    "{tail}'s chairman, {head}",
    '{head}, a professor at {tail}',
  ],
  '/people/person/place_of_birth': [
    '{head} was born in {tail}',
    '{head}, a native of {tail}',
    'Born in {tail}, {head}',
  ],
  '/people/deceased_person/place_of_death': [
    '{head} died in {tail}',
    '{head} was killed in {tail}',
    'the death of {head} in {tail}',
  ],
  '/business/company/founders': [
    '{tail}, the founder of {head}',
    '{tail} founded {head}',
    '{head} was founded by {tail}',
    "{head}'s co-founder, {tail}",
  ],
  '/people/person/children': [
    '{tail}, the son of {head}',
    '{tail}, the daughter of {head}',
    '{head}, the father of {tail}',
    "{head}'s son, {tail}",
  ],
};

export const NYT_DESCRIPTIONS = Object.entries(PHRASES).flatMap(([relation, phrases]) =>
  phrases.map((description) => ({ relation, description })),
);

export async function readNyt(
  name: 'distant' | 'gold' | 'judged' | 'test',
): Promise<RelationExample[]> {
  const { examples } = await readExamples(resolveInput('data', `relext/nyt/${name}.jsonl`));
  return name === 'distant' ? examples.slice(0, NYT_ROW_COUNT) : examples;
}
