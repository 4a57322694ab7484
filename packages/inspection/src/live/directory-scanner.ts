// Finds the videos that appear in a directory tree. It polls, since network shares send no change events.
import type { Stats } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { EXCLUDED_DIRECTORIES, VIDEO_EXTENSION } from '@fewlabel/video-io';
import { DAY_SECONDS } from '../schedules/clock.js';
import { getCurrentTime } from './source.js';

/** A directory that has not changed for this long is inactive, and its file names are forgotten. */
const ACTIVE_SECONDS = 3600;
/** In a tree of more than `minCount` directories, an inactive one without subdirectories is polled this often. */
const INACTIVE_POLLING = { minCount: 200, seconds: 60 };
/** File systems round modification times to as much as 2 s. */
const TIME_RESOLUTION_SECONDS = 3;

interface DirectoryState {
  /** The device and inode, so that a symbolic link cannot list a directory twice. */
  readonly identity: string;
  readonly modifiedAt: number;
  /** When a change was last seen, by this machine's clock. */
  readonly changedAt: number;
  polledAt: number;
  readonly subdirectories: readonly string[];
  /** Once this is forgotten, a file is new if it changed after `modifiedAt`. */
  names?: ReadonlySet<string>;
}

export interface ScanResult {
  readonly added: string[];
  /** The videos that the first scan found in recent directories, and that changed before its cutoff. */
  readonly old: string[];
}

export function readStats(path: string): Promise<Stats | undefined> {
  return stat(path).catch(() => undefined);
}

/** A copy may keep the modification time of its original, but not the change time. */
export function getChangeTime({ mtimeMs, ctimeMs }: Stats): number {
  return Math.max(mtimeMs, ctimeMs) / 1000;
}

export class DirectoryScanner {
  #directories = new Map<string, DirectoryState>();
  #isFirstScan = true;

  /** Files that changed before `cutoff`, in seconds since 1970, are not new. */
  constructor(
    private readonly root: string,
    private readonly excludedDirectory: string,
    private readonly cutoff: number,
  ) {}

  async scanTree(): Promise<ScanResult> {
    const result: ScanResult = { added: [], old: [] };
    const directories = new Map<string, DirectoryState>();
    const identities = new Set<string>();
    const queue = [this.root];
    for (const path of queue) {
      const state = await this.#pollDirectory(path, identities, result);
      // A share that is unavailable for a while keeps its state, so that its files are not new again.
      if (!state && path === this.root) return result;
      if (!state) continue;
      directories.set(path, state);
      identities.add(state.identity);
      for (const subdirectory of state.subdirectories) queue.push(subdirectory);
    }
    [this.#directories, this.#isFirstScan] = [directories, false];
    return result;
  }

  async #pollDirectory(
    path: string,
    identities: ReadonlySet<string>,
    result: ScanResult,
  ): Promise<DirectoryState | undefined> {
    const [known, now] = [this.#directories.get(path), getCurrentTime()];
    if (known && now - known.changedAt > ACTIVE_SECONDS) {
      known.names = undefined;
      const isSkipped =
        this.#directories.size > INACTIVE_POLLING.minCount &&
        known.subdirectories.length === 0 &&
        now - known.polledAt < INACTIVE_POLLING.seconds;
      if (isSkipped) return known;
    }
    const stats = await readStats(path);
    if (!stats?.isDirectory()) return undefined;
    const identity = stats.ino ? `${stats.dev}:${stats.ino}` : path;
    if (identities.has(identity)) return undefined;
    const modifiedAt = getChangeTime(stats);
    const isUnchanged = known?.modifiedAt === modifiedAt;
    if (isUnchanged && known.polledAt - known.changedAt > TIME_RESOLUTION_SECONDS)
      return Object.assign(known, { polledAt: now });

    const entries = await readdir(path, { withFileTypes: true }).catch(() => undefined);
    if (!entries) return known;
    const visible = entries.filter(({ name }) => !name.startsWith('.'));
    const names = new Set(
      visible.flatMap((entry) =>
        !entry.isDirectory() && VIDEO_EXTENSION.test(entry.name) ? entry.name : [],
      ),
    );
    const subdirectories = visible
      .filter((entry) => entry.isDirectory() || (entry.isSymbolicLink() && !names.has(entry.name)))
      .filter(({ name }) => !EXCLUDED_DIRECTORIES.includes(name))
      .map(({ name }) => join(path, name))
      .filter((subdirectory) => subdirectory !== this.excludedDirectory);
    const isArchive = !known && modifiedAt < this.cutoff - DAY_SECONDS;
    for (const name of isArchive ? [] : names) {
      if (known?.names?.has(name)) continue;
      const file = join(path, name);
      const fileStats = known?.names ? undefined : await readStats(file);
      if (!fileStats || getChangeTime(fileStats) >= (known?.modifiedAt ?? this.cutoff))
        result.added.push(file);
      else if (this.#isFirstScan) result.old.push(file);
    }
    const changedAt = isUnchanged
      ? known.changedAt
      : this.#isFirstScan
        ? Math.min(now, modifiedAt)
        : now;
    const isActive = now - changedAt <= ACTIVE_SECONDS;
    return {
      identity,
      modifiedAt,
      changedAt,
      polledAt: now,
      subdirectories,
      names: isActive ? names : undefined,
    };
  }
}
