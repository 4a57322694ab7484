// Expands glob patterns without a shell.
import { glob, lstat, realpath } from 'node:fs/promises';
import { basename, join, resolve, sep } from 'node:path';

/** Options of `expandFilePatterns`. */
export interface FilePatternOptions {
  /** The base of relative patterns. If it is set, all returned paths are absolute. */
  readonly cwd?: string;
  /** Names of directories that wildcards do not match or enter. Default: none. */
  readonly excludeDirectories?: readonly string[];
}

const WILDCARD = /[*?[{]/;

/** Returns `path` in the Unicode normalization form under which it exists, if any. */
async function findExistingPath(path: string, cwd: string): Promise<string | undefined> {
  for (const variant of new Set([path, path.normalize('NFC'), path.normalize('NFD')])) {
    if (await lstat(resolve(cwd, variant)).catch(() => undefined)) return variant;
  }
  return undefined;
}

/** Splits `pattern` into its longest existing directory, which is literal, and the rest. */
async function splitPattern(pattern: string, cwd: string): Promise<[base: string, rest: string]> {
  const segments = pattern.replaceAll(sep, '/').split('/');
  for (let count = segments.length - 1; count > 0; count--) {
    const base = await findExistingPath(`${segments.slice(0, count).join('/')}/`, cwd);
    if (base !== undefined) return [base, segments.slice(count).join('/')];
  }
  return ['', segments.join('/')];
}

async function expandPattern(
  pattern: string,
  { cwd = '.', excludeDirectories = [] }: FilePatternOptions,
): Promise<string[]> {
  const existing = await findExistingPath(pattern, cwd);
  if (existing !== undefined || !WILDCARD.test(pattern)) return [existing ?? pattern];
  const [base, rest] = await splitPattern(pattern, cwd);
  const isExcluded = (name: string): boolean => excludeDirectories.includes(name);
  const matches = await Array.fromAsync(
    glob([...new Set([rest, rest.normalize('NFC'), rest.normalize('NFD')])], {
      cwd: resolve(cwd, base),
      exclude: (path) => isExcluded(basename(path)),
    }),
  );
  const paths = matches
    .filter((match) => !match.split(sep).some(isExcluded))
    .sort(new Intl.Collator('en', { numeric: true }).compare)
    .map((match) => join(base, match));
  return paths.length > 0 ? paths : [pattern];
}

/**
 * Expands glob patterns (`*`, `**`, `?`, `[a-z]`, `{a,b}`) without a shell. An existing path is
 * never treated as a pattern, so names may contain brackets.
 *
 * @param patterns - Paths and patterns.
 * @param options - The base directory and the directories to skip.
 * @returns Files and directories, each once, with the matches of each pattern in natural sort
 *   order. A pattern without a match is returned unchanged, so that the caller reports it as a
 *   missing file.
 * @example
 * await expandFilePatterns(['reports/*.csv']); // ['reports/2.csv', 'reports/10.csv']
 */
export async function expandFilePatterns(
  patterns: readonly string[],
  options: FilePatternOptions = {},
): Promise<string[]> {
  const pathsByTarget = new Map<string, string>();
  for (const pattern of patterns) {
    for (const match of await expandPattern(pattern, options)) {
      const path = options.cwd === undefined ? match : resolve(options.cwd, match);
      pathsByTarget.getOrInsert(await realpath(path).catch(() => resolve(path)), path);
    }
  }
  return [...pathsByTarget.values()];
}
