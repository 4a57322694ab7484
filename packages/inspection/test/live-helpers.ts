import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { openDatabase } from '../src/live/database.js';
import { watchOptionsSchema } from '../src/live/options.js';
import { Watcher } from '../src/live/watcher.js';
import { createDetection } from './helpers.js';

/** Writes a file that `jsonModel` reads. `actions` are `[label, start, end]`, during which a person is in view. */
export function writeFootage(file, duration, actions = []) {
  mkdirSync(dirname(file), { recursive: true });
  const inView = actions.map(([, start, end]) => [start, end]);
  const json = JSON.stringify(createDetection(file, duration, actions, { inView }));
  writeFileSync(file, json);
  return json.length;
}

/** A model whose videos are their own detections as JSON. */
export const jsonModel = {
  labels: ['walk', 'check', 'record'],
  openStream: () => ({
    addSegment: async (file) => [JSON.parse(readFileSync(file, 'utf8'))],
    reset: () => undefined,
  }),
};

/** Replaces the clock for one test, and returns a function that sets it, in seconds since 1970. */
export function useClock(time) {
  vi.useFakeTimers({ toFake: ['Date'], now: 1000 * time });
  onTestFinished(() => void vi.useRealTimers());
  return (seconds) => vi.setSystemTime(1000 * seconds);
}

/** A watcher without sources or timers. `processPending` does what its tasks would. */
export async function openWatcher(options, onEvent) {
  const database = await openDatabase(options.state);
  onTestFinished(() => void (database.isOpen && database.close()));
  const settings = { ...watchOptionsSchema.parse(options), onEvent };
  const watcher = new Watcher(jsonModel, settings, database);
  const analyzers = [];
  const processPending = async () => {
    analyzers.push(...watcher.addNewCameras());
    for (const analyzer of analyzers) while (await analyzer.analyzeNext());
    watcher.closeRounds();
  };
  return { watcher, settings, database, processPending };
}
