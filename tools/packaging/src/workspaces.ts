// The published packages of this workspace, as npm sees them.
import { execSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

export interface Workspace {
  readonly name: string;
  readonly version: string;
  /** Its directory, from the root. */
  readonly location: string;
  readonly private?: boolean;
  readonly exports?: Readonly<Record<string, unknown>>;
  readonly dependencies?: Readonly<Record<string, string>>;
}

const runNpm = (command: string): string =>
  execSync(`npm ${command}`, { cwd: ROOT, encoding: 'utf8', maxBuffer: 1e8 });

export const PUBLISHED: Workspace[] = JSON.parse(runNpm('query .workspace')).filter(
  (workspace: Workspace) => !workspace.private,
);

/** The name without its scope. */
export const getShortName = ({ name }: Workspace): string => basename(name);

export const getTarballName = (workspace: Workspace): string =>
  `fewlabel-${getShortName(workspace)}-${workspace.version}.tgz`;

/** Everything that can be imported from it, such as `@fewlabel/core/onnx`. */
export const listEntryPoints = ({ name, exports = {} }: Workspace): string[] =>
  Object.keys(exports).map((path) => name + path.slice(1));

/** The package, and every sibling that it needs at run time. */
export function listWithSiblings(workspace: Workspace): Workspace[] {
  const direct = PUBLISHED.filter(({ name }) => workspace.dependencies?.[name]);
  return [...new Set([workspace, ...direct.flatMap(listWithSiblings)])];
}

/** Packs every published package, and hands each tarball to `use` before it is removed. */
export function packWorkspaces(use: (workspace: Workspace, tarball: string) => void): void {
  const directory = mkdtempSync(join(tmpdir(), 'fewlabel-'));
  try {
    const workspaces = PUBLISHED.map(({ name }) => `--workspace ${name}`).join(' ');
    runNpm(`pack --loglevel warn --pack-destination "${directory}" ${workspaces}`);
    for (const workspace of PUBLISHED) use(workspace, join(directory, getTarballName(workspace)));
  } finally {
    rmSync(directory, { recursive: true });
  }
}
