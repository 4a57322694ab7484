// The commands and examples of the READMEs.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../src/workspaces.js';

/** The fenced blocks in one language, from the README of a directory of the checkout. */
export function readCodeBlocks(location: string, language: 'js' | 'sh'): string[] {
  const readme = readFileSync(join(ROOT, location, 'README.md'), 'utf8');
  const fence = new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms');
  return [...readme.matchAll(fence)].map(([, code]) => code);
}

/** The first block of commands that contains `text`. */
export function findCommands(text: string, location: string = '.'): string {
  const commands = readCodeBlocks(location, 'sh').find((block) => block.includes(text));
  if (!commands) throw new Error(`${location}/README.md has no commands with ${text}`);
  return commands;
}

/** What an example says it prints: the comments after `console.log`, where ", then " separates lines. */
export function parseExpectedOutput(example: string): string {
  const comments = [...example.matchAll(/console\.log\(.*\); \/\/ (.*)/g)];
  return comments.map(([, comment]) => `${comment.replaceAll(', then ', '\n')}\n`).join('');
}
