// Records, frame by frame, the evidence of a lost signal, a frozen image and a low frame rate.
import { mergeSegments, type Segment } from '../segments.js';
import { MAX_HOLD_SECONDS, type DecodeResult } from './decode-result.js';
import {
  FrameGrid,
  getChangedFraction,
  type Frame,
  type FrameStatistics,
  type RowSpan,
} from './frame-grid.js';

/** Below this many frames per second, actions are not detected reliably. */
export const MIN_FRAME_RATE = 2.5;
/** The allowance for irregular timestamps at `MIN_FRAME_RATE`. */
const MAX_FRAME_INTERVAL_SECONDS = 1.05 / MIN_FRAME_RATE;
/** There is motion if this fraction of the samples changes by more than this many levels. */
const MOTION = { fraction: 0.003, levels: 24 };
/** A frame repeats the previous one if less than this fraction changes by more than this many levels. */
const REPEAT = { fraction: 0.001, levels: 6 };
/** The motion that marks a new image among repeated frames. The digits of a clock change fewer samples. */
const MIN_NEW_IMAGE_FRACTION = 0.01;
/** A longer repeat may be a person who holds a pose, unless the repeat before it was as long. */
const MAX_REPEAT_SECONDS = 1.5;
/** An encoder that refines a repeated image hides one repeat, which leaves a gap of up to this length. */
const MAX_REPEAT_GAP_SECONDS = 0.7;
/** An encoder that repeats one image alternates between a few values. This many frames cover the cycle. */
const HISTORY_LENGTH = 8;
/** With less detail the image is a flat graphic, in which an encoder leaves no noise to look for. */
export const MIN_DETAIL_FRACTION = 0.25;
/** Bounds on the samples that differ between two key frames, divided by the samples with detail. */
export const MAX_REPEATED_CHANGE = 0.25;
export const MIN_NOISY_CHANGE = 0.8;
/** A running clock shifts the quantizer, which changes up to this much of a frozen image's key frames. */
const MAX_REQUANTIZED_CHANGE = 0.65;
/** A clock changes at most `maxRows` rows of samples, after `minSeconds` without motion. Its blocks reach `blockPixels` further. */
const CLOCK = { maxRows: 6, minSeconds: 0.7, blockPixels: 16 };
/** A generated screen has no noise: less than this fraction of its samples changes between frames. */
const MAX_GRAPHIC_CHANGE = 0.05;

type Observations = Omit<DecodeResult, 'end' | 'gaps' | 'errorTimes'>;
type SegmentList = [start: number, end: number][];

function isNoSignal(
  current: FrameStatistics,
  previous: FrameStatistics,
  motionFraction: number,
  grid: FrameGrid,
): boolean {
  // A logo or a line of text may move on a black or blue screen.
  if (current.blankFraction >= 0.9) return true;
  const isAnalogStatic = current.highContrastFraction > 0.6 && motionFraction > 0.4;
  if (motionFraction > MOTION.fraction) return isAnalogStatic;
  const isTextOnOneColor =
    current.dominantFraction >= 0.85 &&
    Math.abs(current.dominantLevel - previous.dominantLevel) <= 1;
  const isColorBars =
    current.saturatedFraction > 0.35 && current.detailFraction < MIN_DETAIL_FRACTION;
  if (isTextOnOneColor || isColorBars) return true;
  return (
    getChangedFraction(current.center, previous.center, 0) < MAX_GRAPHIC_CHANGE &&
    grid.isGradient(current.center)
  );
}

/** Appends a segment, merged with the last one if that ends at or after `previousEnd`. */
function extendSegments(segments: SegmentList, [start, end]: Segment, previousEnd = start): void {
  const last = segments.at(-1);
  if (last && last[1] >= previousEnd) last[1] = end;
  else segments.push([start, end]);
}

export class FrameAnalyzer {
  /** The state of the last frame that is not a key frame, whose requantization can look like noise. */
  state = { isNoiseless: false, hasNoSignal: false, isLowRate: false };
  readonly #grid: FrameGrid;
  readonly #stepSeconds: number;
  readonly #history: Uint8Array[] = [];
  #previous?: { statistics: FrameStatistics; step: Segment; time: number };
  /** The last key frame, until there is motion or a gap. */
  #keyFrame?: { center: Uint8Array; time: number };
  /** The last new image, while every frame since has repeated it. */
  #newImage?: { step: Segment; isKeyFrame: boolean; previousStart?: number };
  /** When a sample last changed by `MOTION.levels`, and the rows that changed if a clock explains it. */
  #lastChange: { time: number; clockRows?: RowSpan } = { time: -Infinity };
  /** Long intervals between two new images, in video whose frames were duplicated to a higher rate. */
  readonly #repeatIntervals: Segment[] = [];
  readonly #noSignal: SegmentList = [];
  readonly #noiseless: SegmentList = [];
  readonly #cycling: SegmentList = [];
  readonly #repeatedKeyFrames: Segment[] = [];
  readonly #noisyKeyFrames: Segment[] = [];
  readonly #lowFrameRate: SegmentList = [];
  readonly #lowFrameRateMotionTimes: number[] = [];

