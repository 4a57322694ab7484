// Joins the cached chunks of a video into one track.
import {
  computeCoverage,
  markUnread,
  mergeDecodeResults,
  mergeSegments,
  type VideoMetadata,
} from '@fewlabel/video-io';
import { messages } from '../../messages.js';
import type { CachedChunk, ChunkResult } from '../cache/feature-cache.js';
import type { FeatureKind } from '../feature-kind.js';
import type { Rows } from '../npy.js';
import { matchTracks } from '../pose/track-matching.js';
import type { FeatureTrack } from '../track.js';

/** Small-figure segments that are at most this far apart are reported as one. */
const SMALL_FIGURE_GAP_SECONDS = 5;

function concatenateRows(chunks: readonly CachedChunk[]): Rows {
  const { chunk: last, rows: lastRows } = chunks[chunks.length - 1];
  const { width } = lastRows;
  return {
    length: last.first - last.warmUp + lastRows.length,
    width,
    read(start, count) {
      const values = new Float32Array(count * width);
      for (const { chunk, rows } of chunks) {
        const from = Math.max(start, chunk.first);
        const to = Math.min(start + count, chunk.end ?? Infinity);
        if (from < to)
          values.set(
            rows.read(from - chunk.first + chunk.warmUp, to - from),
            (from - start) * width,
          );
      }
      return values;
    },
  };
}

/** Each chunk assigns its own person slots. The last warm-up row, which two chunks share, matches them. */
function alignPersonSlots([firstChunk, ...laterChunks]: readonly CachedChunk[]): CachedChunk[] {
  const aligned = [firstChunk];
  for (const [i, cached] of laterChunks.entries()) {
    const [previous, { rows, chunk }] = [aligned[i].rows, cached];
    const reorderSlots = matchTracks(
      previous.read(previous.length - 1, 1),
      rows.read(chunk.warmUp - 1, 1),
    );
    const read: Rows['read'] = (start, count) => reorderSlots(rows.read(start, count));
    aligned.push({ ...cached, rows: { ...rows, read } });
  }
  return aligned;
}

export function computeChunkCoverage(
  chunks: readonly ChunkResult[],
  metadata: VideoMetadata,
): Pick<FeatureTrack, 'coverage' | 'coverageParts'> {
  const decodeResult = mergeDecodeResults(chunks.map((chunk) => chunk.decodeResult));
  const smallFigureSegments = mergeSegments(
    chunks.flatMap((chunk) => chunk.smallFigureSegments),
    SMALL_FIGURE_GAP_SECONDS,
  );
  const decoded = computeCoverage(metadata, decodeResult);
  return {
    coverage: markUnread(decoded, smallFigureSegments, messages.smallFigure()),
    coverageParts: { decoded, smallFigureSegments },
  };
}

export function joinChunks(
  file: string,
  chunks: readonly CachedChunk[],
  metadata: VideoMetadata,
  kind: FeatureKind,
): FeatureTrack {
  return {
    file,
    kind,
    rows: concatenateRows(kind.name === 'pose' ? alignPersonSlots(chunks) : chunks),
    ...computeChunkCoverage(chunks, metadata),
    view: { aspectRatio: metadata.width / metadata.height, crop: chunks[0].chunk.crop },
    createdAt: metadata.createdAt,
  };
}
