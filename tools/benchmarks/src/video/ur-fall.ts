// UR Fall: short videos in which people fall, lie down, lie and get up.
import type { VideoExample } from '@fewlabel/cvae-loc';
import { readTruth } from '@fewlabel/inspection';
import { isSelected, resolveInput } from '../harness/settings.js';
import type { Rows } from '../reporting/values.js';
import { scoreDetections, scoreWholeVideoBaseline, trainAndDetect } from './scoring.js';

export async function* measureUrFall(): Rows {
  const truth = await readTruth(resolveInput('data', 'video/urfall/gt.json'));
  const entries = [...truth].map(([id, entry]) => ({
    ...entry,
    video: resolveInput('data', `video/urfall/videos/${id}.mp4`),
  }));
  const training = entries.filter(({ subset }) => subset === 'train');
  const videos = entries.flatMap(({ subset, video }) => (subset === 'test' ? video : []));
  const withTags = training.map(({ video, annotations }) => ({
    video,
    labels: annotations.map(({ label }) => label),
  }));
  const withTimes = training.flatMap(({ video, annotations }): VideoExample[] =>
    annotations.length === 0
      ? [{ video, labels: [] }]
      : annotations.map(({ label, segment }) => ({
          video,
          labels: [label],
          start: Math.floor(segment[0]),
          end: Math.ceil(segment[1]),
        })),
  );
  const cases = [
    ['default, tags only', withTags, {}],
    ['default, times rounded out to seconds', withTimes, {}],
    ['paper, tags only', withTags, { recipe: 'paper' }],
  ] as const;
  for (const [name, examples, options] of cases.filter(([name]) => isSelected(name))) {
    const runs = await trainAndDetect(examples, videos, options);
    yield* scoreDetections(name, runs, truth);
    if (name === 'default, tags only') yield* scoreWholeVideoBaseline(runs, truth);
  }
}
