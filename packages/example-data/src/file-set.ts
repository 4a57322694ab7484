// The files of one job's example, as data.
import type { OverwriteOptions } from '@fewlabel/core';

export interface ExampleFile {
  readonly name: string;
  readonly description: string;
  write(path: string, options: OverwriteOptions): Promise<void>;
}

export interface FileSet {
  /** Whether the data is generated. */
  readonly synthetic: boolean;
  /** The origin of the data, with its credit. */
  readonly source: string;
  readonly files: readonly ExampleFile[];
}
