// `npm run pack`: fills tarballs/NAME with each package and the siblings that it needs.
import { cpSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { packWorkspaces, PUBLISHED, ROOT, getShortName, listWithSiblings } from './workspaces.js';

const directory = join(ROOT, 'tarballs');
rmSync(directory, { recursive: true, force: true });
packWorkspaces((packed, tarball) => {
  for (const workspace of PUBLISHED.filter((each) => listWithSiblings(each).includes(packed)))
    cpSync(tarball, join(directory, getShortName(workspace), basename(tarball)));
});
console.log(`Packed into ${directory}: ${PUBLISHED.map(getShortName).sort().join(', ')}`);
