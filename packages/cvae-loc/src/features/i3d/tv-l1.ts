// TV-L1 optical flow (Zach, Pock and Bischof 2007), at the settings that OpenCV has by default.
import {
  createPlane,
  applyMedianFilter,
  resizePlane,
  computeGradients,
  warpImages,
  type Plane,
} from './planes.js';

const [TAU, LAMBDA, THETA, EPSILON] = [0.25, 0.15, 0.3, 0.01];
const [LEVELS, LEVEL_SCALE, MIN_SIDE] = [5, 0.8, 16];
const [WARPS, OUTER_ITERATIONS, INNER_ITERATIONS] = [5, 10, 30];
const GRADIENT_EPSILON = 1e-7;

/** The displacement of each pixel in x and in y, in pixels. */
export type Flow = readonly [Plane, Plane];

/** One component of the flow, and the dual variable of its total variation. */
class Component {
  readonly #dualX: Float32Array;
  readonly #dualY: Float32Array;

  constructor(readonly flow: Plane) {
    this.#dualX = new Float32Array(flow.data.length);
    this.#dualY = new Float32Array(flow.data.length);
  }

  /**
   * Updates u ← u + dataStep · gradient + θ div p, then the dual variable p. Returns the squared
   * change of u.
   */
  step(dataStep: Float32Array, gradient: Float32Array): number {
    const { data, width, height } = this.flow;
    const [dualX, dualY] = [this.#dualX, this.#dualY];
    let change = 0;
    for (let y = 0, i = 0; y < height; y++) {
      for (let x = 0; x < width; x++, i++) {
        const divergence =
          dualX[i] - (x > 0 ? dualX[i - 1] : 0) + dualY[i] - (y > 0 ? dualY[i - width] : 0);
        const move = dataStep[i] * gradient[i] + THETA * divergence;
        data[i] += move;
        change += move * move;
      }
    }
    for (let y = 0, i = 0; y < height; y++) {
      for (let x = 0; x < width; x++, i++) {
        const dx = x + 1 < width ? (TAU / THETA) * (data[i + 1] - data[i]) : 0;
        const dy = y + 1 < height ? (TAU / THETA) * (data[i + width] - data[i]) : 0;
        const shrink = 1 / (1 + Math.sqrt(dx * dx + dy * dy));
        dualX[i] = (dualX[i] + dx) * shrink;
        dualY[i] = (dualY[i] + dy) * shrink;
      }
    }
    return change;
  }
}

/** Refines the flow in place at one pyramid level. */
function refineFlow(before: Plane, after: Plane, [u, v]: Flow): void {
  const images = [after.data, ...computeGradients(after)];
  const components = [new Component(u), new Component(v)];
  const dataStep = new Float32Array(u.data.length);
  const tolerance = EPSILON ** 2 * dataStep.length;
  for (let warps = 0; warps < WARPS; warps++) {
    const [warped, dx, dy] = warpImages(images, u, v);
    const offset = warped.map(
      (gray, i) => gray - dx[i] * u.data[i] - dy[i] * v.data[i] - before.data[i],
    );
    for (
      let step = 0, change = Infinity;
      step < OUTER_ITERATIONS * INNER_ITERATIONS && change > tolerance;
      step++
    ) {
      if (step % INNER_ITERATIONS === 0) [u, v].forEach(applyMedianFilter);
      for (let i = 0; i < dataStep.length; i++) {
        const residual = offset[i] + dx[i] * u.data[i] + dy[i] * v.data[i];
        const unclippedStep = -residual / (dx[i] * dx[i] + dy[i] * dy[i] + GRADIENT_EPSILON);
        dataStep[i] = Math.max(-LAMBDA * THETA, Math.min(LAMBDA * THETA, unclippedStep));
      }
      change = components[0].step(dataStep, dx) + components[1].step(dataStep, dy);
    }
  }
}

/**
 * Computes the TV-L1 optical flow between two grayscale images of the same size.
 *
 * @param before - The first image, with values from 0 to 255.
 * @param after - The second image.
 * @param levels - The maximum number of pyramid levels. The default is 5.
 * @returns The displacement in x and y that moves each pixel of `before` to `after`.
 * @example
 * const [dx, dy] = tvL1Flow(before, after);
 * console.log(dx.data[y * dx.width + x]);
 */
export function tvL1Flow(before: Plane, after: Plane, levels = LEVELS): Flow {
  const [width, height] = [before.width, before.height].map((side) =>
    Math.round(side * LEVEL_SCALE),
  );
  let flow: Flow = [createPlane(before), createPlane(before)];
  if (levels > 1 && Math.min(width, height) >= MIN_SIDE) {
    const downscalePlane = (plane: Plane): Plane =>
      resizePlane(plane, { width, height }, 1, 1 / LEVEL_SCALE);
    const [u, v] = tvL1Flow(downscalePlane(before), downscalePlane(after), levels - 1);
    flow = [resizePlane(u, before, 1 / LEVEL_SCALE), resizePlane(v, before, 1 / LEVEL_SCALE)];
  }
  refineFlow(before, after, flow);
  return flow;
}
