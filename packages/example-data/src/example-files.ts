// Writes the files that a job's quickstart uses.
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import {
  controlOptions,
  explainWriteError,
  parseOptions,
  reportProgress,
  writeOutputFile,
  type OverwriteOptions,
  type RunControls,
} from '@fewlabel/core';
import { checkDestination } from '@fewlabel/table-io';
import * as z from 'zod';
import type { ExampleFile, FileSet } from './file-set.js';
import { createHazardFiles } from './hazard/files.js';
import { messages } from './messages.js';
import { createRelationFiles } from './relations/files.js';
import { createVideoFiles } from './video/rounds.js';

/** A job that has example files. */
export type ExampleJob = 'hazard' | 'relations' | 'video';

/** What `writeExampleFiles` wrote. */
export interface ExampleSummary {
  /** Whether the data is generated, so that scores on it say nothing about real accuracy. */
  readonly synthetic: boolean;
  /** The origin of the data, with its credit. */
  readonly source: string;
  /** Each file's name in the directory, and its content. */
  readonly files: {
    /** The file name. */
    readonly name: string;
    /** What the file contains. */
    readonly description: string;
  }[];
}

const FILE_SETS: Readonly<Record<ExampleJob, () => FileSet | Promise<FileSet>>> = {
  hazard: createHazardFiles,
  relations: createRelationFiles,
  video: createVideoFiles,
};
const EXTENSIONS = ['.csv', '.jsonl', '.txt', '.md', '.mp4'];

const exampleOptions = z.strictObject({
  job: z.enum(['hazard', 'relations', 'video']),
  overwrite: z.boolean().default(false),
  ...controlOptions,
});

function createReadme(job: ExampleJob, { source, files }: FileSet): ExampleFile {
  const items = files.map(({ name, description }) => `- \`${name}\`: ${description}\n`);
  const text = `# fewlabel example: ${job}\n\n${source}\n\n${items.join('')}`;
  return {
    name: `README-${job}.md`,
    description: 'this list, and the origin of the data',
    write: (path, options) => writeOutputFile(path, (file) => file.writeFile(text), options),
  };
}

/**
 * Writes the files of a job's quickstart, and a README with their origin. No network is needed.
 *
 * @param job - `hazard`, `relations` or `video`. All are synthetic, and `video` needs ffmpeg.
 * @param directory - The output directory, which is created if it does not exist.
 * @param options - `overwrite`, `signal` and `onProgress`.
 * @returns The files, and the origin of the data.
 * @throws `UNSAFE_OUTPUT` if a file would replace the user's content, before anything is written;
 * `MISSING_PROGRAM` without ffmpeg; `INVALID_OPTION`; `DISK_FULL`.
 * @example
 * const { files } = await writeExampleFiles('hazard', 'example');
 */
export async function writeExampleFiles(
  job: ExampleJob,
  directory: string,
  options?: OverwriteOptions & RunControls,
): Promise<ExampleSummary> {
  const { overwrite, ...controls } = parseOptions(exampleOptions, { ...options, job });
  const fileSet = await FILE_SETS[job]();
  const files = [...fileSet.files, createReadme(job, fileSet)];
  await mkdir(directory, { recursive: true }).catch((error: unknown) => {
    throw explainWriteError(error, directory);
  });
  for (const { name } of files)
    await checkDestination(join(directory, name), { extensions: EXTENSIONS, overwrite });
  for (const [done, file] of files.entries()) {
    await reportProgress(controls, { stage: messages.writingFiles(), done, total: files.length });
    await file.write(join(directory, file.name), { overwrite });
  }
  const { synthetic, source } = fileSet;
  return {
    synthetic,
    source,
    files: files.map(({ name, description }) => ({ name, description })),
  };
}
