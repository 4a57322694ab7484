// The directory that submitters and workers share, which each may mount at a different path.
import { randomUUID } from 'node:crypto';
import { chmod, mkdir, readdir, realpath, rename, rm } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { FewlabelError, hasErrorCode } from '@fewlabel/core';
import { JOB_VERSION, type Job } from '@fewlabel/cvae-loc';
import { messages } from './messages.js';

const ID_DIRECTORY = '.fewlabel-id';
/** Every user who can enter the shared directory must be able to list the id, whatever the umask. */
const ID_DIRECTORY_MODE = 0o755;
const CACHE_DIRECTORY = '.fewlabel-cache';
const ID_PATTERN = /^[0-9a-f-]{36}$/;

/** Resolves symbolic links in the longest prefix of `path` that exists. */
async function resolveExistingPrefix(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if (!hasErrorCode(error, 'ENOENT') || dirname(path) === path) throw error;
    return join(await resolveExistingPrefix(dirname(path)), basename(path));
  }
}

/** The id is an entry of `ID_DIRECTORY`. A rename onto a non-empty directory fails, so one id wins a race. */
async function readOrCreateId(root: string): Promise<string> {
  const directory = join(root, ID_DIRECTORY);
  const readId = async (): Promise<string | undefined> =>
    (await readdir(directory).catch(() => [])).find((name) => ID_PATTERN.test(name));
  const existingId = await readId();
  if (existingId) return existingId;
  const id = randomUUID();
  const tempDirectory = `${directory}.${id}`;
  try {
    await mkdir(join(tempDirectory, id), { recursive: true });
    // Some file systems have no permissions.
    await chmod(tempDirectory, ID_DIRECTORY_MODE).catch(() => undefined);
    await rename(tempDirectory, directory);
    return id;
  } catch (error) {
    await rm(tempDirectory, { recursive: true, force: true });
    return (await readId()) ?? Promise.reject(error);
  }
}

async function mapJobPaths(job: Job, mapPath: (path: string) => Promise<string>): Promise<Job> {
  const { video, cache, backbone } = job.paths;
  const paths = {
    video: await mapPath(video),
    cache: await mapPath(cache),
    backbone: backbone === undefined ? undefined : await mapPath(backbone),
  };
  return { ...job, paths };
}

export class SharedDirectory {
  private constructor(
    readonly root: string,
    /** Each shared directory has its own queue, so a worker receives only jobs whose files it can access. */
    readonly queueName: string,
  ) {}

  static async open(path: string): Promise<SharedDirectory> {
    try {
      const root = await realpath(path);
      return new SharedDirectory(
        root,
        `fewlabel-video-${JOB_VERSION}-${await readOrCreateId(root)}`,
      );
    } catch (cause) {
      const systemCode = (cause as NodeJS.ErrnoException).code ?? '';
      const detail = messages.sharedDirectoryUnusable({ systemCode });
      throw new FewlabelError('INVALID_OPTION', detail, { file: resolve(path), cause });
    }
  }

  get cache(): string {
    return join(this.root, CACHE_DIRECTORY);
  }

  /** Returns `path` relative to `root`, with `/` separators. Throws if it resolves to outside `root`. */
  async toRelativePath(path: string): Promise<string> {
    const name = relative(this.root, await resolveExistingPrefix(resolve(path)));
    if (!isAbsolute(name) && name.split(sep)[0] !== '..') return name.replaceAll(sep, '/');
    const detail = messages.outsideSharedDirectory({ path, directory: this.root });
    throw new FewlabelError('INVALID_OPTION', detail);
  }

  /** Makes the job's paths relative, for sending. */
  exportJob(job: Job): Promise<Job> {
    return mapJobPaths(job, (path) => this.toRelativePath(path));
  }

  /** Makes a received job's paths absolute. Rejects one that leaves `root` by `..`, an absolute path or a link. */
  importJob(job: Job): Promise<Job> {
    return mapJobPaths(job, async (name) =>
      join(this.root, await this.toRelativePath(resolve(this.root, name))),
    );
  }
}
