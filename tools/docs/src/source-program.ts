// Loads the source of all published packages into one TypeScript program.
import { globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';

export const ROOT = join(import.meta.dirname, '../../..');

export interface EntryPoint {
  /** The package's name without its scope. */
  readonly packageName: string;
  /** What a user imports, such as `@fewlabel/core/onnx`. */
  readonly specifier: string;
  readonly sourcePath: string;
}

interface Manifest {
  readonly name: string;
  readonly exports?: Readonly<Record<string, { readonly types: string }>>;
}

export function listEntryPoints(): EntryPoint[] {
  return findFiles('{packages,apps}/*/package.json').flatMap((path) => {
    const { name, exports = {} }: Manifest = JSON.parse(readFileSync(path, 'utf8'));
    return Object.entries(exports).map(([subpath, target]) => ({
      packageName: name.replace('@fewlabel/', ''),
      specifier: name + subpath.slice(1),
      sourcePath: join(dirname(path), target.types.replace(/dist(.*)\.d\.ts/, 'src$1.ts')),
    }));
  });
}

/** The absolute paths that match a pattern relative to the repository, sorted. */
export function findFiles(pattern: string): string[] {
  return globSync(pattern, { cwd: ROOT })
    .sort()
    .map((path) => join(ROOT, path));
}

/** Resolves `@fewlabel/*` to source, because declaration files omit the comments of inferred types. */
export function createSourceProgram(): ts.Program {
  const paths = listEntryPoints().map(({ specifier, sourcePath }) => [specifier, [sourcePath]]);
  return ts.createProgram(findFiles('{packages,apps}/*/src/**/*.ts'), {
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ESNext,
    types: ['node'],
    strict: true,
    noEmit: true,
    paths: Object.fromEntries(paths),
  });
}

export function getSummary(checker: ts.TypeChecker, symbol: ts.Symbol | ts.Signature): string {
  return ts.displayPartsToString(symbol.getDocumentationComment(checker));
}

export function isProjectSymbol(symbol: ts.Symbol): boolean {
  return symbol.declarations?.some((node) => !node.getSourceFile().isDeclarationFile) ?? false;
}

export function isOptional(symbol: ts.Symbol): boolean {
  return (symbol.flags & ts.SymbolFlags.Optional) !== 0;
}

/** A type as written in a declaration, without the `undefined` of an optional property. */
export function formatType(checker: ts.TypeChecker, type: ts.Type): string {
  return checker.typeToString(type).replace(/ \| undefined$/, '');
}
