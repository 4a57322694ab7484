// Writes a synthetic model2vec encoder, so that tests of static embeddings need no download.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The words of one list get the same unit vector, and every other word is unknown. */
export function writeStaticEncoder(directory: string, synonymLists: string[][]): string {
  const words = ['[UNK]', ...synonymLists.flat()];
  const embeddings = Float32Array.from(
    words.flatMap((word) => synonymLists.map((synonyms) => Number(synonyms.includes(word)))),
  );
  const shape = [words.length, synonymLists.length];
  const header = JSON.stringify({
    embeddings: { dtype: 'F32', shape, data_offsets: [0, embeddings.byteLength] },
  }).padEnd(128);
  const tokenizer = {
    added_tokens: [],
    normalizer: { type: 'Lowercase' },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: null,
    decoder: null,
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      vocab: Object.fromEntries(words.map((word, id) => [word, id])),
    },
  };
  writeFileSync(join(directory, 'config.json'), JSON.stringify({ model_type: 'model2vec' }));
  writeFileSync(join(directory, 'tokenizer.json'), JSON.stringify(tokenizer));
  writeFileSync(
    join(directory, 'model.safetensors'),
    Buffer.concat([
      Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer),
      Buffer.from(header),
      Buffer.from(embeddings.buffer),
    ]),
  );
  return directory;
}
