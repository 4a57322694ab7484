// Splits a long video into chunks whose features can be computed independently.
import { cropSchema, findKeyFrames, probeVideo, videoMetadataSchema } from '@fewlabel/video-io';
import * as z from 'zod';

const CHUNK_SECONDS = 300;
/** Decoded before a chunk, so that the tracker has found its people. It exceeds any frame's duration. */
const WARM_UP_SECONDS = 10;
/** A remainder shorter than this fraction of a chunk is appended to the previous chunk. */
const MIN_CHUNK_FRACTION = 0.1;
/** Seeking in an MPEG stream is inexact, and must not overshoot the key frame. */
const SEEK_MARGIN_SECONDS = 1;

export const chunkSchema = z.strictObject({
  /** The index of the first snippet. */
  first: z.int().min(0),
  /** The index after the last snippet. It is absent for the last chunk. */
  end: z.int().min(1).optional(),
  /** The number of snippets that are decoded before `first`. */
  warmUp: z.int().min(0),
  /** The time at which decoding starts, in seconds. */
  seek: z.number().min(0),
  /** The timestamp that counts as time 0, in seconds. */
  origin: z.number().optional(),
  /** The part of the frame that is read. Default: all of it. */
  crop: cropSchema.optional(),
});

export const planSchema = z.object({
  metadata: videoMetadataSchema,
  chunks: z.array(chunkSchema).min(1),
});

export type Chunk = z.output<typeof chunkSchema>;
export type Plan = z.output<typeof planSchema>;

export const FULL_VIDEO: Chunk = { first: 0, warmUp: 0, seek: 0 };

/** In snippets. Chunk boundaries are fixed, so that splitting a video does not change its features. */
export function getChunkGrid(snippetSeconds: number): { length: number; warmUp: number } {
  return {
    length: Math.round(CHUNK_SECONDS / snippetSeconds),
    warmUp: Math.round(WARM_UP_SECONDS / snippetSeconds),
  };
}

export async function planChunks(
  file: string,
  snippetSeconds: number,
  signal?: AbortSignal,
): Promise<Plan> {
  const { length, warmUp } = getChunkGrid(snippetSeconds);
  const countChunks = (seconds: number): number =>
    Math.ceil(seconds / snippetSeconds / length - MIN_CHUNK_FRACTION);
  const metadata = await probeVideo(file, signal);
  const isShort = countChunks(metadata.duration ?? metadata.fileDuration ?? Infinity) <= 1;
  const keyFrames = isShort ? undefined : await findKeyFrames(file, metadata, signal);
  if (!keyFrames || countChunks(keyFrames.seconds) <= 1) return { metadata, chunks: [FULL_VIDEO] };
  const chunkCount = countChunks(keyFrames.seconds);
  const chunks = Array.from({ length: chunkCount }, (_, i): Chunk => {
    const first = i * length;
    const keyFrame = keyFrames.times.findLast(
      ({ presentationTime }) => presentationTime <= (first - warmUp) * snippetSeconds,
    );
    return {
      first,
      end: i + 1 < chunkCount ? first + length : undefined,
      warmUp: Math.min(first, warmUp),
      seek: Math.max(0, (keyFrame?.decodeTime ?? 0) - SEEK_MARGIN_SECONDS),
      origin: keyFrames.origin,
    };
  });
  return { metadata, chunks };
}
