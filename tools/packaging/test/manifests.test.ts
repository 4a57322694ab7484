// Checks that the values duplicated between manifests agree.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PUBLISHED, ROOT } from '../src/workspaces.js';

const readRepositoryFile = (...path: string[]): string => readFileSync(join(ROOT, ...path), 'utf8');

test("the root has the packages' third-party dependencies, which a git install needs", () => {
  const packageDependencies = PUBLISHED.flatMap(({ dependencies = {} }) =>
    Object.entries(dependencies),
  );
  const thirdParty = packageDependencies.filter(([name]) => !name.startsWith('@fewlabel/'));
  const rootDependencies = Object.entries(
    JSON.parse(readRepositoryFile('package.json')).dependencies,
  );
  expect(new Set(rootDependencies.map(String))).toEqual(new Set(thirdParty.map(String)));
});

test.for(PUBLISHED.map(({ location }) => location))('%s has the licence', (location) => {
  expect(readRepositoryFile(location, 'LICENSE')).toBe(readRepositoryFile('LICENSE'));
});
