import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import GithubSlugger from 'github-slugger';
import { expect, it } from 'vitest';
import { generateReference } from '../src/reference';
import { findFiles, ROOT } from '../src/source-program';

const readProse = (path) => readFileSync(path, 'utf8').replace(/^```.*?^```/gms, '');

function listAnchors(path) {
  const slugger = new GithubSlugger();
  return [...readProse(path).matchAll(/^#+ (.*)/gm)].map(([, title]) => slugger.slug(title));
}

it('has complete TSDoc, and reference pages that match the code (run `npm run docs`)', async () => {
  const { pages, omissions } = await generateReference();
  expect(omissions).toEqual([]);
  const outdated = [...pages].filter(
    ([path, text]) => readFileSync(join(ROOT, path), 'utf8') !== text,
  );
  expect(outdated.map(([path]) => path)).toEqual([]);
});

it('links only to files and headings that exist', () => {
  const pages = findFiles('{*,docs/**/*,.changeset/*,{packages,apps,tools}/*/README}.md');
  const brokenLinks = pages.flatMap((page) =>
    [...readProse(page).matchAll(/\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]*))?\)/g)]
      .filter(([, file, anchor]) => {
        const target = file ? resolve(dirname(page), file) : page;
        return !existsSync(target) || (anchor && !listAnchors(target).includes(anchor));
      })
      .map(([link]) => `${relative(ROOT, page)}: ${link}`),
  );
  expect(pages.length).toBeGreaterThan(20);
  expect(brokenLinks).toEqual([]);
});

it('lists every page in the table of contents', () => {
  const contents = readFileSync(join(ROOT, 'docs/README.md'), 'utf8');
  const paths = findFiles('docs/*/*.md').map((page) => relative(join(ROOT, 'docs'), page));
  expect(paths.filter((path) => !contents.includes(`(${path})`))).toEqual([]);
});
