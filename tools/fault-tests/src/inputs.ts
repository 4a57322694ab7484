// Small synthetic inputs, and the paths of stored test fixtures.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { tempDirectory } from './settings.js';

const ENTITIES = 'storm flood fire smoke virus fever rain box bag river lake'.split(' ');
const VERBS = Object.entries({ cause: 'caused', container: 'holds', NA: 'and' });
const HAZARDS = Object.entries({ fire: 'smoke', leak: 'puddle', fall: 'ladder' });

function getFixturePath(path: string): string {
  return fileURLToPath(new URL(`../../../packages/${path}`, import.meta.url));
}

export const TINY_ENCODER = getFixturePath('relext-nt/test/fixtures/tiny-bert');
export const RELATION_MODEL = getFixturePath('relext-nt/test/fixtures/format-1/model');
export const VIDEO = getFixturePath('cvae-loc/test/fixtures/stored/round.mp4');
export const FEATURES = getFixturePath('cvae-loc/test/fixtures/stored/round.npy');
export const ACTION_MODEL = getFixturePath('cvae-loc/test/fixtures/stored/paper');

mkdirSync(join(tempDirectory, 'inputs'));

export function writeInput(name: string, content: string | Uint8Array): string {
  const path = join(tempDirectory, 'inputs', name);
  writeFileSync(path, content);
  return path;
}

function joinLines(count: number, getLine: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => `${getLine(index)}\n`).join('');
}

/** Writes `count` reports with consecutive ids that start at `firstId`. */
export function writeReports(count: number, firstId = 0): string {
  const rows = joinLines(count, (i) => {
    const [hazard, word] = HAZARDS[i % 3];
    return `${firstId + i},saw ${word} near bay ${i % 7} on floor f${i % 11},${hazard}`;
  });
  return writeInput(`reports-${firstId}-${count}.csv`, `no,narrative,hazard\n${rows}`);
}

function getExample(i: number): string[] {
  const [head, tail] = [ENTITIES[i % 11], ENTITIES[(i + 1 + (i % 10)) % 11]];
  const [relation, verb] = VERBS[i % 3];
  return [`The ${head} ${verb} the ${tail}.`, head, tail, relation];
}

export function writeExamples(count: number): string {
  const rows = joinLines(count, (i) => getExample(i).join());
  return writeInput(`examples-${count}.csv`, `sentence,head,tail,relation\n${rows}`);
}

export function writeSentences(sentences: number): string {
  return writeInput(
    `text-${sentences}.txt`,
    joinLines(sentences, (i) => getExample(i)[0]),
  );
}

/** Two segments of the stored features, each with a label. */
export function writeManifest(): string {
  return writeInput(
    'manifest.csv',
    `video,labels,start,end\n"${FEATURES}",a,0,8\n"${FEATURES}",b,12,20\n`,
  );
}

/** A timeline for the stored video, with one action. */
export function writeDetections(label: string): string {
  const timeline = [{ label, score: 1, segment: [1, 5] }];
  const round = {
    file: VIDEO,
    duration: 12,
    unread: [],
    labels: [label],
    timeline,
    snippetSeconds: 1,
    activity: [],
  };
  const content = { results: { round: timeline }, fewlabel: { version: 1, recordings: { round } } };
  return writeInput(`detections-${label}.json`, JSON.stringify(content));
}

export function writeDictionary(headword: string): string {
  const entry = `<entry><form>${headword}</form><sense><def>又名碧羽仙。</def></sense></entry>`;
  return writeInput(`dictionary-${headword}.xml`, `<TEI>${entry}</TEI>`);
}
