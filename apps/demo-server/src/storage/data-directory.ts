// The paths in the data directory. Each consists of ids that the server generated.
import { randomUUID } from 'node:crypto';
import { chmod, glob, rm } from 'node:fs/promises';
import { basename, join, sep } from 'node:path';
import { createPrivateDirectory, FewlabelError, syncDirectory } from '@fewlabel/core';
import type { OpenOptions } from '@fewlabel/table-io';
import { messages } from '../messages.js';
import type { Layout, Upload } from '../projects/schemas.js';

/** The subdirectories of a project. `scratch` holds temporary files. Watching cameras adds `live`. */
const SUBDIRECTORIES = ['uploads', 'jobs', 'playable', 'features', 'scratch'] as const;
/** Readers select a format by extension, which is the only part of the user's file name in a path. */
const EXTENSION = /\.[a-z\d]{1,8}$/;
const UPLOAD_PATH = /projects.[\da-f-]{36}.uploads.([\da-f-]{36})(?:\.[a-z\d]{1,8})?/g;

/** An upload as a worker task reads it. */
export interface InputFile {
  readonly file: string;
  /** The user's file name. */
  readonly name: string;
  readonly layout: OpenOptions;
  readonly parseOptions: Pick<Layout, 'decimalMark' | 'dateOrder'>;
}

export function removeRecursively(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 3 });
}

/** An existing `root` keeps its mode, since it may hold other files. `projects` is always private. */
export async function createDataDirectory(root: string): Promise<void> {
  try {
    await createPrivateDirectory(root);
    await createPrivateDirectory(join(root, 'projects'));
    await chmod(join(root, 'projects'), 0o700);
  } catch (cause) {
    const { code = 'EIO' } = cause as NodeJS.ErrnoException;
    throw new FewlabelError('INVALID_OPTION', messages.dataDirectoryFailed({ code }), {
      file: root,
      cause,
    });
  }
}

export class DataDirectory {
  constructor(
    readonly root: string,
    private readonly findUploadName: (id: string) => string | undefined,
    /** Directories outside `root` that a message may contain, such as an encoder's. */
    private readonly externalDirectories: readonly string[],
  ) {}

  getProjectPath(
    projectId: string,
    subdirectory: (typeof SUBDIRECTORIES)[number] | 'live' | '' = '',
  ): string {
    return join(this.root, 'projects', projectId, subdirectory);
  }

  async createProjectDirectories(projectId: string): Promise<void> {
    await createPrivateDirectory(this.getProjectPath(projectId));
    for (const name of SUBDIRECTORIES)
      await createPrivateDirectory(this.getProjectPath(projectId, name));
    await syncDirectory(this.getProjectPath(projectId));
    await syncDirectory(join(this.root, 'projects'));
  }

  /** Only unlinks, so that the server starts on a full disk. */
  async removeTempFiles(projectId: string): Promise<void> {
    const cwd = this.getProjectPath(projectId, 'scratch');
    for await (const name of glob(['*', '.*'], { cwd })) await removeRecursively(join(cwd, name));
  }

  getUploadPath({ project, id, name }: Pick<Upload, 'project' | 'id' | 'name'>): string {
    return join(
      this.getProjectPath(project, 'uploads'),
      id + (EXTENSION.exec(name.toLowerCase()) ?? ''),
    );
  }

  getInputFile(upload: Upload): InputFile {
    const { decimalMark, dateOrder, ...layout } = upload.layout;
    return {
      file: this.getUploadPath(upload),
      name: upload.name,
      layout,
      parseOptions: { decimalMark, dateOrder },
    };
  }

  getJobPath(projectId: string, jobId: string): string {
    return join(this.getProjectPath(projectId, 'jobs'), jobId);
  }

  /** The path of a recording's transcoded copy. */
  getPlayablePath({ project, id }: Upload): string {
    return join(this.getProjectPath(project, 'playable'), `${id}.mp4`);
  }

  /** Returns an unused path for a temporary file. A backup may have omitted the empty directory. */
  async createTempPath(projectId: string, suffix = ''): Promise<string> {
    const directory = this.getProjectPath(projectId, 'scratch');
    await createPrivateDirectory(directory);
    return join(directory, randomUUID() + suffix);
  }

  /** Copies a JSON value, replacing the server's paths in its strings with the user's file names. */
  redactPaths<Value>(value: Value): Value {
    const redactText = (text: string): string =>
      this.externalDirectories.reduce(
        (redacted, directory) => redacted.replaceAll(directory, basename(directory)),
        text
          .replaceAll(this.root + sep, '')
          .replace(UPLOAD_PATH, (_, id) => this.findUploadName(id) ?? id),
      );
    return JSON.parse(
      JSON.stringify(value ?? null, (_, item) =>
        typeof item === 'string' ? redactText(item) : item,
      ),
    );
  }
}
