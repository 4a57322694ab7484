import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTempDirectory, expectClose } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';
import { chooseStaticEncoder, loadSentenceEncoder } from '../src/index.js';
import { createWordPieceDefinition } from '../src/tokenizer.js';

/** Writes a model2vec model of five tokens, with `rows` as its embeddings. */
function createStaticModel(rows) {
  const directory = createTempDirectory();
  const data = Buffer.from(Float32Array.from(rows.flat()).buffer);
  const header = Buffer.from(
    JSON.stringify({
      embeddings: { dtype: 'F32', shape: [rows.length, 2], data_offsets: [0, data.length] },
    }).padEnd(96),
  );
  const length = Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer);
  writeFileSync(join(directory, 'model.safetensors'), Buffer.concat([length, header, data]));
  writeFileSync(join(directory, 'config.json'), JSON.stringify({ model_type: 'model2vec' }));
  writeFileSync(
    join(directory, 'tokenizer.json'),
    createWordPieceDefinition('[UNK]\n[CLS]\n[SEP]\nsmoke\ncabin', {}),
  );
  return directory;
}

it('gives the normalized mean of the known tokens, or zeros', async () => {
  const encoder = await loadSentenceEncoder(
    createStaticModel([
      [9, 9],
      [9, 9],
      [9, 9],
      [2, 0],
      [0, 3],
    ]),
  );
  expectClose(await encoder.encode('Smoke smoke in cabin'), Float32Array.of(0.8, 0.6));
  expect([...(await encoder.encode('unknown'))]).toEqual([0, 0]);
  encoder.dispose();
  await expect(encoder.encode('smoke')).rejects.toMatchObject({ code: 'DISPOSED' });
});

it('rejects a table with fewer rows than tokens', async () => {
  await expect(loadSentenceEncoder(createStaticModel([[1, 0]]))).rejects.toThrow(
    'one row of embeddings per token',
  );
});

it('chooses the multilingual model for text that is not ASCII', () => {
  expect(chooseStaticEncoder(['LEFT KNEE STRAIN', '12 °C']).name).toBe('minishlab/potion-base-8M');
  expect(chooseStaticEncoder(['灭火器过期']).name).toBe('minishlab/potion-multilingual-128M');
});
