import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { createTempDirectory } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';

// With telemetry on, ONNX Runtime keeps a device id and its unsent reports in the home directory.
it("turns ONNX Runtime's telemetry off", () => {
  const home = createTempDirectory();
  const script = `
    import { createEngine, tf } from ${JSON.stringify(new URL('../dist/index.js', import.meta.url))};
    const build = ({ inputs }) => ({ sum: tf.sum(inputs.x) });
    await createEngine().compile({ inputs: { x: { shape: [2] } }, build });
    console.log(process.env.ORT_DISABLE_TELEMETRY);`;
  const env = { HOME: home, SystemRoot: process.env.SystemRoot };
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', script], { env });
  expect(String(printed).trim()).toBe('1');
  expect(readdirSync(home)).toEqual([]);
});
