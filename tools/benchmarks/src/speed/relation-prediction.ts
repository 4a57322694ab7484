// Relation prediction against PyTorch and Python's onnxruntime, with the same trained weights.
import type { RelationExample } from '@fewlabel/relation-data';
import {
  ENCODERS,
  getEncoderDirectory,
  getRelationModel,
  readDataset,
  type EncoderName,
} from '../data/relations.js';
import { getCachedPath } from '../harness/files.js';
import { runJob, runPeerCommand, runPeerJob } from '../harness/processes.js';
import { isSelected, selectPeers, settings } from '../harness/settings.js';
import { computeMean } from '../harness/timing.js';
import type { Rows } from '../reporting/values.js';
import {
  checkRowCount,
  createComparisonRows,
  createTimingRow,
  formatPercent,
} from './comparison.js';

const [MULTI_PAIR_SENTENCE_COUNT, ENTITIES_PER_SENTENCE] = [200, 5];
/** int8 quantization flips the low-margin predictions of a briefly trained model. */
const MIN_EQUAL_FRACTION = 0.85;

/** Every ordered pair of the ENTITIES_PER_SENTENCE longest words in `text`. */
function createEntityPairs({ text }: RelationExample): RelationExample[] {
  const entities = [...text.matchAll(/\w+/g)]
    .sort((a, b) => b[0].length - a[0].length)
    .slice(0, ENTITIES_PER_SENTENCE)
    .map(({ 0: name, index }): RelationExample['h'] => ({
      name,
      pos: [index, index + name.length],
    }));
  return entities.flatMap((h) => entities.filter((t) => t !== h).map((t) => ({ text, h, t })));
}

async function* compareTask(
  encoderName: EncoderName,
  inputName: string,
  examples: RelationExample[],
  singly = false,
): Rows {
  const task = `${encoderName}, ${inputName}`;
  if (!isSelected(task)) return;
  const [model, encoder] = [
    await getRelationModel(encoderName),
    await getEncoderDirectory(ENCODERS[encoderName]),
  ];
  const input = { model, encoder, examples, singly };
  const onnxFile = settings.peers
    ? await getCachedPath(`${encoderName}.onnx`, (out) =>
        runPeerCommand('relation_prediction', 'export_int8', { model, encoder, out }),
      )
    : undefined;
  const run = runJob<string[]>('relations', 'predictRelations', input);
  const peers = selectPeers(
    Object.entries({ PyTorch: input, 'onnxruntime, int8': { ...input, onnxFile } }),
  ).map(([name, peerInput]) => {
    const peer = runPeerJob<string[]>('relation_prediction', 'predict_relations', peerInput);
    const equalFraction = computeMean(
      run.result.map((relation, row) => Number(relation === peer.result[row])),
    );
    return {
      ...peer,
      name,
      agreement: {
        passed: equalFraction >= MIN_EQUAL_FRACTION,
        summary: `${formatPercent(equalFraction)}% equal`,
      },
    };
  });
  yield* createComparisonRows(task, run, peers);
}

export async function* comparePrediction(): Rows {
  const { train, test } = await readDataset('SemEval');
  const examples = [...test, ...train.toReversed()].slice(0, 10_000);
  for (const encoderName of ['MiniLM', 'roberta-base'] as const) {
    yield* compareTask(encoderName, 'one sentence', examples.slice(0, 50), true);
    yield* compareTask(encoderName, '1,000 sentences', examples.slice(0, 1000));
  }
  yield* compareTask('MiniLM', '10,000 sentences', examples);

  const pairs = test.slice(0, MULTI_PAIR_SENTENCE_COUNT).flatMap(createEntityPairs);
  yield* compareTask('MiniLM', `${MULTI_PAIR_SENTENCE_COUNT} sentences of 20 pairs`, pairs);
  // `extract` chooses its own entity pairs and uses another head, so no peer does the same work.
  const extraction = `MiniLM, \`extract\` on those ${MULTI_PAIR_SENTENCE_COUNT} sentences`;
  if (isSelected(extraction))
    yield createTimingRow(
      extraction,
      runJob('relations', 'extractTriples', {
        model: await getRelationModel('MiniLM', true),
        examples: pairs,
      }),
    );

  const tokenization = 'Tokenizing 10,000 sentences';
  if (!isSelected(tokenization)) return;
  const run = runJob<number>('relations', 'tokenizeExamples', {
    model: await getRelationModel('MiniLM'),
    examples,
  });
  const encoder = await getEncoderDirectory(ENCODERS.MiniLM);
  const peers = selectPeers(['tokenizers']).map((name) => {
    const peer = runPeerJob<number>('relation_prediction', 'tokenize_examples', {
      encoder,
      examples,
    });
    return { ...peer, name, agreement: checkRowCount(run.result, peer.result) };
  });
  yield* createComparisonRows(tokenization, run, peers);
}
