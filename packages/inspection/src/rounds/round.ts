// The result of checking one round.
import type { Message } from '@fewlabel/core';
import type { Segment } from '@fewlabel/video-io';
import type { Evidence, Finding, ForbiddenFinding } from '../checklists/evaluate-checklist.js';

export const VERDICTS = ['pass', 'fail', 'missed', 'unknown'] as const;

/** Where one recording lies in a round. */
export interface RoundRecording {
  /** The recording's id, as in `videos`. */
  readonly id: string;
  /** The recording's path. */
  readonly file: string;
  /** Its camera. Present if the round's is. */
  readonly camera?: string;
  /** Its start, in seconds from the start of the round. It is negative if the recording starts earlier. */
  readonly offset: number;
  /** Its duration in seconds. */
  readonly duration: number;
}

/** A detection or candidate on which the verdict depends. */
export interface ReviewMoment extends Evidence {
  /** `true` if it is in the timeline, and `false` for a candidate below the threshold. */
  readonly detected: boolean;
  /** How much the round's `probability` depends on it, from 0 to 1. */
  readonly influence: number;
}

/** A correction, on the time axis of a round. */
export interface RoundCorrection {
  /** The actions. An empty list means all. */
  readonly labels: readonly string[];
  /** Whether the actions were rejected, and not confirmed or added. */
  readonly absent: boolean;
  /** The interval. For an instant, the start equals the end. */
  readonly segment: Segment;
  /** The camera. Present if the round passes through several. */
  readonly camera?: string;
  /** The zone, if the correction names one. */
  readonly zone?: string;
}

/** The result of checking one inspection round. */
export interface Round {
  /** `camera` and `start`, such as `yard 2027-01-04 08:00:00`, or else the first video's id. A duplicate gets ` #2`. */
  readonly id: string;
  /**
   * `pass` if the checklist is met. `unknown` if that depends on footage that is missing or unusable.
   * Otherwise `missed` for a scheduled round with none of the checklist's actions, and `fail`.
   * With `override`, it is the supervisor's verdict.
   */
  readonly verdict: (typeof VERDICTS)[number];
  /** Whether a person should confirm the verdict. It is `true` for `unknown`, and otherwise absent unless scores are calibrated. */
  readonly needsReview?: boolean;
  /** The probability that the round truly passes. Absent for `unknown`, and unless scores are calibrated. */
  readonly probability?: number;
  /** The moments that would settle the verdict, most informative first. Present if `probability` is. */
  readonly moments?: readonly ReviewMoment[];
  /** Present if a supervisor replaced the verdict. */
  readonly override?: {
    /** The computed verdict. */
    readonly originalVerdict: (typeof VERDICTS)[number];
    /** The supervisor's reason. */
    readonly note: string;
    /** The supervisor's name, if it was given. */
    readonly author?: string;
  };
  /** The corrections within the round. Absent if there are none. */
  readonly corrections?: readonly RoundCorrection[];
  /** The camera's name or, for several cameras, their names with commas between. Present if `start` is. */
  readonly camera?: string;
  /** The cameras of a round that passes through several. */
  readonly cameras?: readonly string[];
  /** The start in the system's time zone, such as `2027-01-04 08:00:00`, if it is known. */
  readonly start?: string;
  /** `start` in seconds since 1970. */
  readonly startTime?: number;
  /** The duration in seconds. Every segment counts from the start of the round. */
  readonly duration: number;
  /** The ids of the round's recordings. */
  readonly videos: readonly string[];
  /** The round's recordings, in the order of `videos`. */
  readonly recordings: readonly RoundRecording[];
  /** The result for each required action of the checklist. */
  readonly findings: readonly Finding[];
  /** The result for each forbidden action. Absent if none applies to the round. */
  readonly forbidden?: readonly ForbiddenFinding[];
  /** When a person was in view of any of its cameras. Absent unless the detections record it. */
  readonly inView?: readonly Segment[];
  /** The segments in which a camera or zone that the checklist uses has no usable footage. */
  readonly unread: readonly Segment[];
  /** Why footage is or may be missing, in English. */
  readonly problems: readonly string[];
  /** `problems` as messages that can be translated. */
  readonly problemDetails: readonly Message[];
}

export function formatRoundId(camera: string, start: string): string {
  return `${camera} ${start}`;
}

/** Appends a counter to `id` until it is unused. */
export function createUniqueId(id: string, isUsed: (id: string) => boolean): string {
  let uniqueId = id;
  for (let counter = 2; isUsed(uniqueId); counter++) uniqueId = `${id} #${counter}`;
  return uniqueId;
}
