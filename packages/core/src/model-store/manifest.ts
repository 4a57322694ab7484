// Reads a model directory's manifest, and checks whether a save may replace it.
import { existsSync } from 'node:fs';
import { access, constants, readdir, readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { FewlabelError, hasErrorCode } from '../errors.js';
import type { OverwriteOptions } from '../fs/output-file.js';
import { explainWriteError } from '../fs/write-errors.js';
import { messages } from '../messages/catalog.js';
import type { Message } from '../messages/message.js';

export const MANIFEST_NAME = 'model.json';
const TENSOR_FILE = /^tensors-[0-9a-f]+\.safetensors$/;

/** Files that only a save creates: tensors, the lock and temporary files. */
export const WORKING_FILE =
  /^(tensors-[0-9a-f]+\.safetensors(\.\w+\.tmp)?|model\.json\.(lock|\w+\.tmp))$/;

/** The name, version and schema of a kind of stored model. */
export interface ModelFormat<State = unknown> {
  /** Stored as `fewlabel/<name>`. */
  readonly name: string;
  /** The version that `saveModel` writes. */
  readonly version: number;
  /** Validates the state on load, after any migration. */
  readonly schema?: z.ZodType<State>;
  /** For each older version, the function that converts its state to the next version. */
  readonly migrations?: Readonly<Record<number, (state: unknown) => unknown>>;
}

/** The fields that every manifest has, including those of future versions. */
const headerSchema = z.object({ format: z.string().startsWith('fewlabel/'), version: z.int() });

const manifestSchema = headerSchema.extend({
  tensorFile: z.string().regex(TENSOR_FILE),
  /** CRC-32 of the state's JSON followed by the tensor file. */
  checksum: z.int(),
  /** Whether the model has learned since training. The first release did not record it. */
  updated: z.boolean().optional(),
  state: z.unknown(),
});

export type Manifest = z.infer<typeof manifestSchema>;

function findFormatMismatch(manifest: unknown, expected: ModelFormat): Message | undefined {
  const { format, version } = headerSchema.parse(manifest);
  if (format !== `fewlabel/${expected.name}`)
    return messages.wrongModelFormat({ actual: format, expected: `fewlabel/${expected.name}` });
  if (version !== expected.version && !expected.migrations?.[version])
    return messages.unknownModelVersion({ version, supportedVersion: expected.version });
  return undefined;
}

export async function readManifest(directory: string, expected?: ModelFormat): Promise<Manifest> {
  let mismatch: Message | undefined;
  try {
    const manifest: unknown = JSON.parse(await readFile(join(directory, MANIFEST_NAME), 'utf8'));
    mismatch = expected && findFormatMismatch(manifest, expected);
    if (!mismatch) return manifestSchema.parse(manifest);
  } catch (cause) {
    const detail = hasErrorCode(cause, 'ENOENT', 'ENOTDIR')
      ? messages.missingManifest()
      : messages.corruptManifest();
    throw new FewlabelError('INVALID_MODEL', detail, { file: directory, cause });
  }
  throw new FewlabelError('INVALID_MODEL', mismatch, { file: directory });
}

/**
 * Tests for a stored model, without validating it.
 *
 * @param directory - The path to test.
 * @returns Whether it has a manifest and a tensor file, even corrupt ones.
 * @example
 * if (await isModelFolder('model')) await HazardModel.load('model');
 */
export async function isModelFolder(directory: string): Promise<boolean> {
  const names = await readdir(directory).catch((): string[] => []);
  return names.includes(MANIFEST_NAME) && names.some((name) => TENSOR_FILE.test(name));
}

/** Throws `UNSAFE_OUTPUT` unless the manifest records that its model has not learned since training. */
export function requireNotUpdated({ updated }: Manifest, directory: string): void {
  if (updated === false) return;
  const detail = updated
    ? messages.updatedModelAtDestination()
    : messages.untrackedModelAtDestination();
  throw new FewlabelError('UNSAFE_OUTPUT', detail, { file: directory });
}

/**
 * Checks that `saveModel` may write to a directory, so that a caller can fail before training.
 *
 * @param directory - The destination.
 * @param kind - The `name` of the format to be saved. A model of another format is never replaced.
 * @param options - `overwrite` accepts a model that has learned since training.
 * @throws `UNSAFE_OUTPUT` if a save would destroy something, and `INVALID_OPTION` if the path is unwritable.
 * @example
 * await checkModelDestination('model', 'hazard', { overwrite: false });
 */
export async function checkModelDestination(
  directory: string,
  kind?: string,
  options: OverwriteOptions = {},
): Promise<void> {
  if (directory === '') throw new FewlabelError('INVALID_OPTION', messages.emptyModelPath());
  let existing: Manifest | undefined;
  try {
    const names = await readdir(directory);
    if (!names.every((name) => WORKING_FILE.test(name))) existing = await readManifest(directory);
  } catch (cause) {
    const context = { file: directory, cause };
    if (!hasErrorCode(cause, 'ENOENT'))
      throw new FewlabelError('UNSAFE_OUTPUT', messages.notModelDirectory(), context);
  }
  const format = `fewlabel/${kind}`;
  if (existing && kind !== undefined && existing.format !== format) {
    const detail = messages.otherModelAtDestination({ existing: existing.format, format });
    throw new FewlabelError('UNSAFE_OUTPUT', detail, { file: directory });
  }
  if (existing && !options.overwrite) requireNotUpdated(existing, directory);
  let ancestor = resolve(directory);
  while (!existsSync(ancestor) && ancestor !== dirname(ancestor)) ancestor = dirname(ancestor);
  await access(ancestor, constants.W_OK).catch((error: unknown) => {
    throw explainWriteError(error, directory);
  });
}
