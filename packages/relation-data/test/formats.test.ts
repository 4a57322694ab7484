import { FewlabelError } from '@fewlabel/core';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { splitSentences } from '../src/index.js';
import { toJsonl, readContent } from './files.js';

const RUNS = { seed: 1, numRuns: 40 };
const word = fc.string({ unit: fc.constantFrom(..."abé𝒜'&,"), minLength: 1, maxLength: 4 });
const countCodePoints = (text) => [...text].length;

/** A sentence of words, of which the second is the head and the last but one the tail. */
const sentences = fc.array(word, { minLength: 5, maxLength: 8 }).map((words) => {
  const indices = [1, words.length - 2];
  const token = words.with(indices[0], `H${words[0]}x`).with(indices[1], `T${words[0]}x`);
  const [h, t] = indices.map((index) => {
    const start = countCodePoints(token.slice(0, index).join(' ')) + 1;
    return { name: token[index], pos: [start, start + countCodePoints(token[index])] };
  });
  return { token, indices, text: token.join(' '), h, t, relation: 'owns' };
});

const WRITERS = {
  opennre: ({ text, h, t, relation }) => toJsonl({ text, h, t, relation }),
  semeval: ({ text, h, t, relation }) =>
    `1\t"${text.replace(h.name, '<e1>$&</e1>').replace(t.name, '<e2>$&</e2>')}"\n${relation}\n`,
  tacred: ({ token, indices: [h, t], relation }) =>
    toJsonl({ token, relation, subj_start: h, subj_end: h, obj_start: t, obj_end: t }),
  deepke: ({ text, h, t, relation }) =>
    `sentence,head,tail,relation,head_offset\n"${text}","${h.name}","${t.name}",${relation},${h.pos[0]}\n`,
  finre: ({ text, h, t, relation }) => `${h.name}\t${t.name}\t${relation}\t${text}\n`,
  doccano: ({ text, h, t, relation }) =>
    toJsonl({
      text,
      entities: [h, t].map(({ pos }, id) => ({ id, start_offset: pos[0], end_offset: pos[1] })),
      relations: [{ from_id: 0, to_id: 1, type: relation }],
    }),
  'label-studio': ({ text, h, t, relation }) => {
    const result = [
      ...[h, t].map(({ name, pos: [start, end] }) => ({
        id: name,
        value: { start, end, text: name },
      })),
      { type: 'relation', from_id: h.name, to_id: t.name, labels: [relation] },
    ];
    return JSON.stringify([{ data: { text }, annotations: [{ result }] }]);
  },
};

describe.each(Object.entries(WRITERS))('%s', (format, write) => {
  it('round-trips any sentence with its entities', async () => {
    const property = fc.property(sentences, async (sentence) => {
      const { text, h, t, relation } = sentence;
      expect(await readContent(write(sentence))).toMatchObject({
        format,
        examples: [{ text, h, t, relation }],
      });
    });
    await fc.assert(property, RUNS);
  });

  it('rejects a corrupt file with a FewlabelError, or reads spans that hold their names', async () => {
    const patch = fc.constantFrom(
      '',
      'null',
      '[]',
      '{}',
      '-1',
      '1e9',
      '"',
      '"x"',
      '\t',
      '\n',
      '<e1>',
    );
    const property = fc.property(
      sentences,
      fc.noBias(fc.nat()),
      patch,
      async (sentence, index, segment) => {
        const tokens = write(sentence).split(/("[^"]*"|\d+|\[[\d,]*\]|\t|<\/?e\d>)/);
        const result = await readContent(
          tokens.with(index % tokens.length, segment).join(''),
        ).catch((error) => error);
        if (result instanceof Error) return void expect(result).toBeInstanceOf(FewlabelError);
        for (const { text, h, t } of result.examples)
          for (const { name, pos } of [h, t]) expect([...text].slice(...pos).join('')).toBe(name);
      },
    );
    await fc.assert(property, { ...RUNS, numRuns: 80 });
  });
});

it('splits any text into sentences that are at their offsets, and loses no word', async () => {
  const fragments = [...'ab火𠮷 .!。”",\n', '\r\n', 'Dr. ', 'A'];
  const property = fc.property(
    fc.string({ unit: fc.constantFrom(...fragments), maxLength: 80, size: 'max' }),
    (document) => {
      const found = [...splitSentences(document)];
      for (const { text, offset } of found)
        expect([...document].slice(offset, offset + countCodePoints(text)).join('')).toBe(text);
      const keepLetters = (text) => text.replace(/\P{L}/gu, '');
      expect(keepLetters(found.map(({ text }) => text).join(''))).toBe(keepLetters(document));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
