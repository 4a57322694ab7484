// Reads the features of every training video into bags, and reports what could not be used.
import { basename } from 'node:path';
import {
  addLocation,
  createWarningFields,
  FewlabelError,
  reportProgress,
  type Message,
  type RunControls,
  type WarningFields,
} from '@fewlabel/core';
import { FeatureMoments } from '../features/scaler.js';
import { getFeatureWidth } from '../features/sequences.js';
import type { Recording, RecordingReader } from '../jobs/recording-reader.js';
import { messages } from '../messages.js';
import { accumulateMoments, createBags, type Bag } from './bags.js';
import { checkLabels } from './label-checks.js';
import type { GroupedExamples } from './examples.js';
import type { HeldOutScores, ReviewMoment } from './held-out.js';

/** A training video that was not used. */
export interface SkippedVideo {
  /** Its absolute path. */
  readonly video: string;
  /** The reason, in English. */
  readonly problem: string;
  /** The same reason, with its code and parameters. */
  readonly problemDetail: Message;
}

/** What a model was trained on. */
export interface TrainingReport extends WarningFields {
  /** Each label, and the number of examples that have it. */
  readonly labels: readonly {
    /** The action. */
    readonly label: string;
    /** The number of examples. */
    readonly examples: number;
  }[];
  /** Groups of labels that occur in exactly the same examples, which the model cannot distinguish. */
  readonly inseparable: readonly (readonly string[])[];
  /** The number of videos used. */
  readonly videos: number;
  /** Their total duration in seconds. */
  readonly seconds: number;
  /** The videos that could not be read, or that show no person. */
  readonly skipped: readonly SkippedVideo[];
  /** Scores on recordings that each network did not train on. Absent for few recordings, and for `paper`. */
  readonly heldOut?: HeldOutScores;
  /** The moments of the training videos that are most worth a look, first to last. Empty without `heldOut`. */
  readonly moments: readonly ReviewMoment[];
}

export interface TrainingSet {
  readonly bags: readonly Bag[];
  readonly moments: FeatureMoments;
  /** The recordings that the bags come from. */
  readonly recordings: readonly Recording[];
  readonly report: TrainingReport;
}

export async function readTrainingSet(
  { labels, videos }: GroupedExamples,
  reader: RecordingReader,
  controls: RunControls,
): Promise<TrainingSet> {
  const bags: Bag[] = [];
  const warnings: Message[] = [];
  const recordings: Recording[] = [];
  const skipped: SkippedVideo[] = [];
  const skipVideo = (video: string, problemDetail: Message): void =>
    void skipped.push({ video, problem: problemDetail.text, problemDetail });
  let moments: FeatureMoments | undefined;
  let seconds = 0;
  const results = await reader.readTracks([...videos.keys()], controls);
  const stage = messages.readingFeatures();
  for (const [done, [file, examples]] of [...videos].entries()) {
    await reportProgress(controls, { stage, done, total: videos.size });
    const result = results[done];
    if (result.failure) {
      skipVideo(file, result.failure);
      continue;
    }
    const { track, recording } = result.value;
    const { duration, problemDetail } = track.coverage;
    const width = getFeatureWidth(track);
    const allMoments = (moments ??= new FeatureMoments(width));
    if (width !== allMoments.width) {
      const detail = messages.exampleWidthMismatch({ actual: width, expected: allMoments.width });
      throw new FewlabelError('SHAPE_MISMATCH', detail, { file });
    }
    const videoBags = createBags(track, examples, labels.length).map((bag) =>
      accumulateMoments(bag, allMoments),
    );
    const usable = videoBags.filter(({ spans }) => spans.length > 0);
    const emptyCount = videoBags.filter(
      (bag) => bag.labels.length > 0 && !usable.includes(bag),
    ).length;
    if (emptyCount > 0 && usable.length === 0) {
      skipVideo(file, messages.noPersonFound({ cause: problemDetail }));
      continue;
    }
    const location = { file: basename(file) };
    if (emptyCount > 0) warnings.push(messages.noPersonInSegments({ count: emptyCount }, location));
    if (problemDetail) warnings.push(addLocation(problemDetail, location));
    bags.push(...usable);
    recordings.push(recording);
    seconds += duration;
  }
  if (!moments || recordings.length === 0) {
    const [{ video, problemDetail: cause }] = skipped;
    throw new FewlabelError('INVALID_DATA', messages.noUsableVideo({ video, cause }));
  }
  const labelCheck = checkLabels(labels, bags);
  const report = {
    ...labelCheck,
    ...createWarningFields([...warnings, ...labelCheck.warnings]),
    videos: recordings.length,
    seconds: Math.round(seconds),
    skipped,
    moments: [],
  };
  return { bags, moments, recordings, report };
}
