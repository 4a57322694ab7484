// What each relext command prints with --json.
import type { LabelCounts, RelationExample } from '@fewlabel/relation-data';
import type {
  EvaluationResult,
  Extraction,
  ExtractionEvaluation,
  LearnResult,
  RelationPrediction,
  ReviewScore,
  TrainingReport,
  VerdictCounts,
} from '@fewlabel/relext-nt';
import type { GraphJsonResults } from './graph-results.js';

interface TrainingResult extends TrainingReport {
  /** The labels that the model predicts. */
  readonly relations: readonly string[];
  /** The cross-validated score, if the rows of `heldOut` were learned afterwards because gold rows are few. */
  readonly reviewScore?: ReviewScore;
}

interface RowCount {
  /** The number of rows written to --out. */
  readonly rows: number;
}

/** One example's prediction. An array of these is printed without --out. */
type PredictionRecord = Pick<RelationExample, 'id' | 'text' | 'h' | 't'> & RelationPrediction;

interface ExtractionResult extends Omit<Extraction, 'entities' | 'triples'> {
  /** The number of entities in the graph. */
  readonly entities: number;
  /** The number of triples in the graph. */
  readonly triples: number;
  /** The files written. */
  readonly files: readonly string[];
}

interface ExportResult {
  /** The file written. */
  readonly out: string;
}

export interface JsonResults extends GraphJsonResults {
  'relext label': LabelCounts;
  'relext train': TrainingResult;
  'relext denoise': RowCount & VerdictCounts;
  'relext queue': RowCount;
  'relext learn': LearnResult;
  'relext unlearn': LearnResult;
  'relext predict': RowCount | PredictionRecord[];
  'relext evaluate': EvaluationResult | ExtractionEvaluation;
  'relext extract': ExtractionResult;
  'relext export': ExportResult;
}
