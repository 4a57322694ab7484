import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { BENCHMARKS, selectBenchmarks } from '../src/catalog.js';

const RUNNER = fileURLToPath(new URL('../dist/main.js', import.meta.url));

function runRunner(...args: string[]) {
  return spawnSync(process.execPath, [RUNNER, ...args], { encoding: 'utf8' });
}

describe('the runner', { timeout: 60_000 }, () => {
  test('lists every benchmark', () => {
    const names = runRunner('--list')
      .stdout.trim()
      .split('\n')
      .map((line) => line.split(' ')[0]);
    expect(names).toEqual(Object.keys(BENCHMARKS));
  });

  test('expands a group, except for explicitOnly benchmarks', () => {
    expect(selectBenchmarks('speed')).toContain('speed/files');
    expect(selectBenchmarks('speed')).not.toContain('speed/paper-size');
    expect(selectBenchmarks('speed/paper-size')).toEqual(['speed/paper-size']);
    expect(selectBenchmarks('video/biisc')).toEqual(['video/biisc']);
  });

  test.each([
    [['speed/file'], 'unknown benchmark "speed/file"'],
    [['video/thumos', '--checkout', '.'], '--checkout does not apply'],
    [['hazard/stream'], 'requires --data'],
    [['hazard/stream', '--seeds', '0'], 'at least 1'],
    [['speed/files', '--save', '--no-peers'], 'cannot be used with'],
  ])('rejects %j with exit status 2', (args, message) => {
    const { status, stderr } = runRunner(...args);
    expect(stderr).toContain(message);
    expect(status).toBe(2);
  });
});
