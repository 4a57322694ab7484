import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { intervalScores, meanAveragePrecision, rocAuc, temporalIou } from '../src/index.js';

const at = (start, end, score = 0, label = 'a', video = 'v') => ({
  video,
  label,
  score,
  segment: [start, end] as const,
});

describe('temporal scores', () => {
  it('measures overlap', () => {
    expect([
      temporalIou([0, 4], [2, 8]),
      temporalIou([0, 1], [1, 2]),
      temporalIou([1, 1], [1, 1]),
    ]).toEqual([0.25, 0, 0]);
  });

  it('takes the area under the precision envelope', () => {
    // Hit, miss, repeat, hit, hit, of four: precisions 1, 2/4 and 3/5, and the last lifts the second.
    const truth = [at(0, 10), at(20, 30), at(40, 50), at(60, 70)];
    const detections = [
      at(41, 50, 0.5),
      at(0, 10, 0.9),
      at(80, 90, 0.8),
      at(1, 10, 0.7),
      at(20, 25, 0.6),
    ];
    const [scores] = intervalScores(truth, detections, 0.5);
    expect(scores).toMatchObject({ truth: 4, detected: 5, matched: 3 });
    expect(scores.averagePrecision).toBeCloseTo((1 + 0.6 + 0.6) / 4, 12);
  });

  it('matches within a video and label, and averages over the true labels', () => {
    const truth = [at(0, 10), at(0, 10, 0, 'b')];
    const detections = [at(0, 10, 1), at(0, 10, 1, 'b', 'other'), at(0, 10, 1, 'c')];
    expect(meanAveragePrecision(truth, detections, 0.5)).toBe(0.5);
  });

  it('gives the AUC that comparing every pair gives', async () => {
    const weight = fc.integer({ min: 1, max: 3 });
    const item = fc.record({
      score: fc.integer({ min: 0, max: 4 }),
      positive: weight,
      negative: weight,
    });
    await fc.assert(
      fc.property(fc.array(item, { minLength: 1 }), (items) => {
        let [wins, pairs] = [0, 0];
        for (const a of items) {
          for (const b of items) {
            pairs += a.positive * b.negative;
            wins += (a.positive * b.negative * (1 + Math.sign(a.score - b.score))) / 2;
          }
        }
        expect(rocAuc(items)).toBeCloseTo(wins / pairs, 12);
      }),
      { seed: 1 },
    );
  });
});
