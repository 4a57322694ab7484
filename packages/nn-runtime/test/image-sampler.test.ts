import { expectClose } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';
import { createImageSampler } from '../src/index.js';

it('reproduces a linear image on a rotated grid, and is black outside it', () => {
  const [width, height] = [20, 10];
  const getLevel = (x, y, channel) => 5 * x + 9 * y + 20 * channel;
  const pixels = Uint8Array.from({ length: 3 * width * height }, (_, i) =>
    getLevel(Math.floor(i / 3) % width, Math.floor(i / 3 / width), i % 3),
  );
  const { data, shape } = createImageSampler(4, -1)(
    { pixels, width, height },
    { origin: [2.5, 0.25], step: [1.5, 1] },
  );
  const expected = Array.from({ length: 48 }, (_, i) => {
    const [row, column] = [Math.floor(i / 12), Math.floor(i / 3) % 4];
    const [x, y] = [2.5 + 1.5 * column - row, 0.25 + column + 1.5 * row];
    return x < 0 ? -1 : getLevel(x, y, i % 3) / 127.5 - 1;
  });
  expect(shape).toEqual([1, 4, 4, 3]);
  expectClose([...data], expected, 1e-5);
});
