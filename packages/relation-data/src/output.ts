// The options and the destination check that every writer shares.
import { checkDestination, expandFilePatterns } from '@fewlabel/table-io';
import * as z from 'zod';

/** Which existing files a writer may replace. */
export interface WriteOptions {
  /** Files or file patterns that must never be replaced, even with `overwrite`. Default: none. */
  readonly inputs?: readonly string[];
  /** Replace a file that fewlabel did not write, or that has changed since. Default: false. */
  readonly overwrite?: boolean;
}

export const writeOptions = z.strictObject({
  inputs: z.array(z.string()).default([]),
  overwrite: z.boolean().default(false),
});

/** Throws unless every one of `files` has one of `extensions` and may be replaced. */
export async function checkOutputFiles(
  files: readonly string[],
  extensions: readonly string[],
  { inputs, overwrite }: z.output<typeof writeOptions>,
): Promise<void> {
  const inputFiles = await expandFilePatterns(inputs);
  for (const file of files)
    await checkDestination(file, { extensions, inputs: inputFiles, overwrite });
}
