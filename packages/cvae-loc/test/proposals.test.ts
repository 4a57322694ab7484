// The merging of an ensemble's proposals, and the first phase's targets for clicks.
import { Random } from '@fewlabel/core';
import { expect, it } from 'vitest';
import { generateProposals, mergeProposals } from '../src/detection/proposals.js';
import { createFeed } from '../src/recipes/default/batches.js';
import { markClicks } from '../src/recipes/default/pseudo-labels.js';

it('ranks a span that the networks agree on above a stronger one of a single network', () => {
  const merged = mergeProposals([
    [
      { span: [0, 10], score: 0.6 },
      { span: [20, 30], score: 0.9 },
    ],
    [{ span: [0, 8], score: 0.6 }],
  ]);
  // The two spans have a tIoU of 0.8, so each gets the votes 0.6 and 0.8 · 0.6. Their ends are averaged.
  expect(merged[0]).toEqual({ span: [0, expect.closeTo(9)], score: expect.closeTo(0.54) });
  expect(merged[1]).toEqual({
    span: [expect.closeTo(20), expect.closeTo(30)],
    score: expect.closeTo(0.45),
  });
});

it('merges networks that find nothing, or only one of which finds something', () => {
  const curve = new Float32Array(40).fill(0.8, 10, 20);
  const [proposals, empty] = [curve, new Float32Array(40)].map((scores) =>
    generateProposals(scores, 4),
  );
  expect(mergeProposals([empty, empty])).toEqual([]);
  const [{ span }] = mergeProposals([empty, proposals]);
  expect(span).toEqual([expect.closeTo(10, 0), expect.closeTo(20, 0)]);
});

it("trains a click's snippets as its label, without an extent, unless several people are in view", () => {
  const bag = {
    track: { kind: { snippetSeconds: 0.64 } },
    kind: 'recording',
    labels: [0],
    weights: [1],
    fullyPointed: [0],
    points: [{ label: 0, snippet: 105 }],
  };
  const rows = Float32Array.from({ length: 10 }, (_, row) => row);
  const item = markClicks({ bag, sequences: [{ first: 100, length: 10, streams: [[rows]] }] });
  const crowded = { bag, sequences: [item.sequences[0], item.sequences[0]] };
  expect(markClicks(crowded).intervals).toBeUndefined();
  const architecture = { streams: [{ first: 0, end: 1 }], dilations: [] };
  const feed = createFeed([item], architecture, new Random(0));
  const sampledRows = [...feed['stream0/view0'].data];
  expect(sampledRows).toContain(5);
  expect([...feed.snippetTargets.data]).toEqual(
    sampledRows.flatMap((row) => (row === 5 ? [1, 1] : [0, 0])),
  );
  expect(new Set(feed.extentWeights.data)).toEqual(new Set([0]));
});
