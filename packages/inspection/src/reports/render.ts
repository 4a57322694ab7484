// Writes a playable copy of a video, optionally with its detected actions as captions.
import { extname } from 'node:path';
import {
  controlOptions,
  parseOptions,
  writeOutputFile,
  type OverwriteOptions,
  type RunControls,
} from '@fewlabel/core';
import { checkDestination } from '@fewlabel/table-io';
import { transcodeVideo, type TranscodeOptions } from '@fewlabel/video-io';
import * as z from 'zod';
import type { Detection } from '../detections/detection.js';
import { formatCaptions } from './subtitles.js';

const CONTAINERS: Record<string, TranscodeOptions['container']> = {
  '.mp4': 'mp4',
  '.mov': 'mov',
  '.mkv': 'matroska',
};

const renderOptionsSchema = z.strictObject({
  ...controlOptions,
  overwrite: z.boolean().optional(),
  frameRate: z.number().optional(),
});

/** The options of `renderVideo`. */
export interface RenderOptions extends RunControls, OverwriteOptions {
  /** For a raw H.264 or H.265 stream, the frames per second. The default is the rate that it states. */
  readonly frameRate?: number;
}

/**
 * Checks that `renderVideo` may write a file, so that a long detection is not wasted.
 *
 * @param outputFile - A `.mp4`, `.mov` or `.mkv` path.
 * @param video - The input video, which is never replaced.
 * @param options - `overwrite` allows replacing a file that fewlabel did not write, or that has changed.
 * @returns A promise that resolves if the file may be written.
 * @throws `UNSAFE_OUTPUT`, and `INVALID_OPTION` for another extension.
 * @example
 * await checkRenderDestination('labelled.mp4', 'monday.mp4');
 */
export function checkRenderDestination(
  outputFile: string,
  video: string,
  options: OverwriteOptions = {},
): Promise<void> {
  const extensions = Object.keys(CONTAINERS);
  return checkDestination(outputFile, {
    extensions,
    inputs: [video],
    overwrite: options.overwrite,
  });
}

/**
 * Writes an H.264 copy of a video with its audio, atomically. Its playback time equals the time in
 * the video's detections.
 *
 * @param video - The input video.
 * @param detection - The time and this detection's actions are drawn at top left. With `undefined`,
 * nothing is drawn.
 * @param outputFile - A `.mp4`, `.mov` or `.mkv` path.
 * @param options - `overwrite`, `frameRate`, `signal` and `onProgress`.
 * @returns A promise that resolves when the copy is complete.
 * @throws `UNSAFE_OUTPUT`, `INVALID_OPTION`, `UNREADABLE_FILE`, `LIMIT_EXCEEDED`, `DISK_FULL`, and
 * `MISSING_PROGRAM` without ffmpeg or a font for a label.
 * @example
 * await renderVideo('monday.mp4', detection, 'labelled.mp4');
 */
export async function renderVideo(
  video: string,
  detection: Detection | undefined,
  outputFile: string,
  options?: RenderOptions,
): Promise<void> {
  const { overwrite, frameRate, ...controls } = parseOptions(renderOptionsSchema, options);
  await checkRenderDestination(outputFile, video, { overwrite });
  const transcodeOptions: TranscodeOptions = {
    ...controls,
    frameRate,
    container: CONTAINERS[extname(outputFile).toLowerCase()],
    createSubtitles: detection && ((aspectRatio) => formatCaptions(detection, aspectRatio)),
    duration: detection?.duration,
  };
  await writeOutputFile(
    outputFile,
    (_, temporaryPath) => transcodeVideo(video, temporaryPath, transcodeOptions),
    { overwrite },
  );
}
