import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTempDirectory } from '@fewlabel/test-kit';
import { parseNumericDate } from '@fewlabel/table-io';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { HazardModel, writePredictions } from '../src';
import { splitWords } from '../src/columns/words';
import { readNumber } from '../src/columns/value-reader';
import { openTextTable } from './reports';

it("keeps JavaScript's own names and formulas as text, through saving and writing", async () => {
  const labels = ['__proto__', 'constructor', '=cmd|calc'];
  const lines = Array.from({ length: 60 }, (_, i) => `${labels[i % 3]},${i % 2},${labels[i % 3]}`);
  const table = await openTextTable(['__proto__,toString,constructor', ...lines].join('\n'));
  const directory = createTempDirectory();
  const trained = await HazardModel.train(table, {
    label: 'constructor',
    features: ['__proto__'],
    nodes: 10,
  });
  await trained.save(join(directory, 'model'));
  const model = await HazardModel.load(join(directory, 'model'));
  const unseen = await openTextTable(
    ['__proto__,toString,constructor', ...labels.map((label) => `${label},7,${label}`)].join('\n'),
  );
  expect(await model.evaluate(unseen)).toMatchObject({ accuracy: 1 });
  const writeLines = async (name) => {
    await writePredictions(model, table, join(directory, name));
    return readFileSync(join(directory, name), 'utf8').trim().split('\n');
  };
  expect((await writeLines('out.csv'))[3]).toMatch(
    /^'=cmd\|calc,0,'=cmd\|calc,'=cmd\|calc,[\d.]+,'=/,
  );
  expect((await writeLines('out.jsonl'))[0]).toMatch(
    /^\{"__proto__":"__proto__",.*"predicted":"__proto__"/,
  );
});

it('splits text into the same words with or without Chinese after it', async () => {
  const character = fc.constantFrom(...'aZ9 _’—°²éİ\u0301⺀😀');
  const property = fc.property(fc.string({ unit: character }), (text) => {
    expect(splitWords(`${text} 火`)).toEqual([...splitWords(text), '火']);
  });
  await fc.assert(property, { seed: 1 });
});

it('splits any text into the same words in full width and beside Chinese', async () => {
  const property = fc.property(fc.string(), (text) => {
    const wide = text.replace(/[!-~]/g, (sign) => String.fromCharCode(sign.charCodeAt(0) + 0xfee0));
    expect(splitWords(`${wide}火灾`)).toEqual([...splitWords(text), '火', '火灾', '灾']);
  });
  await fc.assert(property, { seed: 1 });
});

it('reads any time of day, and any date written as a number', async () => {
  const day = fc.integer({ min: 10_000, max: 69_999 });
  const property = fc.property(day, fc.nat(86_399), (serial, seconds) => {
    const clock = new Date(seconds * 1000).toLocaleTimeString('en-US', { timeZone: 'UTC' });
    expect(readNumber(clock)).toBeCloseTo(seconds / 3600, 9);
    const date = new Date(Date.UTC(1899, 11, 30 + serial));
    expect(parseNumericDate(String(serial))).toBe(+date);
    expect(parseNumericDate(date.toISOString().slice(0, 10).replaceAll('-', ''))).toBe(+date);
  });
  await fc.assert(property, { seed: 1 });
});
