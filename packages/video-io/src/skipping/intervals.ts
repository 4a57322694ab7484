// Decides from packet times and sizes which intervals between key frames may be skipped.
import type { VideoMetadata } from '../probing/metadata.js';
import type { PacketGroup } from '../probing/packets.js';

/** A visit of 2 s covers a key frame if they are at most this far apart. 60 frames at 29.97 fps take 2.002 s. */
export const MAX_KEY_INTERVAL_SECONDS = 2.01;
/** With shorter intervals, the key frames are most of the decoding time. */
const MIN_KEY_INTERVAL_SECONDS = 0.35;
/** An interval has motion if its byte rate exceeds `factor` times both neighbors', by `keyFraction` of its key frame per second. */
const BURST = { factor: 2, keyFraction: 0.005 };
/**
 * A packet codes no change if it exceeds the smallest by at most `bytes`, or `keyFraction` of the key
 * frame. If the smallest has more than `maxBytes`, equal sizes may be padding.
 */
const EMPTY_PACKET = { bytes: 16, keyFraction: 0.001, maxBytes: 256 };
/** Starting ffmpeg twice takes about as long as decoding this many pixels. */
const RESTART_PIXELS = 1e8;
/** Scaling and analyzing the sampled frames takes about as long as decoding this many more frames per second. */
const ANALYSIS_FRAME_RATE = 15;
/** Except in MP4, ffmpeg seeks 3/23 s before the requested time in a stream with B-frames. */
const SEEK_OFFSET_SECONDS: Readonly<Record<string, number>> = { mov: 0.002, matroska: 0.14 };
/** A seek in a container without an index is inexact. */
const SEEK_MARGIN_SECONDS = 1;

function getByteRate(groups: readonly PacketGroup[], index: number): number {
  const [group, next] = [groups[index], groups[index + 1]];
  return group && next ? group.interBytes / (next.time - group.time) : 0;
}

/**
 * Whether nobody can have visited for 2 s between key frames `index` and `index + 1`, provided that
 * they show the same scene. At a constant bit rate the sizes show nothing, so only the length counts.
 */
export function isSkippable(groups: readonly PacketGroup[], index: number): boolean {
  const { time, keyBytes, minInterBytes, maxLateBytes, hasGap } = groups[index];
  const seconds = groups[index + 1]?.time - time;
  if (hasGap || !(seconds >= MIN_KEY_INTERVAL_SECONDS)) return false;
  if (seconds > MAX_KEY_INTERVAL_SECONDS) {
    const tolerance = Math.max(EMPTY_PACKET.bytes, EMPTY_PACKET.keyFraction * keyBytes);
    return minInterBytes <= EMPTY_PACKET.maxBytes && maxLateBytes <= minInterBytes + tolerance;
  }
  const neighborRate = Math.max(getByteRate(groups, index - 1), getByteRate(groups, index + 1));
  return getByteRate(groups, index) <= BURST.factor * neighborRate + BURST.keyFraction * keyBytes;
}

/** The shortest skip that saves time. */
export function getMinSkipSeconds({ width, height, frameRate = 25 }: VideoMetadata): number {
  return RESTART_PIXELS / (width * height * (frameRate + ANALYSIS_FRAME_RATE));
}

/** The `-ss` value that starts decoding at the key frame of `group`, or shortly before it. */
export function getSeekTime(
  { container }: VideoMetadata,
  { time, decodeTime }: PacketGroup,
): number {
  const offset = SEEK_OFFSET_SECONDS[container];
  return offset ? time + offset : Math.max(0, (decodeTime || 0) - SEEK_MARGIN_SECONDS);
}
