// Rejects import cycles between the files of a project, including type-only and dynamic imports.
// @nx/enforce-module-boundaries rejects cycles between projects.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import ts from 'typescript';

/** The source files that `text`, the content of `file`, imports by a relative path. */
function listImports(file, text) {
  return ts
    .preProcessFile(text)
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .flatMap(({ fileName, pos }) => {
      const stem = resolve(dirname(file), fileName).replace(/\.(js|tsx?)$/, '');
      const target = [`${stem}.ts`, `${stem}.tsx`, `${stem}/index.ts`].find(existsSync);
      return target ? [{ target, offset: pos }] : [];
    });
}

/** A chain of imports from `file` to `goal`, by depth-first search, or undefined. */
function findImportChain(file, goal, visited) {
  if (file === goal) return [file];
  if (visited.has(file)) return undefined;
  visited.add(file);
  for (const { target } of listImports(file, readFileSync(file, 'utf8'))) {
    const chain = findImportChain(target, goal, visited);
    if (chain) return [file, ...chain];
  }
  return undefined;
}

export const noImportCycle = {
  meta: { type: 'problem', messages: { cycle: 'Import cycle: {{chain}}' } },
  create: (context) => ({
    Program() {
      const { filename, sourceCode } = context;
      const visited = new Set();
      for (const { target, offset } of listImports(filename, sourceCode.text)) {
        const files = findImportChain(target, filename, visited);
        if (!files) continue;
        const chain = files.map((file) => relative(dirname(filename), file)).join(' -> ');
        const loc = sourceCode.getLocFromIndex(offset);
        context.report({ loc, messageId: 'cycle', data: { chain } });
      }
    },
  }),
};