  constructor({ width, height, rate }: { width: number; height: number; rate: number }) {
    this.#grid = new FrameGrid(width, height);
    this.#stepSeconds = 1 / rate;
  }

  /** Takes the first frame of a step. `time` is the frame's exact time, in seconds. */
  addFrame(
    frame: Frame,
    step: Segment,
    time: number,
    { isKeyFrame, isAfterSkip }: { isKeyFrame: boolean; isAfterSkip?: boolean },
  ): void {
    const statistics = this.#grid.measure(frame);
    const { center } = statistics;
    const isContinuous =
      this.#previous && (isAfterSkip || step[0] - this.#previous.step[1] <= MAX_HOLD_SECONDS);
    const previous = (isContinuous && this.#previous) || { statistics, step, time };
    const motionFraction = getChangedFraction(center, previous.statistics.center, MOTION.levels);
    const isClockTick =
      motionFraction > 0 &&
      !isKeyFrame &&
      this.#addChange(center, previous.statistics.center, time);
    const hasMotion = motionFraction > MOTION.fraction;
    // A key frame is quantized anew, which changes edges without any motion.
    if (!isContinuous || (hasMotion && !isKeyFrame && !isClockTick)) this.#keyFrame = undefined;

    // Skipped frames show the same scene, so they continue the state of the frames before them.
    const hasNoSignal = isAfterSkip
      ? this.state.hasNoSignal
      : isNoSignal(statistics, previous.statistics, motionFraction, this.#grid);
    const continuesState = isAfterSkip || (isKeyFrame && this.#isRequantized(statistics));
    const isNoiseless =
      !hasNoSignal &&
      statistics.detailFraction >= MIN_DETAIL_FRACTION &&
      ((continuesState && this.state.isNoiseless) || (!isAfterSkip && !this.#hasNoise(center)));
    if (hasNoSignal) extendSegments(this.#noSignal, step, previous.step[1]);
    if (isNoiseless) {
      const sincePrevious: Segment = [previous.step[0], step[1]];
      extendSegments(this.#noiseless, sincePrevious, previous.step[1]);
      const isCycling = this.#history
        .slice(-2)
        .some((older) => this.#isOutsideClock(center, (i) => older[i] !== center[i]));
      if (isCycling && !continuesState)
        extendSegments(this.#cycling, sincePrevious, previous.step[1]);
    }

    // At a sampling rate this low, the interval says nothing about the video's own frame rate.
    const maxInterval = Math.max(MAX_FRAME_INTERVAL_SECONDS, 2 * this.#stepSeconds);
    const isLowRate = !isAfterSkip && time - previous.time > maxInterval;
    if (isLowRate) {
      extendSegments(this.#lowFrameRate, [previous.step[0], step[0]]);
      if (hasMotion) this.#lowFrameRateMotionTimes.push(step[0]);
    }
    if (isAfterSkip) this.#newImage = undefined;
    else if (motionFraction > MIN_NEW_IMAGE_FRACTION)
      this.#addNewImage(step, isKeyFrame, maxInterval);
    else if (
      this.#newImage &&
      !isKeyFrame &&
      getChangedFraction(center, previous.statistics.center, REPEAT.levels) >= REPEAT.fraction
    )
      this.#newImage = undefined;
    if (this.#history.push(center) > HISTORY_LENGTH) this.#history.shift();
    this.#previous = { statistics, step, time };
    this.state = isKeyFrame
      ? { ...this.state, isLowRate }
      : { isNoiseless, hasNoSignal, isLowRate };
    if (isKeyFrame) this.#compareKeyFrames(statistics, step[0]);
  }

  /** Whether a key frame differs from the last one by less than sensor noise would cause. */
  #isRequantized({ center, detailFraction }: FrameStatistics): boolean {
    const last = this.#keyFrame;
    return (
      !!last && getChangedFraction(center, last.center, 0) < MAX_REQUANTIZED_CHANGE * detailFraction
    );
  }

  /** Records a strong change of some samples, and returns whether it can be the tick of a clock. */
  #addChange(samples: Uint8Array, previous: Uint8Array, time: number): boolean {
    const rows = this.#grid.findRowSpan(
      samples,
      (i) => Math.abs(samples[i] - previous[i]) > MOTION.levels,
    ) as RowSpan;
    // With steps this long, continuous motion cannot be told from a tick.
    const isTick =
      this.#stepSeconds < CLOCK.minSeconds &&
      rows[1] - rows[0] < CLOCK.maxRows &&
      time - this.#lastChange.time >= CLOCK.minSeconds;
    this.#lastChange = { time, clockRows: isTick ? rows : undefined };
    return isTick;
  }

  /** Whether `isSelected` accepts a sample outside the rows in which a clock last ticked. */
  #isOutsideClock(samples: Uint8Array, isSelected: (index: number) => boolean): boolean {
    const rows = this.#grid.findRowSpan(samples, isSelected);
    const { clockRows } = this.#lastChange;
    if (!rows || !clockRows) return rows !== undefined;
    const margin = 1 + Math.ceil(CLOCK.blockPixels / this.#grid.rowPixels);
    return rows[0] < clockRows[0] - margin || rows[1] > clockRows[1] + margin;
  }

  /** Whether a sample has a value that it has in none of the last frames. */
  #hasNoise(samples: Uint8Array): boolean {
    const history = this.#history;
    return this.#isOutsideClock(samples, (i) => {
      let age = history.length - 1;
      while (age >= 0 && history[age][i] !== samples[i]) age--;
      return age < 0;
    });
  }

  /** Takes a frame with motion, after frames that repeated the previous one if `#newImage` is set. */
  #addNewImage(step: Segment, isKeyFrame: boolean, maxInterval: number): void {
    const last = this.#newImage;
    // Quantization alone can separate two key frames of a still room.
    const start = last && !(isKeyFrame && last.isKeyFrame) ? last.step[0] : undefined;
    this.#newImage = { step, isKeyFrame, previousStart: start };
    if (start === undefined) return;
    const previousStart = last?.previousStart ?? -Infinity;
    const [seconds, previousSeconds] = [step[0] - start, start - previousStart];
    // Sampling rounds each interval to steps, so 0.5 s alternates between 0.4 s and 0.6 s.
    const minSum = 2 * maxInterval + this.#stepSeconds / 2;
    const isRegular = Math.abs(seconds - previousSeconds) < 1.5 * this.#stepSeconds;
    if (isRegular && seconds + previousSeconds > minSum && seconds <= MAX_HOLD_SECONDS)
      this.#repeatIntervals.push([previousStart, step[0]]);
    else if (seconds > maxInterval + this.#stepSeconds / 2 && seconds <= MAX_REPEAT_SECONDS)
      this.#repeatIntervals.push([start, step[0]]);
  }

  /** Takes a key frame that follows the first frame of its step. */
  addKeyFrame(frame: Frame, time: number): void {
    const statistics = this.#grid.measure(frame);
    if (this.#previous) this.#previous = { ...this.#previous, statistics };
    this.#compareKeyFrames(statistics, time);
  }

  #compareKeyFrames({ center, detailFraction }: FrameStatistics, time: number): void {
    const previous = this.#keyFrame;
    // In video that has only key frames, one second lets enough noise accumulate.
    if (previous && Math.floor(time) === Math.floor(previous.time)) return;
    this.#keyFrame = { center, time };
    if (!previous || detailFraction < MIN_DETAIL_FRACTION) return;
    const change = getChangedFraction(center, previous.center, 0) / detailFraction;
    if (change < MAX_REPEATED_CHANGE) this.#repeatedKeyFrames.push([previous.time, time]);
    else if (change > MIN_NOISY_CHANGE) this.#noisyKeyFrames.push([previous.time, time]);
  }

  /** The observations in `[start, end]`. Those of adjacent ranges combine without duplicates. */
  getObservations([start, end]: Segment): Observations {
    const isInRange = (time: number): boolean => time >= start && time < end;
    const clip = (segments: SegmentList): Segment[] =>
      segments
        .map(([from, to]): Segment => [Math.max(from, start), to])
        .filter(([from, to]) => from < to);
    // A live camera gives very many short runs, which matter only if they continue in another range.
    const mayBeLong = ([from, to]: Segment): boolean =>
      to - from > MAX_HOLD_SECONDS || from === start || to >= end;
    const repeatIntervals = this.#repeatIntervals.filter(([, time]) => isInRange(time));
    return {
      noSignal: clip(this.#noSignal),
      noiseless: clip(this.#noiseless).filter(mayBeLong),
      cycling: clip(this.#cycling).filter(mayBeLong),
      repeatedKeyFrames: this.#repeatedKeyFrames.filter(([, time]) => isInRange(time)),
      noisyKeyFrames: this.#noisyKeyFrames.filter(([, time]) => isInRange(time)),
      lowFrameRate: mergeSegments([
        ...clip(this.#lowFrameRate),
        ...mergeSegments(repeatIntervals, MAX_REPEAT_GAP_SECONDS),
      ]),
      lowFrameRateMotionTimes: [
        ...new Set([
          ...this.#lowFrameRateMotionTimes.filter(isInRange),
          ...repeatIntervals.map(([, time]) => time),
        ]),
      ].sort((a, b) => a - b),
    };
  }
}
