import {
  mkdir,
  readdir,
  readFile,
  rm,
  stat,
  symlink,
  truncate,
  utimes,
  writeFile,
} from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { checkModelDestination, loadModel, saveModel } from '../src';
import { createTempDirectory, matchErrorCode } from './helpers';

const FORMAT = { name: 'toy', version: 2 };
const STATE = { label: 'fire', weights: Float64Array.of(1, 2, 3) };

const loadState = async (directory: string) => (await loadModel(directory, FORMAT)).state;
const listNames = async (directory: string) => (await readdir(directory)).sort();

async function createSavedModel(state: object = STATE) {
  const directory = join(await createTempDirectory(), 'models', 'toy');
  const revision = await saveModel(directory, FORMAT, state);
  return {
    directory,
    revision,
    manifest: join(directory, 'model.json'),
    tensors: join(directory, revision.tensorFile),
  };
}

async function editText(file: string, from: string | RegExp, to: string) {
  await writeFile(file, (await readFile(file, 'utf8')).replace(from, to));
}

describe('a round trip', () => {
  it('keeps JSON values and typed arrays at any depth', async () => {
    const state = {
      options: { rate: 0.1, on: true, none: null, names: ['火灾', '\ud800', ''] },
      layers: [{ data: Uint8Array.of(7) }, { data: Float32Array.of(1, NaN, -0) }],
      empty: new Float64Array(0),
      views: [
        Int32Array.of(1, 2, 3).subarray(1),
        new Float64Array(100_000).fill(0.3).subarray(99_990),
      ],
    };
    const { directory, revision } = await createSavedModel(state);
    expect(await loadModel(directory, FORMAT)).toEqual({ state, revision });
    expect(await listNames(directory)).toEqual(['model.json', revision.tensorFile]);
  });

  it('keeps infinite numbers and NaN, and a Buffer as bytes', async () => {
    const numbers = [Infinity, -Infinity, NaN];
    const { directory } = await createSavedModel({ numbers, bytes: Buffer.from('ab') });
    expect(await loadState(directory)).toEqual({ numbers, bytes: Uint8Array.of(97, 98) });
  });

  it.each([
    '__proto__',
    'constructor',
    'toJSON',
    '$tensor',
    '$$tensor',
    '$number',
    '$',
    '0.weights',
  ])('keeps the text %s as a value and as a key', async (text) => {
    const state = {
      weights: Float64Array.of(1),
      labels: [text],
      keyed: ['0.weights', 'NaN', Int32Array.of(5), { [text]: text }].map((value) => ({
        [text]: value,
      })),
    };
    const loaded = await loadState((await createSavedModel(state)).directory);
    expect(JSON.stringify(loaded)).toBe(JSON.stringify(state));
  });

  it.each([new Uint32Array(1), new Map([[1, 2]]), new Set([1]), new ArrayBuffer(1)])(
    'is rejected for %o, which would be lost',
    async (value) => {
      const { directory } = await createSavedModel();
      await expect(saveModel(directory, FORMAT, { value })).rejects.toThrow(
        matchErrorCode('INVALID_DATA'),
      );
      expect(await loadState(directory)).toEqual(STATE);
    },
  );
});

