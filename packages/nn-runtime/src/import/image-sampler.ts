// Resamples part of an image into a network's input, with the SIMD kernel of assembly/warp.ts.
import type { Values } from '../graph/values.js';
import { instantiateKernels } from '../wasm.js';

const PAGE_BYTES = 65_536;
/** The kernel reads and writes 16 bytes for each pixel. */
const PADDING_BYTES = 16;

/** An image of red, green and blue bytes, row by row. */
export interface RgbImage {
  /** The bytes. */
  readonly pixels: Uint8Array;
  /** The width in pixels. */
  readonly width: number;
  /** The height in pixels. */
  readonly height: number;
}

/** A rotated square grid of samples, in coordinates where (0, 0) is the center of the first pixel. */
export interface SampleGrid {
  /** The position of the first sample. */
  readonly origin: readonly [x: number, y: number];
  /** The offset of the next sample in a row. That of the next row is this, rotated by 90° clockwise. */
  readonly step: readonly [x: number, y: number];
}

/**
 * Creates a function that samples images bilinearly.
 *
 * @param size - The number of samples on each side.
 * @param black - The value of black, and of samples outside the image. White is 1.
 * @returns The function. Its result has the shape [1, size, size, 3], and is valid until its next call.
 * @example
 * const sampleImage = createImageSampler(256, 0);
 * await network.run(sampleImage(frame, { origin: [0, 0], step: [2, 0] }));
 */
export function createImageSampler(
  size: number,
  black: number,
): (image: RgbImage, grid: SampleGrid) => Values {
  const { memory, sampleLine } = instantiateKernels();
  const lineBytes = 3 * size * Float32Array.BYTES_PER_ELEMENT;
  const pixelOffset = size * lineBytes + PADDING_BYTES;
  return ({ pixels, width, height }, { origin: [x, y], step: [stepX, stepY] }) => {
    const missingBytes = pixelOffset + pixels.length + PADDING_BYTES - memory.buffer.byteLength;
    if (missingBytes > 0) memory.grow(Math.ceil(missingBytes / PAGE_BYTES));
    new Uint8Array(memory.buffer).set(pixels, pixelOffset);
    for (let row = 0; row < size; row++)
      sampleLine(
        row * lineBytes,
        size,
        pixelOffset,
        width,
        height,
        x - row * stepY,
        y + row * stepX,
        stepX,
        stepY,
        black,
      );
    return { data: new Float32Array(memory.buffer, 0, 3 * size * size), shape: [1, size, size, 3] };
  };
}
