import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';

function readText(path) {
  return readFileSync(new URL(path, import.meta.url), 'utf8');
}

it('registers in the pages the message catalog of every package that the server loads', () => {
  const listDependencies = (manifest) =>
    Object.keys(manifest.dependencies ?? {}).filter((name) => name.startsWith('@fewlabel/'));
  const readManifest = (name) => JSON.parse(readText(`../../../node_modules/${name}/package.json`));
  const names = new Set(listDependencies(readManifest('@fewlabel/demo-server')));
  for (const name of names)
    for (const dependency of listDependencies(readManifest(name))) names.add(dependency);
  const expected = [...names].filter(
    (name) => name !== '@fewlabel/core' && readManifest(name).exports['./messages'],
  );
  const imported = readText('../web/src/locales/catalogs.ts').match(/@fewlabel\/[\w-]+/g);
  expect(imported).toEqual(expect.arrayContaining(expected));
  // A bundler drops the bare import of a package that declares no side effects.
  expect(expected.filter((name) => readManifest(name).sideEffects === false)).toEqual([]);
});
