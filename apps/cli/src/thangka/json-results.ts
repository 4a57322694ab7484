// What each thangka command prints with --json.
import type { CorpusSummary, FileStatistics, Validation } from '@fewlabel/dataset-thangka';

export interface JsonResults {
  'thangka build': CorpusSummary & {
    /** The corpus directory. */
    readonly out: string;
  };
  'thangka stats': {
    /** The statistics of each file. */
    readonly files: FileStatistics[];
  };
  'thangka validate': Pick<Validation, 'valid' | 'rows' | 'problems'>;
}
