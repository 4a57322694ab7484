// Trains each network of the default recipe in two phases: multiple-instance learning from the
// labels and the clicks, and then also from the intervals that the first phase found.
import { Random } from '@fewlabel/core';
import { mapRecord, Parameters, Trainer, type Feed, type NamedValues } from '@fewlabel/nn-runtime';
import { getViewCount } from '../../features/sequences.js';
import { messages } from '../../messages.js';
import { initCvaeWeights, LatentNoise } from '../../network/cvae.js';
import { computeLoss, declareLossInputs, EMBEDDING_CVAE } from '../../network/temporal-losses.js';
import {
  computeOutputs,
  declareSequenceInputs,
  initTemporalWeights,
} from '../../network/temporal-network.js';
import type { Bag } from '../../training/bags.js';
import { assignFolds, FOLD_COUNT, type Folds } from '../../training/folds.js';
import type { FitSettings, ModelSpec, ModelWeights } from '../recipe.js';
import { getVersion1Architecture } from '../version1-default.js';
import { createFeed, isFullyClicked } from './batches.js';
import { compileEnsemble, computeScores, type Ensemble } from './ensemble.js';
import { matchPostures } from './posture-priors.js';
import {
  createPseudoIntervals,
  estimateMargins,
  estimateTimeScale,
  extractCurves,
  markClicks,
} from './pseudo-labels.js';
import { createArchitecture, encodeBags, type EncodedBag } from './training-data.js';

const DROPOUT = { input: 0.15, hidden: 0.4 };
const FIT = { batchSize: 4, learningRate: 3e-3, weightDecay: 0.05 };
/** The nominal step count is max(min, factor · √snippets), up to max. */
const STEPS = { min: 150, factor: 4, max: 4000 };
/** The length of each phase, relative to the nominal one. Intervals from clicks are worth more steps. */
const PHASE_LENGTHS = { tags: [1, 0.4], clicks: [0.55, 0.8] };

function countEpochs(items: readonly EncodedBag[], phase: number, epochs?: number): number {
  const snippetCount = items
    .flatMap(({ sequences }) => sequences)
    .reduce((sum, { length }) => sum + length, 0);
  const steps = Math.max(STEPS.min, Math.min(STEPS.max, STEPS.factor * Math.sqrt(snippetCount)));
  const hasClicks = items.filter(({ bag }) => isFullyClicked(bag)).length > items.length / 2;
  const length = PHASE_LENGTHS[hasClicks ? 'clicks' : 'tags'][phase];
  return Math.ceil(length * (epochs ?? steps / Math.ceil(items.length / FIT.batchSize)));
}

/** Adds pseudo-intervals to the bags, and returns them with each label's time scale. */
async function labelBags(
  bags: readonly EncodedBag[],
  ensemble: Ensemble,
  weights: NamedValues,
  labelCount: number,
): Promise<{ labelled: EncodedBag[]; timeScales: number[] }> {
  const curvesByBag: Map<number, Float32Array[]>[] = [];
  for (const item of bags) {
    const scores: Float32Array[] = [];
    for (const sequence of item.bag.labels.length > 0 ? item.sequences : [])
      scores.push((await ensemble.run(sequence, [weights]))[0].scores);
    curvesByBag.push(
      new Map(item.bag.labels.map((label) => [label, extractCurves(item, scores, label)])),
    );
  }
  const timeScales = Array.from({ length: labelCount }, (_, label) =>
    estimateTimeScale(curvesByBag.map((curves) => curves.get(label) ?? [])),
  );
  const labelled = bags.map((item, i) => {
    const byLabel = [...curvesByBag[i]].map(([label, curves]) =>
      createPseudoIntervals(item, curves, label, timeScales[label]),
    );
    return {
      ...item,
      intervals: item.sequences.map((_, sequence) =>
        byLabel.flatMap((intervals) => intervals[sequence]),
      ),
    };
  });
  return { labelled, timeScales };
}

function averageRows(rows: readonly (readonly number[])[]): number[] {
  return rows[0].map((_, column) => rows.reduce((sum, row) => sum + row[column], 0) / rows.length);
}

