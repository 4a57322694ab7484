import { Random } from '@fewlabel/core';
import { expect, it } from 'vitest';
import * as geometry from '../web/src/relations/graph-geometry.js';

it('reserves labels that share no pixel', () => {
  const [random, reserveLabel] = [new Random(0), geometry.createLabelSpace(200, 100)];
  const labels = Array.from({ length: 5000 }, () => ({
    x: random.integer(220) - 10,
    y: random.integer(120) - 10,
    width: 5 + random.integer(40),
    height: 10,
  })).filter(reserveLabel);
  const pixels = labels.flatMap(({ x, y, width, height }) =>
    Array.from(
      { length: width * height },
      (_, i) => `${x + (i % width)},${y + Math.floor(i / width)}`,
    ),
  );
  expect(new Set(pixels).size).toBe(pixels.length);
  expect(pixels.length / (200 * 100)).toSatisfy((coverage) => coverage > 0.5 && coverage <= 1);
});

it('draws the edges between two nodes apart, whatever their direction', () => {
  const nodes = [0, 100].map((x) => ({ x, y: 0 }));
  const edges = [
    [0, 1],
    [1, 0],
    [1, 0],
  ].map(([head, tail]) => ({ head, tail }));
  const curves = geometry
    .computeCurvatures(edges)
    .map((curvature, i) => [nodes[edges[i].head], nodes[edges[i].tail], curvature]);
  const distances = curves.map((curve) =>
    geometry.measureCurveDistance({ x: 50, y: 25 }, ...curve),
  );
  expect(distances.map(Math.round).sort((a, b) => a - b)).toEqual([0, 25, 50]);
});
