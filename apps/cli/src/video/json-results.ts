// What each video command prints with --json.
import type { LearnReport, TrainingReport } from '@fewlabel/cvae-loc';
import type { Detection, Round, VideoEvaluation } from '@fewlabel/cvae-loc/results';
import type { WatchEvent } from '@fewlabel/inspection';
import type { JobReport } from '@fewlabel/video-queue';

/** The timeline of one video. */
export interface DetectedVideo extends Pick<
  Detection,
  'file' | 'duration' | 'timeline' | 'unread' | 'problem' | 'problemDetail' | 'inTrainingSet'
> {
  /** The file name without its extension, after as many directories as make it unique. */
  readonly id: string;
}

/** The first line that a worker prints. */
export interface WorkerReady {
  /** Always `ready`. */
  readonly state: 'ready';
  /** The host and port of Redis. */
  readonly redis: string;
  /** The absolute path of the shared directory. */
  readonly shared: string;
}

export interface JsonResults {
  'video train': TrainingReport;
  'video learn': LearnReport;
  'video postures': {
    /** The directory of the model. */
    readonly out: string;
    /** The postures that it detects. */
    readonly labels: readonly string[];
  };
  'video detect': {
    /** One entry for each video, in the order of the arguments. */
    readonly videos: readonly DetectedVideo[];
  };
  'video evaluate': VideoEvaluation;
  'video check': {
    /** One verdict for each round. */
    readonly rounds: readonly Round[];
  };
  /** One line of JSON for each event. */
  'video watch': WatchEvent;
  'video report': {
    /** The retained rounds, sorted by start. */
    readonly rounds: readonly Round[];
  };
  'video render': {
    /** The path of the video that was written. */
    readonly out: string;
    /** The number of actions in its captions. */
    readonly actions: number;
  };
  'video convert': {
    /** The path of the video that was written. */
    readonly out: string;
  };
  /** One line of JSON for each event. */
  worker: WorkerReady | JobReport;
}
