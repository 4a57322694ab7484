// Expands files, directories and glob patterns into a list of recordings.
import { access, constants, realpath, stat } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { expandFilePatterns } from '@fewlabel/table-io';
import { glob } from 'tinyglobby';

/** Matches the name of a file that `findVideos` takes for a video. */
export const VIDEO_EXTENSION =
  /\.(mp4|m4v|mov|3gp|mkv|webm|avi|m?ts|m2ts|mpe?g|ps|vob|flv|asf|wmv|dav|mxf|og[gv]|h?26[45]|hevc)$/i;
/** The directories that `findVideos` skips: thumbnails and deleted files on storage servers and Windows disks. */
export const EXCLUDED_DIRECTORIES = [
  '@eaDir',
  'lost+found',
  'System Volume Information',
  '#recycle',
  '#snapshot',
  '@Recycle',
  '$RECYCLE.BIN',
];

const compareNames = new Intl.Collator('en', { numeric: true }).compare;

async function isDirectory(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
}

/** Selects the videos or, without any, the .npy files. Unreadable directories are kept, to be reported. */
async function selectRecordings(paths: readonly string[]): Promise<string[]> {
  const videos = paths.filter((path) => VIDEO_EXTENSION.test(path));
  const selected = videos.length > 0 ? videos : paths.filter((path) => /\.npy$/i.test(path));
  for (const directory of paths.filter((path) => path.endsWith(sep)))
    await access(directory, constants.R_OK | constants.X_OK).catch(() => selected.push(directory));
  return selected;
}

/** Lists a directory recursively, through symbolic links. Directory paths end in a separator. */
async function listDirectory(directory: string): Promise<string[]> {
  const ignore = EXCLUDED_DIRECTORIES.map((name) => `**/${name}/**`);
  const names = await glob('**', { cwd: directory, onlyFiles: false, ignore });
  return ['./', ...names].map((name) => join(directory, name));
}

async function expandInput(input: string, cwd: string): Promise<string[]> {
  const excludeDirectories = EXCLUDED_DIRECTORIES;
  const matches = await expandFilePatterns([input], { cwd, excludeDirectories });
  const isLiteral = matches[0].normalize() === resolve(cwd, input).normalize();
  const paths: string[][] = [];
  for (const match of matches)
    paths.push((await isDirectory(match)) ? await listDirectory(match) : [match]);
  // A file name, or a pattern with an extension, selects files of any type.
  const hasOnlyFiles = paths.every(([first], i) => first === matches[i]);
  return hasOnlyFiles && (isLiteral || /\.(\w+|\{[\w,]+\})$/.test(input))
    ? matches
    : selectRecordings(paths.flat());
}

/**
 * Finds the recordings in files, directories and glob patterns, without a shell. Directories are
 * searched recursively for videos or, if they have none, for `.npy` files.
 *
 * @param inputs - Paths and patterns. An existing path is never treated as a pattern.
 * @param cwd - The base of relative inputs. The default is the working directory.
 * @returns Absolute paths, each file once. An input without a recording stays in the list, so that
 * it is reported like any unreadable file.
 * @example
 * await findVideos(['monday', 'cam[12]/2027-01-*']);
 */
export async function findVideos(inputs: readonly string[], cwd = '.'): Promise<string[]> {
  const filesByTarget = new Map<string, string>();
  for (const input of inputs) {
    const recordings = (await expandInput(input, resolve(cwd))).sort(compareNames);
    for (const file of recordings.length > 0 ? recordings : [input]) {
      const path = resolve(cwd, file);
      filesByTarget.getOrInsert(await realpath(path).catch(() => path), path);
    }
  }
  return [...filesByTarget.values()];
}
