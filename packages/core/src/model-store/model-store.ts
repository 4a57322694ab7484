// Saves and loads models.
import { randomBytes } from 'node:crypto';
import { mkdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { FewlabelError, hasErrorCode } from '../errors.js';
import { createPrivateDirectory, PRIVATE_FILE_MODE } from '../fs/directories.js';
import { resolveLinks } from '../fs/replace-file.js';
import { explainWriteError } from '../fs/write-errors.js';
import { messages } from '../messages/catalog.js';
import { parseStoredState } from '../validation.js';
import { commitModel, type ModelRevision } from './commit.js';
import {
  checkModelDestination,
  readManifest,
  type Manifest,
  type ModelFormat,
} from './manifest.js';
import {
  checkTensorBytes,
  decodeSafetensors,
  encodeSafetensors,
  readTensorFile,
} from './safetensors.js';
import { decodeState, encodeState } from './state-json.js';

/** The options of `saveModel`. */
export interface SaveModelOptions {
  /** Also replace a model that has learned since training. Default: false. */
  readonly overwrite?: boolean;
  /** Records that this model has learned since training, which protects it. Default: false. */
  readonly updated?: boolean;
  /** Creates the directory and files with the umask's permissions, not the owner's alone. Default: false. */
  readonly shared?: boolean;
}

function computeChecksum(stateJson: string, chunks: readonly Uint8Array[]): number {
  const nonEmpty = chunks.filter((chunk) => chunk.length > 0); // zlib resets on an empty buffer
  return nonEmpty.reduce((checksum, chunk) => crc32(chunk, checksum), crc32(stateJson));
}

/**
 * Writes a model directory atomically.
 *
 * @param directory - A new or empty directory, or one with a model of the same format.
 * @param format - The name and version to record.
 * @param state - JSON values and typed arrays. Do not modify it until the call resolves.
 * @param basedOn - The revision that `state` was loaded from, so that a concurrent save is not lost.
 * @param options - Overwrite protection and permissions.
 * @returns The new revision.
 * @throws `UNSAFE_OUTPUT`, `MODEL_CHANGED`, `DISK_FULL`, `LIMIT_EXCEEDED` or `INVALID_DATA`.
 * @example
 * await saveModel('model', { name: 'example', version: 1 }, { weights: new Float64Array(3) });
 */
export async function saveModel(
  directory: string,
  format: ModelFormat,
  state: object,
  basedOn?: ModelRevision,
  options: SaveModelOptions = {},
): Promise<ModelRevision> {
  const { overwrite = false, updated = false, shared = false } = options;
  // `commitModel` checks for an updated model, under the lock.
  await checkModelDestination(directory, format.name, { overwrite: true });
  const { json, tensors } = encodeState(state);
  const chunks = encodeSafetensors(tensors);
  checkTensorBytes(
    chunks.reduce((byteCount, { length }) => byteCount + length, 0),
    directory,
  );
  const tensorFile = `tensors-${randomBytes(8).toString('hex')}.safetensors`;
  const manifest: Manifest = {
    format: `fewlabel/${format.name}`,
    version: format.version,
    tensorFile,
    checksum: computeChecksum(json, chunks),
    updated,
    state: JSON.parse(json),
  };
  try {
    const target = await resolveLinks(directory);
    await (shared ? mkdir(target, { recursive: true }) : createPrivateDirectory(target));
    const mode = shared ? undefined : PRIVATE_FILE_MODE;
    await commitModel(directory, manifest, chunks, { basedOn, overwrite, mode });
  } catch (error) {
    throw explainWriteError(error, directory);
  }
  return { directory: await realpath(directory), tensorFile };
}

/**
 * Reads a model directory, migrates its state to `format.version` and validates it.
 *
 * @param directory - A directory that `saveModel` wrote.
 * @param format - The expected name, and the version, migrations and schema.
 * @returns The state, and the revision to pass to a later `saveModel`.
 * @throws `INVALID_MODEL` if the model is missing, corrupt, of another format or of an unknown version.
 * @example
 * const { state, revision } = await loadModel('model', { name: 'example', version: 1, schema });
 */
export async function loadModel<State>(
  directory: string,
  format: ModelFormat<State>,
): Promise<{ state: State; revision: ModelRevision }> {
  const manifest = await readManifest(directory, format);
  const { tensorFile } = manifest;
  let bytes: Buffer<ArrayBuffer>;
  try {
    bytes = await readTensorFile(join(directory, tensorFile));
  } catch (cause) {
    const wasReplaced =
      hasErrorCode(cause, 'ENOENT') && (await readManifest(directory)).tensorFile !== tensorFile;
    if (wasReplaced) return loadModel(directory, format);
    const detail = messages.unreadableTensorFile({ tensorFile });
    throw new FewlabelError('INVALID_MODEL', detail, { file: directory, cause });
  }
  const json = JSON.stringify(manifest.state);
  if (computeChecksum(json, [bytes]) !== manifest.checksum)
    throw new FewlabelError('INVALID_MODEL', messages.checksumMismatch(), { file: directory });
  let state = decodeState(json, decodeSafetensors(bytes));
  for (let version = manifest.version; version < format.version; version++)
    state = format.migrations?.[version](state);
  return {
    state: format.schema ? parseStoredState(format.schema, state, directory) : (state as State),
    revision: { directory: await realpath(directory), tensorFile },
  };
}
