// Converts stored feature rows into network input: contiguous sequences of snippets.
import { FewlabelError } from '@fewlabel/core';
import { subtractSegments } from '@fewlabel/video-io';
import { messages } from '../messages.js';
import type { FeatureKind } from './feature-kind.js';
import { describePoses, DESCRIPTOR_WIDTH } from './pose/descriptor.js';
import { PERSON_WIDTH } from './pose/pose-rows.js';
import type { FeatureTrack } from './track.js';

/** A half-open range of snippet indices. */
export type Span = readonly [first: number, end: number];

export interface Sequence {
  readonly first: number;
  readonly length: number;
  /** Rows of features. A pose has a second view, its mirror image. */
  readonly views: readonly Float32Array[];
}

export function getFeatureWidth({ kind, rows }: FeatureTrack): number {
  return kind.name === 'pose' ? DESCRIPTOR_WIDTH : rows.width;
}

export function getViewCount(kind: FeatureKind): number {
  return kind.name === 'pose' ? 2 : 1;
}

export function findSpans(length: number, predicate: (snippet: number) => boolean): Span[] {
  const spans: Span[] = [];
  for (let first = 0; first < length; first++) {
    if (!predicate(first)) continue;
    let end = first + 1;
    while (end < length && predicate(end)) end++;
    spans.push([first, end]);
    first = end;
  }
  return spans;
}

function selectColumns(rows: Float32Array, width: number, count: number): Float32Array {
  if (count >= width) return rows;
  const selected = new Float32Array((rows.length / width) * count);
  for (let i = 0; i < rows.length / width; i++)
    selected.set(rows.subarray(i * width, i * width + count), i * count);
  return selected;
}

function extractPoseSequences(
  rows: Float32Array,
  width: number,
  offset: number,
  columnCount: number,
): Sequence[] {
  return Array.from({ length: width / PERSON_WIDTH }, (_, person) => {
    const getOffset = (snippet: number): number => snippet * width + person * PERSON_WIDTH;
    return findSpans(rows.length / width, (snippet) => rows[getOffset(snippet)] === 1).map(
      ([first, end]) => ({
        first: offset + first,
        length: end - first,
        views: [false, true].map((isMirrored) =>
          selectColumns(
            describePoses(rows, getOffset(first) + 1, width, end - first, isMirrored),
            DESCRIPTOR_WIDTH,
            columnCount,
          ),
        ),
      }),
    );
  }).flat();
}

/**
 * Tests the exponent bits, which are all set for NaN and ±Infinity; this is faster than
 * `isFinite`.
 */
function findNonFiniteIndex({ buffer, byteOffset, length }: Float32Array): number {
  const bits = new Int32Array(buffer, byteOffset, length);
  for (let i = 0; i < length; i++) if ((bits[i] & 0x7f800000) === 0x7f800000) return i;
  return -1;
}

/**
 * Returns the sequences in `span`, excluding `coverage.unread`. Pose features give one
 * sequence for each uninterrupted appearance of each person, and none for an empty scene.
 * Their rows are the first `poseWidth` columns of the descriptor.
 */
export function readSequences(
  track: FeatureTrack,
  span: Span,
  poseWidth = DESCRIPTOR_WIDTH,
): Sequence[] {
  const { kind, rows, coverage, file } = track;
  const missing = coverage.unread.map(([start, end]): Span => [
    Math.ceil(start / kind.snippetSeconds),
    Math.floor(end / kind.snippetSeconds),
  ]);
  return subtractSegments(
    span,
    missing.filter(([first, end]) => first < end),
  ).flatMap(([first, end]) => {
    const values = rows.read(first, end - first);
    if (kind.name === 'pose') return extractPoseSequences(values, rows.width, first, poseWidth);
    const invalidIndex = findNonFiniteIndex(values);
    if (invalidIndex >= 0) {
      const row = first + 1 + Math.floor(invalidIndex / rows.width);
      throw new FewlabelError(
        'NOT_FINITE',
        messages.nonFiniteFeature({ column: 1 + (invalidIndex % rows.width) }),
        { file, row },
      );
    }
    return { first, length: end - first, views: [values] };
  });
}

export function countSnippets(sequences: readonly Sequence[]): number {
  return sequences.reduce((sum, { length }) => sum + length, 0);
}

/** Nearest-neighbor resampling to `length` evenly spaced snippets. `phase`, from 0 to 1, shifts them. */
export function resampleSequence(sequence: Sequence, length: number, phase = 0.5): Sequence {
  const views = sequence.views.map((rows) => {
    const width = rows.length / sequence.length;
    const resampled = new Float32Array(length * width);
    for (let i = 0; i < length; i++) {
      const from = Math.floor(((i + phase) * sequence.length) / length) * width;
      resampled.set(rows.subarray(from, from + width), i * width);
    }
    return resampled;
  });
  return { ...sequence, length, views };
}
