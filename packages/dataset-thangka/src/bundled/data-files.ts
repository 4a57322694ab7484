// Reads the files in this package's data directory.
import { readFile } from 'node:fs/promises';

/** The lines of a file, without empty lines and comments. */
export async function readDataLines(name: string): Promise<string[]> {
  const text = await readFile(new URL(`../../data/${name}`, import.meta.url), 'utf8');
  return text.split(/\r?\n/).filter((line) => line !== '' && !line.startsWith('#'));
}
