// Checks a consumer's code, and the declarations of fewlabel's that it reaches.
import { join } from 'node:path';
import ts from 'typescript';
import { ROOT } from '../src/workspaces.js';

const OPTIONS: ts.CompilerOptions = {
  module: ts.ModuleKind.NodeNext,
  lib: ['lib.es2023.d.ts'],
  types: [],
  strict: true,
  noEmit: true,
};
// Named as a file, so that no other types can come from the checkout.
const NODE_TYPES = join(ROOT, 'node_modules/@types/node/index.d.ts');

const host = ts.createCompilerHost(OPTIONS);
host.jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeErrors;

export function findTypeErrors(file: string): string {
  const program = ts.createProgram([file, NODE_TYPES], OPTIONS, host);
  const diagnostics = program
    .getSourceFiles()
    .filter(({ fileName }) => fileName === file || /node_modules\/@?fewlabel\//.test(fileName))
    .flatMap((source) => program.getSemanticDiagnostics(source));
  return ts.formatDiagnostics(diagnostics, host);
}
