// Parses the text files of a pretrained model.
import { readFile } from 'node:fs/promises';
import { describeError, FewlabelError, parseStoredState } from '@fewlabel/core';
import type * as z from 'zod';
import { messages } from './messages.js';

/** Reports any failure of `parse` as INVALID_MODEL in `file`. */
export async function parseModelFile<Result>(
  file: string,
  parse: (text: string) => Result,
): Promise<Result> {
  try {
    return parse(await readFile(file, 'utf8'));
  } catch (cause) {
    if (cause instanceof FewlabelError && cause.location?.file === file) throw cause;
    throw new FewlabelError(
      'INVALID_MODEL',
      messages.unsupportedFile({ reason: describeError(cause) }),
      { file, cause },
    );
  }
}

/** Reads a JSON file. `supported` lists, by key, the values that this package implements. */
export function readModelJson<Result>(
  file: string,
  schema: z.ZodType<Result>,
  supported: Readonly<Record<string, readonly string[]>> = {},
): Promise<Result> {
  return parseModelFile(file, (text) => {
    const json = JSON.parse(text);
    for (const [key, values] of Object.entries(supported)) {
      const value = [json[key] ?? []].flat().find((item) => !values.includes(item));
      if (value !== undefined)
        throw new FewlabelError(
          'INVALID_MODEL',
          messages.unsupportedSetting({ key, value: String(value), supported: values }),
        );
    }
    return parseStoredState(schema, json, file);
  });
}
