// Trains with default settings and scores exact triples, independently of the library's own scorer.
import { nameKey } from '@fewlabel/relation-data';
import { RelationModel } from '@fewlabel/relext-nt';
import type { Extraction, RelationData } from '@fewlabel/relext-nt';
import { getCachedPath } from '../harness/files.js';
import { settings } from '../harness/settings.js';
import { toSeconds, type Row } from '../reporting/values.js';
import { scoreRetrieval, toScoreValues } from './scoring.js';

/** A triple in the sentence of index `sentence`. */
export interface Mention {
  readonly sentence: number;
  readonly head: string;
  readonly relation: string;
  readonly tail: string;
  readonly types?: readonly (string | undefined)[];
}

export interface ExtractedMention extends Mention {
  readonly confidence: number;
}

/** `--cache` retains the model. A model from there has no CPU time. */
export async function trainWithDefaults(
  name: string,
  data: RelationData,
): Promise<{ model: RelationModel; values: Row['values'] }> {
  const { seed, threads } = settings;
  let cpuSeconds: number | undefined;
  const directory = await getCachedPath(`${name}-${seed}`, async (path) => {
    const start = process.cpuUsage();
    const trained = await RelationModel.train(data, {
      seed,
      threads,
      checkpoints: `${path}.checkpoints`,
    });
    const { user, system } = process.cpuUsage(start);
    cpuSeconds = (user + system) / 1e6;
    await trained.save(path);
    trained.dispose();
  });
  const model = await RelationModel.load(directory, { threads });
  const { encoderLayers, tunedLayers, extraction } = model.training;
  return {
    model,
    values: {
      'Layers (tuned)': `${encoderLayers} (${tunedLayers})`,
      Epochs: extraction?.epochs.length,
      'CPU time': cpuSeconds === undefined ? undefined : toSeconds(cpuSeconds),
      Threshold: extraction?.minConfidence,
    },
  };
}

/** The documents must have been strings, one for each sentence. */
export function listMentions({ triples }: Extraction): ExtractedMention[] {
  return triples.flatMap(({ head, relation, tail, evidence }) =>
    evidence.map(({ document, h, t, confidence }) => ({
      sentence: Number(document) - 1,
      head: h.name,
      relation,
      tail: t.name,
      types: [head.type, tail.type],
      confidence,
    })),
  );
}

export function getMentionKey({ sentence, head, relation, tail }: Mention): string {
  return JSON.stringify([sentence, nameKey(head), relation, nameKey(tail)]);
}

export function scoreMentions(
  truth: readonly Mention[],
  extracted: readonly Mention[],
  getKey = getMentionKey,
): Row['values'] {
  const [expected, found] = [truth, extracted].map((mentions) => new Set(mentions.map(getKey)));
  return { 'True triples': expected.size, ...toScoreValues(scoreRetrieval(expected, found)) };
}
