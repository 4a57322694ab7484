// Draws a human figure that a pose model can detect.
import type { Canvas, Color, Point } from './canvas.js';

const [SKIN, HAIR, TROUSERS]: Color[] = [
  [226, 176, 142],
  [38, 28, 24],
  [44, 52, 78],
];

export interface Figure {
  /** The point between the feet, and the height, in pixels. */
  readonly feet: Point;
  readonly height: number;
  readonly shirt: Color;
  /** From 0 to 1: how deep the squat is, and how far the arms are raised. */
  readonly squat: number;
  readonly reach: number;
}

export function drawFigure(canvas: Canvas, { feet, height, shirt, squat, reach }: Figure): void {
  const toPixels = ([x, y]: Point): Point => [feet[0] + height * x, feet[1] - height * y];
  const drawLimb = (from: Point, to: Point, radius: number, color: Color): void =>
    canvas.stroke(toPixels(from), toPixels(to), height * radius, color);
  const hip = 0.52 - 0.25 * squat;
  const [shoulder, head] = [hip + 0.28, hip + 0.4];
  for (const side of [-1, 1]) {
    const knee: Point = [side * (0.06 + 0.13 * squat), 0.28 - 0.06 * squat];
    drawLimb([side * 0.05, hip], knee, 0.047, TROUSERS);
    drawLimb(knee, [side * 0.07, 0.05], 0.036, TROUSERS);
    drawLimb([side * 0.07, 0.025], [side * 0.1, 0.015], 0.024, HAIR);
  }
  drawLimb([0, head], [0, shoulder], 0.028, SKIN);
  for (const side of [-1, 1]) {
    const angle = 0.2 + 2.3 * reach;
    const extendArm = ([x, y]: Point, length: number): Point => [
      x + side * length * Math.sin(angle),
      y - length * Math.cos(angle),
    ];
    const joint: Point = [side * 0.1, shoulder];
    const [elbow, wrist] = [extendArm(joint, 0.16), extendArm(joint, 0.3)];
    drawLimb(elbow, wrist, 0.022, SKIN);
    drawLimb(wrist, extendArm(wrist, 0.05), 0.024, SKIN);
    drawLimb(joint, elbow, 0.031, shirt);
    drawLimb([side * 0.06, shoulder - 0.02], [side * 0.045, hip + 0.04], 0.054, shirt);
  }
  drawLimb([0, shoulder - 0.03], [0, hip + 0.04], 0.05, shirt);
  drawLimb([0, head + 0.025], [0, head + 0.02], 0.057, HAIR);
  drawLimb([0, head], [0, head - 0.022], 0.047, SKIN);
  for (const side of [-1, 1]) {
    drawLimb([side * 0.016, head + 0.002], [side * 0.025, head + 0.002], 0.005, HAIR);
    drawLimb([side * 0.012, head + 0.016], [side * 0.03, head + 0.016], 0.003, HAIR);
  }
  drawLimb([0, head - 0.008], [0, head - 0.02], 0.006, [196, 140, 112]);
  drawLimb([-0.012, head - 0.04], [0.012, head - 0.04], 0.005, [160, 76, 72]);
}
