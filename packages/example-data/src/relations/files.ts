// The files of the relation quickstart, from synthetic maintenance notes.
import { Random, writeOutputFile } from '@fewlabel/core';
import {
  isNoRelation,
  writeEntities,
  writeExamples,
  writeTriples,
  type RelationExample,
  type Triple,
} from '@fewlabel/relation-data';
import type { ExampleFile, FileSet } from '../file-set.js';
import {
  ENTITY_NAMES,
  generateMaintenanceExamples,
  MAINTENANCE_TEXT,
} from './maintenance-notes.js';

const POOL_SIZE = 1500;
const [NOTE_COUNT, GOLD_COUNT, TEST_COUNT] = [400, 60, 100];
const TEST_PAIR_FRACTION = 0.2;
/** One in this many stated triples is omitted from known.csv, as from any real knowledge base. */
const OMISSION_INTERVAL = 10;

function toTriple({ h, relation = '', t }: RelationExample): Triple {
  return { head: h.name.toLowerCase(), relation, tail: t.name.toLowerCase() };
}

/** The entity pair, in either order. */
function getPairKey({ head, tail }: Triple): string {
  return [head, tail].sort().join('\n');
}

/** Unique sentences, split by entity pair. Each pair has at most one relation and direction. */
function generateSplits(): { train: RelationExample[]; test: RelationExample[] } {
  const random = new Random(1);
  const pool = generateMaintenanceExamples(POOL_SIZE, random);
  const isTestPair = new Map<string, boolean>();
  const headsByPair = new Map<string, string>();
  const splits = { train: [] as RelationExample[], test: [] as RelationExample[] };
  for (const example of new Map(pool.map((row) => [row.text, row])).values()) {
    const triple = toTriple(example);
    const key = getPairKey(triple);
    if (!isNoRelation(triple.relation) && headsByPair.getOrInsert(key, triple.head) !== triple.head)
      continue;
    const isTest = isTestPair.getOrInsertComputed(key, () => random.uniform() < TEST_PAIR_FRACTION);
    splits[isTest ? 'test' : 'train'].push(example);
  }
  return splits;
}

function createTextFile(name: string, description: string, text: string): ExampleFile {
  return {
    name,
    description,
    write: (path, options) => writeOutputFile(path, (file) => file.writeFile(`${text}\n`), options),
  };
}

export function createRelationFiles(): FileSet {
  const { train, test } = generateSplits();
  const notes = train.slice(0, NOTE_COUNT);
  const statedTriples = notes.map(toTriple).filter(({ relation }) => !isNoRelation(relation));
  const knownTriples = [
    ...new Map(statedTriples.map((triple) => [getPairKey(triple), triple])).values(),
  ].filter((_, index) => (index + 1) % OMISSION_INTERVAL !== 0);
  const entities = Object.entries(ENTITY_NAMES).flatMap(([type, names]) =>
    names.map((name) => ({ name, type })),
  );
  return {
    synthetic: true,
    source:
      'Synthetic maintenance notes, generated from templates. They demonstrate the commands, and scores on them say nothing about accuracy on real text.',
    files: [
      createTextFile(
        'notes.txt',
        `${NOTE_COUNT} unlabelled sentences`,
        notes.map(({ text }) => text).join('\n\n'),
      ),
      {
        name: 'known.csv',
        description: `${knownTriples.length} known triples`,
        write: (path, options) => writeTriples(path, knownTriples, options),
      },
      {
        name: 'entities.csv',
        description: `${entities.length} entity names, with their types`,
        write: (path, options) => writeEntities(path, entities, options),
      },
      {
        name: 'gold.jsonl',
        description: `${GOLD_COUNT} other sentences, correctly labelled`,
        write: (path, options) =>
          writeExamples(path, train.slice(NOTE_COUNT, NOTE_COUNT + GOLD_COUNT), options),
      },
      {
        name: 'test.jsonl',
        description: `${TEST_COUNT} labelled sentences, whose entity pairs are not in the training data`,
        write: (path, options) => writeExamples(path, test.slice(0, TEST_COUNT), options),
      },
      createTextFile('new.txt', 'a text to extract triples from', MAINTENANCE_TEXT),
    ],
  };
}
