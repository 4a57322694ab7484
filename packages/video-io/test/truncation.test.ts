import * as fc from 'fast-check';
import { createSuiteDirectory } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';
import { isTruncated } from '../src/probing/truncation.js';

fc.configureGlobal({ seed: 1 });
const path = createSuiteDirectory();
const generateIntegers = (min, max) => fc.integer({ min, max });

it('distinguishes complete MPEG packets from truncated ones', async () => {
  const payloads = fc.array(generateIntegers(1, 3000), { minLength: 2, maxLength: 40 });
  await fc.assert(
    fc.property(payloads, fc.nat(), async (sizes, cut) => {
      const streams = {
        mpeg: sizes.map((n) => [0, 0, 1, 0xe0, n >> 8, n & 255, ...Array(n).fill(7)]),
        mpegts: sizes.map(() => [0x47, ...Array(187).fill(7)]),
      };
      for (const [container, packets] of Object.entries(streams)) {
        const [bytes, lost] = [
          Buffer.from(packets.flat()),
          (cut % 172) % (packets.at(-1).length - 3),
        ];
        const size = bytes.length - lost;
        expect(await isTruncated(path('a.ts', bytes), size, container)).toBe(lost > 0);
      }
    }),
    { numRuns: 40 },
  );
});