export async function fitNetworks(
  bags: readonly Bag[],
  spec: ModelSpec,
  settings: FitSettings,
): Promise<ModelWeights & { folds: Folds }> {
  const { engine, seed, base, cvae = false, initializeWeights, signal, onProgress } = settings;
  const [random, noise, labelCount] = [
    new Random(seed),
    new LatentNoise(EMBEDDING_CVAE),
    spec.labels.length,
  ];
  const architecture = base
    ? (base.architecture ?? getVersion1Architecture(base))
    : await createArchitecture(bags, spec, engine, random);
  const initialWeights = Array.from({ length: FOLD_COUNT }, (_, network) =>
    initializeWeights(initTemporalWeights(architecture, labelCount, random), network),
  );
  await using ensemble = await compileEnsemble(
    { ...spec, networks: initialWeights },
    architecture,
    engine,
    (scope) => computeScores(scope, architecture),
  );
  const encoded = await encodeBags(bags, spec, architecture, ensemble.encoder, random, settings);
  const folds = assignFolds(bags);
  // A separate generator, so that the CVAE changes nothing else about a run.
  const generative = cvae
    ? initCvaeWeights(architecture.embeddingSize, new Random(seed), EMBEDDING_CVAE)
    : {};
  const parameters = new Parameters({ ...initialWeights[0], ...generative });
  // A few leading components carry most of a projection, so dropping them would lose too much.
  const dropout = architecture.streams[0].projection ? { ...DROPOUT, input: 0 } : DROPOUT;
  const trainer = await Trainer.create(engine, {
    parameters,
    inputs: {
      ...declareSequenceInputs(architecture, getViewCount(spec.features)),
      ...declareLossInputs(labelCount, cvae),
    },
    loss: (scope) =>
      computeLoss(
        scope,
        computeOutputs(scope, architecture, dropout),
        architecture.exclusiveWeight,
        cvae,
      ),
  });
  const copyWeights = (): NamedValues =>
    mapRecord(initialWeights[0], ({ shape }, name) => ({
      shape,
      data: parameters.values[name].data.slice(),
    }));

  const fitPhase = async (
    items: readonly EncodedBag[],
    network: number,
    phase: 0 | 1,
  ): Promise<void> => {
    const epochs = countEpochs(items, phase, settings.epochs);
    const createFeeds = (indices: number[], draw: Random): Feed[] => {
      const feed = createFeed(
        indices.map((index) => items[index]),
        architecture,
        draw,
      );
      return [cvae ? { ...feed, noise: noise.draw(feed.members.shape[1], draw) } : feed];
    };
    const stage = [messages.trainingNetwork, messages.refiningNetwork][phase]({
      index: network + 1,
      count: FOLD_COUNT,
    });
    const checkpoint = settings.getCheckpointLocation(2 * network + phase);
    await trainer.fit(
      { items: items.length, feeds: createFeeds },
      { ...FIT, epochs, stage, seed: random.bits(), checkpoint, signal, onProgress },
    );
  };

  const [networks, timeScales, margins] = [[] as NamedValues[], [] as number[][], [] as number[][]];
  try {
    for (const [network, start] of initialWeights.entries()) {
      for (const [name, { data }] of Object.entries({ ...start, ...generative }))
        parameters.values[name].data.set(data);
      const items = encoded.filter(({ bag }) => folds.get(bag.track.file) !== network);
      await fitPhase(
        items.map((item) => (isFullyClicked(item.bag) ? markClicks(item) : item)),
        network,
        0,
      );
      const result = await labelBags(items, ensemble, copyWeights(), labelCount);
      timeScales.push(result.timeScales);
      margins.push(estimateMargins(result.labelled, spec));
      await fitPhase(result.labelled, network, 1);
      networks.push(copyWeights());
    }
  } finally {
    await trainer.dispose();
  }
  return {
    networks,
    architecture,
    folds,
    postures: matchPostures(encoded, spec),
    timeScales: averageRows(timeScales),
    margins: averageRows(margins),
  };
}
