// Synthetic reports whose category shows in a keyword, and in a few fields.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '@fewlabel/core';
import { openTable } from '@fewlabel/table-io';
import { createTempDirectory } from '@fewlabel/test-kit';

export const KEYWORDS = {
  equipment: ['hydraulic', 'leaking', 'engine'],
  environment: ['thunderstorm', 'icing', 'turbulence'],
  people: ['fatigue', 'distracted', 'forgot'],
};
const FILLER =
  'during the flight we noticed that gate taxi cabin later reported tower climb morning normal checked landing'.split(
    ' ',
  );

export function createSyntheticReports(count, seed = 0) {
  const random = new Random(seed);
  const pick = (items) => items[random.integer(items.length)];
  return Array.from({ length: count }, (_, i) => {
    const hazard = Object.keys(KEYWORDS)[i % 3];
    const words = Array.from({ length: 8 }, () => pick(FILLER));
    return {
      id: `R${seed}-${i}`,
      narrative: words.toSpliced(random.integer(8), 0, pick(KEYWORDS[hazard])).join(' '),
      wind: Math.round(random.normal(hazard === 'environment' ? 40 : 10, 4) * 1000) / 1000,
      shift: hazard === 'people' ? 'night' : pick(['day', 'evening']),
      date: new Date(Date.UTC(2023, 0, 1 + random.integer(700))).toISOString().slice(0, 10),
      hazard,
    };
  });
}

export const BY_TEXT = { label: 'hazard', text: ['narrative'], nodes: 40 };
export const BY_FIELDS = { label: 'hazard', ignore: ['narrative'], nodes: 40 };

export function openTextTable(text, name = 'reports.csv') {
  const file = join(createTempDirectory(), name);
  writeFileSync(file, text);
  return openTable(file);
}

export function toCsv(records, delimiter = ',') {
  return [Object.keys(records[0]), ...records.map(Object.values)]
    .map((cells) => cells.join(delimiter))
    .join('\n');
}

export async function readRows(file) {
  const batches = await Array.fromAsync((await openTable(file)).batches());
  return batches.flat().map(({ cells }) => cells);
}
