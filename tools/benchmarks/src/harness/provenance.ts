// Records the commit, machine and command of a run.
import { execFileSync } from 'node:child_process';
import { availableParallelism, cpus } from 'node:os';
import type { Run } from '../reporting/store.js';
import { checkoutDirectory, settings } from './settings.js';

const PATH_OPTIONS = new Set(['data', 'spliced', 'thumos', 'checkout']);
const OMITTED_OPTIONS = new Set(['out', 'save', 'cache', 'peers']);

function runGit(...args: string[]): string {
  return execFileSync('git', ['-C', checkoutDirectory, ...args], { encoding: 'utf8' }).trim();
}

/** The options of this run, with placeholders for local paths. */
function formatOptions(): string[] {
  return Object.entries(settings).flatMap(([option, value]) => {
    const flag = `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    if (option === 'peers' && !value) return '--no-peers';
    if (OMITTED_OPTIONS.has(option) || !process.argv.some((arg) => arg.split('=')[0] === flag))
      return [];
    if (PATH_OPTIONS.has(option)) return `${flag} ${option.toUpperCase()}`;
    if (value instanceof RegExp) return `${flag} '${value.source}'`;
    return value === true ? flag : `${flag} ${value}`;
  });
}

/** Call it before the benchmark starts, so that `commit` names the code that ran. */
export function describeRun(benchmarkName: string): Run {
  const changes = runGit('status', '--porcelain', '--', 'apps', 'packages');
  return {
    commit: runGit('rev-parse', '--short', 'HEAD') + (changes ? '-dirty' : ''),
    date: new Date().toISOString().slice(0, 10),
    imported: false,
    hardware: `${availableParallelism()} cores of ${cpus()[0].model}`,
    software: `Node ${process.versions.node}`,
    command: [benchmarkName, ...formatOptions()].join(' '),
  };
}