describe('loading', () => {
  type Saved = Awaited<ReturnType<typeof createSavedModel>>;

  it.each<[string, (saved: Saved) => Promise<void>, string]>([
    [
      'a missing directory',
      ({ directory }) => rm(directory, { recursive: true }),
      'no model is here',
    ],
    ['a truncated manifest', ({ manifest }) => truncate(manifest, 30), 'corrupt'],
    ['an edited state', ({ manifest }) => editText(manifest, 'fire', 'fume'), 'checksum'],
    ['a missing state', ({ manifest }) => editText(manifest, '"state"', '"other"'), 'corrupt'],
    [
      'a tensor file elsewhere',
      ({ manifest }) => editText(manifest, 'tensors-', '../tensors-'),
      'corrupt',
    ],
    ['missing tensors', ({ tensors }) => rm(tensors), 'cannot be read'],
    ['empty tensors', ({ tensors }) => truncate(tensors, 0), 'checksum'],
    [
      'a changed byte',
      async ({ tensors }) => {
        const bytes = await readFile(tensors);
        bytes[bytes.length - 3] ^= 1;
        await writeFile(tensors, bytes);
      },
      'checksum',
    ],
    [
      'a newer version',
      ({ manifest }) => editText(manifest, '"version":2', '"version":3'),
      'upgrade',
    ],
    [
      'a newer version with other fields',
      ({ manifest }) => writeFile(manifest, '{"format":"fewlabel/toy","version":3,"shards":[]}'),
      'version 3',
    ],
    [
      'another kind',
      ({ manifest }) => editText(manifest, '/toy', '/other'),
      'a fewlabel/other model',
    ],
  ])('rejects %s', async (_, corruptModel, message) => {
    const saved = await createSavedModel();
    await corruptModel(saved);
    await expect(loadState(saved.directory)).rejects.toMatchObject({
      code: 'INVALID_MODEL',
      message: expect.stringContaining(message),
      location: { file: saved.directory },
    });
  });

  it('accepts a manifest that was only reformatted', async () => {
    const { directory, manifest } = await createSavedModel();
    await writeFile(
      manifest,
      JSON.stringify(JSON.parse(await readFile(manifest, 'utf8')), null, 2),
    );
    expect(await loadState(directory)).toEqual(STATE);
  });

  it('sees complete models while another call saves', async () => {
    const createState = (n: number) => ({ n, data: Int32Array.of(n) });
    const { directory } = await createSavedModel(createState(0));
    const saving = (async () => {
      for (let n = 1; n <= 8; n++) await saveModel(directory, FORMAT, createState(n));
    })();
    for (let n = 0; n < 8;) {
      const { state } = await loadModel<{ n: number }>(directory, FORMAT);
      expect(state).toEqual(createState((n = state.n)));
    }
    await saving;
  });
});

describe('saving', () => {
  it('keeps a model of another kind', async () => {
    const directory = await createTempDirectory();
    await saveModel(directory, FORMAT, STATE);
    await expect(saveModel(directory, { name: 'other', version: 1 }, {})).rejects.toThrow(
      matchErrorCode('UNSAFE_OUTPUT'),
    );
    expect((await loadModel(directory, FORMAT)).state).toEqual(STATE);
  });

  it.each(['notes.txt', 'model.json'])(
    'rejects a directory with a foreign %s, or that file',
    async (name) => {
      const directory = await createTempDirectory();
      await writeFile(join(directory, name), '{}');
      for (const path of [directory, join(directory, name)]) {
        await expect(checkModelDestination(path)).rejects.toThrow(matchErrorCode('UNSAFE_OUTPUT'));
        await expect(saveModel(path, FORMAT, STATE)).rejects.toThrow(
          matchErrorCode('UNSAFE_OUTPUT'),
        );
      }
      expect(await listNames(directory)).toEqual([name]);
      expect(await readFile(join(directory, name), 'utf8')).toBe('{}');
    },
  );

  it('replaces a model and keeps other files beside it', async () => {
    const { directory } = await createSavedModel();
    await writeFile(join(directory, 'notes.txt'), '');
    const { tensorFile } = await saveModel(directory, FORMAT, { label: 'smoke' });
    expect(await loadState(directory)).toEqual({ label: 'smoke' });
    expect(await listNames(directory)).toEqual(['model.json', 'notes.txt', tensorFile]);
  });

  it.each(['first', 'later'])('clears what an interrupted %s save left', async (which) => {
    const directory =
      which === 'first' ? await createTempDirectory() : (await createSavedModel()).directory;
    for (const name of [
      'tensors-0a.safetensors',
      'tensors-0b.safetensors.1f.tmp',
      'model.json.2e.tmp',
    ]) {
      await writeFile(join(directory, name), 'part');
    }
    await mkdir(join(directory, 'model.json.lock'));
    await utimes(join(directory, 'model.json.lock'), 1, 1);
    expect(await loadState(directory).catch(({ code }) => code)).toEqual(
      which === 'first' ? 'INVALID_MODEL' : STATE,
    );
    const { tensorFile } = await saveModel(directory, FORMAT, { label: 'smoke' });
    expect(await listNames(directory)).toEqual(['model.json', tensorFile]);
  });

  it('lets one of several saves from the same revision through', async () => {
    const { directory, revision } = await createSavedModel();
    const results = await Promise.all(
      [0, 1, 2].map((n) =>
        saveModel(directory, FORMAT, { n }, revision).then(
          () => 'saved',
          ({ code }) => code,
        ),
      ),
    );
    expect(results.toSorted()).toEqual(['MODEL_CHANGED', 'MODEL_CHANGED', 'saved']);
    expect(await loadState(directory)).toEqual({ n: results.indexOf('saved') });
  });

  it('notices a change when the directory goes by another name', async () => {
    const { directory } = await createSavedModel();
    const link = `${directory}-link`;
    await symlink(directory, link, 'junction');
    const { revision } = await loadModel(link, FORMAT);
    await saveModel(directory, FORMAT, { n: 1 });
    for (const path of [directory, link]) {
      await expect(saveModel(path, FORMAT, STATE, revision)).rejects.toThrow(
        matchErrorCode('MODEL_CHANGED'),
      );
    }
  });

  it('ignores a revision of another directory', async () => {
    const [first, second] = [await createSavedModel(), await createSavedModel()];
    await saveModel(second.directory, FORMAT, { n: 1 }, first.revision);
    expect(await loadState(second.directory)).toEqual({ n: 1 });
  });
});

