// Validates the options of a watch, and runs its tasks until it is stopped.
import { setMaxListeners } from 'node:events';
import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { FewlabelError, parseOptions } from '@fewlabel/core';
import { normalizeLabel } from '@fewlabel/table-io';
import { checkFfmpegInstalled } from '@fewlabel/video-io';
import { validateChecklist } from '../checklists/evaluate-checklist.js';
import { messages } from '../messages.js';
import { compileNamePattern } from '../recordings/name-pattern.js';
import { parseInstant } from '../schedules/clock.js';
import { resolveZones } from '../zones/assign-zones.js';
import type { CameraAnalyzer } from './camera-analyzer.js';
import { createDiskFullError, lockState, openDatabase } from './database.js';
import { readStats } from './directory-scanner.js';
import { DirectorySource } from './directory-source.js';
import type { LiveModel } from './live-model.js';
import { watchOptionsSchema, type WatchOptions } from './options.js';
import { INCOMING_DIRECTORY, RtspSource } from './rtsp-source.js';
import { waitSeconds } from './source.js';
import { Watcher, type WatcherSettings } from './watcher.js';
import { deliverRounds } from './webhook.js';

const POLL_SECONDS = 0.2;
const SQLITE_FULL = 13;

async function parseSettings(model: LiveModel, options: WatchOptions): Promise<WatcherSettings> {
  const parsed = parseOptions(watchOptionsSchema, options);
  const { cameras, namePattern, since, onEvent = () => undefined } = parsed;
  const directory = parsed.directory && resolve(parsed.directory);
  if (cameras.length === 0 && !directory)
    throw new FewlabelError('INVALID_OPTION', messages.noSource());
  for (const [{ name }, duplicate] of Map.groupBy(cameras, (camera) =>
    normalizeLabel(camera.name),
  ).values())
    if (duplicate) throw new FewlabelError('INVALID_OPTION', messages.duplicateCamera({ name }));
  if (directory && !(await readStats(directory))?.isDirectory())
    throw new FewlabelError('UNREADABLE_FILE', messages.notDirectory(), { file: directory });
  if (namePattern !== undefined) compileNamePattern(namePattern);
  const { checklist } = resolveZones(parsed.checklist, parsed.zones);
  validateChecklist(checklist, [{ file: '', labels: model.labels, duration: 0 }]);
  model.openStream([]); // throws for a model that cannot follow a camera
  const state = resolve(parsed.state);
  return {
    ...parsed,
    state,
    directory,
    onEvent,
    since: since === undefined ? since : parseInstant(since, 'since'),
  };
}

function addSources(watcher: Watcher, settings: WatcherSettings): void {
  const { sources, segments, rounds, closer } = watcher;
  const { cameras, password, directory, onEvent } = settings;
  for (const camera of cameras) sources.push(new RtspSource(camera, password, segments, onEvent));
  const getClosedTime = (camera: string): number => closer.getClosedTime(camera);
  if (directory)
    sources.push(new DirectorySource({ ...settings, directory, getClosedTime }, segments, rounds));
}

/** The first task that fails stops the others. It resolves or rejects only when all have ended. */
async function runTasks(watcher: Watcher, settings: WatcherSettings): Promise<void> {
  const { webhook, onEvent } = settings;
  const failure = new AbortController();
  const signal = AbortSignal.any([failure.signal, ...(settings.signal ? [settings.signal] : [])]);
  setMaxListeners(0, signal);
  const tasks: Promise<void>[] = [];
  const startTask = (task: Promise<void>): void =>
    void tasks.push(task.catch((error: unknown) => void (signal.aborted || failure.abort(error))));
  const analyzeCamera = async (analyzer: CameraAnalyzer): Promise<void> => {
    while (!signal.aborted)
      if (!(await analyzer.analyzeNext(signal))) await waitSeconds(POLL_SECONDS, signal);
  };
  const closeRounds = async (): Promise<void> => {
    while (!signal.aborted) {
      for (const analyzer of watcher.addNewCameras()) startTask(analyzeCamera(analyzer));
      watcher.closeRounds();
      await waitSeconds(POLL_SECONDS, signal);
    }
  };
  const initialAnalyzers = watcher.addNewCameras();
  onEvent({ type: 'ready' });
  for (const source of watcher.sources) startTask(source.run(signal));
  for (const analyzer of initialAnalyzers) startTask(analyzeCamera(analyzer));
  if (webhook) startTask(deliverRounds(new URL(webhook), watcher.rounds, onEvent, signal));
  startTask(closeRounds());
  for (const task of tasks) await task;
  failure.signal.throwIfAborted();
}

export async function runWatch(model: LiveModel, options: WatchOptions): Promise<void> {
  const settings = await parseSettings(model, options);
  await checkFfmpegInstalled();
  using resources = new DisposableStack();
  resources.use(await lockState(settings.state));
  const watcher = new Watcher(model, settings, resources.use(await openDatabase(settings.state)));
  await rm(join(settings.state, INCOMING_DIRECTORY), {
    recursive: true,
    force: true,
    maxRetries: 3,
  });
  addSources(watcher, settings);
  await runTasks(watcher, settings).catch((error: unknown) => {
    const isDatabaseFull = Object(error).errcode === SQLITE_FULL;
    throw isDatabaseFull ? createDiskFullError(settings.state) : error;
  });
}
