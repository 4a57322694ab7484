// Validates an output path before any long work starts.
import { access, constants, realpath, stat } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import { checkOverwrite, explainWriteError, FewlabelError, isModelFolder } from '@fewlabel/core';
import { messages } from '../messages.js';

/** Options of `checkDestination`. */
export interface DestinationRules {
  /** The allowed extensions, in lower case, such as `.csv`. */
  readonly extensions: readonly string[];
  /** The input paths, which are never replaced. A directory protects the files in it. */
  readonly inputs?: readonly (string | undefined)[];
  /** Allows replacing a file that fewlabel did not write, or that has changed since. Default: false. */
  readonly overwrite?: boolean;
}

/**
 * Tests whether two paths refer to one existing file, also through links.
 *
 * @param paths - The two paths.
 * @returns False if they differ or either is missing.
 * @example
 * await isSameFile('reports.csv', './reports.csv'); // true
 */
export async function isSameFile(...paths: [string, string]): Promise<boolean> {
  const [a, b] = await Promise.all(
    paths.map((path) => stat(path, { bigint: true }).catch(() => undefined)),
  );
  return a !== undefined && a.dev === b?.dev && a.ino === b.ino;
}

/** Throws if the existing `file` is an input, or is in an input directory or a model directory. */
async function checkNotProtected(file: string, inputs: readonly string[]): Promise<void> {
  const directories = [dirname(file), dirname(await realpath(file))];
  for (const input of inputs) {
    for (const path of [file, ...directories]) {
      if (await isSameFile(path, input))
        throw new FewlabelError('UNSAFE_OUTPUT', messages.outputIsInput({ input }), { file });
    }
  }
  for (const directory of directories) {
    if (await isModelFolder(directory))
      throw new FewlabelError('UNSAFE_OUTPUT', messages.outputInModel(), { file });
  }
}

/**
 * Checks that an output file can be written without losing data. Call it before long work.
 *
 * @param file - The output path.
 * @param rules - The allowed extensions, the inputs to protect, and whether to overwrite.
 * @returns A promise that resolves if the path is acceptable.
 * @throws `UNSAFE_OUTPUT` if `file` is an input, is in a model directory or, without `overwrite`,
 *   is not an unchanged output of fewlabel; `INVALID_OPTION` for another extension or an unwritable
 *   path.
 * @example
 * await checkDestination('sorted.csv', { extensions: ['.csv'], inputs: ['reports.csv'] });
 */
export async function checkDestination(
  file: string,
  { extensions, inputs = [], overwrite }: DestinationRules,
): Promise<void> {
  const existing = await stat(file).catch(() => undefined);
  const inputPaths = inputs.filter((input) => input !== undefined);
  if (existing?.isFile()) await checkNotProtected(file, inputPaths);
  if (!extensions.includes(extname(file).toLowerCase()))
    throw new FewlabelError('INVALID_OPTION', messages.invalidExtension({ extensions }), { file });
  if (existing?.isFile() === false)
    throw new FewlabelError('INVALID_OPTION', messages.outputNotFile(), { file });
  // The "/." suffix makes access() fail with ENOTDIR if the parent is a regular file.
  await access(`${dirname(file)}/.`, constants.W_OK).catch((error: unknown) => {
    throw explainWriteError(error, file);
  });
  await checkOverwrite(file, overwrite);
}
