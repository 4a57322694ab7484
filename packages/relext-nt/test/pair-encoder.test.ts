import { readFile } from 'node:fs/promises';
import { checkExamples } from '@fewlabel/relation-data';
import { loadPretrained } from '@fewlabel/text-encoder';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { PairEncoder } from '../src/classifier/pair-encoder.js';
import { batchPairs, packPairs } from '../src/classifier/pair-packing.js';
import { getFixturePath } from './examples.js';

describe('pairs', async () => {
  const { tokenizer } = await loadPretrained(getFixturePath('tiny-bert'));
  const vocabulary = (await readFile(getFixturePath('tiny-bert/vocab.txt'), 'utf8')).split('\n');
  const decodeSpan = ({ passage, start = 0, end = undefined }) =>
    passage
      .slice(start, end)
      .map((id) => vocabulary[id])
      .join(' ');
  const createExample = (text, h, t) =>
    checkExamples([{ text, h: typeof h === 'string' ? { name: h } : h, t: { name: t } }])[0];
  const encode = (...args) =>
    new PairEncoder(tokenizer, 'markers', 16).encode(createExample(...args));

  it('share one passage with their reverse', () => {
    const encoder = new PairEncoder(tokenizer, 'markers', 16);
    const [forward, backward] = [
      ['fire', 'smoke'],
      ['smoke', 'fire'],
    ].map((names) => encoder.encode(createExample('The fire caused smoke.', ...names)));
    expect(decodeSpan({ passage: forward[0].passage })).toBe(
      '[CLS] the $ fire $ caused # smoke # . [SEP]',
    );
    expect(backward[0].passage).toBe(forward[0].passage);
    expect(backward.map(decodeSpan)).toEqual(['[CLS]', '# smoke #', '$ fire $']);
  });

  it('may nest, overlap, repeat a name and follow emoji', () => {
    expect(encode('观世音菩萨', '世音', '观世音菩萨').map(decodeSpan)).toEqual([
      '[CLS]',
      '# 世 音 #',
      '$ 观 # 世 音 # 菩 萨 $',
    ]);
    expect(encode('观世音菩萨', '观世音', '音菩萨').map(decodeSpan)).toEqual([
      '[CLS]',
      '$ 观 世 # 音 $',
      '# 音 $ 菩 萨 #',
    ]);
    const [{ passage }] = encode(
      '😀 𠮷 fire led to fire, smoke',
      { name: 'fire', pos: [4, 8] },
      'smoke',
    );
    expect(decodeSpan({ passage })).toBe(
      '[CLS] [UNK] [UNK] $ fire $ led to fire , # smoke # [SEP]',
    );
  });

  it('keep both entities and their neighbours past the length limit', () => {
    const filler = ' and'.repeat(300);
    const [{ passage }] = encode(
      `${filler} the fire caused${filler} a smoke today${filler}`,
      'fire',
      'smoke',
    );
    expect(decodeSpan({ passage })).toBe(
      '[CLS] and the $ fire $ caused and and a # smoke # today and [SEP]',
    );
    const [, head, tail] = encode(
      `${'rain '.repeat(40)}caused flood`,
      'rain '.repeat(40).trim(),
      'flood',
    );
    expect([head.passage.length, decodeSpan(tail)]).toEqual([16, '# flood #']);
  });

  it('are three passages in the paper recipe', () => {
    const spans = new PairEncoder(tokenizer, 'separate', 16).encode(
      createExample('fire caused smoke', 'fire', 'smoke'),
    );
    expect(spans.map(({ passage }) => decodeSpan({ passage }))).toEqual([
      '[CLS] fire caused smoke [SEP]',
      '[CLS] fire [SEP]',
      '[CLS] smoke [SEP]',
    ]);
  });

  it('are each packed once, and pooled over their own tokens', async () => {
    const passages = fc.array(
      fc.array(fc.integer({ min: 1, max: 99 }), { minLength: 3, maxLength: 200, size: 'max' }),
      { minLength: 1, maxLength: 30, size: 'max' },
    );
    const property = fc.property(passages, (list) => {
      const pairs = [...list, list[0]].map((passage) =>
        [0, 1, 2]
          .map((start) => ({ passage, start, end: 2 * start || 1 }))
          .map((span) => ({ ...span, end: Math.min(span.end, passage.length) })),
      );
      const batches = [...batchPairs(pairs)];
      expect(batches.flat().sort((a, b) => a - b)).toEqual([...pairs.keys()]);
      for (const batch of batches) {
        const { tokens, pooling } = packPairs(batch.map((index) => pairs[index]));
        batch
          .flatMap((index) => pairs[index])
          .forEach(({ passage, start, end }, row) => {
            const pooled = tokens.data.filter(
              (_, at) => pooling.data[row * tokens.data.length + at] > 0,
            );
            expect([...pooled]).toEqual(passage.slice(start, end));
          });
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });
});
