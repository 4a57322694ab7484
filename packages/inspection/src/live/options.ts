// The options and events of `watchRounds`.
import { controlOptions, functionOption, withMessage, type Message } from '@fewlabel/core';
import * as z from 'zod';
import { INSPECTION_LIMITS } from '../limits.js';
import { messages } from '../messages.js';
import { checkOptionsSchema } from '../rounds/check-rounds.js';
import type { Round } from '../rounds/round.js';
import { cameraSchema } from './cameras.js';

/** The options are valid, and the cameras are being opened. */
export interface ReadyEvent {
  /** Always `ready`. */
  readonly type: 'ready';
}

/** A round has closed. It is already stored, and is never reported again. */
export interface RoundEvent {
  /** Always `round`. */
  readonly type: 'round';
  /** The round and its verdict. */
  readonly round: Round;
}

/** A camera's footage started or stopped arriving. */
export interface CameraEvent {
  /** Always `camera`. */
  readonly type: 'camera';
  /** The camera's name. */
  readonly camera: string;
  /** Whether its footage arrives. */
  readonly state: 'online' | 'offline';
  /** Why it is offline, in English. */
  readonly reason?: string;
  /** `reason` as a message that can be translated. */
  readonly reasonDetail?: Message;
}

/** Something was skipped or not delivered, and the watch continues. */
export interface WarningEvent {
  /** Always `warning`. */
  readonly type: 'warning';
  /** The warning, in English. */
  readonly warning: string;
  /** `warning` as a message that can be translated. */
  readonly warningDetail: Message;
}

/** What `watchRounds` reports. No event holds a camera's or the webhook's address. */
export type WatchEvent = ReadyEvent | RoundEvent | CameraEvent | WarningEvent;

export function createWarningEvent(warningDetail: Message): WarningEvent {
  return { type: 'warning', warning: warningDetail.text, warningDetail };
}

export const watchOptionsSchema = checkOptionsSchema
  .pick({ checklist: true, zones: true, dateOrder: true, namePattern: true })
  .extend({
    /** A directory for the reported rounds and the retained footage. A restart must use the same one. */
    state: z.string().min(1),
    /** RTSP cameras, as from `readCameras`. The default is none. */
    cameras: z.array(cameraSchema).max(INSPECTION_LIMITS.cameras).readonly().default([]),
    /** The password of the cameras whose address has a user name and no password. The default is none. */
    password: z.string().optional(),
    /** A directory that a recorder writes to. It is only read. The default is none. */
    directory: z.string().min(1).optional(),
    /** When rounds are due, as from `readSchedule`. By default each visit of a person is a round. */
    schedule: checkOptionsSchema.shape.schedule,
    /** Without a schedule, the time without a person that ends a round. The default is 60, or 300 through several cameras. */
    idleSeconds: z.number().min(1).max(3600).optional(),
    /** On the first start, includes the files in `directory` from this time on, such as `2027-01-04 08:00`. The default is now. */
    since: z.string().optional(),
    /** How late a file in `directory` may be before its camera is offline. The default is 60, or twice the longest file if that is more. */
    maxDelaySeconds: z.number().min(1).optional(),
    /** An HTTP or HTTPS address that gets each round as a POST of JSON. The default is none. */
    webhook: z
      .string()
      .refine(
        (url) => /^https?:$/.test(URL.parse(url)?.protocol ?? ''),
        withMessage(messages.invalidWebhook()),
      )
      .optional(),
    /** The days after which footage and rounds are deleted from `state`. The default is 7. */
    retentionDays: z.number().positive().default(7),
    /** The most footage that `state` retains. Footage without a person is deleted first. The default is 10. */
    maxGigabytes: z.number().min(0).default(10),
    /** Stops the watch. */
    signal: controlOptions.signal,
    /** Gets each event. If it throws, the watch stops with that error. */
    onEvent: functionOption<(event: WatchEvent) => void>().optional(),
  });

/** The options of `watchRounds`. */
export type WatchOptions = z.input<typeof watchOptionsSchema>;
export type WatchSettings = z.output<typeof watchOptionsSchema>;
