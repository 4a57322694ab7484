// A directory for each test, and a small dictionary in model-written literary Chinese.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

export function createDirectory(files: Record<string, string | Uint8Array> = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'thangka-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(directory, name), content);
  return (name = '') => join(directory, name);
}

export function createTei(entries: Record<string, string>): string {
  const body = Object.entries(entries).map(
    ([form, def]) =>
      `<entry><form>${form}</form><sense><usg>試</usg><def>${def}</def></sense></entry>`,
  );
  return `<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>${body.join('\n')}</body></text></TEI>`;
}

export const DICTIONARY = createTei({
  青鷺仙: 'Nīlabaka，又名碧羽仙，略稱鷺仙。畫記曰：「青鷺仙立於左，碧羽仙立於右。」',
  大碧羽仙: '畫記曰：「大碧羽仙出於青鷺仙之後。」',
  尼羅婆迦: '譯曰<choice><sic>青露</sic><corr>青鷺</corr></choice><note>校者註</note>。',
  𠀀山童子: '為青鷺仙之化身。',
});

export function createExample(text: string, head: string, tail: string, relation: string) {
  const createEntity = (name: string) => {
    const start = [...text.slice(0, text.indexOf(name))].length;
    return { name, pos: [start, start + [...name].length] as const };
  };
  return { text, h: createEntity(head), t: createEntity(tail), relation };
}
