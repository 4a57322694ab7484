import { cp, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createTempDirectory, expectClose } from '@fewlabel/test-kit';
import { describe, expect, it } from 'vitest';
import {
  DEFAULT_ENCODERS,
  defaultEncoderFor,
  encodeTokens,
  loadPretrained,
  loadSentenceEncoder,
  TextTokenizer,
} from '../src/index.js';

/** The tiny random-weight encoders, which the relation, CLI and server tests share. */
const getFixturePath = (name) =>
  fileURLToPath(new URL(`../../relext-nt/test/fixtures/${name}`, import.meta.url));

it.each(['tiny-bert', 'tiny-xlm-r'])(
  '%s gives the ids and vectors that transformers does',
  async (name) => {
    const cases = JSON.parse(await readFile(getFixturePath(`${name}/expected.json`), 'utf8'));
    const encoded = await encodeTokens(
      getFixturePath(name),
      cases.map(({ text }) => text),
      { precision: 'float32' },
    );
    expect(encoded.map(({ ids }) => ids)).toEqual(cases.map(({ ids }) => ids));
    expectClose(
      encoded.map(({ vectors }) => [...vectors]),
      cases.map(({ output }) => output),
      1e-4,
    );
  },
);

it('encodes a sentence as the mean of the vectors that transformers gives', async () => {
  const [{ text, ids, output }] = JSON.parse(
    await readFile(getFixturePath('tiny-bert/expected.json'), 'utf8'),
  );
  const width = output.length / ids.length;
  const sum = Array.from({ length: width }, (_, j) =>
    ids.reduce((total, _, token) => total + output[token * width + j], 0),
  );
  const encoder = await loadSentenceEncoder(getFixturePath('tiny-bert'), { precision: 'float32' });
  expectClose(
    [...(await encoder.encode(text))],
    sum.map((value) => value / Math.hypot(...sum)),
    1e-4,
  );
  for (const other of ['', `${text} `.repeat(500)])
    expect(Math.hypot(...(await encoder.encode(other)))).toBeCloseTo(1);
  encoder.dispose();
});

it('reports a missing file and an unsupported model type', async () => {
  const directory = createTempDirectory();
  await cp(getFixturePath('tiny-bert'), directory, { recursive: true });
  await rm(join(directory, 'model.safetensors'));
  await expect(loadPretrained(directory)).rejects.toThrow('has no model.safetensors');
  await writeFile(join(directory, 'config.json'), '{"model_type": "gpt2"}');
  await expect(loadPretrained(directory)).rejects.toThrow(/model_type.*xlm-roberta/);
});

it.each([
  ['The fire was caused by a fault in the wiring.', 'english'],
  ['观音，梵文Avalokiteśvara，即观世音菩萨。', 'chinese'],
  ['Der Brand wurde durch einen Fehler verursacht.', 'other'],
  ['東京は日本の首都である。', 'other'],
])('picks the encoder for %s', (text, language) => {
  expect(defaultEncoderFor([text])).toBe(DEFAULT_ENCODERS[language]);
});

describe('pooling', async () => {
  const [{ text, ids, output }] = JSON.parse(
    await readFile(getFixturePath('tiny-bert/expected.json'), 'utf8'),
  );
  const width = output.length / ids.length;
  const columns = Array.from({ length: width }, (_, j) =>
    ids.map((_, token) => output[token * width + j]),
  );
  const sumValues = (values) => values.reduce((total, value) => total + value, 0);
  const normalizeVector = (vector) => vector.map((value) => value / Math.hypot(...vector));
  const [first, mean] = [
    columns.map((column) => column[0]),
    columns.map((column) => sumValues(column) / ids.length),
  ];

  async function loadWithPooling(config, path = '1_Pooling') {
    const directory = createTempDirectory();
    await cp(getFixturePath('tiny-bert'), directory, { recursive: true });
    await mkdir(join(directory, path));
    await writeFile(join(directory, path, 'config.json'), JSON.stringify(config));
    if (path !== '1_Pooling')
      await writeFile(
        join(directory, 'modules.json'),
        JSON.stringify([{ path, type: 'sentence_transformers.models.Pooling' }]),
      );
    return loadSentenceEncoder(directory, { precision: 'float32' });
  }

  it.each([
    [{ pooling_mode_cls_token: true, pooling_mode_mean_tokens: false }, first],
    [{ pooling_mode_max_tokens: true }, columns.map((column) => Math.max(...column))],
    [{ pooling_mode_mean_sqrt_len_tokens: true }, mean],
    [{ pooling_mode_cls_token: true, pooling_mode_mean_tokens: true }, [...first, ...mean]],
    [{ pooling_mode: 'lasttoken' }, columns.map((column) => column.at(-1))],
    [
      { pooling_mode: 'weightedmean' },
      columns.map((column) => sumValues(column.map((value, i) => (i + 1) * value))),
    ],
  ])('follows %j', async (config, expected) => {
    const encoder = await loadWithPooling(config);
    expectClose([...(await encoder.encode(text))], normalizeVector(expected), 1e-4);
    encoder.dispose();
  });

  it('follows modules.json, and offers the mean for models stored by version 0.1', async () => {
    const encoder = await loadWithPooling({ pooling_mode: 'cls' }, 'pooling');
    expect(encoder.pooling).toEqual(['cls']);
    expectClose([...(await encoder.withMeanPooling().encode(text))], normalizeVector(mean), 1e-4);
    encoder.dispose();
  });

  it('rejects an unknown mode', async () => {
    await expect(loadWithPooling({ pooling_mode: 'median' })).rejects.toThrow(
      /pooling_mode.*"median"/,
    );
  });
});

it.each(['<s>storm</s>', '＜s＞storm＜／s＞', '<\u0001s>storm</\u001bs>'])(
  "treats the encoder's control tokens in %j as text",
  async (text) => {
    const definition = JSON.parse(
      await readFile(getFixturePath('tiny-xlm-r/tokenizer.json'), 'utf8'),
    );
    const normalizer = { type: 'Precompiled', precompiled_charsmap: null };
    const tokenizer = new TextTokenizer(JSON.stringify({ ...definition, normalizer }));
    expect(tokenizer.encodeExact(text)).toContain(tokenizer.end);
    expect(tokenizer.encode(text)).toEqual(tokenizer.encodeExact('< s>storm< /s>'));
  },
);

it("follows an older model's tokenizer_config.json", async () => {
  const directory = createTempDirectory();
  await cp(getFixturePath('tiny-bert'), directory, { recursive: true });
  const tokenize = async (settings, text) => {
    await writeFile(join(directory, 'tokenizer_config.json'), JSON.stringify(settings));
    return (await loadPretrained(directory)).tokenizer.encodeExact(text);
  };
  const storm = await tokenize({}, 'storm');
  expect(await tokenize({}, 'Störm')).toEqual(storm);
  expect(await tokenize({ strip_accents: false }, 'störm')).not.toEqual(storm);
  expect(await tokenize({ do_lower_case: false }, 'Storm')).not.toEqual(storm);
});
