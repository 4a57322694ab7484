import * as fs from 'node:fs/promises';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterEach, expect, it, vi } from 'vitest';
import { loadModel, saveModel } from '../src';
import { decodeState, encodeState } from '../src/model-store/state-json';
import { createTempDirectory, matchErrorCode } from './helpers';

vi.mock('node:fs/promises', async (original) => {
  const actual = await original<typeof fs>();
  return { ...actual, rename: vi.fn(actual.rename) };
});
const { rename } = await vi.importActual<typeof fs>('node:fs/promises');
afterEach(() => vi.mocked(fs.rename).mockReset());

const FORMAT = { name: 'toy', version: 1 };
const createState = (n) => ({ n, data: Int32Array.of(n) });

async function createSavedModel() {
  const directory = await createTempDirectory();
  return { directory, revision: await saveModel(directory, FORMAT, createState(0)) };
}

/** Runs `event` once, just before the rename to a path that ends in `ending`. */
function runBeforeRename(ending, event) {
  vi.mocked(fs.rename).mockImplementation(async (from, to) => {
    if (String(to).endsWith(ending)) {
      vi.mocked(fs.rename).mockReset();
      await event();
    }
    return rename(from, to);
  });
}

it.each(['.safetensors', 'model.json'])(
  'loses no update when the lock expires under a save that is suspended before its %s',
  async (ending) => {
    const { directory, revision } = await createSavedModel();
    runBeforeRename(ending, async () => {
      await fs.utimes(join(directory, 'model.json.lock'), 1, 1);
      await saveModel(directory, FORMAT, createState(2), revision);
    });
    await expect(saveModel(directory, FORMAT, createState(1), revision)).rejects.toThrow(
      matchErrorCode('MODEL_CHANGED'),
    );
    expect((await loadModel(directory, FORMAT)).state).toEqual(createState(2));
    expect(await fs.readdir(directory)).toHaveLength(2);
  },
);

it.each(['.safetensors', 'model.json'])(
  'leaves the directory as it was when the disk fills at its %s',
  async (ending) => {
    const { directory } = await createSavedModel();
    const before = await fs.readdir(directory);
    runBeforeRename(ending, () => {
      throw Object.assign(new Error('no space'), { code: 'ENOSPC', syscall: 'rename' });
    });
    await expect(saveModel(directory, FORMAT, createState(1))).rejects.toMatchObject({
      code: 'DISK_FULL',
      location: { file: directory },
    });
    expect(await fs.readdir(directory)).toEqual(before);
    expect((await loadModel(directory, FORMAT)).state).toEqual(createState(0));
  },
);

it.skipIf(process.platform === 'win32')('keeps private tensors private', async () => {
  const { directory, revision } = await createSavedModel();
  await fs.chmod(join(directory, revision.tensorFile), 0o600);
  const { tensorFile } = await saveModel(directory, FORMAT, createState(1));
  expect((await fs.stat(join(directory, tensorFile))).mode & 0o777).toBe(0o600);
});

it('decodes any state as it was', async () => {
  const key = fc.oneof(fc.constantFrom('$tensor', '$number', '$$', '__proto__'), fc.string());
  const values = [fc.string(), fc.integer(), fc.constantFrom(NaN, -Infinity), fc.int32Array()];
  await fc.assert(
    fc.property(fc.object({ key, values, maxDepth: 3 }), (state) => {
      const { json, tensors } = encodeState(state);
      expect(decodeState(json, tensors)).toEqual(state);
    }),
    { seed: 1 },
  );
});
