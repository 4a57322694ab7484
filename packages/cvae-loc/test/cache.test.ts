import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { createTempDirectory, runFfmpeg } from '@fewlabel/test-kit';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CacheDirectory } from '../src/features/cache/cache-directory.js';
import { hashFile } from '../src/features/cache/hash.js';
import { getFeatureSetName } from '../src/features/cache/layout.js';
import { ActionModel, deleteCachedFeatures } from '../src/index.js';
import { getFixturePath, listCachedChunks, readTrack } from './helpers.js';

const NETWORK_DIGEST = '0123456789abcdef';
const OBSOLETE_FEATURE_SET = `pose-2-${NETWORK_DIGEST}`;

/** Features that need no network: one constant row per second. */
const featureSet = {
  kind: { name: 'snippets', snippetSeconds: 1 },
  name: getFeatureSetName('snippets', NETWORK_DIGEST),
  loadExtractor: async () => ({
    startChunk: () => ({
      sampling: { rate: 1, width: 16, height: 16 },
      stepsPerSnippet: 1,
      addFrame: async () => Float32Array.of(1),
    }),
  }),
};

function setUp() {
  const directory = createTempDirectory();
  const cache = join(directory, 'cache');
  const createVideo = (name, seconds) =>
    runFfmpeg(`-f lavfi -i testsrc2=s=48x32:r=5:d=${seconds}`, join(directory, name));
  return { directory, cache, createVideo, read: (file) => readTrack(featureSet, file, { cache }) };
}

function listEntries(directory) {
  return readdirSync(directory, { recursive: true }).map((name) => join(directory, name));
}

/** The distinct permission bits of `directory` and all that it contains, in octal. */
function listModes(directory) {
  const modes = [directory, ...listEntries(directory)].map((path) => statSync(path).mode & 0o777);
  return [...new Set(modes)].map((mode) => mode.toString(8)).sort();
}

function setUmask(mask) {
  const previous = process.umask(mask);
  onTestFinished(() => void process.umask(previous));
}

describe.skipIf(process.platform === 'win32')('permissions', () => {
  it('are private to the owner, whatever the umask', async () => {
    const { cache, createVideo, read } = setUp();
    setUmask(0);
    await read(createVideo('a.mp4', 2));
    expect(listModes(cache)).toEqual(['600', '700']);
  });

  it('become private on a default cache that an earlier version created', async () => {
    const { directory, createVideo } = setUp();
    vi.stubEnv('FEWLABEL_CACHE', directory);
    onTestFinished(() => void vi.unstubAllEnvs());
    mkdirSync(join(directory, 'video'), { mode: 0o755 });
    await readTrack(featureSet, createVideo('a.mp4', 2), {});
    expect(listModes(join(directory, 'video'))).toEqual(['600', '700']);
  });

  it("follow the shared directory's once the cache is shared, also in runs without a queue", async () => {
    const { directory, cache, createVideo, read } = setUp();
    setUmask(0o077);
    chmodSync(directory, 0o770);
    await read(createVideo('before.mp4', 2));
    await new CacheDirectory(cache).share(directory);
    await read(createVideo('after.mp4', 3));
    expect(listModes(cache)).toEqual(['660', '770']);
  });

  it("stay unchanged on a user's other files in a cache that becomes shared", async () => {
    const { directory, cache } = setUp();
    chmodSync(directory, 0o777);
    mkdirSync(cache, { mode: 0o700 });
    writeFileSync(join(cache, 'notes.txt'), '', { mode: 0o600 });
    await new CacheDirectory(cache).share(directory);
    expect([cache, join(cache, 'notes.txt')].map((path) => statSync(path).mode & 0o777)).toEqual([
      0o700, 0o600,
    ]);
  });
});

describe('entries', () => {
  it.each([
    ['plan.json', { facts: {}, parts: [] }],
    ['0-end.json', { end: 1, gaps: [], blanks: [], errorTimes: [] }],
  ])('are computed again if %s does not match its schema', async (name, content) => {
    const { cache, createVideo, read } = setUp();
    const video = createVideo('a.mp4', 4);
    const { coverage } = await read(video);
    writeFileSync(
      join(cache, featureSet.name, await hashFile(video), name),
      JSON.stringify(content),
    );
    expect((await read(video)).coverage).toEqual(coverage);
  });

  it('of version 0.1 are not read, because the newer unread segments are missing from them', async () => {
    const { cache } = setUp();
    const model = await ActionModel.load(getFixturePath('pose'), { cache, threads: 1 });
    await model.predict([getFixturePath('round.mp4')]);
    const [name] = readdirSync(cache).filter((entry) => entry.startsWith('pose-'));
    renameSync(join(cache, name), join(cache, name.replace(/^pose-\d+/, 'pose-2')));
    await model.predict([getFixturePath('round.mp4')]);
    expect(listCachedChunks(cache)).toHaveLength(2);
  });
});

describe('deleteCachedFeatures', () => {
  const listFiles = (cache) => listEntries(cache).filter((path) => statSync(path).isFile());

  it.each([false, true])(
    'deletes one recording only (file already deleted: %s)',
    async (isDeleted) => {
      const { cache, createVideo, read } = setUp();
      const [video, other] = [createVideo('a.mp4', 2), createVideo('b.mp4', 3)];
      await read(other);
      const expected = listFiles(cache);
      await read(video);
      if (isDeleted) rmSync(video);
      expect(await deleteCachedFeatures(video, { cache })).toBe(1);
      expect(listFiles(cache)).toEqual(expected);
      expect(await deleteCachedFeatures(video, { cache })).toBe(0);
    },
  );

  it('deletes every content that the path has had, after its directory is deleted', async () => {
    const { directory, cache, createVideo, read } = setUp();
    mkdirSync(join(directory, 'camera'));
    await read(createVideo('camera/a.mp4', 2));
    await read(createVideo('camera/a.mp4', 3));
    rmSync(join(directory, 'camera'), { recursive: true });
    expect(await deleteCachedFeatures(join(directory, 'camera/a.mp4'), { cache })).toBe(2);
    expect(listFiles(cache)).toEqual([]);
  });

  it('finds a renamed recording by its content', async () => {
    const { directory, cache, createVideo, read } = setUp();
    await read(createVideo('a.mp4', 2));
    renameSync(join(directory, 'a.mp4'), join(directory, 'b.mp4'));
    await deleteCachedFeatures(join(directory, 'b.mp4'), { cache });
    expect(listCachedChunks(cache)).toEqual([]);
  });

  it('deletes the poses of version 0.1, and no unrelated file', async () => {
    const { directory, cache } = setUp();
    const oldEntry = join(cache, OBSOLETE_FEATURE_SET, 'f'.repeat(64));
    mkdirSync(oldEntry, { recursive: true });
    copyFileSync(getFixturePath('round.npy'), join(oldEntry, '0-end.npy'));
    writeFileSync(join(cache, 'notes.txt'), '');
    await deleteCachedFeatures(join(directory, 'deleted.mp4'), { cache });
    expect(listEntries(cache).map((path) => basename(path))).toEqual(['notes.txt']);
  });

  it('does nothing without a cache', async () => {
    const { directory, cache } = setUp();
    expect(await deleteCachedFeatures(join(directory, 'a.mp4'), { cache })).toBe(0);
    expect(readdirSync(directory)).toEqual([]);
  });
});
