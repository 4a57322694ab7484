// Spliced BIISC: untrimmed videos of people who call, drink, stretch and wave, among other actions.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readManifest, type VideoExample } from '@fewlabel/cvae-loc';
import {
  checkRounds,
  evaluateDetections,
  readTruth,
  toResults,
  type Detection,
  type Truth,
} from '@fewlabel/inspection';
import { isSelected, resolveInput } from '../harness/settings.js';
import { computeSum } from '../harness/timing.js';
import { toPercent, type Row, type Rows } from '../reporting/values.js';
import { simulateCorrections, summarizeCorrections, type CorrectionRun } from './corrections.js';
import {
  scoreDetections,
  scoreWholeVideoBaseline,
  trainAndDetect,
  type SeedDetections,
} from './scoring.js';

const CLIP_LABELS: Record<string, string[]> = {
  CALL: ['call'],
  DRIN: ['drink'],
  STRE: ['stretch'],
  WAVE: ['wave'],
};

function getSubject(video: string): string {
  return basename(video).slice(0, 4);
}

/** The untrimmed training videos and one-action clips of the subjects who are not in `truth`. */
async function readTrainingVideos(
  truth: Truth,
): Promise<Record<'untrimmed' | 'clips', VideoExample[]>> {
  const heldOutSubjects = new Set([...truth.keys()].map(getSubject));
  const manifest = await readManifest(resolveInput('spliced', 'train.csv'));
  const untrimmed = manifest.filter(({ video }) => !heldOutSubjects.has(getSubject(video)));
  const subjects = new Set(untrimmed.map(({ video }) => getSubject(video)));
  const clipDirectory = resolveInput('data', 'video/biisc/videos');
  const clips = readdirSync(clipDirectory)
    .filter((name) => subjects.has(getSubject(name)))
    .map((name) => ({
      video: join(clipDirectory, name),
      labels: CLIP_LABELS[name.split('_')[2]] ?? [],
    }));
  return { untrimmed, clips };
}

/** Checks every video against every checklist of one or two actions. */
function computeVerdictErrors(
  detections: readonly Detection[],
  truth: Truth,
): Record<'falsePassRate' | 'falseFailureRate' | 'markedRate' | 'unmarkedErrorRate', number> {
  const { labels } = detections[0];
  const checklists = labels.flatMap((first, i) =>
    labels.slice(i).map((second) => [...new Set([first, second])]),
  );
  const trials = [...toResults(detections).detections].flatMap(([id, detection]) =>
    checklists.map((actions) => {
      const [round] = checkRounds([detection], {
        checklist: actions.map((action) => ({ action })),
      });
      return {
        isComplete: actions.every((action) =>
          truth.get(id)?.annotations.some(({ label }) => label === action),
        ),
        passed: round.verdict === 'pass',
        needsReview: round.needsReview,
      };
    }),
  );
  const computeErrorRate = (expected: boolean): number => {
    const subset = trials.filter(({ isComplete }) => isComplete === expected);
    return subset.filter(({ passed }) => passed !== expected).length / subset.length;
  };
  const unmarked = trials.filter(({ needsReview }) => !needsReview);
  return {
    falsePassRate: computeErrorRate(false),
    falseFailureRate: computeErrorRate(true),
    markedRate: 1 - unmarked.length / trials.length,
    unmarkedErrorRate:
      unmarked.filter(({ passed, isComplete }) => passed !== isComplete).length / unmarked.length,
  };
}

function scoreTimelines(method: string, runs: SeedDetections, truth: Truth): Row {
  const scores = runs.map((detections) => evaluateDetections(toResults(detections), truth).labels);
  const errors = runs.map((detections) => computeVerdictErrors(detections, truth));
  const falseAlarmCounts = scores.map((labels) =>
    computeSum(labels.map(({ falseAlarms }) => falseAlarms ?? 0)),
  );
  const detectionRates = scores[0].map(({ label }, i) => [
    label,
    toPercent(scores.map((labels) => labels[i].detectionRate ?? 0)),
  ]);
  return {
    table: 'timeline',
    labels: { Method: method },
    values: {
      ...Object.fromEntries(detectionRates),
      'False alarms': [
        ...new Set([Math.min(...falseAlarmCounts), Math.max(...falseAlarmCounts)]),
      ].join('–'),
      'False passes': toPercent(errors.map(({ falsePassRate }) => falsePassRate)),
      'False failures': toPercent(errors.map(({ falseFailureRate }) => falseFailureRate)),
      'Marked for review': toPercent(errors.map(({ markedRate }) => markedRate)),
      'Wrong if unmarked': toPercent(errors.map(({ unmarkedErrorRate }) => unmarkedErrorRate)),
    },
  };
}

async function* measureSplit(truthFile: string, split: 'train' | 'test'): Rows {
  const truth = await readTruth(resolveInput('spliced', truthFile));
  const videos = [...truth.keys()].map((id) => resolveInput('spliced', split, `${id}.mp4`));
  const { untrimmed, clips } = await readTrainingVideos(truth);
  const cases = [
    ['default, untrimmed', untrimmed, {}],
    ['default, clips', clips, {}],
    ['default with the CVAE, untrimmed', untrimmed, { cvae: true }],
    ['paper, untrimmed', untrimmed, { recipe: 'paper' }],
    ['paper, clips', clips, { recipe: 'paper' }],
  ] as const;
  for (const [name, examples, options] of cases.filter(([name]) => isSelected(name))) {
    const isMain = name === 'default, untrimmed';
    const corrections: CorrectionRun[] = [];
    const runs = await trainAndDetect(examples, videos, options, async (model, detections) => {
      if (isMain) corrections.push(await simulateCorrections(model, detections, truth));
    });
    yield* scoreDetections(name, runs, truth);
    if (name.startsWith('default,')) yield scoreTimelines(name, runs.detections, truth);
    if (!isMain) continue;
    yield* scoreWholeVideoBaseline(runs, truth);
    yield summarizeCorrections(name, corrections);
  }
}

export function measureTestSubjects(): Rows {
  return measureSplit('truth.json', 'test');
}

export function measureValidationSubjects(): Rows {
  return measureSplit('validation.json', 'train');
}
