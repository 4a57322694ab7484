// THUMOS14: localization on I3D features, and the evaluator on STPN's published detections.
import { readFileSync } from 'node:fs';
import { parse } from 'node:path';
import { Random } from '@fewlabel/core';
import { readManifest, type TrainOptions, type VideoExample } from '@fewlabel/cvae-loc';
import { evaluateDetections, readResults, readTruth } from '@fewlabel/inspection';
import { isSelected, resolveInput } from '../harness/settings.js';
import type { Rows } from '../reporting/values.js';
import { simulateCorrections, summarizeCorrections, type CorrectionRun } from './corrections.js';
import { scoreDetections, scoreWholeVideoBaseline, trainAndDetect } from './scoring.js';

/** A row holds 1,024 RGB and 1,024 flow features of 16 frames at 25 fps. */
const FEATURE_OPTIONS = { snippetSeconds: 0.64, streams: 2 } as const;
/** STPN's mAP in percent, at tIoU 0.1 to 0.9. */
const REFERENCE_MAP = [52.1223, 44.1963, 34.6982, 26.062, 17.7048, 10.0886, 4.9884, 1.3361, 0.0981];

interface IndexEntry {
  readonly id: string;
  readonly snippets: number;
  readonly annotations: readonly { label: string; segment: [number, number] }[];
}

/** Replaces each video's tags by one instant for each action, drawn uniformly from its true interval. */
function simulateClicks(examples: readonly VideoExample[], seed: number): VideoExample[] {
  const index: IndexEntry[] = JSON.parse(
    readFileSync(resolveInput('data', 'video/thumos14/index.json'), 'utf8'),
  );
  const [entries, random] = [new Map(index.map((entry) => [entry.id, entry])), new Random(seed)];
  return examples.flatMap(({ video }) => {
    const { snippets, annotations } = entries.get(parse(video).name) as IndexEntry;
    return annotations
      .map(({ label, segment }) => ({ video, labels: [label], time: random.uniform(...segment) }))
      .filter(({ time }) => time < snippets * FEATURE_OPTIONS.snippetSeconds);
  });
}

export async function* measureThumos(): Rows {
  const examples = await readManifest(resolveInput('thumos', 'train.csv'));
  const truth = await readTruth(resolveInput('thumos', 'truth.json'));
  const videos = [...truth.keys()].map((id) => resolveInput('thumos', 'test', `${id}.npy`));
  const cases: Record<string, TrainOptions> = {
    default: {},
    'default with clicks': {},
    'default with the CVAE': { cvae: true },
    paper: { recipe: 'paper' },
    'paper without the CVAE': { recipe: 'paper', cvae: false },
  };
  for (const [name, options] of Object.entries(cases).filter(([name]) => isSelected(name))) {
    const corrections: CorrectionRun[] = [];
    const runs = await trainAndDetect(
      (seed) => (name === 'default with clicks' ? simulateClicks(examples, seed) : examples),
      videos,
      { ...FEATURE_OPTIONS, ...options },
      async (model, detections) => {
        if (name === 'default')
          corrections.push(await simulateCorrections(model, detections, truth));
      },
    );
    yield* scoreDetections(name, runs, truth);
    if (name !== 'default') continue;
    yield* scoreWholeVideoBaseline(runs, truth);
    yield summarizeCorrections(name, corrections);
  }
}

export async function* checkEvaluator(): Rows {
  const { mAP } = evaluateDetections(
    await readResults(resolveInput('data', 'video/thumos14/stpn_results.json')),
    await readTruth(resolveInput('data', 'video/thumos14/gt_test_210.json')),
  );
  for (const [index, [threshold, fraction]] of Object.entries(mAP).entries()) {
    const actual = Number((100 * fraction).toFixed(4));
    yield {
      labels: { tIoU: Number(threshold) },
      values: { mAP: actual, Reference: REFERENCE_MAP[index] },
      failed: actual !== REFERENCE_MAP[index] || undefined,
    };
  }
}
