// Compares the token ids and vectors of pretrained encoders with those of transformers.
import { basename } from 'node:path';
import { DEFAULT_ENCODERS, encodeTokens } from '@fewlabel/text-encoder';
import { getEncoderDirectory, readDataset, SMALL_ENCODERS } from '../data/relations.js';
import { runPeerCommand } from '../harness/processes.js';
import { isSelected, selectPeers } from '../harness/settings.js';
import { roundToDigits, type Rows } from '../reporting/values.js';

const SENTENCES_PER_DATASET = 15;
const UNICODE_TEXT = 'Avalokiteśvara 🙏 is called 观音 or 𠮷祥天; ＡＢＣ１２３, naïve café.';

export async function* compareEncoders(): Rows {
  const texts = [UNICODE_TEXT];
  for (const dataset of ['SemEval', 'FinRE'] as const) {
    const { test } = await readDataset(dataset);
    texts.push(...[...new Set(test.map(({ text }) => text))].slice(0, SENTENCES_PER_DATASET));
  }
  const encoders = new Set([...Object.values(DEFAULT_ENCODERS), ...Object.values(SMALL_ENCODERS)]);
  for (const encoder of selectPeers([...encoders].filter(isSelected))) {
    const actual = await encodeTokens(encoder, texts, { precision: 'float32' });
    const { result: expected } = runPeerCommand<{ ids: number[]; vectors: number[] }[]>(
      'relation_training',
      'encode_texts',
      { encoder: await getEncoderDirectory(encoder), texts },
    );
    const equalCount = actual.filter(
      ({ ids }, row) => ids.join() === expected[row].ids.join(),
    ).length;
    const differences = actual.map(({ vectors }, row) =>
      vectors.reduce(
        (max, value, i) => Math.max(max, Math.abs(value - expected[row].vectors[i])),
        0,
      ),
    );
    yield {
      labels: { Encoder: basename(encoder) },
      values: {
        'Texts with equal token ids': `${equalCount} of ${texts.length}`,
        'Largest difference in a vector': { value: roundToDigits(Math.max(...differences), 2) },
      },
      failed: equalCount < texts.length || undefined,
    };
  }
}
