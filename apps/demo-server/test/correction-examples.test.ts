import { expect, it } from 'vitest';
import { listCorrectionExamples } from '../src/video/tasks/model-tasks.js';

it('learns a correction as partial, and neither presence nor a rejection in a zone', () => {
  const corrections = [
    { labels: ['squat'], start: 3, end: 9, zone: 'cabinet 2' },
    { labels: ['squat'], start: 3, end: 9, zone: 'cabinet 3', absent: true },
    { labels: ['present'], time: 12 },
    { labels: ['walk'], time: 20, absent: true },
  ];
  const recordings = [{ file: 'yard.mp4', corrections }];
  expect(listCorrectionExamples({ recordings, labels: ['squat', 'walk'] })).toEqual([
    { video: 'yard.mp4', labels: ['squat'], start: 3, end: 9, partial: true },
    { video: 'yard.mp4', labels: ['walk'], time: 20, absent: true, partial: true },
  ]);
});
