// What `fewlabel example` prints with --json.
import type { ExampleSummary } from '@fewlabel/example-data';

export interface JsonResults {
  example: ExampleSummary & {
    /** The directory that the files are in. */
    readonly out: string;
  };
}
