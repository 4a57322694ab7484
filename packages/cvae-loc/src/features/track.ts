// The features of one complete recording.
import { roundToMillisecond, type Coverage, type Crop, type Segment } from '@fewlabel/video-io';
import type { FeatureKind } from './feature-kind.js';
import { openNpy, type Rows } from './npy.js';

/** The features of one recording, for `describePeople` or a model. */
export interface FeatureTrack {
  /** The recording's path. */
  readonly file: string;
  /** The kind of the features, and their snippet length. */
  readonly kind: FeatureKind;
  /** One row for each snippet. */
  readonly rows: Rows;
  /** The rows within `coverage.unread` are not used. */
  readonly coverage: Coverage;
  /** What `coverage` is computed from. Absent for .npy files. */
  readonly coverageParts?: {
    /** The coverage without small figures. */
    readonly decoded: Coverage;
    /** When a moving figure was too small to read. */
    readonly smallFigureSegments: readonly Segment[];
  };
  /** The full frame's width divided by its height, and the part that was read. Absent for .npy files. */
  readonly view?: { readonly aspectRatio: number; readonly crop?: Crop };
  /** The container's creation time, in ISO 8601. */
  readonly createdAt?: string;
}

export function openNpyTrack(file: string, kind: FeatureKind): FeatureTrack {
  const rows = openNpy(file);
  const duration = roundToMillisecond(rows.length * kind.snippetSeconds);
  return { file, kind, rows, coverage: { duration, unread: [] } };
}
