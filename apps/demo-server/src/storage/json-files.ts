// JSON files that one task writes and a later task reads.
import { readFile } from 'node:fs/promises';
import { parseStoredState, replaceFile } from '@fewlabel/core';
import type * as z from 'zod';

export async function readJson<Schema extends z.ZodType>(
  file: string,
  schema: Schema,
): Promise<z.output<Schema>> {
  return parseStoredState(
    schema,
    JSON.parse(await readFile(file, 'utf8')),
    file,
    'UNREADABLE_FILE',
  );
}

export function writeJson(file: string, value: unknown): Promise<void> {
  return replaceFile(file, (output) => output.writeFile(JSON.stringify(value)));
}
