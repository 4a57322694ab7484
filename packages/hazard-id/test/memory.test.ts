import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';

const SCRIPT = `
  const { copyString } = await import(${JSON.stringify(new URL('../dist/columns/memoize.js', import.meta.url))});
  const cells = Array.from({ length: 100 }, (_, i) => copyString(Buffer.alloc(500_000, 32 + i % 90).toString().slice(1, 41)));
  gc();
  console.log(cells.length, process.memoryUsage().heapUsed);`;

it('keeps cells without the 50 MB of text that they were sliced from', () => {
  const args = ['--expose-gc', '--input-type=module', '-e', SCRIPT];
  const env = { ...process.env, FORCE_COLOR: '0' };
  const [cells, bytes] = String(execFileSync(process.execPath, args, { env }))
    .split(' ')
    .map(Number);
  expect(cells).toBe(100);
  expect(bytes).toBeLessThan(25e6);
});
