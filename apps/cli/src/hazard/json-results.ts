// What each hazard command prints with --json.
import type {
  AuditReport,
  Category,
  Cluster,
  SessionTrend,
  Evaluation,
  HazardPrediction,
  LearnReport,
  ReportDetails,
  StreamReport,
  TrainingReport,
  UnlearnReport,
  WrittenPredictions,
  WrittenQueue,
} from '@fewlabel/hazard-id';

export interface TrainResult extends TrainingReport {
  /** The model's categories. */
  readonly categories: readonly Category[];
}

export interface PrintedPrediction extends HazardPrediction {
  /** The row number, as a spreadsheet shows it. */
  readonly row: number;
  /** The row's id, if the table has an id column. */
  readonly id?: string;
}

export interface QueueResult {
  /** The number of reports without a label. */
  readonly waiting: number;
  /** The reports that are most informative to review, best first. */
  readonly reports: readonly ReportDetails[];
}

export interface CategoriesResult {
  /** The model's categories after the command. */
  readonly categories: readonly Category[];
}

export interface ClustersResult {
  /** The clusters, the largest first. */
  readonly clusters: readonly Cluster[];
}

export interface JsonResults {
  'hazard train': TrainResult;
  'hazard predict': PrintedPrediction[];
  'hazard predict --out': WrittenPredictions;
  'hazard learn': LearnReport;
  'hazard unlearn': UnlearnReport;
  'hazard refit': CategoriesResult;
  'hazard queue': QueueResult;
  'hazard queue --out': WrittenQueue;
  'hazard clusters': ClustersResult;
  'hazard categories': CategoriesResult;
  'hazard rename': CategoriesResult;
  'hazard merge': CategoriesResult;
  'hazard audit': AuditReport;
  'hazard trend': SessionTrend;
  'hazard evaluate': Evaluation;
  'hazard stream': StreamReport;
}