describe('schemas', () => {
  const schema = z.object({ category: z.string() });

  it('names a key that the stored state does not have', async () => {
    const { directory } = await createSavedModel();
    await expect(loadModel(directory, { ...FORMAT, schema })).rejects.toMatchObject({
      code: 'INVALID_MODEL',
      detail: { code: 'core.invalidStoredState', params: { path: 'category' } },
    });
  });

  it('applies each migration in order before validating', async () => {
    const { directory } = await createSavedModel();
    const migrations = {
      2: ({ label }) => ({ name: label }),
      3: ({ name }) => ({ category: name }),
    };
    const { state } = await loadModel(directory, { name: 'toy', version: 4, schema, migrations });
    expect(state).toEqual({ category: 'fire' });
  });
});

describe('protection', () => {
  it.each([
    ['has learned since training', '"updated":true,'],
    ['does not record whether it has learned', ''],
  ])('replaces a model that %s only on request, or from its own revision', async (_, field) => {
    const { directory, manifest, revision } = await createSavedModel();
    await editText(manifest, '"updated":false,', field);
    const unsafeOutput = matchErrorCode('UNSAFE_OUTPUT');
    await expect(checkModelDestination(directory, 'toy')).rejects.toThrow(unsafeOutput);
    await expect(saveModel(directory, FORMAT, { n: 1 })).rejects.toThrow(unsafeOutput);
    expect(await loadState(directory)).toEqual(STATE);

    await saveModel(directory, FORMAT, { n: 2 }, revision, { updated: true });
    await expect(saveModel(directory, FORMAT, { n: 3 })).rejects.toThrow(unsafeOutput);
    await saveModel(directory, FORMAT, { n: 4 }, undefined, { overwrite: true });
    expect(await loadState(directory)).toEqual({ n: 4 });
  });

  it.skipIf(process.platform === 'win32')('gives only the owner access by default', async () => {
    const { directory, manifest, tensors } = await createSavedModel();
    const entries = await Promise.all([directory, manifest, tensors].map((path) => stat(path)));
    expect(entries.map(({ mode }) => mode & 0o777)).toEqual([0o700, 0o600, 0o600]);
  });
});
