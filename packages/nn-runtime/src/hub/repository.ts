// The files of a pretrained model: from a directory, or from one revision on Hugging Face through a cache.
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import {
  createTextMessage,
  explainWriteError,
  FewlabelError,
  type RunControls,
} from '@fewlabel/core';
import { messages } from '../messages.js';
import { DEFAULT_BRANCH, ModelCache } from './cache.js';
import { HttpError, HubClient, parseCommit, type RemoteFile } from './client.js';
import { downloadFile, runWithRetries } from './download.js';
import { getEndpoint, isOffline, readToken } from './environment.js';

const HUB_NAME = /^(\w[\w.-]*\/)?\w[\w.-]*$/;
/** For the optional files of a legacy copy, which loaded without a network and must continue to. */
const LEGACY_LOOKUP_TIMEOUT_MS = 5000;

/** Options of `findModelFile`. */
export interface FindOptions extends RunControls {
  /** Record that the hub has no such file, so that later calls need no network. Default: false. */
  readonly optional?: boolean;
}

function isRelativeName(name: string): boolean {
  return name.split('/').every((segment) => /^[^\\:\0]+$/.test(segment) && segment !== '..');
}

/** A pretrained model. All files that are downloaded for it come from one revision. */
export class ModelRepository {
  private constructor(
    /** The directory or the Hugging Face name. */
    readonly name: string,
    private readonly controls: RunControls,
    /** Absent for a directory. */
    private readonly cache?: ModelCache,
    private pin?: { revision: string; directory: string },
  ) {}

  /**
   * Opens a model, without using the network.
   *
   * @param model - A directory, or a name on Hugging Face.
   * @param controls - Cancellation and progress for the downloads.
   * @returns The repository.
   * @throws `UNREADABLE_FILE` if `model` is neither a directory nor a valid name.
   * @example
   * const repository = await ModelRepository.open('sentence-transformers/all-MiniLM-L6-v2');
   */
  static async open(
    model: string,
    { signal, onProgress }: RunControls = {},
  ): Promise<ModelRepository> {
    const controls = { signal, onProgress };
    if ((await stat(model).catch(() => undefined))?.isDirectory())
      return new ModelRepository(model, controls);
    if (!HUB_NAME.test(model))
      throw new FewlabelError('UNREADABLE_FILE', messages.invalidModelName(), { file: model });
    const cache = new ModelCache(model);
    return new ModelRepository(model, controls, cache, await cache.readPin());
  }

