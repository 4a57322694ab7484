// `npm run docs`: writes the generated reference pages, and lists missing documentation.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { generateReference } from './reference.js';
import { ROOT } from './source-program.js';

const { pages, omissions } = await generateReference();
for (const [path, content] of pages) {
  mkdirSync(dirname(join(ROOT, path)), { recursive: true });
  writeFileSync(join(ROOT, path), content);
}
for (const omission of omissions) console.error(omission);
process.exitCode = omissions.length > 0 ? 1 : 0;
