// GMDCSA24: real rooms, in which a third person sits, stands, walks, reads and falls.
import { ActionModel, readManifest } from '@fewlabel/cvae-loc';
import { readTruth } from '@fewlabel/inspection';
import { isSelected, resolveInput, settings } from '../harness/settings.js';
import type { Rows } from '../reporting/values.js';
import { simulateCorrections, summarizeCorrections, type CorrectionRun } from './corrections.js';
import {
  scoreDetections,
  scoreLabels,
  scoreWholeVideoBaseline,
  trainAndDetect,
} from './scoring.js';

export async function* measureGmdcsa(): Rows {
  const examples = await readManifest(resolveInput('data', 'video/gmdcsa24/train.csv'));
  const truth = await readTruth(resolveInput('data', 'video/gmdcsa24/truth.json'));
  const videos = [...truth.keys()].map((id) =>
    resolveInput('data', `video/gmdcsa24/test/${id}.mp4`),
  );
  if (isSelected('default')) {
    const corrections: CorrectionRun[] = [];
    const runs = await trainAndDetect(examples, videos, {}, async (model, detections) => {
      corrections.push(await simulateCorrections(model, detections, truth));
    });
    yield* scoreDetections('default', runs, truth);
    yield* scoreWholeVideoBaseline(runs, truth);
    yield scoreLabels('default', runs, truth);
    yield summarizeCorrections('default', corrections);
  }
  if (isSelected('postures')) {
    const model = await ActionModel.createPostureModel({ threads: settings.threads });
    yield scoreLabels('postures, untrained', { detections: [await model.predict(videos)] }, truth);
    model.dispose();
  }
}
