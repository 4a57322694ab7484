// What each `relext graph` command prints with --json.
import type {
  DecisionRecord,
  DecisionResult,
  GraphExtraction,
  GraphStatus,
} from '@fewlabel/relation-data';

interface DocumentCount {
  /** The number of documents that were read or removed. */
  readonly documents: number;
}

interface GraphExportResult {
  /** The number of triples that match the filters. */
  readonly triples: number;
  /** The number of rows written to --gold-out. */
  readonly goldRows?: number;
  /** The files written. */
  readonly files: readonly string[];
}

export interface GraphJsonResults {
  'relext graph add': DocumentCount;
  'relext graph remove': DocumentCount;
  'relext graph extract': GraphExtraction & GraphStatus;
  'relext graph decide': DecisionResult;
  'relext graph history': DecisionRecord[];
  'relext graph undo': GraphStatus;
  'relext graph status': GraphStatus;
  'relext graph export': GraphExportResult;
}
