// The commands `video watch` and `video report`.
import { FewlabelError } from '@fewlabel/core';
import type { LoadOptions } from '@fewlabel/cvae-loc';
import * as inspection from '@fewlabel/inspection';
import type { Camera, WatchEvent, WatchOptions } from '@fewlabel/inspection';
import {
  createRunControls,
  formatWithFlags,
  printWarning,
  sanitizeText,
  writeOutput,
} from '../../terminal.js';
import type { ModelFlags } from '../actions.js';
import { messages } from '../messages.js';
import { checkOutputs, reportRounds, type ReportFlags } from './output.js';
import { describeRound } from './summaries.js';
import { TableReader } from './tables.js';

type SharedOption =
  | 'state'
  | 'dateOrder'
  | 'namePattern'
  | 'since'
  | 'webhook'
  | 'idleSeconds'
  | 'maxDelaySeconds'
  | 'retentionDays'
  | 'maxGigabytes';

interface WatchFlags extends ModelFlags, Pick<WatchOptions, SharedOption> {
  readonly json?: boolean;
  readonly model: string;
  readonly checklist: string;
}

/** Anything like an address is a camera, so that no error about a missing directory quotes a password. */
function isAddress(source: string): boolean {
  return /:\/\/|rtsps?:|:[^\\/]*@|\?[^\\/]*=/i.test(source);
}

/** `name=address`, or an address, whose host is then the name. */
function parseCamera(source: string): Camera {
  const [, name, url] = /^(?:([^:=@]*)=)?(.*)$/s.exec(source) ?? [];
  return { name: name ?? (URL.parse(url)?.hostname || 'camera'), url };
}

function describeEvent(event: Exclude<WatchEvent, { type: 'warning' }>): string {
  if (event.type === 'ready') return 'Watching. Press Ctrl-C to stop.';
  if (event.type === 'round') return `\n${describeRound(event.round)}`;
  const { camera, state, reasonDetail } = event;
  return `${camera} is ${state}${reasonDetail ? `: ${formatWithFlags(reasonDetail)}` : ''}`;
}

function printEvent(event: WatchEvent, json?: boolean): void {
  if (json) void writeOutput(`${JSON.stringify(event)}\n`);
  else if (event.type === 'warning') printWarning(event.warningDetail);
  else void writeOutput(`${sanitizeText(describeEvent(event))}\n`);
}

export async function watchSources(sources: string[], flags: WatchFlags): Promise<void> {
  const {
    state,
    dateOrder,
    namePattern,
    since,
    idleSeconds,
    maxDelaySeconds,
    retentionDays,
    maxGigabytes,
  } = flags;
  const { backbone, engine, device, threads = 1 } = flags;
  const directories = sources.filter((source) => !isAddress(source));
  if (directories.length > 1)
    throw new FewlabelError(
      'INVALID_OPTION',
      messages.expectedOneDirectory({ count: directories.length }),
    );
  const tables = new TableReader(flags);
  const options: WatchOptions = {
    ...{
      state,
      dateOrder,
      namePattern,
      since,
      idleSeconds,
      maxDelaySeconds,
      retentionDays,
      maxGigabytes,
    },
    checklist: await tables.readRequired(flags.checklist, inspection.readChecklist),
    schedule: await tables.readOptional('schedule', inspection.readSchedule),
    zones: await tables.readOptional('zones', inspection.readZones),
    cameras: [
      ...sources.filter(isAddress).map(parseCamera),
      ...((await tables.readOptional('cameras', inspection.readCameras)) ?? []),
    ],
    directory: directories.at(0),
    password: process.env.FEWLABEL_CAMERA_PASSWORD || undefined,
    webhook: flags.webhook,
    signal: createRunControls().signal,
    onEvent: (event) => printEvent(event, flags.json),
  };
  const { ActionModel } = await import('@fewlabel/cvae-loc');
  const model = await ActionModel.load(flags.model, {
    backbone,
    engine,
    device,
    threads,
  } as LoadOptions);
  await inspection.watchRounds(model, options);
  options.signal?.throwIfAborted();
}

export async function reportWatchedRounds(
  state: string,
  flags: ReportFlags & {
    readonly from?: string;
    readonly to?: string;
    readonly overrides?: string;
  },
): Promise<void> {
  const tables = new TableReader(flags);
  const overrides =
    flags.overrides === undefined
      ? []
      : await tables.readRequired(flags.overrides, inspection.readOverrides);
  await checkOutputs(flags, tables.files);
  const stored = await inspection.readWatchedRounds(state, { from: flags.from, to: flags.to });
  for (const warning of inspection.findUnusedReviews(stored, [], { overrides }).warningDetails)
    printWarning(warning);
  await reportRounds(inspection.applyOverrides(stored, overrides), flags, tables.files);
}
