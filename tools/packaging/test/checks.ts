// Checks on a project that has installed fewlabel by any method.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect } from 'vitest';
import { parseExpectedOutput } from './readme.js';
import type { Shell } from './shell.js';
import { findTypeErrors } from './type-errors.js';

/** Each name loads, exports something, and has complete types. */
export async function expectImports(shell: Shell, names: readonly string[]): Promise<void> {
  const code = names
    .map(
      (name, i) => `import * as m${i} from '${name}';\nconsole.log(Object.keys(m${i}).length);\n`,
    )
    .join('');
  for (const file of ['imports.mjs', 'imports.mts']) await writeFile(join(shell.cwd, file), code);
  expect(findTypeErrors(join(shell.cwd, 'imports.mts'))).toBe('');
  expect(await shell.run('node imports.mjs')).toMatch(/^([1-9]\d*\n)+$/);
}

/** Runs the examples in order. One that starts a queue's worker runs beside the others. */
export async function expectExamples(shell: Shell, examples: readonly string[]): Promise<void> {
  expect(examples).not.toEqual([]);
  const finite = new Map<string, string>();
  for (const [i, example] of examples.entries()) {
    const file = `example-${i}.mjs`;
    await writeFile(join(shell.cwd, file), example);
    if (example.includes('runWorker(')) shell.start(`node ${file}`);
    else finite.set(file, parseExpectedOutput(example));
  }
  for (const [file, expectedOutput] of finite) {
    const output = await shell.run(`node ${file}`);
    if (expectedOutput) expect(output, file).toBe(expectedOutput);
  }
}

export async function expectHazardCommands(shell: Shell): Promise<void> {
  const syntheticRows = 'Smoke from the oven,fire\nOil under the pump,leak\n'.repeat(10);
  await writeFile(join(shell.cwd, 'reports.csv'), `narrative,category\n${syntheticRows}`);
  await writeFile(join(shell.cwd, 'new.csv'), 'narrative\nOil on the floor\nThick smoke\n');
  await shell.run(
    'npx fewlabel hazard train reports.csv --label category --text narrative --out model',
  );
  const predictions = await shell.run('npx fewlabel hazard predict new.csv --model model');
  expect(predictions).toMatch(/leak.*\n.*fire/);
}

async function readAddress(output: NodeJS.ReadableStream): Promise<string> {
  for await (const line of createInterface({ input: output })) {
    const address = /http:\/\/[\d.:]+/.exec(line);
    if (address) return address[0];
  }
  throw new Error('fewlabel serve ended without an address');
}

export async function expectServedPages(shell: Shell): Promise<void> {
  const address = await readAddress(shell.start('npx fewlabel serve --port 0'));
  const fetchText = async (path: string, type: string): Promise<string> => {
    const response = await fetch(new URL(path, address));
    expect([response.status, response.headers.get('content-type')], path).toEqual([
      200,
      expect.stringContaining(type),
    ]);
    return response.text();
  };
  const page = await fetchText('/', 'html');
  await fetchText(/src="(.+?\.js)"/.exec(page)![1], 'javascript');
  await fetchText(/href="(.+?\.css)"/.exec(page)![1], 'css');
  await fetchText('/docs', 'html');
  // This one reads the SQLite store.
  await fetchText('/api/projects', 'json');
}