  /**
   * Finds a file, and downloads it unless one of `names` is cached.
   *
   * @param names - Alternative paths within the model, in order of preference.
   * @param options - With `optional`, a missing file is recorded, and is no error when offline.
   * @returns The local path of the first name that the model has, or `undefined`.
   * @throws `UNREADABLE_FILE` if the download fails or `HF_HUB_OFFLINE` forbids it; `DISK_FULL`.
   * @example
   * const file = await repository.findFile(['tokenizer_config.json'], { optional: true });
   */
  async findFile(
    names: readonly string[],
    { optional = false }: Pick<FindOptions, 'optional'> = {},
  ): Promise<string | undefined> {
    const { cache, name: model } = this;
    const invalidName = names.find((name) => !isRelativeName(name));
    if (invalidName !== undefined)
      throw new FewlabelError('INVALID_MODEL', messages.invalidFileName({ name: invalidName }), {
        file: model,
      });
    if (!cache) return names.map((name) => join(model, name)).find(existsSync);
    for (const name of names) {
      const file = await cache.findFile(this.pin?.revision, name);
      if (file !== undefined) return file;
    }
    if (isOffline()) {
      if (optional) return undefined;
      const detail = messages.notCachedOffline({ names, directory: cache.directory });
      throw new FewlabelError('UNREADABLE_FILE', detail, { file: model });
    }
    for (const name of names) {
      if (optional && cache.isMarkedMissing(this.pin?.revision, name)) continue;
      const file = await this.#download(cache, name, optional).catch((cause: unknown) => {
        this.controls.signal?.throwIfAborted();
        if (optional && cache.hasLegacyCopy) return undefined;
        throw this.#explainFailure(cause, name, cache);
      });
      if (file !== undefined) return file;
    }
    return undefined;
  }

  /**
   * Like `findFile`, for a file that the model must have.
   *
   * @param names - Alternative paths within the model, in order of preference.
   * @returns The local path of the first name that the model has.
   * @throws `INVALID_MODEL` if it has none, and the errors of `findFile`.
   * @example
   * const file = await repository.requireFile(['tokenizer.json', 'vocab.txt']);
   */
  async requireFile(names: readonly string[]): Promise<string> {
    const file = await this.findFile(names);
    if (file !== undefined) return file;
    throw new FewlabelError('INVALID_MODEL', messages.modelFileMissing({ names }), {
      file: this.name,
    });
  }

  #getUrl(name: string): string {
    const path = name.split('/').map(encodeURIComponent).join('/');
    return `${getEndpoint()}/${this.name}/resolve/${this.pin?.revision ?? DEFAULT_BRANCH}/${path}`;
  }

  /** Pins the first revision that the hub reports, and returns the pinned one. */
  #pinRevision(cache: ModelCache, revision = DEFAULT_BRANCH): string {
    this.pin ??= { revision, directory: cache.directory };
    return this.pin.revision;
  }

  /** A mirror may send the same 404 for a missing file and a missing model. A cached model exists. */
  #isMissingFile(error: unknown, cache: ModelCache): error is HttpError {
    if (!(error instanceof HttpError) || error.response.status !== 404) return false;
    const code = error.response.headers.get('X-Error-Code');
    return code === null ? this.pin !== undefined || cache.hasLegacyCopy : code === 'EntryNotFound';
  }

  async #fetchMetadata(
    client: HubClient,
    name: string,
    isBestEffort: boolean,
  ): Promise<RemoteFile> {
    const attemptFetch = (): Promise<RemoteFile> => client.fetchMetadata(this.#getUrl(name));
    return isBestEffort ? attemptFetch() : runWithRetries(attemptFetch, client.signal);
  }

  /** Returns `undefined` if the model has no such file. */
  async #download(cache: ModelCache, name: string, optional: boolean): Promise<string | undefined> {
    const isBestEffort = optional && cache.hasLegacyCopy;
    const signals = [
      this.controls.signal,
      isBestEffort && AbortSignal.timeout(LEGACY_LOOKUP_TIMEOUT_MS),
    ];
    const signal = AbortSignal.any(signals.filter((candidate) => candidate instanceof AbortSignal));
    const client = await HubClient.create(await readToken(), signal);
    try {
      let remote = await this.#fetchMetadata(client, name, isBestEffort);
      const revision = this.#pinRevision(cache, remote.commit);
      // Without a commit hash, the response may be a login page, so the pin is stored only after verification.
      if (remote.commit) await cache.writePin(revision);
      // A concurrent call may have pinned another revision during the request.
      if (revision !== (remote.commit ?? revision))
        remote = await this.#fetchMetadata(client, name, isBestEffort);
      const target = await cache.prepareTarget(revision, name);
      await downloadFile({
        ...this.controls,
        signal,
        client,
        url: this.#getUrl(name),
        remote,
        target,
      });
      if (!remote.commit) await cache.writePin(revision);
      return target;
    } catch (error) {
      if (!this.#isMissingFile(error, cache)) throw error;
      const commit = parseCommit(error.response.headers);
      if (optional && (this.pin || commit || cache.hasLegacyCopy)) {
        // The marker only saves a request, so a read-only cache is no error.
        const revision = this.#pinRevision(cache, commit);
        await Promise.all([cache.writePin(revision), cache.markMissing(revision, name)]).catch(
          () => undefined,
        );
      }
      return undefined;
    } finally {
      await client.close();
    }
  }

  #explainFailure(cause: unknown, name: string, cache: ModelCache): unknown {
    const diskError = explainWriteError(cause, cache.directory);
    if (diskError !== cause) return diskError;
    const context = { file: this.name, cause };
    if (
      this.pin &&
      cause instanceof HttpError &&
      cause.response.headers.get('X-Error-Code') === 'RevisionNotFound'
    )
      return new FewlabelError('UNREADABLE_FILE', messages.revisionUnavailable(this.pin), context);
    // `fetch` throws "fetch failed", with the reason at the end of the chain of causes.
    let root = cause as NodeJS.ErrnoException;
    while (root.cause instanceof Error) root = root.cause;
    const reason =
      cause instanceof FewlabelError
        ? cause.detail
        : createTextMessage(root.message || String(root.code));
    return new FewlabelError('UNREADABLE_FILE', messages.downloadFailed({ name, reason }), context);
  }
}

/**
 * Finds one file of a pretrained model. A cached file is used without the network.
 *
 * @param model - A directory, or a name on Hugging Face.
 * @param names - Alternative paths within the model, in order of preference.
 * @param options - Cancellation, progress and `optional`.
 * @returns The local path of the first name that the model has, or `undefined`.
 * @throws `UNREADABLE_FILE` for an invalid model name or a failed download; `DISK_FULL`.
 * @example
 * const file = await findModelFile('google-bert/bert-base-cased', ['tokenizer.json', 'vocab.txt']);
 */
export async function findModelFile(
  model: string,
  names: readonly string[],
  options: FindOptions = {},
): Promise<string | undefined> {
  return (await ModelRepository.open(model, options)).findFile(names, options);
}
