// Detects actions in a live camera's files, over a sliding window of their features.
import { Turns, type Message, type RunControls } from '@fewlabel/core';
import {
  getZoneCrop,
  type Action,
  type Detection,
  type DetectionStream,
  type Zone,
  type ZoneDetection,
} from '@fewlabel/inspection';
import { roundToMillisecond, type Crop, type Segment } from '@fewlabel/video-io';
import { createUnreadableDetection, type Detector } from '../detection/detector.js';
import {
  concatenateTracks,
  type PoseStream,
  type SegmentTrack,
} from '../features/pose/pose-stream.js';
import { describeRecordingError } from '../jobs/recording-error.js';
import { messages } from '../messages.js';
import { detectInZone } from '../zones/detect-zone.js';

/** The window holds at least this much footage before the newest file. */
const CONTEXT_SECONDS = 60;
/** A file is revised only while at least this much of the window precedes it. */
const MIN_PRECEDING_SECONDS = 30;
/** Rows are 0.2 s apart, so a segment that ends this near the end of the window reaches it. */
const END_TOLERANCE_SECONDS = 0.2;

type View = Pick<ZoneDetection, 'timeline' | 'candidates' | 'unread' | 'problemDetail'> &
  Pick<Detection, 'inView'>;
type ViewSlice = View & Pick<Detection, 'problem'>;

/** The times in a coverage's problem count from the start of the window, so only its reasons are reported. */
function listReasons(problem: Message): Message[] {
  const { problems, reason } = problem.params as { problems?: Message[]; reason?: Message };
  return problems?.flatMap(listReasons) ?? (reason ? [reason] : []);
}

function sliceView(view: View, [start, end]: Segment, windowEnd: number): ViewSlice {
  const sliceSegment = ([from, to]: Segment): Segment[] => {
    const last = to >= windowEnd - END_TOLERANCE_SECONDS ? end : Math.min(to, end);
    const [first, second] = [Math.max(from, start), last].map((time) =>
      roundToMillisecond(time - start),
    );
    return first < second ? [[first, second]] : [];
  };
  const sliceActions = (actions: readonly Action[]): Action[] =>
    actions.flatMap((action) =>
      sliceSegment(action.segment).map((segment) => ({ ...action, segment })),
    );
  const unread = view.unread.flatMap(sliceSegment);
  const reasons = unread.length > 0 && view.problemDetail ? listReasons(view.problemDetail) : [];
  const problemDetail = reasons.length > 0 ? messages.unusableLiveFootage({ reasons }) : undefined;
  return {
    timeline: sliceActions(view.timeline),
    candidates: view.candidates && sliceActions(view.candidates),
    inView: view.inView?.flatMap(sliceSegment),
    ...{ unread, problem: problemDetail?.text, problemDetail },
  };
}

/** How a stream uses its model. */
export interface StreamRuntime {
  openPoseStream(crop?: Crop): PoseStream;
  /** Calls `callback` when no other call is using the model's detector. */
  withDetector<Result>(callback: (detector: Detector) => Promise<Result>): Promise<Result>;
}

export class SlidingDetector implements DetectionStream {
  readonly #queue = new Turns();
  /** One for each distinct crop. The first reads the full frame. */
  readonly #poseStreams: readonly PoseStream[];
  readonly #streamIndexByZone: readonly number[];
  /** For each file in the window, its track from each stream. */
  #window: (readonly SegmentTrack[])[] = [];
  #hasDiscardedFiles = false;

  constructor(
    private readonly zones: readonly Zone[],
    private readonly runtime: StreamRuntime,
  ) {
    const crops = [undefined, ...zones.map(getZoneCrop)];
    const cropsByKey = new Map(crops.map((crop) => [JSON.stringify(crop), crop]));
    const keys = [...cropsByKey.keys()];
    this.#poseStreams = [...cropsByKey.values()].map((crop) => runtime.openPoseStream(crop));
    this.#streamIndexByZone = crops.slice(1).map((crop) => keys.indexOf(JSON.stringify(crop)));
  }

  addSegment(file: string, { signal }: RunControls = {}): Promise<Detection[]> {
    return this.#queue.take(async () => {
      try {
        const tracks: SegmentTrack[] = [];
        for (const stream of this.#poseStreams)
          tracks.push(await stream.readSegment(file, { signal }));
        this.#slideWindow(tracks);
      } catch (error) {
        this.#clearState();
        const failure = describeRecordingError(file, error);
        if (!failure) throw error;
        return this.runtime.withDetector(async ({ state }) => [
          createUnreadableDetection(file, failure, state),
        ]);
      }
      return this.runtime.withDetector((detector) => this.#detectWindow(detector, { signal }));
    });
  }

  reset(): void {
    void this.#queue.take(async () => this.#clearState());
  }

  #clearState(): void {
    [this.#window, this.#hasDiscardedFiles] = [[], false];
    for (const stream of this.#poseStreams) stream.reset();
  }

  #slideWindow(tracks: readonly SegmentTrack[]): void {
    const sumSeconds = (files: readonly (readonly SegmentTrack[])[]): number =>
      files.reduce((sum, [{ coverage }]) => sum + coverage.duration, 0);
    while (sumSeconds(this.#window.slice(1)) >= CONTEXT_SECONDS) {
      this.#window.shift();
      this.#hasDiscardedFiles = true;
    }
    this.#window.push(tracks);
  }

  async #detectWindow(detector: Detector, controls: RunControls): Promise<Detection[]> {
    const window = this.#window;
    const boundaries = [0];
    for (const [i, [{ coverage }]] of window.entries())
      boundaries.push(boundaries[i] + coverage.duration);
    const tracks = this.#poseStreams.map((_, i) =>
      concatenateTracks(
        window.map((fileTracks) => fileTracks[i]),
        boundaries.slice(0, -1),
      ),
    );
    const full = await detector.detectActions(tracks[0], controls);
    const zones: ZoneDetection[] = [];
    for (const [i, zone] of this.zones.entries()) {
      const track = tracks[this.#streamIndexByZone[i]];
      zones.push(await detectInZone(zone, track, tracks[0], detector, controls));
    }
    const { labels, snippetSeconds } = full;
    return window.flatMap(([{ file, coverage }], i): Detection[] => {
      if (this.#hasDiscardedFiles && boundaries[i] < MIN_PRECEDING_SECONDS) return [];
      const segment: Segment = [boundaries[i], boundaries[i + 1]];
      const slice = (view: View): ViewSlice => sliceView(view, segment, full.duration);
      return [
        {
          ...{
            file,
            duration: coverage.duration,
            labels,
            snippetSeconds,
            proposals: [],
            activity: [],
          },
          ...slice(full),
          zones: zones.map((zone) => ({ ...zone, ...slice(zone) }) as ZoneDetection),
        },
      ];
    });
  }
}
