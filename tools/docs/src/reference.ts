// Generates all reference pages.
import { generateApiPages } from './api-pages.js';
import { generateCliPage, loadCommands } from './cli-page.js';
import { generateJsonPage } from './json-page.js';
import { generateMessagesPage } from './messages-page.js';
import { createSourceProgram } from './source-program.js';

export interface Reference {
  /** The content of each page, by its path from the repository root. */
  readonly pages: ReadonlyMap<string, string>;
  /** The public names whose documentation is incomplete. */
  readonly omissions: readonly string[];
}

export async function generateReference(): Promise<Reference> {
  const [program, commands] = [createSourceProgram(), await loadCommands()];
  const jsonCommandNames = [...commands]
    .filter(([, { options }]) => options.some(({ long }) => long === '--json'))
    .map(([name]) => name);
  const omissions: string[] = [];
  const pages = new Map([
    ['docs/reference/cli.md', generateCliPage(commands)],
    ['docs/reference/json.md', generateJsonPage(program, jsonCommandNames, omissions)],
    ['docs/reference/messages.md', generateMessagesPage(program)],
  ]);
  for (const [packageName, page] of generateApiPages(program, omissions))
    pages.set(`docs/reference/api/${packageName}.md`, page);
  return { pages, omissions };
}
