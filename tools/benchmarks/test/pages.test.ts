import { globSync, readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BENCHMARKS } from '../src/catalog.js';
import { REPOSITORY_DIRECTORY, RESULTS_DIRECTORY } from '../src/harness/paths.js';
import { generatePages, SECTION_PATTERN } from '../src/reporting/pages.js';
import { readResults } from '../src/reporting/store.js';

const pages = await generatePages();
const sections = [...pages.values()].flatMap((page) =>
  Array.from(page.matchAll(SECTION_PATTERN), ([, , name, table]) => ({ name, table })),
);

describe('generated files match the results (run main.js --write-pages to update them)', () => {
  for (const [file, content] of pages)
    test(relative(REPOSITORY_DIRECTORY, file), () =>
      expect(readFileSync(file, 'utf8')).toBe(content),
    );
});

test('every benchmark has a section in a page', () => {
  expect(new Set(sections.map(({ name }) => name))).toEqual(new Set(Object.keys(BENCHMARKS)));
});

test('every stored table appears in exactly one section', () => {
  const files = globSync('**/*.json', { cwd: RESULTS_DIRECTORY });
  expect(files.length).toBeGreaterThan(0);
  for (const name of files.map((file) => file.replace('.json', '').replace('\\', '/')))
    for (const table of new Set(readResults(RESULTS_DIRECTORY, name).rows.map((row) => row.table)))
      expect(
        sections.filter((section) => section.name === name && section.table === table),
        `${name} ${table}`,
      ).toHaveLength(1);
});
